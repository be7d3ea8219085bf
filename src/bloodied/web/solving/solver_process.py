"""Another process, at low priority, that works out whatever it is sent. A long solve then never stalls the table."""

import asyncio
import gc
import os
import pickle
import signal
import sys
from _thread import interrupt_main
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from bloodied.campaign.integrity import SYMPTOMS
from bloodied.errors import ExpectationFailed, Refused, bare_copy

T = TypeVar("T")
NICENESS = 15
GRACE = 1.0
"""Seconds that it has to drop its work, before it is killed."""
_LENGTH_BYTES = 8


class Dropped(Exception):
    """The work was given up, as it is no longer wanted."""


class Stopped(Refused):
    """The process died, or could not start."""


def _framed(message: bytes) -> bytes:
    """An empty message asks for the work to be dropped, or in a reply says that it has been."""
    return len(message).to_bytes(_LENGTH_BYTES) + message


class SolverProcess:
    """It does one thing at a time. It loads the `modules` as it starts, so that its first answer need not."""

    def __init__(self, *modules: str) -> None:
        self._modules = modules
        self._child: asyncio.subprocess.Process | None = None
        self._deadline: asyncio.Timeout | None = None
        self._is_dropping = False

    async def start(self) -> asyncio.subprocess.Process:
        if not self._child:
            call = sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", *self._modules
            pipe = asyncio.subprocess.PIPE
            try:
                # A group of its own keeps Ctrl-C from it. A session of its own would, on Linux, undo its low priority.
                self._child = await asyncio.create_subprocess_exec(*call, stdin=pipe, stdout=pipe, process_group=0)
            except OSError as error:
                raise Stopped(f"The solver cannot be started: {error.strerror}.") from None
            with suppress(AttributeError, OSError):  # Windows has no such call.
                os.setpriority(os.PRIO_PROCESS, self._child.pid, NICENESS)
        return self._child

    async def stop(self) -> None:
        if child := self._child:
            self._child = None
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    child.kill()
            await child.communicate()

    async def solve(self, patience: float, function: Callable[..., T], *arguments: Any) -> T:
        """`patience` is in seconds. The function's own refusal is raised here."""
        self._is_dropping = False
        child, reply = await self.start(), b""
        assert child.stdin and child.stdout
        try:
            async with asyncio.timeout(patience) as self._deadline:
                child.stdin.write(_framed(pickle.dumps((function, arguments))))
                reply = await child.stdout.readexactly(int.from_bytes(await child.stdout.readexactly(_LENGTH_BYTES)))
        except (TimeoutError, EOFError) as error:
            self._deadline = None
            await self.stop()
            if isinstance(error, EOFError):
                raise Stopped("The solver stopped unexpectedly.") from None
            if not self._is_dropping:
                too_long = f"That takes over {patience:g} seconds to work out."
                raise Refused(too_long, advice="Use bloodied odds in a terminal.") from None
        finally:
            self._deadline = None
        result: T | Exception = pickle.loads(reply) if reply else Dropped()
        if isinstance(result, Exception):
            raise result
        return result

    def drop(self) -> None:
        """Makes the `solve` that is under way raise `Dropped`, unless its answer is already on the way."""
        if self._child and self._child.stdin and self._deadline and not (self._is_dropping or self._deadline.expired()):
            self._is_dropping = True
            self._child.stdin.write(_framed(b""))
            self._deadline.reschedule(asyncio.get_running_loop().time() + GRACE)


def _outcome(message: bytes) -> object:
    function, arguments = pickle.loads(message)
    try:
        return function(*arguments)
    except Refused as error:
        return bare_copy(error)
    except ExpectationFailed as error:
        return error
    except SYMPTOMS as error:  # The parent can tell whether its campaign file is to blame.
        return ValueError(f"{type(error).__name__}: {error}")


class _Worker:
    """The other process. A thread listens to the parent, so that it is heard in the middle of a solve."""

    def __init__(self) -> None:
        self.waiting: SimpleQueue[tuple[bytes, Event]] = SimpleQueue()
        self.unwanted: Event | None = None
        """While there is work under way, whether it is to be dropped."""

    def listen(self) -> None:
        read, unwanted = sys.stdin.buffer.read, Event()
        while header := read(_LENGTH_BYTES):
            if message := read(int.from_bytes(header)):
                self.waiting.put((message, unwanted := Event()))
            else:
                unwanted.set()
                interrupt_main()
        os._exit(0)  # The parent has gone, even if it was killed and could not say so.

    def drop_if_unwanted(self, *signal: object) -> None:
        if self.unwanted and self.unwanted.is_set():
            self.unwanted = None
            raise KeyboardInterrupt

    def next_reply(self) -> bytes:
        message, unwanted = self.waiting.get()
        try:
            self.unwanted = unwanted
            self.drop_if_unwanted()
            outcome = _outcome(message)
            self.unwanted = None
        except KeyboardInterrupt:
            return b""
        return pickle.dumps(outcome)


def serve() -> None:
    """The other process's main. Only its parent ever writes to it."""
    worker, replies = _Worker(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a plug-in prints must not get among the replies.
    signal.signal(signal.SIGINT, worker.drop_if_unwanted)
    Thread(target=worker.listen).start()
    try:
        for name in sys.argv[1:]:
            import_module(name)
        gc.freeze()
        while True:
            replies.write(_framed(worker.next_reply()))
            replies.flush()
    except BrokenPipeError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)  # The listener would keep it alive, and the parent waiting.
