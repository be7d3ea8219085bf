"""A table in the middle of one command. If the command is refused, this is thrown away and nothing has changed."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from itertools import count
from typing import Any, Self

from msgspec.structs import replace

from bloodied.engine.actions import Action
from bloodied.engine.creature import Creature, Job, added_by
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import AnySystem
from bloodied.engine.reports import Report
from bloodied.engine.table_runner import TableRunner
from bloodied.engine.time_actions import next_instant
from bloodied.engine.timers import NEVER
from bloodied.table.names import Newcomer, free_names
from bloodied.table.table import Prepared, PreparedEncounter, SheetTemplate, Table
from bloodied.table.turn_order import TurnOrder


def _has_moved(old: Creature, new: Creature) -> bool:
    return (
        old.initiative != new.initiative
        or old.tie != new.tie
        or (old.stats is not new.stats and old.tie_break != new.tie_break)
    )


class Play:
    """The table while one command changes it.

    A script uses it as it is. A campaign sets `stops_for_players`, so that time stops for rolls. A correction
    subclasses it.
    """

    def __init__(self, table: Table, dice: DiceSupply, entry: int, stops_for_players: bool = False) -> None:
        self.scene = table.scene
        self.options = table.options
        self.creatures = table.creatures
        self.templates = table.templates
        self.prepared = table.prepared
        self.dice = dice
        self.stops_for_players = stops_for_players
        self.stop_after: int | None = None
        """The most seconds that may pass, in the replay of an entry whose time was stopped."""
        self.answering: Collection[str] | None = None
        """The ids of the questions that an answer is meant for, if it says."""
        self.sheets_edited: set[str] = set()
        """Those whose sheets a command has set out to change, in this entry or one before it."""
        self._order: TurnOrder | None = None
        self._maybe_active = set(table.creatures)
        self._maybe_timed = set(table.creatures)
        self._maybe_bearers = frozenset(id for id, each in table.creatures.items() if each.effects and each.casters)
        self._start(entry)

    def _start(self, entry: int) -> None:
        self.entry = entry
        self.creatures = dict(self.creatures)
        self._maybe_active, self._maybe_timed = set(self._maybe_active), set(self._maybe_timed)
        self._templates_before = self.templates
        self._names: set[str] | None = None
        self._added: int | None = None
        self._ids_before: frozenset[str] = frozenset()
        self.runner = TableRunner(self.dice, len(self.creatures))
        self.went_on = False
        """Whether kept time ran on by itself, once the last question was answered."""
        self.deferred: list[str] = []
        """The creatures whose share of this command waits behind a question."""
        self.too_busy: list[str] = []
        """The creatures that a rest passed over because they had an open question."""
        self.uneventful: list[Report] = []
        """The lines that say that nothing changed, which a later part of the command may belie."""
        self.late_initiatives: list[tuple[str, int]] = []
        """Each initiative roll that this entry left owing, or settled: the creature's id, and the entry that asked."""

    @staticmethod
    def scratch(table: Table, entry: int = 0) -> "Play":
        """For trying something out that will not be saved. Its dice fall the same way every time."""
        return Play(table, DiceSupply(SeededDice(0)), entry)

    def next_entry(self, entry: int) -> Self:
        """A copy in which to play another entry. It keeps what is known of the turn order and of who is active."""
        following = copy(self)
        following._start(entry)
        return following

    def continued(self) -> Self:
        """A copy in which this entry goes on. The two share their reports and dice, which a `bookmark` takes back."""
        following = self.next_entry(self.entry)
        following.runner, following._added = self.runner, self._added
        following._ids_before = self._ids_before.union(self.creatures)
        following.late_initiatives = list(self.late_initiatives)
        return following

    @property
    def table(self) -> Table:
        return Table(self.scene, self.options, self.creatures, self.templates, self.prepared)

    @property
    def round_seconds(self) -> int:
        return self.scene.rulings.round_seconds

    @property
    def order(self) -> TurnOrder:
        self._order = self._order or TurnOrder(self.creatures.values())
        return self._order

    @property
    def names(self) -> set[str]:
        """Everyone's name, in lower case."""
        if self._names is None:
            self._names = {creature.name.casefold() for creature in self.creatures.values()}
        return self._names

    @property
    def added(self) -> int:
        """How many creatures this entry has added so far."""
        if self._added is None:
            self._added = added_by(self.entry, self.creatures)
        return self._added

    @property
    def next_id(self) -> str:
        return f"{self.entry}.{self.added + 1}"

    def ids_for(self, prepared: Iterable[Prepared]) -> list[str]:
        """A script's loop, or commands given together, may bring one preparation in twice. No id is used again."""
        spare = (f"{self.entry}.{number}" for number in count(self.added + 1))
        wanted = (f"{self.entry}.{each.id}" for each in prepared)
        return [next(spare) if id in self.creatures or id in self._ids_before else id for id in wanted]

    def names_for(self, newcomers: Sequence[Newcomer]) -> list[str]:
        return free_names(newcomers, self.names)

    def followed(self, ids: Iterable[str] | None = None, needed: bool = False) -> list[str]:
        """The ids, or everyone's, of the creatures whose rules are to be run. Only a correction leaves any out.

        Pass `needed` if their states decide what happens to others. A correction must then follow them all.
        """
        return list(self.creatures if ids is None else ids)

    def follows_together(self, ids: Collection[str]) -> bool:
        """Whether the states of these creatures, which depend on one another, are all known here."""
        return True

    def bearers(self) -> list[Creature]:
        """The creatures with an effect that hangs on someone's concentration, in the order added."""
        present = (self.creatures[id] for id in self._maybe_bearers if id in self.creatures)
        bearers = sorted((each for each in present if each.casters), key=lambda each: each.place)
        self._maybe_bearers = frozenset(each.id for each in bearers)
        return bearers

    def is_busy(self, id: str) -> bool:
        """Whether an open question keeps it from resting."""
        return self.stops_for_players and self.creatures[id].question is not None

    def active(self) -> list[str]:
        """The ids of the creatures that turns or time could change, in the order added.

        One that is found idle, as the dead are, is not looked at again until something changes it.
        """
        present = (self.creatures[id] for id in self._maybe_active if id in self.creatures)
        active = sorted(filter(self._is_active, present), key=lambda creature: creature.place)
        self._maybe_active = {creature.id for creature in active}
        return [creature.id for creature in active]

    def timed(self) -> list[str]:
        """The same for a mere change of turn, which reaches only those with an effect or a turn to end."""
        present = (self.creatures[id] for id in self._maybe_timed if id in self.creatures)
        timed = sorted((each for each in present if each.effects or each.in_turn), key=lambda each: each.place)
        self._maybe_timed = {creature.id for creature in timed}
        return [creature.id for creature in timed]

    def _is_active(self, creature: Creature) -> bool:
        if creature.timers or creature.effects or creature.queue or creature.in_turn:
            return True
        return next_instant(creature, self.now(creature), turns=True) < NEVER

    @property
    def asking(self) -> list[Creature]:
        """The creatures whose open questions time must wait for."""
        return [self.creatures[id] for id in self.active() if self.creatures[id].stops_time]

    def change_scene(self, **changes: Any) -> None:
        self.scene = replace(self.scene, **changes)

    def put(self, creature: Creature) -> None:
        """Adds a creature, or replaces the one with its id."""
        old = self.creatures.get(creature.id)
        if not old or old.name != creature.name:
            self.names.discard(old.name.casefold() if old else "")
            self.names.add(creature.name.casefold())
        if not old and creature.id == self.next_id:
            self._added = self.added + 1
        if not old or _has_moved(old, creature):
            self._order = None
        self.creatures[creature.id] = creature
        self._maybe_active.add(creature.id)
        self._maybe_timed.add(creature.id)
        if creature.effects and creature.casters:
            self._maybe_bearers |= {creature.id}

    def seat(self, newcomer: Creature) -> Creature:
        """Adds a creature after all the others."""
        last = next(reversed(self.creatures.values())).place if self.creatures else 0
        self.put(newcomer := replace(newcomer, place=last + 1))
        if self.scene.round and not self.scene.turn:  # It is last in the order, and has had no turn.
            self.change_scene(turn=newcomer.id)
        return newcomer

    def reorder(self, creatures: Collection[Creature]) -> None:
        """Puts creatures whose places in the turn order may have changed.

        Nobody gains or loses a turn, but one that gets its first initiative ahead of the turn waits a round (T-1).
        """
        scene, before = self.scene, self.creatures
        moved = [each for each in creatures if _has_moved(before[each.id], each)] if scene.round else []
        had = self.order.had_turn(scene) if moved else set()
        first = {each.id: each.initiative for each in moved if before[each.id].initiative is None}
        for each in creatures:
            self.put(each)
        if moved:
            self.scene = self.order.with_had_turn(scene, had.union(self.order.ahead_of_the_turn(scene, first)))

    def rank(self, creatures: Collection[Creature]) -> None:
        """The same, for creatures that this entry has had roll initiative. A replay holds back any that came later."""
        self.reorder(creatures)

    def supersede(self, id: str) -> None:
        """The creature is about to be given an initiative, so any that a replay holds back is out of date."""

    def change(self, id: str, **changes: Any) -> None:
        self.put(replace(self.creatures[id], **changes))

    def remove(self, id: str) -> None:
        self.names.remove(self.creatures[id].name.casefold())
        del self.creatures[id]
        self._order = None

    def own_templates(self) -> dict[str, SheetTemplate]:
        """The templates, safe to change. They are copied only now, since a bestiary may be long and seldom changes."""
        if self.templates is self._templates_before:
            self.templates = dict(self.templates)
        return self.templates

    def prepare(self, name: str, creatures: Iterable[Prepared]) -> None:
        known = self.prepared.get(name.casefold())
        encounter = PreparedEncounter(known.name if known else name, tuple(creatures))
        self.prepared = self.prepared | {name.casefold(): encounter}

    def options_of(self, system: AnySystem) -> Any:
        if system.id not in self.options:
            self.options = self.options | {system.id: system.options()}
        return self.options[system.id]

    def change_options(self, system: AnySystem, **changes: Any) -> None:
        options = replace(self.options_of(system), **changes)
        self.options = self.options | {system.id: options}
        self._options_changed()

    def change_rulings(self, **changes: Any) -> None:
        self.change_scene(rulings=replace(self.scene.rulings, **changes))
        self._options_changed()

    def _options_changed(self) -> None:
        self._maybe_active = set(self.creatures)

    def say(self, text: str, id: str = "", gm_only: bool = False) -> None:
        self.runner.say(self.creatures.get(id), self.scene.clock, text, gm_only)

    def defer(self, id: str) -> None:
        """Tells the GM that a part of this command has joined the queue behind the creature's question."""
        from bloodied.engine.job_wording import job_in_words

        creature = self.creatures[id]
        assert creature.question
        self.deferred.append(id)
        what = next(filter(None, (job_in_words(creature.system, job) for job in creature.queue[:0:-1])), "This")
        self.say(f"{what} waits for an answer ({creature.question.why}). Undo takes this back.", id, gm_only=True)

    def narrator(self, roller: str, options: Any = None, who: str = "") -> Narrator:
        """A context for rolling a command's own dice, such as a hit's amount. Nobody is ever asked for those."""
        ctx = Narrator(options, self.round_seconds, self.dice, who, self.entry, asks=False)
        ctx.roller = roller
        return ctx

    def tell(self, ctx: Narrator) -> None:
        if ctx.notes:
            self.runner.reports.append(Report("", "", self.scene.clock, tuple(ctx.notes)))

    def bookmark(self) -> Callable[[], None]:
        """Returns a function that takes back every report made and every die rolled after this call."""
        told = len(self.runner.reports)
        rewind_dice = self.dice.bookmark()

        def rewind() -> None:
            del self.runner.reports[told:]
            rewind_dice()

        return rewind

    def now(self, creature: Creature, clock: int | None = None) -> Job:
        options = self.options[creature.system_id]
        return Job(self.entry, self.scene.clock if clock is None else clock, options, self.round_seconds)

    def act(self, id: str, action: Action, clock: int | None = None) -> None:
        creature = self.creatures[id]
        self.put(action.run(self.runner, creature, self.now(creature, clock)))

    def resume(self, id: str) -> None:
        self.reorder([self.resumed(id)])

    def resumed(self, id: str) -> Creature:
        """The creature once the step that was waiting for an answer has gone on. It is for `reorder` to put."""
        creature, runner = self.creatures[id], self.runner
        after = runner.resume(creature) if creature.queue else runner.resume_postponed(creature, self.now(creature))
        settled = set(creature.initiatives_owed) - set(after.initiatives_owed)
        self.late_initiatives += [(id, origin) for origin in sorted(settled)]
        return after
