"""The one loop for a creature's turns and timers. The table and the solver differ only in how they run a step."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import AnyJob, CommandJob, Creature, Job, PostponedRoll, TableJob, TableStep, TimeJob
from bloodied.engine.strikes import Defender, Outcome, Strike, in_words, resolve
from bloodied.engine.timers import NEVER, TURN, IdleSteps, idle_steps, take_due, to_next_round
from bloodied.engine.uses import Refill, after_seconds, seconds_to_refill, turn_may_refill
from bloodied.engine.verbs import rule_for, whole_turn
from bloodied.errors import Invalid
from bloodied.kit import Context, Timer

T = TypeVar("T")


class Endless(Invalid):
    """Time cannot pass, because too much keeps happening."""

    @classmethod
    def for_creature(cls, name: str) -> "Endless":
        return cls(
            f"{name or 'A creature'} never settles: over {limits.STEPS:,} things would happen in that time. "
            "Pass less time, or end whatever causes them."
        )


class Runner:
    def __init__(self, steps: int = limits.STEPS) -> None:
        self.steps_left = steps

    def step(self, creature: Creature, job: AnyJob, rule: Callable[..., Any], *command: Any) -> Creature:
        """Runs one rule. If that needs a real die, the creature comes back unchanged, with the job in its queue."""
        raise NotImplementedError

    def decide(
        self, creature: Creature, job: AnyJob, rule: Callable[[Context[Any]], T], own_dice: bool = True
    ) -> tuple[Creature, T | None]:
        """Runs one of the table's rules about a creature. If that needs a real die, it is queued and has no result.

        Dice that are not the creature's own are never asked for, and its player is not told how they fell.
        """
        raise NotImplementedError

    def say(self, creature: Creature | None, clock: int, text: str, gm_only: bool = False, rule: str = "") -> None:
        """Adds a line to the explanation, if anyone is reading it."""

    def submit(self, creature: Creature, job: AnyJob) -> Creature:
        """Does the job now, or queues it behind an open question."""
        if creature.queue:
            return replace(creature, queue=(*creature.queue, job))
        if isinstance(job, TimeJob):
            return self.wait(creature, job)
        if isinstance(job, TableJob):
            return self._table_step(creature, job, job.step)
        if job.strike:
            return self._strike(creature, job, job.strike)
        return self.step(creature, job, rule_for(creature.system, job.verb, job.even_if_dead), job.command)

    def _table_step(self, creature: Creature, job: AnyJob, step: TableStep) -> Creature:
        after, changes = self.decide(creature, job, lambda ctx: step.run(ctx, creature))
        return replace(after, **changes) if changes else after

    def _strike(self, creature: Creature, job: CommandJob, strike: Strike) -> Creature:
        """An attack roll is the attacker's, and a save is the target's own."""
        target, own_dice = Defender.of(creature.system, creature.state), not strike.action.rolls_to_hit

        if creature.dead and not strike.action.heals:
            self.say(creature, job.clock, "Already dead.", gm_only=True)

        def rule(ctx: Context[Any]) -> Outcome:
            if own_dice:
                ctx.note("A-1", "{}", in_words(strike, ""))
            return resolve(ctx, strike, job.command, target)

        creature, outcome = self.decide(creature, job, rule, own_dice)
        if outcome and outcome.verb:
            self.say(creature, job.clock, in_words(strike, outcome.verb), rule="A-1")
        if outcome and strike.secret_name:
            self.say(creature, job.clock, f"That is {strike.secret_name}'s {strike.action.label}.", gm_only=True)
        if not outcome or not outcome.command:
            return creature
        return self.submit(creature, replace(job, command=outcome.command, strike=None))

    def run_timer(self, creature: Creature, job: TimeJob, timer: Timer) -> Creature:
        """If a timer that can wait needs a real die, the creature goes on without it. Only one can wait at a time."""
        waiting = creature.postponed
        if not timer.can_wait or (waiting and waiting.timer != timer.key):
            return self.step(creature, job, timer.rule)
        after = self.step(replace(creature, postponed=None), job, timer.rule)
        if not after.question:
            return after
        return replace(creature, postponed=PostponedRoll(timer.key, job.origin, after.question, bool(waiting)))

    def wait(self, creature: Creature, job: TimeJob) -> Creature:
        """At each instant its turn comes first, then its timers in order. In between, time jumps."""
        system = creature.system
        while True:
            if job.turn_due:
                after = self.step(creature, job, whole_turn(system), TURN)
                job = replace(job, turn_due=False, refill_due=bool(creature.used))
            elif job.refill_due:
                after = self._table_step(creature, job, Refill("turn"))
                job = replace(job, refill_due=False)
            elif creature.used and seconds_to_refill(creature) <= 0:
                after = self._table_step(creature, job, Refill("day"))
            elif due := take_due(system, creature.state, creature.timers, "" if job.seconds else job.holds):
                after = self.run_timer(replace(creature, timers=due[1]), job, due[0])
            elif job.seconds:
                idle = _idle_steps(creature, job)
                to_turn = to_next_round(job.clock, job.round_seconds) if job.turns and not idle.idle_turn else NEVER
                seconds = min(job.seconds, idle.quiet_for(creature.timers, to_turn))
                if creature.used:
                    seconds = min(seconds, seconds_to_refill(creature))
                    creature = replace(creature, used=after_seconds(creature.used, seconds))
                creature = replace(creature, timers=idle.elapse(creature.timers, seconds))
                job = replace(
                    job, clock=job.clock + seconds, seconds=job.seconds - seconds, turn_due=seconds == to_turn
                )
                continue
            else:
                return creature
            if after.queue:
                return replace(after, timers=creature.timers)
            creature = after
            self.steps_left -= 1
            if self.steps_left < 0:
                raise Endless.for_creature(creature.name)


def _idle_steps(creature: Creature, now: Job) -> IdleSteps:
    idle = idle_steps(creature.system, now.options, now.round_seconds, creature.state)
    return idle._replace(idle_turn=False) if creature.used and turn_may_refill(creature) else idle


def quiet_for(creature: Creature, now: Job, turns: bool) -> int:
    """Seconds until one of the creature's turns or timers next does something."""
    to_turn = to_next_round(now.clock, now.round_seconds) if turns else NEVER
    quiet = _idle_steps(creature, now).quiet_for(creature.timers, to_turn)
    return min(quiet, seconds_to_refill(creature)) if creature.used else quiet
