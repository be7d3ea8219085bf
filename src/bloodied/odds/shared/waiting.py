"""Time passing for one creature, from each instant at which something is due to the next."""

from heapq import heappop, heappush
from typing import Any

from bloodied import limits
from bloodied.engine.timers import NEVER, TURN, IdleSteps, Running, look_ahead, reconcile, take_due, to_next_round
from bloodied.engine.verbs import rule_for
from bloodied.errors import Invalid
from bloodied.odds.shared.bodies import Bodies, Rules
from bloodied.odds.shared.budget import RULE
from bloodied.odds.shared.contexts import Explorer, Forks, Silent
from bloodied.odds.shared.weights import Mass, Row


class Waiting:
    """A `phase` is how many seconds into a round the clock stands."""

    def __init__(self, bodies: Bodies, forks: Forks, rules: Rules, turns: bool) -> None:
        self.bodies = bodies
        self.forks = forks
        self.rules = rules
        self.turns = turns
        self.turn = rule_for(rules.system, "turn")
        self.explorer = Explorer(rules.options, rules.round_seconds, forks)
        self._outlooks: dict[Any, IdleSteps] = {}
        self._quiet: dict[tuple[int, int], tuple[int, IdleSteps, Running]] = {}
        self._instants: dict[tuple[int, int], Row] = {}

    def quiet(self, body: int, phase: int) -> tuple[int, IdleSteps, Running]:
        """Seconds until the body's next instant, with its outlook and its countdowns now."""
        if (body, phase) not in self._quiet:
            state = self.bodies.states[body]
            running = self.bodies.timers(self.rules.system, body)
            ahead = self._outlooks.get(state) or self._outlooks.setdefault(state, look_ahead(*self.rules, state))
            to_turn = to_next_round(phase, self.rules.round_seconds) if self.turns else NEVER
            self._quiet[body, phase] = ahead.quiet_for(running, to_turn), ahead, running
        return self._quiet[body, phase]

    def instant(self, ctx: Silent, body: int, phase: int) -> int:
        """The body after its next instant: its turn, and then each timer that is due."""
        seconds, ahead, running = self.quiet(body, phase)
        system, state, running = self.rules.system, self.bodies.states[body], ahead.elapse(running, seconds)
        if seconds and self.turns and not ahead.idle_turn and (phase + seconds) % self.rules.round_seconds == 0:
            ctx.restarted = ()
            state = self.turn(ctx, state, TURN)
            running = reconcile(system, state, running, ctx.restarted)
        while due := take_due(system, state, running):
            ctx.restarted = ()
            state = due[0].rule(ctx, state)
            running = reconcile(system, state, due[1], ctx.restarted)
        return self.bodies.timed(system, state, running)

    def idle(self, body: int, phase: int, seconds: int, keep_timers: bool) -> int:
        """The body after a while that ends before its next instant."""
        state = self.bodies.states[body]
        if not keep_timers:
            return self.bodies.number(state) if body in self.bodies.running else body
        _, ahead, running = self.quiet(body, phase)
        wound = tuple([(name, left or ahead.idle_periods[name]) for name, left in ahead.elapse(running, seconds)])
        return self.bodies.timed(self.rules.system, state, wound)

    def followed(self, ctx: Silent, body: int, clock: int, seconds: int) -> int:
        """The body after that long, by the one course that the context's dice take."""
        for _ in range(limits.STEPS):
            phase = clock % self.rules.round_seconds
            quiet = self.quiet(body, phase)[0]
            if quiet > seconds:
                return self.idle(body, phase, seconds, keep_timers=True)
            body, clock, seconds = self.instant(ctx, body, phase), clock + quiet, seconds - quiet
        raise Invalid(f"A creature never settles: over {limits.STEPS:,} things would happen to it in that time.")

    def _row(self, body: int, phase: int) -> Row:
        if (body, phase) not in self._instants:
            mass: Mass[int] = Mass()
            for after, weight, over in self.forks.outcomes(lambda: self.instant(self.explorer, body, phase), 3 * RULE):
                mass.add(after, weight, over)
            self._instants[body, phase] = mass.row()
        return self._instants[body, phase]

    def passed(self, start: Row, clock: int, seconds: int, keep_timers: bool) -> Row:
        agenda = {clock: Mass({body: (weight, start[0]) for body, weight in start[1].items()})}
        times, end, budget = [clock], clock + seconds, self.forks.budget
        final: Mass[int] = Mass()
        while times:
            now = heappop(times)
            phase = now % self.rules.round_seconds
            for body, (weight, over) in agenda.pop(now).items():
                then = now + self.quiet(body, phase)[0]
                if then > end:
                    final.add(self.idle(body, phase, end - now, keep_timers), weight, over)
                    continue
                if then not in agenda:
                    agenda[then] = Mass()
                    heappush(times, then)
                under, row = self._row(body, phase)
                add, over = agenda[then].add, over * under
                for after, ways in row.items():
                    add(after, weight * ways, over)
                budget.spend(len(row) * (20 + over.bit_length() // 50), len(self.bodies.states))
        return final.row()
