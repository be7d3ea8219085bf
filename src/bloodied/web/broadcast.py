"""Sends each change out. A screen is drawn once for all who share it, and a slow client gets only the newest."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from bloodied.web.live import Parts
from bloodied.web.screens import Audience, Screen, Screens, complaint, encoded

POLL = 0.04
"""Seconds between looks at the file, for what other programs write."""


class Client:
    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.newest: Screen = None
        self.dismissed = False
        self.wake = asyncio.Event()
        self._shown = Parts()

    def offer(self, screen: Screen) -> None:
        """The same screen is not sent twice, or players could tell when something hidden had happened."""
        if screen is None:
            self.dismiss()
        elif screen != self.newest:
            self.newest = screen
            self.wake.set()

    def next_message(self) -> str | None:
        """If there is news. A page is sent only the parts that differ from those that it has."""
        newest = self.newest if self.wake.is_set() else None
        self.wake.clear()
        if not isinstance(newest, Parts):
            return newest
        changed, self._shown = newest.since(self._shown), newest
        return encoded({"parts": changed})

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

    def leave(self, client: Client) -> None:
        self.clients.discard(client)
        self.poke()

    @property
    def audiences(self) -> set[Audience]:
        return {client.audience for client in self.clients}

    def close(self) -> None:
        for client in self.clients:
            client.dismiss()

    async def _watch(self, screens: Screens) -> None:
        version = None
        while self.clients:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL):
                    await self._poked.wait()
            poked, clients, audiences = self._poked.is_set(), list(self.clients), self.audiences
            self._poked.clear()
            try:
                version, messages = await run_in_threadpool(screens.draw, audiences, None if poked else version)
            except Exception as error:  # Were this task to end, every screen would go stale without a word.
                version = None
                messages = {each: complaint(each, error) for each in audiences}
            for client in clients if messages else ():
                client.offer(messages[client.audience])
            if messages:
                screens.odds.want(screens.odds_shown)
        screens.odds.want(None)
