"""A form for any verb, made from its command's fields."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bloodied.engine.creature import Creature
from bloodied.errors import Refused, unknown
from bloodied.kit import ESSENTIAL
from bloodied.kit.fields import Field
from bloodied.kit.kinds import for_forms
from bloodied.language.help import BY, HALF, IN, UNTIL, Usage, usage_for, usages
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.concentration import is_not_concentrating
from bloodied.table.table import Table
from bloodied.table.turn_order import in_turn_order
from bloodied.table.verbs.attacks import Attack
from bloodied.table.verbs.stat_blocks import Counter, Use
from bloodied.table.verbs.turns import Initiative
from bloodied.web.forms.attack_form import for_each_action
from bloodied.web.forms.controls import Control, field_control, offered_for

MOST_PILLS = 4


class Form(NamedTuple):
    """The group with no heading is always open."""

    verb: str
    title: str
    about: str
    groups: dict[str, list[Control]]


def grouped(controls: Iterable[Control]) -> dict[str, list[Control]]:
    groups: dict[str, list[Control]] = {"": []}
    for each in controls:
        groups.setdefault("" if each.group == ESSENTIAL else each.group, []).append(each)
    return groups


def targets_of(table: Table, ids: Sequence[str]) -> list[Creature]:
    """Each comes once, however often its id does, so a request is no more work than the table is large."""
    if not all(id in table.creatures for id in ids):
        raise Refused("That creature has left the table.")
    return [table.creatures[id] for id in dict.fromkeys(ids)]


def leader(creatures: Sequence[Creature], verb: str = "") -> Creature | None:
    """The one whose system a form is made for: the first that has the verb, and if possible no marker."""
    return min(creatures, key=lambda it: (bool(verb) and not usage_for(verb, it.system), it.is_marker), default=None)


def usage_of(verb: str, creature: Creature | None) -> Usage:
    usage = usage_for(verb, creature.system if creature else None)
    if not usage or usage.script_only:
        raise unknown("command", verb, [each.verb for each in usages([creature.system] if creature else [])])
    return usage


def names_creatures(usage: Usage, field: Field) -> bool:
    """Whether a page gives creatures' ids for this field."""
    naming = {Attack: ("target",), Initiative: ("before", "after")}
    return field in (UNTIL, BY) or any(usage.command is it and field.name in naming[it] for it in naming)


def in_reach(table: Table, actor: Creature, allies_first: bool = False) -> list[Creature]:
    """Whom it could act on, the likeliest first. Dead foes are left out, as they may be many."""
    others = (it for it in table.creatures.values() if not it.is_marker and (it.player or not it.dead))
    return sorted(in_turn_order(others), key=lambda it: (it.dead, (it.player == actor.player) != allies_first))


def _creature_control(table: Table, creature: Creature, field: Field, value: str) -> Control:
    chosen = value.rpartition(":")[2].split()
    living = [each for each in in_turn_order(table.creatures.values()) if not each.dead or each.id in chosen]
    control = Control("menu", field.label, value, field.name, field.kind.help, "Nobody", group=field.group)
    if field is UNTIL:
        edges = ((edge, each) for each in living for edge in ("start", "end"))
        choices = [(f"{edge}:{it.id}", f"The {edge} of {it.name}'s next turn") for edge, it in edges]
        return control._replace(choices=choices, hint="No turn ends it")
    if field is BY:
        return control._replace(choices=[(it.id, it.name) for it in living if not is_not_concentrating(it)])
    if field.name == "target":
        choices = [(each.id, each.name) for each in in_reach(table, creature)]
        return control._replace(widget="picks", value=value.split(), choices=choices, required=True)
    return control._replace(choices=[(each.id, each.name) for each in living if each is not creature])


def _labels(usage: Usage, creature: Creature, control: Control) -> Control:
    """An attack's label is one of the creature's own actions, and that of `use` one of its counters."""
    stats = creature.stats
    if usage.command is Attack:
        usual = "The usual attacks" * bool(stats.usual_attacks)
        return control._replace(
            widget="menu", choices=[(it.label, it.label) for it in stats.actions], hint=usual, required=not usual
        )
    return control._replace(widget="menu", choices=[(it.label, it.label) for it in stats.counters], hint="")


def _required_menu(table: Table, creature: Creature | None, field: Field, control: Control) -> Control:
    """It has only what the creature has, is chosen already if that is one thing, and is laid open if it is short."""
    choices = control.choices
    if field.kind.choices and field.kind.offers and creature and not creature.is_marker:
        own = set(field.kind.offers(creature.state, table.options[creature.system_id]))
        choices = [each for each in choices if each[0] in (*own, control.value) or not own] or choices
    value = control.value or (choices[0][0] if len(choices) == 1 else "")
    is_short = len(choices) <= MOST_PILLS and not control.is_open
    return control._replace(widget="pills" if is_short else "menu", choices=choices, value=value)


def _is_worth_asking(usage: Usage, field: Field, creature: Creature | None) -> bool:
    if usage.command is Counter and field.name == "off":
        return bool(creature and creature.stats.counters)
    return not for_forms(field.kind).typed_only


def _own_control(table: Table, creature: Creature | None, usage: Usage, field: Field, text: str | None) -> Control:
    if text is None and creature and not creature.is_marker and (initial := for_forms(field.kind).initial):
        text = str(initial(creature.state))
    control = field_control(field, text, offered_for(table, creature))
    if creature and usage.command in (Attack, Use) and field.name == "label":
        return _labels(usage, creature, control)
    return _required_menu(table, creature, field, control) if control.required and control.widget == "menu" else control


def verb_controls(
    table: Table, creature: Creature | None, usage: Usage, texts: Mapping[str, str] = {}
) -> list[Control]:
    """`texts` are values to start from. Those that name creatures are ids, with spaces between them."""
    made = []
    for field in usage.fields + (DICE_OPTIONS["rolls"],) * (usage.command is Attack):
        if creature and names_creatures(usage, field):
            control = _creature_control(table, creature, field, texts.get(field.name, ""))
            made += [control] if control.choices else []
        elif field not in (HALF, IN) and (field.name in texts or _is_worth_asking(usage, field, creature)):
            made.append(_own_control(table, creature, usage, field, texts.get(field.name)))
    return made


def form_for(table: Table, verb: str, ids: Sequence[str], texts: Mapping[str, str] = {}) -> Form:
    creature = leader(targets_of(table, ids), verb)
    usage = usage_of(verb, creature)
    controls = verb_controls(table, creature, usage, texts)
    if creature and usage.command is Attack:
        allies = [(each.id, each.name) for each in in_reach(table, creature, allies_first=True)]
        controls = for_each_action(controls, creature.stats, allies)
    return Form(usage.verb, usage.title, usage.summary, grouped(controls))
