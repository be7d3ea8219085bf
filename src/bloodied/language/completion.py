"""What could come next in a half-typed command."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.facts import settable
from bloodied.engine.registry import system_ids, system_named
from bloodied.errors import Refused
from bloodied.kit import Dice, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import IN, Usage, usage_for, usages
from bloodied.language.line import Arg
from bloodied.language.monsters import Monsters
from bloodied.language.targets import NAMING_KEYS, Finder
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.names import DEAD, GROUPS
from bloodied.table.table import Table, TableOptions
from bloodied.table.verbs.attacks import Attack
from bloodied.table.verbs.stat_blocks import Counter, GiveAction, Use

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


def _word(name: str) -> str:
    return name if re.fullmatch(r"[\w'-]+", name) else f'"{name}"'


def _names(table: Table) -> Iterator[tuple[str, str]]:
    for each in table.creatures.values():
        yield _word(each.name), "a marker" if each.is_marker else f"{each.state.hp} HP, {each.state.status}"


def _targets(table: Table) -> Iterator[tuple[str, str]]:
    yield from _names(table)
    yield from ((group, "a group") for group in GROUPS)
    if (finder := Finder(table.creatures)).means_the_dead(DEAD) and finder.group(DEAD):
        yield DEAD, "the dead foes"


def _templates(table: Table) -> Iterator[tuple[str, str]]:
    return ((str(Arg(each.name)), "a template") for each in table.templates.values())


def _monsters(table: Table) -> Iterator[tuple[str, str]]:
    for row in Monsters(table, system_named(table.scene.system_id)).rows():
        yield _word(row.name), row.about


def _labels(usage: Usage, creature: Creature, words: int) -> list[tuple[str, str]]:
    """Its actions or its counters, if after so many words one of those comes next."""
    if (usage.command, words) in ((Attack, 3), (GiveAction, 2)):
        return [(_word(each.label), str(each)) for each in creature.stats.actions]
    if (usage.command, words) in ((Use, 2), (Counter, 2)):
        return [(_word(each.label), "a counter") for each in creature.stats.counters]
    return []


def _first_target(table: Table, word: str) -> Creature | None:
    try:
        return table.creatures[Finder(table.creatures).find(word.replace('"', "")).ids[0]]
    except Refused:
        return None


def _offers(table: Table, words: list[str], key: str) -> Iterable[tuple[str, str]]:
    known = usages(table.systems)
    if not words:
        return [*((usage.verb, usage.summary) for usage in known), *_targets(table)]
    usage = next((usage for usage in known if usage.verb == words[0].lower()), None)
    if not usage:
        quick = len(words) > 1 and Dice.fits(words[1])
        return _offers(table, ["heal" if words[1][0] == "+" else "damage", *words], key) if quick else []
    if usage.verb in ("amend", "insert") and len(words) > 1:
        return _offers(table, words[2:], key)
    if key == "until":
        return ((f"{edge}:{name}", "") for name, _ in _names(table) for edge in ("start", "end"))
    if key in NAMING_KEYS:
        return _targets(table) if key == "half" else _names(table)
    if usage.targeted and len(words) == 1:
        if usage.command is Attack:
            return _names(table)
        return [*_targets(table), *(_templates(table) if usage.command in (GiveAction, Counter) else ())]
    names_one = usage.verb == "encounter" and len(words) == 2 and words[1].lower() != "end"
    if names_one or (key == IN.name and IN in usage.fields):
        return ((_word(each.name), "a prepared encounter") for each in table.prepared.values())
    if usage.verb == "forget" and len(words) == 1:
        return _templates(table)
    if (usage.verb == "add" and len(words) == 1) or key == "like":
        return [*_monsters(table), *_templates(table)]
    if "system" in (usage.verb, key):
        return ((id, "") for id in system_ids())
    creature = _first_target(table, words[1]) if usage.targeted else None
    if creature:
        usage = usage_for(usage.verb, creature.system) or usage
        if usage.command is Attack and len(words) == 2:
            return _targets(table)
        if usage.verb == "choose" and creature.open_question:
            return ((answer, "") for answer in creature.open_question.answers)
    fields = {field.name: field for field in usage.fields} | _more_fields(table, usage.verb, creature) | DICE_OPTIONS
    typed = {word.partition("=")[0].lower() for word in words}
    if key in fields:
        return _values(table, creature, fields[key])
    return [*(_labels(usage, creature, len(words)) if creature else ()), *_keys(table, creature, fields, typed)]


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
