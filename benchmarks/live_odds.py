"""How soon the first odds reach the GM's screen: after a change to the sample fight, and after a monster is added."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
from measuring import PROGRAM, compile_as_an_install_does, report
from websockets.sync.client import connect

from bloodied import Campaign

CHANGES = ["next living", "damage Bryn 3", "damage Troll 4 fire", "damage Cora 2", "damage Wight 3 fire"] * 2
MONSTERS = ["Zombie", "Wight", "Ghoul", "Skeleton", "Ogre", "Goblin", "Wolf", "Orc"]


def until_first_odds(screen, part):
    """Old odds are marked as stale, so these are the first that are the table's own."""
    is_asked = False
    while True:
        html = json.loads(screen.recv(60)).get("parts", {}).get(part, "")
        state = re.search(r'class="[^"]*\b(stale|coming|rough|current)"', html)
        is_asked = is_asked or bool(state and state[1] in ("stale", "coming"))
        if is_asked and state and state[1] in ("rough", "current"):
            assert "Party wins" in html, html
            return


def timed(what, screen, part, changes):
    """Each change comes while the odds of the one before are still being refined."""
    seconds = []
    for change in changes:
        start = time.perf_counter()
        change().raise_for_status()
        until_first_odds(screen, part)
        seconds.append(time.perf_counter() - start)
    report(f"{what}, median", statistics.median(seconds), unit=" s")
    report("  slowest", max(seconds), 1, " s")


def measure(server):
    link = urlsplit(server.stdout.readline().split()[1])
    key = parse_qs(link.query)["key"][0]
    bearer = {"Authorization": f"Bearer {key}"}
    with httpx.Client(base_url=f"http://{link.netloc}", headers=bearer, trust_env=False) as http:
        start = time.perf_counter()
        with connect(f"ws://{link.netloc}/?key={key}", proxy=None) as screen:
            until_first_odds(screen, "fight-odds")
            report("opening Fight, with the solver not yet started", time.perf_counter() - start, unit=" s")
            changes = (lambda text=text: http.post("/api/commands", json={"text": text}) for text in CHANGES)
            timed("a change on Fight", screen, "fight-odds", changes)
        with connect(f"ws://{link.netloc}/prepare?key={key}", proxy=None) as screen:
            bodies = ({"encounter": "Crypt", "monster": name} for name in MONSTERS)
            changes = (lambda body=body: http.post("/prepare/add", json=body) for body in bodies)
            timed("a monster added on Prepare", screen, "deadly", changes)


def main(folder):
    compile_as_an_install_does()
    os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = str(folder)
    with Campaign.new(path := folder / "fight.bloodied", "srd5", seed=1) as campaign:
        campaign.add_sample()
    call = [PROGRAM, "serve", path, "--port", "0", "--no-browser"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, text=True) as server:
        try:
            measure(server)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
