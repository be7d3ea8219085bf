"""Where an action takes each of a creature's numbered states. No state's outcomes are worked out twice."""

from functools import partial
from typing import NamedTuple

from bloodied.engine.actions import Action
from bloodied.engine.creature import Creature, Job
from bloodied.engine.effects import without_ended
from bloodied.engine.time_actions import Elapse, next_instant
from bloodied.engine.timers import reconcile
from bloodied.engine.verbs import rule_for
from bloodied.limits import STEPS
from bloodied.odds.contexts import SolverContext, SolverRunner
from bloodied.odds.shortcuts import EndingRows, Shortcuts
from bloodied.odds.states import NO_TIMING, States, Timing
from bloodied.probability.budget import RULE, Budget
from bloodied.probability.forks import EveryFork, Forks
from bloodied.probability.memo import Memo
from bloodied.probability.transition import Transition
from bloodied.probability.weights import MASK, Mass, Row

Variants = tuple[tuple[Action, int], ...]
"""An action for each way that a command's own dice can fall, with the number of ways."""


class CreatureTransitions:
    """The transitions that creatures with the same signature and options share.

    They are `timed` if more time is still to pass. Only then do they keep countdowns.
    """

    def __init__(self, states: States, now: Job, timed: bool, budget: Budget, takes_offers: bool) -> None:
        self.states = states
        self.now = now
        self.timed = timed
        self.budget = budget
        self.ctx = SolverContext(now.options, now.round_seconds, timed, takes_offers)
        self.runner = SolverRunner(self.ctx)
        self.endings = EndingRows(states, self.ctx, budget)
        self.with_timing: Memo[Timing, Memo[int, int]] = Memo(lambda timing: Memo(partial(self._with_timing, timing)))
        """For the timing that a creature had, the number that each outcome of `Shortcuts` comes to."""
        self.waiting = Memo.of(partial(WaitTransition, self))
        self._acting = Memo.of(partial(ActionTransition, self))

    def _with_timing(self, before: Timing, outcome: int) -> int:
        states, state = self.states, self.states.states[outcome & MASK]
        timers = reconcile(states.system, state, before.timers, self.endings.restarted(outcome)) if self.timed else ()
        if not before.effects:
            return states.with_timing(state, Timing(timers, *before[1:]))
        return states.number_of(without_ended(states.creature_with(state, Timing(timers, *before[1:]))), self.timed)

    def acting(self, variants: Variants, id: str) -> "ActionTransition":
        """A rule does not know whose state it has, so a plain command's outcomes are shared among creatures."""
        return self._acting[variants, "" if variants[0][0].only_command(self.states.system) else id]

    def run(self, action: Action, creature: Creature, now: Job, forks: Forks, timed: bool) -> int:
        self.ctx.forks, self.runner.steps_left = forks, STEPS
        return self.states.number_of(action.run(self.runner, creature, now), timed)


class ActionTransition(Transition[int]):
    effort = RULE

    def __init__(self, transitions: CreatureTransitions, variants: Variants, id: str) -> None:
        super().__init__(transitions.budget)
        self.transitions = transitions
        self.states, self.variants, self.id = transitions.states, variants, id
        self.over, system = sum([ways for _, ways in variants]), transitions.states.system
        self.commands = [(command, ways) for action, ways in variants if (command := action.only_command(system))]
        if self.commands:
            self.rule = rule_for(system, self.commands[0][0].verb())
            self.shortcuts = Shortcuts(transitions.endings, self.rule, self.commands)
        self._certain: dict[tuple[int, int], int] = {}
        """Outcomes that needed no dice, by state and variant. Numbers that differ only in timing share one state."""
        self.staying_if_refused = Memo(partial(self._staying, refused=True))
        self.staying_if_accepted = Memo(partial(self._staying, refused=False))

    def _staying(self, start: int, refused: bool) -> Row:
        """A row that leaves the state as it is, with only the weight that is refused, or only the rest."""
        over, refusals = self[start][0], self.refusals.get(start, 0)
        weight = refusals if refused else over - refusals
        return over, {start: weight} if weight else {}

    def run(self, start: int, forks: Forks, variant: int = 0) -> int:
        transitions, states = self.transitions, self.states
        if not self.commands:
            creature = states.creature(start, self.id)
            return transitions.run(self.variants[variant][0], creature, transitions.now, forks, transitions.timed)
        timing, state = states.timings.get(start, NO_TIMING), states.states[start]
        if (outcome := self._certain.get(key := (id(state), variant))) is None:
            ctx, depth = transitions.ctx, forks.depth
            ctx.forks, ctx.restarted = forks, ()
            outcome = states.number(self.rule(ctx, state, self.commands[variant][0]))
            outcome |= transitions.endings.bits[ctx.restarted]
            if forks.depth == depth:
                self._certain[key] = outcome
        return transitions.with_timing[timing][outcome]

    def every_outcome(self, start: int) -> Row:
        states = self.states
        timing = states.timings.get(start, NO_TIMING)
        if self.commands and (row := self.shortcuts.row(states.states[start])):
            if timing is NO_TIMING and not self.transitions.timed:
                return row
            numbers = self.transitions.with_timing[timing]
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


class WaitTransition(Transition[int]):
    """Time passes up to a state's next instant, which is when a turn, a timer or an effect next does something.

    `phase` is how many seconds into a round the clock stands at the start.
    """

    def __init__(self, transitions: CreatureTransitions, turns: bool, phase: int) -> None:
        super().__init__(transitions.budget)
        self.transitions = transitions
        self.turns = turns
        self.now = Job(0, phase, transitions.now.options, transitions.now.round_seconds)
        self.creatures: Memo[int, Creature] = Memo(transitions.states.creature)
        self.quiet: Memo[int, int] = Memo(lambda start: next_instant(self.creatures[start], self.now, turns))
        """The seconds until each state's next instant."""
        self._idle: dict[tuple[int, int, bool], int] = {}

    def run(self, start: int, forks: Forks) -> int:
        return self.transitions.run(Elapse(self.quiet[start], self.turns), self.creatures[start], self.now, forks, True)

    def idle(self, start: int, seconds: int, timed: bool) -> int:
        """The state after a wait that ends before its next instant, so that only its countdowns change."""
        states = self.transitions.states
        timing = states.timings.get(start)
        if not timing or (timed and not seconds):
            return start
        if not timed and not timing.effects:
            return states.with_timing(states.states[start], timing._replace(timers=()))
        key = start, seconds, timed
        if key not in self._idle:
            self.budget.spend(self.effort, len(states.states))
            self._idle[key] = self.transitions.run(
                Elapse(seconds, self.turns), self.creatures[start], self.now, Forks(), timed
            )
        return self._idle[key]


class Wait(NamedTuple):
    """An `Elapse` for one creature, from this clock. It is `timed` if more time is to pass after it."""

    transitions: CreatureTransitions
    turns: bool
    seconds: int
    clock: int
    timed: bool

    @property
    def round_seconds(self) -> int:
        return self.transitions.now.round_seconds

    def after(self, seconds: int) -> WaitTransition:
        """The transition for a creature that has waited this long so far."""
        return self.transitions.waiting[self.turns, (self.clock + seconds) % self.round_seconds]
