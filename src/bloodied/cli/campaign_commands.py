"""The calls that make, play and read a campaign, and `run`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import bloodied
from bloodied import Campaign, Entry, limits
from bloodied.campaign.gm_replies import reply_unless_a_command
from bloodied.campaign.json_output import entry_json, table_json
from bloodied.cli import parameters
from bloodied.cli.confirming import saying_if_saved
from bloodied.cli.entry_output import print_entry
from bloodied.cli.output import complain, print_json, print_json_list, say
from bloodied.errors import Refused, error_json
from bloodied.files import read_text
from bloodied.language.line import Line


@click.command()
@parameters.campaign_file
@click.option("--system", required=True, metavar="ID", shell_complete=parameters.systems, help="Its rule system.")
@click.option("--sample", is_flag=True, help="Set up a ready-made fight.")
@parameters.house_rules
def new(file: Path, system: str, sample: bool, house_rules: str) -> None:
    """Make a campaign file. It never overwrites one."""
    from bloodied import home

    if house_rules:
        bloodied.check_house_rules(house_rules)
    with Campaign.new(file, system) as campaign:
        if house_rules:
            campaign.apply_house_rules(house_rules)
        if sample:
            campaign.add_sample()
    home.remember_campaign(file)
    say(f"Made {file}. Next: bloodied play {file}")


class CommandWords(click.Command):
    """Its words may start with a minus, as `-3h` does. They must not be taken for the options that they resemble."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, ["--help" if word == "-h" else word for word in args])


@contextmanager
def _errors_as_json(as_json: bool) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        if not as_json:
            raise
        complain(json.dumps(error_json(error)))
        raise click.exceptions.Exit(2) from None


@click.command(cls=CommandWords, context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@parameters.campaign_file
@click.argument("command", nargs=-1, required=True, shell_complete=parameters.command_words)
@click.option("--dry-run", is_flag=True, help="Explain it, but save nothing.")
@click.option("--question", metavar="ID", help="Answer only if the question with this id is still open.")
@parameters.as_json
def do(file: Path, command: tuple[str, ...], dry_run: bool, question: str | None, as_json: bool) -> None:
    """Carry out one command, and explain it."""
    if option := next((word for word in command if word.startswith("--")), None):
        raise click.NoSuchOption(option)
    with _errors_as_json(as_json):
        line = Line.from_shell(command)
        with Campaign.open(file) as campaign, saying_if_saved(campaign):
            if reply := reply_unless_a_command(campaign, line, dry_run):
                from bloodied.cli.reply_output import print_reply

                print_json(reply.json()) if as_json else print_reply(reply)
                return
            entry = campaign.do(line, dry_run=dry_run, question=question)
            print_json(entry_json(entry)) if as_json else print_entry(entry)
    if dry_run and not as_json:
        say("A dry run: nothing was saved.")


@click.command()
@click.argument("file", type=parameters.PATH, required=False)
@click.option(
    "--sample", metavar="ID", shell_complete=parameters.systems, help="Try this system's sample fight, unsaved."
)
def play(file: Path | None, sample: str | None) -> None:
    """Play at a prompt, with completion, history and live bars."""
    from bloodied import home
    from bloodied.cli import prompt

    if bool(file) == bool(sample):
        raise click.UsageError("Give either a FILE or --sample ID.")
    with Campaign.open(file) if file else Campaign(sample or "") as campaign:
        home.remember_campaign(file) if file else campaign.add_sample()
        prompt.play(campaign)


@click.command()
@parameters.campaign_file
@parameters.as_json
def show(file: Path, as_json: bool) -> None:
    """Show the table now."""
    from bloodied.cli.table_output import print_table

    with Campaign.open(file) as campaign:
        table = campaign.view()
    print_json(table_json(table)) if as_json else print_table(table)


@click.command()
@parameters.campaign_file
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N entries.")
@click.option("--steps", is_flag=True, help="Show every step of a long stretch of time, not each day in short.")
@parameters.as_json
def log(file: Path, last: int | None, steps: bool, as_json: bool) -> None:
    """Show the numbered entries."""
    with Campaign.open(file) as campaign:
        entries = campaign.entries(last)
        if as_json:
            print_json_list("entries", map(entry_json, entries))
            return
        for entry in entries:
            print_entry(entry, steps)


@click.command()
@parameters.campaign_file
@click.argument("span", default="fight")
@click.option("--plot", type=parameters.PATH, help="Also draw HP over time, to a .png, .svg or .pdf file.")
@parameters.force
@parameters.gm
def recap(file: Path, span: str, plot: Path | None, force: bool, gm: bool) -> None:
    """Sum up the last fight, evening or days, or all, or all from an entry's number on, as Markdown for players."""
    with Campaign.open(file) as campaign:
        summary = campaign.recap(span, gm=gm)
    say(summary.markdown().rstrip())
    if plot:
        bloodied.plot(summary, plot, force=force)


@click.command()
@parameters.campaign_file
@parameters.gm
def party(file: Path, gm: bool) -> None:
    """Print the party's state on one page, as Markdown."""
    with Campaign.open(file) as campaign:
        say(campaign.party_sheet(gm=gm).rstrip())


@click.command()
@parameters.script_file
@parameters.seed
@parameters.house_rules
@click.option("--strict", is_flag=True, help="A die with no given face is an error.")
@parameters.as_json
def run(script: Path, seed: int | None, house_rules: str, strict: bool, as_json: bool) -> None:
    """Play a script in memory."""
    from bloodied.cli.table_output import print_table

    entries: list[Entry] = []
    text = read_text(script, limits.SCRIPT_BYTES)
    table = bloodied.run_script(
        text, seed=seed, strict=strict, house_rules=house_rules, on_entry=entries.append if as_json else print_entry
    )
    if as_json:
        print_json(table_json(table) | {"entries": [entry_json(entry) for entry in entries]})
    else:
        click.echo()
        print_table(table)


CALLS = (new, play, do, show, log, recap, party, run)
