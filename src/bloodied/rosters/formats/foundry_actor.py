"""What Foundry's dnd5e system works out about an actor, in any of its versions, before its sheet is drawn."""

import re
from typing import Any

from bloodied import limits
from bloodied.errors import Invalid, squashed
from bloodied.rosters.cells import narrow
from bloodied.rosters.columns import modifier
from bloodied.rosters.formats import formulas
from bloodied.rosters.formats.imported_creature import proficiency
from bloodied.rosters.formats.values import Json, leading


def renamed(document: Json) -> Json:
    """Before Foundry 10, `system` was called `data`."""
    system = document["system"] | document["data"]
    own = document.raw if document.is_object else {}
    return Json(own | {"system": system.raw if system.is_object else {}}, document.path)


def identifier(named: Json, given: Json) -> str:
    return given.text or re.sub(r"\W+", "-", named.text.lower().replace("'", "")).strip("-")


def levels(item: Json) -> int:
    return max(0, item["system.levels"].whole(1))


def properties(item: Json) -> list[str]:
    """Older versions have a yes or no for each."""
    given = item["system.properties"]
    return [name for name, value in given.pairs() if value] if given.is_object else given.words


def is_attuned(item: Json) -> bool:
    """Whether it is attuned, if it needs to be. Older versions have 1 for required, and 2 for attuned."""
    return bool(item["system.attuned"]) or item["system.attunement"].text not in ("required", "1")


def is_magical(item: Json) -> bool:
    return "mgc" in properties(item) and is_attuned(item)


class Actor:
    def __init__(self, record: Json) -> None:
        self.document = renamed(record)
        self.system = self.document["system"]
        self.is_character = squashed(narrow(record["type"].text)) == "character"
        self.items = [renamed(item) for item in record["items"]]
        self.classes = self.of_type("class")
        if len(self.items) > limits.COUNT or len(self.classes) > limits.LIST:
            raise Invalid(f"It has more than {limits.COUNT:,} items, or more than {limits.LIST} classes.")
        self.level = sum(map(levels, self.classes))
        self.class_levels = {identifier(it["name"], it["system.identifier"]): levels(it) for it in self.classes}
        self.names = {item["_id"].text: item["name"].text for item in self.items if item["_id"]}
        self.scales = self._scales()
        self.left_out: list[str] = []
        self.in_maximum: set[str] = set()
        """The names, in lower case, of the effects that its maximum HP counts."""

    def of_type(self, kind: str) -> list[Json]:
        return [item for item in self.items if item["type"].text == kind]

    def flag(self, name: str) -> bool:
        return self.document["flags.dnd5e"][name].text.lower() not in ("", "false", "0")

    def modifier(self, ability: str) -> int:
        return modifier(self.system["abilities"][ability]["value"].whole(10))

    @property
    def proficiency(self) -> int:
        if self.document["type"].text == "vehicle":
            return 0
        return proficiency(
            max(self.level or self.system["details.level"].whole(), leading(self.system["details.cr"].text) or 0)
        )

    @property
    def spellcasting(self) -> str:
        abilities = self.system["attributes.spellcasting"], *(it["system.spellcasting.ability"] for it in self.classes)
        return next((each.text for each in abilities if each), "")

    def _scales(self) -> dict[str, str]:
        """The values that grow with a class's level, such as a monk's die."""
        scales = {}
        for item in self.items:
            name = identifier(item["name"], item["system.identifier"])
            level = self.class_levels.get(item["system.classIdentifier"].text or name, self.level)
            for each in item["system.advancement"]:
                steps = {
                    int(at): it for at, it in each["configuration.scale"].pairs() if re.fullmatch("[0-9]{1,2}", at)
                }
                if reached := [steps[at] for at in sorted(steps) if at <= level]:
                    step, key = (
                        reached[-1],
                        f"scale.{name}.{identifier(each['title'], each['configuration.identifier'])}",
                    )
                    count, faces = (step["number"] | step["n"]).text, (step["faces"] | step["die"]).text
                    scales[key] = f"{count}d{faces}" if faces else step["value"].text
                    scales |= {f"{key}.die": f"d{faces}", f"{key}.faces": faces, f"{key}.number": count}
        return scales

    def lookup(self, path: str, /, **own: object) -> Any:
        """What `@path` stands for in a formula."""
        match path.split("."):
            case [name] | ["attributes", "ac", name] if name in own:
                return own[name]
            case ["prof"] | ["attributes", "prof"]:
                return self.proficiency
            case ["details", "level"]:
                return self.level
            case ["abilities", ability, "mod"]:
                return self.modifier(ability)
            case ["abilities", ability, "dc"]:
                return 8 + self.proficiency + self.modifier(ability)
            case ["attributes", "spelldc"] | ["attributes", "spell", "dc"]:
                return 8 + self.proficiency + self.modifier(self.spellcasting)
            case ["attributes", "spellmod"] | ["attributes", "spell", "mod"]:
                return self.modifier(self.spellcasting)
            case ["classes", name, "levels"]:
                return self.class_levels.get(name, 0)
        return self.scales.get(path) or leading(self.system[path].text)

    def number(self, formula: str, **own: object) -> int:
        return formulas.number(formula, lambda path: self.lookup(path, **own)) if formula else 0

    def bonus(self, path: str, what: str) -> int:
        """A bonus that cannot be worked out, such as one that rolls dice, is listed as `what`."""
        try:
            return self.number(self.system[path].text)
        except Invalid:
            pass
        total = 0
        for term in re.split(r"\+(?![^(]*\))", self.system[path].text[: limits.TEXT]):
            try:
                total += self.number(term)
            except Invalid:
                self.left_out.append(f"{what} of {term.strip()}")
        return total
