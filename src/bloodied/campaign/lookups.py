"""The GM's lookups: words that look at the table without changing it, at the prompt, in `do` and in the API.

To add one, write a function under `@lookup`. Its name is the word, and its docstring the help. Players do not get it.
Every `bloodied do` loads this module, so what only one lookup needs is imported inside it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

from msgspec import to_builtins

from bloodied.campaign.json_output import entry_json, table_json
from bloodied.campaign.reply import Reply
from bloodied.dice import Dice
from bloodied.engine.registry import TABLE_RULES, AnySystem, catalogue_of, find_rule
from bloodied.errors import Invalid, unknown
from bloodied.kit import Frozen, Text, Whole
from bloodied.kit.fields import fields_of
from bloodied.language.arguments import read
from bloodied.language.help import table_usages, usages
from bloodied.language.line import Arg, Line
from bloodied.language.targets import Finder
from bloodied.language.whole_names import at_or_off_the_table, with_whole_names
from bloodied.table.names import GROUPS

if TYPE_CHECKING:
    from bloodied.campaign.campaign import Campaign
    from bloodied.odds.questions.blows import Blow
    from bloodied.odds.questions.fight_results import FightOdds
    from bloodied.odds.questions.prospects import Prospects

Solve = Callable[[], Reply]
"""A reply that takes long to work out. It needs no campaign and can be pickled, so another process can do that."""
Lookup = Callable[["Campaign", Sequence[Arg]], Reply | Solve]
LOOKUPS: dict[str, Lookup] = {}
VERDICTS = {
    "approve": "Carries out a player's proposal, given its id.",
    "decline": "Turns down a player's proposal, given its id.",
}


class Help(Frozen, frozen=True):
    bonus: Annotated[int, Whole()] = 0
    potion: Annotated[str, Text()] = "2d4+2"


def lookup(function: Lookup) -> Lookup:
    LOOKUPS[function.__name__] = function
    return function


def first_word(line: Line) -> str:
    return "help" if line.verb == "?" else line.verb


def is_a_quick_form(line: Line, names: Iterable[str]) -> bool:
    """`party 5` is a hit and no lookup, and so is `Log 5` if one of the `names` is Log."""
    has_amount = bool(line.args[1:]) and not line.args[1].key and Dice.fits(line.args[1].text)
    return has_amount and line.verb in (*GROUPS, *map(str.lower, names))


def phrase(words: Sequence[Arg]) -> str:
    """Joins words that make one name or number, whether or not they were put in quotes."""
    return " ".join(str(word) if word.key else word.text for word in words)


def rules_reply(usual: AnySystem, systems: Sequence[AnySystem], id: str) -> Reply:
    """`id` is that of a rule or of one of the `systems`. With none, it gives all of the `usual` one."""
    from bloodied.language import reference

    if whole := ({each.id: each for each in (TABLE_RULES, *systems)} | {"": usual}).get(id.lower()):
        return Reply(reference.system_text(whole), to_builtins(catalogue_of(whole)), markdown=True)
    system, rule = find_rule(systems, id)
    return Reply(reference.rule_text(system, rule), to_builtins(rule), markdown=True)


def _odds_reply(solve: Callable[[], "FightOdds | Prospects | Blow"]) -> Reply:
    from bloodied.campaign.reports.odds_text import odds_text
    from bloodied.odds.json_output import result_json

    result = solve()
    return Reply(odds_text(result), result_json(result), lookup="odds", value=result)


@lookup
def show(campaign: "Campaign", target: Sequence[Arg]) -> Reply:
    """Shows every card in full, or only those named."""
    from bloodied.campaign.reports.table_text import table_text

    view = campaign.view()
    cards = {card.id: card for card in view.cards}
    named = {cards[id].name for id in Finder(cards).find(phrase(target)).ids} if target else None
    return Reply(table_text(view, named), table_json(view), value=(view, named))


@lookup
def log(campaign: "Campaign", count: Sequence[Arg]) -> Reply:
    """Shows the last ten entries, or as many as you say."""
    entries = campaign.log(Whole(least=1).parse(phrase(count) or "10"))
    told = ([f"{it.number}. {it.text}{' (undone)' * it.undone}", *str(it).splitlines(), *it.remarks] for it in entries)
    text = "\n".join("\n  ".join(lines) for lines in told)
    return Reply(text or "The log is empty.", {"entries": list(map(entry_json, entries))}, value=entries)


@lookup
def odds(campaign: "Campaign", words: Sequence[Arg]) -> Solve:
    """The odds: odds fight, odds fight Crypt, odds Kara, odds Kara bonus=3 potion=2d8, or odds Kara 2d6+4."""
    from bloodied.campaign.fight_odds import fight_from
    from bloodied.odds.questions.blows import blow
    from bloodied.odds.questions.prospects import prospects

    if not words:
        raise Invalid("Say of what, as in: odds fight, or odds Kara.")
    table = campaign.table()
    target, *rest = with_whole_names(Line(tuple(words)), at_or_off_the_table(table)).args
    is_fight = target.text.lower() == "fight"
    finder = Finder(table.creatures)
    if (is_fight or phrase(words).casefold() in table.prepared) and not finder.is_name(target.text):
        return partial(_odds_reply, partial(fight_from, table, phrase(rest if is_fight else words), {}))
    creature = table.creatures[finder.only(target.text)]
    if rest and not rest[0].key:
        return partial(_odds_reply, partial(blow, table, creature, Line(tuple(rest))))
    offer = read(Help, rest)
    return partial(_odds_reply, partial(prospects, table, creature, offer.bonus, offer.potion))


@lookup
def recap(campaign: "Campaign", words: Sequence[Arg]) -> Reply:
    """Sums up the last fight for the players. Or: recap evening, recap days, recap ENTRY. Add gm for the GM's."""
    from bloodied.campaign.reports.recap import recap_json

    given = phrase(words).lower().split()
    span = [word for word in given if word != "gm"]
    summary = campaign.recap(" ".join(span) or "fight", gm="gm" in given)
    return Reply(summary.markdown(), recap_json(summary), markdown=True)


@lookup
def party(campaign: "Campaign", words: Sequence[Arg]) -> Reply:
    """Shows the party's state on one page, for the players. Add gm for the GM's."""
    if phrase(words).lower() not in ("", "gm"):
        raise unknown("word", phrase(words), ["gm"])
    return Reply(campaign.party_sheet(gm=bool(words)), markdown=True)


@lookup
def proposals(campaign: "Campaign", _: Sequence[Arg]) -> Reply:
    """Lists what players have proposed, with the ids for approve and decline."""
    waiting = campaign.proposals()
    text = "\n".join(f"{each} (approve {each.id}, or decline {each.id})" for each in waiting)
    return Reply(text or "No proposal is waiting.", {"proposals": to_builtins(waiting)})


@lookup
def bestiary(campaign: "Campaign", words: Sequence[Arg]) -> Reply:
    """Searches the monsters and templates. Or: bestiary troll, bestiary undead cr 1-3."""
    from bloodied.campaign.bestiary.monster import monsters_json, monsters_text

    found = campaign.bestiary(phrase(words))
    return Reply(monsters_text(found, phrase(words)), monsters_json(found))


@lookup
def rules(campaign: "Campaign", words: Sequence[Arg]) -> Reply:
    """Shows one rule by its id, or all of the system's, or with `table` those for turns and attacks."""
    systems = campaign.table().systems
    return rules_reply(systems[0], systems, phrase(words))


@lookup
def help(campaign: "Campaign", words: Sequence[Arg]) -> Reply:
    """Lists the verbs, or explains one."""
    from bloodied.language import reference

    systems, verb, table = campaign.table().systems, phrase(words).lower(), table_usages()
    known, lookups = usages(systems), {word: each.__doc__ or "" for word, each in LOOKUPS.items()}
    if not verb:
        groups = {
            "For a creature": {usage.verb: usage.summary for usage in known if usage not in table},
            "For the table": {usage.verb: usage.summary for usage in known if usage in table} | VERDICTS,
            "To look": lookups,
        }
        text = "\n".join([*(f"{title}: {', '.join(verbs)}." for title, verbs in groups.items()), "See: help VERB."])
        return Reply(text, {"verbs": [word for verbs in groups.values() for word in verbs]}, value=groups)
    for_scripts = [usage for usage in table if usage.script_only]
    if fitting := [reference.usage_text(usage) for usage in known + for_scripts if usage.verb == verb]:
        sheet = reference.fields_table(fields_of(systems[0].sheet).values()) if verb == "add" else ""
        return Reply(reference.paragraphs(*fitting, sheet), markdown=True)
    if about := (lookups | VERDICTS).get(verb):
        return Reply(f"{verb}: {about}", markdown=True)
    raise unknown("command", phrase(words), [*(usage.verb for usage in known), *lookups, *VERDICTS])
