"""Scripts, from the library."""

from collections.abc import Callable

from bloodied.campaign.cards import TableView, view_of
from bloodied.campaign.entries import Entry
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.dice_supply import DiceSource
from bloodied.engine.reports import Report
from bloodied.language.line import Line
from bloodied.language.run import Run
from bloodied.language.script import Statement, parse_script, with_options
from bloodied.table.table import Table


def script_under(text: str, house_rules: str, table: Table) -> list[Statement]:
    if not house_rules:
        return parse_script(text)
    from bloodied.language.house_rules import rulings_added

    return with_options(parse_script(text), [(each.key, each.text) for each in rulings_added(table, house_rules)])


def run_script(
    text: str,
    *,
    seed: int | None = None,
    strict: bool = False,
    house_rules: str = "",
    on_entry: Callable[[Entry], None] | None = None,
) -> TableView:
    """Plays a script in memory, and returns the table at its end. With `strict`, every die needs a given face.

    `on_entry` gets each command's explanation, numbered by its line.
    """

    def tell(number: int, line: Line, clock: int, reports: list[Report]) -> None:
        if on_entry:
            on_entry(Entry(number, str(line), "command", 0, clock, tuple(reports)))

    run = Run(DiceSource() if strict else SeededDice(seed), Table(), tell)
    run.block(script_under(text, house_rules, run.table))
    return view_of(run.table)
