"""Keeps rolled initiatives, and whose turn a fight ended on, in slots of their own.

Ten d20s would otherwise give nearly every outcome a layout to itself. A fight reads the slots as they are. Any other
command that needs the turn order first has them settled into layouts.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bloodied.engine.initiative import initiative_modifier
from bloodied.kit import Dice
from bloodied.odds.groups import G, Grouping
from bloodied.odds.layouts import Layout, Layouts, Open, TurnState
from bloodied.table.initiative import D20
from bloodied.table.operations import GiveInitiative
from bloodied.table.table import Table
from bloodied.table.turn_order import TurnOrder

ZERO = 1 << 24
"""What a slot holds for an initiative of 0. Its numbers cannot be negative."""


def open_slots(layouts: Layouts, layout: Layout) -> list[int]:
    """In the order that `scores_and_turn` takes their numbers."""
    return [*(layouts.score_slot(id) for id in layout.open.scores), *[layouts.turn_slot()] * layout.open.turn]


def turn_state(table: Table) -> TurnState:
    scene = table.scene
    had = TurnOrder(table.creatures.values()).had_turn(scene)
    return TurnState(scene.turn, scene.turn_begun, scene.vacated, frozenset(had))


def scores_and_turn(
    layouts: Layouts, layout: Layout, numbers: Sequence[int]
) -> tuple[dict[str, int], TurnState | None]:
    scores = {id: number - ZERO for id, number in zip(layout.open.scores, numbers, strict=False)}
    return scores, layouts.turns.listed[numbers[-1]] if layout.open.turn else None


def table_with(table: Table, scores: Mapping[str, int], turn: TurnState | None) -> Table:
    creatures = table.creatures | {id: replace(table.creatures[id], initiative=it) for id, it in scores.items()}
    if not turn:
        return replace(table, creatures=creatures)
    scene = replace(table.scene, turn=turn.turn, turn_begun=turn.begun, vacated=turn.vacated)
    return replace(table, creatures=creatures, scene=TurnOrder(creatures.values()).with_had_turn(scene, set(turn.had)))


def settled(solver: Grouping[G], layout: Layout, group: G) -> Iterator[tuple[Layout, G]]:
    """The outcomes under layouts that have nothing open."""
    layouts, slots = solver.layouts, open_slots(solver.layouts, layout)
    for numbers, part in solver.by_numbers(group, slots):
        table = table_with(layout.table, *scores_and_turn(layouts, layout, numbers))
        yield layouts.of(table, layout, Open()), solver.assign(part, slots, Dice())


def with_turn_open(solver: Grouping[G], layout: Layout, group: G) -> tuple[Layout, G]:
    """If a round is under way, moves who has had a turn from the scene to its slot."""
    if layout.open.turn or not layout.table.scene.round:
        return layout, group
    layouts = solver.layouts
    group = solver.assign(group, [layouts.turn_slot()], Dice(flat=layouts.turns[turn_state(layout.table)]))
    return layouts.of(layout.table, layout, layout.open._replace(turn=True)), group


def with_scores(
    layouts: Layouts, layout: Layout, ids: Collection[str], score: int | None, opened: Iterable[str]
) -> Layout:
    table = layout.table
    creatures = table.creatures | {id: replace(table.creatures[id], initiative=score, tie=None) for id in ids}
    scores = (*(id for id in layout.open.scores if id not in ids), *opened)
    return layouts.of(replace(table, creatures=creatures), layout, layout.open._replace(scores=scores))


def given(solver: Grouping[G], operation: GiveInitiative, layout: Layout, group: G) -> tuple[Layout, G]:
    """It leaves the scene as it is, so it is for when no round is under way, or a fight is about to see to that."""
    layouts, ids, dice = solver.layouts, operation.ids, operation.dice
    if dice and not dice.terms:
        return with_scores(layouts, layout, ids, dice.flat, ()), group
    slots = [layouts.score_slot(id) for id in ids]
    for at, sharing in enumerate([slots] if dice else [[slot] for slot in slots], 1):
        group = solver.assign(group, sharing, dice or D20, more=0 if dice else len(slots) - at)
    for id, slot in zip(ids, slots, strict=True):
        if not operation.adds_bonus:
            group = solver.add(group, slot, ZERO)
            continue
        bonus = layout.table.creatures[id].stats.initiative_bonus
        parts = solver.by_value(group, initiative_modifier, id, layout).items()
        group = solver.joined(solver.add(part, slot, ZERO + bonus + sum(n for _, n in terms)) for terms, part in parts)
    return with_scores(layouts, layout, ids, None, ids), group
