"""Starlette under uvicorn, in this process."""

import asyncio
import gc
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ifaddr
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from bloodied import Campaign, FileProblem, Refused
from bloodied.web import api, api_keys, pages
from bloodied.web.access import Gate
from bloodied.web.notices import explained
from bloodied.web.requests import EXPECTED
from bloodied.web.screens import trouble
from bloodied.web.session import Host

USUAL_PORT = 8420


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, FileProblem):
        error = trouble(request.state.viewer, error)
    return explained(request, error)


def application(host: Host) -> ASGIApp:
    static = Mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    routes = [*api.routes, *api_keys.routes, *pages.routes, static]
    handlers = dict.fromkeys(EXPECTED, _explain)
    return Gate(Starlette(routes=routes, exception_handlers=handlers), host)


def listen(port: int | None, lan: bool) -> socket.socket:
    address = "0.0.0.0" if lan else "127.0.0.1"
    try:
        listener = socket.create_server((address, USUAL_PORT if port is None else port), backlog=512)
    except OSError as error:
        if port is None:
            return listen(0, lan)
        raise Refused(f"Port {port} cannot be used: {os.strerror(error.errno or 0)}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener


def default_route() -> str:
    """This computer's address on its way out. Connecting a UDP socket only looks the route up, and sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # An address that is reserved for examples.
        return str(probe.getsockname()[0])
    return ""


def lan_addresses() -> list[str]:
    """The default route's first, since those of containers and virtual machines are no use to a phone."""
    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    usable, usual = (ip for ip in found if not ip.startswith(("127.", "169.254."))), default_route()
    return sorted(usable, key=lambda ip: (ip != usual, not ip.startswith("192.168."), not ip.startswith("10."), ip))


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Waits for nobody: a stalled phone or a long solve would hold up Ctrl-C. Every entry is already on disk."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await asyncio.sleep(0.05)
        self.config.timeout_graceful_shutdown = 1
        for task in self.server_state.tasks:
            task.cancel()
        await super().shutdown(sockets)


def configuration(host: Host) -> uvicorn.Config:
    config = uvicorn.Config(
        application(host),
        log_level="error",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=1024,
        ws_per_message_deflate=False,
        proxy_headers=False,
        server_header=False,
    )
    config.load()
    return config


def serve(campaign: Campaign | None, port: int | None, lan: bool, announce: Callable[[Host], None]) -> None:
    with listen(port, lan) as listener:
        ips = [*(lan_addresses() if lan else ()), "127.0.0.1"]
        host = Host(campaign, lan, [f"{ip}:{listener.getsockname()[1]}" for ip in ips], announce)
        config = configuration(host)
        with suppress(KeyboardInterrupt):
            announce(host)
            # Searching often for garbage, through all that is loaded, would now and then double a command's time.
            gc.freeze()
            gc.set_threshold(20_000)
            Server(config).run([listener])
