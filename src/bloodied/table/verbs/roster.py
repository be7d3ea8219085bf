"""Adding and removing creatures."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Self

from msgspec.structs import replace

from bloodied import limits
from bloodied.dice import Dice
from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Creature, Settings
from bloodied.engine.facts import Override
from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import system_named
from bloodied.engine.reports import Report
from bloodied.engine.stat_blocks import StatBlock
from bloodied.engine.time_actions import EndEffectsBy, Reanchor
from bloodied.engine.timers import reconcile
from bloodied.errors import Broken, Refused, quoted
from bloodied.kit import Kind, ListOf, Pair, Text, Whole, Word, YesNo
from bloodied.kit.fields import fields_of, parsed, require
from bloodied.table.commands import BoundCommand, Name, TableCommand
from bloodied.table.initiative import untie
from bloodied.table.names import Newcomer, check_name
from bloodied.table.operations import Edit, ForEach, Plan
from bloodied.table.play import Play
from bloodied.table.saved_state import take_up


class Verbatim(Kind[str]):
    def parse(self, text: str) -> str:
        return text


def require_room(play: Play, newcomers: int) -> None:
    if len(play.creatures) + newcomers > limits.CREATURES:
        raise Refused(f"A table holds at most {limits.CREATURES:,} creatures.")


class Add(TableCommand, frozen=True):
    """Adds a creature. HP may be dice, rolled for each. A template, or a monster of the bestiary, needs only a name.

    Takes KEY=VALUE for each field of the sheet. Pairs are typed as in `save-bonus=dex:5,con:3` and `now=hp:4`.
    With `like=none` it starts from no template or monster.
    """

    title = "Add a creature"
    name: Annotated[str, Name("what the creature is called", positional=True)]
    count: Annotated[int | None, Whole("adds this many, numbered", 1, limits.COUNT, label="How many")] = None
    from_: Annotated[int | None, Whole("if not given, they go on from the highest", 1, label="First number")] = None
    system: Annotated[str, Word("if not the chosen one", label="Rule system")] = ""
    like: Annotated[
        str, Name("the template or monster to start from; if not given, the one with this name", label="Based on")
    ] = ""
    roll_hp: Annotated[bool, YesNo("rolls a monster's HP, in place of the printed figure")] = False
    now: Annotated[
        tuple[tuple[str, str], ...],
        ListOf("the present HP and other facts of one that arrives hurt", Pair(Text()), 1000, label="Arrives with"),
    ] = ()
    saved_state: Annotated[str, Verbatim("a roster's cell of that name, which an export wrote")] = ""
    settings: Settings = Settings()
    stats: StatBlock = StatBlock()
    fields: tuple[tuple[str, str], ...] = ()
    """Its sheet as it was typed, which `sheet` and `hp_dice` are read from."""
    sheet: tuple[tuple[str, Any], ...] = ()
    hp_dice: Dice | None = None
    saved: Creature | None = None
    """What `saved_state` holds. It takes the place of a sheet."""
    initiative: int | None = None
    source: str = ""
    """What it starts from, in words, such as "the template Orc"."""
    id: str = ""
    """Given for one that was prepared."""

    def with_sheet(self, typed: Mapping[str, str]) -> Self:
        fields = fields_of(system_named(self.system).sheet)
        given = {name: text for name, text in typed.items() if text and name in fields}
        dice = Dice.parse(given["hp"]) if Dice.fits(given.get("hp", "")) else Dice()
        sheet = parsed(fields, given | ({"hp": "1"} if dice.terms else {}))
        require(fields, sheet)
        return replace(
            self, fields=tuple(given.items()), sheet=tuple(sheet.items()), hp_dice=dice if dice.terms else None
        )

    def needs_turn_order(self, play: Play) -> bool:
        return bool((self.saved or self.initiative is not None) and play.scene.round)

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        first = self.from_ or 1
        names = [f"{self.name}{first + at}" for at in range(self.count)] if self.count else [self.name]
        if self.count and not self.from_:
            numbered = enumerate(names, play.added + 1)
            names = play.names_for([Newcomer(f"{play.entry}.{at}", name, self.name) for at, name in numbered])
        elif self.count and (taken := [name for name in names if name.casefold() in play.names]):
            advice = "Give from=N to number on from N."
            raise Refused(f"There is already a creature called {quoted(taken[-1])}.", advice=advice)
        elif self.source and not self.count and self.name.casefold() in play.names:
            advice = "For one more, give count=1."
            raise Refused(f"There is already a creature called {quoted(self.name)}.", advice=advice)
        require_room(play, len(names))
        check_name(names[0], play.names)
        # Those with rolled HP come one at a time, so that the solver need not list every combination of their rolls.
        for batch in [[name] for name in names] if self.hp_dice else [names]:
            yield Edit(partial(self._add, batch, last=batch[-1] == names[-1]))

    def _add(self, names: Sequence[str], play: Play, last: bool) -> None:
        for name in names:
            id = self.id or play.next_id
            ctx = play.narrator(id, play.options_of(system_named(self.system)), id)
            creature = play.seat(
                replace(self._newcomer(ctx), id=id, name=name, settings=self.settings, stats=self.stats)
            )
            hp = f"{creature.state.hp} HP"
            is_said = any(f" {hp}" in f" {note.text}" for note in ctx.notes)  # As the working of the maximum.
            ctx.note("", "Joins the table{}.", "" if is_said else f" with {hp}")
            play.runner.reports.append(Report(id, name, play.scene.clock, tuple(ctx.notes), after=creature.standing))
            if self.saved:
                take_up(play, id, self.saved)
            if self.initiative is not None:
                play.reorder([replace(play.creatures[id], initiative=self.initiative, tie=None)])
            if self.now:
                self._hurt(play, creature)
        if last:
            self.tell_source(play)

    def tell_source(self, play: Play) -> None:
        """It is not among a creature's own lines, which its player reads."""
        if self.source:
            play.say(" ".join([f"From {self.source}.", *self.stats.not_run_in_words]))

    def _hurt(self, play: Play, creature: Creature) -> None:
        try:
            play.act(creature.id, RunCommand(Override(self.now)))
        except Refused as error:
            if self.id and not isinstance(error, Broken):  # The line that said now= was typed long before.
                raise error.prefixed(f"{creature.name} cannot come in hurt as prepared.") from None
            raise

    def _newcomer(self, ctx: Narrator) -> Creature:
        if saved := self.saved:
            return Creature("", "", 0, self.system, saved.state, saved.timers, version=saved.version)
        system, sheet = system_named(self.system), dict(self.sheet)
        if self.hp_dice:
            sheet["hp"] = max(1, ctx.roll("", "HP", self.hp_dice))
        state = system.create(ctx, system.sheet(**sheet))
        return Creature("", "", 0, system.id, state, reconcile(system, state, ()), version=system.version)


def _remove(ids: Sequence[str], play: Play) -> None:
    scene, order, gone = play.scene, play.order, set(ids)
    had = order.had_turn(scene) - gone
    if scene.turn in gone:
        vacated = play.creatures[scene.turn].initiative if scene.turn_begun else scene.vacated
        follower = next((id for id in order.ids[order.places[scene.turn] :] if id not in gone), "")
        scene = replace(scene, turn=follower, turn_begun=False, vacated=vacated)
    untie(play, gone)
    for id in ids:
        play.say("Leaves the table.", id)
        play.remove(id)
    play.scene = play.order.with_had_turn(scene, had)


def leaving(play: Play, ids: Sequence[str], still_to_act: Sequence[str], order: Sequence[str]) -> Plan:
    if any(play.creatures[id].system.concentration for id in ids):
        yield ForEach(EndEffectsBy(frozenset(ids)))
    yield ForEach(Reanchor(frozenset(ids), tuple(still_to_act), tuple(order)))
    yield Edit(partial(_remove, ids))


class Remove(TableCommand, frozen=True):
    """Takes a creature off the table."""

    targeted = True

    def needs_turn_order(self, play: Play) -> bool:
        return True

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        return leaving(play, bound.targets, list(play.order.still_to_act(play.scene)), play.order.ids)
