"""Where a `Fan` takes a node's bodies once its chance is met. Every weight is multiplied by `times`."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from bloodied.dice.distribution import effort, totals
from bloodied.kit import Amount, Command
from bloodied.odds.exact.moves import Move
from bloodied.odds.exact.nodes import Bodies, Nodes
from bloodied.odds.shared.bodies import REFUSED
from bloodied.odds.shared.budget import RULE
from bloodied.odds.shared.frames import Frame
from bloodied.odds.shared.plans import Fan, fanned
from bloodied.odds.shared.weights import Mass, Row
from bloodied.table.acting import dealt

Falls = list[tuple[Sequence[int], int]]
"""The totals of a command's amounts, and in how many ways they come up."""


def falls_of(nodes: Nodes, amounts: list[Amount]) -> Falls:
    """Each way that a command's own dice can fall."""
    nodes.budget.spend(sum(effort(amount.dice) for amount in amounts if amount.dice))
    each = [totals(amount.dice) if amount.dice else ((amount.total, 1),) for amount in amounts]
    nodes.budget.spend(5 * RULE * prod(map(len, each)), prod(map(len, each)))
    return [([total for total, _ in fall], prod(ways for _, ways in fall)) for fall in product(*each)]


def hit_one(nodes: Nodes, frame: Frame, plan: Fan, falls: Falls, times: int) -> Callable[[Bodies], Row]:
    slot, command, half, optional = plan.targets[0]
    move = nodes.move(frame.rules[slot], tuple((dealt(command, fall, half), ways) for fall, ways in falls))
    numbers = nodes.numbers
    after = plan.after
    lone = nodes.lone[after]

    def alone(bodies: Bodies) -> Row:
        over, outcomes = move[bodies[0]]
        return over, {lone[body]: ways * times for body, ways in outcomes.items()}

    def among_others(bodies: Bodies) -> Row:
        over, outcomes = move[bodies[slot]]
        left, right = bodies[:slot], bodies[slot + 1 :]
        weights = {numbers[after, (*left, body, *right)]: ways * times for body, ways in outcomes.items() if body >= 0}
        if REFUSED in outcomes:
            node = numbers[after, bodies] if optional and plan.partial else REFUSED
            weights[node] = weights.get(node, 0) + outcomes[REFUSED] * times
        return over, weights

    return alone if len(frame.slots) == 1 and not plan.partial else among_others


def hit_several(nodes: Nodes, frame: Frame, plan: Fan, falls: Falls, times: int) -> Callable[[Bodies], Row]:
    def move(slot: int, command: Command) -> Move:
        return nodes.move(frame.rules[slot], ((command, 1),))

    moves = [[move(each.slot, dealt(each.command, fall, each.half)) for each in plan.targets] for fall, _ in falls]
    total = sum(ways for _, ways in falls)

    def hit(bodies: Bodies) -> Row:
        mass: Mass[int] = Mass()
        for (_, weight), each in zip(falls, moves, strict=True):
            rows = [move[bodies[target.slot]] for target, move in zip(plan.targets, each, strict=True)]
            over = total * prod(under for under, _ in rows)
            count = prod(len(row) for _, row in rows)
            nodes.budget.spend(count * (20 + 5 * len(rows)), len(nodes.held) + count)
            for outcome in product(*(row.items() for _, row in rows)):
                after = fanned(plan, bodies, [body for body, _ in outcome])
                node = REFUSED if after is None else nodes.numbers[plan.after, tuple(after)]
                mass.add(node, times * weight * prod(ways for _, ways in outcome), over)
        return mass.row()

    return hit
