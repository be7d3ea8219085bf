"""The monsters of 5e.tools, whose text is marked up and which may be copies of each other with changes."""

import re
from typing import Any

from bloodied import limits
from bloodied.errors import Invalid, listed, quoted
from bloodied.rosters.formats.features import Feature, Section
from bloodied.rosters.formats.imported_creature import ABILITIES, DEFENCES, ImportedCreature, proficiency
from bloodied.rosters.formats.traits import titled
from bloodied.rosters.formats.values import Json, leading, without_markup

_SECTIONS: dict[str, Section] = {
    "trait": "trait",
    "action": "action",
    "bonus": "bonus",
    "reaction": "reaction",
    "legendary": "legendary",
    "mythic": "legendary",
}
_TAGS = {
    "h": "Hit: ",
    "hom": "Hit or Miss: ",
    "dc": "DC {}",
    "actSave": "{} Saving Throw:",
    "actSaveFail": "Failure:",
    "actSaveFailBy": "Failure by {} or more:",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
}
_ATTACKS = {"m": "Melee", "r": "Ranged", "w": "Weapon", "s": "Spell"}
_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_DEFENCES = ("resist", "immune", "vulnerable")
_HARMLESS_CHANGES = ("replaceTxt", "addSkills", "addSenses", "addSpells", "replaceSpells", "removeSpells")


def _is_monster(record: Json) -> bool:
    return "_copy" in record or any(key in record["hp"] for key in ("average", "formula", "special"))


def _tag(found: re.Match[str]) -> str:
    tag, (text, *more) = found[1], found[2].split("|")
    if tag in ("atk", "atkr"):
        return " ".join(word for letter, word in _ATTACKS.items() if letter in text) + " Attack:"
    if tag == "hit":
        return text if text.startswith(("+", "-")) else f"+{text}"
    if tag == "recharge":
        return f"(Recharge {text or 6})"
    return _TAGS[tag].format(text) if tag in _TAGS else more[1] if len(more) > 1 and more[1] else text


def _text(entry: Json, depth: int = 0) -> str:
    """Entries nest: a list's items have names and entries of their own."""
    if depth > limits.NESTING:
        return ""
    if entry.is_object:
        body = _text(entry["entries"] | entry["entry"] | entry["items"], depth + 1)
        return f"{_text(entry['name'], depth + 1).rstrip('.:')}. {body}" if entry["name"] else body
    if isinstance(entry.raw, list):
        return "\n".join(_text(each, depth + 1) for each in entry)
    return without_markup(_TAG.sub(_tag, _TAG.sub(_tag, entry.text[: limits.COMMAND])))


def _defences(entries: Json, key: str, depth: int = 0) -> list[str]:
    """A clause for each, worded as a stat block prints it. A group's notes hold for the groups within it too."""
    clauses = []
    for each in entries if isinstance(entries.raw, list) and depth < limits.NESTING else [entries]:
        if each[key] and depth < limits.NESTING:
            members = list(each[key]) if isinstance(each[key].raw, list) else [each[key]]
            types = [it.text for it in members if it.text]
            groups = _defences(Json([it.raw for it in members if not it.text]), key, depth + 1)
            for inner in [listed(types)] * bool(types) + groups:
                words = each["preNote"].text, inner, each["note"].text
                clauses.append(_text(Json(" ".join(words).replace(";", ","))))
        else:
            clauses.append(_text(each["special"] | Json(each.text)))
    return clauses


def _changed(entries: list[Any], change: Json) -> list[Any] | None:
    """A list after one of a copy's changes, or None for a kind of change that is not read."""
    mode, items = change["mode"].text, change["items"].raw
    items = items if isinstance(items, list) else [items]
    names = [(Json(each)["name"] | Json(each)).text for each in entries]
    if mode in ("appendArr", "appendIfNotExistsArr", "prependArr", "insertArr"):
        return items + entries if mode == "prependArr" else entries + items
    if mode == "removeArr":
        gone = set((change["names"] | change["items"]).words)
        return [each for each, name in zip(entries, names, strict=True) if name not in gone]
    if mode in ("replaceArr", "replaceOrAppendArr") and change["replace"].text in names:
        at = names.index(change["replace"].text)
        return entries[:at] + items + entries[at + 1 :]
    return entries + items if mode == "replaceOrAppendArr" else None


class Bestiary:
    """The monsters of one file, among which a copy's original is looked for."""

    def __init__(self, records: list[Json]) -> None:
        self.monsters = {self._key(each): each for each in records}
        self.holds_monsters = any(map(_is_monster, records))
        """If it does, all its records are taken for monsters, even those that have no hit points."""
        self.copied = 0

    @staticmethod
    def _key(monster: Json) -> tuple[str, str]:
        return monster["name"].text.lower(), monster["source"].text.lower()

    def _whole(self, monster: Json, left_out: list[str], depth: int = 0) -> Json:
        if not (copy := monster["_copy"]):
            return monster
        original = self.monsters.get(self._key(copy))
        if original is None or depth > limits.NESTING:
            name = f"{copy['name'].text} ({copy['source'].text})"
            if not monster["hp"]:
                raise Invalid(f"It is a copy of {quoted(name)}, which is not in this 5e.tools file. Add that to it.")
            left_out.append(f"what it copies from {name}")
            original = Json({})
        self.copied += len(str(original.raw))
        if self.copied > limits.UPLOAD_BYTES:
            raise Invalid(f"With its copies the roster is too large: the limit is {limits.UPLOAD_BYTES:,} bytes.")
        whole = {
            key: value.raw
            for each in (self._whole(original, left_out, depth + 1), monster)
            for key, value in each.pairs()
        }
        left_out += [f"template {each['name'].text}" for each in copy["_templates"]]
        left_out += [f"template {copy['_trait.name'].text}"] * bool(copy["_trait"])
        for key, changes in copy["_mod"].pairs():
            for change in list(changes)[: limits.LIST] if isinstance(changes.raw, list) else [changes]:
                if change.text == "remove":
                    whole[key] = None
                elif (entries := _changed([each.raw for each in Json(whole.get(key))], change)) is not None:
                    whole[key] = entries
                elif change["mode"].text not in _HARMLESS_CHANGES:
                    left_out.append(f"a change to its copy ({change['mode'].text} {change['prop'].text or key})")
        return Json(whole)

    def read(self, record: Json) -> ImportedCreature:
        left_out: list[str] = []
        monster = self._whole(record, left_out)
        hp, armor = monster["hp"], monster["ac"].first
        if hp["special"] and not re.fullmatch(r"\d+(?: \([^()]*\))?", hp["special"].text):
            raise Invalid(f"Its hit points are not one number, but {quoted(_text(hp['special']))}. Add it by hand.")
        cells: dict[str, Any] = {
            "Name": monster["name"].raw,
            "Max HP": (hp["average"] | hp["special"] | hp["formula"] | hp).text,
        }
        cells["AC"] = leading((armor["ac"] | armor).text)
        cells |= {heading: _defences(monster[key], key) for heading, key in zip(DEFENCES, _DEFENCES, strict=True)}
        left_out += [f"AC {_text(armor['special'])}"] * bool(armor["special"])
        block = ImportedCreature(cells, {it: leading(monster[it].text) for it in ABILITIES}, left_out=left_out)
        block.saves = {it: leading(monster["save"][it].text) for it in ABILITIES}
        block.hit_dice = block.hp_roll = hp["formula"].text
        block.cr = (monster["cr.cr"] | monster["cr"]).text
        block.fields |= {"xp": monster["cr.xp"].number, "level": monster["level"].number}
        initiative = monster["initiative"]
        block.initiative = (initiative["initiative"] if initiative.is_object else initiative).number
        if block.initiative is None:
            bonus = proficiency(0 if "/" in block.cr else leading(block.cr) or 0)
            block.initiative = block.modifier("dex") + initiative["proficiency"].whole() * bonus
        block.legendary_actions = monster["legendaryActions"].number
        block.condition_immunities = monster["conditionImmune"].words
        for key, section in _SECTIONS.items():
            block.features += [Feature(section, _text(it["name"]), _text(it["entries"])) for it in monster[key]]
        spells = re.findall(r"\{@spell ([^{}|]+)", str(monster["spellcasting"].raw))
        block.features += [Feature("spell", titled(name)) for name in dict.fromkeys(spells)]
        return block
