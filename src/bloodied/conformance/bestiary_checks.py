"""The check of the monsters that a system ships."""

from functools import cache

from bloodied.conformance.faults import Fault, reporting
from bloodied.engine.bestiaries import all_rows
from bloodied.engine.registry import system_named
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.table import tactics
from bloodied.table.execution import carry_out
from bloodied.table.play import Play
from bloodied.table.table import Scene, Table


def every_monster_can_be_added_and_can_fight(system_id: str, seed: int) -> None:
    """One that has no attack must say that it is a bystander."""
    _add_each(system_id)


@cache  # No seed makes a difference to it.
def _add_each(system_id: str) -> None:
    table, latest = Table(Scene(system_id)), ""
    with reporting(system_id, 0, lambda: [f"system {system_id}", latest]):
        for row in all_rows(system_named(system_id)):
            latest = f"add Ash {Arg(row.full_name, 'like')}"
            carry_out(play := Play.scratch(table), Binder(table).bind(Line.parse(latest)))
            [monster] = play.creatures.values()
            if not monster.stats.usual_attacks and tactics.aim_of(monster) != "none":
                raise Fault(f"{row.full_name} has no usual attack. Give it one, or the aim none.")
