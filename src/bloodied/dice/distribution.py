"""In how many ways dice can come to each total."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import accumulate
from math import comb

from bloodied.dice.notation import Dice, Term


def _with_die(ways: list[int], sides: int) -> list[int]:
    running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
    return [high - low for low, high in zip(running, running[sides:], strict=False)]


def _kept(term: Term) -> Counter[int]:
    """Deals out the dice face by face, from the end that is kept."""
    ways = Counter({(0, 0): 1})
    for face in sorted(range(1, term.sides + 1), reverse=not term.lowest):
        dealt: Counter[tuple[int, int]] = Counter()
        for (placed, total), count in ways.items():
            for more in range(term.count - placed + 1):
                counted = min(more, max(0, term.keep - placed))
                dealt[placed + more, total + counted * face] += count * comb(term.count - placed, more)
        ways = dealt
    return Counter({total: count for (placed, total), count in ways.items() if placed == term.count})


def _term(term: Term) -> dict[int, int]:
    if term.keep < term.count:
        return _kept(term)
    ways = [1]
    for _ in range(term.count):
        ways = _with_die(ways, term.sides)
    return dict(enumerate(ways, term.count))


def effort(dice: Dice) -> int:
    """Roughly how many additions `totals` takes, so that a caller can decline."""
    work, width = 0, 1
    for term in dice.terms:
        span = term.keep * term.sides
        work += term.count * span * (term.count * term.sides if term.keep < term.count else 1) + width * span
        width += span
    return work


@lru_cache(maxsize=256)
def totals(dice: Dice) -> tuple[tuple[int, int], ...]:
    """Each total with its number of ways."""
    ways = {dice.flat: 1}
    for term in dice.terms:
        added: defaultdict[int, int] = defaultdict(int)
        for value, count in _term(term).items():
            for total, so_far in ways.items():
                added[total + term.sign * value] += count * so_far
        ways = added
    floored: defaultdict[int, int] = defaultdict(int)
    for total, count in ways.items():
        floored[max(0, total)] += count
    return tuple(floored.items())
