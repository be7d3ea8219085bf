"""Attacks, saves and healing, from their wording in the stat blocks of 2014 and of 2024."""

import re
from dataclasses import replace
from typing import NamedTuple

from bloodied.rosters.columns import SCORES
from bloodied.rosters.formats.features import DAMAGE_TYPES, Action, Feature, Part, targets_in

TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_ABILITY = f"(?:{'|'.join([*SCORES, *SCORES.values()])})"
_DICE = r"\d{1,3} ?d ?\d{1,3}(?: ?[+-] ?\d{1,4}(?:d\d{1,3})?){0,4}"
AMOUNT = rf"(?<![\w(+-])(?:\d{{1,4}} ?\( ?(?P<dice>{_DICE}) ?\)|\(?(?P<bare>{_DICE}|\d{{1,4}})\)?(?: \(\d+\))?)"
_DAMAGE = (
    rf"{AMOUNT} ?(?:points of |(?:non)?magical )?"
    rf"(?:(?P<type>{TYPE})(?P<choice>(?:,? (?:or )?{TYPE}){{0,6}})(?: damage)?|damage)"
)
_FIRST_DAMAGE = re.compile(_DAMAGE)
_FURTHER_DAMAGE = re.compile(
    rf"(?: in melee| \([^()]{{1,40}}\))?[,—-]? ?\(?(?P<joint>plus|and|\+|or) (?:an (?:additional|extra) )?{_DAMAGE}"
    r"(?P<when> (?:if|in|when|while|with|against|to|at|for|per)\b(?:(?! plus )[^,.—]){0,200})?"
)
_TO_HIT = re.compile(
    r"attack(?: roll)?[:.]? ?([+-] ?\d{1,3}|\d{1,3}(?= to hit))\b(?! ?(?:\+|plus))|([+-]\d{1,3}) to hit"
)
_BARE_HIT = re.compile(rf"hit: {AMOUNT}(?=\.|$)")
_BEFORE_A_HIT = re.compile(r"(?:hit[:.]?|hit or miss:|[.,]|target|creature) ?(?:the target takes )?$")
_SAVE = re.compile(
    rf"dc ?(?P<dc>\d{{1,2}}) (?P<ability>{_ABILITY}) sav"
    rf"|(?P<ability_first>{_ABILITY}) sav(?:ing throw|e):? \(?dc (?P<dc_last>\d{{1,2}})"
)
_LATER = re.compile(r"(?:start|end|beginning) of (?:each|its|the|their)|for (?:each|every)|each time|by \d+ or more")
_HALF = re.compile(r"\bhalf (?:as much|(?:the |that |this )?(?:\w+ )?damage|on a succ)")
_AREA = re.compile(
    r"(\d{1,4})[- ]?(?:foot|feet|ft)[- ](?:long,? (?:\d+-foot-? ?wide )?)?"
    r"(cone|line|radius|cube|emanation|sphere|square)"
    r"|(line) (?:of \w+ )?(?:that is )?(\d{1,4}) (?:feet|ft) long"
    r"|(?:each|every|all|any)\b[^.]{0,60}? within (\d{1,4}) (?:feet|ft)"
)
_HEALING = re.compile(rf"(?:target|creature) (?:magically )?regains {AMOUNT} hit points")
_NEEDS_A_VICTIM = re.compile(r"grappl|prone|incapacitated|restrained|willing|unconscious|swallowed|charmed|surprised")
_EFFECTS = {
    **{
        name.title(): name
        for name in (
            *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated"),
            *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
        )
    },
    "drain": r"hit point maximum|maximum hit points",
    "regains HP": r"regains (?:\S+ ){0,5}hit points",
    "no healing": r"(?:can't|cannot) regain",
}


EFFECTS_ON_HIT_POINTS = ("drain", "regains HP", "no healing")


class Reading(NamedTuple):
    actions: list[Action]
    """The first is the action itself. Any others are other ways to make it, or damage that follows it."""
    rest: list[str]
    """A word or two for each thing that it does besides."""


class _Damage(NamedTuple):
    parts: list[Part]
    two_handed: list[Part]
    end: int
    rest: list[str]


def amount_of(found: re.Match[str]) -> str:
    return (found["dice"] or found["bare"]).replace(" ", "")


def _damage(text: str, first: re.Match[str]) -> _Damage:
    """Follows `7 (1d8+3) slashing damage, or 8 (1d10+3) slashing damage if used with two hands, plus 3 (1d6) fire`."""
    parts = [(amount_of(first), first["type"] or "")]
    other: list[Part] = []
    other_when, end = "", first.end()
    rest = ["type of damage"] if first["choice"] or not first["type"] else []
    while more := _FURTHER_DAMAGE.match(text, end):
        part, when, end = (amount_of(more), more["type"] or ""), more["when"] or "", more.end()
        rest += ["type of damage"] if more["choice"] or not more["type"] else []
        if more["joint"] == "or":
            other, other_when = [part], when
        elif other and not other_when:
            other, other_when = [*other, part], when
        elif when:
            rest.append("extra damage")
        else:
            parts, other = [*parts, part], other and [*other, part]
    if re.search(r"two[- ]hand|both hands", other_when):
        return _Damage(parts, other, end, rest)
    return _Damage(parts, [], end, rest + ["other damage"] * bool(other))


def _targets(text: str) -> int:
    if not (area := _AREA.search(text)):
        return 1
    return targets_in(area[2] or area[3] or "radius", int(area[1] or area[4] or area[5]))


def _save(label: str, text: str) -> tuple[Action, _Damage] | None:
    """The first save, if failing it does damage at once."""
    save = _SAVE.search(text)
    first = save and _FIRST_DAMAGE.search(text, save.end())
    if not save or not first:
        return None
    *earlier, before = text[save.end() : first.start()].split(". ")
    damage = _damage(text, first)
    after = text[damage.end :].partition(". ")[0]
    on_a_failure = "fail" in before + after if earlier else True
    if not on_a_failure or len(earlier) > 2 or _LATER.search(before[-90:]) or _LATER.search(after[:20]):
        return None
    ability, dc = save["ability"] or save["ability_first"], save["dc"] or save["dc_last"]
    action = Action(label, damage.parts, save=(ability[:3], int(dc)), half=bool(_HALF.search(text, save.end())))
    action.targets = _targets(text[: first.start()])
    action.conditional = bool(_NEEDS_A_VICTIM.search(text[: save.end()] + "".join(earlier)))
    return action, damage


def _attack(label: str, text: str, roll: re.Match[str]) -> tuple[list[Action], _Damage] | None:
    first = _FIRST_DAMAGE.search(text, roll.end())
    between = text[roll.end() : first.start()] if first else ""
    reach, _, hit = between.partition("hit:")
    if not first or _SAVE.search(between) or not _BEFORE_A_HIT.search(between) or len(hit) > len(" the target takes "):
        return None
    damage = _damage(text, first)
    kind = " ".join(re.findall(r"melee|ranged|weapon|spell", text[: roll.end()][-60:]))
    action = Action(label, damage.parts, to_hit=int((roll[1] or roll[2]).replace(" ", "")), kind=kind)
    action.conditional = bool(_NEEDS_A_VICTIM.search(re.sub(r"\([^()]*\)", "", reach)))
    two_handed = replace(action, label=f"{label} two-handed", parts=damage.two_handed, conditional=True)
    return [action, two_handed] if damage.two_handed else [action], damage


def _effects(text: str) -> list[str]:
    return [name for name, wording in _EFFECTS.items() if re.search(wording, text)]


def _from_text(label: str, text: str) -> Reading:
    actions: list[Action] = []
    rest: list[str] = []
    if roll := _TO_HIT.search(text):
        if not (attack := _attack(label, text, roll)):
            text = text[roll.end() :]
        else:
            actions, damage = attack
            rest, text = [*damage.rest], text[damage.end :]
    if saved := _save(label, text):
        action, damage = saved
        if roll:  # It comes only after a hit.
            action = replace(action, label=f"{label} {action.parts[0][1] or 'save'}", targets=1, conditional=True)
            rest += [] if actions else ["attack roll"]
        actions.append(action)
        rest, text = rest + damage.rest, text[damage.end :]
    elif not roll and (healing := _HEALING.search(text)):
        actions, text = [Action(label, [(amount_of(healing), "")], heals=True)], text[healing.end() :]
    rest += _effects(text) + ["extra damage"] * bool(_FIRST_DAMAGE.search(text))
    if not rest and any(len(each) > 25 and not _HALF.search(each) for each in text.split(". ")):
        rest = ["other effects"]
    return Reading(actions, rest)


def read(feature: Feature) -> Reading:
    text = re.sub(r"\bft\.(?! hit| \d)", "ft", " ".join(feature.text.lower().split()))
    text = _BARE_HIT.sub(r"\g<0> damage", text)
    actions, rest = _from_text(feature.label, text)
    if feature.actions:
        follows = [each for each in actions[1:] if each.save and not any(it.save for it in feature.actions)]
        actions, rest = feature.actions + follows, rest if actions else _effects(text)
        rest += ["type of damage"] * any(not kind for each in actions for _, kind in each.parts)
        actions[0].conditional |= bool(_NEEDS_A_VICTIM.search(text.partition(". ")[0]))
    if actions and not actions[0].is_limited:
        actions[0].uses, actions[0].recharge = feature.uses, feature.recharge
    return Reading(actions, rest)
