"""The players' phones, the shared screen, and the GM's dialog of their links."""

from bloodied.web.pages.players import links, phone_forms
from bloodied.web.requests import Routes

routes = Routes([*links.routes, *phone_forms.routes])
