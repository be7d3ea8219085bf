"""The Party page."""

from bloodied.web.live import Page
from bloodied.web.requests import Routes

routes = Routes()
PAGE = Page("party")
