"""Fifth-edition resistances, immunities and vulnerabilities, from the prose of a stat block."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from bloodied.rosters.cells import is_empty

DEFENCES = ("resist", "immune", "vulnerable")
TYPES = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
PHYSICAL = ("bludgeoning", "piercing", "slashing")
_PHYSICAL = "|".join(PHYSICAL)
_TYPE = rf"(?:{TYPES}|untyped|all)\b"
_ITEM = re.compile(r"(?:\([^()]*\)|(?! and | & )[^,|])+")
_NONMAGICAL = r"non[- ]?magic(?:al)?"
_TYPES_AMID_WORDS = re.compile(
    rf"(?P<before>{_NONMAGICAL} )?(?P<types>{_TYPE}(?:(?: or | ){_TYPE})*)(?: damage)?(?P<after>.*)"
)
_TAG = r"/(?:magical|silver|adamantine)\b"
_SLASH_AS_COMMA = re.compile(rf"(?i)\b({TYPES})( ?)(?!{_TAG})/")
_METAL = r"(?:silver(?:ed)?|adamantine)"
_ORDINARY_WEAPONS = re.compile(
    rf" \(?(?:from |by |that is )?{_NONMAGICAL}(?: weapons?| attacks?| weapon attacks| sources| damage)?"
    rf"(?: (?:that aren't|that are not|that isn't|not made with|not) {_METAL}(?: or {_METAL})?(?: weapons?)?)?\)?"
)
_QUOTED = r"'[^']*'|\"[^\"]*\""
_LIST = re.compile(rf"\[(?: ?(?:{_QUOTED}),?)* ?\]")
"""A script that turns JSON into CSV leaves its lists in the cells."""
_CONDITIONAL = re.compile(r"(?:except|but|unless|only|while|when|if|from|that)\b")


class _Item(NamedTuple):
    """What lies between two commas. `tags` get past the defence, and are None if it cannot be expressed."""

    start: int
    end: int
    types: list[str]
    tags: str | None = ""

    @property
    def is_plain_physical(self) -> bool:
        return self.tags == "" and all(each in _PHYSICAL for each in self.types)


def _texts(clause: str) -> Iterator[tuple[int, int, str]]:
    for found in _ITEM.finditer(_SLASH_AS_COMMA.sub(r"\1\2,", clause)):
        text = re.sub(r"^(?:and|&) ", "", found[0].strip(" ./").lower())
        if not is_empty(text):
            yield found.start() + found[0].lower().index(text), found.end(), text


def _items(clause: str) -> list[_Item]:
    """Words about weapons are for the physical types next to them. Any others may be for the whole list."""
    items: list[_Item] = []
    carried: str | None = ""  # By a word in front, as in: nonmagical piercing and slashing.

    def qualify(tags: str | None, physical: bool) -> None:
        run = takewhile(lambda each: each.is_plain_physical if physical else each.tags == "", reversed(items))
        at = len(items) - len(list(run))
        items[at:] = [each._replace(tags=tags) for each in items[at:]]

    for start, end, text in _texts(clause):
        if _CONDITIONAL.match(text):
            return [_Item(0, len(clause), [], None)]
        if not (found := _TYPES_AMID_WORDS.fullmatch(text)):
            items.append(_Item(start, end, [], None))
            carried = None if re.search(rf"\b(?:{_PHYSICAL})$", text) else ""
            continue
        item, after = _Item(start, end, re.findall(_TYPE, found["types"])), found["after"]
        physical = item.is_plain_physical
        carried = "/magical" if found["before"] else carried if physical else ""
        if not after or re.fullmatch(rf"{_TAG}(?:/[a-z]+)*", after):
            items.append(item._replace(tags=after or carried))
        elif re.match(r" (?:except|but)\b", after):
            return [_Item(0, len(clause), [], None)]
        elif physical and _ORDINARY_WEAPONS.fullmatch(after):
            items.append(item._replace(tags=""))
            qualify("/magical" + "".join(f"/{it}" for it in ("silver", "adamantine") if it in after), physical)
        else:
            items.append(item)
            qualify(None, physical and after.startswith((" from", " (from")))
    return items


def defences(prose: str) -> tuple[list[str], list[str]]:
    """Gives the defences, and the words that could not be read as any, such as conditions.

    A defence is written like `slashing/magical/silver`: the type of damage, and then the tags that get past it.
    """
    entries, unexpressed = [], []
    if _LIST.fullmatch(prose):
        prose = ";".join(each[1:-1] for each in re.findall(_QUOTED, prose))
    prose = as_prose([each.strip() for each in prose.split(";")])
    # Some people write semicolons for all the commas, so as not to upset a CSV file.
    for clause in re.sub(r"(?i)\b(bludgeoning); (piercing); (?=slashing )", r"\1, \2, ", prose).split(";"):
        for expressed, items in groupby(_items(clause), lambda each: each.tags is not None):
            run = list(items)
            if expressed:
                entries += [f"{kind}{each.tags}" for each in run for kind in each.types]
            else:
                unexpressed.append(clause[run[0].start : run[-1].end].strip(" ."))
    return list(dict.fromkeys(entries)), unexpressed


def as_prose(items: list[str]) -> str:
    """Some tools split a clause at its commas, which leaves a last item that starts with "and"."""
    return re.sub(
        rf"(?i)(?:\b(?:{_PHYSICAL}); ){{1,2}}(?=and )", lambda run: run[0].replace(";", ","), "; ".join(items)
    )
