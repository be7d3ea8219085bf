"""Runs steps with real dice. A step that lacks one is abandoned, and run again from the top once it has it."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any, TypeVar

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import AnyJob, CommandJob, Creature, Job, TableJob, TimeJob
from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.effects import without_ended
from bloodied.engine.facts import changed_facts
from bloodied.engine.narrator import Narrator, Paused, Withdrawn
from bloodied.engine.reports import Note, Question, Report
from bloodied.engine.runner import Runner
from bloodied.engine.timers import reconcile
from bloodied.engine.uses import Presumed
from bloodied.engine.verbs import role_of
from bloodied.errors import Broken, Refused
from bloodied.kit import Context

T = TypeVar("T")


def _with_id(question: Question, name: str, throws: int) -> Question:
    """The id is made only from what the creature's player knows. An entry's number would tell of hidden entries."""
    return replace(question, id=blake2b(repr((name, throws, question)).encode(), digest_size=4).hexdigest())


def _bears_on_others(job: AnyJob, before: Creature, after: Creature) -> bool:
    """A rest decides how much time passes for everyone, and others' effects may hang on concentration.

    An attack that the creature made meanwhile took it for granted that it was able.
    """
    system = before.system
    if isinstance(job, TableJob):
        return isinstance(job.step, Presumed)
    if isinstance(job, CommandJob) and (
        job.command.takes_under(job.options) or role_of(system, job.verb) == "concentration"
    ):
        return True
    return bool(system.concentration and system.concentration(before.state) != system.concentration(after.state))


def _effect_borne(creature: Creature, job: AnyJob) -> str:
    """The label of the effect that the job grants, if the creature has it already."""
    system = creature.system
    if not isinstance(job, CommandJob) or not system.effects or role_of(system, job.verb) != "effect":
        return ""
    return next((each for each in system.effects(creature.state) if each == getattr(job.command, "label", "")), "")


class TableRunner(Runner):
    def __init__(self, dice: DiceSupply, creatures: int) -> None:
        super().__init__(limits.STEPS + limits.STEPS_EACH * creatures)
        self.dice = dice
        self.reports: list[Report] = []
        self.steps_taken = 0
        self.too_late: list[int] = []
        """The entries of steps that waited for an answer, and then did what others should have felt at the time."""

    def say(self, creature: Creature | None, clock: int, text: str, gm_only: bool = False, rule: str = "") -> None:
        who, name = (creature.id, creature.name) if creature else ("", "")
        self.reports.append(Report(who, name, clock, (Note(rule, text),), gm_only=gm_only))

    def _tell_lapsed(self, creature: Creature, job: AnyJob, error: Refused) -> None:
        from bloodied.engine.job_wording import job_in_words

        what = job_in_words(creature.system, job) or "A step"
        self.say(creature, job.clock, f"{what} (entry {job.origin}) no longer applies. {error.cause}", gm_only=True)

    def resume(self, creature: Creature) -> Creature:
        """Runs the abandoned step again, and then all that waited behind it."""
        jobs = creature.queue
        creature = replace(creature, queue=(), question=None)
        for at, job in enumerate(jobs):
            fresh, unspent, before = len(self.dice.fresh), self.dice.unspent, creature
            try:
                creature = self.submit(creature, job)
            except Broken:
                raise
            except Refused as error:
                drew = unspent != self.dice.unspent or any(not throw.against for throw in self.dice.fresh[fresh:])
                if drew or isinstance(job, TimeJob):  # The fault is in the answer, not in the job.
                    raise
                if isinstance(job, CommandJob) and job.strike and job.strike.action.limit:  # Its user spent it.
                    self.too_late.append(job.origin)
                self._tell_lapsed(creature, job, error)
            if _bears_on_others(job, before, creature):
                self.too_late.append(job.origin)
            if creature.queue:
                return replace(creature, queue=creature.queue + jobs[at + 1 :])
        return without_ended(creature)

    def resume_postponed(self, creature: Creature, now: Job) -> Creature:
        """Runs the timer whose roll was postponed, for the entry in which it was due."""
        postponed = creature.postponed
        assert postponed
        timers = {each.key: each for each in creature.system.timers(creature.state)}
        if not (timer := timers.get(postponed.timer)):  # A plug-in's timers may have changed since it was asked.
            return replace(creature, postponed=None)
        job = TimeJob(postponed.origin, now.clock, now.options, now.round_seconds, 0, turns=False)
        after = self.run_timer(creature, job, timer)
        return replace(after, postponed=after.postponed and replace(after.postponed, overdue=postponed.overdue))

    def wait(self, creature: Creature, job: TimeJob) -> Creature:
        """A plug-in's timers may have changed since the creature was stored."""
        return super().wait(replace(creature, timers=reconcile(creature.system, creature.state, creature.timers)), job)

    def _asking(self, creature: Creature, job: AnyJob, question: Question, drawn: int) -> Creature:
        """Abandons a step, which began when that many dice had been drawn."""
        question = _with_id(question, creature.name, creature.throws + len(self.dice.used) - drawn)
        self.dice.put_back(drawn)
        self.reports.append(Report(creature.id, creature.name, job.clock, question.notes, question=question))
        return replace(creature, queue=(job,), question=question)

    def decide(
        self, creature: Creature, job: AnyJob, rule: Callable[[Context[Any]], T], own_dice: bool = True
    ) -> tuple[Creature, T | None]:
        asks = own_dice and creature.asks and not creature.state.dead
        ctx = Narrator(job.options, job.round_seconds, self.dice, creature.id, job.origin, asks)
        ctx.against, drawn = not own_dice, len(self.dice.used)
        try:
            result = rule(ctx)
        except Paused as pause:
            return self._asking(creature, job, pause.question, drawn), None
        except Withdrawn:
            return creature, None
        if ctx.notes:
            self.reports.append(Report(creature.id, creature.name, job.clock, tuple(ctx.notes), gm_only=not own_dice))
        return replace(creature, throws=creature.throws + own_dice * (len(self.dice.used) - drawn)), result

    def step(self, creature: Creature, job: AnyJob, rule: Callable[..., Any], *command: Any) -> Creature:
        ctx = Narrator(job.options, job.round_seconds, self.dice, creature.id, job.origin, creature.asks)
        system = creature.system
        drawn = len(self.dice.used)
        self.steps_taken += 1
        try:
            state = rule(ctx, creature.state, *command)
        except Paused as pause:
            return self._asking(creature, job, pause.question, drawn)
        system.remark(ctx, creature.state, state)
        if state == creature.state and drawn == len(self.dice.used) and (label := _effect_borne(creature, job)):
            ctx.notes = [Note(ctx.notes[-1].rule if ctx.notes else "", f"{label} goes on.")]  # It never ended.
        if not ctx.notes and state != creature.state and (changes := changed_facts(system, creature.state, state)):
            ctx.note("", "{}.", ", ".join(changes))  # The rule did not explain itself.
        timers = reconcile(system, state, creature.timers, ctx.restarted)
        after = replace(creature, state=state, timers=timers, throws=creature.throws + len(self.dice.used) - drawn)
        if creature.postponed and creature.postponed.timer not in dict(timers):
            ctx.note(creature.postponed.question.rule, "{}: that roll is withdrawn.", creature.postponed.question.why)
            after = replace(after, postponed=None)
        if ctx.notes:
            notes = tuple(ctx.notes)
            self.reports.append(Report(creature.id, creature.name, job.clock, notes, creature.standing, after.standing))
        return after
