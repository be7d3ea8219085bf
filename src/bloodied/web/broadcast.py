"""Sends each change out. A screen is drawn once for all who share it, and a slow client gets only the newest."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from bloodied.errors import error_json
from bloodied.web.screens import Audience, Screens, encoded, trouble

POLL = 0.04
"""Seconds between looks at the file, for what other programs write."""


class Client:
    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.newest: str | None = None
        self.dismissed = False
        self.wake = asyncio.Event()

    def offer(self, message: str | None) -> None:
        """The same message is not sent twice, or players could tell when something hidden had happened."""
        if message is None:
            self.dismiss()
        elif message != self.newest:
            self.newest = message
            self.wake.set()

    def dismiss(self) -> None:
        self.dismissed = True
        self.wake.set()


class Hub:
    def __init__(self, screens: Callable[[], Screens]) -> None:
        self.screens = screens
        self.clients: set[Client] = set()
        self._poked = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def poke(self) -> None:
        self._poked.set()

    def join(self, client: Client) -> None:
        self.clients.add(client)
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._watch(self.screens()))
        self.poke()

    def close(self) -> None:
        for client in self.clients:
            client.dismiss()

    async def _watch(self, screens: Screens) -> None:
        version = None
        while self.clients:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL):
                    await self._poked.wait()
            poked, clients = self._poked.is_set(), list(self.clients)
            self._poked.clear()
            audiences = {client.audience for client in clients}
            try:
                version, messages = await run_in_threadpool(screens.draw, audiences, None if poked else version)
            except Exception as error:  # Were this task to end, every screen would go stale without a word.
                version = None
                messages = {each: encoded(error_json(trouble(each.viewer, error))) for each in audiences}
            for client in clients if messages else ():
                client.offer(messages[client.audience])
            screens.odds.catch_up()
