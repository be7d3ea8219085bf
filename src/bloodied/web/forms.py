"""Forms made from the command types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.registry import system_ids, system_named
from bloodied.engine.steps import facts_of, settable
from bloodied.errors import Refused, unknown
from bloodied.kit import Parts, Tables, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import HALF, UNTIL, Usage, system_usages, table_usages
from bloodied.table.orders import PRESENCE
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


def _control(field: Field, value: str, offers: list[str]) -> Control:
    kind, choices = field.kind, field.kind.choices
    if choices and field.default in (None, ""):
        choices = ("", *choices)
    hint = "" if kind.hint in ("TEXT", "NAME", "WORD", "N") else kind.hint.lower()
    return Control(field.name, kind.help, value, hint, isinstance(kind, YesNo), choices, offers, field.required)


def controls(
    table: Table, creature: Creature | None, fields: Mapping[str, Field], values: Mapping[str, str] = {}
) -> list[Control]:
    made = []
    for name, field in fields.items():
        kind, offers = field.kind, offers_for(table, creature, field)
        if isinstance(kind, Parts) and kind.default:
            made.append(Control(name, "a number or dice; several parts as 7 slashing + 2d6 fire", required=True))
            made.append(Control("type", "the type of the last part", offers=offers))
        elif isinstance(kind, Parts):
            made.append(Control(name, kind.help, required=True))
        elif not isinstance(kind, Tables):
            made.append(_control(field._replace(name=name), values.get(name, field.show(field.default)), offers))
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


def _add_groups(table: Table, own: dict[str, Field], system_id: str) -> dict[str, list[Control]]:
    system = system_named(system_id or table.scene.system_id)
    sheet = fields_of(system.sheet)
    first = {name: (own | sheet)[name] for name in ("name", "count", "player", "minion", "hidden")}
    who = controls(table, None, first)
    rest = controls(table, None, {name: field for name, field in sheet.items() if name not in first})
    if templates := [each.name for each in table.templates.values()][: limits.COUNT]:
        who[0] = who[0]._replace(offers=templates)
        who.append(Control("like", "a template to start from; else the one with its name", offers=templates))
        rest = [each._replace(required=False) for each in rest]
    who.append(Control("system", "its rules", system.id, choices=system_ids(), required=True))
    return {"": who, "Sheet": rest}


def _verb_controls(table: Table, creature: Creature | None, fields: dict[str, Field]) -> list[Control]:
    made = controls(table, creature, {name: field for name, field in fields.items() if field not in (HALF, UNTIL)})
    if UNTIL in fields.values():
        edges = [f"{edge}:{each.name}" for each in table.creatures.values() for edge in ("start", "end")]
        made.insert(2, Control("until", "or the start or end of a creature's next turn", choices=["", *edges]))
    return made


def form_for(table: Table, verb: str, ids: Sequence[str], system_id: str = "") -> Form:
    creature = next(iter(targets_of(table, ids)), None)
    usage = usage_of(verb, creature)
    fields = {field.name: field for field in usage.fields}
    if verb == "add":
        groups = _add_groups(table, fields, system_id)
    elif verb == "set" and creature:
        groups = _set_groups(table, creature, fields)
    elif verb == "option":
        groups = _option_groups(table)
    elif verb == "routine" and creature:
        groups = {"": routine_controls(table, creature)}
    else:
        groups = {"": _verb_controls(table, creature, fields)}
    return Form(verb, usage.about.partition(" Takes KEY")[0], {title: each for title, each in groups.items() if each})


def quick_picks(table: Table, creature: Creature) -> tuple[str, list[str]]:
    """The one-click words of a hit, such as its types or parts, and the field that they fill."""
    for field in usage_of("damage", creature).fields:
        if field.kind.positional and (offers := offers_for(table, creature, field)):
            return "type" if isinstance(field.kind, Parts) else field.name, offers
    return "", []
