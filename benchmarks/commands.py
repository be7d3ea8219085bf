"""How long one command takes: from the shell, in a long campaign, and when a year passes."""

import sys
import tempfile
from pathlib import Path

from measuring import PROGRAM, compile_as_an_install_does, process, race, report

from bloodied import Campaign


def campaign_of(path, entries):
    with Campaign.new(path, "mortal-wounds", seed=1) as campaign:
        campaign.add_sample()
        with campaign.together():  # One transaction, or making it would take minutes.
            for number in range(entries):
                campaign.do("heal Bryn 9" if number % 2 else "damage Bryn 9 fire")
    return str(path)


def main(folder):
    compile_as_an_install_does()
    new, long = campaign_of(folder / "new", 0), campaign_of(folder / "long", 50_000)

    def do(file):
        return process(PROGRAM, "do", file, "heal Bryn 1")

    seconds = race(31, bare=lambda: process(sys.executable, "-c", "pass"), new=lambda: do(new), long=lambda: do(long))
    print({name: f"{1000 * each:.0f} ms" for name, each in seconds.items()})
    report("do, against a bare Python", seconds["new"] / seconds["bare"], 25)
    report("do at 50,000 entries, against a new campaign", seconds["long"] / seconds["new"], 1.2)
    report("do at 50,000 entries, peak memory", do(long)[1], 80, " MB")

    quiet = Campaign("mortal-wounds")
    quiet.add("Guard", con=12, spirit=10, hp=30, fast_healing=1, count=30)
    seconds = race(101, day=lambda: quiet.do("pass 1d"), year=lambda: quiet.do("pass 365d"))
    report("pass 365d against pass 1d, 30 quiet creatures", seconds["year"] / seconds["day"], 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
