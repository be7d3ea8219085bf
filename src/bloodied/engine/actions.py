"""Everything that can happen to one creature. The table and the solver both run these, each with its own `Runner`."""

from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine import effects
from bloodied.engine.creature import Anchor, CommandJob, Creature, Effect, Job, TimeJob
from bloodied.engine.registry import AnySystem
from bloodied.engine.runner import Runner, quiet_for
from bloodied.engine.verbs import TurnEnd, command_for, role_of
from bloodied.errors import Broken, Refused, listed, quoted
from bloodied.kit import REST, Command, Duration, Turn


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


class RunCommand(Action, frozen=True):
    """One of the creature's own system's commands. If it grants an effect, `until`, `lasts` and `by` can end that."""

    command: Command
    until: Anchor | None = None
    lasts: Duration | None = None
    by: str = ""
    even_if_dead: bool = False

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        command, system = self.command, creature.system
        verb = command.verb()
        role, label = role_of(system, verb), getattr(command, "label", "")
        if role == "dispel" and not self.even_if_dead and effects.is_only_a_condition(creature, label):
            return RemoveCondition(label).run(runner, creature, now)
        job = CommandJob(now.origin, now.clock, now.options, now.round_seconds, verb, command, self.even_if_dead)
        creature = runner.submit(creature, job)
        if system.turn_ends and isinstance(command, Turn):
            creature = replace(creature, in_turn=True)
        if role in ("effect", "dispel") and label:
            creature = effects.without(creature, label, mechanics=True)
            lasts = self.lasts or command.lasts(now.options)
            if role == "effect" and (self.until or lasts or self.by):
                effect = Effect(label, self.until, has_mechanics=True, by=self.by)
                creature = effects.with_effect(creature, effects.timed(effect, creature.id, lasts, now.round_seconds))
                if lasts and not self.until:
                    runner.say(creature, now.clock, f"{label} lasts {lasts}.")
        return effects.without_ended(creature)

    def only_command(self, system: AnySystem) -> Command | None:
        return None if self.leaves_effect(system) or role_of(system, self.command.verb()) == "dispel" else self.command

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


def _spelling(label: str, known: Iterable[str]) -> str | None:
    return next((each for each in known if each.casefold() == label.casefold()), None)


class AddCondition(Action, frozen=True):
    label: str
    until: Anchor | None
    lasts: Duration | None
    by: str = ""

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        grant = command_for(creature.system, "effect")
        if grant and (label := _spelling(self.label, creature.system.conditions)):
            action = RunCommand(grant(label=label), self.until, self.lasts, self.by, even_if_dead=True)
            return action.run(runner, effects.without(creature, label, mechanics=False), now)
        condition = effects.timed(
            Effect(self.label, self.until, by=self.by), creature.id, self.lasts, now.round_seconds
        )
        creature = effects.with_effect(creature, condition)
        runner.say(creature, now.clock, f"{self.label}{f', for {self.lasts}' if self.lasts else ''}.")
        return creature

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
        raise Refused(f"It has no condition called {quoted(self.label)}.")


def _count_down(runner: Runner, creature: Creature, now: Job, change: Callable[[Effect], Effect | None]) -> Creature:
    """Changes each of its effects. One that is changed to None ends."""
    changed = [(each, change(each)) for each in creature.effects]
    creature = replace(creature, effects=tuple(left for _, left in changed if left))
    for ended in (each for each, left in changed if not left):
        if not ended.has_mechanics:
            runner.say(creature, now.clock, f"{ended.label} ends.")
        elif dispel := command_for(creature.system, "dispel"):
            creature = TryCommand(dispel(label=ended.label), even_if_dead=True).run(runner, creature, now)
    return effects.without_ended(creature)


class Passive(Action, frozen=True):
    """It does nothing to a creature that has no effects, no timers and nothing to do on its turn."""


class ChangeTurn(Passive, frozen=True):
    """The turn under way ends, whoever's it is. Then the turn of the creature with this id starts, if one is given."""

    starting: str = ""

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        if creature.in_turn:
            creature = RunCommand(TurnEnd()).run(runner, replace(creature, in_turn=False), now)
        if not creature.effects:
            return creature
        return _count_down(runner, creature, now, lambda each: effects.after_turn_change(each, self.starting))


class EndEffectsBy(Passive, frozen=True):
    """The concentration of the creatures with these ids has ended."""

    casters: frozenset[str]

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        if not (labels := [each.label for each in creature.effects if each.by in self.casters]):
            return creature
        # The caster is not named: this creature's player reads it, and the caster may be hidden.
        runner.say(creature, now.clock, f"The concentration that held {listed(labels)} has ended.")
        return _count_down(runner, creature, now, lambda each: None if each.by in self.casters else each)


class LengthenRest(Action, frozen=True):
    """If the creature is resting, it rests this long from now."""

    seconds: int

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        timers = tuple((key, self.seconds if key == REST else left) for key, left in creature.timers)
        return replace(creature, timers=timers)


class Elapse(Passive, frozen=True):
    """Time passes. With `turns`, each full round of it is a whole turn."""

    seconds: int
    turns: bool = True

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        clock, end = now.clock, now.clock + self.seconds
        while clock < end:
            ending = effects.next_ending(creature, clock, now.round_seconds, self.turns)
            wait = TimeJob(now.origin, clock, now.options, now.round_seconds, min(end - clock, ending), self.turns)
            if creature.effects:
                creature = self._with_effects(runner, creature, wait, any_end=wait.seconds == ending)
            else:
                creature = runner.submit(creature, wait)
            clock += wait.seconds
        return creature

    def _with_effects(self, runner: Runner, creature: Creature, wait: TimeJob, any_end: bool) -> Creature:
        """No effect ends before the wait's last instant. That instant's order is the order of this function."""
        then = replace(wait, clock=wait.clock + wait.seconds, seconds=0)
        turns = then.clock // wait.round_seconds - wait.clock // wait.round_seconds if self.turns else 0
        own_start, last_part = Anchor(creature.id, turns=turns), wait
        in_stages = any_end and any(each.has_mechanics for each in creature.effects)
        if in_stages and any(each.anchor == own_start for each in creature.effects):
            creature = runner.submit(creature, replace(wait, seconds=wait.seconds - 1))
            creature = _count_down(runner, creature, then, lambda each: None if each.anchor == own_start else each)
            last_part = replace(then, clock=then.clock - 1, seconds=1)
        creature = runner.submit(creature, replace(last_part, holds="timers" if in_stages else ""))
        creature = _count_down(runner, creature, then, lambda each: effects.after_whole_turns(each, turns))
        if in_stages:
            creature = runner.submit(creature, replace(then, holds="rest"))
        creature = _count_down(runner, creature, then, lambda each: effects.after_seconds(each, wait.seconds))
        return runner.submit(creature, then) if in_stages else creature


def next_instant(creature: Creature, now: Job, turns: bool) -> int:
    """Seconds until passing time next does something to the creature, which is at least one."""
    ending = effects.next_ending(creature, now.clock, now.round_seconds, turns)
    return max(1, min(ending, quiet_for(creature, now, turns)))


class Reanchor(Passive, frozen=True):
    """Some creatures leave. What would have ended on one of their turns ends as the next one to stay starts its own."""

    leaving: frozenset[str]
    still_to_act: tuple[str, ...]
    order: tuple[str, ...]

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        if creature.id in self.leaving:
            return creature
        return replace(creature, effects=tuple(map(self._moved, creature.effects)))

    def _moved(self, effect: Effect) -> Effect:
        anchor = effect.anchor
        if not anchor or anchor.who not in self.leaving or not anchor.turns:
            return effect
        rounds = anchor.turns - (anchor.who in self.still_to_act)
        last_round = self.order if rounds else self.still_to_act
        later_in_round = [id for id in last_round[last_round.index(anchor.who) :] if id not in self.leaving]
        follower = next(id for id in (*later_in_round, *self.order) if id not in self.leaving)
        turns = (follower in self.still_to_act) + rounds + (not later_in_round)
        return replace(effect, anchor=Anchor(follower, turns=turns))
