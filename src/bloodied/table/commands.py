"""A command whose words have been given their meaning at a table, and which can be planned into operations."""

from typing import Annotated, ClassVar

from msgspec import Struct

from bloodied import limits
from bloodied.engine.actions import Action
from bloodied.engine.creature import Anchor, Settings
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid
from bloodied.kit import Command, ListOf, Percent, Text, Whole
from bloodied.kit.fields import fields_of
from bloodied.table.operations import Operation, Plan, Target
from bloodied.table.play import Play
from bloodied.table.turn_order import TurnChange


class Name(Text):
    hint = "NAME"

    def parse(self, text: str) -> str:
        if '"' in text or not text.strip(", "):
            raise Invalid("A name cannot hold a double quote, or be only commas.")
        return super().parse(text)


class Face(Whole):
    def parse(self, text: str) -> int:
        return 100 if text == "00" else super().parse(text)  # As percentile dice show it.


class Answers(ListOf[str]):
    empty = ("",)  # Here `none` is an answer like any other.


class DiceOptions(Struct, frozen=True):
    """What any command may say of its dice and decisions."""

    rolls: Annotated[
        tuple[int, ...],
        ListOf(
            "what each die shows, in the order that they are needed",
            Face(label="Die"),
            limits.COMMAND,
            label="Faces",
        ),
    ] = ()
    choose: Annotated[
        tuple[str, ...], Answers("answers to decisions, in order", Text(), limits.COMMAND, label="Answers")
    ] = ()
    chance: Annotated[int, Percent("this happens only if a d100 shows this or less", 0, 100)] = 100


DICE_OPTIONS, SETTINGS, STATS = fields_of(DiceOptions), fields_of(Settings), fields_of(StatBlock)


class PlannedCommand(Command, frozen=True):
    def plan(self, play: Play, bound: "BoundCommand") -> Plan:
        """The operations that carry it out. This must not change the table, or read any creature's state."""
        raise NotImplementedError

    def needs_turn_order(self, play: Play) -> bool:
        """Whether its plan depends on the initiatives or on whose turn it is. If not, the solver leaves those open."""
        return False


class TableCommand(PlannedCommand, frozen=True):
    """The base of the table's own verbs. The class's name is the verb, and its docstring is the help.

    The docstring's first paragraph is also shown on forms, so how to type the verb goes in a later one.
    """

    title: ClassVar[str] = ""
    """The verb on a button or a heading, if its own word would not do."""
    targeted: ClassVar[bool] = False
    """Its first word names the creatures that it is for."""
    campaign_only: ClassVar[bool] = False
    script_only: ClassVar[bool] = False
    only_looks: ClassVar[bool] = False
    """It changes nothing, so it makes no entry."""
    yields_to_systems: ClassVar[bool] = False
    """A system's own verb of the same name wins."""
    reaches_sheets: ClassVar[bool] = False
    """Its target may be a template, or with `in=` those prepared for an encounter."""
    is_answer: ClassVar[bool] = False
    """It only supplies dice or a decision, which a correction has from the log."""


class SheetsMeant(Struct, frozen=True):
    """Some of those prepared for an encounter, or with no `encounter` a template. The names are in lower case."""

    names: frozenset[str]
    optional: frozenset[str] = frozenset()
    encounter: str = ""


class BoundCommand(Struct, frozen=True):
    """`targets` are creature ids. Those that are `optional`, as a group's members are, may be passed over."""

    command: PlannedCommand
    targets: tuple[str, ...] = ()
    optional: frozenset[str] = frozenset()
    dice_options: DiceOptions = DiceOptions()
    until: Anchor | None = None
    by: str = ""
    """The id of the creature whose concentration holds the effect or the condition that it gives."""
    sheets: SheetsMeant | None = None
    """Whom it is for, if they are not at the table."""
    turn: TurnChange | None = None
    """In a correction: where the turn went when the command was first played."""
    may_lengthen: bool = True
    """False in a correction, for a rest that was first played by a release that lengthened none."""

    def plan(self, play: Play) -> list[Operation]:
        return list(self.command.plan(play, self))

    def each(self, action: Action) -> tuple[Target, ...]:
        """The same action for each of its targets."""
        return tuple(Target(id, action, id in self.optional) for id in self.targets)
