"""Runs creatures' jobs. A step that lacks a real die is abandoned, and run again from the top once it has one."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import Act, Creature, Job, Wait
from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.facts import changed_facts
from bloodied.engine.narrator import Narrator, Paused
from bloodied.engine.reports import Note, Question, Report
from bloodied.engine.timers import NEVER, TURN, idle_steps, reconcile, take_due, to_next_round
from bloodied.engine.verbs import rule_for
from bloodied.errors import Broken, Invalid, Refused


class Endless(Invalid):
    """Time cannot pass, because too much keeps happening."""


def _with_id(question: Question, name: str, throws: int) -> Question:
    """The id is made only from what the creature's player knows. An entry's number would tell of hidden entries."""
    return replace(question, id=blake2b(repr((name, throws, question)).encode(), digest_size=4).hexdigest())


class Runner:
    def __init__(self, dice: DiceSupply, creatures: int) -> None:
        self.dice = dice
        self.reports: list[Report] = []
        self.steps_left = limits.STEPS + limits.STEPS_EACH * creatures
        self.steps_taken = 0

    def say(self, creature: Creature | None, clock: int, text: str, gm_only: bool = False) -> None:
        who, name = (creature.id, creature.name) if creature else ("", "")
        self.reports.append(Report(who, name, clock, (Note("", text),), gm_only=gm_only))

    def submit(self, creature: Creature, job: Act | Wait) -> Creature:
        """Does the job now, or queues it behind an open question."""
        if creature.queue:
            return replace(creature, queue=(*creature.queue, job))
        if isinstance(job, Wait):
            return self._wait(creature, job)
        return self._step(creature, job, rule_for(creature.system, job.verb), job.command)

    def resume(self, creature: Creature) -> Creature:
        """Runs the abandoned step again, and then all that waited behind it."""
        jobs = creature.queue
        creature = replace(creature, queue=(), question=None)
        for at, job in enumerate(jobs):
            given = len(self.dice.fresh), self.dice.unspent
            try:
                creature = self.submit(creature, job)
            except Broken:
                raise
            except Refused as error:
                drew = given != (len(self.dice.fresh), self.dice.unspent)
                if drew or not isinstance(job, Act):  # The fault is in the answer, not in the job.
                    raise
                self.say(creature, job.clock, f"The {job.verb} of entry {job.origin} no longer applies. {error}")
            if creature.queue:
                return replace(creature, queue=creature.queue + jobs[at + 1 :])
        return creature

    def _step(self, creature: Creature, job: Act | Wait, rule: Callable[..., Any], *command: Any) -> Creature:
        ctx = Narrator(job.options, job.round_seconds, self.dice, creature.id, job.origin, creature.asks)
        system = creature.system
        drawn = len(self.dice.used)
        self.steps_taken += 1
        try:
            state = rule(ctx, creature.state, *command)
        except Paused as pause:
            question = _with_id(pause.question, creature.name, creature.throws + len(self.dice.used) - drawn)
            self.dice.put_back(drawn)
            self.reports.append(Report(creature.id, creature.name, job.clock, question.notes, question=question))
            return replace(creature, queue=(job,), question=question)
        system.remark(ctx, creature.state, state)
        if not ctx.notes and state != creature.state and (changes := changed_facts(system, creature.state, state)):
            ctx.note("", "{}.", ", ".join(changes))  # The rule did not explain itself.
        timers = reconcile(system, state, creature.timers, ctx.restarted)
        after = replace(creature, state=state, timers=timers, throws=creature.throws + len(self.dice.used) - drawn)
        if ctx.notes:
            notes = tuple(ctx.notes)
            self.reports.append(Report(creature.id, creature.name, job.clock, notes, creature.standing, after.standing))
        return after

    def _wait(self, creature: Creature, job: Wait) -> Creature:
        """At each instant its turn comes first, then its timers in order. In between, time jumps."""
        system = creature.system
        creature = replace(creature, timers=reconcile(system, creature.state, creature.timers))
        while True:
            if job.turn_due:
                after = self._step(creature, job, rule_for(system, "turn"), TURN)
                job = replace(job, turn_due=False)
            elif due := take_due(system, creature.state, creature.timers):
                after = self._step(replace(creature, timers=due[1]), job, due[0].rule)
            elif job.seconds:
                ahead = idle_steps(system, job.options, job.round_seconds, creature.state)
                seconds = min(job.seconds, quiet_for(creature, job, job.turns))
                creature = replace(creature, timers=ahead.elapse(creature.timers, seconds))
                clock = job.clock + seconds
                turn_due = job.turns and clock % job.round_seconds == 0 and not ahead.idle_turn
                job = replace(job, clock=clock, seconds=job.seconds - seconds, turn_due=turn_due)
                continue
            else:
                return creature
            if after.queue:
                return replace(after, timers=creature.timers)
            creature = after
            self.steps_left -= 1
            if self.steps_left < 0:
                raise Endless(
                    f"{creature.name} never settles: over {limits.STEPS:,} things would happen in that time. "
                    "Pass less time, or end what keeps hurting it."
                )


def quiet_for(creature: Creature, job: Job, turns: bool) -> int:
    """Seconds from the job's clock until something can next happen to the creature."""
    ahead = idle_steps(creature.system, job.options, job.round_seconds, creature.state)
    return ahead.quiet_for(creature.timers, to_next_round(job.clock, job.round_seconds) if turns else NEVER)
