"""The few operations that every command is planned into.

The table, corrections, the exact solver and the sampler each carry out these, and know no verb. A plan is made from
who is at the table and whose turn it is, never from a creature's state: that is what lets the solver use one plan for
every outcome. An operation that does depend on a state names the creatures that it reads.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.actions import Action, RunCommand
from bloodied.engine.creature import Creature
from bloodied.kit import Amount
from bloodied.table.table import Scene

if TYPE_CHECKING:
    from bloodied.table.play import Play


class Target(Struct, frozen=True):
    """One creature's part in an `Apply`. If `optional` it may be passed over. With no action, it has an objection."""

    id: str
    action: Action | None
    optional: bool = False
    half: bool = False
    objection: str = ""

    def given(self, totals: Sequence[int]) -> Action:
        """Its action, once the command's own dice have come to these totals."""
        action, left, divisor = self.action, iter(totals), 2 if self.half else 1
        assert action
        if not totals or not isinstance(action, RunCommand):
            return action

        def rolled(amount: Amount) -> Amount:
            return Amount(next(left) // divisor, amount.least // divisor, amount.dice)

        return replace(action, command=action.command.with_amounts(rolled))


class Apply(Struct, frozen=True, eq=False):
    """Rolls the amounts once, and then each target takes its action. It reads and writes only its targets.

    The whole command is refused if a target that is not optional refuses, or if every target does.
    """

    targets: tuple[Target, ...]
    amounts: tuple[Amount, ...] = ()
    may_miss_all: bool = False
    """The command goes on even if every target refuses."""
    is_rest: bool = False
    edits_sheets: bool = False


class ForEach(Struct, frozen=True, eq=False):
    """A turn, passing time or the like happens to each of these creatures, or to everyone, independently.

    An `Elapse` also moves the clock. A system that `never_refuses_time` has promised to refuse none of these.
    """

    action: Action
    only: tuple[str, ...] | None = None


class PassTime(Struct, frozen=True, eq=False):
    """Time passes for everyone, who may be following their routines. `table.time.stages` breaks it into `ForEach`s.

    In a campaign it stops for a player's roll or death, and the remainder is kept.
    """

    seconds: int
    routines: bool = False


class SetScene(Struct, frozen=True, eq=False):
    """Replaces the scene, as when the turn moves on."""

    scene: Scene


class Edit(Struct, frozen=True, eq=False):
    """Any other change to the table: who is at it, their names and initiatives, the options or the templates.

    The function may roll dice. It may read or change the state of no creature but new ones and those in `reads`.
    """

    function: Callable[["Play"], None]
    reads: tuple[str, ...] = ()


class If(Struct, frozen=True, eq=False):
    """Tests one creature's state. The chosen branch is planned from the table as it is by then."""

    who: str
    test: Callable[[Any], bool]
    then: "Planner"
    otherwise: "Planner" = lambda play: ()


class Measure(Struct, frozen=True, eq=False):
    """Takes a number from each of these creatures, and goes on with the plan for the highest.

    The usual number is 0. With any other, `then` may refuse or let more time pass, but reaches the same creatures.
    """

    ids: tuple[str, ...]
    measure: Callable[[Creature], int]
    then: Callable[[int], "Plan"]


class Say(Struct, frozen=True, eq=False):
    """A line of the explanation, about one creature or the table."""

    text: str
    who: str = ""


Operation = Apply | ForEach | PassTime | SetScene | Edit | If | Measure | Say

Plan = Iterable[Operation]

Planner = Callable[["Play"], Plan]
