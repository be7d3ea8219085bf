"""Samples in batches that grow, so that a slow or a large program is noticed before it takes too long or too much."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from numpy.random import default_rng

from bloodied.errors import Invalid
from bloodied.odds.dependencies import Dependencies
from bloodied.odds.program import Program
from bloodied.odds.sampler import OutOfTime, Sampler
from bloodied.table.table import Table

SAMPLES = 40_000
"""Enough for a 95% interval within ±0.5 points."""
FEWER_SAMPLES = 2_500
"""Enough for ±2 points. A fight whose states seldom repeat makes do with these, unless more are asked for."""
SELDOM = 1.5
"""States seldom repeat if the runs of the last batch each found this many new ones."""
PATIENCE = 25.0
"""Seconds after which a slow program makes do with the runs that it has had."""
FIRST_BATCH = 10
GROWTH = 64
MOST_RUNS = 50_000
MOST_NUMBERS = 4_000_000
"""The most state numbers in a batch, which is its runs times its creatures."""
MOST_STATES = 100_000
"""A batch should find no more new states than this. Past it, all are forgotten before the next batch."""


class Batch(NamedTuple):
    runs: int
    seconds: float
    new_states: int


def _next_size(earlier: Batch, last: Batch, creatures: int, seconds_left: float) -> int:
    """It is 0 once time has run out."""
    size = min(last.runs * GROWTH, MOST_RUNS, MOST_NUMBERS // (1 + creatures))
    size = max(1, min(size, last.runs * MOST_STATES // (1 + last.new_states)))
    # Much of a batch's time does not depend on its size, so a run's cost is judged from the difference between two.
    if last.runs < 2 * earlier.runs or last.seconds < earlier.seconds:
        earlier = Batch(0, 0, 0)
    for_a_run = (last.seconds - earlier.seconds) / (last.runs - earlier.runs)
    while size and last.seconds + (size - last.runs) * for_a_run > seconds_left:
        size //= 4
    return size


class Batches:
    """Its deadline is set when it is made, and holds however often it has to start again."""

    def __init__(self, seed: int, samples: int | None, progress: Callable[[int, int], None] | None) -> None:
        self.random = default_rng([abs(seed), seed < 0])
        self.samples = samples
        self.progress = progress
        self.deadline = time.monotonic() + PATIENCE

    def counts(self, program: Program, table: Table, dependencies: Dependencies) -> tuple[Counter[Hashable], int]:
        """The counts, and the number of runs. Unless time runs short, the same seed gives the same counts."""
        sampler = Sampler(dependencies, self.random, self.deadline)
        counts: Counter[Hashable] = Counter()
        done, size, last = 0, FIRST_BATCH, Batch(0, 0, 0)
        wanted = self.samples or SAMPLES
        while size := min(size, wanted - done):
            if sampler.size > MOST_STATES:
                sampler = Sampler(dependencies, self.random, self.deadline)
                gc.collect()
            # Batches are sized by CPU time, so that a busy machine does not change what a seed gives.
            started, known = time.process_time(), sampler.size
            try:
                counts += sampler.play(program, table, size)
            except OutOfTime:
                break
            done += size
            earlier, last = last, Batch(size, time.process_time() - started, sampler.size - known)
            if not self.samples and sampler.has_fought:
                wanted = max(done, FEWER_SAMPLES) if last.new_states > SELDOM * size else SAMPLES
            if self.progress:
                self.progress(done, wanted)
            size = _next_size(earlier, last, len(sampler.layouts.slots), self.deadline - time.monotonic())
        if not done:
            raise Invalid("One run of this script is too long to sample. Use fewer creatures, repeats or days.")
        return counts, done
