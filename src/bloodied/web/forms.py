"""Forms made from the command types, and the line that a filled-in one stands for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.registry import system_ids, system_named
from bloodied.engine.steps import facts_of, settable
from bloodied.errors import Refused, unknown
from bloodied.kit import Parts, Tables, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.language.binding import PRESENCE
from bloodied.language.help import UNTIL, Usage, system_usages, table_usages
from bloodied.language.line import Arg, Line, plain
from bloodied.table.table import Table


class Control(NamedTuple):
    """A `flag` is a checkbox. With `choices` it is a menu, and `offers` are only suggestions."""

    name: str
    help: str
    value: str = ""
    hint: str = ""
    flag: bool = False
    choices: Sequence[str] = ()
    offers: Sequence[str] = ()
    required: bool = False


class Form(NamedTuple):
    verb: str
    about: str
    groups: dict[str, list[Control]]


def targets_of(table: Table, ids: Iterable[str]) -> list[Creature]:
    if not all(id in table.creatures for id in ids):
        raise Refused("That creature has left the table.")
    return [table.creatures[id] for id in ids]


def offers_for(table: Table, creature: Creature | None, field: Field) -> list[str]:
    offers = field.kind.offers
    return list(offers(creature.state, table.options[creature.system_id])) if offers and creature else []


def controls(
    table: Table, creature: Creature | None, fields: Mapping[str, Field], values: Mapping[str, str] = {}
) -> list[Control]:
    made = []
    for name, field in fields.items():
        kind, offers, value = (
            field.kind,
            offers_for(table, creature, field),
            values.get(name, field.show(field.default)),
        )
        if isinstance(kind, Parts):
            made.append(
                Control(
                    name,
                    "a number or dice; several parts as 7 slashing + 2d6 fire" if kind.default else kind.help,
                    required=True,
                )
            )
            made += [Control("type", "the type of the last part", offers=offers)] * bool(kind.default)
        elif not isinstance(kind, Tables):
            choices = (("",) if field.default in (None, "") else ()) + kind.choices if kind.choices else ()
            hint = "" if kind.hint in ("TEXT", "NAME", "WORD", "N") else kind.hint.lower()
            made.append(Control(name, kind.help, value, hint, isinstance(kind, YesNo), choices, offers, field.required))
    return made


def usage_of(verb: str, creature: Creature | None) -> Usage:
    known = {usage.verb: usage for usage in (*(system_usages(creature.system) if creature else ()), *table_usages())}
    if verb not in known:
        raise unknown("command", verb, known)
    return known[verb]


def _values(fields: Mapping[str, Field], struct: object) -> dict[str, str]:
    return {name: field.show(getattr(struct, field.attribute)) for name, field in fields.items()}


def _set_groups(table: Table, creature: Creature, own: dict[str, Field]) -> dict[str, list[Control]]:
    stored, sheet = settable(creature.system, creature.state)
    facts = facts_of(creature.system, creature.state)
    now = {name: field.show(facts[name].read(creature.state)) for name, field in stored.items()}
    on_sheet = _values(sheet, creature.state.sheet) | {"max-hp": str(creature.state.max_hp)}
    return {
        "": controls(table, creature, own, {"name": creature.name} | _values(PRESENCE, creature.presence)),
        "As it stands now": controls(table, creature, stored, now),
        "Sheet": controls(table, creature, sheet, on_sheet),
    }


def _option_groups(table: Table) -> dict[str, list[Control]]:
    structs = {"The table": table.scene.rulings} | {
        each.title: table.options.get(each.id) or each.options() for each in table.systems
    }
    groups, seen = {}, set[str]()
    for title, struct in structs.items():
        fields = {name: field for name, field in fields_of(type(struct)).items() if name not in seen}
        groups[title] = controls(table, None, fields, _values(fields, struct))
        seen.update(fields)
    return groups


def routine_controls(table: Table, creature: Creature) -> list[Control]:
    fields = fields_of(creature.system.routine)
    return controls(table, creature, fields, _values(fields, creature.day))


def form_for(table: Table, verb: str, ids: Sequence[str], system_id: str = "") -> Form:
    creature = next(iter(targets_of(table, ids)), None)
    usage = usage_of(verb, creature)
    fields = {field.name: field for field in usage.fields if field.name != "half"}
    if verb == "add":
        system = system_named(system_id or table.scene.system_id)
        sheet = fields_of(system.sheet)
        first = {name: (fields | sheet)[name] for name in ("name", "count", "player", "minion", "hidden")}
        names = [each.name for each in table.templates.values()][: limits.COUNT]
        like = [Control("like", "a template to start from; else the one with its name", offers=names)] * bool(names)
        rest = controls(table, None, {name: field for name, field in sheet.items() if name not in first})
        groups = {
            "": [
                *(
                    each._replace(offers=names) if each.name == "name" else each
                    for each in controls(table, None, first)
                ),
                *like,
                Control("system", "its rules", system.id, choices=system_ids(), required=True),
            ],
            "Sheet": [each._replace(required=each.required and not names) for each in rest],
        }
    elif verb == "set" and creature:
        groups = _set_groups(table, creature, fields)
    elif verb == "option":
        groups = _option_groups(table)
    elif verb == "routine" and creature:
        groups = {"": routine_controls(table, creature)}
    else:
        groups = {"": controls(table, creature, {name: field for name, field in fields.items() if field is not UNTIL})}
        if UNTIL in usage.fields:
            edges = [f"{edge}:{each.name}" for each in table.creatures.values() for edge in ("start", "end")]
            groups[""].insert(
                2, Control("until", "or the start or end of a creature's next turn", choices=["", *edges])
            )
    return Form(verb, usage.about.partition(" Takes KEY")[0], {title: each for title, each in groups.items() if each})


def _names(creatures: Iterable[Creature]) -> str:
    return ",".join(creature.name for creature in creatures)


def next_number(table: Table, name: str) -> int:
    """So that a second wave is numbered on from the first."""
    tails = (
        creature.name.casefold().removeprefix(name.casefold())
        for creature in table.creatures.values()
        if creature.name.casefold().startswith(name.casefold())
    )
    return 1 + max((int(tail) for tail in tails if tail.isascii() and tail.isdigit()), default=0)


def line_for(table: Table, verb: str, ids: Sequence[str], half: Sequence[str], filled: Mapping[str, str]) -> Line:
    targets = targets_of(table, ids)
    usage = usage_of(verb, next(iter(targets), None))
    values = {name: plain(text) for name, text in filled.items()}
    args = [Arg(verb), *[Arg(_names(targets))] * bool(targets)]
    if verb == "add" and values.get("system") == table.scene.system_id:
        del values["system"]
    if verb == "add" and values.get("count") and (first := next_number(table, values.get("name", ""))) > 1:
        values["from"] = str(first)
    for field in usage.fields:
        if isinstance(field.kind, Parts):
            args += [Arg(word) for word in f"{values.pop(field.name, '')} {values.pop('type', '')}".split()]
        elif field.kind.positional and (text := values.pop(field.name, "")):
            args.append(Arg(text.replace(" ", ",") if field.name == "faces" else text))
    flags = {field.name for field in usage.fields if isinstance(field.kind, YesNo)} | {"player", "minion"}
    for name, text in values.items():
        if text or verb in ("set", "option", "routine"):
            args.append(Arg(name) if text == "yes" and name in flags else Arg(text, name))
    return Line((*args, *[Arg(_names(targets_of(table, half)), "half")] * bool(half and verb == "damage")))


def quick_picks(table: Table, creature: Creature) -> tuple[str, list[str]]:
    """The one-click words of a hit, such as its types or parts, and the field that they fill."""
    for field in usage_of("damage", creature).fields:
        if field.kind.positional and (offers := offers_for(table, creature, field)):
            return "type" if isinstance(field.kind, Parts) else field.name, offers
    return "", []
