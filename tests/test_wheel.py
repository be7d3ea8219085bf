"""The built wheel holds everything, and runs outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from served_tables import Served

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
    assert "with 84 HP" in python("-m", "bloodied", "do", "a.bloodied", "add", "Troll", "system=srd5")
    assert len(json.loads(python("-m", "bloodied", "bestiary", "--json"))["monsters"]) == 317 + 330


def test_the_wheel_serves_every_asset_that_its_pages_refer_to(installed, tmp_path):
    call = [sys.executable, "-m", "bloodied", "--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    with subprocess.Popen(call, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:

        def announced():
            gm, shared, _ = (process.stdout.readline().split()[1] for _ in range(3))
            return Served(gm, shared)

        try:
            with announced() as first:
                pages = [first.get("/", key).text for key in (first.gm, first.shared)]
                first.post("/campaigns", system="body-parts", sample="yes").raise_for_status()
            with announced() as table:
                pages += [table.get("/", key).text for key in (table.gm, table.shared, table.player("Cora"))]
                others = "prepare", "party", "party-sheet", "creature", "history", "history?recap=fight", "settings"
                pages += [table.get(f"/{each}").text for each in others]
                assets = table.assets(*pages, table.get("/", "wrong", headers={"accept": "text/html"}).text)
        finally:
            process.terminate()
    static = installed / "bloodied" / "web" / "static"
    files = [path for path in static.rglob("*") if path.suffix in (".css", ".js", ".svg")]
    assert assets >= {f"/static/{path.relative_to(static).as_posix()}" for path in files}
