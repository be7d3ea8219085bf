"""What people type for `action` and `attack` from a stat block's habits. Each is refused, with the way to write it."""

import re
from collections.abc import Collection, Sequence

from bloodied.engine.creature import Creature
from bloodied.errors import Invalid, Misspelt, Refused, nearest, quoted
from bloodied.kit import Dice, find_effect
from bloodied.language.line import Arg
from bloodied.language.slips import NOT_TYPES
from bloodied.language.targets import Finder

_FLAGS = ("half", "heals", "quick", "off")


def _refuse_a_bonus(words: Sequence[Arg], says_how_it_hits: bool) -> None:
    """A stray `+5` would be taken for more damage, on an attack that never misses."""
    for at, arg in enumerate(words):
        if not arg.key and re.fullmatch(r"\+[0-9]+", arg.text) and not (at and says_how_it_hits):
            raise Invalid(
                f"{quoted(arg.text)} could be a bonus to hit or to damage.",
                advice=f"For a bonus to hit, write to-hit={arg.text[1:]}. "
                f"A bonus to damage has no space before it: 1d8{arg.text}.",
            )


def refuse_slips_in_an_action(label: str, words: Sequence[Arg], keys: Collection[str], known: Collection[str]) -> None:
    """`words` are those meant for the victim, `keys` are the action's own that were given, and `known` its flags."""
    _refuse_a_bonus(words, says_how_it_hits=not {"to-hit", "chance", "save", "heals"}.isdisjoint(keys))
    if dc := next((arg.text for arg in words if arg.key == "dc"), None):
        raise Invalid("A save needs an ability and a DC.", advice=f"They go together, as in: save=dex:{dc[:9]}.")
    if not words[0].key and words[0].text.isalpha() and any(Dice.fits(each.text) for each in words):
        raise Invalid(
            "The amount comes straight after the name, and its type after that.",
            advice=f'A name of several words goes in double quotes: "{label} {words[0].text}".',
        )
    for word in (arg.text.lower() for arg in words if not (arg.key or arg.literal) and arg.text.lower() not in known):
        # Where any word is a type of damage, `heal` or `hlaf` would be taken for one.
        if meant := "heals" if word in ("healing", "cure") else nearest(word, _FLAGS, 0.75):
            raise Misspelt(f"{quoted(word)} is not a type of damage. Did you mean {quoted(meant)}?")
        if word in NOT_TYPES:
            raise Invalid(f"{quoted(word)} is not a type of damage, and means nothing in an action.")


def _is_a_target(finder: Finder, word: str) -> bool:
    try:
        return bool(finder.find(word))
    except Refused:
        return False


def refuse_slips_in_an_attack(finder: Finder, attacker: Creature, target: Arg, label: str) -> None:
    name, actions = Arg(attacker.name), attacker.stats.actions
    if not target.ids and not _is_a_target(finder, target.text):
        if Dice.fits(target.text):
            raise Invalid(f"attack takes an attacker and a target. To deal that much, write: damage {name} {target}")
        if find_effect(actions, target.text):
            raise Invalid(f"The target comes before the action: attack {name} {Arg(label or 'TARGET')} {target}")
    if label and not any(each.label.casefold().startswith(label.casefold()) for each in actions):
        if Dice.fits(label.split()[0]):
            raise Invalid(f"attack makes one of its actions. To deal that much, write: damage {target} {label}")
        if not target.ids and finder.is_name(label):
            raise Invalid(f"Several targets are joined by commas: attack {name} {target},{Arg(label)}")
