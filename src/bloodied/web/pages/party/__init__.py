"""The Party page, where the GM spends the time between fights."""

from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.pages import owed
from bloodied.web.pages.party import accounts, characters, days, dying, rests
from bloodied.web.requests import Routes

routes = Routes([*accounts.routes, *characters.routes, *days.routes, *dying.routes])


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    party = [card for card in moment.view.creatures if card.player]
    return Parts(
        owed.parts(moment)
        | characters.parts(moment, party)
        | dying.parts(moment)
        | rests.parts(moment, party)
        | days.parts(moment, party)
        | accounts.parts(moment)
    )


PAGE = Page("party", draw)
