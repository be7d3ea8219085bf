"""How the cost of an amendment grows with how far back it reaches, and with the campaign's length."""

import tempfile
from pathlib import Path

from commands import campaign_of
from measuring import race, report

from bloodied import Campaign


def measure(folder, entries):
    with Campaign.open(campaign_of(folder / str(entries), entries)) as campaign:

        def amend(back):
            # A dry run does all but the saving, and leaves each round the same history.
            return campaign.do(f"amend {campaign.version - back + 1} damage Bryn 14 fire", dry_run=True)

        seconds = race(15, near=lambda: amend(100), far=lambda: amend(1000))
    print(f"{entries:,} entries:", {name: f"{1000 * each:.0f} ms" for name, each in seconds.items()})
    report(f"1,000 back against 100 back, at {entries:,} entries", seconds["far"] / seconds["near"], 15)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for length in (2_000, 50_000):
            measure(Path(scratch), length)
