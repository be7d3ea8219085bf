"""Turns in a replay. Each `next` goes to the creature that it went to, and nobody gets the same turn twice."""

from collections import Counter

from msgspec.structs import replace

from bloodied.language.targets import Finder
from bloodied.table.play import Play
from bloodied.table.turn_order import TurnChange


class ReplayedTurns:
    def __init__(self) -> None:
        self.missed: Counter[str] = Counter()
        """By creature id, how many turns went by without it while it was alive."""
        self._this_round: dict[int, TurnChange] = {}
        """By the number of the entry that gave each."""

    def left_to_give(self, entry: int, turn: TurnChange, play: Play, newcomers: Finder) -> TurnChange | None:
        """An entry's recorded turn, less what an inserted `next` has already given. None if that was all of it."""
        if turn.to not in play.creatures and (stand_in := newcomers.by_name.get(turn.name.casefold())):
            turn = replace(turn, to=stand_in.id)
        # Only an inserted command is played ahead of one with a lower number.
        inserted = (each for number, each in self._this_round.items() if number > entry)
        if not (given := {id for each in inserted for id in (each.to, *each.skipped)}):
            return turn

        def not_given(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(id for id in ids if id not in given)

        if turn.round != play.scene.round:
            return replace(turn, skipped_in_last_round=not_given(turn.skipped_in_last_round))
        return None if turn.to in given else replace(turn, skipped_in_last_round=(), skipped=not_given(turn.skipped))

    def note(self, entry: int, turn: TurnChange | None, before: Play, after: Play) -> None:
        """Takes account of an entry that has just been played."""
        if before.scene.round != after.scene.round:
            self._this_round = {}
        if not turn:
            return
        self._this_round[entry] = turn
        passed = before.followed(turn.skipped)
        if 0 < before.scene.round < after.scene.round:
            order = before.order
            passed += [id for id in before.followed() if not order.has_had_turn(before.scene, id)]
        present = (before.creatures[id] for id in passed if id in before.creatures)
        self.missed.update(each.id for each in present if not each.state.dead and each.id not in turn.died)
