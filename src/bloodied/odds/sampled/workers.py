"""Shares the sampling out over every core.

Workers are plain subprocesses. Unlike `multiprocessing`, that is safe beside threads and asks nothing of the caller's
main module. Each batch has its own seed, so the answer does not depend on how many cores there are.
"""

import os
import pickle
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import cycle
from typing import NamedTuple

from bloodied.errors import Refused
from bloodied.language.script import Statement
from bloodied.odds.sampled.commands import Counts
from bloodied.odds.sampled.sampler import Sampler, TooLong
from bloodied.table.table import Table

Progress = Callable[[int, int], None]
"""Is told how many runs are done, and of how many."""

PATIENCE = 25.0
"""Seconds after which a slow script makes do with the runs that it has had."""
ALONE = 2_000
"""So few runs are not worth starting workers for."""


class Work(NamedTuple):
    statements: list[Statement]
    table: Table
    batches: list[tuple[str, int]]
    deadline: float


class Batch(NamedTuple):
    counts: Counts
    runs: int
    seconds: float


def batches(seed: int, samples: int) -> Iterator[tuple[str, int]]:
    """They start small, so that a very slow script is noticed early."""
    done = 0
    while done < samples:
        runs = min(samples - done, 1 + done // 8, 250)
        yield f"{seed} {done}", runs
        done += runs


def carry_out(work: Work) -> Iterator[Batch]:
    sampler = Sampler(work.statements, work.table, work.deadline)
    for seed, runs in work.batches:
        start = time.process_time()
        yield Batch(sampler.run(seed, runs), runs, time.process_time() - start)


def on_every_core(work: Work) -> Iterator[Batch]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    call = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    with ExitStack() as stack:
        replies = []
        for core in range(cores):
            worker = subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            stack.enter_context(worker)
            stack.callback(worker.kill)
            assert worker.stdin and worker.stdout
            with worker.stdin:
                pickle.dump(work._replace(batches=work.batches[core::cores]), worker.stdin)
            replies.append(worker.stdout)
        for _, reply in zip(work.batches, cycle(replies), strict=False):
            try:
                batch = pickle.load(reply)
            except EOFError:
                raise Refused("A process that was sampling stopped unexpectedly.") from None
            if isinstance(batch, Refused):
                raise batch
            yield batch


def serve() -> None:
    """A worker's main. Only its parent ever writes to it."""
    try:
        for batch in carry_out(pickle.load(sys.stdin.buffer)):
            sys.stdout.buffer.write(pickle.dumps(batch))
            sys.stdout.buffer.flush()
    except Refused as error:
        sys.stdout.buffer.write(pickle.dumps(error))


def sample(statements: list[Statement], table: Table, seed: int, samples: int, progress: Progress | None) -> Batch:
    work = Work(statements, table, list(batches(seed, samples)), time.time() + PATIENCE * max(1, samples / 40_000))
    total = Batch(Counter(), 0, 0.0)
    try:
        for batch in carry_out(work) if samples <= ALONE else on_every_core(work):
            total.counts.update(batch.counts)
            total = Batch(total.counts, total.runs + batch.runs, total.seconds + batch.seconds)
            if progress:
                progress(total.runs, samples)
            if sum(count for (kind, _, _), count in total.counts.items() if kind == "endless") >= 200:
                break
    except TooLong:
        if not total.runs:
            raise
    return total
