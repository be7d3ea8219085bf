"""A creature at the table: its system's state, and what is waiting to happen to it."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from bloodied import limits
from bloodied.engine.dice_supply import Throw
from bloodied.engine.initiative import RollForInitiative, TieBreak
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.reports import Appearance, Question, Standing
from bloodied.engine.stat_blocks import StatBlock
from bloodied.engine.strikes import Strike
from bloodied.engine.timers import Running
from bloodied.engine.uses import Presumed, Refill, Reset, Spend, Used
from bloodied.kit import OneOf, Routine, Text, View, YesNo

Count = Annotated[int, Meta(ge=0)]
_SEEN, _OTHER = "What players see", "Dice and your note"
_WHO_ROLLS = OneOf(
    "unless this is set, players are asked for their rolls, and all others roll automatically",
    "ask",
    "auto",
    names={"ask": "asked for", "auto": "rolled automatically"},
    group=_OTHER,
)


class Settings(Struct, frozen=True, omit_defaults=True):
    """The fields that every creature has, and that no rule reads."""

    hidden: Annotated[bool, YesNo("players are shown nothing of this creature", group=_SEEN)] = False
    revealed: Annotated[bool, YesNo("players are shown the exact numbers", group=_SEEN)] = False
    dice: Annotated[str | None, _WHO_ROLLS] = None
    alias: Annotated[str, Text("what players see in place of the name", least=0, group=_SEEN)] = ""
    note: Annotated[str, Text("the GM's own note", limits.TEXT, least=0, group=_OTHER)] = ""


class Anchor(Struct, frozen=True):
    """A moment in a creature's turns: the start, or the `end`, of the turn that is `turns` ahead."""

    who: str
    end: bool = False
    turns: Count = 1


class Effect(Struct, frozen=True, omit_defaults=True):
    """A condition, or one of the system's effects that the table times. With no anchor and no seconds it never ends."""

    label: str
    anchor: Anchor | None = None
    seconds: Count = 0
    has_mechanics: bool = field(default=False, name="effect")
    """It stands for an effect in the system's state, which the table dispels when the time is up."""
    by: str = ""
    """The id of the creature whose concentration it ends with."""
    shown: bool = False
    """Players see it."""


class Job(Struct, frozen=True, tag_field="job"):
    """Work for one creature, which may have to wait behind an open question.

    It keeps the options that were in force when it was entered, so that a question does not change while it is open.
    """

    origin: int
    clock: int
    options: Any
    round_seconds: Annotated[int, Meta(ge=1)]


class CommandJob(Job, frozen=True, tag="act", omit_defaults=True):
    """Runs the rule for one command."""

    verb: str
    command: Any
    even_if_dead: bool = False
    strike: Strike | None = None
    """If the command comes of an action, the attack roll or the save that stands before it."""


TableStep = Spend | Reset | Refill | RollForInitiative | Presumed


class TableJob(Job, frozen=True, tag="table"):
    """Changes what the table keeps for the creature, and not its system's state."""

    step: TableStep


class TimeJob(Job, frozen=True, tag="wait", omit_defaults=True):
    """Lets time pass, with a turn for each full round if `turns`. `turn_due` is set while one is still to be run."""

    seconds: Count
    turns: bool
    turn_due: bool = False
    holds: Literal["", "rest", "timers"] = ""
    """What it leaves for the next job, of the things that are due at its last instant."""
    refill_due: bool = False
    """A turn has been run, and what it refills has not."""


AnyJob = CommandJob | TimeJob | TableJob


class PostponedRoll(Struct, frozen=True):
    """The open question of a timer that can wait. It is `overdue`, and stops time, once that timer is due again."""

    timer: str
    origin: int
    question: Question
    overdue: bool = False


def is_initiative_roll(job: AnyJob) -> bool:
    return isinstance(job, TableJob) and isinstance(job.step, RollForInitiative)


def appearance(view: View, player: bool, settings: Settings) -> Appearance:
    return Appearance(view.looks, view.lasting, player, settings.hidden, settings.revealed, settings.alias)


def entry_that_added(id: str) -> str:
    """A creature's id is that entry's number, a dot, and its count among those that the entry added.

    One that was prepared has the id of its preparation in place of the count, so no correction to another moves it.
    """
    return id.partition(".")[0]


def added_with(id: str) -> str:
    """This is the same for all those that came of one `add`."""
    return id.rpartition(".")[0]


def added_by(entry: int, ids: Iterable[str]) -> int:
    """The highest count that this entry has used."""
    prefix = f"{entry}."
    counts = (id.removeprefix(prefix) for id in ids if id.startswith(prefix))
    return max((int(count) for count in counts if count.isdecimal()), default=0)


class Creature(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    place: int
    """Its place in the order added."""
    system_id: str
    state: Any
    timers: Running = ()
    settings: Settings = field(default=Settings(), name="presence")
    initiative: int | None = None
    effects: tuple[Effect, ...] = field(default=(), name="conditions")
    routine: Any = None
    queue: tuple[AnyJob, ...] = ()
    """Empty unless a question is open: then the step that asked it, and all that has come since."""
    question: Question | None = None
    """The question that its queue waits for."""
    postponed: PostponedRoll | None = None
    kept: tuple[Throw, ...] = ()
    """Dice already rolled for the steps in its queue."""
    rolled: int = 0
    """How many faces it has rolled by itself."""
    first_name: str = ""
    """The name that it was added under, once it has been renamed."""
    throws: int = 0
    """How many dice and decisions its finished steps have used, whoever supplied them."""
    in_turn: bool = False
    """Its turn has started, and its system has a rule for when that ends."""
    version: int = 1
    """The version of its system that wrote its state."""
    stats: StatBlock = StatBlock()
    used: tuple[Used, ...] = ()
    tie: TieBreak | None = None
    """Set if the GM has put it before or after another creature."""

    @property
    def system(self) -> AnySystem:
        return system_named(self.system_id)

    @property
    def is_marker(self) -> bool:
        return not self.system_id

    @property
    def dead(self) -> bool:
        return bool(self.state.dead)

    @property
    def tie_break(self) -> TieBreak:
        return self.tie or TieBreak(-self.stats.initiative_bonus, self.place)

    @property
    def known_as(self) -> str:
        return self.settings.alias or self.name

    @property
    def name_for_players(self) -> str:
        """It is empty if the creature is hidden."""
        return "" if self.settings.hidden else self.known_as

    @property
    def initiatives_owed(self) -> list[int]:
        """The entries that asked for them."""
        return [job.origin for job in self.queue if is_initiative_roll(job)]

    @property
    def owes_initiative(self) -> bool:
        return bool(self.initiatives_owed)

    @property
    def open_question(self) -> Question | None:
        """The question that an answer would go to."""
        return self.question or (self.postponed.question if self.postponed else None)

    @property
    def stops_time(self) -> bool:
        return bool(self.question or (self.postponed and self.postponed.overdue))

    @property
    def origins(self) -> list[int]:
        """The entries whose dice it has still to roll."""
        return [each.origin for each in (*self.queue, self.postponed) if each]

    @property
    def casters(self) -> set[str]:
        """The ids of those whose concentration holds any of its effects."""
        return {each.by for each in self.effects if each.by}

    @property
    def day(self) -> Routine:
        routine: Routine = self.routine or self.system.routine()
        return routine

    @property
    def player(self) -> bool:
        return bool(self.state.sheet.player)

    @property
    def asks(self) -> bool:
        return self.settings.dice == "ask" if self.settings.dice else self.player

    @property
    def added_as(self) -> str:
        return self.first_name or self.name

    @property
    def appearance(self) -> Appearance:
        return appearance(self.system.view(self.state), self.player, self.settings)

    @property
    def standing(self) -> Standing:
        return Standing(self.state.hp, self.state.max_hp, self.state.status, self.state.conscious)
