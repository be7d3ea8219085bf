"""The exact solver's states, and the row of outcomes that a line gives each."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from math import gcd, prod
from typing import Any, TypeVar

from bloodied.dice.distribution import effort, totals
from bloodied.engine.timers import TURN
from bloodied.errors import Invalid
from bloodied.kit import Amount, Command
from bloodied.language.script import Statement
from bloodied.odds.bodies import REFUSED, Rules
from bloodied.odds.budget import CREATURE, RULE, TABLE, Budget
from bloodied.odds.contexts import Forks
from bloodied.odds.frames import Frame, Frames
from bloodied.odds.moves import Move
from bloodied.odds.plans import EveryFace, Fan, Playing, Roster, attempt, plan_for, recast, recastings
from bloodied.odds.slicing import Survey
from bloodied.odds.waiting import Waiting
from bloodied.odds.weights import Mass, Row, pushed
from bloodied.table.acting import dealt

K = TypeVar("K")
V = TypeVar("V")
Bodies = tuple[int, ...]
Tally = tuple[str, int]
"""Something to report, and its line: `skipped`, `failed` or `endless`."""


class Memo(dict[K, V]):
    def __init__(self, work_out: Callable[[K], V]) -> None:
        self.work_out = work_out

    def __missing__(self, key: K) -> V:
        value = self[key] = self.work_out(key)
        return value


class Retie(Exception):
    """A hit on several creatures was refused for one, so they are not independent after all."""


class Nodes:
    """A node is a frame with its bodies, or a tally. Tallies ride along with the real weights, unmoved."""

    def __init__(self, frames: Frames, budget: Budget, survey: Survey) -> None:
        self.loose = bool(survey.loose)
        self.frames, self.budget, self.forks = frames, budget, Forks(budget, survey.time_passes)
        self.held: list[Any] = []
        self.numbers: Memo[tuple[Frame, Bodies], int] = Memo(self._new)
        self.lone: Memo[Frame, Memo[int, int]] = Memo(self._lone)
        self.tallies: Memo[Tally, int] = Memo(lambda tally: self._new((None, tally)))
        self.move = cache(lambda rules, variants: Move(frames.bodies, self.forks, rules, variants))
        self.waiting = cache(lambda rules, turns: Waiting(frames.bodies, self.forks, rules, turns))

    def _new(self, node: Any) -> int:
        if len(node[1]) > 10:  # A crowd's nodes fill memory long before there are too many of them.
            self.budget.spend(5 * len(node[1]))
        self.held.append(node)
        return len(self.held) - 1

    def _lone(self, frame: Frame) -> Memo[int, int]:
        """A quicker way to the nodes of a frame that has one body."""
        numbers = self.numbers
        lone: Memo[int, int] = Memo(lambda body: numbers[frame, (body,)])
        lone[REFUSED] = REFUSED
        return lone

    def rows(self, for_frame: Callable[[Frame], Callable[[int, Bodies], Row]]) -> Memo[int, Row]:
        steps = Memo(for_frame)

        def row(node: int) -> Row:
            frame, bodies = self.held[node]
            return steps[frame](node, bodies) if frame else (1, {node: 1})

        return Memo(row)

    def command(self, statement: Statement) -> Memo[int, Row]:
        skipped = self.tallies["failed" if statement.kind == "refused" else "skipped", statement.number]

        def for_frame(frame: Frame) -> Callable[[int, Bodies], Row]:
            plan = plan_for(self.frames, frame, statement)
            if isinstance(plan, Fan):
                return self._fan(frame, plan, skipped)
            if isinstance(plan, Roster):
                steps = [self._roster(playing, skipped) for playing in plan.steps]
                return lambda node, _: self._through(node, steps)
            return self._whole(frame, plan.playing, skipped, statement.kind == "refused")

        return self.rows(for_frame)

    def _through(self, node: int, steps: Sequence[Memo[int, Row]]) -> Row:
        spread = 1, {node: 1}
        for rows in steps:
            spread = pushed(spread, rows, self.budget)
        return spread

    def _roster(self, playing: Playing, skipped: int) -> Memo[int, Row]:
        def for_frame(frame: Frame) -> Callable[[int, Bodies], Row]:
            over, outcomes = recastings(self.frames, self.forks, frame, playing)

            def row(node: int, bodies: Bodies) -> Row:
                self.budget.spend(10 * len(outcomes), len(self.held))
                weights = {
                    self.numbers[to[0], tuple(recast(to[1], bodies))]: ways for to, ways in outcomes.items() if to
                }
                return over, _with_skip(weights, node, skipped, outcomes.get(None, 0))

            return row

        return self.rows(for_frame)

    def _whole(self, frame: Frame, playing: Playing, tally: int, must_refuse: bool) -> Callable[[int, Bodies], Row]:
        source = EveryFace(self.forks, self.frames)

        def row(node: int, bodies: Bodies) -> Row:
            table, mass = self.frames.join(frame, bodies), Mass[int]()
            for after, weight, over in self.forks.outcomes(lambda: attempt(playing, table, source, must_refuse), TABLE):
                self.budget.spend(TABLE * len(source.forks.path) // 4 + CREATURE * len(table.creatures), len(self.held))
                mass.add(node if must_refuse or after is None else self.numbers[self.frames.split(after)], weight, over)
                if (after is None) != must_refuse:
                    mass.add(tally, weight, over)
            return mass.row()

        return row

    def _falls(self, amounts: list[Amount]) -> list[tuple[Sequence[int], int]]:
        """Each way that a command's own dice can fall."""
        self.budget.spend(sum(effort(amount.dice) for amount in amounts if amount.dice))
        each = [totals(amount.dice) if amount.dice else ((amount.total, 1),) for amount in amounts]
        self.budget.spend(5 * RULE * prod(map(len, each)), prod(map(len, each)))
        return [([total for total, _ in fall], prod(ways for _, ways in fall)) for fall in product(*each)]

    def _fan(self, frame: Frame, plan: Fan, skipped: int) -> Callable[[int, Bodies], Row]:
        if not plan.chance:
            return lambda node, _: (1, {node: 1})
        falls, shared = self._falls(plan.amounts), gcd(plan.chance, 100)
        hits, tries = plan.chance // shared, 100 // shared
        hit = (self._one if len(plan.targets) == 1 else self._several)(frame, plan, falls, hits)

        def row(node: int, bodies: Bodies) -> Row:
            try:
                over, weights = hit(bodies)
            except Invalid:
                if not plan.plainly:
                    raise
                self.forks.abandon()
                over, once = self._whole(frame, plan.plainly, skipped, must_refuse=False)(node, bodies)
                weights = {after: ways * hits for after, ways in once.items()}
            if REFUSED in weights:
                if plan.partial and self.loose:
                    raise Retie
                _with_skip(weights, node, skipped, weights.pop(REFUSED))
            if hits < tries:
                weights[node] = weights.get(node, 0) + over * (tries - hits)
            self.budget.spend(5 * len(weights), len(self.held))
            return over * tries, weights

        return row

    def _one(self, frame: Frame, plan: Fan, falls: Any, times: int) -> Callable[[Bodies], Row]:
        slot, command, half, optional = plan.targets[0]
        move = self.move(frame.rules[slot], tuple((dealt(command, fall, half), ways) for fall, ways in falls))
        numbers, after = self.numbers, plan.after

        def alone(bodies: Bodies) -> Row:
            over, outcomes = move[bodies[0]]
            return over, {lone[body]: ways * times for body, ways in outcomes.items()}

        def among_others(bodies: Bodies) -> Row:
            over, outcomes = move[bodies[slot]]
            left, right = bodies[:slot], bodies[slot + 1 :]
            weights = {
                numbers[after, (*left, body, *right)]: ways * times for body, ways in outcomes.items() if body >= 0
            }
            if REFUSED in outcomes:
                node = numbers[after, bodies] if optional and plan.partial else REFUSED
                weights[node] = weights.get(node, 0) + outcomes[REFUSED] * times
            return over, weights

        lone = self.lone[after]
        return alone if len(frame.slots) == 1 and not plan.partial else among_others

    def _several(self, frame: Frame, plan: Fan, falls: Any, times: int) -> Callable[[Bodies], Row]:
        def move(slot: int, command: Command) -> Move:
            return self.move(frame.rules[slot], ((command, 1),))

        moves = [[move(each.slot, dealt(each.command, fall, each.half)) for each in plan.targets] for fall, _ in falls]
        total = sum(ways for _, ways in falls)

        def hit(bodies: Bodies) -> Row:
            mass: Mass[int] = Mass()
            for (_, weight), each in zip(falls, moves, strict=True):
                rows = [move[bodies[target.slot]] for target, move in zip(plan.targets, each, strict=True)]
                over, count = total * prod(under for under, _ in rows), prod(len(row) for _, row in rows)
                self.budget.spend(count * (20 + 5 * len(rows)), len(self.held) + count)
                for outcome in product(*(row.items() for _, row in rows)):
                    after = fanned(plan, bodies, [body for body, _ in outcome])
                    node = REFUSED if after is None else self.numbers[plan.after, tuple(after)]
                    mass.add(node, times * weight * prod(ways for _, ways in outcome), over)
            return mass.row()

        return hit

    def waited(self, spread: Row, keep_timers: bool) -> Row:
        """Passes the time that is pending in any node, one creature at a time."""
        by_frame: dict[Frame, dict[Bodies, int]] = {}
        mass: Mass[int] = Mass()
        for node, weight in spread[1].items():
            frame, bodies = self.held[node]
            if frame and frame.pending:
                by_frame.setdefault(frame, {})[bodies] = weight
            else:
                mass.add(node, weight, spread[0])
        for frame, weights in by_frame.items():
            assert frame.pending
            over, after = spread[0], self.frames.after_waiting(frame)
            for id, slot in frame.slots.items():
                under, weights = self._waited_for(frame, slot, weights, keep_timers, id == frame.pending.turn_of)
                over *= under
            for bodies, weight in weights.items():
                mass.add(self.numbers[after, bodies], weight, over)
        return mass.row()

    def _waited_for(
        self, frame: Frame, slot: int, weights: dict[Bodies, int], keep_timers: bool, turn: bool
    ) -> tuple[int, dict[Bodies, int]]:
        assert frame.pending
        rules: Rules = frame.rules[slot]
        seconds, waiting = frame.pending.seconds, self.waiting(rules, frame.pending.turns)
        by_others: dict[tuple[Bodies, Bodies], dict[int, int]] = {}
        for bodies, weight in weights.items():
            by_others.setdefault((bodies[:slot], bodies[slot + 1 :]), {})[bodies[slot]] = weight
        mass: Mass[Bodies] = Mass()
        for (left, right), own in by_others.items():
            row = waiting.passed((1, own), frame.table.scene.clock, seconds, keep_timers)
            over, outcomes = pushed(row, self.move(rules, ((TURN, 1),)), self.budget) if turn else row
            for body, weight in outcomes.items():
                mass.add((*left, body, *right), weight, over)
            self.budget.spend(RULE + (9 + len(frame.slots)) * len(outcomes), len(mass))
        return mass.row()


def fanned(plan: Fan, bodies: Sequence[int], outcomes: Sequence[int]) -> list[int] | None:
    """The bodies once each target has had its outcome, or None if the command as a whole is refused."""
    after, applied = list(bodies), plan.partial
    for target, body in zip(plan.targets, outcomes, strict=True):
        if body != REFUSED:
            after[target.slot], applied = body, True
        elif not target.optional:
            return None
    return after if applied else None


def _with_skip(weights: dict[int, int], node: int, skipped: int, refused: int) -> dict[int, int]:
    if refused:
        weights[node], weights[skipped] = weights.get(node, 0) + refused, refused
    return weights
