"""The party's rests: each verb that takes time, with a button for each of its usual lengths."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from bloodied import Card
from bloodied.engine.creature import Creature
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import is_a_rest, verbs_of
from bloodied.errors import Refused
from bloodied.kit import Command, Lasting
from bloodied.kit.fields import fields_of, parsed
from bloodied.web.live import Moment, Parts
from bloodied.web.pages.fight.panel import Offer, offers
from bloodied.web.rendering import macro

USUAL_LENGTHS = "1 hour", "4 hours", "8 hours"


class Rest(NamedTuple):
    """One that a click can give. `values` are its fields' names and texts, and it has no `name` but its length."""

    verb: str
    values: tuple[tuple[str, str], ...]
    seconds: int
    name: str = ""


def offers_but_rests(creature: Creature, card: Card) -> tuple[Offer, ...]:
    """What is at hand to do for it that takes no time."""
    return tuple(it for it in offers([creature], [card]) if it.at_hand and not is_a_rest(creature.system, it.verb))


def _ways_to_fill_in(command: type[Command]) -> Iterator[tuple[dict[str, str], str]]:
    """Each with its name. A rest that needs more than one choice is left to its form."""
    match [field for field in fields_of(command).values() if field.required]:
        case []:
            yield {}, ""
        case [field] if isinstance(field.kind, Lasting):
            yield from (({field.name: length}, "") for length in USUAL_LENGTHS)
        case [field]:
            # What follows a comma, as in "Long Rest, 8 hours", is said by the button anyway.
            yield from (({field.name: it}, field.kind.name_of(it).partition(",")[0]) for it in field.kind.choices)


@lru_cache(maxsize=64)
def _rests(system: AnySystem, options: Any, round_seconds: int) -> dict[str, list[Rest]]:
    """By verb."""
    found: dict[str, list[Rest]] = {verb: [] for verb in verbs_of(system) if is_a_rest(system, verb)}
    for verb, rests in found.items():
        command = verbs_of(system)[verb].command
        for values, name in _ways_to_fill_in(command):
            with suppress(Refused):
                if length := command(**parsed(fields_of(command), values)).takes_under(options):
                    rests.append(Rest(verb, tuple(values.items()), length.total(round_seconds), name))
    return found


class RestVerb(NamedTuple):
    """At a table of several systems, each system has its own, for the characters who are under its rules."""

    verb: str
    title: str
    rests: list[Rest]
    asks: bool
    cards: list[Card]


def _verbs(moment: Moment, party: Sequence[Card]) -> Iterator[RestVerb]:
    if not (table := moment.table):
        return
    for system in dict.fromkeys(table.creatures[card.id].system for card in party):
        cards = [card for card in party if card.system == system.id]
        for name, rests in _rests(system, table.options[system.id], table.scene.rulings.round_seconds).items():
            verb = verbs_of(system)[name]
            yield RestVerb(name, verb.title, rests, bool(fields_of(verb.command)), cards)


def parts(moment: Moment, party: Sequence[Card]) -> Parts:
    verbs = list(_verbs(moment, party))
    return Parts(rests=macro("party_time", "rests", party, verbs, moment.view, bool(moment.table)))
