"""Answers to open questions."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from bloodied import limits
from bloodied.dice import Dice
from bloodied.engine.dice_supply import RollAnswer
from bloodied.engine.reports import Question
from bloodied.errors import Invalid, NothingAsked, Refused, StaleQuestion
from bloodied.kit import DiceToRoll, ListOf, OneOf, Text, Whole
from bloodied.table.commands import BoundCommand, Face, TableCommand
from bloodied.table.operations import Edit, Plan
from bloodied.table.play import Play


def _open_questions(play: Play, bound: BoundCommand) -> Iterator[tuple[str, Question]]:
    """Each target's name and question. Once the caller has supplied the answer, the creature goes on."""
    asked = [id for id in bound.targets if play.creatures[id].open_question or id not in bound.optional]
    answered = []
    for id in asked or bound.targets:
        creature = play.creatures[id]
        if not (question := creature.open_question):
            raise NothingAsked(f"{creature.name} has no open question.")
        if play.answering is not None and question.id not in play.answering:
            raise StaleQuestion(
                f"That question is no longer open, so the answer was not used. {creature.name} has another."
            )
        yield creature.name, question
        answered.append(play.resumed(id))
    play.reorder(answered)


def _rolled_bonus(play: Play, roller: str, bonus: Dice) -> int:
    """Unlike an amount, it may come to less than 0."""
    ctx = play.narrator(roller)
    total = bonus.flat
    for term in bonus.terms:
        total += term.sign * ctx.roll("", "Bonus" if term.sign > 0 else "Penalty", Dice((replace(term, sign=1),)))
    play.tell(ctx)
    return total


_CALL = OneOf(
    "a plain result, or have the dice rolled",
    "pass",
    "fail",
    "auto",
    names={"pass": "a success", "fail": "a failure", "auto": "rolled automatically"},
    positional=True,
    label="Result",
)


class Roll(TableCommand, frozen=True):
    """Answers an open roll."""

    targeted = campaign_only = is_answer = True

    faces: Annotated[tuple[int, ...], ListOf("the faces, one for each die", Face(), limits.DICE, positional=True)] = ()
    call: Annotated[str, _CALL] = ""
    bonus: Annotated[Dice, DiceToRoll("a situational bonus on a check: 2, or dice such as 1d4 or -1d4")] = Dice()
    total: Annotated[int | None, Whole("a check's total, already added up")] = None

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(partial(self._answer, bound), reads=bound.targets)

    def _answer(self, bound: BoundCommand, play: Play) -> None:
        by_faces = bool(self.faces or bound.dice_options.rolls)
        if [by_faces, bool(self.call), self.total is not None].count(True) != 1:
            raise Invalid(
                "A roll takes one answer: the faces, a total or a result.",
                advice="Give the face, or total=N, or one of pass, fail and auto.",
            )
        has_bonus = self.bonus != Dice()
        if has_bonus and self.call:
            raise Invalid("A bonus goes only with a face or a total.")
        bonus = _rolled_bonus(play, bound.targets[0], self.bonus)
        play.dice.faces.extendleft(reversed(self.faces))
        auto = self.call == "auto"
        for name, question in _open_questions(play, bound):
            if not question.sides and not (auto and question.kind == "choice"):
                raise Refused(f"{name} has a decision to make, not a roll.", advice=f"Answer with choose: {question}")
            if question.kind == "total" and self.call and not auto:
                raise Refused(f"{name}'s roll takes a face or a total, and cannot succeed or fail. {question}")
            if question.kind not in ("check", "total") and not auto and (has_bonus or not by_faces):
                raise Refused(f"{name}'s roll takes faces alone. {question}")
            play.dice.call = RollAnswer(bonus, self.total, "" if auto else self.call, auto)


class Choose(TableCommand, frozen=True):
    """Answers an open decision."""

    targeted = campaign_only = is_answer = True

    answer: Annotated[str, Text("one of the answers on offer", positional=True)]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(partial(self._answer, bound), reads=bound.targets)

    def _answer(self, bound: BoundCommand, play: Play) -> None:
        for name, question in _open_questions(play, bound):
            if question.sides:
                raise Refused(f"{name} has a roll to make, not a decision. {question}")
            play.dice.choices.appendleft(self.answer)
