"""Odds are worked out in another process, at low priority, so that a long solve never stalls the table."""

import asyncio
import os
import pickle
import sys
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from bloodied import Campaign, TableView
from bloodied.campaign.fight_odds import fight_from, sweep_fight_from
from bloodied.campaign.format import encode
from bloodied.campaign.integrity import SYMPTOMS
from bloodied.campaign.reports.recap import Recap
from bloodied.campaign.script_odds import solve_from, sweep_from
from bloodied.errors import Busy, ExpectationFailed, Invalid, Refused, bare_copy
from bloodied.odds.json_output import Result
from bloodied.odds.questions.asking import alone
from bloodied.odds.questions.blows import blow
from bloodied.odds.questions.prospects import chance_of_dying, prospects
from bloodied.odds.questions.sweeps import parse_variation
from bloodied.odds.results import Chance
from bloodied.table.table import Scene, Table

T = TypeVar("T")
PATIENCE = 120
AT_ONCE = 3
_running: set[object] = set()


async def elsewhere(function: Callable[..., T], *arguments: Any) -> T:
    if len(_running) >= AT_ONCE:
        raise Busy("Other odds are still being worked out. Try again in a moment.")
    _running.add(token := object())
    try:
        call = sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"
        pipe = asyncio.subprocess.PIPE
        # A group of its own keeps Ctrl-C from it. A session of its own would also, on Linux, undo its low priority.
        child = await asyncio.create_subprocess_exec(*call, stdin=pipe, stdout=pipe, process_group=0)
        try:
            reply, _ = await asyncio.wait_for(child.communicate(pickle.dumps((function, arguments))), PATIENCE)
        except TimeoutError:
            raise Refused(f"That takes over {PATIENCE} seconds. Use bloodied odds in a terminal.") from None
        finally:
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    child.kill()
                await child.wait()
    finally:
        _running.remove(token)
    result: T | Exception = pickle.loads(reply) if reply else Refused("The solver stopped unexpectedly.")
    if isinstance(result, Exception):
        raise result
    return result


def serve() -> None:
    """The other process's main. Only its parent ever writes to it."""
    if hasattr(os, "nice"):
        os.nice(15)
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = function(*arguments)
    except Refused as error:
        result = bare_copy(error)
    except ExpectationFailed as error:
        result = error
    except SYMPTOMS as error:  # The parent can tell whether its campaign file is to blame.
        result = ValueError(f"{type(error).__name__}: {error}")
    sys.stdout.buffer.write(pickle.dumps(result))


def chart_of(result: Result | Recap) -> str:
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


def chances_of_dying(tables: list[Table]) -> list[Chance | None]:
    chances: list[Chance | None] = [None] * len(tables)
    for at, table in enumerate(tables):
        with suppress(Refused, *SYMPTOMS):
            chances[at] = chance_of_dying(table)
    return chances


class CardOdds:
    """The chance of dying on the card of each creature in danger. It appears once it has been worked out."""

    def __init__(self, campaign: Campaign, on_change: Callable[[], None]) -> None:
        self.campaign, self.on_change = campaign, on_change
        self._chances: dict[str, Chance | None] = {}
        self._wanted: dict[str, Table] = {}
        self._task: asyncio.Task[None] | None = None

    def known(self, view: TableView) -> dict[str, Chance | None]:
        """By id. None stands for one that is not known yet."""
        try:
            table = self.campaign.table()
            in_danger = {id for id, each in table.creatures.items() if each.system.in_danger(each.state)}
        except Refused:
            return {}
        chances, wanted = {}, {}
        for id, creature in table.creatures.items():
            if id in in_danger or (creature.question and not (creature.dead or creature.is_marker)):
                # All that the solver is given is the key, so that no answer can outlive something that it rests on.
                question = alone(table, creature)
                key = encode(question)
                chance = self._chances.get(key)
                if key not in self._chances:
                    wanted[key] = question
                if id in in_danger or (chance and chance.probability):
                    chances[id] = chance
        self._wanted = wanted
        return chances

    def catch_up(self) -> None:
        if self._wanted and (not self._task or self._task.done()):
            self._task = asyncio.create_task(self._solve(dict(list(self._wanted.items())[:20])))

    async def _solve(self, wanted: dict[str, Table]) -> None:
        try:
            chances = await elsewhere(chances_of_dying, list(wanted.values()))
        except Refused:
            await asyncio.sleep(5)
            return
        self._chances = dict(list(self._chances.items())[-2000:]) | dict(zip(wanted, chances, strict=True))
        self._wanted = {}
        self.on_change()
