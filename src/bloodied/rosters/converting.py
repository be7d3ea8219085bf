"""Reads one row's cells as the values that `add` takes in its system."""

import re

from bloodied.errors import Invalid, quoted
from bloodied.kit import Dice
from bloodied.language.action_lists import ACTIONS
from bloodied.rosters import cells
from bloodied.rosters.abilities import modifiers_of, read_initiative, read_saves
from bloodied.rosters.columns import FIFTH
from bloodied.rosters.converted import Converted
from bloodied.rosters.formats.prose import from_columns
from bloodied.rosters.spellings import ACTIONS_IN_PROSE, HIT_DIE, PROSE


def _key_for(row: Converted, field: str) -> str:
    """A fifth-edition field's column may have either name."""
    return field if field in row.given else FIFTH + field


def _hit_points(row: Converted) -> dict[str, str]:
    """Either column may hold `12/20`, and then they must agree. Gives the Hit Dice of `45 (6d8+18)`."""
    given = row.given
    most, current, bracket = cells.hit_points(given.get("hp", ""))
    other_most, other_current, other_bracket = cells.hit_points(given.get("current-hp", ""))
    if not other_current:  # In this column a lone number is the current HP.
        other_most, other_current = "", other_most
    for key, text, other in ("hp", most, other_most), ("current-hp", current, other_current):
        if text and other and text != other:
            raise Invalid(f"It gives {key} as both {quoted(text)} and {quoted(other)}.")
        if text or other:
            given[key] = text or other
    if row.context.templates and given.get("current-hp") == given.get("hp"):
        given.pop("current-hp", None)  # Nothing is lost, so nothing need be listed.
    bracket = bracket or other_bracket
    is_dice = Dice.fits(bracket) and "d" in bracket.lower()
    if is_dice and row.is_fifth("hit-dice"):
        return {FIFTH + "hit-dice": bracket}
    if bracket:
        row.leave_out("hp", "the dice in brackets" if is_dice else quoted(bracket))
    return {}


def _hit_die(row: Converted) -> tuple[str, str] | None:
    """A character sheet may give the size apart from the number. Takes out those two cells, such as `3` and `d8`."""
    given, key = row.given, _key_for(row, "hit-dice")
    if not row.is_fifth("hit-dice") or row.is_exported:
        return None
    if re.fullmatch(r"[dD][0-9]+", given.get(key, "")):
        row.used.add(key)
        return "", given.pop(key)
    if HIT_DIE in given and re.fullmatch(r"[0-9]*", given.get(key, "")):
        row.used.update((key, HIT_DIE))
        return given.pop(key, ""), given.pop(HIT_DIE)
    return None


def _count_hit_dice(row: Converted, count: str, die: str) -> None:
    """Unless their number is given, it has one for each level."""
    if size := re.fullmatch(r"(?:1?[dD])?([0-9]+)", die):
        count = count or row.fields.get("level", "")
        if not count and "hit-dice" not in row.fields:
            row.leave_out("hit-dice", f"{quoted(die)}, since neither their number nor its level is given")
        die = f"{count}d{size[1]}" if count else ""
    row.take(FIFTH + "hit-dice", die, implied=True)


def _from_prose(row: Converted) -> dict[str, str]:
    """Gives what is told under Actions, Traits and Legendary Actions. Some rosters only say there if it has any."""
    prose = {key: row.given.get(key, "") for key in PROSE}
    prose = {key: "" if text.lower() in ("no", "n", "false", "0") else text for key, text in prose.items()}
    if _key_for(row, ACTIONS) in row.given:
        prose[ACTIONS_IN_PROSE] = ""
    if not (row.is_fifth(ACTIONS) and any(prose.values())):
        return {}
    read = from_columns(*prose.values())
    row.used.update(key for key in PROSE if read and prose[key])
    return read


def _experience(row: Converted) -> dict[str, str]:
    """Gives the XP of `5 (1,800 XP)` or `5 (XP 1,800; PB +3)`."""
    found = re.search(
        r"(?i)\((?:([0-9][0-9,. ]{0,12})xp|xp ([0-9][0-9,.]{0,12}\b))", row.given.get(_key_for(row, "cr"), "")
    )
    return {FIFTH + "xp": found[1] or found[2]} if found else {}


def convert(row: Converted) -> None:
    """What a column gives outright comes first, and then what follows from another."""
    implied = _hit_points(row) | _from_prose(row) | _experience(row)
    modifiers = modifiers_of(row)
    die = _hit_die(row)
    for key, text in sorted(row.given.items(), key=lambda each: each[0] in row.system.readings):
        row.take(key, text)
    for key, text in implied.items():
        row.take(key, text, implied=True)
    if die:
        _count_hit_dice(row, *die)
    for key, text in row.context.values.items():
        if key in row.filled:  # Its own cell may have been left out.
            row.take(key, text, implied=True)
    read_initiative(row, modifiers)
    read_saves(row, modifiers)
