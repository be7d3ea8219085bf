"""Answers to open questions."""

from collections.abc import Iterator

from bloodied.engine.reports import Question
from bloodied.engine.tray import Call
from bloodied.errors import Invalid, Refused
from bloodied.table.orders import Choose, Order, Roll
from bloodied.table.play import Play


def open_questions(play: Play, order: Order) -> Iterator[tuple[str, Question]]:
    """Each target's question. Once the caller has put the answer in the tray, the creature goes on."""
    asked = [id for id in order.targets if play.creatures[id].question or id not in order.optional]
    for id in asked or order.targets:
        creature = play.creatures[id]
        if not creature.question:
            raise Refused(f"{creature.name} has no open question.")
        yield id, creature.question
        play.creatures[id] = play.runner.resume(creature)


def roll(play: Play, order: Order, command: Roll) -> None:
    by_faces = bool(command.faces or order.luck.rolls)
    ways = [by_faces, bool(command.call), command.total is not None]
    if ways.count(True) != 1:
        raise Invalid("Give the face, or total=N, or one of pass, fail and auto.")
    if command.bonus and command.call:
        raise Invalid(f"A bonus goes with a face or a total, not with {command.call}.")
    play.tray.faces.extendleft(reversed(command.faces))
    auto = command.call == "auto"
    for id, question in open_questions(play, order):
        name = play.creatures[id].name
        if not question.sides and not (auto and question.kind == "choice"):
            raise Refused(f"{name} has a decision to make, not a roll. Answer with choose: {question}")
        if question.kind != "check" and not auto and (command.bonus or not by_faces):
            raise Refused(f"{name}'s roll takes faces alone. {question}")
        play.tray.call = Call(command.bonus, command.total, "" if auto else command.call, auto)


def choose(play: Play, order: Order, command: Choose) -> None:
    for id, question in open_questions(play, order):
        if question.sides:
            raise Refused(f"{play.creatures[id].name} has a roll to make, not a decision. {question}")
        play.tray.choices.appendleft(command.answer)
