"""Initiative, turns and encounters."""

from collections.abc import Sequence

from msgspec.structs import replace

from bloodied.engine.timers import TURN
from bloodied.engine.verbs import Boundary
from bloodied.table import conditions
from bloodied.table.orders import BoundCommand, Encounter, Initiative, Next
from bloodied.table.play import Play
from bloodied.table.turn_order import following, had_turn, ids_in_turn_order, restarted, still_to_act, with_had_turn


def _order(play: Play) -> list[str]:
    return ids_in_turn_order(play.creatures.values())


def _ahead_of_the_turn(play: Play, order: list[str]) -> list[str]:
    scene = play.scene
    if scene.turn_begun:
        return order[: order.index(scene.turn)]
    scores = ((id, play.creatures[id].initiative) for id in order)
    return [id for id, score in scores if score is not None and (scene.vacated is None or score > scene.vacated)]


def give_initiative(play: Play, ids: Sequence[str], score: int) -> None:
    """Nobody gains or loses a turn, but one that gets its first initiative ahead of the turn waits a round."""
    unranked = {id for id in ids if play.creatures[id].initiative is None}
    had = had_turn(play.scene, _order(play)) if play.scene.round else set()
    for id in ids:
        play.change(id, initiative=score)
    if play.scene.round:
        order = _order(play)
        play.scene = with_had_turn(play.scene, order, had | unranked.intersection(_ahead_of_the_turn(play, order)))


def join_turn_order(play: Play, id: str) -> None:
    """A newcomer is last in the order. It has had no turn, even if the turn had already gone past the last."""
    if play.scene.round and not play.scene.turn:
        play.change_scene(turn=id)


def leave_turn_order(play: Play, id: str) -> None:
    scene, order = play.scene, _order(play)
    conditions.hand_on(play, id, still_to_act(scene, order), order)
    had = had_turn(scene, order) - {id}
    at = order.index(id)
    del order[at]
    if scene.turn == id:
        vacated = play.creatures[id].initiative if scene.turn_begun else scene.vacated
        scene = replace(scene, turn=next(iter(order[at:]), ""), turn_begun=False, vacated=vacated)
    play.scene = with_had_turn(scene, order, had)


def hold_passage(play: Play) -> None:
    """A fight has broken out, so kept time must not run on by itself at the next answer."""
    if pending := play.scene.pending:
        play.change_scene(pending=replace(pending, held=True) if pending.until > play.scene.clock else None)


def initiative(play: Play, order: BoundCommand, command: Initiative) -> None:
    ctx = play.narrator(order.targets[0])
    score = ctx.roll("", "Initiative", command.score) if command.score.terms else command.score.flat
    play.tell(ctx)
    give_initiative(play, order.targets, score)
    for id in order.targets:
        play.say(f"Initiative {score}.", id)


def next_turn(play: Play, order: BoundCommand, command: Next) -> None:
    ids = _order(play)
    for remaining in reversed(range(len(ids) or 1)):
        clock = play.scene.clock
        conditions.turn_ends(play)
        if play.scene.turn and play.scene.turn_begun and not play.creatures[play.scene.turn].presence.hidden:
            play.change_scene(last_visible_turn=play.scene.turn)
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


def encounter(play: Play, order: BoundCommand, command: Encounter) -> None:
    play.scene = replace(restarted(play.scene), encounter=command.edge == "start")
    conditions.turn_ends(play)
    play.say(f"The encounter {command.edge}s.")
    for id in play.creatures:
        play.act(id, Boundary())
    hold_passage(play)
