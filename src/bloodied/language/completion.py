"""What could come next in a half-typed command."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.facts import settable
from bloodied.engine.registry import system_ids
from bloodied.errors import Refused
from bloodied.kit import Dice, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import system_usages, usages
from bloodied.language.line import Arg
from bloodied.language.targets import Finder
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.names import GROUPS
from bloodied.table.table import Table, TableOptions

_WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')


class Completion(NamedTuple):
    """`text` replaces the last `replaces` characters."""

    text: str
    replaces: int
    about: str


def complete(table: Table, text: str) -> list[Completion]:
    words = _WORD.findall(text)
    typing = words.pop() if words and text.endswith(words[-1]) else ""
    start = re.split(r"[,=]", typing)[-1]
    key = typing.partition("=")[0].lower() if "=" in typing else ""
    offers = dict(_offers(table, words, key))
    begun = start.casefold().strip('"')
    return [
        Completion(word, len(start), about)
        for word, about in offers.items()
        if word.casefold().strip('"').startswith(begun)
    ]


def _names(table: Table) -> Iterator[tuple[str, str]]:
    for creature in table.creatures.values():
        plain = re.fullmatch(r"[\w'-]+", creature.name)
        yield creature.name if plain else f'"{creature.name}"', f"{creature.state.hp} HP, {creature.state.status}"
    yield from ((group, "a group") for group in GROUPS)


def _first_target(table: Table, word: str) -> Creature | None:
    try:
        return table.creatures[Finder(table.creatures).find(word.replace('"', "")).ids[0]]
    except Refused:
        return None


def _offers(table: Table, words: list[str], key: str) -> Iterable[tuple[str, str]]:
    known = usages(table.systems)
    if not words:
        return [*((usage.verb, usage.about) for usage in known), *_names(table)]
    usage = next((usage for usage in known if usage.verb == words[0].lower()), None)
    if not usage:
        quick = len(words) > 1 and Dice.fits(words[1])
        return _offers(table, ["heal" if words[1][0] == "+" else "damage", *words], key) if quick else []
    if usage.verb in ("amend", "insert") and len(words) > 1:
        return _offers(table, words[2:], key)
    if key == "until":
        return (
            (f"{edge}:{name}", "") for name, about in _names(table) if name not in GROUPS for edge in ("start", "end")
        )
    if (usage.targeted and len(words) == 1) or key == "half":
        return _names(table)
    if (usage.verb in ("add", "forget") and len(words) == 1) or key == "like":
        return ((str(Arg(each.name)), "a template") for each in table.templates.values())
    if "system" in (usage.verb, key):
        return ((id, "") for id in system_ids())
    creature = _first_target(table, words[1]) if usage.targeted else None
    if creature:
        usage = next((each for each in system_usages(creature.system) if each.verb == usage.verb), usage)
        if usage.verb == "choose" and creature.open_question:
            return ((answer, "") for answer in creature.open_question.answers)
    fields = {field.name: field for field in usage.fields} | _more_fields(table, usage.verb, creature) | DICE_OPTIONS
    typed = {word.partition("=")[0].lower() for word in words}
    return _values(table, creature, fields[key]) if key in fields else _keys(table, creature, fields, typed)


def _more_fields(table: Table, verb: str, creature: Creature | None) -> dict[str, Field]:
    if verb in ("add", "template") and table.systems:
        return fields_of(table.systems[0].sheet)
    if verb == "option":
        types: list[type[Struct]] = [TableOptions, *(system.options for system in table.systems)]
        return {name: field for each in types for name, field in fields_of(each).items()}
    if verb == "routine" and creature:
        return fields_of(creature.system.routine)
    if verb == "set" and creature:
        stored, sheet = settable(creature.system, creature.state)
        return stored | sheet
    return {}


def _values(table: Table, creature: Creature | None, field: Field) -> Iterator[tuple[str, str]]:
    kind = field.kind
    offered = kind.offers(creature.state, table.options[creature.system_id]) if kind.offers and creature else ()
    return ((f'"{word}"' if " " in word else word, kind.help) for word in (*kind.choices, *offered))


def _keys(
    table: Table, creature: Creature | None, fields: dict[str, Field], typed: set[str]
) -> Iterator[tuple[str, str]]:
    for name, field in fields.items():
        if field.kind.positional:
            yield from _values(table, creature, field)
        elif name not in typed:
            yield name if isinstance(field.kind, YesNo) and not field.default else f"{name}=", field.kind.help
