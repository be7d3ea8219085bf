"""Words for the prompt and for `do` that look at the table without changing it."""

from collections.abc import Callable
from typing import Annotated

from bloodied import Campaign
from bloodied.cli.entry_output import print_entry
from bloodied.cli.output import print_markdown, say, styled
from bloodied.cli.table_output import print_table
from bloodied.cli.wrapping import print_lines
from bloodied.engine.registry import find_rule
from bloodied.errors import unknown
from bloodied.kit import Frozen, Text, Whole
from bloodied.kit.fields import fields_of
from bloodied.language import reference
from bloodied.language.arguments import read
from bloodied.language.help import table_usages, usages
from bloodied.language.line import Line
from bloodied.language.targets import Finder

FIRST_STEPS = """\
add Cora hp=20 player          'help add' lists this system's sheet
add Goblin hp=2d4+3 count=6
initiative Cora 17             and: initiative foes d20+2
next                           the next turn
g2 7 fire                      a hit on Goblin2, and 'Cora +5' heals
roll Cora 14                   answers a real die
undo
"""


class Help(Frozen, frozen=True):
    bonus: Annotated[int, Whole()] = 0
    potion: Annotated[str, Text()] = "2d4+2"


def show(campaign: Campaign, target: str) -> None:
    """Shows every card in full, or only those named."""
    table = campaign.table()
    named = (
        {table.creatures[id].name for id in Finder(table.creatures).find(target.replace('"', "")).ids}
        if target
        else None
    )
    print_table(campaign.view(), named)


def log(campaign: Campaign, count: str) -> None:
    """Shows the last ten entries, or as many as you say."""
    for entry in campaign.log(Whole(least=1).parse(count or "10")):
        print_entry(entry)


def rules(campaign: Campaign, id: str) -> None:
    """Shows one rule by its id, or all of them."""
    systems = campaign.table().systems
    print_markdown(reference.rule_text(*find_rule(systems, id)) if id else reference.system_text(systems[0]))


def help(campaign: Campaign, verb: str) -> None:
    """Lists the verbs, or explains one."""
    systems = campaign.table().systems
    known = usages(systems)
    if not verb:
        table = {usage.verb: usage.about for usage in table_usages()}
        groups = {
            "For a creature": {usage.verb: usage.about for usage in known if usage.verb not in table},
            "For the table": table,
            "To look": {word: each.__doc__ or "" for word, each in LOOKUPS.items()},
        }
        say(FIRST_STEPS)
        for title, verbs in groups.items():
            rows = (styled(f"  {word:<17}{about.partition('. ')[0].rstrip('.')}") for word, about in verbs.items())
            print_lines([styled(title, bold=True), *rows], indent=19)
    elif fitting := [reference.usage_text(usage) for usage in known if usage.verb == verb.lower()]:
        sheet = reference.fields_table(fields_of(systems[0].sheet).values()) if verb.lower() == "add" else ""
        print_markdown(reference.paragraphs(*fitting, sheet))
    else:
        raise unknown("command", verb, [usage.verb for usage in known])


def odds(campaign: Campaign, words: str) -> None:
    """A creature's odds: odds Kara, odds Kara bonus=3 potion=2d8, or for a blow, odds Kara 2d6+4."""
    from bloodied.cli.odds_output import print_result

    target, *rest = Line.parse(words or '""').args
    if rest and not rest[0].key:
        print_result(campaign.blow(target.text, str(Line(tuple(rest)))))
        return
    offer = read(Help, rest)
    print_result(campaign.prospects(target.text, bonus=offer.bonus, potion=offer.potion))


def recap(campaign: Campaign, words: str) -> None:
    """Sums up the last fight for the players. Or: recap evening, recap days, recap ENTRY. Add gm for the GM's."""
    given = words.lower().split()
    span = [word for word in given if word != "gm"]
    print_markdown(campaign.recap(" ".join(span) or "fight", gm="gm" in given).markdown())


def quit(campaign: Campaign, _: str) -> None:
    """Leaves. Everything is already saved."""
    raise EOFError


LOOKUPS: dict[str, Callable[[Campaign, str], None]] = {
    each.__name__: each for each in (show, log, odds, recap, rules, help, quit)
}


def look_up(campaign: Campaign, text: str) -> bool:
    """Carries it out if it is one."""
    word, _, rest = text.strip().partition(" ")
    look = LOOKUPS.get({"exit": "quit", "?": "help"}.get(word.lower(), word.lower()))
    if look:
        look(campaign, rest.strip())
    return look is not None
