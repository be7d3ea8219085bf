"""The Prepare page, and the dialogs that bring foes to the table."""

from bloodied.web.pages.prepare import bestiary, bringing_in, editing
from bloodied.web.pages.prepare.page import PAGE
from bloodied.web.requests import Routes

__all__ = ["PAGE", "routes"]
routes = Routes([*bestiary.routes, *bringing_in.routes, *editing.routes])
