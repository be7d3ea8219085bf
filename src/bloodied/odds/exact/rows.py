"""The row of outcomes that a command gives each node."""

from collections.abc import Sequence
from math import gcd

from bloodied.errors import Invalid
from bloodied.language.script import Statement
from bloodied.odds.exact.hits import falls_of, hit_one, hit_several
from bloodied.odds.exact.nodes import Bodies, Nodes, RowOf
from bloodied.odds.shared.bodies import REFUSED
from bloodied.odds.shared.budget import CREATURE, TABLE
from bloodied.odds.shared.frames import Frame
from bloodied.odds.shared.memo import Memo
from bloodied.odds.shared.plans import Fan, Roster, plan_for
from bloodied.odds.shared.playing import EveryFace, Playing, attempt
from bloodied.odds.shared.recasting import recastings
from bloodied.odds.shared.weights import Mass, Row, pushed


class Retie(Exception):
    """A hit on several creatures was refused for one, so they are not independent after all."""


def command_rows(nodes: Nodes, statement: Statement, loose: bool) -> Memo[int, Row]:
    """`loose` says that the targets of some hit are being solved apart."""
    skipped = nodes.tallies["failed" if statement.kind == "refused" else "skipped", statement.number]

    def for_frame(frame: Frame) -> RowOf:
        plan = plan_for(nodes.frames, frame, statement)
        if isinstance(plan, Fan):
            return _fan(nodes, frame, plan, skipped, loose)
        if isinstance(plan, Roster):
            steps = [_roster(nodes, playing, skipped) for playing in plan.steps]
            return lambda node, _: _through(nodes, node, steps)
        return _whole(nodes, frame, plan.playing, skipped, statement.kind == "refused")

    return nodes.rows(for_frame)


def _through(nodes: Nodes, node: int, steps: Sequence[Memo[int, Row]]) -> Row:
    spread = 1, {node: 1}
    for rows in steps:
        spread = pushed(spread, rows, nodes.budget)
    return spread


def _roster(nodes: Nodes, playing: Playing, skipped: int) -> Memo[int, Row]:
    def for_frame(frame: Frame) -> RowOf:
        over, outcomes = recastings(nodes.frames, nodes.forks, frame, playing)

        def row(node: int, bodies: Bodies) -> Row:
            nodes.budget.spend(10 * len(outcomes), len(nodes.held))
            weights = {nodes.numbers[to.frame, tuple(to.bodies(bodies))]: ways for to, ways in outcomes.items() if to}
            _add_skip(weights, node, skipped, outcomes.get(None, 0))
            return over, weights

        return row

    return nodes.rows(for_frame)


def _whole(nodes: Nodes, frame: Frame, playing: Playing, tally: int, must_refuse: bool) -> RowOf:
    source = EveryFace(nodes.forks, nodes.frames)

    def row(node: int, bodies: Bodies) -> Row:
        table = nodes.frames.join(frame, bodies)
        mass: Mass[int] = Mass()
        for after, weight, over in nodes.forks.outcomes(lambda: attempt(playing, table, source, must_refuse), TABLE):
            nodes.budget.spend(TABLE * len(source.forks.path) // 4 + CREATURE * len(table.creatures), len(nodes.held))
            mass.add(node if must_refuse or after is None else nodes.numbers[nodes.frames.split(after)], weight, over)
            if (after is None) != must_refuse:
                mass.add(tally, weight, over)
        return mass.row()

    return row


def _fan(nodes: Nodes, frame: Frame, plan: Fan, skipped: int, loose: bool) -> RowOf:
    if not plan.chance:
        return lambda node, _: (1, {node: 1})
    shared = gcd(plan.chance, 100)
    hits, tries = plan.chance // shared, 100 // shared
    hitting = hit_one if len(plan.targets) == 1 else hit_several
    hit = hitting(nodes, frame, plan, falls_of(nodes, plan.amounts), hits)

    def row(node: int, bodies: Bodies) -> Row:
        try:
            over, weights = hit(bodies)
        except Invalid:
            if not plan.plainly:
                raise
            nodes.forks.abandon()
            over, once = _whole(nodes, frame, plan.plainly, skipped, must_refuse=False)(node, bodies)
            weights = {after: ways * hits for after, ways in once.items()}
        if REFUSED in weights:
            if plan.partial and loose:
                raise Retie
            _add_skip(weights, node, skipped, weights.pop(REFUSED))
        if hits < tries:
            weights[node] = weights.get(node, 0) + over * (tries - hits)
        nodes.budget.spend(5 * len(weights), len(nodes.held))
        return over * tries, weights

    return row


def _add_skip(weights: dict[int, int], node: int, skipped: int, refused: int) -> None:
    """The weight that is refused stays where it was, and is tallied too."""
    if refused:
        weights[node] = weights.get(node, 0) + refused
        weights[skipped] = refused
