"""Passes the time that commands have left pending in nodes."""

from bloodied.engine.timers import TURN
from bloodied.odds.exact.nodes import Bodies, Nodes
from bloodied.odds.shared.budget import RULE
from bloodied.odds.shared.frames import Frame
from bloodied.odds.shared.weights import Mass, Row, pushed


def waited(nodes: Nodes, spread: Row, keep_timers: bool) -> Row:
    """Passes the time that is pending in any node, one creature at a time."""
    by_frame: dict[Frame, dict[Bodies, int]] = {}
    mass: Mass[int] = Mass()
    for node, weight in spread[1].items():
        frame, bodies = nodes.held[node]
        if frame and frame.pending:
            by_frame.setdefault(frame, {})[bodies] = weight
        else:
            mass.add(node, weight, spread[0])
    for frame, weights in by_frame.items():
        assert frame.pending
        over = spread[0]
        after = nodes.frames.after_waiting(frame)
        for id, slot in frame.slots.items():
            under, weights = _waited_for(nodes, frame, slot, weights, keep_timers, id == frame.pending.turn_of)
            over *= under
        for bodies, weight in weights.items():
            mass.add(nodes.numbers[after, bodies], weight, over)
    return mass.row()


def _waited_for(
    nodes: Nodes, frame: Frame, slot: int, weights: dict[Bodies, int], keep_timers: bool, turn: bool
) -> tuple[int, dict[Bodies, int]]:
    assert frame.pending
    rules = frame.rules[slot]
    seconds = frame.pending.seconds
    waiting = nodes.waiting(rules, frame.pending.turns)
    by_others: dict[tuple[Bodies, Bodies], dict[int, int]] = {}
    for bodies, weight in weights.items():
        by_others.setdefault((bodies[:slot], bodies[slot + 1 :]), {})[bodies[slot]] = weight
    mass: Mass[Bodies] = Mass()
    for (left, right), own in by_others.items():
        row = waiting.passed((1, own), frame.table.scene.clock, seconds, keep_timers)
        over, outcomes = pushed(row, nodes.move(rules, ((TURN, 1),)), nodes.budget) if turn else row
        for body, weight in outcomes.items():
            mass.add((*left, body, *right), weight, over)
        nodes.budget.spend(RULE + (9 + len(frame.slots)) * len(outcomes), len(mass))
    return mass.row()
