"""The table in words, for a chat, where columns and bars do not line up. The terminal shares the sentences."""

from collections.abc import Collection, Iterable, Sequence

from bloodied.campaign.audience import PlayerView, SeenCreature
from bloodied.campaign.cards import Card, TableView, clock_face
from bloodied.campaign.reports.markdown import state_in_words
from bloodied.engine.reports import Question, sentences
from bloodied.engine.timers import Running
from bloodied.kit import Value, View, time_in_words
from bloodied.table.verbs.preparing import in_brief

NOBODY = "Nobody is at the table yet."


def heading(table: TableView) -> str:
    parts = [table.system, clock_face(table.clock)]
    if table.round:
        parts.append(f"round {table.round}")
    if table.time_kept:
        parts.append(f"{time_in_words(table.time_kept)} still to pass")
    return " · ".join(filter(None, parts))


def _due(upcoming: Running) -> list[str]:
    return [f"In {time_in_words(seconds)}: {what}." for what, seconds in upcoming if seconds]


def card_sentences(table: TableView, card: Card) -> list[str]:
    """For the GM alone."""
    said = [
        *card.stats_in_words,
        *card.view.defences,
        *card.view.reminders,
        *card.why_not_healing,
        *table.endings(card),
    ]
    return said + _due(card.upcoming) + [f"Note: {card.settings.note}"] * bool(card.settings.note)


def prepared_sentences(table: TableView) -> list[str]:
    return [f"Prepared for {each.name}: {in_brief(each.creatures) or 'nobody'}." for each in table.prepared]


def _standing(view: View, status: Value) -> list[str]:
    hp = view.meters[0]
    marks = ["dead"] if status == "dead" else [f"{hp.value}/{hp.most} HP", str(status), *state_in_words(view)]
    return [*marks, *(tag.text for tag in view.tags)]


def _asking(question: Question | None) -> list[str]:
    return [*(text for _, text in sentences(question.notes)), str(question)] if question else []


def _paragraph(name: str, has_turn: bool, marks: Iterable[str], more: Iterable[str]) -> str:
    return "\n  ".join([f"{'▶ ' * has_turn}{name}: {', '.join(dict.fromkeys(filter(None, marks)))}", *more])


def _card_text(table: TableView, card: Card, in_full: bool) -> str:
    marks = ["marker"] if card.is_marker else _standing(card.view, card["status"])
    marks += [f"AC {card.stats.ac}"] * (card.stats.ac is not None)
    marks += [f"initiative {card.initiative}"] * (card.initiative is not None) + ["hidden"] * card.settings.hidden
    more = card_sentences(table, card) if in_full else []
    return _paragraph(card.name, card.name == table.turn, marks, more + _asking(card.question))


def table_text(table: TableView, named: Collection[str] | None) -> str:
    """For the GM alone: those that are named, in full, or else a line for each."""
    if named is not None:
        return "\n".join(_card_text(table, card, True) for card in table.turn_order if card.name in named)
    cards = [_card_text(table, card, False) for card in table.turn_order]
    return "\n".join([heading(table), *(cards or [NOBODY]), *prepared_sentences(table)])


def _seen_text(seen: SeenCreature, in_full: bool) -> str:
    marks = _standing(seen.view, seen.facts["status"]) if seen.view else [seen.looks or "marker", *seen.conditions]
    more = (
        [*seen.view.defences, *seen.view.reminders, *seen.why_not_healing, *_due(seen.upcoming)]
        if in_full and seen.view
        else []
    )
    more += _asking(seen.question) + ["The GM is settling something for you."] * seen.gm_is_asked
    return _paragraph(seen.name, seen.has_turn, marks, more)


def seen_text(seen: PlayerView, named: Sequence[SeenCreature] | None) -> str:
    """The same for a player."""
    if named is not None:
        return "\n".join(_seen_text(each, True) for each in named)
    creatures = [_seen_text(each, False) for each in seen.creatures]
    return "\n".join([f"Round {seen.round}"] * bool(seen.round) + (creatures or [NOBODY]))
