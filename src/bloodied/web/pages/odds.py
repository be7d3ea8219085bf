"""The odds on the GM's screens."""

from bloodied.web.live import Moment
from bloodied.web.requests import Routes

routes = Routes()


def strip(moment: Moment) -> str:
    return '<div id="fight-odds" class="line"></div>'
