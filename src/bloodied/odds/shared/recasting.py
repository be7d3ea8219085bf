"""What a change to the roster does to a frame, and to the bodies in its slots."""

from collections.abc import Sequence
from typing import NamedTuple

from bloodied.odds.shared.budget import CREATURE, TABLE
from bloodied.odds.shared.contexts import Forks
from bloodied.odds.shared.frames import Frame, Frames
from bloodied.odds.shared.playing import EveryFace, Playing, attempt
from bloodied.odds.shared.weights import Mass


class Recast(NamedTuple):
    """A new frame. Each of its `slots` is the old slot's number in a tuple of one, or else a new body."""

    frame: Frame
    slots: tuple[tuple[int] | int, ...]

    def bodies(self, before: Sequence[int]) -> list[int]:
        return [before[slot[0]] if isinstance(slot, tuple) else slot for slot in self.slots]


def recastings(frames: Frames, forks: Forks, frame: Frame, playing: Playing) -> tuple[int, dict[Recast | None, int]]:
    """Every outcome of a roster order. None is its refusal."""
    mass: Mass[Recast | None] = Mass()
    source = EveryFace(forks, frames)
    for table, weight, over in forks.outcomes(lambda: attempt(playing, frame.table, source), TABLE):
        forks.budget.spend(CREATURE * len((table or frame.table).creatures))
        if table is None:
            mass.add(None, weight, over)
            continue
        after = frames.frame(table)
        slots = (
            (frame.slots[id],) if id in frame.slots else frames.bodies.number(table.creatures[id].state)
            for id in after.slots
        )
        mass.add(Recast(after, tuple(slots)), weight, over)
    return mass.row()
