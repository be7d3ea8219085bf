"""Words for the prompt and for `do` that look at the table without changing it."""

from collections.abc import Callable, Sequence
from typing import Annotated

from bloodied import Campaign
from bloodied.cli.entry_output import print_entry
from bloodied.cli.output import print_markdown, say, styled
from bloodied.cli.table_output import print_table
from bloodied.cli.wrapping import print_lines
from bloodied.engine.registry import TABLE_RULES, find_rule
from bloodied.errors import Invalid, unknown
from bloodied.kit import Frozen, Text, Whole
from bloodied.kit.fields import fields_of
from bloodied.language import reference
from bloodied.language.arguments import read
from bloodied.language.binding import Binder
from bloodied.language.help import table_usages, usages
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder
from bloodied.table.verbs import TABLE_VERBS

FIRST_STEPS = """\
add Cora hp=20 player          'help add' lists this system's sheet
add Goblin hp=2d4+3 count=6
initiative Cora 17             and: initiative foes roll
next                           the next turn
g2 7 fire                      a hit on Goblin2, and 'Cora +5' heals
roll Cora 14                   answers a real die
attack g2 Cora                 rolls it all, once g2 has an action: see 'help action'
odds fight                     how deadly the fight is, once everyone has an action
undo
"""


class Help(Frozen, frozen=True):
    bonus: Annotated[int, Whole()] = 0
    potion: Annotated[str, Text()] = "2d4+2"


def _phrase(words: Sequence[Arg]) -> str:
    """Joins words that make one name or number, whether or not they were put in quotes."""
    return " ".join(str(word) if word.key else word.text for word in words)


def show(campaign: Campaign, target: Sequence[Arg]) -> None:
    """Shows every card in full, or only those named."""
    view = campaign.view()
    cards = {card.id: card for card in view.cards}
    print_table(view, {cards[id].name for id in Finder(cards).find(_phrase(target)).ids} if target else None)


def log(campaign: Campaign, count: Sequence[Arg]) -> None:
    """Shows the last ten entries, or as many as you say."""
    for entry in campaign.log(Whole(least=1).parse(_phrase(count) or "10")):
        print_entry(entry)


def rules(campaign: Campaign, words: Sequence[Arg]) -> None:
    """Shows one rule by its id, or all of the system's, or with `table` those for turns and attacks."""
    systems, id = campaign.table().systems, _phrase(words)
    whole = {"": systems[0], TABLE_RULES.id: TABLE_RULES}.get(id.lower())
    print_markdown(reference.system_text(whole) if whole else reference.rule_text(*find_rule(systems, id)))


def help(campaign: Campaign, words: Sequence[Arg]) -> None:
    """Lists the verbs, or explains one."""
    systems, verb = campaign.table().systems, _phrase(words)
    known, for_scripts = usages(systems), [usage for usage in table_usages() if usage.script_only]
    if not verb:
        table = table_usages()
        groups = {
            "For a creature": {usage.verb: usage.about for usage in known if usage not in table},
            "For the table": {usage.verb: usage.about for usage in known if usage in table},
            "To look": {word: each.__doc__ or "" for word, each in LOOKUPS.items()},
        }
        say(FIRST_STEPS)
        for title, verbs in groups.items():
            rows = (styled(f"  {word:<17}{about.partition('. ')[0].rstrip('.')}") for word, about in verbs.items())
            print_lines([styled(title, bold=True), *rows], indent=19)
    elif fitting := [reference.usage_text(usage) for usage in known + for_scripts if usage.verb == verb.lower()]:
        sheet = reference.fields_table(fields_of(systems[0].sheet).values()) if verb.lower() == "add" else ""
        print_markdown(reference.paragraphs(*fitting, sheet))
    else:
        raise unknown("command", verb, [usage.verb for usage in known])


def odds(campaign: Campaign, words: Sequence[Arg]) -> None:
    """The odds: odds fight, odds fight Crypt, odds Kara, odds Kara bonus=3 potion=2d8, or odds Kara 2d6+4."""
    from bloodied.cli.odds_output import print_result

    if not words:
        raise Invalid("Say of what, as in: odds fight, or odds Kara.")
    target, *rest = words
    table, is_fight = campaign.table(), target.text.lower() == "fight"
    if (is_fight or _phrase(words).casefold() in table.prepared) and not Finder(table.creatures).is_name(target.text):
        print_result(campaign.fight_odds(_phrase(rest if is_fight else words)))
        return
    if rest and not rest[0].key:
        print_result(campaign.blow(target.text, Line(tuple(rest))))
        return
    offer = read(Help, rest)
    print_result(campaign.prospects(target.text, bonus=offer.bonus, potion=offer.potion))


def recap(campaign: Campaign, words: Sequence[Arg]) -> None:
    """Sums up the last fight for the players. Or: recap evening, recap days, recap ENTRY. Add gm for the GM's."""
    given = _phrase(words).lower().split()
    span = [word for word in given if word != "gm"]
    print_markdown(campaign.recap(" ".join(span) or "fight", gm="gm" in given).markdown())


def quit(campaign: Campaign, _: Sequence[Arg]) -> None:
    """Leaves. Everything is already saved."""
    raise EOFError


LOOKUPS: dict[str, Callable[[Campaign, Sequence[Arg]], None]] = {
    each.__name__: each for each in (show, log, odds, recap, rules, help, quit)
}


def look_up(campaign: Campaign, line: Line) -> bool:
    """Carries out the line if it only looks at the table. Returns whether it did."""
    own = TABLE_VERBS.get(line.verb)
    if own and own.only_looks and Binder(campaign.table()).table_verb(line):
        say(str(campaign.do(line)))  # It makes no entry, so it has no number to show.
        return True
    look = LOOKUPS.get({"exit": "quit", "?": "help"}.get(line.verb, line.verb))
    if look:
        look(campaign, line.args[1:])
    return look is not None
