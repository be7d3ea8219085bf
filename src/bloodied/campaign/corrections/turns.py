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
        self._by_round: dict[int, dict[int, TurnChange]] = {}
        """This encounter's turns so far, each under the number of the entry that gave it."""
        self._renumbered = False
        """Whether rounds no longer have their recorded numbers, as after an inserted `encounter start`."""

    def _given_early(self, round: int, entry: int) -> set[str]:
        """Who has had a turn from an inserted `next`. Only those are played ahead of an entry with a lower number."""
        inserted = (turn for number, turn in self._by_round.get(round, {}).items() if number > entry)
        return {id for turn in inserted for id in (turn.to, *turn.skipped)}

    def left_to_give(self, entry: int, turn: TurnChange, play: Play, newcomers: Finder) -> TurnChange | None:
        """An entry's recorded turn, less what an inserted `next` has already given. None if that was all of it."""
        if turn.to not in play.creatures and (stand_in := newcomers.by_name.get(turn.name.casefold())):
            turn = replace(turn, to=stand_in.id)
        if turn.round == play.scene.round + 1 and not self._renumbered:  # The turn that began its round may be struck.
            turn = replace(turn, new_round=True)
        if given := self._given_early(turn.round, entry):
            skipped = tuple(id for id in turn.skipped if id not in given)
            return None if turn.to in given else replace(turn, skipped_in_last_round=(), skipped=skipped)
        if given := self._given_early(turn.round - 1, entry):
            return replace(
                turn, skipped_in_last_round=tuple(id for id in turn.skipped_in_last_round if id not in given)
            )
        return turn

    def note(self, entry: int, turn: TurnChange | None, before: Play, after: Play) -> None:
        """Takes account of an entry that has just been played."""
        if not after.scene.round:
            self._by_round = {}
        if not turn:
            return
        self._by_round.setdefault(turn.round, {})[entry] = turn
        self._renumbered = turn.round != after.scene.round
        passed = before.followed(turn.skipped)
        if 0 < before.scene.round < after.scene.round:
            order = before.order
            passed += [id for id in before.followed() if not order.has_had_turn(before.scene, id)]
        present = (before.creatures[id] for id in passed if id in before.creatures)
        self.missed.update(each.id for each in present if not each.state.dead and each.id not in turn.died)
