"""A recap, and the party's state, as Markdown."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bloodied.campaign.cards import Card, day_and_time
from bloodied.kit import View, listed
from bloodied.kit.view import looks
from bloodied.language.reference import paragraphs, table

if TYPE_CHECKING:
    from bloodied.campaign.reports.recap import Recap, Tally


def _as_text(words: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#~!])", r"\\\1", words)


def _standing(hp: int, most: int, status: str) -> str:
    word = looks(hp, most, conscious=True, dead=False) if status == "ok" else status.replace("-", " ")
    return word if status == "dead" else _as_text(f"{hp}/{most} HP, {word}")


def _extent(recap: "Recap") -> str:
    length = f", for {recap.length}" if recap.length else ""
    when = f"from {', '.join(day_and_time(recap.began)).lower()}{length}."
    if not recap.entries:
        return when.capitalize() if recap.creatures or recap.others else ""
    first, last = recap.entries
    return f"For the GM alone. {f'Entry {first}' if first == last else f'Entries {first} to {last}'}, {when}"


def _tally_row(tally: "Tally") -> list[str]:
    stopped = _as_text(", ".join(f"{points} by {defence}" for defence, points in tally.stopped.items()))
    end = _standing(tally.end.hp, tally.end.max_hp, tally.end.status)
    return [_as_text(tally.name), str(tally.damage), str(tally.healed), str(tally.falls), end, stopped]


def _fallen(recap: "Recap") -> Iterator[str]:
    for each in recap.creatures:
        if each.died:
            yield f"{_as_text(each.name)} ({'dead' if each.end.status == 'dead' else 'died, and lives again'})"
        elif each.falls:
            yield _as_text(each.name)
    yield from (_as_text(each.name) + " (dead)" * (each.looks == "dead") for each in recap.others if each.fell)


def recap_markdown(recap: "Recap") -> str:
    header = "Creature", "Damage taken", "Healed", "Times down", "At the end", "Damage stopped"
    figures = table(header, map(_tally_row, recap.creatures))
    others = listed(_as_text(f"{each.name} ({each.looks})") for each in recap.others)
    blocks = [f"# {recap.title}", _extent(recap), figures, f"**Others:** {others}." * bool(recap.others)]
    if not recap.creatures and not recap.others:
        blocks.append("Nobody was hurt or healed.")
    elif recap.untouched:
        blocks.append(f"**Neither hurt nor healed:** {_as_text(listed(recap.untouched))}.")
    fell = list(_fallen(recap))
    blocks.append(f"**Fell:** {listed(fell)}." if fell else "Nobody fell.")
    injured = (each for each in recap.creatures if each.shown.lasting and each.end.status != "dead")
    if injuries := [f"- **{_as_text(each.name)}**: {_as_text('; '.join(each.shown.lasting))}" for each in injured]:
        blocks += ["## Lasting injuries", "\n".join(injuries)]
    return paragraphs(*blocks) + "\n"


def state_in_words(view: View) -> Iterator[str]:
    """Every figure on a card but its hit points."""
    yield from (f"{mark.at} {mark.label}" for mark in (view.meters[0].extra, view.meters[0].shaded) if mark)
    yield from (f"{meter.label} {meter.value}/{meter.most}" for meter in view.meters[1:])
    yield from (f"{counter.label} {counter.value} of {counter.most}" for counter in view.counters)
    yield from (f"{part.label.lower()} {part.value}/{part.most}" for part in view.regions if part.value < part.most)


def _party_row(card: Card) -> list[str]:
    if card.dead:
        return [f"**{_as_text(card.name)}**", "dead", "", ""]
    hp, lasting = card.view.meters[0], "; ".join(card.view.lasting)
    standing = _standing(int(hp.value), hp.most, str(card["status"]))
    state = [*state_in_words(card.view), *(tag.text for tag in card.view.tags if tag.text not in card.view.lasting)]
    return [f"**{_as_text(card.name)}**", standing, _as_text(", ".join(state)), _as_text(lasting)]


def party_sheet(cards: list[Card], clock: int, gm: bool) -> str:
    header = "Character", "Stands at", "State", "Lasting injuries"
    party = table(header, map(_party_row, cards)) or "No creature is a player's."
    defences = (f"**{_as_text(it.name)}:** {_as_text(' '.join(it.view.defences))}" for it in cards if it.view.defences)
    when = "For the GM alone. " * gm + f"{', '.join(day_and_time(clock))}."
    return paragraphs("# The party", when, party, *defences) + "\n"
