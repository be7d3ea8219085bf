"""What lately happened to one character, as its player is told it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bloodied.campaign.audience import own_reports
from bloodied.campaign.entries import Entry
from bloodied.engine.dice_supply import Throw
from bloodied.engine.reports import Note, Question, Report
from bloodied.kit.view import Tone
from bloodied.table.turns import start_of_turn

LENGTH = 12
ATTACK = "A-1"
"""The rule of the note that says who attacked."""
_CORRECTED = Note("", "The GM corrected an earlier entry.")


class Happening(NamedTuple):
    """One step. `change` is to the hit points, and `cause` is what was said just before it, such as who attacked."""

    notes: tuple[Note, ...]
    change: int = 0
    cause: tuple[Note, ...] = ()

    @property
    def is_hit(self) -> bool:
        return any(note.amount is not None for note in self.notes)

    @property
    def is_attack(self) -> bool:
        """It tells of an attack but not of any damage, as for a miss."""
        return any(note.rule == ATTACK for note in self.notes[:1])

    @property
    def is_minor(self) -> bool:
        """A remark in passing, such as the character's initiative."""
        weighs = self.change or self.is_hit or self.is_attack or any(note.kind == "check" for note in self.notes)
        return len(self.notes) == 1 and not weighs


class Outcome(NamedTuple):
    """What came of a question. `faces` are empty if it was answered with a total or a word.

    `later` are the notes of the steps that had waited behind it, such as the rest of a foe's attacks.
    """

    question: Question
    faces: tuple[int, ...]
    total: int | None
    notes: tuple[Note, ...]
    later: tuple[Note, ...]
    answered: tuple[str, ...]
    """The ids of this question and of those before it."""

    @property
    def result(self) -> str:
        return next((note.result for note in self.notes if note.why == self.question.why), "")

    @property
    def tone(self) -> Tone:
        return next((band.tone for band in self.question.bands if band.result == self.result), "plain")


class Story(NamedTuple):
    """Each is newest first. `steps` are the notes of each step, and `outcome` is that of the latest answer.

    There is no outcome once anything newer has happened.
    """

    steps: tuple[tuple[Note, ...], ...] = ()
    happenings: tuple[Happening, ...] = ()
    outcome: Outcome | None = None


def _steps(entry: Entry, reports: Sequence[Report]) -> list[Happening]:
    preface = (_CORRECTED,) if entry.kind == "amend" else ()
    return [
        Happening((*preface, *it.notes), it.after.hp - it.before.hp if it.before and it.after else 0)
        for it in reports
        if not it.question
    ]


def _only_starts_a_turn(entry: Entry, step: Happening) -> bool:
    turn = entry.record.turn if entry.record else None
    return turn is not None and [note.text for note in step.notes] == [start_of_turn(turn.round)]


def _with_causes(steps: Sequence[Happening]) -> list[Happening]:
    """A lone sentence that leads straight to a hit's arithmetic is that hit's cause."""
    joined: list[Happening] = []
    for step in steps:
        last = joined[-1] if joined else None
        if last and step.is_hit and len(last.notes) == 1 and not last.change and last.notes[0].kind in ("", "event"):
            step = step._replace(cause=joined.pop().notes)
        joined.append(step)
    return joined


def _in_force(latest_first: Iterable[Entry], who: str) -> Iterator[tuple[Entry, list[Report]]]:
    """Enough of them to fill the story."""
    redone: dict[int, bool] = {}
    told = 0
    for entry in latest_first:
        if entry.kind in ("undo", "redo"):
            redone.setdefault(entry.target, entry.kind == "redo")
        elif redone.get(entry.number, True):
            if entry.revision and any(report.who == who and report.gm_only for report in entry.reports):
                return  # It put this character in another creature's place, and what came before happened to that one.
            yield entry, (reports := own_reports(entry, who))
            if told >= LENGTH:  # One more is read, as it may have asked what the last one answered.
                return
            told += sum(not report.question for report in reports)


def _outcome(
    question: Question, answers: Sequence[Throw], reports: Sequence[Report], answered: Sequence[str]
) -> Outcome | None:
    """None if its step goes on to another question. A step is told from its start, so what was known is left out."""
    if not (steps := [it.notes for it in reports if not it.question]):
        return None
    news = tuple(note for note in steps[0] if note not in question.notes)
    later = tuple(note for notes in steps[1:][-LENGTH:] for note in notes)
    faces = (*question.faces, *(it.face for it in answers[: len(question.sides)] if it.face))
    return Outcome(question, faces, answers[0].total, news, later, tuple(answered))


def story_of(latest_first: Iterable[Entry], who: str) -> Story:
    steps: list[Happening] = []
    happenings: list[Happening] = []
    answered: list[str] = []
    question: Question | None = None
    outcome = cause = None
    for entry, reports in reversed(list(_in_force(latest_first, who))):
        steps += (own := _steps(entry, reports)[-LENGTH:])
        answers = [it for it in entry.throws if it.who == who and it.origin < it.entry and not (it.against or it.blank)]
        news = [it for it in own if not _only_starts_a_turn(entry, it)]
        if answers and news and cause and happenings[-1:] == [cause]:
            news.insert(0, happenings.pop())
        happenings += _with_causes(news)
        if own:  # An attack is told as it lands, but its damage only once the roll that it led to is made.
            cause = own[-1] if reports[-1].question else None
        if question and answers:
            answered.append(question.id)
            outcome = _outcome(question, answers, reports, answered)
            question = None
        elif reports:
            outcome = None
        question = next((it.question for it in reversed(reports) if it.question), question)
    return Story(tuple(it.notes for it in steps[::-1][:LENGTH]), tuple(happenings[::-1][:LENGTH]), outcome)
