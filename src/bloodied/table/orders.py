"""The typed commands that are the table's own, and an order: one of them, ready to be carried out."""

from typing import Annotated, Any

from msgspec import Struct

from bloodied import limits
from bloodied.dice import Dice
from bloodied.engine.creature import Anchor, Creature, Settings
from bloodied.errors import Invalid
from bloodied.kit import (
    Command,
    DiceToRoll,
    Duration,
    Kind,
    Lasting,
    ListOf,
    OneOf,
    Pair,
    Percent,
    Text,
    Whole,
    Word,
    YesNo,
)
from bloodied.kit.fields import fields_of


class Name(Text):
    hint = "NAME"

    def parse(self, text: str) -> str:
        if '"' in text or not text.strip(", "):
            raise Invalid("A name cannot hold a double quote, or be only commas: it could not be typed.")
        return super().parse(text)


class Verbatim(Kind[str]):
    def parse(self, text: str) -> str:
        return text


class Face(Whole):
    def parse(self, text: str) -> int:
        return 100 if text == "00" else super().parse(text)  # As percentile dice show it.


class Answers(ListOf[str]):
    empty = ("",)  # Here `none` is an answer like any other.


class DiceOptions(Struct, frozen=True):
    """What any command may say of its dice and decisions."""

    rolls: Annotated[tuple[int, ...], ListOf("faces, in the order that they are needed", Face(), limits.COMMAND)] = ()
    choose: Annotated[tuple[str, ...], Answers("answers to decisions, in order", Text(), limits.COMMAND)] = ()
    chance: Annotated[int, Percent("it happens only if a d100 shows this or less", 0, 100)] = 100


DICE_OPTIONS, SETTINGS = fields_of(DiceOptions), fields_of(Settings)


class BoundCommand(Struct, frozen=True):
    """`targets` are creature ids. Those that are `optional` came from a group, and may be passed over."""

    command: Command
    targets: tuple[str, ...] = ()
    optional: frozenset[str] = frozenset()
    dice_options: DiceOptions = DiceOptions()
    until: Anchor | None = None


class Aim(Struct, frozen=True):
    """A system's command for one creature, or why it has none."""

    command: Command | None
    half: bool = False
    objection: str = ""


class Apply(Command, frozen=True):
    """A command of the targets' own systems, with one aim for each target."""

    aims: tuple[Aim, ...]


class System(Command, frozen=True):
    """Chooses the rule system for creatures added from here on."""

    id: Annotated[str, Word("the system", positional=True)]


class Option(Command, frozen=True):
    """Changes rulings from here on. Takes KEY=VALUE for each option."""

    changes: tuple[tuple[str, str], ...] = ()


class Add(Command, frozen=True):
    """Adds a creature. Takes KEY=VALUE for each field of its sheet; hp may be dice, rolled for each."""

    name: Annotated[str, Name("what it is called", positional=True)]
    count: Annotated[int | None, Whole("adds this many, numbered", 1, limits.COUNT)] = None
    from_: Annotated[int, Whole("the first number, for a second wave", 1)] = 1
    system: Annotated[str, Word("its rule system, if not the chosen one")] = ""
    like: Annotated[str, Name("the template to start from, or none; else the one with its name")] = ""
    now: Annotated[
        tuple[tuple[str, str], ...], ListOf("stored facts, if it arrives hurt: hp:4", Pair(Text()), 1000)
    ] = ()
    saved_state: Annotated[str, Verbatim("a roster's cell of that name, which an export wrote")] = ""
    presence: Settings = Settings()
    sheet: tuple[tuple[str, Any], ...] = ()
    hp_dice: Dice | None = None
    saved: Creature | None = None
    """What `saved_state` holds. It takes the place of a sheet."""


class Template(Command, frozen=True):
    """Puts a sheet in the bestiary, for `add` to start from. Takes KEY=VALUE as `add` does."""

    name: Annotated[str, Name("what it is called", positional=True)]
    fields: tuple[tuple[str, str], ...] = ()
    trial: Add | None = None


class Save(Command, frozen=True):
    """Puts its sheet in the bestiary, as a template."""

    as_: Annotated[str, Name("the template's name; else its own, less any number")] = ""


class Forget(Command, frozen=True):
    """Takes a template out of the bestiary."""

    name: Annotated[str, Name("the template", positional=True)]


class Remove(Command, frozen=True):
    """Takes it off the table."""


class Set(Command, frozen=True):
    """The GM's override. Takes KEY=VALUE for each sheet field or stored fact; max-hp is the sheet's hp."""

    name: Annotated[str | None, Name("a new name")] = None
    presence: tuple[tuple[str, Any], ...] = ()
    changes: tuple[tuple[str, str], ...] = ()


class Initiative(Command, frozen=True):
    """Gives its place in the turn order. The highest goes first, and those with none go last."""

    score: Annotated[Dice, DiceToRoll("a number, or dice that are rolled once for all the targets", positional=True)]


class Next(Command, frozen=True):
    """Gives the turn to the first creature that has not had one this round. A new round moves the clock."""

    living: Annotated[bool, YesNo("goes straight past the dead")] = False


class Encounter(Command, frozen=True):
    """An encounter boundary. The turn order starts again from the top."""

    edge: Annotated[str, OneOf("which boundary", "start", "end", positional=True)]


class Pass(Command, frozen=True):
    """Time passes for everyone. Each full round is a turn for each creature."""

    duration: Annotated[Duration, Lasting("how long", positional=True)]


class Days(Command, frozen=True):
    """Whole days pass, and each creature spends them by its routine."""

    count: Annotated[int, Whole("how many days", 1, limits.DAYS, positional=True)] = 1


class Routine(Command, frozen=True):
    """Sets how it spends each day, and remembers it. Takes KEY=VALUE for each of its system's routine fields."""

    changes: tuple[tuple[str, str], ...] = ()


class Condition(Command, frozen=True):
    """Puts a named condition on it, as a reminder. One with the same name is replaced."""

    label: Annotated[str, Text("the condition's name", positional=True)]
    for_: Annotated[Duration | None, Lasting("how long; each round is a whole turn of the bearer's")] = None
    off: Annotated[bool, YesNo("takes it off instead")] = False

    def __post_init__(self) -> None:
        if self.for_ == Duration():
            raise Invalid("A condition must last some time. Leave out for= to keep it until it is taken off.")


class Resume(Command, frozen=True):
    """Lets the rest of the time pass, after it stopped."""

    auto: Annotated[bool, YesNo("rolls for the players, to the end of that time")] = False


class Abandon(Command, frozen=True):
    """Drops the time that was still to pass, and breaks off any rest."""


class Roll(Command, frozen=True):
    """Answers an open roll."""

    faces: Annotated[tuple[int, ...], ListOf("the faces, one for each die", Face(), limits.DICE, positional=True)] = ()
    call: Annotated[str, OneOf("a plain result, or have it rolled", "pass", "fail", "auto", positional=True)] = ""
    bonus: Annotated[Dice, DiceToRoll("a situational bonus on a check: 2, or dice such as 1d4 or -1d4")] = Dice()
    total: Annotated[int | None, Whole("a check's total, already added up")] = None


class Choose(Command, frozen=True):
    """Answers an open decision."""

    answer: Annotated[str, Text("one of the answers on offer", positional=True)]
