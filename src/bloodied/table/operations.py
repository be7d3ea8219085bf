"""The few operations that every command is planned into.

The table, corrections, the exact solver and the sampler each carry out these, and know no verb. A plan is made from
who is at the table and whose turn it is, never from a creature's state: that is what lets the solver use one plan for
every outcome. An operation that does depend on a state names the creatures that it reads.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from bloodied.engine.actions import Action, RunCommand
from bloodied.engine.creature import Creature
from bloodied.kit import Amount, Command, Dice
from bloodied.table.table import Scene

if TYPE_CHECKING:
    from bloodied.table.attacks import ActionCommands
    from bloodied.table.play import Play


def amounts_of(command: Command) -> tuple[Amount, ...]:
    amounts: list[Amount] = []

    def collect(amount: Amount) -> Amount:
        amounts.append(amount)
        return amount

    command.with_amounts(collect)
    return tuple(amounts)


def with_totals(command: Command, totals: Sequence[int], half: bool = False) -> Command:
    left = iter(totals)

    def rolled(amount: Amount) -> Amount:
        whole = Amount(next(left), amount.least, amount.dice)
        return whole.halved() if half else whole

    return command.with_amounts(rolled)


class Target(Struct, frozen=True):
    """One creature's part in an `Apply`. If `optional` it may be passed over. With no action, it has an objection."""

    id: str
    action: Action | None
    optional: bool = False
    half: bool = False
    objection: str = ""

    def given(self, totals: Sequence[int]) -> Action:
        """Its action, once the command's own dice have come to these totals."""
        action = self.action
        assert action
        if not totals or not isinstance(action, RunCommand):
            return action

        return replace(action, command=with_totals(action.command, totals, self.half))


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


class Read(Struct, frozen=True, eq=False):
    """Takes a value from one creature, and goes on with the plan for that. It changes only it and `reaches`."""

    who: str
    read: Callable[[Creature], Hashable]
    then: Callable[[Any], "Plan"]
    reaches: tuple[str, ...]


class GiveInitiative(Struct, frozen=True, eq=False):
    """The `dice`, or a plain number, serve them all. With none, each rolls its own d20."""

    ids: tuple[str, ...]
    dice: Dice | None = None
    adds_bonus: bool = True


class PlayOut(Struct, frozen=True, eq=False):
    """Turn follows turn, and each creature does as `table.tactics` says, until one side has nobody up.

    With `rounds` it also stops once the round under way and that many more are complete.
    """

    commands: "ActionCommands"
    rounds: int | None
    notes_drops: bool = False
    """The solver is to note who is other than up after any turn."""


class Say(Struct, frozen=True, eq=False):
    """A line of the explanation, about one creature or the table."""

    text: str
    who: str = ""


Operation = Apply | ForEach | PassTime | SetScene | Edit | If | Measure | Read | GiveInitiative | PlayOut | Say

Plan = Iterable[Operation]

Planner = Callable[["Play"], Plan]
