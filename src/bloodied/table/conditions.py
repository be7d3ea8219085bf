"""Named conditions, and effects that end on someone's turn. No rule reads them: the table only keeps their time."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import Anchor, Effect
from bloodied.engine.timers import NEVER, to_next_round
from bloodied.engine.verbs import typed_verbs
from bloodied.errors import Refused, quoted
from bloodied.table.orders import BoundCommand, Condition
from bloodied.table.play import Play


def _others(play: Play, id: str, label: str, effect: bool) -> tuple[Effect, ...]:
    held = play.creatures[id].conditions
    return tuple(each for each in held if (each.label.casefold(), each.effect) != (label.casefold(), effect))


def _attach(play: Play, id: str, new: Effect) -> None:
    others = _others(play, id, new.label, new.effect)
    if len(others) >= limits.LIST:
        raise Refused(f"A creature bears at most {limits.LIST} conditions.")
    play.change(id, conditions=(*others, new))


def _take_off(play: Play, order: BoundCommand, label: str) -> None:
    bearers = [id for id in order.targets if _others(play, id, label, False) != play.creatures[id].conditions]
    for id in order.targets:
        if id not in bearers and (id not in order.optional or not bearers):
            raise Refused(f"{play.creatures[id].name} has no condition called {quoted(label)}.")
    for id in bearers:
        play.change(id, conditions=_others(play, id, label, False))
        play.say(f"No longer {label}.", id)


def condition(play: Play, order: BoundCommand, command: Condition) -> None:
    if command.off:
        _take_off(play, order, command.label)
        return
    lasts = command.for_
    for id in order.targets:
        by_rounds = Anchor(id, end=True, turns=lasts.rounds) if lasts and not lasts.seconds else None
        seconds = lasts.total(play.round_seconds) if lasts and lasts.seconds else 0
        _attach(play, id, Effect(command.label, order.until or by_rounds, seconds))
        play.say(f"{command.label}{f', for {lasts}' if lasts else ''}.", id)


def anchor_effect(play: Play, id: str, label: str, until: Anchor | None) -> None:
    """An effect that is granted again, or dispelled, forgets its old anchor."""
    if until:
        _attach(play, id, Effect(label, until, effect=True))
    elif play.creatures[id].conditions:
        play.change(id, conditions=_others(play, id, label, True))


def _wear(play: Play, change: Callable[[Effect], Effect | None]) -> None:
    """Changes every condition at the table. None ends it."""
    for id, creature in play.creatures.items():
        if not creature.conditions:
            continue
        after = [change(each) for each in creature.conditions]
        play.change(id, conditions=tuple(each for each in after if each))
        for ended in (each for each, left in zip(creature.conditions, after, strict=True) if not left):
            if ended.effect:
                with suppress(Refused):  # It may have run out by itself.
                    play.act(id, typed_verbs(creature.system)["dispel"](label=ended.label))
            else:
                play.say(f"{ended.label} ends.", id)


def _after_turns(each: Effect, turns: int, whole: bool) -> Effect | None:
    """Once its anchor has begun that many more turns, and if `whole` finished them."""
    assert each.anchor
    left = each.anchor.turns - turns
    if left <= 0 and (whole or not each.anchor.end):
        return None
    return replace(each, anchor=replace(each.anchor, turns=left))


def turn_ends(play: Play) -> None:
    _wear(play, lambda each: None if each.anchor and not each.anchor.turns else each)


def turn_starts(play: Play, id: str) -> None:
    turn_ends(play)
    _wear(play, lambda each: _after_turns(each, 1, False) if each.anchor and each.anchor.who == id else each)


def next_ending(play: Play) -> int:
    """Seconds until passing time ends a condition."""
    first_turn = to_next_round(play.scene.clock, play.round_seconds)
    soonest = NEVER
    for each in (each for creature in play.creatures.values() for each in creature.conditions):
        if each.anchor:
            soonest = min(soonest, first_turn + (each.anchor.turns - 1) * play.round_seconds)
        elif each.seconds:
            soonest = min(soonest, each.seconds)
    return soonest


def time_passed(play: Play, since: int, turns: bool) -> None:
    """With `turns`, each full round was a whole turn for everyone."""
    seconds = play.scene.clock - since
    rounds = play.scene.clock // play.round_seconds - since // play.round_seconds

    def older(each: Effect) -> Effect | None:
        if each.anchor:
            return _after_turns(each, rounds, True) if turns and rounds else each
        if not each.seconds:
            return each
        return replace(each, seconds=each.seconds - seconds) if each.seconds > seconds else None

    _wear(play, older)


def hand_on(play: Play, leaving: str, still_to_act: list[str], order: list[str]) -> None:
    """What waited for a creature that leaves now ends where its turn would have been: as its follower's starts."""

    def moved(each: Effect) -> Effect:
        if not each.anchor or each.anchor.who != leaving or not each.anchor.turns:
            return each
        coming = still_to_act + order * (each.anchor.turns + 1)
        its_turns = [at for at, id in enumerate(coming) if id == leaving]
        *before, follower = coming[: its_turns[each.anchor.turns - 1] + 2]
        return replace(each, anchor=Anchor(follower, turns=before.count(follower) + 1))

    play.change(leaving, conditions=())
    _wear(play, moved)
