"""The one loop for a creature's turns and timers. The table and the solver differ only in how they run a step."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import CommandJob, Creature, Job, PostponedRoll, TimeJob
from bloodied.engine.timers import NEVER, TURN, idle_steps, take_due, to_next_round
from bloodied.engine.verbs import rule_for, whole_turn
from bloodied.errors import Invalid
from bloodied.kit import Timer


class Endless(Invalid):
    """Time cannot pass, because too much keeps happening."""

    @classmethod
    def for_creature(cls, name: str) -> "Endless":
        return cls(
            f"{name or 'A creature'} never settles: over {limits.STEPS:,} things would happen in that time. "
            "Pass less time, or end what keeps hurting it."
        )


class Runner:
    def __init__(self, steps: int = limits.STEPS) -> None:
        self.steps_left = steps

    def step(self, creature: Creature, job: CommandJob | TimeJob, rule: Callable[..., Any], *command: Any) -> Creature:
        """Runs one rule. If that needs a real die, the creature comes back unchanged, with the job in its queue."""
        raise NotImplementedError

    def say(self, creature: Creature | None, clock: int, text: str, gm_only: bool = False) -> None:
        """Adds a line to the explanation, if anyone is reading it."""

    def submit(self, creature: Creature, job: CommandJob | TimeJob) -> Creature:
        """Does the job now, or queues it behind an open question."""
        if creature.queue:
            return replace(creature, queue=(*creature.queue, job))
        if isinstance(job, TimeJob):
            return self.wait(creature, job)
        return self.step(creature, job, rule_for(creature.system, job.verb, job.even_if_dead), job.command)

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
                job = replace(job, turn_due=False)
            elif due := take_due(system, creature.state, creature.timers, "" if job.seconds else job.holds):
                after = self.run_timer(replace(creature, timers=due[1]), job, due[0])
            elif job.seconds:
                idle = idle_steps(system, job.options, job.round_seconds, creature.state)
                to_turn = to_next_round(job.clock, job.round_seconds) if job.turns and not idle.idle_turn else NEVER
                seconds = min(job.seconds, idle.quiet_for(creature.timers, to_turn))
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


def quiet_for(creature: Creature, now: Job, turns: bool) -> int:
    """Seconds until one of the creature's turns or timers next does something."""
    idle = idle_steps(creature.system, now.options, now.round_seconds, creature.state)
    return idle.quiet_for(creature.timers, to_next_round(now.clock, now.round_seconds) if turns else NEVER)
