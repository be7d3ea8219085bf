"""The characters who are dying, of whom the GM is told before time passes."""

from starlette.requests import Request

from bloodied import Card
from bloodied.engine.creature import Creature
from bloodied.table.tactics import members
from bloodied.web.live import Moment, Parts
from bloodied.web.pages.fight.panel import Offer
from bloodied.web.pages.party.rests import offers_but_rests
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, at_this_moment

routes = Routes()


def _dying(moment: Moment) -> list[Creature]:
    """None are named while time is stopped, as it is then too late to warn."""
    table = None if moment.view.time_kept else moment.odds.table
    return [it for it in members(table.creatures, "party") if it.system.plight(it.state) == "dying"] if table else []


def with_help(moment: Moment) -> list[tuple[Card, tuple[Offer, ...]]]:
    return [(card := moment.view.by_id[it.id], offers_but_rests(it, card)) for it in _dying(moment)]


def parts(moment: Moment) -> Parts:
    return Parts(dying=macro("party_time", "dying", [each.name for each in _dying(moment)]))


@routes.add("GET", "/party/dying")
async def warning(request: Request) -> str:
    return macro("party_dialogs", "before_time", await at_this_moment(request, with_help))
