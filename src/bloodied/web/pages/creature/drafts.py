"""The form as the page sends it, and what it would make of a creature's fields, actions and counters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.stat_blocks import CombatAction, NamedCounter, StatBlock
from bloodied.errors import Invalid, quoted, unknown
from bloodied.kit import ListOf, find_effect
from bloodied.kit.fields import Field
from bloodied.table.table import Table
from bloodied.web.forms.controls import field_text
from bloodied.web.pages.creature.rows import action_of, checked, counter_of
from bloodied.web.pages.creature.subjects import Subject
from bloodied.web.request_ids import RequestId

L = TypeVar("L", CombatAction, NamedCounter)


class Row(Struct):
    """An action or a counter that was changed, added or `removed`. `was` is its name when the page was drawn."""

    was: str = ""
    removed: bool = False
    system: str = ""
    own: dict[str, Any] = {}
    hit: dict[str, Any] = {}


class Draft(Struct):
    """`query` is the page's. Of the values and the rows, only those that were changed are sent."""

    query: dict[str, str]
    values: dict[str, Any] = {}
    actions: list[Row] = []
    counters: list[Row] = []
    keep: bool = False
    """It is also to be kept as a template."""
    trial: dict[str, Any] = {}
    """The hit to try on it."""
    id: RequestId = None


def typed_text(fields: Mapping[str, Field], key: str, data: object) -> str:
    """A box that was emptied goes back to its default, and a list to having no items."""
    if not (field := fields.get(key)):
        raise unknown("field", key, fields)
    if text := field_text(field, data):
        return text
    return "none" * bool(field.default) if isinstance(field.kind, ListOf) else field.show(field.default)


def readers(table: Table, subject: Subject) -> list[AnySystem]:
    """The systems that an action's words may be meant for, the likeliest first."""
    return list(dict.fromkeys([subject.first.system, *table.systems]))


def _edited(items: Iterable[L], rows: Sequence[Row], read: Callable[[Row, L | None], L], what: str) -> tuple[L, ...]:
    edited = list(items)
    for row, old in [(row, find_effect(edited, row.was) if row.was else None) for row in rows]:
        at = next((at for at, each in enumerate(edited) if each is old), len(edited))
        label = str(row.own.get("label", "")).strip()
        if not (row.removed or label):
            raise Invalid(f"Each {what} needs a name.")
        try:
            edited[at : at + 1] = [] if row.removed else [read(row, old)]
        except Invalid as error:
            raise error.prefixed(f"The {what} {quoted(label)}:") from None
    if twice := [each for each in edited if find_effect(edited, each.label) is not each]:
        raise Invalid(f"Two {what}s are called {quoted(twice[0].label)}.")
    return tuple(edited)


def with_rows(stats: StatBlock, draft: Draft, systems: Sequence[AnySystem]) -> StatBlock:
    def action(row: Row, old: CombatAction | None) -> CombatAction:
        return checked(action_of(row.own, row.hit, system_named(row.system) if row.system else None, old), systems)

    return replace(
        stats,
        actions=_edited(stats.actions, draft.actions, action, "action"),
        counters=_edited(stats.counters, draft.counters, lambda row, _: counter_of(row.own), "counter"),
    )
