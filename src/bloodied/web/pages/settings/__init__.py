"""The Settings page: options, house rules, importing and exporting."""

from bloodied.web.pages.settings import house_rules, options, rosters
from bloodied.web.pages.settings.page import PAGE
from bloodied.web.requests import Routes

__all__ = ["PAGE", "routes"]

routes = Routes([*house_rules.routes, *options.routes, *rosters.routes])
