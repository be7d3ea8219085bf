"""`bloodied odds`: the solver's results, with bars."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from bloodied.cli.output import styled
from bloodied.cli.wrapping import print_lines
from bloodied.kit import Value
from bloodied.kit.system import spell
from bloodied.language.reference import aligned
from bloodied.odds.json_output import Result
from bloodied.odds.questions.blows import Blow
from bloodied.odds.questions.fight_results import FightOdds
from bloodied.odds.questions.prospects import Fate, Prospects
from bloodied.odds.questions.sweeps import Sweep
from bloodied.odds.results import Answer, Chance, Odds, percent
from bloodied.odds.solving import Progress

WIDTH = 24


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It appears only if there is sampling to do."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def show(done: int, of: int) -> None:
            if not bars:
                bars.append(
                    stack.enter_context(
                        click.progressbar(length=of, label="Sampling", file=sys.stderr, hidden=not sys.stderr.isatty())
                    )
                )
            bars[0].length = of
            bars[0].update(done - bars[0].pos)

        yield show


def bar(share: float) -> str:
    full, eighths = divmod(round(8 * WIDTH * share), 8)
    return styled(("█" * full + " ▏▎▍▌▋▊▉"[eighths or (share > 0 and not full)]).ljust(WIDTH)[:WIDTH], "red")


def columns(rows: Sequence[Sequence[str]], numeric: range) -> list[str]:
    return [styled(line, bold=at == 0 or None) for at, line in enumerate(aligned(rows, numeric))]


def bars(chances: Sequence[tuple[str, Chance]], tallest: float = 1, fractions: bool = False) -> list[str]:
    width = max((len(label) for label, _ in chances), default=0)
    return [
        f"{styled(label.rjust(width))} {bar(each.probability / tallest)} {each!s:>7}"
        + (f"  = {each.ratio}" if fractions and 3 < len(each.ratio) <= 13 else "")
        for label, each in chances
    ]


def spread_lines(question: str, spread: dict[Value, Chance]) -> list[str]:
    mean = Answer(question, spread=spread).mean
    heading = styled(question, bold=True) + ("" if mean is None else f" (mean {mean:.2f})")
    tallest = max(each.probability for each in spread.values()) if spread else 1
    return [heading, *bars([(f"  {spell(value)}", each) for value, each in spread.items()], tallest)]


def odds_lines(odds: Odds) -> list[str]:
    chances = iter(bars([(each.question, each.chance) for each in odds.answers if each.chance], fractions=True))
    lines = [
        line
        for each in odds.answers
        for line in ([next(chances)] if each.chance else spread_lines(each.question, each.spread))
    ]
    return (lines or ["The script asks nothing. Add a chance-of or spread-of line."]) + [
        *(styled(str(each)) for each in odds.skipped),
        odds.how,
    ]


def assumption_lines(assumptions: Iterable[str]) -> list[str]:
    return ["", styled("It assumes", bold=True), *(styled(f"- {each}") for each in dict.fromkeys(assumptions))]


def sweep_lines(sweep: Sweep) -> list[str]:
    lines = columns(sweep.rows, range(len(sweep.rows[0]) - 1))
    return lines + assumption_lines(sweep.assumptions) if sweep.assumptions else lines


def fight_lines(odds: FightOdds) -> list[str]:
    chances = odds.chances + [("undecided", odds.undecided)] * (odds.undecided.probability >= 0.0005)
    width = max(len(label) for label, _ in chances)
    rows = [
        [each.name, *(percent(it.probability, 1) for it in (each.drops, each.dies, each.left_dying)), f"{each.hp:.1f}"]
        for each in sorted(odds.creatures, key=lambda each: not each.player)
    ]
    return [
        styled(odds.title, bold=True),
        *(f"{label.rjust(width)} {bar(each.probability)} {percent(each.probability, 1):>6}" for label, each in chances),
        "",
        *columns([["", "drops", "dies", "left dying", "HP left"], *rows], range(1, 5)),
        "",
        styled(f"The round that it ends in (mean {odds.answers[-1].mean:.1f})", bold=True),
        *(f"{label:>7} {bar(share)} {percent(share, 1):>6}" for label, share in odds.rounds_in_brief),
        "",
        *([styled(odds.rating.text)] if odds.rating else []),
        odds.how,
        *assumption_lines(odds.assumptions)[1:],
    ]


def fate_cells(fate: Fate) -> list[str]:
    return [percent(each.probability, 1) for each in (fate.dead, fate.dying, fate.stable, fate.up)]


def prospects_lines(prospects: Prospects) -> list[str]:
    courses, alone = prospects.courses, prospects.courses[0]
    lines = [styled(f"{prospects.name}: the chance of dying, in the end", bold=True)]
    lines += [*bars([(each.label, each.dies) for each in courses], fractions=True), ""]
    rows = [[each.label, *fate_cells(each.settled), each.forecast] for each in courses]
    lines += columns([["After ten minutes", "dead", "dying", "stable", "up", "Forecast"], *rows], range(1, 5))
    if len(alone.rounds) > 1:
        rows = [
            [f"round {at}" if at else "now", *fate_cells(fate)]
            for at, fate in enumerate(alone.rounds)
            if at <= 5 or at % 5 == 0 or at == len(alone.rounds) - 1
        ]
        lines += ["", *columns([[alone.label, "dead", "dying", "stable", "up"], *rows], range(1, 5))]
    method = "Exact." if all(each.method == "exact" for each in courses) else "Sampled."
    return [*lines, "", styled(" ".join([method, *prospects.assumptions]))]


def blow_lines(blow: Blow) -> list[str]:
    chances = bars(blow.chances, fractions=True)
    heading = styled(f"{blow.hit} on {blow.name}", bold=True)
    return [
        heading,
        *chances,
        *spread_lines("HP afterwards", blow.hp),
        " ".join([f"{blow.method.title()}.", *blow.assumptions]),
    ]


def print_result(result: Result) -> None:
    if isinstance(result, FightOdds):
        lines = fight_lines(result)
    elif isinstance(result, Odds | Sweep):
        lines = odds_lines(result) if isinstance(result, Odds) else sweep_lines(result)
    else:
        lines = prospects_lines(result) if isinstance(result, Prospects) else blow_lines(result)
    print_lines(lines, indent=2)
