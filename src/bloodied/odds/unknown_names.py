"""Finds mistyped names in a program whose roster differs between outcomes."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.errors import NoSuchCreature, Refused
from bloodied.language.script import at_line
from bloodied.odds.dry_runs import SameFace, dry_run
from bloodied.odds.program import Do, Loop, Program, Repeat
from bloodied.table.execution import execute
from bloodied.table.operations import Edit
from bloodied.table.table import Table
from bloodied.table.turn_order import restarted

_MOST_TIMES_ROUND = 100


def _commands(program: Program, most: int, times: int = 1) -> Iterator[tuple[Do, int]]:
    """Each command, with how many times it may run, up to `most`."""
    for each in program:
        if type(each) is Do:
            yield each, times
        again = max(each.times, 1) if isinstance(each, Repeat) else most if isinstance(each, Loop) else 1
        yield from _commands([*each.body, *each.otherwise], most, min(times * again, most))


def _edited(table: Table, do: Do) -> Table:
    for highest in True, False:
        with suppress(Refused):
            play = dry_run(table, do, SameFace(highest))
            if edits := [each for each in do.bind(table).plan(play) if isinstance(each, Edit)]:
                execute(play, edits)
                return play.table
            break
    return table


def _table_of_everyone(program: Program, table: Table, most: int) -> Table:
    """Plays each edit at a table of everyone so far, where one who leaves or is renamed also stays as it was.

    An encounter is always under way there, so that reinforcements can join, and none is ever forgotten.
    """
    everyone: dict[str, Creature] = {}
    prepared = dict(table.prepared)

    def with_everyone(table: Table) -> Table:
        new = [each for each in table.creatures.values() if each.name not in everyone]
        everyone.update((each.name, replace(each, id=each.name)) for each in new)
        prepared.update(table.prepared)
        scene = replace(restarted(table.scene), encounter=True)
        return replace(table, scene=scene, creatures=dict(everyone), prepared=dict(prepared))

    table = with_everyone(table)
    for do, times in _commands(program, most):
        for _ in range(times):
            before = len(everyone)
            if (edited := _edited(table, do)) is not table:
                table = with_everyone(edited)
            if len(everyone) == before:
                break
    return table


def _bind_names(program: Program, table: Table) -> None:
    for do, _ in _commands(program, 1):
        try:
            do.bind(table)
        except NoSuchCreature:
            with at_line(do.line):
                raise
        except Refused:
            continue


def refuse_unknown_names(program: Program, table: Table) -> None:
    """A creature may be missing in some outcomes, but a name that no line ever gives is a typo."""
    try:
        _bind_names(program, _table_of_everyone(program, table, 1))
    except NoSuchCreature:
        # Each time round a loop gives its newcomers higher numbers.
        _bind_names(program, _table_of_everyone(program, table, _MOST_TIMES_ROUND))
