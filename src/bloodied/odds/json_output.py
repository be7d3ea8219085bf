"""The solver's results as the documented JSON, and as rows."""

from typing import Any

from msgspec.structs import asdict

from bloodied.kit import Value
from bloodied.odds.questions.blows import Blow
from bloodied.odds.questions.fight_results import Fighter, FightOdds
from bloodied.odds.questions.prospects import Course, Fate, Prospects
from bloodied.odds.questions.sweeps import Case, Sweep
from bloodied.odds.results import Answer, Chance, Odds

Json = dict[str, Any]
Result = Odds | FightOdds | Sweep | Prospects | Blow


def _chance(chance: Chance) -> Json:
    sureness = {"fraction": chance.ratio} if chance.ratio else {"low": chance.low, "high": chance.high}
    return {"probability": chance.probability, **sureness}


def _spread(spread: dict[Value, Chance]) -> list[Json]:
    return [{"value": value, **_chance(chance)} for value, chance in spread.items()]


def _answer(answer: Answer) -> Json:
    return {
        "question": answer.question,
        **(_chance(answer.chance) if answer.chance else {"spread": _spread(answer.spread)}),
    }


def _fate(fate: Fate) -> Json:
    return {plight: _chance(chance) for plight, chance in asdict(fate).items()}


def _course(course: Course) -> Json:
    return asdict(course) | {
        "rounds": list(map(_fate, course.rounds)),
        "settled": _fate(course.settled),
        "days": [{"dead": _chance(dead), "whole": _chance(whole)} for dead, whole in course.days],
        "dies": _chance(course.dies),
    }


def _fighter(it: Fighter) -> Json:
    chances = {"drops": _chance(it.drops), "dies": _chance(it.dies), "left-dying": _chance(it.left_dying)}
    return {"name": it.name, "player": it.player, **chances, "hp": it.hp, "left-out": it.left_out}


def _fight(odds: FightOdds) -> Json:
    chances = {name.replace("_", "-"): _chance(each) for name, each in asdict(odds).items() if isinstance(each, Chance)}
    document = {
        name: getattr(odds, name) for name in ("encounter", "method", "seconds", "samples", "seed", "assumptions")
    }
    rating = odds.rating
    document |= {"xp": rating and rating.xp, "rating": rating and rating.name, "budgets": rating and rating.budgets}
    return document | chances | {"creatures": list(map(_fighter, odds.creatures)), "rounds": _spread(odds.rounds)}


def result_json(result: Result) -> Json:
    if isinstance(result, FightOdds):
        return _fight(result)
    if isinstance(result, Sweep):
        return {
            "cases": [
                {"values": dict(zip(result.keys, each.values, strict=True)), **result_json(each.odds)}
                for each in result.cases
            ]
        }
    if isinstance(result, Prospects):
        return asdict(result) | {"courses": list(map(_course, result.courses))}
    if isinstance(result, Blow):
        chances = {name: _chance(each) for name, each in asdict(result).items() if isinstance(each, Chance)}
        return asdict(result) | chances | {"hp": _spread(result.hp)}
    document = {"method": result.method, "seconds": result.seconds, "answers": list(map(_answer, result.answers))}
    sampling = {"samples": result.samples, "seed": result.seed} if result.samples else {}
    return document | sampling | {"skipped": [asdict(each) for each in result.skipped]}


def result_rows(result: Odds | FightOdds | Sweep) -> list[list[Any]]:
    """One row for each probability, under a header."""
    sweep = result if isinstance(result, Sweep) else Sweep((), (Case((), result),))
    rows: list[list[Any]] = [[*sweep.keys, "question", "value", "probability", "low", "high", "method"]]
    for case in sweep.cases:
        odds = case.odds
        fighters = odds.creatures if isinstance(odds, FightOdds) else ()
        own = (Answer(f"{it.name} {fate}", getattr(it, fate)) for it in fighters for fate in ("drops", "dies"))
        for answer in (*odds.answers, *own):
            for value, each in ({"": answer.chance} if answer.chance else answer.spread).items():
                rows.append([*case.values, answer.question, value, each.probability, each.low, each.high, odds.method])
    return rows
