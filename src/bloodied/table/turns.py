"""Initiative, turns and encounters."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from msgspec.structs import replace

from bloodied.engine.steps import Boundary
from bloodied.engine.timers import TURN
from bloodied.errors import Refused
from bloodied.table import conditions
from bloodied.table.orders import Encounter, Initiative, Next, Order
from bloodied.table.play import Play
from bloodied.table.table import Scene


class Ranked(Protocol):
    @property
    def initiative(self) -> int | None: ...


R = TypeVar("R", bound=Ranked)


def in_turn_order(creatures: Iterable[R]) -> list[R]:
    """Ties keep the order added."""
    return sorted(creatures, key=lambda each: (each.initiative is None, -(each.initiative or 0)))


def following(scene: Scene, order: list[str]) -> tuple[Scene, bool]:
    """The scene at the start of the next turn, and whether a round has gone by on the way."""
    if not order:
        raise Refused("There is nobody at the table.")
    if not scene.round:
        return replace(scene, round=1, turn=order[0], turn_begun=True), False
    at = order.index(scene.turn) + scene.turn_begun if scene.turn else len(order)
    wraps = at == len(order)
    return replace(scene, round=scene.round + wraps, turn=order[at % len(order)], turn_begun=True), wraps


def turn_order(play: Play) -> list[str]:
    return [creature.id for creature in in_turn_order(play.creatures.values())]


def leave_turn_order(play: Play, id: str) -> None:
    order = [*turn_order(play), ""]
    follower = order[order.index(id) + 1]
    conditions.hand_on(play, id, follower or order[0])
    if play.scene.turn == id:
        play.change_scene(turn=follower, turn_begun=False)


def hold_passage(play: Play) -> None:
    """A fight has broken out, so kept time must not run on by itself at the next answer."""
    if passage := play.scene.passage:
        play.change_scene(passage=replace(passage, held=True) if passage.until > play.scene.clock else None)


def initiative(play: Play, order: Order, command: Initiative) -> None:
    ctx = play.narrator(order.targets[0])
    score = ctx.roll("", "Initiative", command.score) if command.score.terms else command.score.flat
    play.tell(ctx)
    for id in order.targets:
        play.change(id, initiative=score)
        play.say(f"Initiative {score}.", id)


def next_turn(play: Play, order: Order, command: Next) -> None:
    ids = turn_order(play)
    for remaining in reversed(range(len(ids) or 1)):
        clock = play.scene.clock
        conditions.turn_ends(play)
        play.scene, wraps = following(play.scene, ids)
        if wraps:
            for id in play.creatures:
                play.wait(id, clock, play.round_seconds, turns=False)
            play.change_scene(clock=clock + play.round_seconds)
            conditions.time_passed(play, clock, turns=False)
        id = play.scene.turn
        told = len(play.runner.reports)
        play.say(f"Its turn, in round {play.scene.round}.", id)
        conditions.turn_starts(play, id)
        play.act(id, TURN)
        if not (command.living and play.creatures[id].state.dead and remaining):
            break
        del play.runner.reports[told]
    hold_passage(play)


def encounter(play: Play, order: Order, command: Encounter) -> None:
    play.change_scene(encounter=command.edge == "start", round=0, turn="", turn_begun=True)
    conditions.turn_ends(play)
    play.say(f"The encounter {command.edge}s.")
    for id in play.creatures:
        play.act(id, Boundary())
    hold_passage(play)
