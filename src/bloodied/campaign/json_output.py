"""Views and entries as the documented JSON, which the terminal prints and the web table serves."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from bloodied.campaign.audience import PlayerView, SeenCreature
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.engine.reports import Note, Question
from bloodied.engine.stat_blocks import CombatAction, StatBlock
from bloodied.kit.fields import fields_of
from bloodied.table.table import PreparedEncounter

Json = dict[str, Any]


def _notes_json(notes: Iterable[Note]) -> Any:
    """A note's kind is for our own summaries and screens, so it is left out."""
    return to_builtins(tuple(Note(note.rule, note.text, note.amount, note.defence) for note in notes))


def question_json(question: Question | None) -> Json | None:
    if question is None:
        return None
    for_our_screens = "bands", "faces"
    fields = {name: value for name, value in asdict(question).items() if name not in for_our_screens}
    return {"text": str(question), **to_builtins(fields), "notes": _notes_json(question.notes)}


def action_json(action: CombatAction) -> Json:
    fields = {name: getattr(action, field.attribute) for name, field in fields_of(CombatAction).items()}
    return {"label": action.label, "text": str(action), **fields}


def stats_json(stats: StatBlock) -> Json:
    document = {name: getattr(stats, field.attribute) for name, field in fields_of(StatBlock).items()}
    return document | {"save-bonus": dict(stats.save_bonus), "actions": list(map(action_json, stats.actions))}


def _marker_json(card: Card) -> Json:
    settings = card.settings
    return {
        "name": card.name,
        "hidden": settings.hidden,
        "initiative": card.initiative,
        "alias": settings.alias or None,
    }


def _prepared_json(encounter: PreparedEncounter) -> Json:
    creatures = [
        {"name": each.name, "system": each.system_id, "sheet": dict(each.fields), **stats_json(each.stats)}
        for each in encounter.creatures
    ]
    return {"name": encounter.name, "creatures": creatures}


def card_json(card: Card) -> Json:
    return {
        "name": card.name,
        "system": card.system,
        "player": card.player,
        "hidden": card.settings.hidden,
        "initiative": card.initiative,
        "alias": card.settings.alias or None,
        **stats_json(card.stats),
        "actions": [action_json(each) | {"left": card.uses_left(each.label)} for each in card.stats.actions],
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
        "markers": [_marker_json(card) for card in table.markers],
        "order": [card.name for card in table.turn_order],
        "prepared": list(map(_prepared_json, table.prepared)),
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
    if seen.conditions:
        document["conditions"] = seen.conditions
    if seen.has_turn:
        document["has-turn"] = True
    if seen.is_marker:
        document["marker"] = True
    if seen.view:
        document["view"] = to_builtins(seen.view)
    if seen.own:
        document |= {"own": True, "sheet": seen.sheet, "question": question_json(seen.question)}
        document["why-not-healing"] = seen.why_not_healing
    return document


def player_json(view: PlayerView) -> Json:
    document = {"round": view.round, "turn": view.turn, "creatures": list(map(_seen_json, view.creatures))}
    return document | ({"proposals": to_builtins(view.proposals)} if view.proposals else {})
