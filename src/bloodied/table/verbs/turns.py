"""Initiative, turns and encounters."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Annotated

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.actions import RunCommand
from bloodied.engine.time_actions import ChangeTurn, Elapse
from bloodied.engine.timers import TURN
from bloodied.engine.verbs import Boundary
from bloodied.errors import Refused
from bloodied.kit import DiceToRoll, OneOf, YesNo
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.initiative import give_initiative
from bloodied.table.operations import Edit, ForEach, If, Plan, Say, SetScene
from bloodied.table.play import Play
from bloodied.table.table import Scene
from bloodied.table.turn_order import TurnChange, restarted

_is_dead = attrgetter("dead")


class Initiative(TableCommand, frozen=True):
    """Gives its place in the turn order. The highest goes first, and those with none go last."""

    targeted = True

    score: Annotated[Dice, DiceToRoll("a number, or dice that are rolled once for all the targets", positional=True)]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(partial(self._give, bound.targets))

    def _give(self, ids: Sequence[str], play: Play) -> None:
        ctx = play.narrator(ids[0])
        score = ctx.roll("", "Initiative", self.score) if self.score.terms else self.score.flat
        play.tell(ctx)
        give_initiative(play, ids, score)
        for id in ids:
            play.say(f"Initiative {score}.", id)


class Next(TableCommand, frozen=True):
    """Gives the turn to the first creature that has not had one this round. A new round moves the clock."""

    living: Annotated[bool, YesNo("goes straight past the dead")] = False

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if bound.turn:
            return _as_it_went(play, bound.turn)
        if not play.creatures:
            raise Refused("There is nobody at the table.")
        return _next_turn(play, may_skip=_turns_to_reach_everyone(play) - 1 if self.living else 0)


def _turns_to_reach_everyone(play: Play) -> int:
    """The rest of this round, and the next as far as the last creature that has already had its turn."""
    order = play.order
    had = order.had_turn(play.scene)
    return len(order.ids) - len(had) + max((order.places[id] + 1 for id in had), default=0)


def _next_turn(play: Play, may_skip: int) -> Plan:
    """The dead still take their turns, since some rules raise them then, but up to `may_skip` do not keep the turn."""
    following = next(play.order.still_to_act(play.scene), None)
    id = following or play.order.ids[0]
    scene = _moved_on(play, id, new_round=not following)
    announce = Say(f"Its turn, in round {scene.round}.", id)

    def skip(play: Play) -> Plan:
        return _next_turn(play, may_skip - 1)

    yield ForEach(ChangeTurn())
    yield from _enter(play, scene)
    if not may_skip:
        yield from (announce, *_turn_of(id))
        return
    yield If(
        id,
        _is_dead,
        then=lambda _: (*_turn_of(id), If(id, _is_dead, skip, otherwise=lambda _: (announce,))),
        otherwise=lambda _: (announce, *_turn_of(id), If(id, _is_dead, skip)),
    )


def _as_it_went(play: Play, turn: TurnChange) -> Plan:
    """In a correction, the turn goes to the creature that it went to, whatever has become of the order."""
    present, same_round = turn.to in play.creatures, play.scene.round == turn.round
    new_round = not same_round and (turn.new_round or (present and play.order.has_had_turn(play.scene, turn.to)))
    scene = _moved_on(play, turn.to, new_round, turn.skipped_in_last_round, turn.skipped)
    yield ForEach(ChangeTurn())
    yield from _skipped_turns(play, turn.skipped_in_last_round, turn.died)
    yield from _enter(play, scene)
    yield from _skipped_turns(play, turn.skipped, turn.died)
    if present:
        yield from (Say(f"Its turn, in round {scene.round}.", turn.to), *_turn_of(turn.to))


def _skipped_turns(play: Play, ids: Sequence[str], died: Sequence[str]) -> Plan:
    """One that was skipped as dead, and is now alive, misses its turn. What is timed by that turn still runs down."""
    active = set(play.active()) if ids else set()
    anchors = {each.anchor.who for id in active for each in play.creatures[id].effects if each.anchor}
    for id in sorted((active | anchors).intersection(ids), key=ids.index):
        yield ForEach(ChangeTurn(id))
        if id in active:
            yield from _own_turn(id) if id in died else [If(id, _is_dead, partial(_own_turn, id))]
        yield ForEach(ChangeTurn())


def _own_turn(id: str, play: Play | None = None) -> Plan:
    yield ForEach(RunCommand(TURN), (id,))


def _turn_of(id: str) -> Plan:
    yield ForEach(ChangeTurn(id))
    yield from _own_turn(id)


def _moved_on(
    play: Play, id: str, new_round: bool, skipped_in_last_round: Sequence[str] = (), skipped: Sequence[str] = ()
) -> Scene:
    """The scene once that creature's turn has begun."""
    scene, order = play.scene, play.order
    holder = [scene.turn] if scene.turn_begun else []
    visible = _last_visible(play, (*holder, *skipped_in_last_round, *skipped))
    scene = replace(scene, last_visible_turn=visible or scene.last_visible_turn)
    if new_round or not scene.round:
        clock = scene.clock + (play.round_seconds if scene.round else 0)
        scene = replace(order.with_new_round(scene), clock=clock)
    if id in play.creatures:
        return _with_time_held(order.with_turn(scene, id, skipped))
    return _with_time_held(order.with_had_turn(scene, order.had_turn(scene) | (order.places.keys() & skipped)))


def _last_visible(play: Play, ids: Iterable[str]) -> str:
    present = (play.creatures[id] for id in reversed(list(ids)) if id in play.creatures)
    return next((creature.id for creature in present if not creature.settings.hidden), "")


def _enter(play: Play, scene: Scene) -> Plan:
    """The round that has gone by, if any, passes without turns: everyone has had theirs."""
    if scene.clock > play.scene.clock:
        yield ForEach(Elapse(scene.clock - play.scene.clock, turns=False))
    yield SetScene(scene)


def _with_time_held(scene: Scene) -> Scene:
    """A fight has broken out, so time that was stopped must not run on by itself at the next answer."""
    pending = scene.pending
    return replace(scene, pending=replace(pending, held=True) if pending and pending.until > scene.clock else None)


class Encounter(TableCommand, frozen=True):
    """An encounter boundary. The turn order starts again from the top."""

    edge: Annotated[str, OneOf("which boundary", "start", "end", positional=True)]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield SetScene(_with_time_held(replace(restarted(play.scene), encounter=self.edge == "start")))
        yield ForEach(ChangeTurn())
        yield Say(f"The encounter {self.edge}s.")
        yield ForEach(RunCommand(Boundary()))
