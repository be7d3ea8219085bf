"""Changing initiatives in the middle of a round."""

from collections.abc import Sequence

from bloodied.table.play import Play


def _ahead_of_the_turn(play: Play) -> list[str]:
    scene, order = play.scene, play.order
    if scene.turn_begun:
        return order.ids[: order.places[scene.turn]]
    scores = ((id, play.creatures[id].initiative) for id in order.ids)
    return [id for id, score in scores if score is not None and (scene.vacated is None or score > scene.vacated)]


def give_initiative(play: Play, ids: Sequence[str], score: int) -> None:
    """Nobody gains or loses a turn, but one that gets its first initiative ahead of the turn waits a round."""
    unranked = {id for id in ids if play.creatures[id].initiative is None}
    had = play.order.had_turn(play.scene) if play.scene.round else set()
    for id in ids:
        play.change(id, initiative=score)
    if play.scene.round:
        play.scene = play.order.with_had_turn(play.scene, had | unranked.intersection(_ahead_of_the_turn(play)))
