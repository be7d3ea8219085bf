"""Makes a campaign file with an earlier release's own code, and records how that release showed it.

    PYTHONPATH=FOLDER/src python tools/make_release_fixture.py tests/formats/1-from-releases.txt 1-from-0.1.0

FOLDER holds that release's source: commit 4f4c746 for 0.1.0, bea3f34 for 0.2.0, de519e0 for 0.3.0,
38ed765 for 0.4.0, 107c7df for 0.5.0 and c9ee910 for 0.6.0.
Each line of the list is one entry. A fixture is never made again, so this refuses to overwrite one.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import bloodied

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "formats"


def printed(*arguments):
    return json.loads(subprocess.check_output([sys.executable, "-m", "bloodied", *arguments, "--json"]))


def main(commands, name):
    if Path(bloodied.__file__).resolve().is_relative_to(FIXTURES.parent.parent / "src"):
        sys.exit("This is the present code. Put a release's src folder in PYTHONPATH.")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "new")
        with bloodied.Campaign.new(path, "mortal-wounds", seed=1) as made:
            for command in Path(commands).read_text("utf-8").splitlines():
                made.do(command)
            made.backup(FIXTURES / f"{name}.bloodied")
        shown = {"show": printed("show", path), "log": printed("log", path)}
    (FIXTURES / f"{name}.json").write_text(json.dumps(shown, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
