"""`Player`: all that one player may do and see. The web server holds one for each link, and a bot for each user."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, NamedTuple, ParamSpec, TypeVar

from msgspec.structs import replace

from bloodied.campaign import player_lookups, proposals
from bloodied.campaign.audience import PlayerView, SeenCreature, SeenTable, may_enter_initiative, own_reports
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry, explanation
from bloodied.campaign.integrity import SYMPTOMS
from bloodied.campaign.player_commands import (
    ONLY_LOOKS,
    aimed_at,
    own_command,
    player_verbs,
    table_for_one,
    waits_for_the_gm,
)
from bloodied.campaign.reply import Reply
from bloodied.campaign.story import Story
from bloodied.campaign.trust import is_trusted
from bloodied.engine.creature import Creature
from bloodied.engine.reports import Note
from bloodied.engine.runner import Endless
from bloodied.engine.verbs import is_a_rest
from bloodied.errors import Broken, FileProblem, Gone, NotAllowed, Refused, Unforeseen, bare_copy, unforeseen, warn
from bloodied.language.line import Line
from bloodied.table.table import Table

if TYPE_CHECKING:
    from bloodied.campaign.campaign import Campaign

P = ParamSpec("P")
T = TypeVar("T")
GONE = "That character is no longer at the table."
TROUBLE = "The GM's table has a problem."
QUEUED = "That waits for an answer to the open question."
CANNOT_NOW = "The table cannot take that now. Tell the GM."


def _for_players(error: Exception) -> Refused:
    """What is not the player's own doing may name a file, a hidden creature or its system."""
    if isinstance(error, FileProblem):
        return FileProblem(TROUBLE)
    if isinstance(error, Broken | Endless):
        return _cannot_now(error)
    if isinstance(error, Refused):
        return bare_copy(error)
    if os.environ.get("BLOODIED_TRACEBACK"):
        raise error
    warn(unforeseen(error))
    return Unforeseen(TROUBLE)


def _cannot_now(cause: Refused) -> Refused:
    warn(f"A player was turned away. {cause}")
    return Refused(CANNOT_NOW)


def _keeping_secrets(method: Callable[P, T]) -> Callable[P, T]:
    @wraps(method)
    def guarded(*values: P.args, **keys: P.kwargs) -> T:
        try:
            return method(*values, **keys)
        except Exception as error:
            safe = _for_players(error)
        raise safe  # Out here, the first error does not become its `__context__`.

    return guarded


def _told(entry: Entry, own: Creature) -> Reply:
    reports = [replace(it, name=own.known_as) for it in own_reports(entry, own.id)]
    if not reports and any(job.origin == entry.number for job in own.queue[1:]):
        return Reply(QUEUED, value=(Note("", QUEUED),))
    return Reply("\n".join(explanation(reports)), value=tuple(note for it in reports for note in it.notes))


def _sent(proposed: Line) -> Reply:
    return Reply("Sent to the GM.", {"proposal": str(proposed)})


class Player:
    """Made by `Campaign.player`. Nothing that it returns or raises depends on what is hidden from that player.

    `who` is the character's id, and `stamp` tells it from any later creature with that id. With neither, it is the
    shared screen's, which can only look.
    """

    def __init__(self, campaign: "Campaign", who: str = "", stamp: str = "") -> None:
        self._campaign, self._who, self._stamp = campaign, who, stamp

    def _card(self, table: TableView) -> Card | None:
        own = table.by_id.get(self._who)
        if self._who and not (own and own.player and self._campaign.stamp(own) == self._stamp):
            raise Gone(GONE)
        return own

    def _table(self) -> tuple[Table, Creature]:
        """The whole table, and the character on it."""
        if not self._card(self._campaign.view()):
            raise NotAllowed(ONLY_LOOKS)
        try:
            table = self._campaign.table()
        except FileProblem:
            raise
        except Refused as error:  # Some creature's system is missing.
            raise _cannot_now(error) from None
        return table, table.creatures[self._who]

    def _looker(self) -> player_lookups.Looker:
        campaign = self._campaign
        with campaign.unchanging():
            table = campaign.view()
            own, seen = self._card(table), campaign.seen_from(table, self._who)
        return player_lookups.Looker(seen, own.system if own else "")

    @_keeping_secrets
    def view(self, table: TableView | None = None) -> PlayerView:
        """What the player may see now. To draw many screens from one reading of the table, pass that in."""
        with self._campaign.unchanging():
            table = table or self._campaign.view()
            self._card(table)
            return self._campaign.seen_from(table, self._who)

    @_keeping_secrets
    def reply(self, text: str | Line, *, id: str | None = None, question: str | None = None) -> Reply:
        """Answers any line of chat: a lookup such as `show`, or whatever `do` takes."""
        line = Line.parse(text) if isinstance(text, str) else text
        return player_lookups.look_up(line, self._looker) or self.do(line, id=id, question=question)

    @_keeping_secrets
    def do(self, text: str | Line, *, id: str | None = None, question: str | None = None) -> Reply:
        """Answers the character's open question, or gives or proposes a command for it.

        A repeated `id` returns the first result, and an answer is refused if the `question` with that id is not open.
        """
        typed, campaign = Line.parse(text) if isinstance(text, str) else text, self._campaign
        # Each character has ids of its own, so that guessing one cannot fetch another's result.
        request = None if id in (None, "") else f"{self._who} {self._stamp} {id}"
        with campaign.together():
            table, own = self._table()
            if request and (earlier := campaign.entry_for(request)):
                return _told(earlier, own)
            if request and (proposed := proposals.made_for(campaign, request)):
                return _sent(proposed)
            line, waits = own_command(table, own, typed, is_trusted(campaign, campaign.view().by_id[own.id]))
            if waits:
                proposals.propose(campaign, self._who, self._stamp, line, request)
                return _sent(line)
            try:
                entry = campaign.do(aimed_at(own, own.name, line), id=request, question=question)
                return _told(entry, campaign.table().creatures[own.id])
            except FileProblem:
                raise
            except Refused as error:
                # That is worded for the GM, and may come of what the line set going in others. If the line
                # itself is at fault, it is refused again with the character alone.
                with suppress(*SYMPTOMS):
                    campaign.try_at(table_for_one(table, own), aimed_at(own, own.known_as, line), question)
                raise _cannot_now(error) from None


class Character(NamedTuple):
    """A player's own part of their screen. `verbs` are those of its `system` that could do anything, if known."""

    creature: SeenCreature
    system: str
    verbs: tuple[str, ...] | None
    when: str
    story: Story
    proposals: tuple[proposals.OwnProposal, ...]
    may_enter_initiative: bool


@_keeping_secrets
def on_screen(player: Player, table: TableView) -> tuple[SeenTable, Character | None]:
    """For the server's pages: what `Player.view` gives, in pieces that stay the same objects until they change."""
    campaign = player._campaign
    with campaign.unchanging():
        card, memory = player._card(table), campaign._players
        seen = memory.seen_table(table, card)
        if not card:
            return seen, None
        return seen, Character(
            memory.own(card),
            card.system,
            card.verbs,
            seen.when(card.id),
            memory.story(card.id),
            proposals.made_by(campaign, card),
            may_enter_initiative(table.scene, card.initiative, card.question) and not card.dead,
        )


@_keeping_secrets
def counts_at_once(player: Player, verb: str) -> bool:
    """For the server's forms: whether the player's command with that verb would not go to the GM."""
    campaign = player._campaign
    with campaign.unchanging():
        table, own = player._table()
        trusted = is_trusted(campaign, campaign.view().by_id[own.id])
    if verb not in player_verbs(own.system) or is_a_rest(own.system, verb):
        return False
    return not waits_for_the_gm(table, own, verb, trusted)


@_keeping_secrets
def at_own_table(player: Player, use: Callable[[Table, Creature], T]) -> T:
    """For the server's forms: calls `use` with the character alone at a table.

    It is no method of `Player`, since the character as the rules see it holds the GM's note.
    """
    with player._campaign.unchanging():
        table, own = player._table()
    alone = table_for_one(table, own)
    return use(alone, alone.creatures[own.id])
