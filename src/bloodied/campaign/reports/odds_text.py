"""Odds in sentences, for a chat."""

from collections.abc import Iterable

from bloodied.odds.questions.blows import Blow
from bloodied.odds.questions.fight_results import Fighter, FightOdds
from bloodied.odds.questions.prospects import Prospects
from bloodied.odds.results import Answer, Chance, percent


def _chances(chances: Iterable[tuple[str, Chance]]) -> str:
    return ", ".join(f"{label} {percent(each.probability, 1)}" for label, each in chances)


def _fates(it: Fighter) -> list[tuple[str, Chance]]:
    return [("drops", it.drops), ("dies", it.dies)] + [("left dying", it.left_dying)] * bool(it.left_dying.probability)


def _fight_lines(odds: FightOdds) -> list[str]:
    chances = odds.chances + [("undecided", odds.undecided)] * bool(odds.undecided.probability)
    return [
        f"{odds.title}: {_chances(chances)}. On average it ends in round {odds.answers[-1].mean:.1f}.",
        *(
            f"{each.name}: {_chances(_fates(each))}, {each.hp:.1f} HP left."
            for each in sorted(odds.creatures, key=lambda each: not each.player)
        ),
        *([odds.rating.text] if odds.rating else []),
        odds.how,
    ]


def _prospects_lines(prospects: Prospects) -> list[str]:
    return [
        f"{prospects.name}: the chance of dying, in the end",
        *(f"{each.label}: {each.dies}" + f" ({each.forecast})" * bool(each.forecast) for each in prospects.courses),
        "Exact." if all(each.method == "exact" for each in prospects.courses) else "Sampled.",
    ]


def _blow_lines(blow: Blow) -> list[str]:
    left = Answer("", spread=blow.hp).mean
    return [
        f"{blow.hit} on {blow.name}: {_chances(blow.chances)}. On average {left:.1f} HP are left.",
        f"{blow.method.title()}.",
    ]


def odds_text(result: FightOdds | Prospects | Blow) -> str:
    if isinstance(result, FightOdds):
        lines = _fight_lines(result)
    else:
        lines = _prospects_lines(result) if isinstance(result, Prospects) else _blow_lines(result)
    return "\n".join([*lines, *dict.fromkeys(result.assumptions)])
