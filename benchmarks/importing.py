"""How the time of an import grows with the roster: 10,000 rows against 1,000."""

import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from measuring import race, report

from bloodied import Campaign


def roster_of(rows):
    """Every third creature arrives hurt, and one column is left out."""
    lines = (f"Guard {at},{'9/' * (at % 3 == 0)}{20 + at % 40},{8 + at % 10},10,15" for at in range(rows))
    return "\n".join(["Name,HP,Constitution,Spirit,AC", *lines]).encode()


def main(folder):
    files = (folder / f"{number}.bloodied" for number in count())

    def load(rows, templates):
        with Campaign.new(next(files), "mortal-wounds", seed=1) as campaign:
            assert len(campaign.import_roster(rosters[rows], templates=templates).new) == rows

    rosters = {rows: roster_of(rows) for rows in (10, 1_000, 10_000)}
    for what, templates in ("creatures", False), ("templates", True):
        load(10, templates)  # Loads the modules, which would flatter the ratio.
        seconds = race(5, short=partial(load, 1_000, templates), long=partial(load, 10_000, templates))
        print({name: f"{each:.2f} s" for name, each in seconds.items()})
        report(f"10,000 {what} against 1,000", seconds["long"] / seconds["short"], 12)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
