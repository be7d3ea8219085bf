"""Serves a page, and at the same address the socket that keeps it up to date."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

from bloodied.web.live import Moment, Page
from bloodied.web.notices import NO_CAMPAIGN, notice_page
from bloodied.web.pages import frame
from bloodied.web.pages.campaigns import welcome
from bloodied.web.rendering import page
from bloodied.web.requests import Routes, at_this_moment, in_thread, session_of
from bloodied.web.sockets import updates


def page_routes(path: str, gm: Page, **others: Page) -> Routes:
    """`others` are the pages for the other roles. Without them, it is the GM's alone."""
    routes, by_role = Routes(), {"gm": frame.around(gm), **others}

    @routes.add("GET", path, players=bool(others))
    async def whole(request: Request) -> str | Response:
        viewer, query = request.state.viewer, request.query_params
        if not session_of(request).is_open:
            return await in_thread(welcome.first_page) if viewer.role == "gm" else notice_page(NO_CAMPAIGN)
        template, draw, values = by_role[viewer.role]

        def render(moment: Moment) -> str:
            return page(template, parts=draw(moment, viewer, query), **values(moment, viewer, query))

        return await at_this_moment(request, render)

    async def changes(socket: WebSocket) -> None:
        wanted = by_role.get(socket.state.viewer.role)
        await (updates(socket, wanted) if wanted else socket.close(1008))

    routes.append(WebSocketRoute(path, changes))
    return routes
