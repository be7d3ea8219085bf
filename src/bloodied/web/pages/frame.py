"""What is round every page of the GM's: the campaign's name, the clock, Undo, and any warning."""

from typing import Any

from bloodied.campaign.lost_entries import loss_in_words
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.pages import owed
from bloodied.web.rendering import macro


def parts(moment: Moment) -> Parts:
    campaign, view = moment.campaign, moment.view
    last = next((each.entry for each in moment.latest), None)
    losses = [(loss_in_words(backup), backup.path.name) for backup in campaign.overwritten()]
    return Parts(
        campaign=macro("frame_parts", "campaign", campaign.name),
        clock=macro("frame_parts", "clock", view),
        undo=macro("frame_parts", "undo", bool(last and last.top), bool(last and last.redo)),
        waiting=macro("frame_parts", "waiting", owed.count(moment)),
        joined=macro("frame_parts", "joined", len(moment.joined)),
        warnings=macro("frame_parts", "warnings", losses, moment.why_unplayable),
    )


def around(page: Page) -> Page:
    def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
        return Parts(parts(moment) | page.draw(moment, viewer, query))

    def values(moment: Moment, viewer: Viewer, query: Query) -> dict[str, Any]:
        return {"campaign_name": moment.campaign.name} | page.values(moment, viewer, query)

    return page._replace(draw=draw, values=values)
