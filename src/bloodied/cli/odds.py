"""The options of `bloodied odds`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import bloodied
from bloodied import Campaign, limits
from bloodied.cli import parameters
from bloodied.cli.output import harmless, print_json
from bloodied.files import as_csv, read_text

if TYPE_CHECKING:
    from bloodied.odds.json_output import Result


def _of_script(
    script: Path, vary: tuple[str, ...], campaign: Path | None, compare: bool, how: dict[str, Any]
) -> "Result":
    from bloodied.cli.odds_output import progress_bar
    from bloodied.odds.questions.sweeps import parse_variation

    text = read_text(script, limits.SCRIPT_BYTES)
    with progress_bar() as progress:
        if compare:
            return bloodied.compare_house_rules(text, progress=progress, **how)
        if vary:
            return bloodied.sweep_script(text, dict(map(parse_variation, vary)), progress=progress, **how)
        if not campaign:
            return bloodied.solve_script(text, progress=progress, **how)
        with Campaign.open(campaign) as opened:
            return opened.solve(text, progress=progress, **how)


def _of_fight(file: Path, encounter: str | None, vary: tuple[str, ...], compare: bool, how: dict[str, Any]) -> "Result":
    from bloodied.cli.odds_output import progress_bar
    from bloodied.odds.questions.sweeps import parse_variation

    with Campaign.open(file) as campaign, progress_bar() as progress:
        if compare:
            return campaign.compare_fight(encounter, progress=progress, **how)
        if vary:
            return campaign.sweep_fight(dict(map(parse_variation, vary)), encounter, progress=progress, **how)
        return campaign.fight_odds(encounter, progress=progress, **how)


@click.command()
@click.argument("file", type=parameters.PATH)
@click.argument("name", required=False)
@click.option("--fight", is_flag=True, help="How deadly the campaign's fight is, or the prepared encounter NAME.")
@click.option("--bonus", type=int, default=0, metavar="N", help="With NAME: a helper's bonus on first aid.")
@click.option("--potion", default="2d4+2", metavar="DICE", help="With NAME: what a potion heals (default 2d4+2).")
@click.option("--blow", metavar="HIT", help="With NAME: the odds of this hit instead, such as '2d6+4 slashing'.")
@click.option(
    "--vary", multiple=True, metavar="KEY=VALUES", help="Compare: OPTION=A,B or NAME.FIELD=10..18. May be repeated."
)
@click.option("--campaign", type=parameters.PATH, help="Start the script from this campaign's table.")
@click.option("--budget", type=int, metavar="STATES", help="Sample past this many states (300,000; a fight 150,000).")
@click.option("--samples", type=int, metavar="N", help="Runs to sample (default 40,000).")
@parameters.house_rules
@click.option("--compare", is_flag=True, help="With --house-rules: give the odds without them too.")
@parameters.seed
@click.option("--plot", type=parameters.PATH, help="Also draw it, to a .png, .svg or .pdf file.")
@parameters.force
@click.option("--csv", is_flag=True, help="Print CSV.")
@parameters.as_json
def odds(file: Path, name: str | None, **options: Any) -> None:
    """Answer a script's questions; or, given a campaign FILE, give the odds of a creature NAME or of a --fight."""
    from bloodied.cli.odds_output import print_result
    from bloodied.odds.json_output import result_json, result_rows

    encounter, name = (name, None) if options["fight"] else (None, name)
    if options["fight"] and (options["blow"] or options["campaign"]):
        raise click.UsageError("--fight takes the campaign as its FILE, and goes with neither --blow nor --campaign.")
    if options["blow"] and not name:
        raise click.UsageError("--blow needs a campaign and a creature's name.")
    if name and (options["vary"] or options["csv"] or options["campaign"]):
        raise click.UsageError("--vary, --csv and --campaign are not for one creature.")
    if options["vary"] and options["campaign"]:
        raise click.UsageError("With a script, --vary starts from an empty table, so it cannot go with --campaign.")
    if options["compare"] and (not options["house_rules"] or options["vary"] or options["campaign"]):
        raise click.UsageError("--compare needs --house-rules, and goes with neither --vary nor --campaign.")
    if name and options["house_rules"]:
        raise click.UsageError("A creature's odds are under its campaign's own rules. --house-rules is for scripts.")
    if options["plot"]:
        from bloodied.charts import format_for

        format_for(options["plot"], options["force"])
    result: Result
    how = {key: options[key] for key in ("budget", "samples", "seed", "house_rules") if options[key] is not None}
    if options["fight"]:
        result = _of_fight(file, encounter, options["vary"], options["compare"], how)
    elif name:
        with Campaign.open(file) as campaign:
            hit, offer = options["blow"], {key: options[key] for key in ("bonus", "potion")}
            result = campaign.blow(name, hit) if hit else campaign.prospects(name, **offer)
    else:
        result = _of_script(file, options["vary"], options["campaign"], options["compare"], how)
    if options["as_json"]:
        print_json(result_json(result))
    elif options["csv"] and isinstance(result, bloodied.Odds | bloodied.FightOdds | bloodied.Sweep):
        click.echo(harmless(as_csv(result_rows(result))), nl=False)
    else:
        print_result(result)
    if options["plot"]:
        bloodied.plot(result, options["plot"], force=options["force"])


CALLS = (odds,)
