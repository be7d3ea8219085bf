"""The table as one immutable value."""

from typing import Annotated, Any

from msgspec import Struct, field

from bloodied.engine.creature import Creature, Settings
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.kit import DAY, Whole


class TableOptions(Struct, frozen=True):
    round_seconds: Annotated[int, Whole("how far a round moves the clock", 1, DAY, label="Seconds in a round")] = 6


class PendingTime(Struct, frozen=True):
    """Time that is still to pass. It goes on by itself once every roll is in, unless it is `held` for the GM."""

    began: int
    until: int
    held: bool = False
    routine_until: int = 0
    """Up to this clock, creatures follow their routines, a day at a time from when it began."""
    origin: int = 0
    """The entry that began it. Its dice belong to that entry, however often it stops and goes on."""
    about_to_die: tuple[str, ...] = ()
    """If it is held before a death, the ids of those who would die."""


class Scene(Struct, frozen=True):
    """All that belongs to no creature. `turn` is the id of the creature whose turn it is."""

    system_id: str = ""
    rulings: TableOptions = TableOptions()
    clock: int = 0
    encounter: bool = False
    round: int = 0
    turn: str = ""
    turn_begun: bool = True
    """False once the creature whose turn it was has left: `turn` is then the one to come."""
    pending: PendingTime | None = field(default=None, name="passage")
    out_of_order: tuple[str, ...] = ()
    """Everyone down to `turn` has had a turn in this round, and nobody after. For these, the opposite is true."""
    vacated: int | None = None
    """The initiative of the creature that left during its own turn, until the next turn starts."""

    @property
    def in_a_fight(self) -> bool:
        """Turns may be taken without an encounter having been started."""
        return self.encounter or bool(self.round)


class SheetTemplate(Struct, frozen=True, omit_defaults=True):
    """A template: a sheet's fields as they would be typed."""

    name: str
    system_id: str
    fields: tuple[tuple[str, str], ...]
    stats: StatBlock = StatBlock()


class Prepared(SheetTemplate, frozen=True):
    """A creature that is not at the table yet, and whose HP are not rolled."""

    settings: Settings = Settings()
    now: tuple[tuple[str, str], ...] = ()
    stem: str = ""
    """Its name without the number, if `count=` gave it one."""
    id: str = ""


class PreparedEncounter(Struct, frozen=True):
    name: str
    creatures: tuple[Prepared, ...]


class Table(Struct, frozen=True):
    scene: Scene = Scene()
    options: dict[str, Any] = {}
    """Each system's options, in full, from when the table first used it."""
    creatures: dict[str, Creature] = {}
    """By id, in the order added."""
    templates: dict[str, SheetTemplate] = {}
    """By name, in lower case."""
    prepared: dict[str, PreparedEncounter] = {}
    """By name, in lower case."""
    cards_version: int = 0
    """For a table read from a campaign: the `CARDS_VERSION` that its stored cards were drawn under."""

    @property
    def systems(self) -> list[AnySystem]:
        """The systems in use, the chosen one first."""
        ids = [self.scene.system_id, *(creature.system_id for creature in self.creatures.values())]
        return [system_named(id) for id in dict.fromkeys(ids) if id]
