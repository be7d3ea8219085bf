"""The operations that move the turn on (T-1, T-5)."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from msgspec.structs import replace

from bloodied.engine.actions import RunCommand, RunTableStep
from bloodied.engine.creature import Creature
from bloodied.engine.time_actions import ChangeTurn, Elapse
from bloodied.engine.timers import TURN
from bloodied.engine.uses import Presumed, Refill
from bloodied.table.operations import ForEach, If, Plan, Say, SetScene
from bloodied.table.play import Play
from bloodied.table.table import Scene
from bloodied.table.turn_order import TurnChange

_is_dead = attrgetter("dead")


def start_of_turn(round: int) -> str:
    return f"Starts a turn, in round {round}."


def turns_to_reach_everyone(play: Play) -> int:
    """The rest of this round, and the next as far as the last creature that has already had its turn."""
    order = play.order
    had = order.had_turn(play.scene)
    return len(order.ids) - len(had) + max((order.places[id] + 1 for id in had), default=0)


def next_turn(play: Play, may_skip: int = 0) -> Plan:
    """The dead still take their turns, since some rules raise them then, but up to `may_skip` do not keep the turn."""
    following = next(play.order.still_to_act(play.scene), None)
    id = following or play.order.ids[0]
    scene = _moved_on(play, id, new_round=not following)
    announce = Say(start_of_turn(scene.round), id)

    def skip(play: Play) -> Plan:
        return next_turn(play, may_skip - 1)

    yield ForEach(ChangeTurn())
    yield from _enter(play, scene)
    if not may_skip:
        yield from (announce, *turn_of(id, play))
        return
    yield If(
        id,
        _is_dead,
        then=lambda _: (*turn_of(id, play), If(id, _is_dead, skip, otherwise=lambda _: (announce,))),
        otherwise=lambda _: (announce, *turn_of(id, play), If(id, _is_dead, skip)),
    )


def as_it_went(play: Play, turn: TurnChange) -> Plan:
    """In a correction, the turn goes to the creature that it went to, whatever has become of the order."""
    present, same_round = turn.to in play.creatures, play.scene.round == turn.round
    new_round = not same_round and (turn.new_round or (present and play.order.has_had_turn(play.scene, turn.to)))
    scene = _moved_on(play, turn.to, new_round, turn.skipped)
    yield ForEach(ChangeTurn())
    yield from _skipped_turns(play, turn.skipped_in_last_round, turn.died)
    yield from _enter(play, scene)
    yield from _skipped_turns(play, turn.skipped, turn.died)
    if present:
        yield from (Say(start_of_turn(scene.round), turn.to), *turn_of(turn.to, play))


def _skipped_turns(play: Play, ids: Sequence[str], died: Sequence[str]) -> Plan:
    """One that was skipped as dead, and is now alive, misses its turn. What is timed by that turn still runs down."""
    active = set(play.active()) if ids else set()
    anchors = {each.anchor.who for id in active for each in play.creatures[id].effects if each.anchor}
    for id in sorted((active | anchors).intersection(ids), key=ids.index):
        yield ForEach(ChangeTurn(id))
        if id in active:
            if id not in died and play.creatures[id].queue:  # Only the answer will tell whether it was dead.
                yield ForEach(RunTableStep(Presumed()), (id,))
            yield from _own_turn(id, play) if id in died else [If(id, _is_dead, partial(_own_turn, id))]
        yield ForEach(ChangeTurn())


def refilling(creature: Creature) -> Plan:
    """What follows its system's rules for the start of a turn."""
    if creature.stats.has_limits:
        yield ForEach(RunTableStep(Refill("turn")), (creature.id,))


def _own_turn(id: str, play: Play) -> Plan:
    yield ForEach(RunCommand(TURN), (id,))
    yield from refilling(play.creatures[id])


def turn_of(id: str, play: Play) -> Plan:
    yield ForEach(ChangeTurn(id))
    yield from _own_turn(id, play)


def _moved_on(play: Play, id: str, new_round: bool, skipped: Sequence[str] = ()) -> Scene:
    """The scene once that creature's turn has begun."""
    scene, order = replace(play.scene, encounter=True), play.order
    if new_round or not scene.round:
        clock = scene.clock + (play.round_seconds if scene.round else 0)
        scene = replace(order.with_new_round(scene), clock=clock)
    if id in play.creatures:
        return with_time_held(order.with_turn(scene, id, skipped))
    return with_time_held(order.with_had_turn(scene, order.had_turn(scene) | (order.places.keys() & skipped)))


def _enter(play: Play, scene: Scene) -> Plan:
    """The round that has gone by, if any, passes without turns: everyone has had theirs."""
    if scene.clock > play.scene.clock:
        yield ForEach(Elapse(scene.clock - play.scene.clock, turns=False))
    yield SetScene(scene)


def with_time_held(scene: Scene) -> Scene:
    """A fight has broken out, so time that was stopped must not run on by itself at the next answer."""
    pending = scene.pending
    return replace(scene, pending=replace(pending, held=True) if pending and pending.until > scene.clock else None)
