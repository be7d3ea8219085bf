"""The first page."""

from bloodied.web.rendering import page
from bloodied.web.requests import Routes

routes = Routes()


def first_page() -> str:
    return page("waiting")
