"""`bloodied backup`, `restore` and `check`."""

from pathlib import Path

import click

from bloodied import Campaign, FileProblem
from bloodied.cli import parameters
from bloodied.cli.output import say
from bloodied.kit import counted


@click.command()
@parameters.campaign_file
@click.argument("out", type=parameters.PATH, required=False)
def backup(file: Path, out: Path | None) -> None:
    """Copy a campaign, safely even during play, to OUT or into FILE.backups. It never overwrites."""
    with Campaign.open(file) as campaign:
        say(f"Backed up to {campaign.backup(out)}")


@click.command()
@parameters.campaign_file
@click.argument("backup", type=parameters.PATH, required=False)
@click.option("--latest", is_flag=True, help="Restore this campaign's latest sound backup in FILE.backups.")
def restore(file: Path, backup: Path | None, latest: bool) -> None:
    """Put a BACKUP in FILE's place, keeping what was there. With no BACKUP, list them."""
    known = Campaign.backups(file)
    if not backup and not known:
        raise FileProblem(f"{file} has no backups beside it.")
    if not backup and not latest:
        say("\n".join([*map(str, known), f"Nothing was restored. Name one of these after {file}, or add --latest."]))
        return
    backup = backup or Campaign.latest_backup(file)
    kept = Campaign.restore(file, backup)
    say(f"Restored {file} from {backup}" + f"\nWhat was there is kept as {kept}" * bool(kept))


@click.command()
@parameters.campaign_file
def check(file: Path) -> None:
    """Read the whole of a campaign file, and say whether it is sound."""
    with Campaign.open(file) as campaign:
        entries = campaign.check()
    say(f"{file} is sound, with {counted(entries, 'command')}.")


CALLS = (backup, restore, check)
