"""Works out the odds that the open screens show: each roughly at first, then in full, and none twice."""

import asyncio
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bloodied.errors import Refused, unforeseen
from bloodied.web.solving.solver_process import Dropped, SolverProcess, Stopped

PATIENCE = 60
KEPT = 1_000
QUIET = 0.08
"""Seconds with no change before work starts. It would else compete with the screens' updates, only to be dropped."""
LINGER = 30
"""Seconds that the process is kept for once no screen shows odds, so that it lasts from one page to the next."""


class Question(NamedTuple):
    subject: Hashable
    """What it is about, such as the fight under way. It stays the same while the table changes."""
    key: bytes
    """A digest of all that the answer rests on."""
    passes: Sequence[Callable[[], Any]]
    """Each gives a better answer than the one before. They are pickled."""
    rank: int = 0
    """Of those that have had as many passes, the lowest goes first."""


class Answer(NamedTuple):
    """Until there is either a `value` or a `trouble`, it is being worked out."""

    value: Any = None
    trouble: str = ""
    passes: int = 0
    is_final: bool = False
    is_stale: bool = False
    """It is the answer from before the table changed."""


class LiveOdds:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._process = SolverProcess("bloodied.web.solving.odds_questions", "bloodied.odds.batches")
        self._answers: dict[bytes, Answer] = {}
        self._shown: dict[Hashable, Answer] = {}
        self._wanted: Sequence[Question] | None = None
        self._working_on: Question | None = None
        self._changed_at = 0.0
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def answer_to(self, question: Question) -> Answer:
        return self._answers.get(question.key) or self._shown.get(question.subject, Answer())._replace(is_stale=True)

    def want(self, questions: Sequence[Question] | None) -> None:
        """These are all that any screen shows now. With None, no screen has a place for odds, and the process ends."""
        keys = {each.key for each in questions or ()}
        if keys != {each.key for each in self._wanted or ()}:
            self._changed_at = time.monotonic()
        self._wanted = questions
        self._shown = {each.subject: self.answer_to(each) for each in questions or ()}
        # A trouble may pass, so it is forgotten as soon as nobody looks at it.
        spare = [key for key, each in self._answers.items() if key not in keys and not each.trouble]
        self._answers = {key: self._answers[key] for key in (*spare[-KEPT:], *keys) if key in self._answers}
        self.catch_up()

    def catch_up(self) -> None:
        if self._wanted is not None and (not self._task or self._task.done()):
            self._task = asyncio.create_task(self._work())
        if (now := self._working_on) and not self._is_worth_finishing(now):
            self._process.drop()
        self._wake.set()

    def _so_far(self, question: Question) -> Answer:
        return self._answers.get(question.key, Answer())

    def _next(self) -> Question | None:
        unfinished = (each for each in self._wanted or () if not self._so_far(each).is_final)
        return min(unfinished, key=lambda each: (self._so_far(each).passes, each.rank), default=None)

    def _is_worth_finishing(self, question: Question) -> bool:
        first = self._next()
        is_wanted = any(each.key == question.key for each in self._wanted or ())
        return bool(is_wanted and first and self._so_far(first).passes >= self._so_far(question).passes)

    async def _work(self) -> None:
        try:
            with suppress(Stopped):  # The first question will say why.
                await self._process.start()
            while True:
                self._wake.clear()
                if (wait := self._changed_at + QUIET - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                elif question := self._next():
                    await self._improve(question)
                elif not await self._is_woken() and self._wanted is None:
                    return
        finally:
            await self._process.stop()

    async def _is_woken(self) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER):
                await self._wake.wait()
        return self._wake.is_set()

    async def _solved(self, work: Callable[[], Any]) -> Any:
        with suppress(Stopped):  # It may have died of something else, long before.
            return await self._process.solve(PATIENCE, work)
        return await self._process.solve(PATIENCE, work)

    async def _improve(self, question: Question) -> None:
        self._working_on, before = question, self._so_far(question)
        passes = before.passes + 1
        try:
            value = await self._solved(question.passes[before.passes])
            answer = Answer(value, passes=passes, is_final=passes == len(question.passes))
        except Dropped:
            return
        except Exception as error:  # A plug-in's fault must not end the odds of everything else.
            trouble = error.cause if isinstance(error, Refused) else unforeseen(error)
            answer = Answer(before.value, trouble, passes, is_final=True)
        finally:
            self._working_on = None
        self._answers[question.key] = answer
        self._on_change()
