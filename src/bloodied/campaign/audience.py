"""What players may see. This is the only place that decides it.

Their view is a separate object, built up from nothing, so whatever is not copied into it here cannot leak.
"""

import dataclasses
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.campaign.proposals import OwnProposal
from bloodied.engine.initiative import INITIATIVE_RULE
from bloodied.engine.reports import Note, Question, Report
from bloodied.engine.timers import Running
from bloodied.errors import NoSuchCreature, quoted
from bloodied.kit import Meter, Value, View, changed_fields
from bloodied.language.line import plain
from bloodied.table.table import Scene

if TYPE_CHECKING:
    from bloodied.campaign.reports.recap import Recap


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
    in_party: bool = False
    hp_so_far: Meter | None = None
    """For their own, the hit points that a step has already come to while it waits for a roll."""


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


def _as_seen(card: Card, has_turn: bool = False) -> SeenCreature:
    seen = SeenCreature(
        card.name_for_players,
        card.view.looks,
        conditions=card.shown,
        is_marker=card.is_marker,
        has_turn=has_turn,
        in_party=card.player,
    )
    return replace(seen, facts=card.facts, view=card.view) if card.settings.revealed and not card.is_marker else seen


def as_own(card: Card) -> SeenCreature:
    question = card.question if is_for_player(card.question) else None
    return replace(
        _as_seen(card),
        own=True,
        facts=card.facts,
        view=card.view,
        sheet=card.sheet | changed_fields(card.stats),
        upcoming=card.upcoming,
        question=question,
        gm_is_asked=card.question != question,
        why_not_healing=card.why_not_healing,
        hp_so_far=card.hp_so_far,
    )


def own_reports(entry: Entry, who: str) -> list[Report]:
    """Never the command's text, which may name others."""
    return [
        report
        for report in entry.reports
        if report.who == who and not report.gm_only and (not report.question or is_for_player(report.question))
    ]


class SeenTable:
    """The turn order as players see it. `who` is the id of a hidden character whose own player is looking.

    A gap would give a hidden creature away, and the last turn must not seem to go on. So while a hidden creature has
    the turn, or nobody does, all is as it will be when the next visible turn begins.
    """

    def __init__(self, table: TableView, who: str = "") -> None:
        self._table, scene = table, table.scene
        self._visible = {card.id: card for card in table.turn_order if not card.settings.hidden or card.id == who}
        self._living = {id: card for id, card in self._visible.items() if card.view.looks != "dead"}
        self.round, self._turn, self._next = table.round, "", ""
        if not table.round:
            return
        this_round = (id for id in table.order.still_to_act(scene) if id in self._living)
        turns = chain(((table.round, id) for id in this_round), ((table.round + 1, id) for id in self._living))
        if scene.turn_begun and scene.turn in self._visible:
            self._turn = scene.turn
        else:
            self.round, self._turn = next(turns, (table.round, ""))
        self._next = next((id for _, id in turns if id != self._turn), "")

    def is_of(self, table: TableView) -> bool:
        return table is self._table

    def when(self, id: str) -> str:
        """`now` for the creature that has the turn, `next` for the one after it, and otherwise nothing."""
        return {self._turn: "now", self._next: "next"}.get(id, "") if id else ""

    @property
    def turn(self) -> str | None:
        return self._visible[self._turn].name_for_players if self._turn else None

    @property
    def next(self) -> str | None:
        return self._visible[self._next].name_for_players if self._next else None

    @cached_property
    def to_roll(self) -> tuple[str, ...] | None:
        """While a fight is about to begin, those of the party who have no initiative yet. Otherwise it is None."""
        if self.round:
            return None
        late = [card for card in self._living.values() if card.player and card.initiative is None]
        is_asked = any(card.question and card.question.rule == INITIATIVE_RULE for card in late)
        return tuple(card.name_for_players for card in late) if self._table.scene.encounter or is_asked else None

    @cached_property
    def standing(self) -> list[tuple[SeenCreature, str]]:
        """Each with its `when`. The dead are left out, as they may be many, unless one has the turn."""
        cards = self._living
        if self._turn and self._turn not in cards:
            cards = {id: card for id, card in self._visible.items() if id in cards or id == self._turn}
        return [(_as_seen(card, id == self._turn), self.when(id)) for id, card in cards.items()]

    @property
    def dead(self) -> int:
        """How many are left out of `standing`."""
        return len(self._visible) - len(self.standing)

    @cached_property
    def _everyone(self) -> dict[str, SeenCreature]:
        return {id: _as_seen(card, id == self._turn) for id, card in self._visible.items()}

    def view(self, who: str = "") -> PlayerView:
        """`who` is the id of the viewer's own character. The shared screen has none."""
        own = {who: replace(as_own(self._visible[who]), has_turn=who == self._turn)} if who else {}
        return PlayerView(self.round, self.turn, tuple((self._everyone | own).values()))


def may_enter_initiative(scene: Scene, initiative: int | None, question: Question | None) -> bool:
    """Without being asked for it."""
    return scene.in_a_fight and initiative is None and not question


def clock_for_players(table: TableView) -> int:
    """A new round moves the clock, and theirs begins as soon as only hidden creatures have a turn left in the last."""
    return table.clock + (SeenTable(table).round - table.round) * table.scene.rulings.round_seconds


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
    from bloodied.campaign.reports.recap import SeenFoe, Tally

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
    return dataclasses.replace(recap, entries=None, creatures=tallies, others=others)
