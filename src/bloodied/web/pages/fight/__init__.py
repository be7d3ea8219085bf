"""The Fight page, with its panel and its dialogs."""

from bloodied.web.pages.fight import conditions, hits, initiative, odds_strip, page, panel
from bloodied.web.pages.fight.page import PAGE
from bloodied.web.requests import Routes

__all__ = ["PAGE", "routes"]

routes = Routes([*conditions.routes, *hits.routes, *initiative.routes, *odds_strip.routes, *page.routes, *panel.routes])
