"""The actors of Foundry's dnd5e system."""

import re
from typing import Any

from bloodied.errors import Invalid
from bloodied.rosters.defences import PHYSICAL
from bloodied.rosters.formats.foundry_actor import Actor, is_magical, levels
from bloodied.rosters.formats.foundry_effects import apply_effects
from bloodied.rosters.formats.foundry_items import TAGS, features
from bloodied.rosters.formats.imported_creature import ABILITIES, DEFENCES, ImportedCreature
from bloodied.rosters.formats.values import Json, leading

_ARMOR_CLASSES = {
    "default": "@attributes.ac.armor + @attributes.ac.dex",
    "natural": "@attributes.ac.flat",
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
}
_FIGHTERS_ATTACKS = {5: 2, 11: 3, 20: 4}
_EXTRA_ATTACKS = {"extra attack": 2, "two extra attacks": 3, "three extra attacks": 4}


def _hit_die(item: Json) -> int:
    return leading((item["system.hd.denomination"] | item["system.hitDice"]).text.lstrip("d")) or 6


def _maximum(actor: Actor) -> int | None:
    """A character's is null unless it has been overridden."""
    if (given := actor.system["attributes.hp.max"].number) is not None or not actor.is_character:
        return given
    gains = []
    for item in actor.classes:
        die = _hit_die(item)
        chosen = next((it["value"] for it in item["system.advancement"] if it["type"].text == "HitPoints"), Json())
        rolls = [{"max": die, "avg": die // 2 + 1}.get(each.text) or each.whole() for each in chosen]
        if len(rolls) < levels(item):
            actor.left_out.append(f"the HP of {levels(item) - len(rolls)} of its levels (none were chosen in Foundry)")
        gains += [max(roll + actor.modifier("con"), 1) for roll in rolls]
    each_level, overall = (actor.bonus(f"attributes.hp.bonuses.{key}", "a bonus to HP") for key in ("level", "overall"))
    return sum(gains) + each_level * actor.level + overall if gains else None


def _armor_class(actor: Actor) -> int | None:
    ac = actor.system["attributes.ac"]
    if not ac or ac["value"]:  # Before dnd5e 1.4 it was typed in.
        return ac["value"].number
    calc, flat = ac["calc"].text or "default", ac["flat"].number
    if actor.document["type"].text == "vehicle" and flat is not None:
        return flat
    if calc not in (*_ARMOR_CLASSES, "custom") or (calc == "natural" and flat is None):
        return flat
    worn: dict[str, tuple[int, int]] = {}
    for item in actor.of_type("equipment"):
        armor, dex = item["system.armor"], actor.modifier("dex")
        kind = (item["system.type.value"] | armor["type"]).text
        if item["system.equipped"] and kind in ("light", "medium", "heavy", "natural", "shield"):
            value = armor["value"].whole(0 if kind == "shield" else 10)
            value += actor.number(armor["magicalBonus"].text) if is_magical(item) else 0
            dex = 0 if kind == "heavy" else min(dex, armor["dex"].whole(dex))
            worn.setdefault("shield" if kind == "shield" else "armor", (value, dex))
    value, dex = worn.get("armor", (10, actor.modifier("dex")))
    try:
        base = actor.number(_ARMOR_CLASSES.get(calc, ac["formula"].text), armor=value, base=value, dex=dex)
    except Invalid:
        actor.left_out.append("its formula for AC")
        base = value + dex
    bonus, cover, least = (actor.bonus(f"attributes.ac.{key}", "a bonus to AC") for key in ("bonus", "cover", "min"))
    return max(least, base + worn.get("shield", (0, 0))[0] + bonus + cover)


def _save(actor: Actor, ability: str) -> int:
    is_proficient = actor.flag("diamondSoul") or leading(actor.system["abilities"][ability]["proficient"].text)
    paths = f"abilities.{ability}.bonuses.save", "bonuses.abilities.save"
    bonuses = sum(actor.bonus(path, "a bonus to saves") for path in paths)
    return actor.modifier(ability) + actor.proficiency * bool(is_proficient) + bonuses


def _initiative(actor: Actor) -> int:
    """Foundry takes the edition from the world's settings. An actor's file shows it only in where its class is from."""
    init = actor.system["attributes.init"]
    ability = init["ability"].text or "dex"
    paths = "attributes.init.bonus", f"abilities.{ability}.bonuses.check", "bonuses.abilities.check"
    bonus = actor.modifier(ability) + sum(actor.bonus(path, "a bonus to initiative") for path in paths)
    bonus += 0 if isinstance(init["bonus"].raw, str) else init["value"].whole()
    if any(item["system.source.rules"].text == "2024" for item in actor.classes or [actor.document]):
        return bonus + actor.proficiency * actor.flag("initiativeAlert")
    half = (
        (actor.proficiency + 1) // 2
        if actor.flag("remarkableAthlete")
        else actor.proficiency // 2 * actor.flag("jackOfAllTrades")
    )
    return bonus + half + 5 * actor.flag("initiativeAlert")


def _defence(trait: Json) -> list[str]:
    tags = "".join(f"/{TAGS.get(tag, tag)}" for tag in trait["bypasses"].words)
    kinds = [kind.lower() for kind in trait["value"].words]
    types = [kind + tags if kind in PHYSICAL else kind for kind in kinds if kind != "physical"]
    older = [f"{kind}/magical" for kind in PHYSICAL] if "physical" in kinds else []
    return types + older + trait["custom"].words


def _take_hit_points(actor: Actor, block: ImportedCreature, effects: list[Json]) -> None:
    attributes = actor.system["attributes"]
    hp, death = attributes["hp"], attributes["death"]
    most, change = _maximum(actor), hp["tempmax"].whole()
    block.cells |= {"Max HP": most and most + max(change, 0), "Temp HP": hp["temp"].number}
    if actor.is_character:
        block.hint = "Foundry works the maximum out from class levels, and this file has none with hit points."
    actor.left_out += [f"the end of its +{change} to maximum HP"] * (change > 0)
    statuses = {name for each in effects for name in (each["statuses"] | each["flags.core.statusId"]).words}
    failures = 3 if "dead" in statuses and actor.is_character else death["failure"].whole()
    block.stands(hp["value"].number, death["success"].whole(), failures, "stable" in statuses)
    actor.left_out += [f"condition {name}" for name in sorted(statuses - {"stable", "dead", "bloodied", "exhaustion"})]
    exhaustion = max(
        each.whole() for each in (attributes["exhaustion"], *(it["flags.dnd5e.exhaustionLevel"] for it in effects))
    )
    block.fields |= {"current-drained": max(-change, 0) or None, "current-exhaustion": exhaustion or None}
    block.fields["threshold"] = hp["dt"].number or None
    block.fields["save-advantage"] = death["roll.mode"].whole() > 0 or None
    block.fields["concentration-advantage"] = attributes["concentration.roll.mode"].whole() > 0 or None
    block.fields["lucky"] = actor.flag("halflingLucky") or None
    block.fields["swarm"] = bool(actor.system["details.type.swarm"]) or None
    changes = actor.system["traits.dm.amount"].pairs()
    actor.left_out += [f"a change of {amount.text} to {kind} damage" for kind, amount in changes if amount]
    actor.left_out += ["its death saves (give death-saves=yes)"] * bool(actor.system["traits.important"])
    actor.left_out += ["its bonus to death saves"] * bool(death["bonuses.save"] or actor.flag("diamondSoul"))

    dice = [(levels(item), _hit_die(item)) for item in actor.classes]
    block.hit_dice = " ".join([*re.findall(r"\d{1,9}d\d+", hp["formula"].text)[:1], *(f"{n}d{die}" for n, die in dice)])
    spent = sum((it["system.hd.spent"] | it["system.hitDiceUsed"]).whole() for it in actor.classes)
    if spent := spent + attributes["hd.spent"].whole():
        block.fields["current-hit-dice"] = max(0, sum(map(int, re.findall(r"(\d+)d", block.hit_dice))) - spent)


def _attacks(actor: Actor) -> int:
    """In 2014 a fighter's one Extra Attack feature grows with its level."""
    names = (item["name"].text.lower().partition(" (")[0] for item in actor.of_type("feat"))
    fighter = (attacks for level, attacks in _FIGHTERS_ATTACKS.items() if actor.class_levels.get("fighter", 0) >= level)
    return max([1, *fighter, *(_EXTRA_ATTACKS.get(name, 1) for name in names)])


def read(record: Json) -> ImportedCreature:
    actor = Actor(record)
    effects = apply_effects(actor)
    system = actor.system
    cells: dict[str, Any] = {"Name": record["name"].raw}
    block = ImportedCreature(
        cells, {it: system["abilities"][it]["value"].number for it in ABILITIES}, left_out=actor.left_out
    )
    _take_hit_points(actor, block, effects)
    cells |= {
        heading: _defence(system["traits"][key]) for heading, key in zip(DEFENCES, ("dr", "di", "dv"), strict=True)
    }
    cells |= {"AC": _armor_class(actor), "Player": actor.is_character}
    block.saves = {it: _save(actor, it) for it in ABILITIES}
    block.initiative = _initiative(actor)
    block.cr = "" if actor.is_character else system["details.cr"].text
    block.fields["level"] = actor.level if actor.is_character and actor.level else None
    block.legendary_actions = system["resources.legact.max"].number
    block.legendary_resistances = system["resources.legres.max"].number
    block.condition_immunities = system["traits.ci.value"].words
    block.attacks = _attacks(actor)
    counted = {*_EXTRA_ATTACKS, *actor.in_maximum}
    block.features = [each for each in features(actor) if each.actions or each.label.lower() not in counted]
    return block
