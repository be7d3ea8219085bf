"""The context that rules get at the table: it draws real faces and writes the explanation."""

import re
from collections.abc import Sequence
from typing import Any, Literal, Self, TypeVar

from bloodied.dice import Dice
from bloodied.engine.check_wording import against, bands_of, faces_needed, grade_name, terms_of, working
from bloodied.engine.dice_supply import WITHDRAWN, DiceRequest, DiceSource, DiceSupply, Throw, Unanswered
from bloodied.engine.reports import Note, Question
from bloodied.kit import Check, Context, Whole, listed, replace

G = TypeVar("G")
_EVERY_FACE = Check(tuple(range(2, 21)), tuple(range(1, 21)))
"""A d20 whose every face is a grade of its own."""
_ARITHMETIC = frozenset("×%+")
_TIME = re.compile(r"(?:[0-9]+ (?:day|hour|minute|second)s? ?)+")
_MINUS = re.compile(r"(?<![\w-])-(?=\d)")


def _is_figure(value: object) -> bool:
    """A figure is a number, or a short form such as `2d6`, or a length of time."""
    if isinstance(value, int | float):
        return True
    text = str(value)
    return text[:1].isdigit() and (" " not in text or bool(_TIME.fullmatch(text)))


def _kind_of(template: str, values: Sequence[object]) -> Literal["event", "change", "figures"]:
    """A note gives figures if it does arithmetic with its values, opens with a count, or leads up to a figure.

    A figure in passing does not count: "Dead, at {} or lower." tells of a death, not of a number.
    """
    if values and "→" in template:
        return "change"
    given = [value for value in values if value != ""]
    if not given:
        return "event"
    if "→" in str(given[-1]):
        return "change"
    ending = template.removesuffix(".")[-1:]
    opens_with_a_count = template.startswith("{") and str(given[0])[:1].isdigit()
    ends_with_a_figure = _is_figure(given[-1]) and (ending == "}" or ending.isdigit())
    return "figures" if not _ARITHMETIC.isdisjoint(template) or opens_with_a_count or ends_with_a_figure else "event"


def _filled(template: str, *values: object) -> str:
    text = template.format(*values)
    return _MINUS.sub("−", text) if "-" in text else text


class Paused(Exception):
    """The step cannot go on until a person answers the question."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Withdrawn(Exception):
    """The roll is no longer wanted, so its step does nothing."""


class Narrator(Context[Any]):
    def __init__(self, options: Any, round_seconds: int, supply: DiceSupply, who: str, origin: int, asks: bool) -> None:
        super().__init__(options, round_seconds)
        self.supply = supply
        self.who = who
        self.origin = origin
        self.asks = asks
        self.roller = who
        self.against = False
        self.notes: list[Note] = []

    @classmethod
    def without_dice(cls, options: Any, round_seconds: int) -> Self:
        """For running a rule away from the table. Any die that it asks for is refused."""
        return cls(options, round_seconds, DiceSupply(DiceSource()), "", 0, asks=False)

    def note(self, rule: str, template: str, *values: object) -> None:
        self.notes.append(Note(rule, _filled(template, *values), kind=_kind_of(template, values)))

    def _note_check(self, rule: str, why: str, grade: object, template: str, *values: object) -> None:
        """The template tells how the check went, up to its grade. A grade that is a number is one more figure."""
        result = grade_name(grade)
        text = _filled("{}: " + template + " {}.", why, *values, result)
        if _is_figure(grade) and not isinstance(grade, bool):
            self.notes.append(Note(rule, text, kind="figures"))
        else:
            self.notes.append(Note(rule, text, kind="check", why=_filled("{}", why), result=_filled("{}", result)))

    def _note_dice(self, rule: str, template: str, *values: object) -> None:
        self.notes.append(Note(rule, _filled(template, *values), kind="figures"))

    def row(self, rule: str, amount: int, template: str, *values: object, defence: str = "") -> None:
        self.notes.append(Note(rule, template.format(*values), amount, defence))

    def _draw(
        self,
        kind: Any,
        rule: str,
        why: str,
        sides: list[int],
        die: int = 0,
        need: str = "",
        lucky: bool = False,
        id: str = "",
        faces: Sequence[int] = (),
        title: str = "",
        **about: Any,
    ) -> Throw:
        blank = Throw(
            self.who, self.origin, f"{rule} {id or why}".strip(), die, sides[die] if sides else 0, against=self.against
        )
        request = DiceRequest(blank, self.roller, self.asks, **about)
        try:
            return self.supply.draw(request)
        except Unanswered:
            need = need or (faces_needed(request.check, lucky) if request.check else "")
            if need and die:
                need = f"This is die {die + 1} of {len(sides)}. {need}"
            notes = (*self.notes, Note(rule, why)) if title else tuple(self.notes)
            question = Question(
                kind, rule, title or why, tuple(sides[die:]), need, request.answers, request.default, notes
            )
            bands = bands_of(request.check, lucky) if request.check and kind != "total" else ()
            raise Paused(replace(question, bands=bands, faces=tuple(faces))) from None

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        if len(check.odds[1]) == 1:
            return self._sure(rule, why, check)
        kind = "check" if check.verdicts else "roll"
        first = self._draw(kind, rule, why, [check.sides] * check.dice, lucky=check.lucky, check=check)
        situational = -first.bonus if check.roll_under else first.bonus
        if first.total is not None:
            return self.called(rule, why, check, first.total + situational)
        if first.word and check.verdicts:
            failure, success = check.verdicts
            grade = success if first.word == "pass" else failure
            self._note_check(rule, why, grade, "called a")
            return grade
        return self._rolled(rule, why, check, first.face, situational)

    def _sure(self, rule: str, why: str, check: Check[G]) -> G:
        grade = check.grade(1)
        if check.verdicts:
            self._note_check(rule, why, grade, "d{}{}{} is a sure", check.sides, terms_of(check), against(check))
        return grade

    def _rolled(self, rule: str, why: str, check: Check[G], first_face: int, situational: int) -> G:
        sides = [check.sides] * check.dice
        faces = [first_face]
        for die in range(1, check.dice):
            lucky = check.lucky and 1 not in faces
            faces.append(self._draw("roll", rule, why, sides, die, lucky=lucky, faces=faces, check=check).face)
        shown = listed(map(str, faces))
        if check.lucky and 1 in faces:
            again = self._draw("roll", rule, f"{why}, rerolling a 1", [check.sides], check=check).face
            faces[faces.index(1)] = again
            shown += f", rerolled a 1 as {again}"
        face = max(faces) if check.advantage else min(faces)
        grade = check.grade(face, situational)
        self._note_check(rule, why, grade, "rolled {}{}:", shown, working(check, face, situational))
        return grade

    def called(self, rule: str, why: str, check: Check[G], total: int) -> G:
        grade = check.grade_total(total)
        self._note_check(rule, why, grade, "a total of {}{}:", total, against(check))
        return grade

    def roll(self, rule: str, why: str, dice: Dice, id: str = "") -> int:
        sides = dice.sides
        faces: list[int] = []
        for die in range(len(sides)):
            throw = self._draw("roll", rule, why, sides, die, id=id, faces=faces, dice=dice)
            if throw.total is not None:
                self._note_dice(rule, "{}: {} came to {}.", why, dice, throw.total)
                return throw.total
            faces.append(throw.face)
        if faces:
            self._note_dice(rule, "{}: {} rolled {}: {}.", why, dice, listed(map(str, faces)), dice.total(faces))
        return dice.total(faces)

    def d20_total(self, rule: str, why: str, terms: tuple[tuple[str, int], ...]) -> int:
        check = replace(_EVERY_FACE, terms=terms)
        adding = f"The bonus is added for you (d20{terms_of(check)})" if check.bonus else "There is no bonus"
        throw = self._draw("total", rule, why, [20], need=adding, check=_EVERY_FACE)
        if throw.word == WITHDRAWN:
            raise Withdrawn
        if throw.total is not None:
            self._note_dice(rule, "{}: a total of {}.", why, throw.total + throw.bonus)
            return throw.total + throw.bonus
        total, added = throw.face + check.bonus + throw.bonus, terms_of(check, throw.bonus)
        self._note_dice(rule, "{}: rolled {}{}.", why, throw.face, f"{added} = {total}" if added else "")
        return total

    def record(self, rule: str, why: str, sides: int) -> int:
        face = self._draw("roll", rule, why, [sides]).face
        self._note_dice(rule, "{}: d{} rolled {}.", why, sides, face)
        return face

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str, title: str = "") -> str:
        return self._draw("choice", rule, why, [], answers=answers, default=default, title=title).word

    def ask_gm(self, rule: str, why: str, offered: int, key: str, title: str = "") -> int:
        throw = self._draw("number", rule, why, [], default=str(offered), gm_key=key, title=title)
        return Whole(least=0).parse(throw.word)
