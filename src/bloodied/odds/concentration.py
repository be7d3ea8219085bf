"""Ends, in many outcomes at once, the effects whose caster has stopped concentrating."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import Elapse, EndEffectsBy
from bloodied.odds.layouts import Layout
from bloodied.table.concentration import is_not_concentrating

if TYPE_CHECKING:
    from bloodied.odds.interpreter import Interpreter

G = TypeVar("G")


class BearsEffectBy(Struct, frozen=True):
    """A measure of a creature. It is a value and not a closure, so that equal ones share their answers."""

    caster: str

    def __call__(self, creature: Creature) -> bool:
        return self.caster in creature.casters


def _casters(solver: "Interpreter[G]", layout: Layout, ids: Iterable[str]) -> list[str]:
    """Those of them whose concentration may hold an effect on someone."""
    casters = solver.layouts.numbering.casters
    return [id for id in ids if id in casters and id in layout.states] if casters else []


def end_lapsed(solver: "Interpreter[G]", layout: Layout, group: G, changed: Iterable[str]) -> G:
    """Only the `changed` can have stopped. The end of an effect changes its bearer, who may be a caster too."""
    unchecked = _casters(solver, layout, changed)
    while unchecked:
        caster = unchecked.pop()
        ending = EndEffectsBy(frozenset([caster]))
        lapsed, holding = solver.by_test(group, solver.steps.at_least(is_not_concentrating, 1, caster, layout))
        if lapsed is None:
            continue
        for id in layout.states:
            bearing, others = solver.by_test(lapsed, solver.steps.at_least(BearsEffectBy(caster), 1, id, layout))
            if bearing is not None:
                lapsed = solver.act(bearing, ending, id, layout)
                lapsed = lapsed if others is None else solver.join(lapsed, others)
                unchecked += _casters(solver, layout, [id])
        group = lapsed if holding is None else solver.join(lapsed, holding)
    return group


def until_a_caster_acts(solver: "Interpreter[G]", layout: Layout, group: G, elapse: Elapse) -> int:
    """How much of that time can pass before anyone could stop concentrating.

    Creatures wait one at a time, so the wait is cut there to let effects end at the right instant.
    """
    seconds = elapse.seconds
    for id in _casters(solver, layout, layout.states):
        lapsed = solver.steps.at_least(is_not_concentrating, 1, id, layout)
        quiet = solver.steps.waiting(id, layout, elapse, timed=True).after(0).quiet
        numbers = solver.numbers_in(group, lapsed.slot)
        seconds = min([seconds, *(quiet[number] for number in numbers if not lapsed.holds[number])])
    return seconds
