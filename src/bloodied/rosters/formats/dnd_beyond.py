"""D&D Beyond's JSON of a character. It stores choices and modifiers, and leaves every total to be worked out."""

import re
from collections.abc import Iterator
from typing import Any

from bloodied import limits
from bloodied.errors import Invalid
from bloodied.rosters.columns import SCORES
from bloodied.rosters.formats.features import DAMAGE_TYPES, Action, Feature, as_label
from bloodied.rosters.formats.imported_creature import ABILITIES, DEFENCES, ImportedCreature, proficiency
from bloodied.rosters.formats.values import Json, without_markup

_DEFENCES = dict(zip(("resistance", "immunity", "vulnerability"), DEFENCES, strict=True))
_TYPES_BY_ID = (
    *("bludgeoning", "piercing", "slashing", "lightning", "thunder", "poison"),
    *("cold", "radiant", "fire", "necrotic", "acid", "psychic"),
)
_CUSTOM_DEFENCES = {
    id: (heading, kind)
    for heading, first, force in zip(DEFENCES, (1, 17, 33), (47, 48, 49), strict=True)
    for id, kind in (*enumerate(_TYPES_BY_ID, first), (force, "force"))
}
# The ids by which the file names a kind of armor, a condition, and what a player has typed over.
_MEDIUM, _HEAVY, _SHIELD = 2, 3, 4
_EXHAUSTION = 4
_AC, _AC_BONUSES, _SAVE_BONUSES, _SAVE_PROFICIENCY = 1, (2, 3), (39, 40), 41


def character_in(record: Json) -> Json | None:
    """The service has wrapped it in different ways over the years."""
    return next((it for it in (record, record["data"], record["character"]) if "baseHitPoints" in it), None)


def _is_in_use(item: Json) -> bool:
    about = item["definition"]
    is_worn = item["equipped"] or not about["canEquip"]
    return bool(is_worn and (item["isAttuned"] or not about["canAttune"]) and not about["isConsumable"])


class _Character:
    def __init__(self, data: Json) -> None:
        self.data = data
        self.classes = list(data["classes"])
        self.level = sum(each["level"].whole() for each in self.classes)
        if self.level < 1:
            raise Invalid(
                "This D&D Beyond character has no class levels, without which its hit points cannot be worked out. "
                "Export it again whole, or add it by hand."
            )
        self.proficiency = proficiency(self.level)
        self.class_features = {
            feature["definition.id"].text: (each, feature["definition"])
            for each in self.classes
            for feature in each["classFeatures"]
        }
        self.modifiers: dict[tuple[str, str], list[Json]] = {}
        for each in self._modifiers():
            self.modifiers.setdefault((each["type"].text, each["subType"].text), []).append(each)
        self.block = ImportedCreature()

    def _modifiers(self) -> Iterator[Json]:
        given = self.data["modifiers"]
        # With a background of 2024, which raises ability scores, an older race does not.
        raises_scores = any(
            "Ability Score" in it["name"].text for it in self.data["background.definition.grantedFeats"]
        )
        yield from (it for it in given["race"] if not (raises_scores and it["subType"].text.endswith("-score")))
        yield from (it for source in ("background", "feat", "condition") for it in given[source])
        for each in given["class"]:
            owner, feature = self.class_features.get(each["componentId"].text, (Json(), Json()))
            is_barred = each["availableToMulticlass"].raw is False and owner["isStartingClass"].raw is False
            if not is_barred and feature["requiredLevel"].whole() <= owner["level"].whole():
                yield each
        yield from (
            it for item in self.data["inventory"] if _is_in_use(item) for it in item["definition.grantedModifiers"]
        )

    def always(self, kind: str, subject: str) -> list[Json]:
        """The modifiers of this kind that have no condition."""
        return [each for each in self.modifiers.get((kind, subject), []) if not each["restriction"]]

    def amount(self, modifier: Json) -> int:
        ability = dict(enumerate(ABILITIES, 1)).get(modifier["statId"].whole(), "")
        adds_proficiency = "1" in modifier["bonusTypes"].words
        return modifier["value"].whole() + self.block.modifier(ability) + self.proficiency * adds_proficiency

    def bonus(self, *subjects: str) -> int:
        return sum(self.amount(each) for subject in subjects for each in self.always("bonus", subject))

    def typed(self, kinds: tuple[int, ...], about: int | None = None) -> list[int]:
        """What the player has typed into the sheet's own boxes."""
        values = (it for it in self.data["characterValues"] if it["typeId"].number in kinds and it["value"].text)
        return [it["value"].whole() for it in values if about is None or it["valueId"].text == str(about)]

    def score(self, id: int, name: str) -> int:
        base, bonus, override = (
            next((it["value"].whole() for it in self.data[key] if it["id"].number == id), 0)
            for key in ("stats", "bonusStats", "overrideStats")
        )
        raised = self.modifiers.get(("bonus", f"{name}-score"), [])
        most = 20 + sum(
            it["value"].whole() for it in self.always("bonus", "ability-score-maximum") if it["statId"].number == id
        )
        most = max(
            [most, *(int(n) for it in raised for n in re.findall(r"(?i)maximum \D{0,9}(\d\d)", it["restriction"].text))]
        )
        score = min((base or 10) + sum(it["value"].whole() for it in raised), max(most, base)) + bonus
        return override or max(
            [score, *(it["value"].whole() for it in self.modifiers.get(("set", f"{name}-score"), []))]
        )

    def maximum(self) -> int:
        if override := self.data["overrideHitPoints"].whole():
            self.block.left_out += ["its Max HP Modifier (the maximum is overridden)"] * bool(
                self.data["bonusHitPoints"]
            )
            return override
        if (base := self.data["baseHitPoints"].number) is None:
            raise Invalid("This D&D Beyond character has no base hit points. Export it again whole.")
        total = base + self.block.modifier("con") * self.level
        total += sum(it["value"].whole() for it in self.always("bonus", "hit-points") if not it["dice"])
        of_classes = [each.raw for each in self.data["modifiers.class"]]
        for each in self.always("bonus", "hit-points-per-level")[: limits.LIST]:
            owner = self.class_features.get(each["componentId"].text) if each.raw in of_classes else None
            total += each["value"].whole() * (owner[0]["level"].whole() if owner else self.level)
        return max(total, self.level) + self.data["bonusHitPoints"].whole()

    def armor_class(self) -> int:
        if override := self.typed((_AC,)):
            return override[0]
        dex, shield, armors = self.block.modifier("dex"), 0, []
        medium = max([2, *map(self.amount, self.always("set", "ac-max-dex-armored-modifier"))])
        for item in self.data["inventory"]:
            kind, value = item["definition.armorTypeId"].whole(), item["definition.armorClass"].whole()
            if item["equipped"] and kind == _SHIELD:
                shield = max(shield, value)
            elif item["equipped"] and value:
                armors.append(value + {_MEDIUM: min(dex, medium), _HEAVY: 0}.get(kind, dex))
        if armors:
            base = max(armors) + self.bonus("armored-armor-class")
        else:
            limits_on_dex = [0] * bool(self.always("ignore", "unarmored-dex-ac-bonus"))
            limits_on_dex += map(self.amount, self.always("set", "ac-max-dex-modifier"))
            defences = [
                10 + min([dex, *limits_on_dex]) + self.amount(it)
                for it in self.modifiers.get(("set", "unarmored-armor-class"), [])
            ]
            base = max([10 + dex, *defences, *map(self.amount, self.always("set", "minimum-base-armor"))])
            base += self.bonus("unarmored-armor-class")
        return base + shield + self.bonus("armor-class") + sum(self.typed(_AC_BONUSES))

    def save(self, id: int, name: str) -> int:
        chosen = self.typed((_SAVE_PROFICIENCY,), id)
        is_proficient = (
            chosen[0] > 1
            if chosen
            else any(("proficiency", it) in self.modifiers for it in (f"{name}-saving-throws", "saving-throws"))
        )
        bonus = self.bonus("saving-throws", f"{name}-saving-throws") + sum(self.typed(_SAVE_BONUSES, id))
        return self.block.modifier(SCORES[name]) + self.proficiency * is_proficient + bonus

    def take_defences(self) -> None:
        found: dict[str, list[str]] = {heading: [] for heading in DEFENCES}
        for (kind, subject), modifiers in self.modifiers.items():
            for each in modifiers:
                if kind in _DEFENCES and subject in (*DAMAGE_TYPES, "all") and not each["restriction"]:
                    found[_DEFENCES[kind]].append(subject)
                elif kind in _DEFENCES or (re.search("hit-points|death-sav", subject) and each["restriction"]):
                    self.block.left_out.append(f"{kind} to {subject.replace('-', ' ')} {each['restriction'].text}")
        for each in self.data["customDefenseAdjustments"]:
            if each["type"].number == 2 and (known := _CUSTOM_DEFENCES.get(each["adjustmentId"].whole())):
                found[known[0]].append(known[1])
            elif each["type"].number == 2:  # The other type is of immunities to conditions.
                self.block.left_out.append("a custom defence")
        self.block.cells |= {heading: list(dict.fromkeys(types)) for heading, types in found.items()}

    def weapon(self, item: Json, is_monk: bool) -> Feature:
        about = item["definition"]
        has = {each["name"].text for each in about["properties"]}
        reach = "ranged" if about["attackType"].number == 2 else "melee"
        strength, dex = self.block.modifier("str"), self.block.modifier("dex")
        either = "Finesse" in has or (is_monk and about["isMonkWeapon"])
        mod = max(strength, dex) if either else dex if reach == "ranged" else strength
        granted = [
            it
            for it in about["grantedModifiers"]
            if not it["restriction"] and (item["isAttuned"] or not it["requiresAttunement"])
        ]
        mod += sum(it["value"].whole() for it in granted if it["subType"].text == "magic")
        names = (
            {1: "simple-weapons", 2: "martial-weapons"}.get(about["categoryId"].whole(), ""),
            re.sub(r"\W+", "-", about["type"].text.lower()),
        )
        to_hit = mod + self.proficiency * any(self.always("proficiency", name) for name in names)
        to_hit += self.bonus("weapon-attacks", f"{reach}-attacks", f"{reach}-weapon-attacks")
        dice = [(f"{about['damage.diceString'].text}{mod:+}".removesuffix("+0"), about["damageType"].text.lower())]
        dice += [(it["dice.diceString"].text, it["subType"].text) for it in granted if it["type"].text == "damage"]
        parts = [
            (amount.replace(" ", ""), kind)
            for amount, kind in dice
            if kind in DAMAGE_TYPES and re.fullmatch(r"\d+d[\d +-]+", amount)
        ]
        label = as_label(about["name"].text)
        action = Action(label, parts, to_hit, kind=f"{reach} weapon", tags=["magical"] * bool(about["magic"]))
        action.conditional, action.loading = not item["equipped"], "Loading" in has
        return Feature("action", about["name"].text, actions=[action])

    def features(self) -> Iterator[Feature]:
        gained = [
            it for owner, it in self.class_features.values() if it["requiredLevel"].whole() <= owner["level"].whole()
        ]
        gained += [it["definition"] for key in ("race.racialTraits", "feats", "options.class") for it in self.data[key]]
        is_monk = any(each["name"].text == "Martial Arts" for each in gained)
        magic = (item["definition"] for item in self.data["inventory"] if item["definition.magic"] and _is_in_use(item))
        gained += [it for it in magic if not it["grantedModifiers"] and it["filterType"].text != "Weapon"]
        weapons = [item for item in self.data["inventory"] if item["definition.filterType"].text == "Weapon"]
        yield from (
            self.weapon(item, is_monk) for item in sorted(weapons, key=lambda it: not it["equipped"])[: limits.LIST]
        )
        in_maximum = {each["componentId"].text for each in self.always("bonus", "hit-points-per-level")} - {""}
        for each in (it for it in gained if it["id"].text not in in_maximum):
            if not each["hideInSheet"] and each["name"].text not in ("Hit Points", "Proficiencies", "Extra Attack"):
                yield Feature("trait", each["name"].text, without_markup(each["description"].text))
        spells = [*self.data["spells"], *(each["spells"] for each in self.data["classSpells"])]
        yield from (Feature("spell", spell["definition.name"].text) for known in spells for spell in known)


def read(data: Json) -> ImportedCreature:
    character = _Character(data)
    block = character.block
    block.scores = {SCORES[name]: character.score(id, name) for id, name in enumerate(SCORES, 1)}
    block.saves = {SCORES[name]: character.save(id, name) for id, name in enumerate(SCORES, 1)}
    most, death = character.maximum(), data["deathSaves"]
    cells: dict[str, Any] = {"Name": data["name"].raw, "Max HP": most, "Temp HP": data["temporaryHitPoints"].number}
    block.cells |= cells | {"AC": character.armor_class(), "Player": True}
    exhaustion = next((it["level"].whole() for it in data["conditions"] if it["id"].number == _EXHAUSTION), 0)
    hp = most - data["removedHitPoints"].whole()
    block.stands(hp, death["successCount"].whole(), death["failCount"].whole(), bool(death["isStabilized"]))
    block.left_out += ["its conditions"] * any(it["id"].number != _EXHAUSTION for it in data["conditions"])
    items = {item["id"].text for item in data["inventory"] if item["definition.filterType"].text == "Weapon"} - {""}
    edited = any(each["valueId"].text in items for each in data["characterValues"])
    block.left_out += ["what was typed into its weapons"] * edited + ["its custom actions"] * bool(
        data["customActions"]
    )
    character.take_defences()
    half = character.proficiency // 2 * bool(character.always("half-proficiency", "initiative"))
    block.initiative = block.modifier("dex") + half + character.bonus("initiative", "ability-checks")
    block.hit_dice = " ".join(f"{it['level'].text}d{it['definition.hitDice'].text}" for it in character.classes)
    spent = sum(each["hitDiceUsed"].whole() for each in character.classes)
    block.fields |= {"level": character.level, "current-exhaustion": exhaustion or None}
    block.fields["current-hit-dice"] = max(0, character.level - spent) if spent else None
    block.fields["save-advantage"] = bool(character.always("advantage", "death-saving-throws")) or None
    extra = max([0, *map(character.amount, character.always("set", "extra-attacks"))])
    block.attacks = min(1 + extra, limits.TIMES)
    block.features = list(character.features())
    return block
