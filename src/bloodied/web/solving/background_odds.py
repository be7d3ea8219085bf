"""The odds that someone has asked for. Each request gets a process of its own, so that none waits for another."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any, TypeVar

from bloodied.campaign.fight_odds import fight_from, sweep_fight_from
from bloodied.campaign.script_odds import solve_from, sweep_from
from bloodied.errors import Busy, Invalid
from bloodied.odds.json_output import Result
from bloodied.odds.questions.blows import blow
from bloodied.odds.questions.prospects import prospects
from bloodied.odds.questions.sweeps import parse_variation
from bloodied.table.table import Scene, Table
from bloodied.web.solving.solver_process import SolverProcess

T = TypeVar("T")
PATIENCE = 120
AT_ONCE = 3
_running: set[SolverProcess] = set()


async def elsewhere(function: Callable[..., T], *arguments: Any) -> T:
    if len(_running) >= AT_ONCE:
        raise Busy("Other odds are still being worked out. Try again in a moment.")
    _running.add(process := SolverProcess())
    try:
        return await process.solve(PATIENCE, function, *arguments)
    finally:
        _running.remove(process)
        await process.stop()


def chart_of(result: Result) -> str:
    """As an image's address."""
    from bloodied.charts import drawn, panels_of

    panels = panels_of(result)
    return f"data:image/svg+xml;base64,{b64encode(drawn(panels, 'svg')).decode()}" if panels else ""


def charted(function: Callable[..., Result], *arguments: Any) -> tuple[Result, str]:
    result = function(*arguments)
    return result, chart_of(result)


def of_creature(table: Table, id: str, bonus: int, potion: str, hit: str) -> Result:
    return blow(table, table.creatures[id], hit) if hit else prospects(table, table.creatures[id], bonus, potion)


def of_fight(table: Table, encounter: str | None, vary: list[str]) -> Result:
    return (
        sweep_fight_from(table, encounter, dict(map(parse_variation, vary)), {})
        if vary
        else fight_from(table, encounter, {})
    )


def of_script(table: Table, script: str, vary: list[str], from_table: bool) -> Result:
    """It is under the campaign's house rules even if it starts with nobody at the table."""
    if vary and from_table:
        raise Invalid("A comparison starts from an empty table.")
    start = table if from_table else Table(Scene(rulings=table.scene.rulings), table.options)
    return sweep_from(start, script, dict(map(parse_variation, vary)), {}) if vary else solve_from(start, script, {})
