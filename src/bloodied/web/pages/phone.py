"""The phone."""

from bloodied.web.live import Page
from bloodied.web.requests import Routes

routes = Routes()
PAGE = Page("waiting")
