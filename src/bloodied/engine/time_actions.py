"""The actions that come to a creature unbidden: turns change, time passes, and its effects run out."""

from collections.abc import Callable

from msgspec.structs import replace

from bloodied.engine import effects
from bloodied.engine.actions import Action, RunCommand, TryCommand
from bloodied.engine.creature import Anchor, Creature, Effect, Job, TimeJob
from bloodied.engine.runner import Runner, quiet_for
from bloodied.engine.verbs import TurnEnd, command_for
from bloodied.errors import listed
from bloodied.kit import REST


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
