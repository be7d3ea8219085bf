"""Samples in batches that grow, so that a slow or a large program is noticed before it takes too long or too much."""

import time
from collections import Counter
from collections.abc import Callable, Hashable

import numpy as np

from bloodied.odds.dependencies import Dependencies
from bloodied.odds.program import Program
from bloodied.odds.sampler import OutOfTime, Sampler
from bloodied.table.table import Table

PATIENCE = 25.0
"""Seconds after which a slow program makes do with the runs that it has had."""
FIRST_BATCH = 10
GROWTH = 64
NUMBERS = 4_000_000
"""The most state numbers in a batch: its runs times its creatures."""
RUNS = 50_000
REMEMBERED = 200_000
"""Past this many states, all are forgotten before the next batch."""


def sample(
    program: Program,
    table: Table,
    dependencies: Dependencies,
    seed: int,
    samples: int,
    progress: Callable[[int, int], None] | None,
) -> tuple[Counter[Hashable], int]:
    """The counts, and the number of runs. Unless time runs short, the same seed gives the same counts."""
    random = np.random.default_rng([abs(seed), seed < 0])
    deadline = time.monotonic() + PATIENCE
    sampler = Sampler(dependencies, random, deadline)
    counts: Counter[Hashable] = Counter()
    done, size = 0, FIRST_BATCH
    while size := min(size, samples - done):
        started, known = time.monotonic(), len(sampler.layouts.numbering)
        try:
            counts += sampler.play(program, table, size)
        except OutOfTime:
            if done:
                break
            raise
        done += size
        if progress:
            progress(done, samples)
        now, states = time.monotonic(), len(sampler.layouts.numbering)
        size = min(
            size * GROWTH,
            RUNS,
            max(1, NUMBERS // (1 + len(sampler.layouts.slots))),
            max(1, size * REMEMBERED // (1 + states - known)),
            max(0, int(0.8 * size * (deadline - now) / (now - started + 1e-6))),
        )
        if states > REMEMBERED:
            sampler = Sampler(dependencies, random, deadline)
    return counts, done
