"""Scripts that are past the exact solver's budget, or near it, on the old commit and on the present code.

Each time is a whole call of the program, from start to exit, in CPU seconds of all its processes. A call that
runs out of time before it has made 40,000 runs says so, and its time is scaled up to that many.
"""

import json
import math
import sys
from functools import partial
from pathlib import Path

from measuring import costs, old_and_new, options, report

HERE = Path(__file__).with_name("odds")
RUNS = 40_000
KARA = "add Kara con=14 spirit=12 multiplier=4 body-save=4 player"
TRAITS = """set Orc1,Orc2 regeneration=5 regenerates-at-zero
set Orc3,Orc4 undead-fortitude
effect Hero1 Rage
concentrate Hero2 Ward
effect party Ward resist=slashing by=Hero2
effect Hero2 Burning ongoing=1d4:fire
"""


def chances(result):
    """Each probability with its interval, by the question and the value. An exact one has no width."""
    return {
        (at, answer["question"], each.get("value")): (
            each.get("low", each["probability"]),
            each.get("high", each["probability"]),
        )
        for at, answer in enumerate(result["answers"])
        for each in answer.get("spread", [answer])
    }


def require_agreement(took, first, second):
    """A 95% interval misses one time in twenty, so only a gap wider than the intervals themselves is fatal."""
    one, other = (chances(json.loads(took[name].output)) for name in (first, second))
    never_met = [(0, 4 / json.loads(took[name].output).get("samples", math.inf)) for name in (first, second)]
    keys, agreed = one.keys() | other.keys(), 0
    for key in keys:
        (low, high), (other_low, other_high) = one.get(key, never_met[0]), other.get(key, never_met[1])
        gap = max(low - other_high, other_low - high) - 1e-9
        if gap > max(high - low, other_high - other_low):
            sys.exit(f"{first} and {second} disagree on {key[1:]}: {one.get(key)} and {other.get(key)}")
        agreed += gap <= 0
    print(f"  {first} and {second} agree within their intervals on {agreed} of {len(keys)} chances")


class Benchmark:
    def __init__(self, old, new, folder, rounds):
        self.old, self.new, self.folder, self.rounds = old, new, folder, rounds

    def script(self, name, text):
        (path := self.folder / f"{name}.txt").write_text(text)
        return path

    def race(self, **rivals):
        """Each rival is a version of the code, and what follows `bloodied odds`."""
        calls = {
            name: partial(code.program, "odds", *words, "--json", "--seed", 1)
            for name, (code, *words) in rivals.items()
        }
        took = costs(self.rounds, **calls)
        for name, each in took.items():
            result = json.loads(each.output)
            how = "/".join(sorted({part["method"] for part in result.get("courses", [result])}))
            runs = f" ({result['samples']:,} runs)" if "samples" in result else ""
            times = f"{each.cpu:.2f} s of CPU, {each.seconds:.2f} s by the clock"
            print(f"  {name}: {how}{runs}, {times}, {each.megabytes:.0f} MB in its largest process")
            if result.get("samples", RUNS) < RUNS:
                took[name] = each._replace(cpu=each.cpu * RUNS / result["samples"])
                print(f"    It ran out of time, and counts as {took[name].cpu:.0f} s for {RUNS:,} runs.")
        return took

    def pair(self, what, first, second, target=None):
        """Races two calls on each version of the code."""
        took = self.race(
            old=(self.old, *first), old_base=(self.old, *second), new=(self.new, *first), new_base=(self.new, *second)
        )
        report(f"{what}, old", took["old"].cpu / took["old_base"].cpu)
        report(f"{what}, new", took["new"].cpu / took["new_base"].cpu, target)
        require_agreement(took, "old", "new")
        return took

    def melee(self):
        call = HERE / "melee.txt", "--samples", RUNS
        took = self.race(old=(self.old, *call), new=(self.new, *call))
        require_agreement(took, "old", "new")
        report("melee.txt, old against new", took["old"].cpu / took["new"].cpu, 15, at_least=True)
        report("melee.txt, peak memory", took["new"].megabytes, 300, " MB")

    def four(self):
        script = HERE / "four-on-four.txt"
        took = self.race(old=(self.old, script), new=(self.new, script), at_once=(self.new, script, "--budget", 0))
        require_agreement(took, "old", "new")
        report("Four against four, old against new", took["old"].cpu / took["new"].cpu)
        report("Four against four, new against new with --budget 0", took["new"].cpu / took["at_once"].cpu)

    def traits(self):
        """The old commit has none of these, so the same fight without them is the rival."""
        plain = HERE / "four-on-four.txt"
        traits = self.script("traits", plain.read_text().replace("repeat 8", f"{TRAITS}repeat 8"))
        took = self.race(plain=(self.new, plain), traits=(self.new, traits))
        report("Four against four, with traits against without", took["traits"].cpu / took["plain"].cpu)

    def long(self):
        short = HERE / "5-long-fight.txt"
        long = self.script("long", short.read_text().replace("repeat 20", "repeat 200"))
        self.pair("Workload 5, 200 rounds against 20", [long], [short], 5)

    def days(self):
        text = f"system mortal-wounds\n{KARA}\ndamage Kara 16d6\n{{}}\nchance-of Kara dead=yes\n"
        day = self.script("day", text.format("days 1"))
        hours = self.script("hours", text.format("pass 16h\nrest Kara long"))
        self.pair("days 1 against pass 16h and a long rest", [day], [hours])

    def until(self):
        """The effect is granted afresh each round, so its ending changes no answer."""
        text = (HERE / "melee.txt").read_text().replace("repeat 10", "repeat 10\n  effect Hero1 Ward temp=3 ENDING")
        anchored = self.script("until", text.replace("ENDING", "until=start:Hero2"))
        plain = self.script("plain", text.replace("ENDING", ""))
        sampled = "--budget", 0
        took = self.pair("An effect with until= against the same without", [anchored, *sampled], [plain, *sampled])
        require_agreement(took, "new", "new_base")

    def creature(self):
        rivals = {}
        for name, code in ("old", self.old), ("new", self.new):
            code.program("new", file := self.folder / f"{name}.bloodied", "--system", "mortal-wounds")
            for command in KARA, "damage Kara 59":
                code.program("do", file, command)
            rivals[name] = code, file, "Kara"
        took = self.race(**rivals)
        report("odds FILE Kara, old against new", took["old"].cpu / took["new"].cpu)


if __name__ == "__main__":
    chosen = options(__doc__, rounds=1, parts=("melee", "four", "traits", "long", "days", "until", "creature"))
    with old_and_new() as versions:
        benchmark = Benchmark(*versions, chosen.rounds)
        for part in chosen.only:
            print(f"{part}:", flush=True)
            getattr(benchmark, part)()
