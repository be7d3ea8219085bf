"""The dialogs of odds."""

from bloodied.web.pages.odds import dialogs
from bloodied.web.requests import Routes

routes = Routes([*dialogs.routes])
