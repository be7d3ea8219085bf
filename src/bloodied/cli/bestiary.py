"""`bloodied bestiary`."""

from pathlib import Path

import click

import bloodied
from bloodied import Campaign
from bloodied.cli import parameters
from bloodied.cli.output import harmless, print_json
from bloodied.cli.wrapping import print_lines


@click.command()
@click.argument("words", nargs=-1)
@click.option("--system", default="", metavar="ID", shell_complete=parameters.systems, help="Only this system's.")
@click.option("--campaign", "file", type=parameters.PATH, help="Only what it can add: its edition, and its templates.")
@parameters.as_json
def bestiary(words: tuple[str, ...], system: str, file: Path | None, as_json: bool) -> None:
    """Search the monsters by name, size, kind, CR and edition, as in: bloodied bestiary undead cr 1-3 2024."""
    from bloodied.campaign.bestiary.monster import monsters_json, monsters_text

    text = " ".join(words)
    if file and system:
        raise click.UsageError("Give --campaign or --system, not both.")
    if file:
        with Campaign.open(file) as campaign:
            found = campaign.bestiary(text)
    else:
        found = bloodied.bestiary(text, system=system)
    if as_json:
        print_json(monsters_json(found))
    else:
        print_lines(harmless(monsters_text(found, text)).splitlines(), indent=4)


CALLS = (bestiary,)
