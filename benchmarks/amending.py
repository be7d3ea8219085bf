"""What a correction costs, and what dead foes at the table add to it, on the old commit and on the present code.

Each version makes its own campaigns. A time is the CPU time of one command, saving included, in a fresh process.
"""

import json
import statistics
from functools import cache, partial
from pathlib import Path

from commands import campaign_of
from measuring import in_turns, old_and_new, options, race, report

from bloodied import Campaign

CHILD = Path(__file__).with_name("crowded_table.py")
AMEND = "amend {} damage Bryn 14 fire"


class Benchmark:
    def __init__(self, old, new, folder, rounds):
        self.codes, self.folder, self.rounds = {"old": old, "new": new}, folder, rounds
        self.campaign = cache(self._make)

    def child(self, version, *arguments):
        return json.loads(self.codes[version].python(CHILD, *arguments).output)

    def _make(self, version, stretch, dead):
        self.child(version, "make", file := self.folder / f"{version}-{stretch}-{dead}", stretch, dead)
        return file

    def compare(self, what, stretch, commands, target=None):
        """`commands` has one for each of two numbers of dead foes, the greater first."""
        rivals = {
            f"{version} {dead}": partial(self.child, version, "time", self.campaign(version, stretch, dead), command)
            for version in self.codes
            for dead, command in commands.items()
        }
        results = in_turns(self.rounds, **rivals)
        for version in self.codes:
            runs = [results[f"{version} {dead}"] for dead in commands]
            if refusals := [each[0] for each in runs if isinstance(each[0], str)]:
                print(f"{what}, {version}: REFUSED. {refusals[0]}")
                continue
            many, few = map(statistics.median, runs)
            times = f"{1000 * many:,.1f} ms and {1000 * few:,.1f} ms"
            report(f"{what}, {version} ({times})", many / few, target if version == "new" else None)

    def hits(self):
        what = "Amending 1,000 back through hits, 1,200 dead foes against none"
        self.compare(what, "hits", {1200: AMEND, 0: AMEND}, 3)

    def mixed(self):
        what = "Amending 1,000 back through turns, time, groups and encounters, 1,200 dead foes against none"
        self.compare(what, "mixed", {1200: AMEND, 0: AMEND}, 3)

    def waiting(self):
        """By the clock, since a writer that waits uses no CPU."""
        rivals = {
            f"{version}, {when}": partial(self.child, version, "wait", self.campaign(version, "hits", 1200), command)
            for version in self.codes
            for when, command in (("left alone", ""), ("during a correction", AMEND))
        }
        longest = {}
        for name, runs in in_turns(self.rounds, **rivals).items():
            longest[name], seconds = max(run["longest"] for run in runs), max(run["seconds"] for run in runs)
            counts = f"{sum(run['commands'] for run in runs)} commands, {sum(run['gave up'] for run in runs)} gave up"
            print(f"Another writer's longest command, {name}: {1000 * longest[name]:,.0f} ms", end=" ")
            print(f"({counts}, in up to {seconds:.1f} s)")
        old, new = (longest[f"{version}, during a correction"] for version in self.codes)
        report("Its longest during a correction, old against new", old / new)

    def days(self):
        """The old commit counts the dead toward its limit, and allows this table nine days at most."""
        for command in "days 30", "days 9":
            self.compare(f"{command}, 1,200 dead foes against none", "none", {1200: command, 0: command})

    def removing(self):
        self.compare("Removing 1,000 dead foes against 100", "none", {1000: "remove goblins", 100: "remove goblins"})

    def reach(self):
        """The present code alone: how the cost grows with how far back it reaches, and with the campaign's length."""
        for entries in 2_000, 50_000:
            with Campaign.open(campaign_of(self.folder / str(entries), entries)) as campaign:
                # A dry run does all but the saving, and leaves each round the same history.
                near, far = (
                    partial(campaign.do, AMEND.format(campaign.version - back + 1), dry_run=True)
                    for back in (100, 1000)
                )
                seconds = race(15, near=near, far=far)
            times = f"{1000 * seconds['far']:.0f} ms and {1000 * seconds['near']:.0f} ms"
            what = f"1,000 back against 100 back, at {entries:,} entries ({times})"
            report(what, seconds["far"] / seconds["near"], 15)


if __name__ == "__main__":
    chosen = options(__doc__, rounds=1, parts=("hits", "mixed", "waiting", "days", "removing", "reach"))
    with old_and_new() as versions:
        benchmark = Benchmark(*versions, chosen.rounds)
        for part in chosen.only:
            getattr(benchmark, part)()
