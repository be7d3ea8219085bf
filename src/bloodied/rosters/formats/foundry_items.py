"""A Foundry actor's weapons, features and spells, as the paragraphs and actions of a stat block."""

import html
import re
from dataclasses import replace
from functools import partial

from bloodied import limits
from bloodied.errors import Invalid
from bloodied.rosters.formats import formulas
from bloodied.rosters.formats.features import DAMAGE_TYPES, Action, Feature, Part, Section, targets_in
from bloodied.rosters.formats.foundry_actor import Actor, is_magical, properties
from bloodied.rosters.formats.imported_creature import ABILITIES
from bloodied.rosters.formats.values import Json, leading, without_markup

TAGS = {"mgc": "magical", "sil": "silver", "ada": "adamantine"}
_SECTIONS: dict[str, Section] = {
    "action": "action",
    "crew": "action",
    "bonus": "bonus",
    "reaction": "reaction",
    "legendary": "legendary",
    "mythic": "legendary",
    "lair": "lair",
}
_AREAS = ("cone", "line", "radius", "sphere", "cylinder", "circle", "cube", "square")
_REROLLS = re.compile(r"(?<=\d)(?:min|rr?[<=]{0,2})\d+")
_ENRICHER = re.compile(r"(?:\[\[([^][]{0,300})\]\]|[@&]\w{1,20}\[([^][]{0,300})\])(?:\{([^{}]{0,100})\})?")


def _activities(item: Json) -> list[Json]:
    """Before dnd5e 4 an item did one thing, and held its numbers itself. They are put in the newer shape."""
    old = item["system"]
    if old["activities"] or not (kind := old["actionType"].text):
        return list(old["activities"]) or [Json({"activation": old["activation"].raw})]
    parts = [[*each.words, "", ""] for each in old["damage.parts"]]
    typed = [{"custom": {"enabled": True, "formula": each[0]}, "types": [each[1]]} for each in parts]
    scaling = {"flat": "", "spell": "spellcasting"}.get(old["save.scaling"].text, old["save.scaling"].text)
    activity = {
        "type": "attack" if kind.endswith("ak") else "save" if old["save.ability"] else kind,
        "activation": old["activation"].raw,
        "attack": {
            "ability": old["ability"].raw,
            "bonus": (old["attack.bonus"] | old["attackBonus"]).raw,
            "flat": old["attack.flat"].raw,
            "type": {"value": "ranged" if kind[0] == "r" else "melee", "classification": "spell" * (kind[1:] == "sak")},
        },
        "damage": {"parts": typed, "onSave": "half" if "half" in old["description.value"].text else "none"},
        "healing": typed[0] if typed else None,
        "save": {"ability": old["save.ability"].raw, "dc": {"calculation": scaling, "formula": old["save.dc"].raw}},
        "target": {"template": {"type": old["target.type"].raw, "size": old["target.value"].raw}},
    }
    return [Json(activity)]


def _formula(part: Json) -> str:
    if part["custom.enabled"]:
        return part["custom.formula"].text
    dice = f"{part['number'].text}d{part['denomination'].text}" if part["number"] and part["denomination"] else ""
    return " + ".join(filter(None, (dice, part["bonus"].text)))


class _Item:
    def __init__(self, actor: Actor, item: Json) -> None:
        self.actor, self.item, self.system = actor, item, item["system"]
        self.activities = _activities(item)
        self.properties = properties(item)
        self.weapon_type = (self.system["type.value"] | self.system["weaponType"]).text
        self.is_weapon = item["type"].text == "weapon"

    def _modifier(self, given: str, is_ranged: bool, is_spell: bool) -> int:
        if given in (*ABILITIES, "none"):
            return self.actor.modifier(given)
        if is_spell or given == "spellcasting":
            return self.actor.modifier(self.actor.spellcasting)
        if "fin" in self.properties or self.weapon_type == "natural":
            return max(self.actor.modifier("str"), self.actor.modifier("dex"))
        is_ranged = self.weapon_type.endswith("R") if self.weapon_type.endswith(("M", "R")) else is_ranged
        return self.actor.modifier("dex" if is_ranged else "str")

    def _is_proficient(self) -> bool:
        if (given := self.system["proficient"]).raw is not None:
            return bool(given) and given.text != "0"
        known = {*self.actor.system["traits.weaponProf.value"].words, "nat"}
        base = (self.system["type.baseItem"] | self.system["baseItem"]).text
        return not (self.actor.is_character and self.is_weapon) or bool(known & {self.weapon_type[:3], base})

    def _parts(self, parts: list[Json], mod: int, more: str = "") -> list[Part]:
        """`more` is added to the first."""
        read = []
        for at, part in enumerate(parts[: limits.LIST]):
            kind = next((each for each in part["types"].words if each in DAMAGE_TYPES), "")
            formula, rerolls = _REROLLS.subn("", f"{_formula(part)[: limits.TEXT]} + {'' if at else more}")
            self.actor.left_out += [f"the rerolls of {self.item['name'].text}"] * bool(rerolls)
            read += formulas.damage(formula, partial(self.actor.lookup, mod=mod), kind)
        return read

    def _attacks(self, label: str, activity: Json) -> list[Action]:
        attack, actor = activity["attack"], self.actor
        is_ranged = attack["type.value"].text == "ranged" if attack["type.value"] else self.weapon_type.endswith("R")
        is_spell = attack["type.classification"].text == "spell"
        mod = self._modifier(attack["ability"].text, is_ranged, is_spell)
        bonuses = f"bonuses.{'r' if is_ranged else 'm'}{'s' if is_spell else 'w'}ak"
        magic = actor.number(self.system["magicalBonus"].text) if is_magical(self.item) else 0
        to_hit = actor.number(attack["bonus"].text, mod=mod)
        if not attack["flat"]:
            to_hit += mod + magic + actor.proficiency * self._is_proficient()
            to_hit += actor.bonus(f"{bonuses}.attack", "a bonus to hit")
        base, parts = self.system["damage.base"], list(activity["damage.parts"])
        has_base = bool(self.is_weapon and activity["damage.includeBase"].raw is not False and _formula(base))
        adds_mod = has_base and re.search(r"d\d|@scale", _formula(base)) and "@mod" not in _formula(base)
        adds_mod = adds_mod and not (is_spell and self.weapon_type == "natural")
        more = f"{mod if adds_mod else 0} + {magic} + {actor.system[bonuses]['damage'].text}"
        action = Action(
            label, self._parts([base] * has_base + parts, mod, more), to_hit, loading="lod" in self.properties
        )
        reach = "melee or ranged" if "thr" in self.properties else "ranged" if is_ranged else "melee"
        action.kind = f"{reach} {'spell' if is_spell else 'weapon'}"
        action.tags = [tag for key, tag in TAGS.items() if key in self.properties]
        action.conditional = actor.is_character and not self.system["equipped"]
        return [action]

    def _save(self, label: str, activity: Json) -> list[Action]:
        ability, how = activity["save.ability"].first.text, activity["save.dc.calculation"].text
        source = self.actor.spellcasting if how == "spellcasting" else how if how in ABILITIES else ""
        if source or how == "spellcasting":
            dc = self.actor.lookup(f"abilities.{source}.dc") + self.actor.bonus("bonuses.spell.dc", "a bonus to DCs")
        else:
            dc = self.actor.number(activity["save.dc.formula"].text)
        parts = self._parts(
            list(activity["damage.parts"]), self.actor.modifier(source or self.system["ability"].text or ability)
        )
        shape, size = (activity["target.template"][key].text for key in ("type", "size"))
        targets = targets_in(shape, leading(size) or 0) if shape in _AREAS else 1
        half = activity["damage.onSave"].text == "half"
        return [Action(label, parts, save=(ability, dc), half=half, targets=targets)] * (
            ability in ABILITIES and dc > 0
        )

    def _of_type(self, kind: str) -> list[Json]:
        return [each for each in self.activities[: limits.LIST] if each["type"].text == kind]

    def _actions(self, label: str) -> list[Action]:
        """Its first attack and its first save that does damage. A save beside an attack follows a hit."""
        attacks = [it for each in self._of_type("attack")[:1] for it in self._attacks(label, each)]
        try:
            saves = [it for each in self._of_type("save") for it in self._save(label, each) if it.parts][:1]
        except Invalid:
            self.actor.left_out.append(f"the save of {label}")
            saves = []
        if attacks:
            saves = [replace(it, label=f"{label} {it.parts[0][1] or 'save'}", conditional=True) for it in saves]
        return [it for it in attacks if it.parts] + saves

    def _limit(self) -> str:
        if recharge := self.system["recharge.value"]:
            return f" (Recharge {recharge.text})"
        for uses in (self.system["uses"], *(each["uses"] for each in self.activities[:1])):
            if recharges := [each for each in uses["recovery"] if each["period"].text == "recharge"]:
                return f" (Recharge {recharges[0]['formula'].text or 6})"
            if self.is_weapon and (self.actor.is_character or self.weapon_type[:3] in ("sim", "mar")):
                continue  # Its charges are for its powers, and not for striking with it.
            if (uses["recovery"] or uses["per"]) and (most := self.actor.number(uses["max"].text)) > 0:
                return f" ({most}/Day)"
        return ""

    def _enriched(self, found: re.Match[str]) -> str:
        """The words that Foundry shows for a link or a look-up, where the readers of prose need them."""
        command, _, argument = (found[1] or "").partition(" ")
        if command == "/item":
            return self.actor.names.get(argument.lstrip(".").partition(".")[0]) or found[3] or argument
        if (healing := self._of_type("heal")) and re.match(r"/heal|/damage|lookup @healing", found[1] or ""):
            return _formula(healing[0]["healing"]) + " hit points" * command.startswith("/")
        if command == "lookup":
            path = argument.partition(" ")[0].removeprefix("@")
            shown = (each[path].text for each in self.activities[: limits.LIST] if each["_id"].text in argument)
            return self.actor.document["name"].text if path == "name" else next(shown, "")
        return found[3] or (found[2] or "").partition(" ")[0]

    def feature(self) -> Feature:
        text = self.system["description.value"].text[: limits.COMMAND].replace("&amp;", "&")
        text = without_markup(_ENRICHER.sub(lambda found: html.escape(self._enriched(found)), text))
        first = next(iter(self._of_type("attack") + self.activities))
        section = _SECTIONS.get(first["activation.type"].text, "action" if self.is_weapon else "trait")
        feature = Feature(section, self.item["name"].text, text)
        if not self.is_weapon and (self.actor.is_character or self.item["type"].text != "feat"):
            return replace(feature, section="trait")
        try:
            feature.name += self._limit()
            feature.actions = self._actions(feature.label)
        except Invalid:
            self.actor.left_out.append(f"the numbers of {feature.label}")
        return feature


def _is_left_to_the_gm(item: Json) -> bool:
    """Magic gear that has no effect to do its work, and anything else that heals."""
    if item["type"].text not in ("equipment", "consumable") or any(each["transfer"] for each in item["effects"]):
        return False
    is_magic = "mgc" in properties(item) or item["system.attunement"]
    is_worn = item["type"].text == "equipment" and item["system.equipped"] and not item["system.armor.magicalBonus"]
    return bool(is_magic and is_worn) or any(each["type"].text == "heal" for each in _activities(item))


def features(actor: Actor) -> list[Feature]:
    spells = [Feature("spell", item["name"].text) for item in actor.of_type("spell")]
    items = sorted(actor.of_type("weapon"), key=lambda it: not it["system.equipped"]) + actor.of_type("feat")
    items += filter(_is_left_to_the_gm, actor.items)
    return [_Item(actor, item).feature() for item in items] + spells
