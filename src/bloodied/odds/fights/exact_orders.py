"""The chance of each turn order, for when nothing will need the initiatives themselves.

Four creatures have 160,000 combinations of d20s, but only 24 orders.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import perm
from typing import TYPE_CHECKING

from bloodied.engine.initiative import initiative_modifier
from bloodied.kit import Dice
from bloodied.odds.initiatives import ZERO, with_scores
from bloodied.odds.layouts import Layout
from bloodied.probability.budget import TABLE
from bloodied.probability.weights import Row, scaled

if TYPE_CHECKING:
    from bloodied.odds.exact import Exact


def ways_for_each_order(scores: Mapping[str, range]) -> dict[tuple[str, ...], int]:
    """`scores` are those that each could have, all as likely. A tie goes to whoever is listed first.

    Going down the scores, each creature that has none yet may take the present one, and so come next in the order.
    """
    ways: Counter[tuple[str, ...]] = Counter({(): 1})
    for score in sorted(set().union(*scores.values()), reverse=True):
        for id in (id for id, each in scores.items() if score in each):
            longer = {(*order, id): count for order, count in ways.items() if id not in order}
            if score == scores[id].start:  # It has no lower score to take.
                ways = Counter({order: count for order, count in ways.items() if id in order})
            ways.update(longer)
    return ways


def _by_scores(
    solver: "Exact", layout: Layout, group: Row, ids: Sequence[str]
) -> Iterator[tuple[dict[str, range], Row]]:
    """Splits the outcomes by the initiatives that those creatures could have, which their Wounds may lower."""
    if not ids:
        yield {}, group
        return
    creature = layout.table.creatures[ids[0]]
    if creature.initiative is not None:
        own = [(range(creature.initiative, creature.initiative + 1), group)]
    else:
        parts = solver.by_value(group, initiative_modifier, ids[0], layout).items()
        lowest = ((1 + creature.stats.initiative_bonus + sum(n for _, n in terms), part) for terms, part in parts)
        own = [(range(low, low + 20), part) for low, part in lowest]
    for scores, part in own:
        yield from (({ids[0]: scores} | others, some) for others, some in _by_scores(solver, layout, part, ids[1:]))


def with_any_order(solver: "Exact", layout: Layout, group: Row, rolling: int) -> tuple[Layout, Row]:
    """Those with no initiative, who are that many, roll. Everyone then has a number that stands only for its place."""
    creatures, rows = layout.table.creatures, []
    solver.budget.foresee(TABLE * perm(len(creatures), rolling) * len(creatures))
    ids = sorted(creatures, key=lambda id: creatures[id].tie_break)
    for scores, part in _by_scores(solver, layout, group, ids):
        for order, ways in ways_for_each_order(scores).items():
            row = scaled(part, ways, 20**rolling)
            for place, id in enumerate(order):
                row = solver.add(
                    solver.assign(row, [slot := solver.layouts.score_slot(id)], Dice()), slot, ZERO - place
                )
            rows.append(row)
    return with_scores(solver.layouts, layout, ids, None, ids), solver.joined(rows)
