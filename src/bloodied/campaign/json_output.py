"""Views and entries as the documented JSON, which the terminal prints and the web table serves."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from bloodied.campaign.audience import PlayerView, SeenCreature
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.engine.reports import Note, Question

Json = dict[str, Any]


def _notes_json(notes: Iterable[Note]) -> Any:
    """A note's kind is for our own summaries and screens, so it is left out."""
    return to_builtins(tuple(Note(note.rule, note.text, note.amount, note.defence) for note in notes))


def question_json(question: Question | None) -> Json | None:
    if question is None:
        return None
    return {"text": str(question), **to_builtins(asdict(question)), "notes": _notes_json(question.notes)}


def card_json(card: Card) -> Json:
    return {
        "name": card.name,
        "system": card.system,
        "player": card.player,
        "hidden": card.settings.hidden,
        "initiative": card.initiative,
        "facts": card.facts,
        "sheet": card.sheet,
        "view": to_builtins(card.view),
        "routine": card.routine,
        "upcoming": dict(card.upcoming),
        "why-not-healing": card.why_not_healing,
        "question": question_json(card.question),
    }


def table_json(table: TableView) -> Json:
    return {
        "system": table.system,
        "clock": table.clock,
        "round": table.round,
        "turn": table.turn,
        "encounter": table.encounter,
        "time-kept": table.time_kept,
        "creatures": [card_json(card) for card in table.creatures],
    }


def entry_json(entry: Entry) -> Json:
    return {
        "number": entry.number,
        "text": entry.text,
        "kind": entry.kind,
        "clock": entry.clock,
        "undone": entry.undone,
        "remarks": entry.remarks,
        "explanation": str(entry).splitlines(),
        "reports": [
            {"name": report.name, "clock": report.clock, "notes": _notes_json(report.notes)} for report in entry.reports
        ],
        "questions": {name: question_json(question) for name, question in entry.questions.items()},
    }


def _seen_json(seen: SeenCreature) -> Json:
    document: Json = {"name": seen.name, "looks": seen.looks, "facts": seen.facts}
    if seen.view:
        document["view"] = to_builtins(seen.view)
    if seen.own:
        document |= {"own": True, "sheet": seen.sheet, "question": question_json(seen.question)}
        document["why-not-healing"] = seen.why_not_healing
    return document


def player_json(view: PlayerView) -> Json:
    return {"round": view.round, "turn": view.turn, "creatures": list(map(_seen_json, view.creatures))}
