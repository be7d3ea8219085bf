"""Asks a system why a creature does not heal."""

from typing import Any

from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import AnySystem
from bloodied.engine.reports import Note
from bloodied.kit import Routine


def why_not_healing(
    system: AnySystem, state: Any, routine: Routine | None, options: Any, round_seconds: int
) -> tuple[Note, ...]:
    if state.dead:
        return ()
    ctx = Narrator.without_dice(options, round_seconds)
    system.why_not_healing(ctx, state, routine)
    return tuple(ctx.notes)
