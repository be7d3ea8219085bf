"""A table as the store's slots, and back. docs/format.md lists them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from bloodied.campaign.cards import Card, TableView, card_of, table_view
from bloodied.engine.creature import Act, Creature, Wait
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.steps import verbs_of
from bloodied.errors import Damaged, FileProblem, Invalid, Refused, quoted
from bloodied.kit import DAY
from bloodied.store import Slots
from bloodied.table.table import Blueprint, Scene, Table

T = TypeVar("T")


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _damaged(problem: object) -> Damaged:
    return Damaged(f"The campaign file is damaged: {' '.join(str(problem).split())[:200]}. See: bloodied restore.")


def decode(text: str | None, type: type[T]) -> T:
    try:
        return msgspec.json.decode(text or "", type=type)
    except (msgspec.MsgspecError, RecursionError, TypeError, UnicodeError) as error:
        raise _damaged(error) from None


def _system(id: str) -> AnySystem:
    try:
        return system_named(id)
    except Invalid as error:
        raise Refused(f"This campaign can be read but not played until its system {id} is installed. {error}") from None


def _job(system: AnySystem, job: Act | Wait) -> Act | Wait:
    job = replace(job, options=decode(encode(job.options), system.options))
    if isinstance(job, Wait):
        return job
    if job.verb not in verbs_of(system):
        raise FileProblem(f"The campaign holds a waiting command that {system.id} does not have.")
    return replace(job, command=decode(encode(job.command), verbs_of(system)[job.verb].command))


def _creature(text: str) -> Creature:
    creature = decode(text, Creature)
    system = _system(creature.system_id)
    state = decode(encode(creature.state), system.state)
    routine = creature.routine is not None and decode(encode(creature.routine), system.routine)
    return replace(
        creature, state=state, routine=routine or None, queue=tuple(_job(system, job) for job in creature.queue)
    )


def with_slots(table: Table, slots: Slots) -> Table:
    """The table with those slots put in."""
    templates = table.templates
    scene, options, creatures = table.scene, dict(table.options), dict(table.creatures)
    unread = {}
    for slot, text in slots.items():
        kind, _, name = slot.partition(" ")
        if kind == "scene":
            scene = decode(text, Scene)
        elif kind == "templates":
            templates = {each.name.casefold(): each for each in decode(text or "[]", list[Blueprint])}
        elif kind == "options" and text:
            unread[name] = text
        elif kind == "creature" and text:
            creatures[name] = _creature(text)
        elif kind in ("options", "creature"):
            (options if kind == "options" else creatures).pop(name, None)
    for name, text in unread.items():
        # The options of a missing system that nobody plays by stay in the file, and stop nothing.
        with suppress(Invalid):
            options[name] = decode(text, (_system if name == scene.system_id else system_named)(name).options)
    table = Table(scene, options, dict(sorted(creatures.items(), key=lambda item: item[1].place)), templates)
    _check_references(table)
    return table


def _check_references(table: Table) -> None:
    """Slots that each decode may still disagree with one another."""
    scene, creatures = table.scene, table.creatures
    if scene.turn and scene.turn not in creatures:
        raise _damaged("it is the turn of a creature that is not there")
    if scene.clock < 0 or (scene.passage and not scene.passage.began <= scene.clock <= scene.passage.until):
        raise _damaged("its clock is out of place")
    if not 1 <= scene.rulings.round_seconds <= DAY:
        raise _damaged("its round has an impossible length")
    for id, creature in creatures.items():
        if creature.id != id or creature.system_id not in table.options:
            raise _damaged(f"creature {quoted(id)} is misfiled")


def _differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    gone = dict.fromkeys(before.keys() - after.keys())
    return gone | {
        name: value for name, value in after.items() if value is not (old := before.get(name)) and value != old
    }


def changed_slots(before: Table, after: Table) -> Slots:
    slots: Slots = {"scene": encode(after.scene)} if before.scene != after.scene else {}
    if before.templates is not after.templates and before.templates != after.templates:
        slots["templates"] = encode(list(after.templates.values()))
    for id, options in _differences(before.options, after.options).items():
        slots[f"options {id}"] = None if options is None else encode(options)
    for id, creature in _differences(before.creatures, after.creatures).items():
        slots[f"creature {id}"] = encode(creature) if creature else None
        slots[f"card {id}"] = encode(card_of(creature, after)) if creature else None
    return slots


def stored_view(slots: Slots) -> TableView:
    cards = [decode(text, Card) for slot, text in slots.items() if text and slot.startswith("card ")]
    for card in cards:
        if not card.view.meters or not card.facts.keys() >= {"hp", "max-hp", "dead", "conscious", "status"}:
            raise _damaged(f"the card of {quoted(card.name)} is incomplete")
    return table_view(decode(slots.get("scene"), Scene), cards)
