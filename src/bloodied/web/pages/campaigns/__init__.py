"""The first page, the list of campaigns, and what is done to a campaign as a whole."""

from bloodied.web.pages.campaigns import backups, managing, welcome
from bloodied.web.requests import Routes

routes = Routes([*backups.routes, *managing.routes, *welcome.routes])
