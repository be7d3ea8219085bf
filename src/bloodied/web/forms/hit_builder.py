"""The controls of the hit builder, made from a system's verbs for hits and healing."""

from collections.abc import Mapping
from typing import NamedTuple

from bloodied.engine.creature import Creature
from bloodied.kit import Parts
from bloodied.kit.kinds import for_forms
from bloodied.language.help import HALF, usage_for
from bloodied.table.table import Table
from bloodied.web.forms.controls import Control, Data, field_control, offered_for
from bloodied.web.forms.filled_forms import amount_field

FLAGS_IN_SIGHT = 1


class Builder(NamedTuple):
    parts: list[Data]
    """Those to start from, each an amount, a type and its marks."""
    types: list[str]
    has_types: bool
    marks: tuple[str, ...]
    picks: list[Control]
    """What else is chosen with one click, such as the part of the body."""
    flags: list[Control]
    more: list[Control]
    for_healing: frozenset[str]
    """The names of the controls that healing takes too."""
    can_halve: bool


def builder_for(table: Table, creature: Creature, texts: Mapping[str, str] = {}) -> Builder | None:
    """None if nothing can hit it. `texts` are the values of a hit to start from, by field."""
    hit, healing = usage_for("damage", creature.system), usage_for("heal", creature.system)
    if creature.is_marker or not hit or not (amount := amount_field(hit)):
        return None
    offered, kind, text = offered_for(table, creature), amount.kind, texts.get(amount.name, "")
    controls = {it: field_control(it, texts.get(it.name), offered) for it in hit.fields if it not in (amount, HALF)}
    picks = [it for field, it in controls.items() if field.kind.positional and it.widget == "menu" and it.is_open]
    flags = [each for each in controls.values() if each.widget == "flag"][:FLAGS_IN_SIGHT]
    parts = field_control(amount, text or None).value
    typed = kind if isinstance(kind, Parts) and kind.default and for_forms(kind).each else None
    return Builder(
        parts if isinstance(parts, list) else [[text]],
        [word for word in offered(typed) if word != typed.default] if typed else [],
        bool(typed),
        typed.marks if typed else (),
        picks,
        flags,
        [each for each in controls.values() if each not in picks + flags],
        frozenset(field.name for field in (healing.fields if healing else ())),
        HALF in hit.fields,
    )
