"""`bloodied rules`."""

import click
from msgspec import to_builtins

import bloodied
from bloodied.cli import parameters
from bloodied.cli.output import complain, print_json, print_markdown
from bloodied.engine.registry import TABLE_RULES, installed, rulebook


@click.command()
@click.argument("system", required=False, shell_complete=parameters.systems)
@click.argument("rule", required=False)
@parameters.as_json
def rules(system: str | None, rule: str | None, as_json: bool) -> None:
    """Show the rules, our rulings, and the options that change them. For turns and attacks, SYSTEM is table."""
    from bloodied.engine.registry import find_rule
    from bloodied.language import reference

    systems, problems = installed()
    if system and not rule and system[-1].isdigit() and system.lower() not in bloodied.system_ids():
        system, rule = None, system
    chosen = [rulebook(system)] if system else systems
    if rule:
        found = find_rule(chosen, rule)
        document, text = to_builtins(found[1]), reference.rule_text(*found)
    elif system:
        document, text = to_builtins(bloodied.rules(system)), reference.system_text(chosen[0])
    else:
        about = {each.id: bloodied.rules(each.id).about for each in systems}
        document = {"systems": about}
        text = reference.paragraphs(
            *(f"`{id}`: {text}" for id, text in about.items()),
            f"For more: `bloodied rules SYSTEM [RULE]`. {TABLE_RULES.title} are under `bloodied rules table`.",
        )
        for problem in problems:
            complain(problem)
    print_json(document) if as_json else print_markdown(text)


CALLS = (rules,)
