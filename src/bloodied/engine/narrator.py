"""The context that rules get at the table: it draws real faces and writes the explanation."""

import re
from typing import Any, TypeVar

from bloodied.dice import Dice
from bloodied.engine.check_wording import against, faces_needed, grade_name, terms_of, working
from bloodied.engine.dice_supply import DiceRequest, DiceSupply, Throw, Unanswered
from bloodied.engine.reports import Note, Question
from bloodied.kit import Check, Context, Whole, listed

G = TypeVar("G")
_MINUS = re.compile(r"(?<![\w-])-(?=\d)")


class Paused(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Narrator(Context[Any]):
    def __init__(self, options: Any, round_seconds: int, supply: DiceSupply, who: str, origin: int, asks: bool) -> None:
        super().__init__(options, round_seconds)
        self.supply = supply
        self.who = who
        self.origin = origin
        self.asks = asks
        self.roller = who
        self.notes: list[Note] = []

    def note(self, rule: str, template: str, *values: object) -> None:
        self.notes.append(Note(rule, _MINUS.sub("−", template.format(*values))))

    def row(self, rule: str, amount: int, template: str, *values: object, defence: str = "") -> None:
        self.notes.append(Note(rule, template.format(*values), amount, defence))

    def _draw(self, kind: Any, rule: str, why: str, sides: list[int], die: int = 0, **about: Any) -> Throw:
        blank = Throw(self.who, self.origin, f"{rule} {why}".strip(), die, sides[die] if sides else 0)
        request = DiceRequest(blank, self.roller, self.asks, **about)
        try:
            return self.supply.draw(request)
        except Unanswered:
            need = faces_needed(request.check) if request.check else ""
            question = Question(
                kind, rule, why, tuple(sides[die:]), need, request.answers, request.default, tuple(self.notes)
            )
            raise Paused(question) from None

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        if len(check.odds[1]) == 1:
            return self._sure(rule, why, check)
        kind = "check" if check.verdicts else "roll"
        first = self._draw(kind, rule, why, [check.sides] * check.dice, check=check)
        situational = -first.bonus if check.roll_under else first.bonus
        if first.total is not None:
            return self.called(rule, why, check, first.total + situational)
        if first.word and check.verdicts:
            failure, success = check.verdicts
            grade = success if first.word == "pass" else failure
            self.note(rule, "{}: called a {}.", why, grade_name(grade))
            return grade
        return self._rolled(rule, why, check, first.face, situational)

    def _sure(self, rule: str, why: str, check: Check[G]) -> G:
        grade = check.grade(1)
        if check.verdicts:
            result = grade_name(grade)
            self.note(rule, "{}: d{}{}{} is a sure {}.", why, check.sides, terms_of(check), against(check), result)
        return grade

    def _rolled(self, rule: str, why: str, check: Check[G], first_face: int, situational: int) -> G:
        sides = [check.sides] * check.dice
        faces = [first_face]
        for die in range(1, check.dice):
            faces.append(self._draw("roll", rule, why, sides, die, check=check).face)
        shown = listed(map(str, faces))
        if check.lucky and 1 in faces:
            again = self._draw("roll", rule, f"{why}, rerolling a 1", [check.sides], check=check).face
            faces[faces.index(1)] = again
            shown += f", rerolled a 1 as {again}"
        face = max(faces) if check.advantage else min(faces)
        grade = check.grade(face, situational)
        self.note(rule, "{}: rolled {}{}: {}.", why, shown, working(check, face, situational), grade_name(grade))
        return grade

    def called(self, rule: str, why: str, check: Check[G], total: int) -> G:
        grade = check.grade_total(total)
        self.note(rule, "{}: a total of {}{}: {}.", why, total, against(check), grade_name(grade))
        return grade

    def roll(self, rule: str, why: str, dice: Dice) -> int:
        sides = dice.sides
        faces = []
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
