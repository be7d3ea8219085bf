"""The monsters of the 5e SRD database and of Open5e, which began as a copy of it."""

import re

from bloodied.language.line import plain
from bloodied.rosters.columns import SCORES
from bloodied.rosters.defences import PHYSICAL
from bloodied.rosters.formats import prose
from bloodied.rosters.formats.features import Feature, Section
from bloodied.rosters.formats.imported_creature import ImportedCreature
from bloodied.rosters.formats.values import Json, leading, loaded, without_markup

_SECTIONS: dict[str, Section] = {
    "special_abilities": "trait",
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_actions": "legendary",
}
_ACTION_TYPES: dict[str, Section] = {
    "BONUS_ACTION": "bonus",
    "REACTION": "reaction",
    "LEGENDARY_ACTION": "legendary",
    "LAIR_ACTION": "lair",
}
_DEFENCES = ("damage_resistances", "damage_immunities", "damage_vulnerabilities")
_READ = re.compile(
    r"cr|challenge_rating.*|proficiencies|condition_immunities.*|legendary_desc|\w+_save|saving_throw.*|modifiers"
    r"|ability_score.*|resistances_and_immunities|damage_\w+_display|nonmagical_attack_\w+|initiative_bonus"
)


def fields_of(record: Json) -> Json:
    """Open5e's own data files wrap each monster, and hold its lists as JSON inside strings."""
    if "model" not in record or "fields" not in record:
        return record
    fields = record["fields"].pairs()
    lists = {key[:-5]: loaded(value.text or "null") for key, value in fields if key.endswith("_json")}
    return Json({key: value.raw for key, value in fields if not key.endswith("_json")} | lists)


def is_open5e(monster: Json) -> bool:
    """Only Open5e has the bonus in `hit_dice`."""
    keys = ("slug", "key", "document", "document__slug", "armor_desc", "armor_detail")
    return any(key in monster for key in keys) or bool(re.search(r"[+-]", monster["hit_dice"].text))


def _limit(entry: Json) -> str:
    usage = entry["usage"] | entry["usage_limits"]
    kind, number = usage["type"].text.lower(), (usage["min_value"] | usage["times"] | usage["param"]).text
    if "day" in kind:
        return f" ({number}/Day)"
    return " (Recharges after a rest)" if "rest" in kind else f" (Recharge {number})" if "recharge" in kind else ""


def _names(entries: Json) -> list[str]:
    return [(each["name"] | each).text for each in entries]


def _defence(monster: Json, key: str) -> object:
    """In Open5e's second version only the text for display tells which types are stopped by magic."""
    within = monster["resistances_and_immunities"] | monster
    types = [each.lower() for each in _names(within[key])]
    flag = {"damage_resistances": "nonmagical_attack_resistance", "damage_immunities": "nonmagical_attack_immunity"}
    if within[flag.get(key, "")]:
        types = [each for each in types if each not in PHYSICAL] + [f"{each}/magical" for each in PHYSICAL]
    return within[f"{key}_display"].text or (within[key].text or types)


def read(monster: Json) -> ImportedCreature:
    """Other keys stay as columns, for systems that have such a field and for `--map`."""
    cells = {key: value.raw for key, value in monster.pairs() if key not in _SECTIONS and not _READ.fullmatch(key)}
    block = ImportedCreature(cells, initiative=monster["initiative_bonus"].number)
    cells |= {key: _defence(monster, key) for key in _DEFENCES}
    # A later armor class holds only with a spell, in a condition or in another form, unless it is for a shield.
    armors = monster["armor_class"]
    armor = next((each for each in armors if "Shield" in _names(each["armor"])), armors.first)
    cells["armor_class"] = (armor["value"] | armor).raw
    if monster["size.name"]:
        cells["size"] = monster["size.name"].raw
    if dice := re.fullmatch(r"(\d+d\d+) ?[+-] ?\d+", monster["hit_dice"].text.strip()):
        cells["hit_dice"], block.hp_roll = dice[1], dice[0]
    for name, ability in SCORES.items():
        score = monster[name] | monster[ability] | monster["ability_scores"][name] | monster[f"ability_score_{name}"]
        block.scores[ability] = leading(score.text) if score.text[:1].isdigit() else None
        save = monster[f"{name}_save"] | monster["saving_throws"][name] | monster[f"saving_throw_{name}"]
        block.saves[ability] = save.number
    for each in monster["proficiencies"]:
        name = plain((each["proficiency.name"] | each["name"]).text).lower()
        if name.startswith("saving throw: "):
            block.saves[name.removeprefix("saving throw: ")] = each["value"].number
    cr = monster["challenge_rating"] | monster["challenge_rating_decimal"] | monster["cr"]
    block.cr = re.sub(r"(\.\d+?)0+$", r"\1", cr.text[:20])
    conditions = _names((monster["resistances_and_immunities"] | monster)["condition_immunities"])
    block.condition_immunities = [name for each in conditions for name in each.split(",")]
    if monster["legendary_actions"]:
        block.features.append(Feature("legendary", "", monster["legendary_desc"].text))
    for key, section in _SECTIONS.items():
        block.features += prose.features(section, monster[key].text)
        for entry in () if monster[key].text else monster[key]:
            name, text = (entry["name"] | entry).text + _limit(entry), without_markup(entry["desc"].text)
            block.features.append(Feature(_ACTION_TYPES.get(entry["action_type"].text, section), name, text))
    if "ability_score_strength" in monster and "actions" not in monster:
        block.left_out.append("its traits and actions (Open5e keeps them in other files)")
    return block
