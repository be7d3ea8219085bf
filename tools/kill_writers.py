"""Kills programs while they write to a campaign, and checks that nothing acknowledged is lost or half applied.

Every command is an area hit of an amount that no other has, so the log and the table can be held against what the
writers were told. A copy of the file is checked after each kill, which leaves any hot journal for the next writer.
"""

import argparse
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

from bloodied import Campaign, FileProblem

NAMES, HP = ("Ann", "Bob", "Cat", "Dan"), 1_000_000
HIT = f"damage {','.join(NAMES)} "
KILLS_A_CAMPAIGN = 20
"""Young campaigns are quick to check, and are backed up often."""
PATIENCE = 60
JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
# Faults to put into the writers, which show that this can fail.
SABOTAGE = {
    "two-commits": """
def write_slots(store, *arguments, write=Store._write_slots):
    store._db.execute("COMMIT")
    store._db.execute("BEGIN IMMEDIATE")
    time.sleep(0.05)
    write(store, *arguments)
Store._write_slots = write_slots
""",
    "forgetful": """
def append(store, number, *arguments, append=Store.append):
    if number < 6:
        append(store, number, *arguments)
Store.append = append
""",
}


class Lost(Exception):
    """The promise was broken."""


class Trial:
    """One campaign, and what its writers have been sent and have acknowledged."""

    def __init__(self, folder, seed, sabotage):
        self.folder, self.path, self.random = folder, folder / "campaign", random.Random(seed)
        self.amounts, self.sent, self.acknowledged, self.saved = count(1), set(), set(), []
        self.unanswered, self.checked, self.tally = [], set(), Counter()
        fault = f"import time; from bloodied.store import Store{SABOTAGE[sabotage]}" if sabotage else ""
        self.program = ["-c", f"{fault}import bloodied.__main__"] if fault else ["-m", "bloodied"]
        with Campaign.new(self.path, "death-saves", seed=1) as campaign, campaign.together():
            for name in NAMES:
                campaign.do(f"add {name} hp={HP}")

    def next_amount(self):
        self.sent.add(amount := next(self.amounts))
        return amount

    def start(self, call, *arguments):
        home = {"XDG_STATE_HOME": str(self.folder / "state"), "XDG_DATA_HOME": str(self.folder / "data")}
        return subprocess.Popen(
            [sys.executable, *self.program, call, self.path, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | home,
        )

    def traces(self, backing_up):
        """What changes when somebody writes."""
        if backing_up:
            return set(self.folder.glob("campaign.backups/.*.partial"))
        stamps = set()
        for path in self.path, Path(f"{self.path}-journal"):
            with suppress(OSError):
                stamps.add((path, path.stat().st_mtime_ns))
        return stamps

    def await_write(self, writer):
        """Returns a random moment after a write begins. One time in five, it hopes for a backup instead."""
        backing_up, heard = self.random.random() < 0.2, len(self.acknowledged)
        before, deadline = self.traces(backing_up), time.monotonic() + PATIENCE
        while (
            self.traces(backing_up) <= before and writer.process.poll() is None and len(self.acknowledged) < heard + 8
        ):
            if time.monotonic() > deadline:
                raise Lost(f"`{writer.call}` wrote nothing for {PATIENCE} s.")
            time.sleep(0.0003)
        time.sleep(10 ** self.random.uniform(-4, -1.7 if writer.call == "do" else -1.3))

    def round(self, calls):
        """Of two writers, the second carries on over whatever the first leaves."""
        writers = [Writer(self, call) for call in calls]
        try:
            for writer in writers:
                self.await_write(writer)
                if writer.kill():
                    self.tally.update(["kills", f"kills of {writer.call}"])
                    self.tally["kills with two writers started"] += len(writers) > 1
                    if writer is writers[-1]:  # Otherwise the journal may be a live one's.
                        self.tally["kills that left a hot journal"] += self.journal_is_hot()
        finally:
            for writer in writers:
                writer.kill()
        if complaint := "".join(writer.complaint for writer in writers):
            raise Lost(f"A writer complained: {complaint}")
        self.check()

    def journal_is_hot(self):
        journal = Path(f"{self.path}-journal")
        return journal.exists() and journal.read_bytes().startswith(JOURNAL_MAGIC)

    def check(self):
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            for path in self.path, Path(f"{self.path}-journal"):
                with suppress(FileNotFoundError):
                    shutil.copy(path, scratch)
            hits = hits_in(Path(scratch, self.path.name))
        if missing := self.acknowledged - {*hits}:
            raise Lost(f"Acknowledged, but missing: the hits of {sorted(missing)}.")
        if len({*hits}) < len(hits) or not {*hits} <= self.sent:
            raise Lost(f"A hit is there twice, or was never sent: {hits}.")
        if hits[: len(self.saved)] != self.saved:
            raise Lost(f"The log was {self.saved}, and is now {hits}.")
        self.saved = hits
        backups = Campaign.backups(self.path)
        if mistaken := [each.name for each in backups if "overwritten" in each.name]:
            raise Lost(f"{mistaken[0]} has entries that the campaign lacks.")
        for backup in {*backups} - self.checked | {*backups[-1:]}:  # The last one grows with every command.
            if (earlier := hits_in(backup)) != hits[: len(earlier)]:
                raise Lost(f"{backup.name} is not the campaign as it once was.")
            self.checked.add(backup)


def hits_in(path):
    """The amounts in the log, if the file is sound and its table is what they come to."""
    try:
        with Campaign.open(path) as campaign:
            campaign.check()
            hits = [int(entry.text.removeprefix(HIT)) for entry in campaign.log()[len(NAMES) :]]
            shown = [card["hp"] for card in campaign.view().creatures]
            played = [each.state.hp for each in campaign.table().creatures.values()]
    except FileProblem as problem:
        raise Lost(str(problem)) from None
    if not shown == played == [HP - sum(hits)] * len(NAMES):
        raise Lost(f"Half applied: the log comes to {HP - sum(hits)} HP each, but the table has {shown} and {played}.")
    return hits


class Writer:
    """A real program, and a thread that keeps it writing and notes what it acknowledges."""

    def __init__(self, trial, call):
        self.trial, self.call, self.complaint = trial, call, ""
        arguments = {"play": [], "serve": ["--port", "0", "--no-browser"]}
        self.process = trial.start(call, *arguments[call] if call != "do" else [f"{HIT}{trial.next_amount()}"])
        self.thread = Thread(target={"do": self.listen, "play": self.type, "serve": self.post}[call])
        self.thread.start()

    def listen(self, then=lambda: None):
        for line in self.process.stdout:
            if heard := re.search(rf"{HIT}(\d+)\s", line):
                self.trial.acknowledged.add(int(heard[1]))
                then()

    def type(self):
        def send():
            with suppress(BrokenPipeError):
                os.write(self.process.stdin.fileno(), f"{HIT}{self.trial.next_amount()}\n".encode())

        send()
        send()  # One is always waiting.
        self.listen(send)

    def post(self):
        """Like the browser, it repeats a request that had no answer, with the same id."""
        if not (line := self.process.stdout.readline()).endswith("\n"):
            return
        link = urlsplit(line.split()[1])
        headers = {"Authorization": f"Bearer {parse_qs(link.query)['key'][0]}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", link.port, timeout=PATIENCE)) as server:
            while True:
                try:
                    amount = self.trial.unanswered.pop()
                except IndexError:
                    amount = self.trial.next_amount()
                try:
                    server.request(
                        "POST", "/api/commands", json.dumps({"text": f"{HIT}{amount}", "id": amount}), headers
                    )
                    response = server.getresponse()
                    answer = response.read()
                except (OSError, HTTPException):
                    self.trial.unanswered.append(amount)
                    return
                if response.status != 200:
                    self.complaint += answer.decode()
                    return
                self.trial.acknowledged.add(amount)

    def kill(self):
        """Returns whether it was still running."""
        if self.process.stderr.closed:
            return False
        with self.process:
            self.process.kill()
            self.thread.join()
            self.complaint += self.process.stderr.read()
        return self.process.returncode == -signal.SIGKILL


def try_one(kills, seed, sabotage=None):
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch), seed, sabotage)
        turns = [["play"], ["do"], ["serve"], ["do"], ["play", "serve"], ["do", "play"], ["do"], ["do", "serve"]]
        for number in count():
            if (left := kills - trial.tally["kills"]) <= 0:
                break
            calls = turns[number % len(turns)]
            try:
                trial.round(trial.random.sample(calls, len(calls))[:left])
            except Lost as loss:
                raise Lost(f"Seed {seed}, after {trial.tally['kills']} kills: {loss}") from None
        if hits_in(trial.path) != trial.saved:
            raise Lost(f"Seed {seed}: the file is not what its copy was.")
        return trial.tally + Counter(
            {
                "kills during a backup": len(trial.traces(backing_up=True)),
                "entries acknowledged": len(trial.acknowledged),
                "entries saved but never acknowledged": len({*trial.saved} - trial.acknowledged),
                "backups checked": len(trial.checked),
            }
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=1000)
    parser.add_argument("--seed", type=int, default=1, help="chooses the delays; the system's scheduling still varies")
    parser.add_argument("--jobs", type=int, default=2, help="campaigns at once")
    parser.add_argument("--sabotage", choices=SABOTAGE, help="give the writers a fault, to see it caught")
    given = parser.parse_args()
    shares = [min(KILLS_A_CAMPAIGN, left) for left in range(given.kills, 0, -KILLS_A_CAMPAIGN)]
    seeds, tally = [f"{given.seed}.{number}" for number in range(len(shares))], Counter()
    with ProcessPoolExecutor(given.jobs) as pool:
        try:
            for each in pool.map(partial(try_one, sabotage=given.sabotage), shares, seeds):
                tally += each
                print(f"{tally['kills']} kills", end="\r", file=sys.stderr, flush=True)
        except Lost as loss:
            sys.exit(f"FAILED. {loss}")
    print(*(f"{number:6,} {what}" for what, number in sorted(tally.items())), sep="\n")
    print("Nothing was lost, duplicated or half applied.")


if __name__ == "__main__":
    main()
