"""The context that rules get at the table: it draws real faces and writes the explanation."""

import re
from typing import Any, TypeVar

from bloodied.dice import Dice
from bloodied.engine.reports import Note, Question, signed
from bloodied.engine.tray import Throw, Tray, Unanswered, Want
from bloodied.kit import Check, Context, Whole, listed

G = TypeVar("G")
_MINUS = re.compile(r"(?<![\w-])-(?=\d)")


class Paused(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def grade_name(grade: object) -> str:
    return "success" if grade is True else "failure" if grade is False else str(grade)


def terms_of(check: Check[Any], situational: int = 0) -> str:
    terms = (*check.terms, ("situational", situational))
    return "".join(f" {signed(value)} {name}" for name, value in terms if value)


def against(check: Check[Any]) -> str:
    if check.roll_under:
        return f" against {check.lines[0] - 1} or less"
    return f" against {check.lines[check.grades.index(check.verdicts[1]) - 1]}" if check.verdicts else ""


def faces_needed(check: Check[Any]) -> str:
    """What a player is told before rolling."""
    bands = check.bands
    if len(bands) == 2 and isinstance(bands[0][2], bool):
        low, high, _ = bands[bands[1][2]]
        need = f"Needs {low}" + ("" if low == high else " or more") if bands[1][2] else f"Needs {high} or less"
    else:
        need = "; ".join(f"{low}{f'–{high}' if high > low else ''}: {grade_name(grade)}" for low, high, grade in bands)
    if terms_of(check):
        need += f" (d{check.sides}{terms_of(check)}{against(check)})"
    return need + (f". The {'highest' if check.advantage else 'lowest'} counts" if check.dice > 1 else "")


class Narrator(Context[Any]):
    def __init__(self, options: Any, round_seconds: int, tray: Tray, who: str, origin: int, asks: bool) -> None:
        super().__init__(options, round_seconds)
        self.tray, self.who, self.origin, self.asks = tray, who, origin, asks
        self.roller = who
        self.notes: list[Note] = []

    def note(self, rule: str, template: str, *values: object) -> None:
        self.notes.append(Note(rule, _MINUS.sub("−", template.format(*values))))

    def row(self, rule: str, amount: int, template: str, *values: object) -> None:
        self.notes.append(Note(rule, template.format(*values), amount))

    def _draw(self, kind: Any, rule: str, why: str, sides: list[int], die: int = 0, **about: Any) -> Throw:
        blank = Throw(self.who, self.origin, f"{rule} {why}".strip(), die, sides[die] if sides else 0)
        want = Want(blank, self.roller, self.asks, **about)
        try:
            return self.tray.draw(want)
        except Unanswered:
            need, notes = faces_needed(want.check) if want.check else "", tuple(self.notes)
            raise Paused(
                Question(kind, rule, why, tuple(sides[die:]), need, want.answers, want.default, notes)
            ) from None

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        if len(check.odds[1]) == 1:
            if check.verdicts:
                result = grade_name(check.grade(1))
                self.note(rule, "{}: d{}{}{} is a sure {}.", why, check.sides, terms_of(check), against(check), result)
            return check.grade(1)
        sides = [check.sides] * check.dice
        first = self._draw("check" if check.verdicts else "roll", rule, why, sides, check=check)
        situational = -first.bonus if check.roll_under else first.bonus
        if first.total is not None:
            return self.called(rule, why, check, first.total + situational)
        if first.word and check.verdicts:
            self.note(rule, "{}: called a {}.", why, grade_name(check.verdicts[first.word == "pass"]))
            return check.verdicts[first.word == "pass"]
        faces = [
            first.face,
            *(self._draw("roll", rule, why, sides, die, check=check).face for die in range(1, check.dice)),
        ]
        shown = listed(map(str, faces))
        if check.lucky and 1 in faces:
            faces[faces.index(1)] = again = self._draw(
                "roll", rule, f"{why}, rerolling a 1", sides[:1], check=check
            ).face
            shown += f", rerolled a 1 as {again}"
        face = max(faces) if check.advantage else min(faces)
        grade, total = check.grade(face, situational), face + check.bonus + situational
        shown += f", kept {face}" if check.dice > 1 else ""
        shown += f"{terms_of(check, situational)} = {total}" if terms_of(check, situational) else ""
        shown += against(check) + (f", a natural {face}" if grade != check.grade_total(total) else "")
        self.note(rule, "{}: rolled {}: {}.", why, shown, grade_name(grade))
        return grade

    def called(self, rule: str, why: str, check: Check[G], total: int) -> G:
        grade = check.grade_total(total)
        self.note(rule, "{}: a total of {}{}: {}.", why, total, against(check), grade_name(grade))
        return grade

    def roll(self, rule: str, why: str, dice: Dice) -> int:
        sides, faces = dice.sides, []
        for die in range(len(sides)):
            throw = self._draw("roll", rule, why, sides, die, dice=dice)
            if throw.total is not None:
                self.note(rule, "{}: {} came to {}.", why, dice, throw.total)
                return throw.total
            faces.append(throw.face)
        if faces:
            self.note(rule, "{}: {} rolled {}: {}.", why, dice, listed(map(str, faces)), dice.total(faces))
        return dice.total(faces)

    def record(self, rule: str, why: str, sides: int) -> int:
        face = self._draw("roll", rule, why, [sides]).face
        self.note(rule, "{}: d{} rolled {}.", why, sides, face)
        return face

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str) -> str:
        return self._draw("choice", rule, why, [], answers=answers, default=default).word

    def ask_gm(self, rule: str, why: str, offered: int, key: str) -> int:
        return Whole(least=0).parse(self._draw("number", rule, why, [], default=str(offered), gm_key=key).word)
