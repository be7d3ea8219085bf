"""The odds of a fight, from the library."""

from collections.abc import Iterable, Mapping
from functools import partial

from bloodied.campaign.script_odds import How, effort_of, without_and_with
from bloodied.kit import Value
from bloodied.odds.questions.fight_results import FightOdds
from bloodied.odds.questions.fight_sweeps import sweep_fight, under_options
from bloodied.odds.questions.fights import BUDGET, fight_odds
from bloodied.odds.questions.sweeps import Sweep
from bloodied.table.table import Table


def _under_house_rules(table: Table, how: How) -> Table:
    if not (text := how.get("house_rules")):
        return table
    from bloodied.language.house_rules import rulings_added

    return under_options(table, ((each.key, each.text) for each in rulings_added(table, text)))


def fight_from(table: Table, encounter: str | None, how: How) -> FightOdds:
    return fight_odds(_under_house_rules(table, how), encounter or None, effort_of(how, BUDGET))


def sweep_fight_from(table: Table, encounter: str | None, vary: Mapping[str, Iterable[Value]], how: How) -> Sweep:
    return sweep_fight(_under_house_rules(table, how), encounter or None, vary, effort_of(how, BUDGET))


def compare_fight_from(table: Table, encounter: str | None, how: How) -> Sweep:
    return without_and_with(partial(fight_from, table, encounter), how)
