"""All of a creature that a roster's plain columns cannot hold, as the text of one cell."""

import json
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Creature
from bloodied.engine.decoding import UNREADABLE, with_its_types
from bloodied.engine.registry import system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.engine.verbs import OptionsChanged
from bloodied.errors import Invalid
from bloodied.table.play import Play

COLUMN = "saved-state"
LISTS = "saved-lists"
"""The key by which an import gives `add` and `template` a packed stat block's actions and counters."""
INITIATIVE = "saved-initiative"
"""The key by which an import gives `add` an initiative that was already rolled."""
VERSION = 1
T = TypeVar("T")


def _with_check(text: str) -> str:
    return f"v{VERSION}-{crc32(text.encode(errors='replace')):08x}-{text}"


def packed(saved: Creature | StatBlock) -> str:
    """It is ASCII with single spaces, so that tidying the cell's typography cannot change it."""
    text = json.dumps(json.loads(msgspec.json.encode(saved)), separators=(",", ":"))
    return _with_check(text.replace("  ", " \\u0020"))


def _read(cell: str, decode: Callable[[str], T], complaint: str) -> T:
    text = cell.split("-", 2)[-1]
    try:
        if _with_check(text) == cell:
            return decode(text)
    except UNREADABLE:
        pass
    raise Invalid(complaint)


def _creature(text: str) -> Creature:
    creature = msgspec.json.decode(text, type=Creature)
    return with_its_types(creature, system_named(creature.system_id))


def unpacked(cell: str) -> Creature:
    return _read(
        cell, _creature, f"Its {COLUMN} has been edited or cut short, or is from a newer bloodied. Clear that cell."
    )


def unpacked_lists(text: str) -> StatBlock:
    return _read(text, msgspec.json.Decoder(StatBlock).decode, f"Only an import gives {LISTS}. Use action and counter.")


def with_anchors(creature: Creature, who: Callable[[str], str]) -> Creature:
    """Changes whose turn each of its conditions and effects waits for."""
    effects = (
        replace(each, anchor=replace(each.anchor, who=who(each.anchor.who))) if each.anchor else each
        for each in creature.effects
    )
    return replace(creature, effects=tuple(effects))


def with_casters(creature: Creature, who: Callable[[str], str]) -> Creature:
    """Changes whose concentration each of its conditions and effects ends with."""
    return replace(creature, effects=tuple(replace(each, by=each.by and who(each.by)) for each in creature.effects))


def detached(creature: Creature, names: dict[str, str], places: Sequence[int], clock: int) -> Creature:
    """A copy for another campaign: it has names in place of ids, and its clocks count from now.

    `places` are those of all the rows. One that was put beside another counts the rows from its own to that one's.
    """
    if tie := creature.tie:
        tie = tie._replace(place=bisect_left(places, tie.place) - bisect_left(places, creature.place))
    creature = with_casters(creature, lambda who: names.get(who, ""))
    return replace(
        with_anchors(creature, lambda who: names.get(who, "") if who != creature.id else ""),
        id="",
        place=0,
        rolled=0,
        first_name="",
        tie=tie,
        question=None,
        postponed=creature.postponed and replace(creature.postponed, origin=0),
        queue=tuple(replace(job, origin=0, clock=job.clock - clock) for job in creature.queue),
        kept=tuple(replace(throw, who="", origin=0, entry=0) for throw in creature.kept),
    )


def take_up(play: Play, id: str, saved: Creature) -> None:
    """Gives a creature that has just been added the rest of what was saved.

    An anchor or a caster is now an id, or `.N` for the Nth creature of this entry, or nothing for the creature itself.
    """

    def id_of(who: str) -> str:
        return f"{play.entry}{who}" if who.startswith(".") else who or id

    if saved.postponed:
        play.change(id, postponed=replace(saved.postponed, origin=play.entry))
    if saved.system.options_changed:  # It was saved under another campaign's.
        play.act(id, RunCommand(OptionsChanged()))
    anchored = with_casters(with_anchors(saved, id_of), id_of)
    play.change(id, effects=anchored.effects, routine=saved.routine, throws=saved.throws, in_turn=saved.in_turn)
    tie = saved.tie and saved.tie._replace(place=play.creatures[id].place + saved.tie.place)
    play.reorder([replace(play.creatures[id], initiative=saved.initiative, used=saved.used, tie=tie)])
    if saved.queue:
        _ask_again(play, id, saved)


def _ask_again(play: Play, id: str, saved: Creature) -> None:
    """Runs the step that was waiting for a roll when the creature was exported, with the dice that it already had."""
    if all(who != id for who, *_ in play.dice.kept):  # A correction's replay has them already.
        throws = [replace(throw, who=id, origin=play.entry, entry=play.entry) for throw in saved.kept]
        play.dice.keep(throws)
        play.dice.fresh += throws
    jobs = (replace(job, origin=play.entry, clock=max(0, play.scene.clock + job.clock)) for job in saved.queue)
    play.change(id, queue=tuple(jobs))
    play.resume(id)
