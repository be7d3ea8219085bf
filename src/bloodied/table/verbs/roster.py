"""Adding, changing and removing creatures."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from msgspec.structs import replace

from bloodied import limits
from bloodied.dice import Dice
from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Creature, Settings
from bloodied.engine.facts import Override
from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import system_named
from bloodied.engine.reports import Report
from bloodied.engine.time_actions import EndEffectsBy, Reanchor
from bloodied.engine.timers import reconcile
from bloodied.errors import Invalid, Refused, quoted
from bloodied.kit import Kind, ListOf, Pair, Text, Whole, Word
from bloodied.table.commands import BoundCommand, Name, TableCommand
from bloodied.table.operations import Apply, Edit, ForEach, Plan
from bloodied.table.play import Play
from bloodied.table.saved_state import take_up

GROUPS = ("party", "foes", "all")


class Verbatim(Kind[str]):
    def parse(self, text: str) -> str:
        return text


def _check_name(play: Play, name: str) -> None:
    if name.casefold() in GROUPS:
        raise Invalid(f"{quoted(name)} names a group, so it cannot name a creature.")
    if name.casefold() in play.names:
        raise Refused(f"There is already a creature called {quoted(name)}.")


class Add(TableCommand, frozen=True):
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
    settings: Settings = Settings()
    sheet: tuple[tuple[str, Any], ...] = ()
    hp_dice: Dice | None = None
    saved: Creature | None = None
    """What `saved_state` holds. It takes the place of a sheet."""

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        names = [f"{self.name}{self.from_ + at}" for at in range(self.count)] if self.count else [self.name]
        if len(play.creatures) + len(names) > limits.CREATURES:
            raise Refused(f"A table holds at most {limits.CREATURES:,} creatures.")
        if self.count and (taken := [name for name in names if name.casefold() in play.names]):
            raise Refused(f"There is already a creature called {quoted(taken[-1])}. Give from=N to number on from N.")
        _check_name(play, names[0])
        # Those with rolled HP come one at a time, so that the solver need not list every combination of their rolls.
        for batch in [[name] for name in names] if self.hp_dice else [names]:
            yield Edit(partial(self._add, batch, last=batch[-1] == names[-1]))

    def _add(self, names: Sequence[str], play: Play, last: bool) -> None:
        place = next(reversed(play.creatures.values())).place if play.creatures else 0
        for at, name in enumerate(names, place + 1):
            id = f"{play.entry}.{play.added + 1}"
            ctx = play.narrator(id, play.options_of(system_named(self.system)), id)
            creature = replace(self._newcomer(ctx), id=id, name=name, place=at, settings=self.settings)
            ctx.note("", "Joins the table with {} HP.", creature.state.hp)
            play.put(creature)
            if play.scene.round and not play.scene.turn:  # It is last in the order, and has had no turn.
                play.change_scene(turn=id)
            play.runner.reports.append(Report(id, name, play.scene.clock, tuple(ctx.notes), after=creature.standing))
            if self.saved:
                take_up(play, id, self.saved)
            if self.now:
                play.act(id, RunCommand(Override(self.now)))
        if self.like and last:  # Not among a creature's own lines, which its player reads.
            play.say(f"From the template {self.like}.")

    def _newcomer(self, ctx: Narrator) -> Creature:
        if saved := self.saved:
            return Creature("", "", 0, self.system, saved.state, saved.timers, version=saved.version)
        system, sheet = system_named(self.system), dict(self.sheet)
        if self.hp_dice:
            sheet["hp"] = max(1, ctx.roll("", "HP", self.hp_dice))
        state = system.create(ctx, system.sheet(**sheet))
        return Creature("", "", 0, system.id, state, reconcile(system, state, ()), version=system.version)


class Remove(TableCommand, frozen=True):
    """Takes it off the table."""

    targeted = True

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        order = play.order
        if any(play.creatures[id].system.concentration for id in bound.targets):
            yield ForEach(EndEffectsBy(frozenset(bound.targets)))
        yield ForEach(Reanchor(frozenset(bound.targets), tuple(order.still_to_act(play.scene)), tuple(order.ids)))
        yield Edit(partial(self._remove, bound.targets))

    def _remove(self, ids: Sequence[str], play: Play) -> None:
        scene, order, leaving = play.scene, play.order, set(ids)
        had = order.had_turn(scene) - leaving
        if scene.turn in leaving:
            vacated = play.creatures[scene.turn].initiative if scene.turn_begun else scene.vacated
            follower = next((id for id in order.ids[order.places[scene.turn] :] if id not in leaving), "")
            scene = replace(scene, turn=follower, turn_begun=False, vacated=vacated)
        for id in ids:
            play.say("Leaves the table.", id)
            play.remove(id)
        play.scene = play.order.with_had_turn(scene, had)


class Set(TableCommand, frozen=True):
    """The GM's override. Takes KEY=VALUE for each sheet field or stored fact; max-hp is the sheet's hp."""

    targeted = True

    name: Annotated[str | None, Name("a new name")] = None
    settings: tuple[tuple[str, Any], ...] = ()
    changes: tuple[tuple[str, str], ...] = ()

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if self.changes:
            yield Apply(bound.each(RunCommand(Override(self.changes))), edits_sheets=True)
        if self.name or self.settings:
            asking = tuple(id for id in bound.targets if play.creatures[id].open_question)
            yield Edit(partial(self._change_name_and_settings, bound.targets), reads=asking)

    def _change_name_and_settings(self, ids: Sequence[str], play: Play) -> None:
        for id in ids:
            creature = play.creatures[id]
            if self.name:
                if self.name.casefold() != creature.name.casefold():
                    _check_name(play, self.name)
                play.say(f"Is now called {self.name}.", id)
                play.change(id, name=self.name, first_name=creature.added_as)
            play.change(id, settings=replace(creature.settings, **dict(self.settings)))
            if creature.open_question and creature.asks and not play.creatures[id].asks:
                play.resume(id)
        if self.settings:
            play.say(f"Changed: {', '.join(name for name, _ in self.settings)}.")
