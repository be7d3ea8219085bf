"""Damage and healing that players propose. They wait in the campaign file for the GM, outside the log."""

import secrets
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bloodied import Campaign, Entry, TableView, limits
from bloodied.campaign.format import decode, encode
from bloodied.errors import Refused
from bloodied.language.line import Arg, Line

REMEMBERED = 200


class Proposal(Struct, frozen=True):
    """`line` has no target: it can only ever be for the creature `who`."""

    id: str
    request: str | None
    who: str
    line: Line
    status: Literal["waiting", "approved", "declined"] = "waiting"


class Proposals:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def _all(self) -> list[Proposal]:
        return decode(self.campaign.setting("proposals") or "[]", list[Proposal])

    def _save(self, proposals: list[Proposal]) -> None:
        old = len(proposals) - REMEMBERED
        kept = [each for at, each in enumerate(proposals) if at >= old or each.status == "waiting"]
        self.campaign.change_setting("proposals", encode(kept))

    def waiting(self, table: TableView) -> list[tuple[str, Proposal]]:
        """The proposals that the GM has not yet decided, each with its creature's name."""
        names = {card.id: card.name for card in table.creatures}
        return [(names[each.who], each) for each in self._all() if each.status == "waiting" and each.who in names]

    def of(self, who: str) -> list[Proposal]:
        own = [each for each in self._all() if each.who == who]
        return [each for each in own if each.status == "waiting" or each in own[-2:]]

    def propose(self, who: str, line: Line, request: str | None) -> Proposal:
        with self.campaign.together():
            proposals = self._all()
            if earlier := [each for each in proposals if request and each.request == request]:
                return earlier[0]
            if sum(each.who == who and each.status == "waiting" for each in proposals) >= limits.PROPOSALS:
                raise Refused(f"The GM already has {limits.PROPOSALS} of your proposals waiting.")
            proposal = Proposal(secrets.token_hex(8), request, who, line)
            self._save([*proposals, proposal])
        return proposal

    def settle(self, id: str, approve: bool) -> Entry | None:
        with self.campaign.together():
            found = [(name, each) for name, each in self.waiting(self.campaign.view()) if each.id == id]
            if not found:
                return None
            name, proposal = found[0]
            verb, *rest = proposal.line.args
            entry = self.campaign.do(Line((verb, Arg(name, ids=(proposal.who,)), *rest))) if approve else None
            settled = replace(proposal, status="approved" if approve else "declined")
            self._save([settled if each.id == id else each for each in self._all()])
        return entry
