"""How a rest ends, for a state whose `resting` field holds the rest in progress, or None."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.kit.context import Context
from bloodied.kit.system import Timer

S = TypeVar("S", bound=Struct)
REST = "rest"
"""The id of the timer that ends a rest."""


def stop_resting(ctx: Context[Any], state: S) -> S:
    """Ends the rest with none of its benefits. Give it as the system's `interrupt`."""
    return replace(state, resting=None)


def rest_timer(seconds: int, benefits: Callable[[Any, S, Any], S] | None = None) -> Timer:
    """The timer to list while a creature rests.

    When it runs out the creature stops resting. Unless it is dead, it then gets `benefits(ctx, state, resting)`,
    where `resting` is what its `resting` field held.
    """

    def end_rest(ctx: Context[Any], state: Any) -> Any:
        after = stop_resting(ctx, state)
        return benefits(ctx, after, state.resting) if benefits and not state.dead else after

    return Timer("the end of the rest", seconds, end_rest, id=REST)
