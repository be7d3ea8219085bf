"""The values that were read for a creature, as a stat block would give them."""

from collections.abc import Iterator, Mapping

from bloodied.language.action_lists import ACTIONS, COUNTERS
from bloodied.rosters.columns import CURRENT

HEADINGS = ("HP", "AC", "Con", "Initiative", "Saves", "Hit Dice", "Defences", "Other", "Actions", "Not run")
_LISTS = ("Saves", "Defences", "Actions", "Not run")
_DEFENCES = {"resist": "resists", "immune": "immune to", "vulnerable": "vulnerable to", "absorb": "absorbs"}
_LABELS = {"cr": "CR", "xp": "XP", "current-hit-dice": "Hit Dice left"}


def _signed(number: str) -> str:
    return number if not number or number[0] in "+-" else f"+{number}"


def _both(plain: str, modifier: str) -> str:
    return f"{plain} ({_signed(modifier)})" if plain and modifier else plain or _signed(modifier)


def _others(values: Mapping[str, str], labels: Mapping[str, str]) -> Iterator[str]:
    for field, text in values.items():
        label = _LABELS.get(field) or labels.get(field) or field.removeprefix(CURRENT).replace("-", " ")
        if text.lower() in ("yes", "true"):
            yield label
        elif text.lower() not in ("no", "false") and (text != "0" or field in _LABELS):
            yield f"{label} {text}"


def described(values: Mapping[str, str], labels: Mapping[str, str] = {}) -> dict[str, str]:
    """The text under each of the `HEADINGS` that has any. `labels` are what to call the other fields."""
    left = dict(values)

    def take(field: str) -> str:
        return left.pop(field, "")

    most, temp, status = take("hp"), take("current-temp"), take("status")
    hp = "/".join(filter(None, [take("current-hp"), take("max-hp") or most]))
    left.pop(CURRENT + status, None)
    saves = (each.strip().partition(":") for each in take("save-bonus").split(",") if ":" in each)
    defences = ((words, take(field)) for field, words in _DEFENCES.items())
    texts = {
        "HP": ", ".join(filter(None, [hp, f"{temp} temporary" * (temp not in ("", "0")), status])),
        "AC": take("ac"),
        "Con": _both(take("con"), take("con-mod")),
        "Initiative": _both(take("initiative"), take("initiative-bonus")),
        "Saves": ", ".join(f"{ability.capitalize()} {_signed(bonus)}" for ability, _, bonus in saves),
        "Hit Dice": take("hit-dice"),
        "Defences": "; ".join(f"{words} {text.replace(',', ', ')}" for words, text in defences if text),
        "Actions": "; ".join(filter(None, [take(ACTIONS).strip("; "), take(COUNTERS).strip("; ")])).replace('"', ""),
        "Not run": ", ".join(map(str.strip, take("not-run").split(","))),
        "Other": "; ".join(_others(left, labels)),
    }
    return {heading: texts[heading] for heading in HEADINGS if texts[heading]}


def in_lines(name: str, values: Mapping[str, str]) -> Iterator[str]:
    """The numbers go beside the name, and each longer list on a line under it."""
    texts = described(values)
    lists = [f"    {heading}: {texts.pop(heading)}" for heading in _LISTS if heading in texts]
    numbers = (text if heading == "Other" else f"{heading} {text}" for heading, text in texts.items())
    yield f"  {name}: {'; '.join(numbers)}"
    yield from lists
