"""Pictures of the odds and of recaps. Every series differs in its line or marker, so they read without colour."""

import io
import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from threading import Lock

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bloodied.campaign.reports.recap import Recap
from bloodied.errors import Invalid
from bloodied.files import refuse_to_replace, write_bytes
from bloodied.kit import DAY, HOUR, Value
from bloodied.kit.system import spell
from bloodied.odds.json_output import Result
from bloodied.odds.questions.blows import Blow
from bloodied.odds.questions.fight_results import Fighter, FightOdds
from bloodied.odds.questions.prospects import Prospects
from bloodied.odds.questions.sweeps import Sweep
from bloodied.odds.results import Answer, Chance, Odds, percent

Panel = Callable[[Axes], None]
Series = dict[str, tuple[Sequence[float | str], Sequence[float]]]
FORMATS = ("png", "svg", "pdf")
SIGNATURE = "Drawn by bloodied"
MOST_PANELS = 12
MOST_MIDNIGHTS = 31
COLOURS = ("#9c2a24", "#1f5f8b", "#2c6e49", "#8a5a00", "#5b4a8a", "#444444")
STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}
_drawing = Lock()  # The style is global.


def lines(
    title: str,
    across: str,
    up: str,
    series: Series,
    axes: Axes,
    shares: bool = True,
    drawstyle: str = "default",
    from_zero: bool = False,
) -> None:
    looks = zip(cycle(COLOURS), cycle(("-", "--", "-.", ":")), cycle("os^Dv*P"))
    drawn = [
        axes.plot(
            xs,
            ys,
            color=colour,
            linestyle=dashes,
            marker=marker,
            drawstyle=drawstyle,
            markevery=max(1, len(xs) // 20),
            clip_on=False,
        )[0]
        for (xs, ys), (colour, dashes, marker) in zip(series.values(), looks, strict=False)
    ]
    axes.set(xlabel=across, ylabel=up)
    axes.set_title(title, pad=10)
    axes.grid(axis="y", alpha=0.3)
    if not any(isinstance(x, str) for xs, _ in series.values() for x in xs):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if from_zero:  # Or the noise between two sampled means would look like a slope.
        axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    if shares:
        axes.set_ylim(bottom=0, top=min(1, max(0.01, axes.get_ylim()[1])))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if any(series):
        axes.legend(drawn, series, loc="upper left", bbox_to_anchor=(1.01, 1), handlelength=3)


def _errors(chances: Sequence[Chance]) -> list[list[float]] | None:
    if all(each.fraction is not None for each in chances):
        return None
    return [[each.probability - each.low for each in chances], [each.high - each.probability for each in chances]]


def _chances(title: str, chances: Sequence[tuple[str, Chance]], axes: Axes) -> None:
    each = [chance for _, chance in chances]
    bars = axes.barh(
        range(len(each)), [chance.probability for chance in each], xerr=_errors(each), height=0.5, color=COLOURS[0]
    )
    axes.bar_label(bars, [percent(chance.probability) for chance in each], padding=4)
    axes.set_yticks(range(len(each)), [label for label, _ in chances])
    axes.set(title=title, xlabel="Probability", ylabel="Question", xlim=(0, 1), ylim=(len(each) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _spread(question: str, spread: dict[Value, Chance], axes: Axes) -> None:
    values = [spell(value) if isinstance(value, bool) else value for value in spread]
    each = list(spread.values())
    axes.bar(values, [chance.probability for chance in each], yerr=_errors(each), color=COLOURS[0])
    axes.set(title=f"Spread of {question}", xlabel=question, ylabel="Probability")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if all(isinstance(value, int) for value in values):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _odds(odds: Odds) -> list[Panel]:
    """A question that is asked three times or more makes a curve."""
    asked: dict[str, list[Chance]] = {}
    for answer in odds.answers:
        if answer.chance:
            asked.setdefault(answer.question, []).append(answer.chance)
    once = [(question, chance) for question, each in asked.items() if len(each) < 3 for chance in each]
    curves: Series = {
        question: (range(1, len(each) + 1), [chance.probability for chance in each])
        for question, each in asked.items()
        if len(each) > 2
    }
    title = f"Sampled over {odds.samples:,} runs, with 95% intervals" if odds.samples else "Exact odds"
    panels: list[Panel] = [partial(_chances, title, once)] if once else []
    panels += [partial(lines, title, "Each time that the script asks", "Probability", curves)] if curves else []
    return panels + [partial(_spread, answer.question, answer.spread) for answer in odds.answers if not answer.chance]


def _figure_of(answer: Answer) -> float | None:
    return answer.chance.probability if answer.chance else answer.mean


def _sweep(sweep: Sweep) -> list[Panel]:
    """The key with the most values runs along the bottom, and the others make the lines."""
    along = max(range(len(sweep.keys)), key=lambda at: len({case.values[at] for case in sweep.cases}))
    numeric = all(case.values[along].lstrip("-").isdecimal() for case in sweep.cases)
    sampled = " (sampled)" if any(case.odds.samples for case in sweep.cases) else ""
    panels: list[Panel] = []
    for at, first in enumerate(sweep.cases[0].odds.answers):
        points: dict[str, list[tuple[float | str, float]]] = {}
        for case in sweep.cases:
            others = (
                f"{key}={value}" for key, value in zip(sweep.keys, case.values, strict=True) if key != sweep.keys[along]
            )
            if (figure := _figure_of(case.odds.answers[at])) is not None:
                x = case.values[along]
                points.setdefault(", ".join(others), []).append((int(x) if numeric else x, figure))
        series: Series = {label: ([x for x, _ in each], [y for _, y in each]) for label, each in points.items()}
        up = "Probability" if first.chance else "Mean"
        from_zero = not first.chance and all(y > 0 for _, ys in series.values() for y in ys)
        if series:
            title = first.question + sampled
            panels.append(
                partial(lines, title, sweep.keys[along], up, series, shares=bool(first.chance), from_zero=from_zero)
            )
    return panels


def _padded(values: list[float], length: int) -> tuple[range, list[float]]:
    return range(length), values + values[-1:] * (length - len(values))


def _prospects(prospects: Prospects) -> list[Panel]:
    courses, name = prospects.courses, prospects.name
    rounds, days = max(len(each.rounds) for each in courses), max(len(each.days) for each in courses)
    alive: Series = {
        each.label: _padded([1 - fate.dead.probability for fate in each.rounds], rounds) for each in courses
    }
    later: Series = {each.label: _padded([1 - dead.probability for dead, _ in each.days], days) for each in courses}
    whole: Series = {each.label: _padded([whole.probability for _, whole in each.days], days) for each in courses}
    panels: list[Panel] = []
    if any(each.settled.dead.probability for each in courses) and rounds > 1:
        panels.append(partial(lines, f"{name}: survival by round", "Rounds from now", "Chance of being alive", alive))
    if any(each.dies != each.settled.dead for each in courses):
        panels.append(partial(lines, f"{name}: survival by day", "Days from now", "Chance of being alive", later))
    return [*panels, partial(lines, f"{name}: recovery", "Days from now", "Chance of being whole", whole)]


def _by_day(series: Series, days: range, axes: Axes) -> None:
    """Each day's number is under its noon, and a line marks each midnight."""
    lines("HP over time", "Day", "HP", series, axes, shares=False, drawstyle="steps-post")
    axes.set_xlim(days.start - 0.5, days.stop - 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if len(days) <= MOST_MIDNIGHTS:
        axes.set_xticks([day - 0.5 for day in days[1:]], minor=True)
        axes.grid(axis="x", which="minor", alpha=0.3)


def _recap(recap: Recap) -> list[Panel]:
    length, shown = recap.ended - recap.began, recap.creatures[:MOST_PANELS]

    def over_time(across: Callable[[int], float]) -> Series:
        points = {it.name: [(recap.began, it.hp[0][1]), *it.hp[1:], (recap.ended, it.hp[-1][1])] for it in shown}
        return {name: ([across(clock) for clock, _ in each], [hp for _, hp in each]) for name, each in points.items()}

    if recap.is_long:
        days = range(recap.began // DAY + 1, (recap.ended - 1) // DAY + 2)
        return [partial(_by_day, over_time(lambda clock: clock / DAY + 0.5), days)]
    if length:
        unit, seconds = ("Hours", HOUR) if length >= 2 * HOUR else ("Seconds", 1)
        series = over_time(lambda clock: (clock - recap.began) / seconds)
    else:  # All within one round, so the clock has nothing to show.
        unit, series = "Changes", {each.name: (range(len(each.hp)), [hp for _, hp in each.hp]) for each in shown}
    return [partial(lines, "HP over time", unit, "HP", series, shares=False, drawstyle="steps-post")]


def _blow(blow: Blow) -> list[Panel]:
    return [partial(_chances, f"{blow.hit} on {blow.name}", blow.chances), partial(_spread, f"{blow.name} hp", blow.hp)]


def _fates(fighters: Sequence[Fighter], axes: Axes) -> None:
    for at, (fate, colour, hatch) in enumerate((("drops", COLOURS[3], "//"), ("dies", COLOURS[0], ""))):
        chances: list[Chance] = [getattr(each, fate) for each in fighters]
        places, shares = [place + 0.4 * at - 0.2 for place in range(len(fighters))], [it.probability for it in chances]
        bars = axes.bar(
            places, shares, 0.4, yerr=_errors(chances), color=colour, hatch=hatch, edgecolor="white", label=fate
        )
        axes.bar_label(bars, [percent(share, 0 if share >= 0.01 else 1) for share in shares], padding=2)
    axes.set_xticks(range(len(fighters)), [each.name for each in fighters])
    axes.set(title="Each of the party", xlabel="Character", ylabel="Probability")
    axes.margins(y=0.15)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


def _rounds(spans: Sequence[tuple[str, float]], axes: Axes) -> None:
    axes.bar([label for label, _ in spans], [share for _, share in spans], color=COLOURS[0])
    axes.set(title="How long it lasts", xlabel="The round that it ends in", ylabel="Probability")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _fight(odds: FightOdds) -> list[Panel]:
    party = [each for each in odds.creatures if each.player][:MOST_PANELS]
    title = f"{odds.title} ({f'{odds.samples:,} sampled fights' if odds.samples else 'exact'})"
    return [partial(_chances, title, odds.chances), partial(_fates, party), partial(_rounds, odds.rounds_in_brief)]


def panels_of(result: Result | Recap) -> list[Panel]:
    match result:
        case Odds():
            return _odds(result)
        case FightOdds():
            return _fight(result)
        case Sweep():
            return _sweep(result)
        case Prospects():
            return _prospects(result)
        case Blow():
            return _blow(result)
        case Recap():
            return _recap(result)


def drawn(panels: Sequence[Panel], format: str) -> bytes:
    if not panels:
        raise Invalid("There is nothing to plot: it holds no figures.")
    with _drawing, rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout")
        panels = panels[:MOST_PANELS]
        figure, image = Figure((8, 3 * len(panels)), layout="constrained"), io.BytesIO()
        for at, panel in enumerate(panels, 1):
            panel(figure.add_subplot(len(panels), 1, at))
        figure.savefig(image, format=format, dpi=120, metadata={"Creator": SIGNATURE})
    return image.getvalue()


def format_for(path: Path, force: bool) -> str:
    """The format that a picture would have there. It is refused if it would replace anyone else's file."""
    if path.suffix.lower().removeprefix(".") not in FORMATS:
        raise Invalid(f"{path} must end in .png, .svg or .pdf.")
    refuse_to_replace(path, lambda old: SIGNATURE.encode() in old, force)
    return path.suffix.lower().removeprefix(".")


def plot(result: Result | Recap, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Draws any result of the solver, or a recap, as PNG, SVG or PDF. Only `force` replaces another's file."""
    write_bytes(Path(path), [drawn(panels_of(result), format_for(Path(path), force))])
