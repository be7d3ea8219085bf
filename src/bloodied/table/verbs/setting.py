"""`set`, the GM's override."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

from msgspec import field
from msgspec.structs import replace

from bloodied.engine.actions import RunCommand
from bloodied.engine.facts import Override, setting_in_words
from bloodied.kit.fields import Field
from bloodied.kit.kinds import mid_sentence
from bloodied.table.commands import SETTINGS, STATS, BoundCommand, Name, TableCommand
from bloodied.table.names import check_name
from bloodied.table.operations import Apply, Edit, Plan, Target
from bloodied.table.play import Play


class Changes(NamedTuple):
    """What a `set` line means in one system, whose `own` fields, kept as they were typed, win over the table's."""

    own: tuple[tuple[str, str], ...]
    settings: tuple[tuple[str, Any], ...]
    stats: tuple[tuple[str, Any], ...]


class Set(TableCommand, frozen=True):
    """Changes a creature's sheet or present state, by the GM's word.

    Takes KEY=VALUE for each sheet field or stored fact; max-hp is the sheet's hp.
    """

    title = "Edit"
    targeted = True

    name: Annotated[str | None, Name("a new name")] = None
    by_system: Mapping[str, Changes] = field(default_factory=dict)

    def needs_turn_order(self, play: Play) -> bool:
        return bool(play.scene.round) and any("initiative_bonus" in dict(it.stats) for it in self.by_system.values())

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        changes = {id: self.by_system[play.creatures[id].system_id] for id in bound.targets}
        if own := [
            Target(id, RunCommand(Override(it.own)), id in bound.optional) for id, it in changes.items() if it.own
        ]:
            yield Apply(tuple(own), may_miss_all=len(own) < len(changes), edits_sheets=True)
        if stats := {id: each.stats for id, each in changes.items() if each.stats}:
            yield Edit(partial(_change_stats, stats))
        if self.name:
            yield Edit(partial(_rename, bound.targets, self.name))
        if settings := {id: each.settings for id, each in changes.items() if each.settings}:
            asking = tuple(id for id in settings if play.creatures[id].open_question)
            yield Edit(partial(_change_settings, settings), reads=asking)


def _gm_sets(fields: Mapping[str, Field], values: Sequence[tuple[str, Any]]) -> str:
    by_attribute = {each.attribute: each for each in fields.values()}
    said = (setting_in_words("", by_attribute[key], value) for key, value in values)
    return f"The GM sets {', '.join(said)}."


def _change_stats(changes: Mapping[str, Sequence[tuple[str, Any]]], play: Play) -> None:
    creatures = [play.creatures[id] for id in changes]
    play.reorder([replace(each, stats=replace(each.stats, **dict(changes[each.id]))) for each in creatures])
    for id, values in changes.items():
        play.say(_gm_sets(STATS, values), id)


def _rename(ids: Sequence[str], name: str, play: Play) -> None:
    for id in ids:
        creature = play.creatures[id]
        if name.casefold() != creature.name.casefold():
            check_name(name, play.names)
        play.say(f"Is now called {name}.", id, gm_only=bool(creature.settings.alias))
        play.change(id, name=name, first_name=creature.added_as)


def _change_settings(changes: Mapping[str, Sequence[tuple[str, Any]]], play: Play) -> None:
    for id, values in changes.items():
        creature = play.creatures[id]
        play.change(id, settings=replace(creature.settings, **dict(values)))
        if creature.open_question and creature.asks and not play.creatures[id].asks:
            play.resume(id)
    keys = {key for values in changes.values() for key, _ in values}
    play.say(f"Changed: {', '.join(mid_sentence(it.label) for it in SETTINGS.values() if it.attribute in keys)}.")
