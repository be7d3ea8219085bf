"""The campaign being served, and all that lives as long as it does."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable
from functools import cached_property

from bloodied import Campaign, home
from bloodied.errors import Refused
from bloodied.web.broadcast import Hub
from bloodied.web.links import GM, SHARED, Links, Viewer, stored_digests
from bloodied.web.screens import Screens
from bloodied.web.solving.live_odds import LiveOdds


class Session:
    """What the server keeps for one campaign. Until a campaign is chosen, it serves the welcome page."""

    def __init__(self, campaign: Campaign | None) -> None:
        self._campaign = campaign
        self.links = Links(f"{campaign.path.resolve()} {campaign.identity}" if campaign and campaign.path else None)
        self.hub = Hub(lambda: self.screens)
        self.gm_token = secrets.token_urlsafe(18)
        """The GM's browsers hold it, so that they can follow to the next campaign. A key alone never does."""
        self.backup_ids: deque[str | None] = deque(maxlen=100)
        """Those of the latest requests for a backup, which makes no entry that could hold one."""

    @cached_property
    def screens(self) -> Screens:
        return Screens(self.campaign, LiveOdds(self.hub.poke))

    def revoke(self, slots: list[str]) -> None:
        """Ends those links, and closes their sockets."""
        for client in self.hub.clients:
            if client.audience.viewer.slot in slots:
                client.dismiss()
        if GM.slot in slots:
            self.gm_token = secrets.token_urlsafe(18)
        self.links.revoke(slots)

    @property
    def is_open(self) -> bool:
        return self._campaign is not None

    @property
    def campaign(self) -> Campaign:
        if not self._campaign:
            raise Refused("No campaign is open yet.")
        return self._campaign


class Host:
    """`addresses` are the ones that links are made with, the best for phones first and the loopback last."""

    def __init__(
        self, campaign: Campaign | None, lan: bool, addresses: list[str], announce: Callable[["Host"], None]
    ) -> None:
        self.session, self.lan, self.addresses, self.announce = Session(campaign), lan, addresses, announce
        self.waiting_keys = stored_digests() - self.session.links.digests
        """The digests of the keys to campaigns that are not open."""
        self.changing = asyncio.Lock()
        """Held while a campaign is opened, moved or restored, so that two screens cannot do so at once."""

    def link(self, viewer: Viewer) -> str:
        address = self.addresses[-1 if viewer == GM else 0]
        return f"http://{address}/?key={self.session.links.key(viewer)}"

    def link_for_once(self) -> str:
        """A link that works only once, for opening the GM's own browser."""
        return f"http://{self.addresses[-1]}/?key={self.session.links.ticket(GM)}"

    def prefer(self, address: str) -> None:
        """Makes the players' links with another of this computer's addresses."""
        *others, loopback = self.addresses
        if address not in others:
            raise Refused("That is not one of this computer's addresses.")
        self.addresses = [*sorted(others, key=lambda each: each != address), loopback]

    @property
    def shared_link(self) -> str:
        return self.link(SHARED)

    async def switch_to(self, campaign: Campaign | None) -> None:
        """With no campaign, it goes back to the first page. The one that was open is closed before this returns."""
        old, self.session = self.session, Session(campaign)
        self.session.gm_token = old.gm_token
        self.waiting_keys = (self.waiting_keys | old.links.digests) - self.session.links.digests
        old.hub.close()
        if old.is_open and old.campaign.path:  # However it came to be served, there must be a way back to it.
            await asyncio.to_thread(home.list_campaign, old.campaign.path)
        if campaign and campaign.path:
            await asyncio.to_thread(home.remember_campaign, campaign.path)
        self.announce(self)
        if old.is_open:
            await asyncio.to_thread(old.campaign.close)  # It waits for any command in progress.
