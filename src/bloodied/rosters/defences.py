"""Fifth-edition resistances, immunities and vulnerabilities, from the prose of a stat block."""

import re

TYPES = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
_PHYSICAL = "bludgeoning|piercing|slashing"
_METALS = {"silvered": "/silver", "adamantine": "/adamantine", None: ""}
_NONMAGICAL = re.compile(
    rf"(?P<others>(?:(?:{TYPES}), )*?)(?P<types>(?:(?:{_PHYSICAL}),? (?:and )?){{1,3}})(?:damage )?"
    r"from non-?magical (?:weapons|attacks)"
    r"(?: (?:that aren't|that are not|not made with) (?P<metal>silvered|adamantine)(?: weapons)?)?"
)
_PLAIN = re.compile(rf"(?:(?:{TYPES})(?:/[a-z]+)*(?:,? and |, ?|$))+")


def defences(prose: str) -> tuple[list[str], list[str]]:
    """Gives the defences, and the clauses that could not be read as any.

    A defence is written like `slashing/magical/silver`: the type of damage, and then the tags that get past it.
    """
    entries, unexpressed = [], []
    for clause in filter(None, (each.strip(" .") for each in prose.split(";"))):
        if _PLAIN.fullmatch(clause.lower()):
            entries += re.findall(rf"(?:{TYPES})(?:/[a-z]+)*", clause.lower())
        elif found := _NONMAGICAL.fullmatch(clause.lower()):
            entries += re.findall(TYPES, found["others"])
            entries += [f"{kind}/magical{_METALS[found['metal']]}" for kind in re.findall(TYPES, found["types"])]
        else:
            unexpressed.append(clause)
    return entries, unexpressed


def as_prose(items: list[str]) -> str:
    """Some tools split a clause at its commas, which leaves a last item that starts with "and"."""
    return re.sub(
        rf"(?i)(?:\b(?:{_PHYSICAL}); ){{1,2}}(?=and )", lambda run: run[0].replace(";", ","), "; ".join(items)
    )
