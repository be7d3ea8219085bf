"""A check in words: what it needs, and how it went."""

from typing import Any

from bloodied.engine.reports import Band
from bloodied.kit import Check, replace, signed
from bloodied.kit.view import Tone


def grade_name(grade: object) -> str:
    if isinstance(grade, bool):
        return "success" if grade else "failure"
    return str(grade)


def terms_of(check: Check[Any], situational: int = 0) -> str:
    terms = (*check.terms, ("situational", situational))
    return "".join(f" {signed(value)} {name}" for name, value in terms if value)


def against(check: Check[Any]) -> str:
    if check.roll_under:
        return f" against {check.lines[0] - 1} or less"
    if check.verdicts:
        success = check.grades.index(check.verdicts[1])
        return f" against {check.lines[success - 1]}"
    return ""


def _span(low: int, high: int) -> str:
    return f"{low}–{high}" if high > low else str(low)


def _has_one_target(check: Check[Any]) -> bool:
    return len(check.bands) == 2 and isinstance(check.bands[0][2], bool)


def _bands(check: Check[Any], rerolls_a_1: bool) -> str:
    if not _has_one_target(check):
        return "; ".join(f"{_span(it.low, it.high)}: {it.result}" for it in bands_of(check, rerolls_a_1))
    (_, top_of_lower, _), (low, high, higher_succeeds) = check.bands
    if not higher_succeeds:
        return f"Needs {top_of_lower} or less"
    return f"Needs {low}" if low == high else f"Needs {low} or more"


def faces_needed(check: Check[Any], rerolls_a_1: bool = False) -> str:
    """What a player is told before rolling."""
    need = _bands(check, rerolls_a_1)
    if terms := terms_of(check):
        need += f" (d{check.sides}{terms}{against(check)})"
    if rerolls_a_1 and _has_one_target(check):
        need += ". A 1 is rolled again"
    if check.dice > 1:
        need += f". The {'highest' if check.advantage else 'lowest'} counts"
    return need


def _tone(check: Check[Any], face: int, grade: object) -> Tone:
    if not check.verdicts:
        return ("good" if grade else "bad") if isinstance(grade, bool) else "plain"
    if grade not in check.grades:  # Only a natural earns it, so it goes by which end of the die that is.
        return "good" if (face > check.sides / 2) != check.roll_under else "bad"
    failure, success = map(check.grades.index, check.verdicts)
    place = check.grades.index(grade)
    return "good" if (place >= success if success > failure else place <= success) else "bad"


def bands_of(check: Check[Any], rerolls_a_1: bool = False) -> tuple[Band, ...]:
    """What each face would mean, if it is the one that counts."""
    bands = [Band(low, high, grade_name(grade), _tone(check, low, grade)) for low, high, grade in check.bands]
    if rerolls_a_1:
        bands = [Band(1, 1, "roll again"), *(replace(it, low=max(2, it.low)) for it in bands if it.high > 1)]
    return tuple(bands)


def working(check: Check[Any], face: int, situational: int) -> str:
    """How the face that counts came to its grade. It follows the faces rolled."""
    total = face + check.bonus + situational
    text = f", kept {face}" if check.dice > 1 else ""
    if terms := terms_of(check, situational):
        text += f"{terms} = {total}"
    text += against(check)
    if check.grade(face, situational) != check.grade_total(total):
        text += f", a natural {face}"
    return text
