"""`bloodied import`, `export` and `house-rules`."""

import re
from functools import partial
from pathlib import Path

import click

import bloodied
from bloodied import Campaign, Refused, limits
from bloodied.campaign.confirmation import previewable
from bloodied.cli import parameters
from bloodied.cli.confirming import at_a_terminal, confirmed, saying_if_saved
from bloodied.cli.output import complain, harmless, say
from bloodied.files import read_bytes, read_text, refuse_to_replace, write_bytes, write_new
from bloodied.kit import counted

JSON_EXPORT = re.compile(rb'{"format":[0-9]+,"system":"[^"]*","clock":')
WAYS_ON = "--set FIELD=VALUE fills every gap; --map COLUMN=FIELD reads a column, and --map COLUMN= drops one."


def _pairs(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in each for each in given):
        raise click.BadParameter(f"write it as {parameter.metavar}.")
    return {key: value for key, _, value in (each.partition("=") for each in given)}


def _agreed(question: str, dry_run: bool, yes: bool) -> bool:
    if dry_run:
        say("A dry run: nothing was saved.")
        return False
    return yes or not at_a_terminal() or click.confirm(question, default=True)


dry_run = click.option("--dry-run", is_flag=True, help="Only show the preview.")
yes = click.option("--yes", is_flag=True, help="Do not ask first.")


@click.command("import")
@parameters.campaign_file
@click.argument("roster", type=parameters.PATH)
@click.option("--templates", is_flag=True, help="Put them in the bestiary, not at the table.")
@click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="COLUMN=FIELD",
    callback=_pairs,
    help="Say what a column is. With no FIELD it is left out.",
)
@click.option(
    "--set",
    "values",
    multiple=True,
    metavar="FIELD=VALUE",
    callback=_pairs,
    help="A value for every row that has none.",
)
@click.option("--sheet", default="", metavar="NAME", help="Which sheet of a workbook.")
@parameters.encoding
@click.option("--skip-bad", is_flag=True, help="Import the good rows, and list the others. --templates always does.")
@click.option("--all", "everything", is_flag=True, help="Preview every row, and all that is left out.")
@dry_run
@yes
def import_(
    file: Path,
    roster: Path,
    templates: bool,
    columns: dict[str, str],
    values: dict[str, str],
    sheet: str,
    encoding: str,
    skip_bad: bool,
    everything: bool,
    dry_run: bool,
    yes: bool,
) -> None:
    """Add the creatures in a spreadsheet, or in another program's JSON or XML."""
    data = read_bytes(roster, limits.UPLOAD_BYTES)

    def agrees(preview: "bloodied.Roster") -> bool:
        say("\n".join(preview.preview(everything)))
        if preview.is_cut_short and not everything:
            say("That is not all. --all previews every row, and all that is left out.")
        if preview.problems:
            complain("\n".join(preview.problems))
            raise Refused(f"Nothing was imported. {'--skip-bad skips bad rows; ' * preview.can_skip}{WAYS_ON}")
        return bool(preview.new) and _agreed(f"Import {preview.what}?", dry_run, yes)

    with Campaign.open(file) as campaign, saying_if_saved(campaign):
        read = partial(
            campaign.import_roster,
            data,
            templates=templates,
            columns=columns,
            values=values,
            sheet=sheet,
            encoding=encoding,
            skip_bad=skip_bad,
        )
        if done := confirmed(previewable(campaign, lambda dry_run: read(dry_run=dry_run)), agrees):
            skipped = f", and skipped {counted(len(done.skipped), 'bad row')}" if done.skipped else ""
            say(f"Imported {done.what}{skipped}.")


def _check_out(out: Path, whole: bool, force: bool) -> None:
    from bloodied import home
    from bloodied.rosters.exporting import is_an_export

    def is_ours(old: bytes) -> bool:
        return bool(JSON_EXPORT.match(old)) if whole else is_an_export(old) and not home.edited_since_export(out, old)

    suffix = ".json" if whole else ".csv"
    if out.suffix.lower() not in (suffix, ".txt", ""):
        raise Refused(f"An export is {suffix[1:].upper()}, so it cannot be called {out.name}. Try {out.stem}{suffix}.")
    refuse_to_replace(out, is_ours, force)


@click.command()
@parameters.campaign_file
@click.argument("out", type=parameters.PATH, required=False)
@click.option("--templates", is_flag=True, help="The bestiary as CSV.")
@click.option(
    "--json", "as_json", is_flag=True, help="The whole campaign as JSON. An OUT that ends in .json does the same."
)
@parameters.force
def export(file: Path, out: Path | None, templates: bool, as_json: bool, force: bool) -> None:
    """Write the roster as CSV, to OUT or to standard output."""
    from bloodied import home

    whole = as_json or (out is not None and out.suffix.lower() == ".json")
    if whole and templates:
        raise click.UsageError("--templates writes CSV, not JSON.")
    if out:
        _check_out(out, whole, force)
    with Campaign.open(file) as campaign:
        pieces = campaign.export_in_pieces() if whole else [campaign.export("templates" if templates else "roster")]
        if out and whole:
            write_bytes(out, (piece.encode() for piece in pieces))
        elif out:
            data = "".join(pieces).encode("utf-8-sig")  # Excel needs the mark to see UTF-8.
            write_bytes(out, [data])
            home.remember_export(out, data)
        else:
            for piece in pieces:
                click.echo(harmless(piece), nl=False)


@click.group("house-rules")
def house_rules() -> None:
    """Write, check and apply a TOML file of options and tables."""


@house_rules.command("new")
@click.argument("out", type=parameters.PATH, required=False)
@click.option("--campaign", type=parameters.PATH, help="Start from this campaign's rulings.")
def starter(out: Path | None, campaign: Path | None) -> None:
    """Write a commented starter file, to OUT or to standard output. It never overwrites one."""
    if campaign:
        with Campaign.open(campaign) as opened:
            text = opened.house_rules()
    else:
        text = bloodied.starter_house_rules()
    write_new(out, text.encode()) if out else say(text.removesuffix("\n"))


@house_rules.command()
@click.argument("rules", type=parameters.PATH)
@parameters.encoding
def check(rules: Path, encoding: str) -> None:
    """Check a file, and list what it sets."""
    sets = bloodied.check_house_rules(read_text(rules, limits.SCRIPT_BYTES, encoding))
    say("\n".join(f"{key}: {value}" for key, value in sets.items()) or "It is sound, and sets nothing.")


@house_rules.command()
@parameters.campaign_file
@click.argument("rules", type=parameters.PATH)
@click.option("--replace", is_flag=True, help="Also put each option that the file leaves out back to its default.")
@parameters.encoding
@dry_run
@yes
def apply(file: Path, rules: Path, replace: bool, encoding: str, dry_run: bool, yes: bool) -> None:
    """Show what a file would change in a campaign, and then copy it in."""
    text = read_text(rules, limits.SCRIPT_BYTES, encoding)

    def agrees(changes: list[str]) -> bool:
        say("\n".join(changes) or "It changes nothing.")
        return bool(changes) and _agreed("Apply these?", dry_run, yes)

    with Campaign.open(file) as campaign, saying_if_saved(campaign):
        if confirmed(
            previewable(campaign, lambda dry_run: campaign.apply_house_rules(text, replace=replace, dry_run=dry_run)),
            agrees,
        ):
            say("Applied, from here on.")


CALLS = (import_, export, house_rules)
