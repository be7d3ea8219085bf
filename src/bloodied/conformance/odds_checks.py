"""The checks that the odds of a random script are those of real play."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import inf, log

from bloodied.campaign.script_odds import solve_script
from bloodied.conformance.brute_force import BruteForce
from bloodied.conformance.faults import Fault, reporting
from bloodied.conformance.random_fights import FightWriter
from bloodied.conformance.random_scripts import ScriptWriter
from bloodied.engine.registry import AnySystem, system_named
from bloodied.kit.system import Value, spell
from bloodied.odds.results import Chance, Odds

PIECES = 12
PLAYS = 450
SAMPLES = 600
FALSE_ALARM = 1e-7
"""A sound sample fails a comparison at most this often, so ten seeds fail less than one time in a million."""


def _chances(played: BruteForce, odds: Odds) -> Iterator[tuple[str, Fraction, Fraction | float]]:
    """Gives each chance that either side knows of: what it is the chance of, the truth, and the solver's answer."""
    for answer, truth in zip(odds.answers, played.answers, strict=True):
        given: dict[Value, Chance] = {True: answer.chance} if answer.chance else answer.spread
        true: dict[Value, Fraction] = truth if isinstance(truth, dict) else {True: truth}
        for value in {**true, **given}:
            chance = given.get(value)
            found = 0 if chance is None else chance.probability if chance.fraction is None else chance.fraction
            about = answer.question if answer.chance else f"{answer.question}={spell(value)}"
            if chance and not found and isinstance(truth, dict):
                raise Fault(f"The odds list {about}, but give it no chance.")
            yield f"The chance of {about}", true.get(value, Fraction(0)), found


def _skips(played: BruteForce, odds: Odds) -> Iterator[tuple[int, float, float]]:
    """Gives each line that either side skips, with how often it truly is skipped and how often the solver says."""
    found = {each.line: each.times for each in odds.skipped}
    for line in sorted({*played.skipped, *found}):
        yield line, float(played.skipped.get(line, 0)), found.get(line, 0)


def compare_exact(played: BruteForce) -> None:
    """Raises `Fault` unless the solver gives exactly the answers and the skipped lines of real play."""
    odds = solve_script(played.script)
    if odds.method != "exact":
        raise Fault("The script has few outcomes, but its odds were sampled.")
    for what, truth, found in _chances(played, odds):
        if isinstance(found, float) or found != truth:
            raise Fault(f"{what} is {truth} in real play, but the exact odds say {found}.")
    for line, times, said in _skips(played, odds):
        if said != times:
            raise Fault(f"Line {line} is skipped {times} times a run in real play, but the exact odds say {said}.")


def _divergence(found: float, truth: float) -> float:
    """Returns the Kullback-Leibler divergence of one chance from another. It is infinite for the impossible."""
    pairs = (found, truth), (1 - found, 1 - truth)
    return sum(share * log(share / true) if true > 0 else inf for share, true in pairs if share > 0)


def compare_sampled(played: BruteForce, seed: int, samples: int = SAMPLES) -> None:
    """Raises `Fault` if a sample is further from real play than luck can explain.

    By the Chernoff-Hoeffding bound, the mean of n runs that each give a number from 0 to 1 has a divergence of d or
    more from its true mean with a chance of at most 2 exp(-nd). `FALSE_ALARM` is shared among all the comparisons.
    """
    odds = solve_script(played.script, budget=0, samples=samples, seed=seed)
    if odds.method != "sampled":
        raise Fault("The odds were not sampled, though there was no budget for an exact answer.")
    means = [(what, float(truth), float(found), 1) for what, truth, found in _chances(played, odds)]
    for line, truth, found in _skips(played, odds):
        means.append((f"The mean number of skips of line {line}", truth, found, played.most_runs[line] or 1))
    for what, truth, found, most in means:
        if odds.samples * _divergence(found / most, truth / most) > log(2 * len(means) / FALSE_ALARM):
            raise Fault(f"{what} is {truth:.4g} in real play, but {odds.samples} sampled runs say {found:.4g}.")


@lru_cache(maxsize=16)
def _random_script(system: AnySystem, seed: int) -> BruteForce:
    """Both checks use the same script, since writing it is most of their work."""
    writer = (FightWriter if seed % 3 == 2 else ScriptWriter)(system.id, seed, PLAYS)
    with reporting(system.id, seed, lambda: [*writer.played.lines, *writer.trying]):
        return writer.write(PIECES)


def exact_odds_equal_real_play(system_id: str, seed: int) -> None:
    """The solver's fractions are those of playing every face of every die."""
    played = _random_script(system_named(system_id), seed)
    with reporting(system_id, seed, lambda: played.lines):
        compare_exact(played)


def sampled_odds_agree_with_real_play(system_id: str, seed: int) -> None:
    """The sampler comes as near to those fractions as its number of runs should bring it."""
    played = _random_script(system_named(system_id), seed)
    with reporting(system_id, seed, lambda: played.lines):
        compare_sampled(played, seed)
