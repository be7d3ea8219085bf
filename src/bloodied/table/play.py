"""A table in the middle of one command. If the command is refused, this is thrown away and nothing has changed."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied.engine.creature import Act, Creature, Wait
from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import AnySystem
from bloodied.engine.reports import Report
from bloodied.engine.runner import Runner
from bloodied.kit import Command
from bloodied.table.table import SheetTemplate, Table


class Pace(NamedTuple):
    """How time passes. A script runs on. A campaign stops `for_people`. A replay stops where the original did."""

    for_people: bool = False
    stop_after: int | None = None


class Play:
    def __init__(self, table: Table, dice: DiceSupply, entry: int, pace: Pace) -> None:
        self.scene = table.scene
        self.options = dict(table.options)
        self.creatures = dict(table.creatures)
        self.templates = self._templates_before = table.templates
        self.dice = dice
        self.entry = entry
        self.pace = pace
        self.runner = Runner(dice, len(table.creatures))
        self.names = {creature.name.casefold() for creature in table.creatures.values()}
        self.added = 0
        self.went_on = False
        """Whether kept time ran on by itself, once the last question was answered."""
        self.answering: Collection[str] | None = None
        """The ids of the questions that an answer is meant for, if it says."""
        self.deferred: list[str] = []
        """The creatures whose share of this command waits behind a question."""

    @property
    def table(self) -> Table:
        return Table(self.scene, self.options, self.creatures, self.templates)

    @property
    def round_seconds(self) -> int:
        return self.scene.rulings.round_seconds

    @property
    def asking(self) -> list[Creature]:
        return [creature for creature in self.creatures.values() if creature.question]

    def change_scene(self, **changes: Any) -> None:
        self.scene = replace(self.scene, **changes)

    def change(self, id: str, **changes: Any) -> None:
        self.creatures[id] = replace(self.creatures[id], **changes)

    def own_templates(self) -> dict[str, SheetTemplate]:
        """A bestiary may be long and seldom changes, so it is copied only then."""
        if self.templates is self._templates_before:
            self.templates = dict(self.templates)
        return self.templates

    def options_of(self, system: AnySystem) -> Any:
        if system.id not in self.options:
            self.options[system.id] = system.options()
        return self.options[system.id]

    def say(self, text: str, id: str = "", gm_only: bool = False) -> None:
        self.runner.say(self.creatures.get(id), self.scene.clock, text, gm_only)

    def narrator(self, roller: str, options: Any = None, who: str = "") -> Narrator:
        """For the dice that a command brings with it, which nobody is asked for."""
        ctx = Narrator(options, self.round_seconds, self.dice, who, self.entry, asks=False)
        ctx.roller = roller
        return ctx

    def tell(self, ctx: Narrator) -> None:
        if ctx.notes:
            self.runner.reports.append(Report("", "", self.scene.clock, tuple(ctx.notes)))

    def bookmark(self) -> Callable[[], None]:
        """Returns a function that unsays and unrolls all that comes after this call."""
        told = len(self.runner.reports)
        rewind_tray = self.dice.bookmark()

        def rewind() -> None:
            del self.runner.reports[told:]
            rewind_tray()

        return rewind

    def act(self, id: str, command: Command) -> None:
        creature = self.creatures[id]
        options = self.options[creature.system_id]
        job = Act(self.entry, self.scene.clock, options, self.round_seconds, command.verb(), command)
        self.creatures[id] = self.runner.submit(creature, job)

    def waiting(self, id: str, since: int, seconds: int, turns: bool) -> Wait:
        return Wait(self.entry, since, self.options[self.creatures[id].system_id], self.round_seconds, seconds, turns)

    def wait(self, id: str, since: int, seconds: int, turns: bool) -> None:
        self.creatures[id] = self.runner.submit(self.creatures[id], self.waiting(id, since, seconds, turns))
