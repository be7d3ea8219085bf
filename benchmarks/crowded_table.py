"""The part of amending.py that runs in a child process, under either version of the code. It prints seconds as JSON.

make FILE STRETCH DEAD    a campaign with that many dead foes, whose last 1,000 entries are a stretch of that kind
time FILE COMMAND         the command's CPU time on a copy, or its refusal. {} is the stretch's first entry
wait FILE COMMAND         the longest that another process's commands take while it runs, on a copy
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from bloodied import Campaign, Refused
from bloodied.errors import FileProblem

BACK = 1_000
HITS = ["damage Bryn 9 fire", "heal Bryn 9"]
ROUND = ["next living", *HITS, "next living", "damage party 2 fire", "next living", "heal party 2", "next living"]
STRETCHES = {
    "hits": HITS,
    "mixed": [*HITS, "encounter start", *ROUND * 4, "damage foes 1 fire", "heal foes 1", "encounter end", "pass 10m"],
    "none": [],
}


def make(file, stretch, dead):
    with Campaign.new(file, "mortal-wounds", seed=1) as campaign, campaign.together():
        for name in "Kara", "Bryn", "Eda":
            campaign.do(f"add {name} con=16 spirit=10 multiplier=5 player")
        campaign.do("add Troll con=18 spirit=8 hp=60")
        for first in range(1, int(dead) + 1, 100):
            campaign.do(f"add Goblin con=10 spirit=8 hp=9 count=100 from={first}")
            campaign.do(f"kill Goblin{first}-{first + 99}")
        campaign.do("damage party 20 fire")
        for command in islice(cycle(STRETCHES[stretch]), BACK):
            campaign.do(command)


@contextmanager
def copy_of(file):
    """It has had one command, so the first automatic backup is already made."""
    with tempfile.TemporaryDirectory() as scratch:
        path = shutil.copy(file, scratch)
        with Campaign.open(path) as campaign:
            first = campaign.version - BACK + 1
            campaign.do("condition Eda Watchful")
            yield campaign, path, first


def cpu_time(file, command):
    with copy_of(file) as (campaign, _, first):
        start = time.process_time()
        try:
            campaign.do(command.format(first))
        except Refused as error:
            return str(error)
        return time.process_time() - start


def keep_writing(file):
    """Enters a command four times a second until its input ends. One that gives up counts for as long as it waited."""
    ended = threading.Event()
    threading.Thread(target=lambda: (sys.stdin.read(), ended.set()), daemon=True).start()
    waits, gave_up = [], 0
    with Campaign.open(file) as campaign:
        campaign.do("heal Kara 1")
        print("ready", flush=True)
        for command in cycle(["damage Kara 1 fire", "heal Kara 1"]):
            start = time.perf_counter()
            try:
                campaign.do(command)
            except FileProblem:
                gave_up += 1
            waits.append(time.perf_counter() - start)
            if ended.wait(0.25):
                break
    return {"longest": max(waits), "commands": len(waits), "gave up": gave_up}


def longest_wait(file, command):
    """With no command, it is the other writer's time when left alone for two seconds."""
    with copy_of(file) as (campaign, path, first):
        call, version = [sys.executable, __file__, "write", path], campaign.version
        with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
            writer.stdout.readline()
            start = time.perf_counter()
            campaign.do(command.format(first)) if command else time.sleep(2)
            seconds = time.perf_counter() - start
            writer.stdin.close()
            result = json.loads(writer.stdout.read())
        if campaign.version != version + 1 + result["commands"] - result["gave up"] + bool(command):
            sys.exit("An entry was lost.")
        return result | {"seconds": seconds}


if __name__ == "__main__":
    job = {"make": make, "time": cpu_time, "wait": longest_wait, "write": keep_writing}[sys.argv[1]]
    print(json.dumps(job(Path(sys.argv[2]), *sys.argv[3:])))
