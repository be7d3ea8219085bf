"""A recap, and the party's state, as Markdown."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bloodied.campaign.cards import Card, TableView, clock_face
from bloodied.kit import listed, spell_time
from bloodied.language.reference import paragraphs, table

if TYPE_CHECKING:
    from bloodied.campaign.recap import Recap, Tally


def _as_text(words: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#~!])", r"\\\1", words)


def _standing(card: Card) -> str:
    return _as_text(f"{card['hp']}/{card['max-hp']} HP, {card['status']}")


def _lasting(card: Card) -> str:
    return _as_text("; ".join(card.view.lasting))


def _extent(recap: "Recap") -> str:
    if not recap.last:
        return ""
    entries = f"Entry {recap.first}" if recap.first == recap.last else f"Entries {recap.first} to {recap.last}"
    length = f", for {spell_time(recap.ended - recap.began)}" if recap.ended > recap.began else ""
    return f"{entries}, from {clock_face(recap.began)}{length}."


def _tally_row(tally: "Tally") -> list[str]:
    now = _standing(tally.now) if tally.now else f"{tally.status}, and gone"
    return [_as_text(tally.name), str(tally.damage), str(tally.healed), str(tally.falls), now]


def recap_markdown(recap: "Recap") -> str:
    figures = table(("Creature", "Damage taken", "Healed", "Times down", "Now"), map(_tally_row, recap.creatures))
    fell = [
        _as_text(each.name) + (" (dead)" if each.status == "dead" else "") for each in recap.creatures if each.falls
    ]
    blocks = [f"# {recap.title}", _extent(recap), figures or "Nobody was hurt or healed."]
    blocks.append(f"**Fell:** {listed(fell)}." if fell else "Nobody fell.")
    living = (each.now for each in recap.creatures if each.now and not each.now["dead"])
    if injuries := [f"- **{_as_text(card.name)}**: {_lasting(card)}" for card in living if card.view.lasting]:
        blocks += ["## Lasting injuries", "\n".join(injuries)]
    return paragraphs(*blocks) + "\n"


def _state(card: Card) -> Iterator[str]:
    view = card.view
    yield from (f"{mark.at} {mark.label}" for mark in (view.meters[0].extra, view.meters[0].shaded) if mark)
    yield from (f"{meter.label} {meter.value}/{meter.most}" for meter in view.meters[1:])
    yield from (f"{counter.label} {counter.value} of {counter.most}" for counter in view.counters)
    yield from (f"{part.name} {part.value}/{part.most}" for part in view.regions if part.value < part.most)
    yield from (tag.text for tag in view.tags if tag.text not in view.lasting)


def _party_row(card: Card) -> list[str]:
    return [f"**{_as_text(card.name)}**", _standing(card), _as_text(", ".join(_state(card))), _lasting(card)]


def party_sheet(view: TableView) -> str:
    rows = (_party_row(card) for card in view.creatures if card.player)
    party = table(("Character", "Stands at", "State", "Lasting injuries"), rows) or "No creature is a player's."
    return paragraphs("# The party", f"{clock_face(view.clock).capitalize()}.", party) + "\n"
