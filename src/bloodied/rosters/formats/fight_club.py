"""The XML of Fight Club 5 and Game Master 5: a compendium's monsters, and a campaign's characters."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from bloodied.rosters.formats.features import Action, Feature, Section
from bloodied.rosters.formats.imported_creature import ABILITIES, DEFENCES, ImportedCreature
from bloodied.rosters.formats.traits import titled
from bloodied.rosters.formats.values import leading, without_markup

ROOTS = ("compendium", "campaign", "data", "monster")
_SECTIONS: dict[str, Section] = {"trait": "trait", "action": "action", "reaction": "reaction", "legendary": "legendary"}


def creatures(root: Element) -> list[Element]:
    """An encounter's combatants are left out: most only name a monster of the compendium."""
    fighting = {monster for combatant in root.iter("combatant") for monster in combatant}
    return [each for each in root.iter() if each.tag in ("monster", "pc", "npc") and len(each) and each not in fighting]


def _text(element: Element, *tags: str) -> str:
    return next(filter(None, ((element.findtext(tag) or "").strip() for tag in tags)), "")


def _feature(element: Element) -> Feature:
    name, section = _text(element, "name"), _SECTIONS[element.tag]
    text = without_markup("\n".join(each.text or "" for each in element.findall("text")))
    if recharge := re.fullmatch(r"D([1-6])|(\d+/DAY)|SHORT|LONG", _text(element, "recharge").upper()):
        name += f" (Recharge {recharge[1]})" if recharge[1] else f" ({recharge[2] or '1/Day'})"
    feature = Feature("bonus" if "bonus action" in name.lower() else section, name, text)
    # A roll, `Bite|+4|1d6+2`, has no type of damage. So it is read only where the text gives no damage.
    if (attack := element.find("attack")) is not None and section == "action" and "damage" not in text:
        roll = f"|{_text(attack, 'atk')}|{_text(attack, 'dmg')}" if len(attack) else attack.text or ""
        if found := re.fullmatch(r"[^|]*\|([+-]?\d{1,3})\|([\dd+-]{1,40})", "".join(roll.split())):
            feature.actions = [Action(feature.label, [(found[2], "")], to_hit=int(found[1]))]
    return feature


def read(creature: Element) -> ImportedCreature:
    hp = _text(creature, "hpMax", "hp")
    # A character's `name` is its race and class, if it has a `label`.
    cells: dict[str, Any] = {"Name": _text(creature, "label", "name"), "Max HP": hp}
    cells |= {"Current HP": _text(creature, "hpCurrent"), "AC": leading(_text(creature, "ac"))}
    cells |= {"Player": creature.tag == "pc"}
    cells |= {it: _text(creature, tag) for it, tag in zip(DEFENCES, ("resist", "immune", "vulnerable"), strict=True)}
    scores = dict(zip(ABILITIES, _text(creature, "abilities").split(","), strict=False))
    block = ImportedCreature(cells, {it: leading(_text(creature, it) or scores.get(it, "")) for it in ABILITIES})
    block.hit_dice = _text(creature, "hd") or hp
    if dice := re.search(r"\((\d{1,3}d[ \d+-]{1,20})\)", hp):
        block.hp_roll = dice[1]
    saves = ",".join(each.text or "" for each in creature.findall("save")).lower()
    block.saves = {each.strip()[:3]: leading(each.lstrip(" abcdefghijklmnopqrstuvwxyz:.")) for each in saves.split(",")}
    for save in creature.findall("savingThrow"):  # The app leaves out a 0, which is Strength.
        ability = dict(enumerate(ABILITIES)).get(leading(_text(save, "ability")) or 0, "")
        block.saves[ability] = leading(_text(save, "modifier"))
    block.initiative = leading(_text(creature, "init"))
    # Where the app writes `hpMax`, it writes a rating under 1 as a code whose meaning is not published.
    cr = _text(creature, "cr").partition(" ")[0]
    block.cr = "" if cr == "0" and _text(creature, "hpMax") else cr
    block.condition_immunities = _text(creature, "conditionImmune").split(",")
    features = (_feature(each) for each in creature if each.tag in _SECTIONS)
    block.features = [each for each in features if each.name != "Source"]
    block.features += [Feature("spell", titled(name.strip())) for name in _text(creature, "spells").split(",") if name]
    return block
