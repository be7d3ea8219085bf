"""What players may see. This is the only place that decides it.

Their view is a separate object, built up from nothing, so whatever is not copied into it here cannot leak.
"""

import dataclasses
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.campaign.proposals import OwnProposal
from bloodied.engine.reports import Note, Question, Report
from bloodied.engine.timers import Running
from bloodied.errors import NoSuchCreature, quoted
from bloodied.kit import Value, View, changed_fields
from bloodied.language.line import plain
from bloodied.table.turn_order import TurnOrder

if TYPE_CHECKING:
    from bloodied.campaign.reports.recap import Recap

STORY = 12


class SeenCreature(Struct, frozen=True):
    """A creature as a player sees it. Only their own and a revealed one have `facts` and a `view`."""

    name: str
    looks: str
    own: bool = False
    facts: dict[str, Value] = {}
    view: View | None = None
    sheet: dict[str, str] = {}
    upcoming: Running = ()
    question: Question | None = None
    gm_is_asked: bool = False
    why_not_healing: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    """Those that the GM has marked as shown."""
    is_marker: bool = False
    has_turn: bool = False
    """Several may go by one alias, so a name cannot tell whose turn it is."""


class PlayerView(Struct, frozen=True):
    """`creatures` are in turn order. `story` is what lately happened to the player's own character, newest first."""

    round: int
    turn: str | None
    creatures: tuple[SeenCreature, ...]
    story: tuple[tuple[Note, ...], ...] = ()
    proposals: tuple[OwnProposal, ...] = ()

    @property
    def own(self) -> SeenCreature | None:
        return next((each for each in self.creatures if each.own), None)


def is_for_player(question: Question | None) -> bool:
    return question is not None and question.kind != "number"


def _as_seen(card: Card, own: bool, has_turn: bool) -> SeenCreature:
    seen = SeenCreature(
        card.name_for_players, card.view.looks, conditions=card.shown, is_marker=card.is_marker, has_turn=has_turn
    )
    if (own or card.settings.revealed) and not card.is_marker:
        seen = replace(seen, facts=card.facts, view=card.view)
    if not own:
        return seen
    question = card.question if is_for_player(card.question) else None
    return replace(
        seen,
        own=True,
        sheet=card.sheet | changed_fields(card.stats),
        upcoming=card.upcoming,
        question=question,
        gm_is_asked=card.question != question,
        why_not_healing=card.why_not_healing,
    )


def own_reports(entry: Entry, who: str) -> list[Report]:
    """Never the command's text, which may name others."""
    return [
        report
        for report in entry.reports
        if report.who == who and not report.gm_only and (not report.question or is_for_player(report.question))
    ]


def _story(latest_first: Iterable[Entry], who: str) -> tuple[tuple[Note, ...], ...]:
    story: list[tuple[Note, ...]] = []
    in_force: dict[int, bool] = {}
    for entry in latest_first:
        if entry.kind in ("undo", "redo"):
            in_force.setdefault(entry.target, entry.kind == "redo")
        elif in_force.get(entry.number, True):
            if entry.revision and any(report.who == who and report.gm_only for report in entry.reports):
                break  # It put this character in another creature's place, and what came before happened to that one.
            told = [report.notes for report in reversed(own_reports(entry, who)) if not report.question]
            preface = (Note("", "The GM corrected an earlier entry."),) if entry.kind == "amend" else ()
            story += [(*preface, *notes) for notes in told]
        if len(story) >= STORY:
            break
    return tuple(story[:STORY])


def _round_and_turn(table: TableView, visible: Collection[str]) -> tuple[int, str]:
    """By id. A gap would give a hidden creature away, so on its turn all stays as on the last visible one."""
    scene = table.scene
    if not table.round or not visible:
        return table.round, ""
    if scene.turn_begun and scene.turn in visible:
        return table.round, scene.turn
    shown = scene.last_visible_turn
    had = TurnOrder(table.cards).had_turn(scene).intersection(visible)
    this_round = shown in had if shown in visible else bool(had and shown)
    return table.round - (not this_round), shown


def player_view(table: TableView, who: str = "", latest_first: Iterable[Entry] = ()) -> PlayerView:
    """`who` is the id of the viewer's own character. The shared screen has none."""
    visible = {card.id: card for card in table.turn_order if card.id == who or not card.settings.hidden}
    round, turn = _round_and_turn(table, visible)
    seen = tuple(_as_seen(card, id == who, id == turn) for id, card in visible.items())
    return PlayerView(
        round, visible[turn].name_for_players if turn in visible else None, seen, _story(latest_first, who)
    )


def clock_for_players(table: TableView) -> int:
    """A new round moves the clock, but not for them while only hidden creatures have had a turn in it."""
    is_behind = 0 < player_view(table).round < table.round
    return max(0, table.clock - is_behind * table.scene.rulings.round_seconds)


def character_named(table: TableView, name: str) -> Card:
    """A bot may repeat the error, so it suggests no name, and is the same for a hidden foe as for nobody."""
    for card in table.creatures:
        if card.player and card.name.casefold() == plain(name).casefold():
            return card
    raise NoSuchCreature(f"No player's character is called {quoted(name)}.")


def party(table: TableView) -> list[Card]:
    cards = (card for card in table.creatures if card.player and not card.settings.hidden)
    return [replace(card, name=card.name_for_players) for card in cards]


def recap_for_players(recap: "Recap") -> "Recap":
    """The party in full, a revealed foe's hit points, and only how any other foe looked."""
    from bloodied.campaign.reports.recap import Recap, SeenFoe, Tally

    tallies, others = [], []
    for each in recap.creatures:
        shown, name = each.shown, each.shown.alias or each.name
        if shown.hidden or not (shown.player or each.touched):  # To list an unhealed foe would tell that it is hurt.
            continue
        if shown.player:
            tallies.append(
                dataclasses.replace(
                    each, name=name, steps=[replace(it, name=name) for it in each.steps if not it.gm_only]
                )
            )
        elif shown.revealed:
            tallies.append(
                Tally(name, each.end, each.damage, each.healed, each.falls, each.died, hp=each.hp, shown=shown)
            )
        else:
            others.append(SeenFoe(name, shown.looks, bool(each.falls or each.died)))
    return Recap(recap.title, None, recap.began, recap.ended, tallies, others)
