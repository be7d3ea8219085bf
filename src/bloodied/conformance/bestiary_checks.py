"""The check of the monsters that a system ships."""

from functools import cache

from bloodied.engine.bestiaries import all_rows
from bloodied.engine.registry import system_named
from bloodied.errors import Refused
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
    system, table = system_named(system_id), Table(Scene(system_id))
    for row in all_rows(system):
        line = Line((Arg("add"), Arg(row.name, literal=True), Arg(row.full_name, "like")))
        try:
            carry_out(play := Play.scratch(table), Binder(table).bind(line))
        except Refused as error:
            raise AssertionError(f"{line} is refused. {error}") from None
        [monster] = play.creatures.values()
        if not monster.stats.usual_attacks and tactics.aim_of(monster) != "none":
            raise AssertionError(f"{row.full_name} has no usual attack. Give it one, or the aim none.")
