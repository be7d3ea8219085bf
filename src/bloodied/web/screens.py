"""What each kind of viewer's screen holds now."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from bloodied import Campaign, TableView
from bloodied.campaign.audience import PlayerView
from bloodied.campaign.json_output import player_json, table_json
from bloodied.errors import Refused, unforeseen
from bloodied.web.background_odds import CardOdds
from bloodied.web.links import Viewer, player_of
from bloodied.web.proposals import Proposals
from bloodied.web.rendering import macro

LOG = 25


class Audience(NamedTuple):
    """Viewers who all get the same updates: JSON for a bot, or the parts of the page for a browser."""

    viewer: Viewer
    bot: bool = False


def encoded(document: object) -> str:
    return msgspec.json.encode(document).decode()


def trouble(viewer: Viewer, error: Exception) -> str:
    """Only the GM is told why, since the reason may name a file or a hidden creature."""
    if viewer.role != "gm":
        return "The GM's table has a problem."
    return str(error) if isinstance(error, Refused) else unforeseen(error)


class Screens:
    def __init__(self, campaign: Campaign, proposals: Proposals, odds: CardOdds) -> None:
        self.campaign, self.proposals, self.odds = campaign, proposals, odds

    def seen_by(self, viewer: Viewer, table: TableView) -> PlayerView | None:
        """None once a player's character has left the table, or is no longer a player's."""
        own = (card for card in table.creatures if card.id == viewer.who and card.player)
        if viewer.who and not any(player_of(self.campaign, card) == viewer for card in own):
            return None
        return self.campaign.seen_from(table, viewer.who)

    def document(self, viewer: Viewer, table: TableView) -> dict[str, Any] | None:
        if viewer.role == "gm":
            warnings = self.campaign.warnings()
            return table_json(table) | ({"warnings": warnings} if warnings else {})
        seen = self.seen_by(viewer, table)
        return player_json(seen) if seen else None

    def parts(self, viewer: Viewer, table: TableView) -> dict[str, str] | None:
        """The inside of each live element of the page, by its id."""
        if viewer.role == "gm":
            log, odds = self.campaign.log(LOG), self.odds.known(table)
            return {
                "scene": macro("gm_parts", "scene", table),
                "cards": macro("gm_parts", "cards", table, odds),
                "tray": macro("gm_parts", "tray", table, self.proposals.waiting(table), self.campaign.warnings()),
                "log": macro("gm_parts", "log", log[::-1]),
            }
        seen = self.seen_by(viewer, table)
        if not seen:
            return None
        parts = {"scene": macro("player_parts", "scene", seen), "others": macro("player_parts", "others", seen)}
        if seen.own:
            parts |= {name: macro("player_parts", name, seen) for name in ("own", "asked", "story")}
            parts["proposed"] = macro("player_parts", "proposed", self.proposals.of(viewer.who))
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
            table, messages = self.campaign.view(), {}
            for audience in audiences:
                content = (self.document if audience.bot else self.parts)(audience.viewer, table)
                messages[audience] = encoded({"table" if audience.bot else "parts": content}) if content else None
            return version, messages
