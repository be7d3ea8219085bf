"""Where an action takes each of a creature's numbered states. No state's outcomes are worked out twice."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Generic, TypeVar

from bloodied.engine.actions import Action, Elapse, next_instant
from bloodied.engine.creature import Creature, Job
from bloodied.engine.timers import reconcile
from bloodied.engine.verbs import rule_for
from bloodied.errors import Invalid, Refused
from bloodied.kit import Command
from bloodied.limits import STEPS
from bloodied.odds.budget import RULE, Budget
from bloodied.odds.contexts import SolverContext, SolverRunner
from bloodied.odds.forks import EveryFork, Forks
from bloodied.odds.memo import Memo
from bloodied.odds.shortcuts import Shortcuts
from bloodied.odds.states import NO_TIMING, States, Timing
from bloodied.odds.weights import Mass, Row

K = TypeVar("K", bound=Hashable)
REFUSED = -1
Variants = tuple[tuple[Action, int], ...]
"""An action for each way that a command's own dice can fall, with the number of ways."""


class Transition(dict[K, Row], Generic[K]):
    """Maps each start to its row of outcomes, which is worked out when it is first needed.

    A refusal is left out of the row. Its weight, over the row's denominator, is in `refusals`.
    """

    effort = 3 * RULE

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.refusals: dict[K, int] = {}

    def outcome(self, start: K, forks: Forks) -> int:
        """One outcome, or `REFUSED`."""
        raise NotImplementedError

    def every_outcome(self, start: K) -> Row:
        forks = EveryFork(self.budget)
        return forks.row(partial(self.outcome, start, forks), self.effort)

    def __missing__(self, start: K) -> Row:
        row = self[start] = self.every_outcome(start)
        if REFUSED in row[1]:
            self.refusals[start] = row[1].pop(REFUSED)
        return row


class Rules:
    """All that an action's outcomes depend on, apart from the state. It is `timed` if more time is still to pass."""

    def __init__(self, states: States, now: Job, timed: bool, budget: Budget) -> None:
        self.states = states
        self.now = now
        self.timed = timed
        self.budget = budget
        self.ctx = SolverContext(now.options, now.round_seconds, timed)
        self.runner = SolverRunner(self.ctx)
        self.waiting = Memo.of(partial(Waiting, self))
        self._acting = Memo.of(partial(Acting, self))

    def acting(self, variants: Variants, id: str) -> "Acting":
        """A rule does not know whose state it has, so a plain command's outcomes are shared among creatures."""
        return self._acting[variants, "" if variants[0][0].only_command(self.states.system) else id]

    def run(self, action: Action, creature: Creature, now: Job, forks: Forks, timed: bool) -> int:
        self.ctx.forks, self.runner.steps_left = forks, STEPS
        try:
            return self.states.number_of(action.run(self.runner, creature, now), timed)
        except Invalid:
            raise
        except Refused:
            return REFUSED


class Acting(Transition[int]):
    def __init__(self, rules: Rules, variants: Variants, id: str) -> None:
        super().__init__(rules.budget)
        self.rules = rules
        self.states = rules.states
        self.variants = variants
        self.over = sum([ways for _, ways in variants])
        system = rules.states.system
        self.stand_in = Creature(id, "", 0, system.id, None)
        commands = [(command, ways) for action, ways in variants if (command := action.only_command(system))]
        self.commands: Sequence[tuple[Command, int]] = commands
        if commands:
            self.rule = rule_for(system, commands[0][0].verb())
            self.shortcuts = Shortcuts(rules.states, rules.ctx, self.rule, commands, rules.budget)
        self.staying_if_refused = Memo(partial(self._staying, refused=True))
        self.staying_if_accepted = Memo(partial(self._staying, refused=False))

    def _staying(self, start: int, refused: bool) -> Row:
        """A row that leaves the state as it is, with only the weight that is refused, or only the rest."""
        over, refusals = self[start][0], self.refusals.get(start, 0)
        weight = refusals if refused else over - refusals
        return over, {start: weight} if weight else {}

    def outcome(self, start: int, forks: Forks, variant: int = 0) -> int:
        rules, states = self.rules, self.states
        timers, effects, in_turn = states.timings.get(start, NO_TIMING)
        if effects or not self.commands:
            creature = states.creature(start, self.stand_in)
            return rules.run(self.variants[variant][0], creature, rules.now, forks, rules.timed)
        ctx = rules.ctx
        ctx.forks, ctx.restarted = forks, ()
        try:
            state = self.rule(ctx, states.states[start], self.commands[variant][0])
        except Invalid:
            raise
        except Refused:
            return REFUSED
        timers = reconcile(states.system, state, timers, ctx.restarted) if rules.timed else ()
        return states.with_timing(state, Timing(timers, effects, in_turn))

    def every_outcome(self, start: int) -> Row:
        states = self.states
        self.budget.spend(0, len(states.states))
        if self.commands and start not in states.timings and (row := self.shortcuts.row(states.states[start])):
            return self._with_timers_started(row) if self.rules.timed else row
        forks, mass = EveryFork(self.budget), Mass[int]()
        for variant, (_, ways) in enumerate(self.variants):
            for after, weight, over in forks.outcomes(partial(self.outcome, start, forks, variant), RULE):
                mass.add(after, ways * weight, self.over * over)
        return mass.row()

    def _with_timers_started(self, row: Row) -> Row:
        started = self.states.with_timers_started
        return row[0], {started[after]: weight for after, weight in row[1].items()}


class Waiting(Transition[int]):
    """Time passes up to a state's next instant, which is when a turn, a timer or an effect next does something.

    `phase` is how many seconds into a round the clock stands at the start.
    """

    def __init__(self, rules: Rules, turns: bool, phase: int) -> None:
        super().__init__(rules.budget)
        self.rules = rules
        self.turns = turns
        self.now = Job(0, phase, rules.now.options, rules.now.round_seconds)
        self.creatures = Memo(
            partial(rules.states.creature, stand_in=Creature("", "", 0, rules.states.system.id, None))
        )
        self.quiet: Memo[int, int] = Memo(lambda start: next_instant(self.creatures[start], self.now, turns))
        """The seconds until each state's next instant."""
        self._idle: dict[tuple[int, int, bool], int] = {}

    def outcome(self, start: int, forks: Forks) -> int:
        return self.rules.run(Elapse(self.quiet[start], self.turns), self.creatures[start], self.now, forks, True)

    def idle(self, start: int, seconds: int, timed: bool) -> int:
        """The state after a wait that ends before its next instant, so that only its countdowns change."""
        states = self.rules.states
        timing = states.timings.get(start)
        if not timing or (timed and not seconds):
            return start
        if not timed and not timing.effects:
            return states.with_timing(states.states[start], timing._replace(timers=()))
        key = start, seconds, timed
        if key not in self._idle:
            self.budget.spend(self.effort, len(states.states))
            self._idle[key] = self.rules.run(
                Elapse(seconds, self.turns), self.creatures[start], self.now, Forks(), timed
            )
        return self._idle[key]
