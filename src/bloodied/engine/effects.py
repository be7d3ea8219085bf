"""The time that a creature's effects have left. A condition is an effect with no mechanics, and is timed the same."""

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import Anchor, Creature, Effect
from bloodied.engine.timers import NEVER, to_next_round
from bloodied.errors import Refused
from bloodied.kit import Duration


def timed(effect: Effect, bearer: str, lasts: Duration | None, round_seconds: int) -> Effect:
    """A duration of whole rounds is counted in the bearer's turns, and any other on the clock. An anchor wins."""
    if effect.anchor or not lasts:
        return effect
    if lasts.seconds:
        return replace(effect, seconds=lasts.total(round_seconds))
    return replace(effect, anchor=Anchor(bearer, end=True, turns=lasts.rounds))


def without(creature: Creature, label: str, mechanics: bool) -> Creature:
    key = label.casefold(), mechanics
    others = tuple(each for each in creature.effects if (each.label.casefold(), each.has_mechanics) != key)
    return replace(creature, effects=others)


def is_only_a_condition(creature: Creature, label: str) -> bool:
    """Whether it bears a condition with that label, and none of its system's effects has it too."""
    listed = creature.system.effects
    if not listed or label.casefold() in map(str.casefold, listed(creature.state)):
        return False
    return without(creature, label, mechanics=False).effects != creature.effects


def with_effect(creature: Creature, new: Effect) -> Creature:
    """It replaces any with the same label."""
    others = without(creature, new.label, new.has_mechanics).effects
    if len(others) >= limits.LIST:
        raise Refused(f"A creature bears at most {limits.LIST} conditions.")
    return replace(creature, effects=(*others, new))


def without_ended(creature: Creature) -> Creature:
    """Stops timing the effects that its rules have ended. While commands wait, one of them may be yet to begin."""
    if not creature.effects or creature.queue or not (listed := creature.system.effects):
        return creature
    borne = {label.casefold() for label in listed(creature.state)}
    left = tuple(each for each in creature.effects if not each.has_mechanics or each.label.casefold() in borne)
    return replace(creature, effects=left)


def _after_turns(effect: Effect, anchor: Anchor, turns: int, finished: bool) -> Effect | None:
    left = anchor.turns - turns
    if left <= 0 and (finished or not anchor.end):
        return None
    return replace(effect, anchor=replace(anchor, turns=left))


def after_turn_change(effect: Effect, starting: str) -> Effect | None:
    """The effect once the turn under way has ended and that creature's has started, or None if it is over."""
    anchor = effect.anchor
    if anchor and not anchor.turns:
        return None
    return _after_turns(effect, anchor, 1, finished=False) if anchor and anchor.who == starting else effect


def after_whole_turns(effect: Effect, turns: int) -> Effect | None:
    """The effect once everyone has had that many whole turns, or None if it is over."""
    return _after_turns(effect, effect.anchor, turns, finished=True) if effect.anchor and turns else effect


def after_seconds(effect: Effect, seconds: int) -> Effect | None:
    if not effect.seconds:
        return effect
    return replace(effect, seconds=effect.seconds - seconds) if effect.seconds > seconds else None


def next_ending(creature: Creature, clock: int, round_seconds: int, turns: bool) -> int:
    """Seconds until passing time ends one of its effects."""
    soonest = NEVER
    for each in creature.effects:
        if each.anchor and turns:
            later_turns = max(0, each.anchor.turns - 1)
            soonest = min(soonest, to_next_round(clock, round_seconds) + later_turns * round_seconds)
        elif each.seconds:
            soonest = min(soonest, each.seconds)
    return soonest
