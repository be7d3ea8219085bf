"""The built wheel holds everything, and runs outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, ROOT], check=True)
    return target


def test_the_wheel_holds_every_file_and_plays_from_anywhere(installed, tmp_path):
    def files(package):
        return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert files(installed / "bloodied") == files(ROOT / "src" / "bloodied")
    assert python("-c", "import bloodied; print(bloodied.__file__)").startswith(str(installed))
    python("-m", "bloodied", "new", "a.bloodied", "--system", "negative-hp", "--sample")
    python("-m", "bloodied", "do", "a.bloodied", "Boar", "17")
    table = json.loads(python("-m", "bloodied", "show", "a.bloodied", "--json"))
    assert table["creatures"][-1]["facts"]["berserk"] is True
