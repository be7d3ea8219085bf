"""A fifth-edition creature as every format has it, and the row that it becomes."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from bloodied import limits
from bloodied.errors import Invalid
from bloodied.rosters.columns import SCORES, Row, check_size, modifier
from bloodied.rosters.formats import actions, multiattack, traits
from bloodied.rosters.formats.features import Action, Feature, as_label
from bloodied.rosters.formats.values import cell

ABILITIES = tuple(SCORES.values())
DEFENCES = RESISTANCES, IMMUNITIES, VULNERABILITIES = (
    "Damage Resistances",
    "Damage Immunities",
    "Damage Vulnerabilities",
)
_ROLL = "hit_points_roll"
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}
_BEARS_ON_HIT_POINTS = re.compile(
    r"(?:regain|restor|temporary|los[es]|drop|reduc|ha(?:s|ve) |with )[^.]{0,60}\b(?:hit points?|hp)\b"
    r"|hit point maximum (?!increases)|death sav|your constitution score is"
    r"|(?:halve|reduce)s? [^.]{0,30}damage|takes? (?:no|only half) damage"
    r"|(?:resistan|immun|vulnerab)\w+ (?:to|against) [^.]{0,60}damage|damage [^.]{0,40}(?:is|are) (?:reduced|halved)"
)
_RESISTANCE = re.compile(rf"resistance (?:to|against) ({actions.TYPE}) damage")
_OPTION = re.compile(r"(?m)^(?:[•-] ?|\d+[.:] )?([A-Z][\w' -]{2,40})[.:] (?=\w)")


def proficiency(level: int) -> int:
    """The bonus for a character's level, or for a challenge rating."""
    return (max(level, 1) + 7) // 4


def _with_options(features: list[Feature]) -> Iterator[Feature]:
    """A choice such as Breath Weapons becomes one feature for each option, with the limit that they share."""
    shared_word = shared_limit = ""
    for feature in features:
        intro, *options = _OPTION.split(feature.text)
        is_choice = feature.section == "action" and not feature.actions and "of the following" in intro
        if is_choice and (feature.uses or feature.recharge):
            shared_word, shared_limit = feature.label.partition(" ")[0], feature.name[feature.name.find("(") :]
            for name, text in zip(options[::2], options[1::2], strict=True):
                yield Feature("action", f"{name} {shared_limit}", text)
            if options or sum(shared_word in each.name for each in features) > 1:
                continue
        elif is_choice:
            feature = replace(feature, text=intro)
        elif shared_word and shared_word in feature.name and not (feature.uses or feature.recharge):
            feature = replace(feature, name=f"{feature.name} {shared_limit}")
        yield feature


@dataclass
class ImportedCreature:
    """`cells` are the columns that any system may read. The rest becomes the `5e-` columns."""

    cells: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, int | None] = field(default_factory=dict)
    saves: dict[str, int | None] = field(default_factory=dict)
    """Those that are not simply the ability's modifier."""
    initiative: int | None = None
    """The whole bonus, if it is not simply the Dexterity modifier."""
    hit_dice: str = ""
    """Any text that holds them, such as `45 (6d8 + 18)`."""
    hp_roll: str = ""
    """The dice for its hit points. They become a column that `--map` can make its `hp`."""
    cr: str = ""
    features: list[Feature] = field(default_factory=list)
    legendary_actions: int | None = None
    legendary_resistances: int | None = None
    attacks: int = 1
    """How many it makes in a turn, if it has no Multiattack."""
    condition_immunities: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    """Other `5e-` columns, without that prefix."""
    not_run: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    hint: str = ""
    read: list[Action] = field(default_factory=list, init=False)
    """The actions that `fifth_edition` found in the features."""

    def modifier(self, ability: str) -> int:
        return 0 if (score := self.scores.get(ability)) is None else modifier(score)

    def stands(self, hp: int | None, successes: int, failures: int, stable: bool) -> None:
        """Programs keep old death saves after healing, so these count only at 0 HP."""
        self.cells["Current HP"] = hp if hp is None else max(hp, 0)
        if hp is not None and hp <= 0:
            counts = {"current-successes": successes or None, "current-failures": min(failures, 3) or None}
            self.fields |= {"current-stable": True} if failures < 3 and (stable or successes >= 3) else counts

    def _skip(self, name: str, bears_on_hit_points: bool) -> None:
        self.not_run.append(name)
        self.left_out += [name] * bears_on_hit_points

    def _take_trait(self, feature: Feature) -> bool:
        name = feature.label.lower()
        if "legendary actions" in name or (feature.section == "legendary" and not name):
            count = re.search(r"(?i)(?:take|uses:) (\d)\b|\((\d)/", f"{feature.name} {feature.text}")
            self.legendary_actions = self.legendary_actions or (int(count[1] or count[2]) if count else None)
            return True
        if name == "legendary resistance" and (uses := self.legendary_resistances or feature.uses):
            self.legendary_resistances = uses
            return True
        if "spellcasting" in name and (spells := traits.spells(feature.text)):
            self.not_run += [f"{as_label(spell)[:70]} (spell)" for spell in spells]
            return True
        fields, whole = traits.read(feature) if feature.section in ("trait", "reaction") else ({}, False)
        self.fields = fields | {key: value for key, value in self.fields.items() if value}
        if fields and not whole:
            self._skip(f"{feature.label}: its conditions", True)
        return bool(fields)

    def _bears_on_hit_points(self, feature: Feature) -> bool:
        """A resistance that the sheet already has is not left out."""
        held = cell(self.cells.get(RESISTANCES))
        text = _RESISTANCE.sub(lambda found: "" if found[1] in held else found[0], feature.text.lower())
        is_a_hit = feature.section == "action" and re.search(r"\dd\d.{0,30} damage", text)
        return bool(is_a_hit or _BEARS_ON_HIT_POINTS.search(text))

    def _take_actions(self, feature: Feature, taken: list[Action]) -> list[Action]:
        """The actions that a feature adds to those `taken`. The rest of it is listed."""
        read, rest = actions.read(feature)
        labels = {each.label.casefold() for each in taken}
        if feature.label.casefold() in labels:  # Two of one name differ in their brackets, if at all.
            read = [replace(it, label=it.label.replace(feature.label, as_label(feature.name), 1)) for it in read]
        try:
            read = [it for it in read if it.mean > 0 and 0 < len(it.label) <= limits.NAME]
        except Invalid:
            read = []
        if read and feature.section == "action" and len(taken) + len(read) <= limits.LIST:
            for each in rest:
                self._skip(f"{feature.label[:60]}: {each}", each in actions.EFFECTS_ON_HIT_POINTS)
        else:
            mark = f" ({feature.section})" if feature.section in ("legendary", "lair", "spell") else ""
            self._skip(feature.label[:68] + mark, self._bears_on_hit_points(feature))
        return [it for it in read if it.label.casefold() not in labels][: limits.LIST - len(taken)]

    def _turn(self, unlimited: list[Action], features: list[Feature], wordings: list[str]) -> multiattack.Turn:
        """Its Multiattack, or else its best attack as often as it can make that."""
        if wordings:
            names = [each.label for each in features if each.section in ("action", "bonus")][: limits.LIST]
            about = " ".join(each.text for each in features if each.section == "trait")
            turn, whole = multiattack.read(wordings[0], unlimited, names, about)
            if not whole or len(wordings) > 1:
                self._skip("Multiattack: other choices" if turn else "Multiattack", not turn)
            if turn:
                return turn
        repeatable = [it for it in unlimited if not it.loading or self.attacks == 1]
        # A character's best weapon tells how it fights. Nearly every monster has something for each range.
        single = multiattack.best(repeatable or unlimited, in_melee=self.cells.get("Player") is not True)
        return multiattack.Turn({single.label: self.attacks if repeatable else 1} if single else {})

    def _actions(self) -> list[Action]:
        if len(self.features) > limits.COUNT:
            raise Invalid(f"It has more than {limits.COUNT:,} traits, actions and spells.")
        taken: list[Action] = []
        on_its_turn, features, wordings, magical = [], [], [], False
        for feature in _with_options(sorted(self.features, key=lambda it: it.section != "action")):
            if feature.label.lower().startswith("multiattack"):
                wordings.append(feature.text)
            elif feature.section == "trait" and re.search(r"weapon attacks are magical", feature.text):
                magical = True
            elif not self._take_trait(feature):
                new = self._take_actions(feature, taken)
                on_its_turn += new if feature.section == "action" else []
                taken += new
                features.append(feature)
        unlimited = [it for it in on_its_turn if not (it.is_limited or it.heals)]
        turn = self._turn(unlimited, features, wordings)
        usual = sum(it.mean * turn[it.label] for it in unlimited)
        for action in on_its_turn:
            is_worth_a_turn = action.heals or (action.mean >= usual and not action.conditional)
            action.times = int(is_worth_a_turn) if action.is_limited else turn[action.label]
        for action in taken:
            action.tags = action.tags + ["magical"] * ("spell" in action.kind or (magical and "weapon" in action.kind))
        return sorted(taken, key=lambda it: not it.times)

    def _not_run(self) -> str:
        immunities = " ".join(
            as_label(each).title().replace(" ", "-") for each in self.condition_immunities[: limits.LIST]
        )
        immune = [f"Immunity to {each.replace(' ', '/')}" for each in textwrap.wrap(immunities, 60)]
        names = list(dict.fromkeys(filter(None, map(as_label, [*self.not_run, *immune]))))
        names.sort(key=lambda name: name.endswith("(spell)"))
        if len(names) > limits.LIST:
            names[limits.LIST - 1 :] = [f"{len(names) - limits.LIST + 1} more"]
        return ",".join(names)

    def fifth_edition(self) -> dict[str, str]:
        self.read = self._actions()
        # A stat block that does not say how many legendary actions it has, has three.
        legendary = self.legendary_actions or 3 * any(each.section == "legendary" for each in self.features)
        counters = ("Legendary", legendary, "turn"), ('"Legendary Resistance"', self.legendary_resistances, "day")
        saves = {it: self.modifier(it) if (save := self.saves.get(it)) is None else save for it in ABILITIES}
        dice = re.findall(r"\b([1-9][0-9]{0,2}) ?d ?([1-9][0-9]{0,2})\b", self.hit_dice)
        if sum(int(count) for count, _ in dice) > limits.DICE:
            dice, self.left_out = [], [*self.left_out, "Hit Dice"]
        cr = _FRACTIONS.get(self.cr, self.cr.removesuffix(".0"))
        fields = self.fields | {
            "hit-dice": "+".join(map("d".join, dice)),
            # Without a bonus of its own, a Constitution save follows the modifier.
            "save-bonus": ",".join(f"{it}:{n}" for it, n in saves.items() if n != (it == "con") * self.modifier(it)),
            "initiative-bonus": (self.modifier("dex") if self.initiative is None else self.initiative) or None,
            "cr": cr if re.fullmatch(r"1/[248]|[12]?[0-9]|30", cr) else None,
            "action-list": "; ".join(map(str, self.read)),
            "counter-list": "; ".join(
                f"{name} {most} refill={when}" for name, most, when in counters if (most or 0) > 0
            ),
            "not-run": self._not_run(),
        }
        return {f"5e-{name}": text for name, value in fields.items() if (text := cell(value))}

    def _derived(self) -> Iterator[str]:
        if _ROLL not in self.cells:
            yield _ROLL
        if all(save in (None, self.modifier(it)) for it, save in self.saves.items()):
            yield "5e-save-bonus"
        if self.initiative in (None, self.modifier("dex")):
            yield "5e-initiative-bonus"

    def row(self, where: str) -> Row:
        check_size(columns=len(self.cells))
        given = {heading.lower() for heading in self.cells}
        scores = {it.title(): self.scores.get(it) for name, it in SCORES.items() if given.isdisjoint((name, it))}
        values = self.cells | scores | {_ROLL: self.cells.get(_ROLL, self.hp_roll)}
        cells = {cell(heading): text for heading, value in values.items() if (text := cell(value))}
        cells |= self.fifth_edition()
        # A fight refuses a creature that has nothing to fight with, unless it is a bystander.
        if self.features and self.cells.get("Player") is not True and not any(each.times for each in self.read):
            cells.setdefault("aim", "none")
            self.left_out.append("its part in a fight (no attack was read: it has aim none)")
        left_out = tuple(dict.fromkeys(filter(None, map(as_label, self.left_out))))
        return Row(where, cells, left_out=left_out, derived=frozenset(self._derived()), hint=self.hint)
