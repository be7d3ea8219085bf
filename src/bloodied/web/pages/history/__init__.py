"""The History page, and the dialogs that explain an entry and correct it."""

from bloodied.web.pages.history import corrections, entries, recaps
from bloodied.web.pages.history.page import PAGE
from bloodied.web.requests import Routes

__all__ = ["PAGE", "routes"]

routes = Routes([*corrections.routes, *entries.routes, *recaps.routes])
