"""Forms made from the command types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.facts import present_values, settable
from bloodied.engine.registry import installed, system_ids, system_named
from bloodied.engine.verbs import accepted_verbs
from bloodied.errors import Refused, unknown
from bloodied.kit import Parts, Tables, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import BY, HALF, UNTIL, Usage, system_usage, system_usages, table_usages
from bloodied.table.commands import SETTINGS
from bloodied.table.concentration import is_not_concentrating
from bloodied.table.table import Table

EDITS = ("set", "option", "routine")
"""The forms that show present values. A page sends only those that were changed, so none of them is required."""


class Control(NamedTuple):
    """One input of a form. A `flag` is a checkbox. With `choices` it is a menu, while `offers` are only suggestions."""

    name: str
    help: str
    value: str = ""
    hint: str = ""
    flag: bool = False
    choices: Sequence[str] = ()
    offers: Sequence[str] = ()
    required: bool = False
    mixed: bool = False
    """The selected creatures have different values, so it shows none."""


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
    flag = isinstance(kind, YesNo) and field.default is not None  # A box could not show that it is left unsaid.
    return Control(field.name, kind.help, value, hint, flag, choices, offers, field.required)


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
    if creature and (command := accepted_verbs(creature.system).get(verb)):
        known.setdefault(verb, system_usage(creature.system, command))
    if verb not in known:
        raise unknown("command", verb, known)
    return known[verb]


def _values(fields: Mapping[str, Field], struct: object) -> dict[str, str]:
    return {name: field.show(getattr(struct, field.attribute)) for name, field in fields.items()}


def _in_common(each_ones: Sequence[list[Control]]) -> list[Control]:
    """The controls that every creature has, each with a value only if they all agree on it."""
    first, *others = ({(each.name, each.hint, *each.choices): each for each in controls} for controls in each_ones)
    common = []
    for key, control in first.items():
        if all(key in other for other in others):
            mixed = any(other[key].value != control.value for other in others)
            common.append(control._replace(value="" if mixed else control.value, mixed=mixed, required=False))
    return common


def _editable(table: Table, creature: Creature, fields: Mapping[str, Field]) -> list[Control]:
    present = present_values(creature.system, creature.state)
    return controls(table, creature, fields, {name: field.show(present[name]) for name, field in fields.items()})


def _set_groups(table: Table, creatures: list[Creature], own: dict[str, Field]) -> dict[str, list[Control]]:
    if len(creatures) > 1:
        own = {name: field for name, field in own.items() if name != "name"}
    who, now, on_sheet = [], [], []
    for each in creatures:
        stored, sheet = settable(each.system, each.state)
        who.append(controls(table, each, own, {"name": each.name} | _values(SETTINGS, each.settings)))
        now.append(_editable(table, each, stored))
        on_sheet.append(_editable(table, each, sheet))
    return {"": _in_common(who), "As it stands now": _in_common(now), "Sheet": _in_common(on_sheet)}


def _option_groups(table: Table) -> dict[str, list[Control]]:
    """An option that several systems have goes by its system's name, or it would change in all of them."""
    names = [name for system in installed()[0] for name in fields_of(system.options)]
    own = fields_of(type(table.scene.rulings))
    groups = {"The table": controls(table, None, own, _values(own, table.scene.rulings))}
    for system in table.systems:
        fields = {
            f"{system.id}.{name}" if names.count(name) > 1 else name: field
            for name, field in fields_of(system.options).items()
        }
        groups[system.title] = controls(
            table, None, fields, _values(fields, table.options.get(system.id) or system.options())
        )
    return groups


def routine_controls(table: Table, creature: Creature) -> list[Control]:
    fields = fields_of(creature.system.routine)
    return controls(table, creature, fields, _values(fields, creature.day))


def _add_groups(table: Table, own: dict[str, Field], system_id: str, like: str) -> dict[str, list[Control]]:
    """The controls of the add form. They show the template's values, since a field that is left alone gets those."""
    template = table.templates.get(like.casefold())
    system = system_named(system_id or (template.system_id if template else table.scene.system_id))
    sheet = fields_of(system.sheet)
    fields = template.fields if template and template.system_id == system.id else ()
    given = {name: text for name, text in fields if text and name in sheet}
    given |= {
        name: YesNo().show(sheet[name].parse(given[name])) for name in given if isinstance(sheet[name].kind, YesNo)
    }
    first = {name: (own | sheet)[name] for name in ("name", "count", "player", "minion", "hidden")}
    who = controls(table, None, first, given)
    rest = controls(table, None, {name: field for name, field in sheet.items() if name not in first}, given)
    if templates := [each.name for each in table.templates.values()][: limits.COUNT]:
        who[0] = who[0]._replace(offers=templates)
        who.append(Control("like", "a template to start from; else the one with its name", offers=templates))
        rest = [each._replace(required=False) for each in rest]
    who.append(Control("system", "its rules", system.id, choices=system_ids(), required=True))
    return {"": who, "Sheet": rest}


def _verb_controls(table: Table, creature: Creature | None, fields: dict[str, Field]) -> list[Control]:
    made = controls(table, creature, {name: field for name, field in fields.items() if field not in (HALF, UNTIL, BY)})
    if UNTIL in fields.values():
        edges = [f"{edge}:{each.name}" for each in table.creatures.values() for edge in ("start", "end")]
        made.insert(2, Control("until", "or the start or end of a creature's next turn", choices=["", *edges]))
    if BY in fields.values() and (
        casters := [it.name for it in table.creatures.values() if not is_not_concentrating(it)]
    ):
        made.insert(3, Control("by", "it also ends with this creature's concentration", choices=["", *casters]))
    return made


def form_for(table: Table, verb: str, ids: Sequence[str], system_id: str = "", like: str = "") -> Form:
    creatures = targets_of(table, ids)
    creature = next(iter(creatures), None)
    usage = usage_of(verb, creature)
    fields = {field.name: field for field in usage.fields}
    if verb == "add":
        groups = _add_groups(table, fields, system_id, like)
    elif verb == "set" and creature:
        groups = _set_groups(table, creatures, fields)
    elif verb == "option":
        groups = _option_groups(table)
    elif verb == "routine" and creature:
        groups = {"": _in_common([routine_controls(table, each) for each in creatures])}
    elif verb == "condition" and creature:
        name, *others = _verb_controls(table, creature, fields)
        groups = {"": [name._replace(offers=creature.system.conditions), *others]}
    else:
        groups = {"": _verb_controls(table, creature, fields)}
    return Form(verb, usage.about.partition(" Takes KEY")[0], {title: each for title, each in groups.items() if each})


def quick_picks(table: Table, creature: Creature) -> tuple[str, list[str]]:
    """The one-click words of a hit, such as its types or parts, and the field that they fill."""
    for field in usage_of("damage", creature).fields:
        if field.kind.positional and (offers := offers_for(table, creature, field)):
            return "type" if isinstance(field.kind, Parts) else field.name, offers
    return "", []
