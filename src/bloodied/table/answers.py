"""Answers to open questions."""

from collections.abc import Iterator

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.dice_supply import RollAnswer
from bloodied.engine.reports import Question
from bloodied.errors import Invalid, Refused
from bloodied.table.orders import BoundCommand, Choose, Roll
from bloodied.table.play import Play


def open_questions(play: Play, order: BoundCommand) -> Iterator[tuple[str, Question]]:
    """Each target's question. Once the caller has put the answer in the tray, the creature goes on."""
    asked = [id for id in order.targets if play.creatures[id].question or id not in order.optional]
    for id in asked or order.targets:
        creature = play.creatures[id]
        if not creature.question:
            raise Refused(f"{creature.name} has no open question.")
        if play.answering is not None and creature.question.id not in play.answering:
            raise Refused(f"That question is no longer open, so the answer was not used. {creature.name} has another.")
        yield id, creature.question
        play.creatures[id] = play.runner.resume(creature)


def _rolled_bonus(play: Play, order: BoundCommand, bonus: Dice) -> int:
    """Unlike an amount, it may come to less than 0."""
    ctx = play.narrator(order.targets[0])
    total = bonus.flat
    for term in bonus.terms:
        total += term.sign * ctx.roll("", "Bonus" if term.sign > 0 else "Penalty", Dice((replace(term, sign=1),)))
    play.tell(ctx)
    return total


def roll(play: Play, order: BoundCommand, command: Roll) -> None:
    by_faces = bool(command.faces or order.dice_options.rolls)
    ways = [by_faces, bool(command.call), command.total is not None]
    if ways.count(True) != 1:
        raise Invalid("Give the face, or total=N, or one of pass, fail and auto.")
    has_bonus = command.bonus != Dice()
    if has_bonus and command.call:
        raise Invalid(f"A bonus goes with a face or a total, not with {command.call}.")
    bonus = _rolled_bonus(play, order, command.bonus)
    play.dice.faces.extendleft(reversed(command.faces))
    auto = command.call == "auto"
    for id, question in open_questions(play, order):
        name = play.creatures[id].name
        if not question.sides and not (auto and question.kind == "choice"):
            raise Refused(f"{name} has a decision to make, not a roll. Answer with choose: {question}")
        if question.kind != "check" and not auto and (has_bonus or not by_faces):
            raise Refused(f"{name}'s roll takes faces alone. {question}")
        play.dice.call = RollAnswer(bonus, command.total, "" if auto else command.call, auto)


def choose(play: Play, order: BoundCommand, command: Choose) -> None:
    for id, question in open_questions(play, order):
        if question.sides:
            raise Refused(f"{play.creatures[id].name} has a roll to make, not a decision. {question}")
        play.dice.choices.appendleft(command.answer)
