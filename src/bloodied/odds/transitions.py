"""Where an action takes each of a creature's numbered states. No state's outcomes are worked out twice."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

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
from bloodied.odds.shortcuts import Endings, Shortcuts
from bloodied.odds.states import NO_TIMING, States, Timing
from bloodied.odds.weights import MASK, Mass, Row

K = TypeVar("K", bound=Hashable)
REFUSED = -1
Variants = tuple[tuple[Action, int], ...]
"""An action for each way that a command's own dice can fall, with the number of ways."""


class Transition(dict[K, Row], Generic[K]):
    """Maps each start to its row of outcomes, which is worked out when it is first needed.

    A refusal is left out of the row. Its weight, over the row's denominator, is in `refusals`.
    """

    effort = 3 * RULE
    """What finding one outcome costs."""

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
        self.endings = Endings(states, self.ctx, budget)
        self.with_timing: Memo[Timing, Memo[int, int]] = Memo(lambda timing: Memo(partial(self._with_timing, timing)))
        """For the timing that a creature had, the number that each outcome of `Shortcuts` comes to."""
        self.waiting = Memo.of(partial(Waiting, self))
        self._acting = Memo.of(partial(Acting, self))

    def _with_timing(self, before: Timing, outcome: int) -> int:
        return self.after_rule(before, self.states.states[outcome & MASK], self.endings.restarted(outcome))

    def after_rule(self, before: Timing, state: Any, restarted: tuple[str, ...]) -> int:
        timers = reconcile(self.states.system, state, before.timers, restarted) if self.timed else ()
        return self.states.with_timing(state, Timing(timers, before.effects, before.in_turn))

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
    effort = RULE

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
            self.shortcuts = Shortcuts(rules.endings, self.rule, commands)
        self.staying_if_refused = Memo(partial(self._staying, refused=True))
        self.staying_if_accepted = Memo(partial(self._staying, refused=False))

    def _staying(self, start: int, refused: bool) -> Row:
        """A row that leaves the state as it is, with only the weight that is refused, or only the rest."""
        over, refusals = self[start][0], self.refusals.get(start, 0)
        weight = refusals if refused else over - refusals
        return over, {start: weight} if weight else {}

    def outcome(self, start: int, forks: Forks, variant: int = 0) -> int:
        rules, states = self.rules, self.states
        timing = states.timings.get(start, NO_TIMING)
        if timing.effects or not self.commands:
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
        return rules.after_rule(timing, state, ctx.restarted)

    def every_outcome(self, start: int) -> Row:
        states = self.states
        timing = states.timings.get(start, NO_TIMING)
        if self.commands and not timing.effects and (row := self.shortcuts.row(states.states[start])):
            if timing is NO_TIMING and not self.rules.timed:
                return row
            numbers = self.rules.with_timing[timing]
            weights: dict[int, int] = {}
            for outcome, weight in row[1].items():
                number = numbers[outcome]
                weights[number] = weights.get(number, 0) + weight
            return row[0], weights
        self.budget.spend(0, len(states.states))
        forks = EveryFork(self.budget)
        mass: Mass[int] = Mass()
        for variant, (_, ways) in enumerate(self.variants):
            for after, weight, over in forks.outcomes(partial(self.outcome, start, forks, variant), self.effort):
                mass.add(after, ways * weight, self.over * over)
        return mass.row()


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
