"""What players propose. It waits in the campaign file for the GM, outside the log."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from bloodied import limits
from bloodied.campaign.cards import Card, TableView
from bloodied.campaign.entries import Entry
from bloodied.campaign.format import decode, encode
from bloodied.errors import NotThere, Refused, quoted
from bloodied.language.line import Arg, Line

if TYPE_CHECKING:
    from bloodied.campaign.campaign import Campaign

REMEMBERED = 200
TOLD = 2 * limits.PROPOSALS
Status = Literal["waiting", "approved", "declined"]


class Proposal(Struct, frozen=True):
    """One that waits for the GM. `text` is a command without its target, which is the character called `name`."""

    id: str
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.name} proposes: {self.text}"


class OwnProposal(Struct, frozen=True):
    """A proposal as its player sees it. It is `undone` while the GM has taken its approval back."""

    text: str
    status: Status | Literal["undone"]


class _Stored(Struct, frozen=True):
    """`line` has no target: it can only ever be for the creature `who`. Older files hold no `stamp`."""

    id: str
    request: str | None
    who: str
    line: Line
    status: Status = "waiting"
    stamp: str = ""
    settled_by: str | None = None
    """The id of the GM's request, so that it can be repeated."""
    entry: int = 0
    """The entry that its approval made."""

    def is_by(self, who: str, stamp: str) -> bool:
        return self.who == who and self.stamp in ("", stamp)


@lru_cache(maxsize=4)
def _decoded(text: str) -> tuple[_Stored, ...]:
    return decode(text, tuple[_Stored, ...])


def _all(campaign: "Campaign") -> tuple[_Stored, ...]:
    return _decoded(campaign.setting("proposals") or "[]")


def _save(campaign: "Campaign", proposals: Sequence[_Stored]) -> None:
    old = len(proposals) - REMEMBERED
    kept = [each for at, each in enumerate(proposals) if at >= old or each.status == "waiting"]
    campaign.change_setting("proposals", encode(kept))


def waiting_lines(campaign: "Campaign", table: TableView) -> list[tuple[str, Card, Line]]:
    """The id, the character and the whole command of each that the GM has yet to decide, if its character is there."""
    undecided = ((each, table.by_id.get(each.who)) for each in _all(campaign) if each.status == "waiting")
    return [
        (each.id, card, Line((each.line.args[0], Arg(card.name, ids=(card.id,)), *each.line.args[1:])))
        for each, card in undecided
        if card and each.is_by(card.id, campaign.stamp(card))
    ]


def waiting(campaign: "Campaign", table: TableView) -> list[Proposal]:
    return [
        Proposal(id, card.name, str(Line((line.args[0], *line.args[2:]))))
        for id, card, line in waiting_lines(campaign, table)
    ]


@lru_cache(maxsize=1024)
def _typed(line: Line) -> str:
    return str(line)


def made_by(campaign: "Campaign", card: Card) -> tuple[OwnProposal, ...]:
    """One character's latest, and any others that still wait."""
    own = [each for each in _all(campaign) if each.who == card.id]
    stamp = campaign.stamp(card) if own else ""
    own = [each for each in own if each.is_by(card.id, stamp)]
    return tuple(
        OwnProposal(_typed(it.line), "undone" if it.entry and campaign._players.is_taken_back(it.entry) else it.status)
        for at, it in enumerate(own)
        if it.status == "waiting" or at >= len(own) - TOLD
    )


def made_for(campaign: "Campaign", request: str) -> Line | None:
    """What that request proposed, if it has come before."""
    return next((each.line for each in _all(campaign) if each.request == request), None)


def propose(campaign: "Campaign", who: str, stamp: str, line: Line, request: str | None) -> None:
    with campaign.together():
        proposals = _all(campaign)
        if sum(each.is_by(who, stamp) and each.status == "waiting" for each in proposals) >= limits.PROPOSALS:
            raise Refused(f"The GM already has {limits.PROPOSALS} of your proposals waiting.")
        # An id is short enough to type. It is not a count, since after a restore that would come round again.
        taken, id = {"", *(each.id for each in proposals)}, ""
        while id in taken:
            id = os.urandom(3).hex()
        _save(campaign, [*proposals, _Stored(id, request, who, line, stamp=stamp)])


def _waiting_one(campaign: "Campaign", id: str) -> tuple[Line, _Stored]:
    """The proposal's whole command, and the proposal."""
    lines = {each: line for each, _, line in waiting_lines(campaign, campaign.view())}
    if id not in lines:
        raise NotThere(f"No proposal with the id {quoted(id)} is waiting.")
    return lines[id], next(each for each in _all(campaign) if each.id == id)


def _mark(campaign: "Campaign", proposal: _Stored, status: Status, request: str | None, entry: int = 0) -> None:
    settled = replace(proposal, status=status, settled_by=request, entry=entry)
    _save(campaign, [settled if each == proposal else each for each in _all(campaign)])


def approve(campaign: "Campaign", id: str, request: str | None = None) -> Entry:
    with campaign.together():
        if request and (earlier := campaign.entry_for(request)):
            return earlier
        line, proposal = _waiting_one(campaign, id)
        entry = campaign.do(line, id=request)
        _mark(campaign, proposal, "approved", request, entry.number)
    return entry


def decline(campaign: "Campaign", id: str, request: str | None = None) -> None:
    with campaign.together():
        if not (request and any(each.settled_by == request for each in _all(campaign))):
            _mark(campaign, _waiting_one(campaign, id)[1], "declined", request)
