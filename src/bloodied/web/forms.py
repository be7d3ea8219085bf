"""Forms made from the command types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bloodied import limits
from bloodied.engine.creature import Creature, Settings
from bloodied.engine.facts import present_values, settable
from bloodied.engine.registry import installed, system_ids, system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Refused, unknown
from bloodied.kit import Parts, Tables, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import BY, HALF, IN, UNTIL, Usage, usage_for, usages
from bloodied.language.line import Arg
from bloodied.language.monsters import HP_DICE, Monsters, template_of
from bloodied.language.preparing import prepared_meant
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.concentration import is_not_concentrating
from bloodied.table.table import SheetTemplate, Table
from bloodied.table.verbs.attacks import Attack
from bloodied.table.verbs.conditions import Condition
from bloodied.table.verbs.encounters import Encounter
from bloodied.table.verbs.stat_blocks import Counter, GiveAction, Use
from bloodied.table.verbs.turns import Initiative

EDITS = ("set", "option", "routine")
"""The forms that show present values. A page sends only those that were changed, so none of them is required."""
WHO = "who"
"""The control that names those who are prepared for an encounter. They have no ids, so they cannot be selected."""
SHOWN = "shown-monster"
"""The control that names the monster whose figures the add form shows, so that changing its HP does not lose it."""
FOR_A_MARKER = ("name", "hidden", "alias", "note", "initiative-bonus")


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
    several: bool = False
    """More than one of its choices may be chosen."""
    title: str = ""
    """Its label, if its name would be a poor one."""
    blank: str = "As usual"
    """What a menu calls its empty choice."""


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
    usage = usage_for(verb, creature.system if creature else None)
    if not usage or usage.script_only:
        raise unknown("command", verb, [each.verb for each in usages([creature.system] if creature else [])])
    return usage


def leader(creatures: Sequence[Creature]) -> Creature | None:
    """The one whose system a form is made for. A marker has none."""
    return min(creatures, key=lambda each: each.is_marker, default=None)


def _values(fields: Mapping[str, Field], struct: object) -> dict[str, str]:
    return {name: field.show(getattr(struct, field.attribute)) for name, field in fields.items()}


def _common_values(settings: Settings, stats: StatBlock) -> dict[str, str]:
    return _values(SETTINGS, settings) | _values(STATS, stats)


def _sheet_values(sheet: Mapping[str, Field], template: SheetTemplate) -> dict[str, str]:
    given = {name: text for name, text in template.fields if text and name in sheet}
    return given | {
        name: YesNo().show(sheet[name].parse(given[name])) for name in given if isinstance(sheet[name].kind, YesNo)
    }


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
    own = {name: field for name, field in own.items() if field is not IN and (name != "name" or len(creatures) == 1)}
    who, now, on_sheet = [], [], []
    for each in creatures:
        stored, sheet = ({}, {}) if each.is_marker else settable(each.system, each.state)
        names = FOR_A_MARKER if each.is_marker else own.keys() - stored.keys() - sheet.keys()
        common = {name: field for name, field in own.items() if name in names}
        who.append(controls(table, each, common, {"name": each.name} | _common_values(each.settings, each.stats)))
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


def _add_groups(
    table: Table, own: dict[str, Field], system_id: str, like: str, player: bool
) -> dict[str, list[Control]]:
    """The controls of the add form. They show the template's values, since a field that is left alone gets those.

    A `player` character that merely shares a monster's name does not start from it.
    """
    template = table.templates.get(like.casefold())
    system = system_named(system_id or (template.system_id if template else table.scene.system_id))
    monsters = Monsters(table, system)
    if monster := None if template or player else monsters.find(like):
        template = template_of(monster)
    sheet = fields_of(system.sheet)
    if not template or template.system_id != system.id:
        template = SheetTemplate("", system.id, ())
    given = _sheet_values(sheet, template)
    first = {name: (own | sheet)[name] for name in ("name", "count", "player", "minion", "hidden")}
    who = controls(table, None, first, given)
    rest = controls(table, None, {name: field for name, field in sheet.items() if name not in first}, given)
    if templates := monsters.names()[: limits.COUNT]:
        who[0] = who[0]._replace(offers=templates)
        who.append(Control("like", own["like"].kind.help, offers=templates))
        rest = [each._replace(required=False) for each in rest]
    if monster:
        who.append(
            Control(SHOWN, monster.about, monster.name, choices=[monster.name, "none"], required=True, title="Monster")
        )
        who += controls(table, None, {"roll-hp": own["roll-hp"]}) if HP_DICE in monster.cells else []
    who.append(Control("system", "its rules", system.id, choices=system_ids(), required=True))
    if IN.name not in sheet:
        names = [each.name for each in table.prepared.values()]
        about = "prepares it for later; blank puts it at the table now"
        who.append(Control(IN.name, about, offers=names, title="For the encounter"))
    common = {name: own[name] for name in (*STATS, "alias") if name not in sheet}
    return {"": who, "Sheet": rest, "In a fight": controls(table, None, common, _values(STATS, template.stats))}


def _menus(table: Table, usage: Usage, creature: Creature | None) -> Mapping[str, Mapping[str, Any]]:
    """For the table's verbs whose words depend on who is there: changes to their controls, by name."""
    command, stats = usage.command, creature.stats if creature else StatBlock()
    actions, counters = [each.label for each in stats.actions], [each.label for each in stats.counters]
    if command is Encounter:
        names = ["", *(each.name for each in table.prepared.values())]
        return {
            "edge": {"title": "What to do", "help": "", "value": "end" if table.scene.encounter else "start"},
            "name": {"title": "Prepared encounter", "choices": names, "blank": "None"},
        }
    if command is GiveAction:
        return {"label": {"offers": actions}, "hit": {"title": "Amount and type", "hint": "2d6+4 slashing"}}
    if command is Counter:
        return {"label": {"offers": counters}, "refill": {"blank": "Never"}}
    if command is Use:
        return {"label": {"choices": counters}}
    if command is Condition and creature:
        return {"label": {"offers": creature.system.conditions}}
    if command is Initiative:
        others = ["", *(each.name for each in table.creatures.values() if each is not creature)]
        return {side: {"choices": others, "blank": "Nobody"} for side in ("before", "after")}
    if command is Attack and creature:
        targets = (each for each in table.creatures.values() if not each.is_marker)
        names = [each.name for each in sorted(targets, key=lambda it: (it.dead, it.player == creature.player))]
        usual = bool(stats.usual_attacks)
        return {
            "target": {"choices": names, "several": True, "help": "hold Ctrl or ⌘ to choose several"},
            "label": {"title": "Action", "help": "", "choices": [""] * usual + actions, "required": not usual},
        }
    return {}


def _verb_controls(table: Table, creature: Creature | None, usage: Usage) -> list[Control]:
    fields, menus = {field.name: field for field in usage.fields}, _menus(table, usage, creature)
    plain = {name: field for name, field in fields.items() if field not in (HALF, UNTIL, BY, IN)}
    made = [each._replace(**menus.get(each.name, {})) for each in controls(table, creature, plain)]
    if UNTIL in fields.values():
        edges = [f"{edge}:{each.name}" for each in table.creatures.values() for edge in ("start", "end")]
        made.insert(2, Control("until", "or the start or end of a creature's next turn", choices=["", *edges]))
    if BY in fields.values() and (
        casters := [it.name for it in table.creatures.values() if not is_not_concentrating(it)]
    ):
        made.insert(3, Control("by", "it also ends with this creature's concentration", choices=["", *casters]))
    return made


def _form(usage: Usage, groups: Mapping[str, list[Control]]) -> Form:
    about = usage.about.partition(" Takes KEY")[0]
    return Form(usage.verb, about, {title: each for title, each in groups.items() if each})


def form_for(
    table: Table, verb: str, ids: Sequence[str], system_id: str = "", like: str = "", player: bool = False
) -> Form:
    creatures = targets_of(table, ids)
    creature = leader(creatures)
    usage = usage_of(verb, creature)
    fields = {field.name: field for field in usage.fields}
    if verb == "add":
        groups = _add_groups(table, fields, system_id, like, player)
    elif verb == "set" and creature:
        groups = _set_groups(table, creatures, fields)
    elif verb == "option":
        groups = _option_groups(table)
    elif verb == "routine" and creature:
        groups = {"": _in_common([routine_controls(table, each) for each in creatures])}
    else:
        groups = {"": _verb_controls(table, creature, usage)}
    return _form(usage, groups)


def form_for_prepared(table: Table, verb: str, encounter: str, who: str) -> Form:
    usage, meant = usage_of(verb, None), prepared_meant(table, encounter, Arg(who))
    whose = [
        Control(WHO, "", who, choices=[who], required=True),
        Control(IN.name, "", meant.encounter, choices=[meant.encounter], required=True),
    ]
    if verb != "set":
        return _form(usage, {"": _verb_controls(table, None, usage) + whose})
    each_ones = []
    for each in table.prepared[meant.encounter.casefold()].creatures:
        if each.name.casefold() in meant.names:
            sheet = fields_of(system_named(each.system_id).sheet)
            common = {name: field for name, field in (SETTINGS | STATS).items() if name not in sheet}
            each_ones.append(
                controls(table, None, sheet, _sheet_values(sheet, each))
                + controls(table, None, common, _common_values(each.settings, each.stats))
            )
    count = Control("count", "how many of them there are to be", str(len(meant.names)))
    return _form(usage, {"": [count, *whose], "Sheet": _in_common(each_ones)})


def quick_picks(table: Table, creature: Creature) -> tuple[str, list[str]]:
    """The one-click words of a hit, such as its types or parts, and the field that they fill."""
    for field in () if creature.is_marker else usage_of("damage", creature).fields:
        if field.kind.positional and (offers := offers_for(table, creature, field)):
            return "type" if isinstance(field.kind, Parts) else field.name, offers
    return "", []
