"""What each kind of viewer's screen holds now."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from bloodied import Campaign
from bloodied.campaign.json_output import player_json, table_json
from bloodied.campaign.player import TROUBLE
from bloodied.errors import FileProblem, Gone, Refused, Unforeseen, bare_copy, error_json, unforeseen
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts
from bloodied.web.solving.live_odds import LiveOdds, Question
from bloodied.web.solving.odds_questions import DeadFoes, OddsAsked

Screen = Parts | str | None
"""The parts of a page, or a whole message, or None once a player's character has left the table."""


class Audience(NamedTuple):
    """Viewers who all get the same updates: the parts of one page, or with no `page` the JSON for a bot."""

    viewer: Viewer
    page: Page | None = None
    query: tuple[tuple[str, str], ...] = ()


def encoded(document: object) -> str:
    return msgspec.json.encode(document).decode()


def trouble(viewer: Viewer, error: Exception) -> Refused:
    """For an error that no request caused. Only the GM is told why, since that may name a file or a hidden creature."""
    refusal = error if isinstance(error, Refused) else Unforeseen(unforeseen(error))
    return refusal if viewer.role == "gm" else bare_copy(refusal, TROUBLE)


def complaint(audience: Audience, error: Exception) -> str:
    """A page has no use for advice on what to type."""
    refusal = trouble(audience.viewer, error)
    return encoded(error_json(bare_copy(refusal, refusal.cause) if audience.page else refusal))


def document(moment: Moment, viewer: Viewer) -> dict[str, Any]:
    """The table as the API gives it."""
    if viewer.role != "gm":
        return player_json(viewer.player(moment.campaign).view(moment.view))
    extras = {"warnings": moment.campaign.warnings(), "proposals": moment.proposals}
    return table_json(moment.view) | {name: items for name, items in extras.items() if items}


def _screen(moment: Moment, audience: Audience) -> Screen:
    viewer, page, query = audience
    try:
        return page.draw(moment, viewer, dict(query)) if page else encoded({"table": document(moment, viewer)})
    except Gone:
        return None
    except FileProblem:
        raise
    except Exception as error:  # What one screen's address asks for must not stop the others.
        return complaint(audience, error)


class Screens:
    def __init__(self, campaign: Campaign, odds: LiveOdds) -> None:
        self.campaign, self.odds, self._dead = campaign, odds, DeadFoes()
        self.odds_shown: list[Question] | None = None
        """The questions that the screens asked when they were last drawn."""

    def moment(self, audiences: Iterable[Audience]) -> Moment:
        """Read it inside `campaign.unchanging()`. The audiences are all those who are connected."""
        odds = OddsAsked(self.campaign, self.odds, self._dead)
        return Moment(self.campaign, odds, frozenset(each.viewer.who for each in audiences if each.page) - {""})

    def draw(self, audiences: set[Audience], unless: object) -> tuple[object, dict[Audience, Screen]]:
        """Gives the campaign's version and each audience's screen. If the version equals `unless`, it draws none."""
        with self.campaign.unchanging():
            path = self.campaign.path  # A copy put in the file's place may have just as many entries.
            version = self.campaign.version, path and path.stat().st_mtime_ns
            if version == unless:
                return version, {}
            moment = self.moment(audiences)
            screens = {each: _screen(moment, each) for each in audiences}
            self.odds_shown = moment.odds.questions
            return version, screens
