"""A usual long campaign against one with ten times the creatures and ten times the entries. It needs 6 GB of disk.

Playing so many entries would be slow, so one real stretch, in which each creature is hurt and healed, is repeated with
SQL under new numbers. The fight at the end is played, and `check` has to pass the whole.
"""

import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from measuring import PROGRAM, compile_as_an_install_does

from bloodied import Campaign

SIZES = (30, 50_000), (300, 500_000)
FIGHT = 100
REPEAT = """
BEGIN;
CREATE TEMP TABLE shifts AS WITH RECURSIVE each(shift) AS
    (SELECT {length} UNION ALL SELECT shift + {length} FROM each WHERE shift < {last} - {end}) SELECT shift FROM each;
INSERT INTO entries SELECT number + shift, NULL,
    json_set(body, '$.number', number + shift, '$.top', number + shift, '$.follows', number + shift - 1)
    FROM shifts CROSS JOIN entries WHERE number > {end} - {length} AND number <= {end} AND number + shift <= {last};
INSERT INTO versions SELECT slot, entry + shift, body
    FROM shifts CROSS JOIN versions WHERE entry > {end} - {length} AND entry <= {end} AND entry + shift <= {last};
UPDATE slots SET entry = (SELECT max(entry) FROM versions WHERE slot = slots.slot);
COMMIT;
"""


def campaign_of(path, creatures, entries):
    def hurt_and_heal(times):
        for number in range(times):
            campaign.do(f"damage Guard{number % creatures:03} 9 fire")
            campaign.do(f"heal Guard{number % creatures:03} 9")

    with Campaign.new(path, "mortal-wounds", seed=1) as campaign, campaign.together():
        for number in range(creatures):
            campaign.add(f"Guard{number:03}", con=12, spirit=10, hp=30)
        hurt_and_heal(creatures)
        end = campaign.version
    with closing(sqlite3.connect(path)) as file:
        file.executescript(REPEAT.format(length=2 * creatures, end=end, last=entries - FIGHT - 1))
    # Saving this makes an automatic backup, so none falls due while the commands are timed.
    with Campaign.open(path) as campaign, campaign.together():
        campaign.do("encounter start")
        hurt_and_heal(FIGHT // 2)
    return path


def cost_of(child):
    """Waits for it. Returns its CPU seconds, which other programs disturb less than the clock, and its peak MB."""
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) > 0:
        sys.exit(f"Failed: {child.args}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def call(name, *arguments):
    def measure(path, entries):
        words = [each.format(back=entries - FIGHT + 1) for each in arguments]
        with subprocess.Popen([PROGRAM, name, path, *words], stdout=subprocess.DEVNULL) as child:
            return cost_of(child)

    return measure


def gm_page(path, _):
    command = [PROGRAM, "serve", path, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            link, seconds = urlsplit(child.stdout.readline().split()[1]), []
            headers = {"Authorization": f"Bearer {parse_qs(link.query)['key'][0]}"}
            with closing(HTTPConnection("127.0.0.1", link.port, timeout=60)) as server:
                for _ in range(7):
                    start = time.perf_counter()
                    server.request("GET", "/", headers=headers)
                    assert b"Guard029" in server.getresponse().read()
                    seconds.append(time.perf_counter() - start)
        finally:
            child.terminate()
        return statistics.median(seconds), cost_of(child)[1]


# What is measured, how many times, and what its job grows with.
JOBS = {
    "recap": (call("recap"), 5, "creatures"),
    "amend, 100 back": (call("do", "--dry-run", "amend {back} damage Guard000 8 fire"), 5, "creatures"),
    "show": (call("show"), 5, "creatures"),
    "log --last 20": (call("log", "--last", "20"), 5, "neither"),
    "the GM's page": (gm_page, 1, "creatures"),
    "do": (call("do", "damage Guard000 1 fire"), 5, "creatures"),
    "undo": (call("do", "undo"), 5, "neither"),
    "pass 1d": (call("do", "--dry-run", "pass 1d"), 5, "creatures"),
    "backup": (call("backup"), 1, "entries"),
    "check": (call("check"), 1, "entries"),
    "log": (call("log"), 1, "entries"),
    "export --json": (call("export", "--json"), 1, "entries"),
}


def main(folder):
    os.environ |= {"XDG_STATE_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    compile_as_an_install_does()
    # In another process, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        files = {
            entries: pool.submit(campaign_of, folder / str(entries), size, entries).result() for size, entries in SIZES
        }
    print("Files of", " and ".join(f"{path.stat().st_size / 1e6:,.0f} MB" for path in files.values()))
    print("| What | Its job grows with | Usual | Ten times | Ratio | Peak MB | Ratio |\n|---|---|---|---|---|---|---|")
    for what, (measure, rounds, grows) in JOBS.items():
        runs = [[measure(path, entries) for entries, path in files.items()] for _ in range(rounds)]
        (usual, light), (large, heavy) = (
            map(statistics.median, zip(*each, strict=True)) for each in zip(*runs, strict=True)
        )
        times = f"{usual:.2f} s | {large:.2f} s | {large / usual:.1f}×"
        print(f"| {what} | {grows} | {times} | {light:.0f}, {heavy:.0f} | {heavy / light:.1f}× |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
