"""What each kind of viewer's screen holds now."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from bloodied import Campaign, TableView
from bloodied.campaign.json_output import player_json, table_json
from bloodied.campaign.player import TROUBLE
from bloodied.campaign.proposals import waiting
from bloodied.errors import Gone, Refused, Unforeseen, bare_copy, unforeseen
from bloodied.web.background_odds import CardOdds
from bloodied.web.links import Viewer
from bloodied.web.rendering import macro

LOG = 25


class Audience(NamedTuple):
    """Viewers who all get the same updates: JSON for a bot, or the parts of the page for a browser."""

    viewer: Viewer
    bot: bool = False


def encoded(document: object) -> str:
    return msgspec.json.encode(document).decode()


def trouble(viewer: Viewer, error: Exception) -> Refused:
    """For an error that no request caused. Only the GM is told why, since that may name a file or a hidden creature."""
    refusal = error if isinstance(error, Refused) else Unforeseen(unforeseen(error))
    return refusal if viewer.role == "gm" else bare_copy(refusal, TROUBLE)


class Screens:
    """A player's screen raises `Gone` once their character has left the table."""

    def __init__(self, campaign: Campaign, odds: CardOdds) -> None:
        self.campaign, self.odds = campaign, odds

    def document(self, viewer: Viewer, table: TableView) -> dict[str, Any]:
        if viewer.role != "gm":
            return player_json(viewer.player(self.campaign).view(table))
        extras = {"warnings": self.campaign.warnings(), "proposals": waiting(self.campaign, table)}
        return table_json(table) | {name: items for name, items in extras.items() if items}

    def parts(self, viewer: Viewer, table: TableView) -> dict[str, str]:
        """The inside of each live element of the page, by its id."""
        if viewer.role == "gm":
            log, odds = self.campaign.log(LOG), self.odds.known(table)
            return {
                "scene": macro("gm_parts", "scene", table),
                "cards": macro("gm_parts", "cards", table, odds),
                "tray": macro("gm_parts", "tray", table, waiting(self.campaign, table), self.campaign.warnings()),
                "log": macro("gm_parts", "log", log[::-1]),
            }
        seen = viewer.player(self.campaign).view(table)
        parts = {"scene": macro("player_parts", "scene", seen), "others": macro("player_parts", "others", seen)}
        if seen.own:
            parts |= {name: macro("player_parts", name, seen) for name in ("own", "asked", "story", "proposed")}
        return parts

    def draw(self, audiences: Iterable[Audience], unless: object) -> tuple[object, dict[Audience, str | None]]:
        """Gives the campaign's version and a message for each audience.

        If the version equals `unless`, it draws none.
        """
        with self.campaign.unchanging():
            path = self.campaign.path  # A copy put in the file's place may have just as many entries.
            version = self.campaign.version, path and path.stat().st_mtime_ns
            if version == unless:
                return version, {}
            table, messages = self.campaign.view(), dict[Audience, str | None]()
            for audience in audiences:
                try:
                    content = (self.document if audience.bot else self.parts)(audience.viewer, table)
                    messages[audience] = encoded({"table" if audience.bot else "parts": content})
                except Gone:
                    messages[audience] = None
            return version, messages
