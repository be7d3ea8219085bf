"""The actions that give one creature a command. The table and the solver both run them, each with its own `Runner`."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine import effects
from bloodied.engine.creature import Anchor, CommandJob, Creature, Effect, Job, TableJob, TableStep
from bloodied.engine.registry import AnySystem
from bloodied.engine.runner import Runner
from bloodied.engine.strikes import Strike, require_ac
from bloodied.engine.verbs import command_for, role_of
from bloodied.errors import Broken, Refused, nearest, quoted
from bloodied.kit import Command, Duration, Lasting, Turn, find_effect, without_effect
from bloodied.kit.fields import fields_of


class Action(Struct, frozen=True):
    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        """The creature afterwards. `now` gives the clock, the options in force and the entry that is being played."""
        raise NotImplementedError

    def only_command(self, system: AnySystem) -> Command | None:
        """The command, if running its rule is all that this does. The solver has shortcuts for that case."""
        return None

    def leaves_effect(self, system: AnySystem) -> bool:
        """Whether it may leave the creature with something that a later change of turn would end."""
        return False


def _tell_if_no_longer_shown(runner: Runner, creature: Creature, now: Job, label: str, shown: bool) -> None:
    if not shown and (old := find_effect(creature.effects, label)) and old.shown:
        runner.say(
            creature, now.clock, f"Players no longer see {label}, as this one is not marked as shown.", gm_only=True
        )


class RunCommand(Action, frozen=True):
    """One of the creature's own system's commands. If it grants an effect, `until`, `lasts` and `by` can end that."""

    command: Command
    until: Anchor | None = None
    lasts: Duration | None = None
    by: str = ""
    even_if_dead: bool = False
    shown: bool = False
    strike: Strike | None = None

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        command, system = self.command, creature.system
        verb = command.verb()
        role, label = role_of(system, verb), getattr(command, "label", "")
        if role == "dispel" and not self.even_if_dead and effects.is_only_a_condition(creature, label):
            return RemoveCondition(label).run(runner, creature, now)
        if self.strike:  # The refusal must not wait behind an open question.
            require_ac(self.strike, system.exposure(creature.state))
        job = CommandJob(
            now.origin, now.clock, now.options, now.round_seconds, verb, command, self.even_if_dead, self.strike
        )
        creature = runner.submit(creature, job)
        if system.turn_ends and isinstance(command, Turn):
            creature = replace(creature, in_turn=True)
        if label and role == "effect":
            creature = self._start_timing(runner, creature, now, label)
        elif label and role == "dispel":
            creature = effects.without(creature, label, mechanics=True)
        return effects.without_ended(creature)

    def _start_timing(self, runner: Runner, creature: Creature, now: Job, label: str) -> Creature:
        """The effect takes the place of any effect or condition with its label."""
        _tell_if_no_longer_shown(runner, creature, now, label, self.shown)
        creature = replace(creature, effects=without_effect(creature.effects, label))
        lasts = self.lasts or self.command.lasts(now.options)
        if not (self.until or lasts or self.by or self.shown):
            return creature
        effect = Effect(label, self.until, has_mechanics=True, by=self.by, shown=self.shown)
        creature = effects.with_effect(creature, effects.timed(effect, creature.id, lasts, now.round_seconds))
        if lasts and not self.until:
            runner.say(creature, now.clock, f"{label} lasts {Lasting().in_words(lasts)}.")
        return creature

    def only_command(self, system: AnySystem) -> Command | None:
        does_more = self.strike or self.leaves_effect(system) or role_of(system, self.command.verb()) == "dispel"
        return None if does_more else self.command

    def leaves_effect(self, system: AnySystem) -> bool:
        if isinstance(self.command, Turn):
            return system.turn_ends is not None
        return role_of(system, self.command.verb()) == "effect"


class TryCommand(RunCommand, frozen=True):
    """The same, but a refusal leaves the creature as it was and stops nothing."""

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        try:
            return super().run(runner, creature, now)
        except Broken:
            raise
        except Refused:
            return creature

    def only_command(self, system: AnySystem) -> Command | None:
        return None


class RunTableStep(Action, frozen=True):
    step: TableStep

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        return runner.submit(creature, TableJob(now.origin, now.clock, now.options, now.round_seconds, self.step))


def _spelling(label: str, known: Iterable[str]) -> str | None:
    return next((each for each in known if each.casefold() == label.casefold()), None)


class AddCondition(Action, frozen=True):
    label: str
    until: Anchor | None
    lasts: Duration | None
    by: str = ""
    shown: bool = False

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        grant = command_for(creature.system, "effect")
        if grant and (label := _spelling(self.label, creature.system.conditions)):
            granting = RunCommand(grant(label=label), self.until, self.lasts, self.by, True, self.shown)
            return granting.run(runner, creature, now)
        condition = effects.timed(
            Effect(self.label, self.until, by=self.by, shown=self.shown), creature.id, self.lasts, now.round_seconds
        )
        before, creature = creature, effects.with_effect(creature, condition)
        how_long = f", for {Lasting().in_words(self.lasts)}" if self.lasts else ""
        runner.say(creature, now.clock, f"{self.label}{how_long}.")
        _tell_if_no_longer_shown(runner, before, now, self.label, self.shown)
        if grant and (offers := fields_of(grant)["label"].kind.offers):
            self._offer_effect(runner, creature, now, offers(creature.state, now.options))
        return creature

    def _offer_effect(self, runner: Runner, creature: Creature, now: Job, known: Iterable[str]) -> None:
        """`condition Bryn Rage` looks as if it had worked, so the GM is told that it has no rules."""
        if meant := nearest(self.label, known, 0.75):
            hint = f"That is only a reminder. For the rules to apply, give {meant} as an effect."
            runner.say(creature, now.clock, hint, gm_only=True)

    def leaves_effect(self, system: AnySystem) -> bool:
        return bool(self.until or self.lasts or self.by or system.conditions)


class RemoveCondition(Action, frozen=True):
    label: str

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        after = effects.without(creature, self.label, mechanics=False)
        if after.effects != creature.effects:
            runner.say(creature, now.clock, f"No longer {self.label}.")
            return after
        system, dispel = creature.system, command_for(creature.system, "dispel")
        borne = (*system.conditions, *(system.effects(creature.state) if system.effects else ()))
        if dispel and (label := _spelling(self.label, borne)):
            return RunCommand(dispel(label=label), even_if_dead=True).run(runner, creature, now)
        raise Refused(f"Has no condition called {quoted(self.label)}.")
