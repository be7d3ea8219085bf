"""Damage and healing that players propose. They wait in the campaign file for the GM, outside the log."""

import os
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
Status = Literal["waiting", "approved", "declined"]


class Proposal(Struct, frozen=True):
    """One that waits for the GM. `text` is a command without its target, which is the character called `name`."""

    id: str
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.name} proposes: {self.text}"


class OwnProposal(Struct, frozen=True):
    """A proposal as its player sees it."""

    text: str
    status: Status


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

    def is_by(self, who: str, stamp: str) -> bool:
        return self.who == who and self.stamp in ("", stamp)


def _all(campaign: "Campaign") -> list[_Stored]:
    return decode(campaign.setting("proposals") or "[]", list[_Stored])


def _save(campaign: "Campaign", proposals: list[_Stored]) -> None:
    old = len(proposals) - REMEMBERED
    kept = [each for at, each in enumerate(proposals) if at >= old or each.status == "waiting"]
    campaign.change_setting("proposals", encode(kept))


def waiting(campaign: "Campaign", table: TableView) -> list[Proposal]:
    """Those that the GM has not yet decided, and whose characters are still at the table."""
    cards = {card.id: card for card in table.creatures}
    undecided = ((each, cards.get(each.who)) for each in _all(campaign) if each.status == "waiting")
    return [
        Proposal(each.id, card.name, str(each.line))
        for each, card in undecided
        if card and each.is_by(card.id, campaign.stamp(card))
    ]


def made_by(campaign: "Campaign", card: Card) -> tuple[OwnProposal, ...]:
    """One character's last two, and any others that still wait."""
    stamp = campaign.stamp(card)
    own = [each for each in _all(campaign) if each.is_by(card.id, stamp)]
    return tuple(OwnProposal(str(it.line), it.status) for it in own if it.status == "waiting" or it in own[-2:])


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


def _waiting_one(campaign: "Campaign", id: str) -> tuple[str, _Stored]:
    """The name of the proposal's character, and the proposal."""
    names = {each.id: each.name for each in waiting(campaign, campaign.view())}
    if id not in names:
        raise NotThere(f"No proposal with the id {quoted(id)} is waiting.")
    return names[id], next(each for each in _all(campaign) if each.id == id)


def _mark(campaign: "Campaign", proposal: _Stored, status: Status, request: str | None) -> None:
    settled = replace(proposal, status=status, settled_by=request)
    _save(campaign, [settled if each == proposal else each for each in _all(campaign)])


def approve(campaign: "Campaign", id: str, request: str | None = None) -> Entry:
    with campaign.together():
        if request and (earlier := campaign.entry_for(request)):
            return earlier
        name, proposal = _waiting_one(campaign, id)
        verb, *rest = proposal.line.args
        entry = campaign.do(Line((verb, Arg(name, ids=(proposal.who,)), *rest)), id=request)
        _mark(campaign, proposal, "approved", request)
    return entry


def decline(campaign: "Campaign", id: str, request: str | None = None) -> None:
    with campaign.together():
        if not (request and any(each.settled_by == request for each in _all(campaign))):
            _mark(campaign, _waiting_one(campaign, id)[1], "declined", request)
