"""A creature's facts: reading them, comparing them, and changing them with `set`."""

from collections.abc import Collection
from functools import cache
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import replace

from bloodied.engine.registry import AnySystem
from bloodied.errors import Refused, unknown
from bloodied.kit import Command, Context, Fact, OneOf, Whole, YesNo, as_label
from bloodied.kit.fields import Field, fields_of, value_in_words
from bloodied.kit.kinds import for_forms, mid_sentence
from bloodied.kit.system import spell


class Override(Command, frozen=True):
    """The part of `set` that changes the sheet or the stored facts."""

    changes: tuple[tuple[str, str], ...]


@cache
def _for_odds(system: AnySystem) -> tuple[Fact, ...]:
    """Facts that mean the same in every system. Conditions can test them, but cards leave them out."""
    return (
        Fact("plight", OneOf("its danger, in any system's terms", "up", "stable", "dying", "dead"), system.plight),
        Fact("injuries", Whole("its Wounds, or whatever stands for them"), system.injuries),
        Fact(
            "mended",
            YesNo("alive, with nothing left for time to heal"),
            lambda you: not you.dead and system.mended(you),
        ),
    )


def facts_of(system: AnySystem, state: Any) -> dict[str, Fact]:
    return {fact.name: fact for fact in (*_for_odds(system), *system.facts(state))}


def _fact_in_words(fact: Fact, state: Any) -> str:
    value = fact.read(state)
    return fact.kind.name_of(value) if isinstance(value, str) and value else spell(value) or "none"


def changed_facts(system: AnySystem, before: Any, after: Any, skip: Collection[str] = ()) -> list[str]:
    """The facts that differ between two states, each written like `HP 5 → 3`."""
    was = {fact.name: _fact_in_words(fact, before) for fact in system.facts(before)}
    return [
        f"{mid_sentence(for_forms(fact.kind).label or as_label(fact.name))} {was.get(fact.name, 'none')} → {now}"
        for fact in system.facts(after)
        if (now := _fact_in_words(fact, after)) != was.get(fact.name) and fact.name not in skip
    ]


def setting_in_words(key: str, field: Field, value: Any) -> str:
    """`max HP to 30`. The `key` is the one that `set` reaches the field by."""
    label, prefix = mid_sentence(field.label), key.removesuffix(field.name).replace("-", " ")
    return f"{prefix * (not label.lower().startswith(prefix.strip()))}{label} to {value_in_words(field, value)}"


def settable(system: AnySystem, state: Any) -> tuple[dict[str, Field], dict[str, Field]]:
    """The stored facts, and the sheet's fields.

    A field with the name of a stored fact is reached as `max-NAME`, or if that is a stored fact too, as `base-NAME`.
    """
    facts = facts_of(system, state)
    stored = {name: Field(name, name, fact.kind, NODEFAULT) for name, fact in facts.items() if fact.stored}
    sheet = {}
    for name, field in fields_of(system.sheet).items():
        sheet[next(key for key in (name, f"max-{name}", f"base-{name}") if key not in stored)] = field
    return stored, sheet


def present_values(system: AnySystem, state: Any) -> dict[str, Any]:
    """The value of everything that `set` can change. For `max-hp` that is the maximum as it stands, not the sheet's."""
    _, sheet = settable(system, state)
    values = {name: getattr(state.sheet, field.attribute) for name, field in sheet.items()}
    facts = facts_of(system, state)
    return values | {name: fact.read(state) for name, fact in facts.items() if fact.stored or name == "max-hp"}


def override(system: AnySystem, ctx: Context[Any], state: Any, command: Override) -> Any:
    stored, on_sheet = settable(system, state)
    facts, fields = {}, {}
    for name, text in command.changes:
        if name in stored:
            facts[name] = stored[name].parse(text)
        elif name in on_sheet:
            fields[on_sheet[name].attribute] = on_sheet[name].parse_or_clear(text)
        elif name in facts_of(system, state):
            raise Refused(f"{name}: that follows from other facts, and cannot be set.")
        else:
            raise unknown("field", name, [*stored, *on_sheet])
    sheet = replace(state.sheet, **fields)
    given = facts | {name: getattr(sheet, field.attribute) for name, field in on_sheet.items()}
    present = present_values(system, state)
    if new := [name for name, _ in command.changes if given[name] != present[name]]:
        ctx.note(
            "", "The GM sets {}.", ", ".join(setting_in_words(it, (stored | on_sheet)[it], given[it]) for it in new)
        )
    after = system.override(ctx, state, sheet, facts)
    if facts.get("dead") is False and after.dead:
        raise Refused("As things stand, that would be fatal again. Revive the creature instead.")
    if state.dead and after.dead and after.hp > state.hp:
        ctx.note("", "Still dead, until revived.")
    return after
