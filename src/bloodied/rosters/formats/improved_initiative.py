"""Improved Initiative's stat blocks, saved characters and exports."""

import re
from typing import Any

from bloodied.rosters.formats.features import Feature, Section
from bloodied.rosters.formats.imported_creature import ABILITIES, ImportedCreature
from bloodied.rosters.formats.values import Json, leading, loaded, without_markup

_SAVED = re.compile(r"(?:ImprovedInitiative\.)?(PersistentCharacters|Creatures|PlayerCharacters)\..+")
_SECTIONS: dict[str, Section] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus",
    "Reactions": "reaction",
    "LegendaryActions": "legendary",
    "MythicActions": "legendary",
}
_READ = ("Name", "HP", "AC", "Abilities", "Player", "Saves", "InitiativeModifier", "Challenge", "ConditionImmunities")


def exported(document: Json) -> list[Any] | None:
    """The creatures of an export or a saved encounter, or None if it is neither. Older exports hold JSON in strings."""
    if isinstance(document["Combatants"].raw, list):
        return [each.raw for each in document["Combatants"]]
    if not any(
        _SAVED.match(key) or key.startswith(("ImprovedInitiative.", "User.", "SavedEncounters")) for key in document.raw
    ):
        return None
    return [loaded(value.text) if value.text else value.raw for key, value in document.pairs() if _SAVED.fullmatch(key)]


def read(saved: Json) -> ImportedCreature:
    stats = saved["StatBlock"] if saved["StatBlock"].is_object else saved
    player = bool(stats["Player"]) and stats["Player"].text != "npc"
    name = (saved["Alias"] | saved["Name"] | stats["Name"]).raw
    if saved["IndexLabel"] and not (player or saved["Alias"]):  # It tells an encounter's goblins apart.
        name = f"{name}{saved['IndexLabel'].text}"
    cells = {"Name": name, "Max HP": (saved["MaxHP"] | stats["HP.Value"]).raw, "Current HP": saved["CurrentHP"].raw}
    cells |= {"Temp HP": saved["TemporaryHP"].raw or None, "Player": player, "AC": stats["AC.Value"].raw}
    cells |= {key: value.raw for key, value in stats.pairs() if key not in _READ and key not in _SECTIONS}
    block = ImportedCreature(cells, {it: stats["Abilities"][it.title()].number for it in ABILITIES})
    block.saves = {each["Name"].text[:3].lower(): each["Modifier"].number for each in stats["Saves"]}
    block.initiative = block.modifier("dex") + stats["InitiativeModifier"].whole()
    # A new stat block has the placeholder (1d1+0).
    block.hit_dice = re.sub(r"\b1d1\b", "", stats["HP.Notes"].text)
    if player:
        block.fields["level"] = leading(stats["Challenge"].text) if stats["Challenge"].text.isdigit() else None
    else:
        block.cr = stats["Challenge"].text
    block.condition_immunities = stats["ConditionImmunities"].words
    for key, section in _SECTIONS.items():
        for each in stats[key]:
            usage = f" ({each['Usage'].text.strip('()')})" if each["Usage"] else ""
            block.features.append(Feature(section, each["Name"].text + usage, without_markup(each["Content"].text)))
    return block
