"""Turns what a solver has counted into answers and skipped lines, or into the error for a line that fails."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from fractions import Fraction

from bloodied import limits
from bloodied.errors import ExpectationFailed, Invalid
from bloodied.kit import Value
from bloodied.odds.program import ChanceOf, Expect, ExpectRefusal, Instruction, Loop, Program, SpreadOf
from bloodied.odds.results import Answer, Chance, Skipped

Report = tuple[tuple[Answer, ...], tuple[Skipped, ...]]


def _raise_failures(program: Program, counts: Mapping[Instruction, Chance]) -> None:
    """For the first line that is an endless loop or a failed expectation."""
    for instruction, chance in counts.items():
        line, shown = instruction.line, f"{chance} ({chance.ratio})" if 0 < len(chance.ratio) <= 40 else str(chance)
        if isinstance(instruction, Loop) and chance.fraction is None:
            raise Invalid(
                f"Line {line}: this loop may never end. In sampled runs, the probability that it outlasts "
                f"{limits.LOOP_PASSES:,} passes is {shown}."
            )
        if isinstance(instruction, Loop):
            raise Invalid(f"Line {line}: this loop may never end. The probability of that is {shown}.")
        if isinstance(instruction, Expect | ExpectRefusal):
            wanted = instruction.words if isinstance(instruction, Expect) else f"a refusal of {instruction.words}"
            often = f"{chance.probability:.4g} times a run, on average"
            often = f"with probability {shown}" if instruction in program else often
            raise ExpectationFailed(f"Line {line}: Expected {wanted} in every outcome, but it fails {often}.")


def _report(program: Program, counts: Mapping[Hashable, Chance], never: Chance) -> Report:
    by_instruction = {key: each for key, each in counts.items() if isinstance(key, Instruction)}
    by_instruction = dict(sorted(by_instruction.items(), key=lambda item: item[0].line))
    _raise_failures(program, by_instruction)
    spreads: defaultdict[int, dict[Value, Chance]] = defaultdict(dict)
    for key, chance in counts.items():
        if isinstance(key, tuple):
            spreads[key[0]][key[1]] = chance
    answers = []
    for place, question in enumerate(program):
        if isinstance(question, ChanceOf):
            answers.append(Answer(str(question.words), spreads[place].get(True, never)))
        elif isinstance(question, SpreadOf):
            answers.append(Answer(str(question.words), spread=dict(sorted(spreads[place].items()))))
    skipped = [Skipped(each.line, str(each.words), times.probability) for each, times in by_instruction.items()]
    return tuple(answers), tuple(skipped)


def exact_report(program: Program, counts: Mapping[Hashable, Fraction]) -> Report:
    return _report(program, {key: Chance.exact(each) for key, each in counts.items()}, Chance.exact(Fraction()))


def sampled_report(program: Program, counts: Mapping[Hashable, int], runs: int) -> Report:
    """A line in a loop can be counted more than once in a run, and then its mean has no interval."""
    chances = {
        key: Chance.sampled(n, runs) if n <= runs else Chance(n / runs, 0, n / runs) for key, n in counts.items()
    }
    return _report(program, chances, Chance.sampled(0, runs))
