"""A table as the store's slots, and back. docs/format.md lists them."""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from bloodied.campaign.cards import Card, TableView, card_of, table_view
from bloodied.engine.creature import Creature
from bloodied.engine.decoding import UNREADABLE, with_its_types
from bloodied.engine.registry import AnySystem, system_named
from bloodied.errors import SEE_RESTORE, Damaged, Invalid, Refused, quoted
from bloodied.kit import DAY
from bloodied.store import Slots
from bloodied.table.table import PreparedEncounter, Scene, SheetTemplate, Table

T = TypeVar("T")
CARDS_VERSION = 3
"""Raise it when cards come to show more. A campaign's next entry then draws them all again."""


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def damaged(problem: object) -> Damaged:
    return Damaged(f"The campaign file is damaged: {' '.join(str(problem).split())[:200]}.", advice=SEE_RESTORE)


def decode(text: str | None, type: type[T]) -> T:
    try:
        return msgspec.json.decode(text or "", type=type)
    except UNREADABLE as error:
        raise damaged(error) from None


def _system(id: str) -> AnySystem:
    try:
        return system_named(id)
    except Invalid as error:
        raise Refused(f"This campaign can be read but not played until its system {id} is installed. {error}") from None


def _creature(text: str) -> Creature:
    creature = decode(text, Creature)
    try:
        return with_its_types(creature, _system(creature.system_id))
    except UNREADABLE as error:
        raise damaged(error) from None


def _prepared(text: str | None) -> list[PreparedEncounter]:
    return decode(text or "[]", list[PreparedEncounter])


def with_slots(table: Table, slots: Slots) -> Table:
    """The table with those slots put in."""
    templates, prepared, cards_version = table.templates, table.prepared, table.cards_version
    scene, options, creatures = table.scene, dict(table.options), dict(table.creatures)
    unread = {}
    for slot, text in slots.items():
        kind, _, name = slot.partition(" ")
        if kind == "scene":
            scene = decode(text, Scene)
        elif kind == "cards":
            cards_version = decode(text or "0", int)
        elif kind == "templates":
            templates = {each.name.casefold(): each for each in decode(text or "[]", list[SheetTemplate])}
        elif kind == "prepared":
            prepared = {each.name.casefold(): each for each in _prepared(text)}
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
    creatures = dict(sorted(creatures.items(), key=lambda item: item[1].place))
    table = Table(scene, options, creatures, templates, prepared, cards_version)
    _check_references(table)
    return table


def _check_turn(scene: Scene, ids: Container[str]) -> None:
    if scene.turn not in ids if scene.turn else scene.round and scene.turn_begun:
        raise damaged("it is the turn of a creature that is not there")
    if not all(id in ids for id in scene.out_of_order):
        raise damaged("its turn order has a creature that is not there")


def _check_references(table: Table) -> None:
    """Slots that each decode may still disagree with one another."""
    scene, creatures = table.scene, table.creatures
    _check_turn(scene, creatures)
    if scene.clock < 0 or (scene.pending and not scene.pending.began <= scene.clock <= scene.pending.until):
        raise damaged("its clock is out of place")
    if not 1 <= scene.rulings.round_seconds <= DAY:
        raise damaged("its round has an impossible length")
    for id, creature in creatures.items():
        if creature.id != id or creature.system_id not in table.options:
            raise damaged(f"creature {quoted(id)} is misfiled")


def _differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    gone = dict.fromkeys(before.keys() - after.keys())
    return gone | {
        name: value for name, value in after.items() if value is not (old := before.get(name)) and value != old
    }


def changed_slots(before: Table, after: Table) -> Slots:
    slots: Slots = {"scene": encode(after.scene)} if before.scene != after.scene else {}
    if before.templates is not after.templates and before.templates != after.templates:
        slots["templates"] = encode(list(after.templates.values()))
    if before.prepared is not after.prepared and before.prepared != after.prepared:
        slots["prepared"] = encode(list(after.prepared.values()))
    for id, options in _differences(before.options, after.options).items():
        slots[f"options {id}"] = None if options is None else encode(options)
    for id, creature in _differences(before.creatures, after.creatures).items():
        slots[f"creature {id}"] = encode(creature) if creature else None
        slots[f"card {id}"] = encode(card_of(creature, after)) if creature else None
    outdated = before.cards_version != CARDS_VERSION
    if outdated or (before.options, before.scene.rulings) != (after.options, after.scene.rulings):
        for id, creature in after.creatures.items():
            if f"card {id}" not in slots:
                card = card_of(creature, after)
                if outdated or card != card_of(creature, before):  # A card says what is due, by the options.
                    slots[f"card {id}"] = encode(card)
    if outdated:
        slots["cards"] = encode(CARDS_VERSION)
    return slots


def _card(text: str) -> Card:
    card = decode(text, Card)
    if not card.is_marker:
        if not card.view.meters or not card.facts.keys() >= {"hp", "max-hp", "dead", "conscious", "status"}:
            raise damaged(f"the card of {quoted(card.name)} is incomplete")
        if any(part.most < 1 for part in card.view.regions):
            raise damaged(f"{quoted(card.name)} has a body part with no hit points to lose")
    return card


def stored_view(slots: Slots, before: TableView | None = None) -> TableView:
    """Given the view from `before` those slots changed, its other cards are kept as the very same objects."""
    cards = dict(before.by_id) if before else {}
    for slot, text in slots.items():
        kind, _, id = slot.partition(" ")
        if kind == "card" and text:
            cards[id] = _card(text)
        elif kind == "card":
            cards.pop(id, None)
    scene = before.scene if before and "scene" not in slots else decode(slots.get("scene"), Scene)
    _check_turn(scene, cards)
    prepared = before.prepared if before and "prepared" not in slots else _prepared(slots.get("prepared"))
    return table_view(scene, list(cards.values()), prepared)
