"""Foundry's active effects, applied to the actor and the items that they change."""

import operator
import re
from collections.abc import Callable, Iterator

from bloodied import limits
from bloodied.errors import Invalid
from bloodied.rosters.formats.foundry_actor import Actor, is_attuned, properties
from bloodied.rosters.formats.values import Json

_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _, new: new,
}
_NUMBER = re.compile(
    r"system\.(abilities\.\w+\.(value|proficient)|attributes\.(hp\.(max|tempmax|dt)|ac\.flat|exhaustion"
    r"|(death|concentration)\.roll\.mode)|proficient|armor\.(value|dex)|(armor\.)?magicalBonus)"
)
_FORMULA = re.compile(
    r"attack\.bonus|system\.(attributes\.(hp\.bonuses\.\w+|ac\.(bonus|min|cover)|init\.bonus|death\.bonuses\.save)"
    r"|bonuses\.\w+\.\w+|abilities\.\w+\.bonuses\.\w+|damage\.base\.bonus|traits\.dm\.amount\.\w+)"
)
_SET = re.compile(r"system\.(traits\.(d[riv]|ci|weaponProf)\.(value|bypasses|custom)|properties|damage\.base\.types)")
_TEXT = re.compile(
    r"name|attack\.ability|flags\.dnd5e\.\w+|system\.(attributes\.(ac\.(calc|formula)|init\.ability)|attunement"
    r"|damage\.base\.(number|denomination|custom\.\w+))"
)
_MATTERS = re.compile(
    r"(?i)\.(hp|hd|ac|damage|attack|traits\.i?d[rivam]|DR)\b|\.abilities\.\w+\.value|\.save$|death|absorption|overtime"
)
"""The keys that bear on hit points or on a fight, with those of the popular module Midi QOL."""


def _name(effect: Json) -> str:
    return (effect["name"] | effect["label"]).text


def _is_in_use(item: Json) -> bool:
    kind = (item["system.type.value"] | item["system.consumableType"]).text
    is_worn = item["type"].text != "consumable" or kind in ("rod", "trinket", "wand")
    return is_attuned(item) and not (is_worn and item["system.equipped"].raw is False)


def _is_enchantment(effect: Json) -> bool:
    return "enchantment" in (effect["type"].text, effect["flags.dnd5e.type"].text)


def _on_the_actor(actor: Actor) -> Iterator[Json]:
    """Before dnd5e 3, an item's effects were also copied to the actor, and only the copy counted."""
    transferred = [
        (item, effect)
        for item in actor.items
        for effect in item["effects"]
        if effect["transfer"].raw is not False and not _is_enchantment(effect)
    ]
    sources = {(item["_id"].text, _name(effect)): item for item, effect in transferred if item["_id"]}
    copied = set()
    for effect in actor.document["effects"]:
        key = effect["origin"].text.rpartition(".")[2], _name(effect)
        copied.add(key)
        if key not in sources or _is_in_use(sources[key]):
            yield effect
    for item, effect in transferred:
        # An effect that comes with an enchantment waits for that to be applied, and is then copied.
        is_waiting = effect["_id"].text in item["flags.dnd5e.riders.effect"].words
        if _is_in_use(item) and not is_waiting and not (item["_id"] and (item["_id"].text, _name(effect)) in copied):
            yield effect


def _change(actor: Actor, target: Json, key: str, mode: str, value: str) -> bool:
    """Makes the change, if it is of a kind that is read."""
    old = target[key]
    if _NUMBER.fullmatch(key) and mode in _ARITHMETIC:
        if key.endswith("hp.max") and old.raw is None and mode != "override":
            return False  # Foundry's versions disagree on what this does to a maximum that is worked out.
        target[key] = _ARITHMETIC[mode](old.whole(), actor.number(value))
    elif _FORMULA.fullmatch(key) and mode in ("add", "custom"):
        target[key] = f"{old.text} + {value}"[: limits.TEXT] if old.text else value
    elif _FORMULA.fullmatch(key) and mode in _ARITHMETIC:
        target[key] = value if mode == "override" else _ARITHMETIC[mode](actor.number(old.text), actor.number(value))
    elif _SET.fullmatch(key) and mode in ("add", "custom", "override"):
        words = [] if mode == "override" else properties(target) if key == "system.properties" else old.words
        for word in re.findall(r'[^,;"\[\]]+', value[: limits.TEXT]):
            word = word.strip()
            words = [it for it in words[: limits.LIST] if it != word.removeprefix("-")] + [word] * (word[:1] != "-")
        target[key] = words
    elif _TEXT.fullmatch(key) and mode != "multiply":
        text = old.text + value if key == "name" and mode == "add" else value[: limits.TEXT].replace("{}", old.text, 1)
        target[key] = {"true": True, "false": False, "0": False}.get(text, text[: limits.TEXT])
    else:
        return False
    return True


def _apply(actor: Actor, target: Json, effects: list[Json]) -> None:
    changes = []
    for effect in effects:
        for change in effect["changes"] | effect["system.changes"]:
            mode = change["type"].text or dict(enumerate(_MODES)).get(change["mode"].whole(2), "")
            priority = change["priority"].whole(10 * _MODES.index(mode) if mode in _MODES else 20)
            changes.append((priority, re.sub(r"^data\.", "system.", change["key"].text), mode, change, effect))
    for _, key, mode, change, effect in sorted(changes, key=lambda each: each[0]):
        targets = [target]
        if activities := re.match(r"activities\[(\w+)\]\.", key):
            targets = [each for each in target["system.activities"] if each["type"].text == activities[1]]
            key = key[activities.end() :]
        try:
            read = [_change(actor, each, key, mode, change["value"].text) for each in targets[: limits.LIST]]
        except Invalid:
            read = [False]
        if key.startswith(("system.attributes.hp.bonuses.", "system.attributes.hp.max")) and all(read):
            actor.in_maximum.add(_name(effect).lower())
        if _MATTERS.search(key) and not all(read):
            actor.left_out.append(f"effect {_name(effect)}")
        elif _MATTERS.search(key) and any(effect["duration"][it] for it in ("seconds", "rounds", "turns", "value")):
            actor.left_out.append(f"the end of effect {_name(effect)}")


def apply_effects(actor: Actor) -> list[Json]:
    """Returns the effects that are on the actor."""
    for item in actor.items:
        # An item that can enchant others holds the enchantment too, with no origin or with itself as the origin.
        applied = [
            effect
            for effect in item["effects"]
            if _is_enchantment(effect) and not effect["disabled"] and effect["origin"]
            if not effect["origin"].text.endswith(f"Item.{item['_id'].text}")
        ]
        _apply(actor, item, applied if item["type"].text != "spell" else [])
    active = [effect for effect in _on_the_actor(actor) if not effect["disabled"]]
    _apply(actor, actor.document, active)
    return active
