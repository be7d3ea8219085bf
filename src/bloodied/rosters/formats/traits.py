"""The traits that a fifth-edition sheet has fields for, from their names and wording."""

import re

from bloodied.rosters.formats.actions import TYPE
from bloodied.rosters.formats.features import Feature

_BY_NAME = {
    "undead fortitude": "undead-fortitude",
    "relentless endurance": "relentless",
    "relentless rage": "relentless-rage",
    "evasion": "evasion",
    "war caster": "concentration-advantage",
    "eldritch mind": "concentration-advantage",
    "halfling luck": "lucky",
    "swarm": "swarm",
}
_BY_WORDING = {
    "absorb": rf"subjected to ({TYPE}) damage, \w+ (?:takes no damage and )?(?:instead )?regains[^.]{{0,40}} equal",
    "relentless": r"takes (\d{1,4}) (?:damage or less|or less damage) that would reduce \w+ to 0 hit points",
    "threshold": r"(?:has a|its|^) ?damage threshold (?:of |is )?(\d{1,4})",
    "swarm": r"swarm can't regain (?:hit points|hp) or gain temporary()",
    "lucky": r"^(?:\w+ )?lucky?\. .{0,80}rolls? a 1 on ()",  # The feat of the same name spends luck points.
    "save-advantage": r"\bha(?:s|ve) advantage on death saving throws()\.",
}
_REGAINS = re.compile(r"regains (\d{1,4}) (?:hit points?|hp)\b")
_EACH_TURN = re.compile(r"at the (?:start|beginning) of (?:each of )?(?:its|his|her|their) turns?")
_ABOVE_ZERO = re.compile(r"(?:if|as long as|provided) \w+ ha(?:s|ve) at least (?:1|one) (?:hit|hp)")
_STOPS = re.compile(r"(?:doesn't|does not|can't|cannot) (?:function|work|regenerate|use)")
_TYPES_TAKEN = re.compile(rf"takes ((?:{TYPE}(?: damage)?,? (?:or |and )?){{0,12}}{TYPE}) damage(?! from)")
_DIES_ONLY = re.compile(
    r"(?:(?:dies|destroyed) only|only dies|dies) (?:if|when) \w+ (?:starts|begins) \w+ turn (?:with|at) 0"
)


def _regeneration(text: str) -> tuple[dict[str, str], bool]:
    sentences = text.split(". ")
    first = next((each for each in sentences if _REGAINS.search(each) and _EACH_TURN.search(each)), "")
    if not (amount := _REGAINS.search(first)):
        return {}, False
    condition = re.search(r"\b(?:if|while|when|as long as|unless|and)\b.*", _ABOVE_ZERO.sub("", first))
    # One that is only switched off now and then, as by sunlight, is the usual case. Any other condition may never hold.
    if condition and not re.search(r"isn't|is not|unless|hasn't", condition[0]):
        return {}, False
    cells = {"regeneration": amount[1]}
    whole = not condition
    for sentence in sentences:
        if _DIES_ONLY.search(sentence):
            cells |= {} if _ABOVE_ZERO.search(text) else {"regenerates-at-zero": "yes"}
        elif _STOPS.search(sentence) and (taken := _TYPES_TAKEN.search(sentence)):
            cells["regeneration-stopped-by"] = ",".join(dict.fromkeys(re.findall(TYPE, taken[1])))
            whole &= sentence[taken.end() :].startswith(",")
        elif sentence is not first:
            whole = False
    return cells, whole


def read(feature: Feature) -> tuple[dict[str, str], bool]:
    """The fields that a trait fills, and whether they hold all of it."""
    name, text = feature.label.lower(), " ".join(feature.text.lower().split())
    if name in _BY_NAME:
        return {_BY_NAME[name]: "yes"}, True
    for field, wording in _BY_WORDING.items():
        if found := re.search(wording, f"{name}. {text}"):
            return {field: found[1] or "yes"}, True
    return _regeneration(text)


def spells(text: str) -> list[str]:
    """The names in the lists of a Spellcasting trait."""
    heading = r"(?i)(?:cantrips|\d\w\w(?:-\d\w\w)?[ -]level) ?\([^()]{1,40}\):|at[ -]will:|\de?/\w{1,9}(?: each)?:"
    lists = (re.sub(r"\([^()]*\)", "", each.strip().partition("\n")[0]) for each in re.split(heading, text)[1:])
    names = (name.strip(" .•-") for each in lists for name in each.split(","))
    return [titled(name) for name in names if name]


def titled(name: str) -> str:
    """As the rulebook prints a spell's name."""
    return re.sub(r"(?<![\w'])(?!(?:of|and|with|from|to|the)\b)\w", lambda first: first[0].upper(), name)
