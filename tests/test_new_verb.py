"""The table verb in docs/contributing.md works everywhere, with no change but the one that the page describes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import bloodied

PAGE = Path(__file__).parent.parent / "docs" / "contributing.md"
USE = """
from bloodied import Campaign, solve_script
from bloodied.language.completion import complete
from bloodied.web.forms.verb_forms import form_for

campaign = Campaign("srd5")
campaign.do("add Ann hp=9")
assert "breath" in str(campaign.do("breather")) and campaign.view().clock == 5 * 60
campaign.amend(2, "breather 10")
assert campaign.view().clock == 10 * 60
assert [offer.text.strip() for offer in complete(campaign.table(), "brea")] == ["breather"]
form = form_for(campaign.table(), "breather", [])
assert "minutes" in [control.name for group in form.groups.values() for control in group]

odds = solve_script("system srd5\\nadd Ann hp=9 player\\nAnn 9\\nbreather\\nchance-of Ann dead=yes")
print(odds.answers[0].chance.fraction)
"""


def test_a_table_verb_is_one_class(tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    source = shutil.copytree(Path(bloodied.__file__).parent, tmp_path / "bloodied")
    with (source / "table" / "verbs" / "time.py").open("a", encoding="utf-8") as module:
        module.write(f"\n\n{example}")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", USE], env=environment, capture_output=True, text=True, check=False)
    assert done.stdout.strip() == "3239/8000", done.stderr  # The published chance of dying unaided, 40.4875%.
