"""Tries each row's command on a table that is then thrown away, to find the good rows and what they bring."""

import re
from collections.abc import Mapping
from itertools import islice

from bloodied.engine.creature import Creature
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid, Refused, quoted, squashed
from bloodied.language.binding import Binder
from bloodied.language.line import Line
from bloodied.rosters import commands
from bloodied.rosters.cells import is_empty, whole
from bloodied.rosters.columns import CURRENT, FIFTH, Row
from bloodied.rosters.converted import Context, Converted
from bloodied.rosters.converting import convert
from bloodied.rosters.preview import BadRow, Roster
from bloodied.table.execution import carry_out
from bloodied.table.play import Play
from bloodied.table.saved_state import COLUMN, unpacked
from bloodied.table.table import Table


def _keys(name: str, count: str) -> list[str]:
    """The folded names of the creatures that a row would add."""
    if not count:
        return [name.casefold()]
    last = int(count) if re.fullmatch(r"[0-9]{1,4}", count) else 1  # A bad count is refused when the row is tried.
    return [f"{name}{number}".casefold() for number in range(1, max(1, last) + 1)]


class Trials:
    """Fills in a roster row by row. A bad row leaves nothing behind, so the others can be imported without it."""

    def __init__(self, table: Table, roster: Roster, context: Context) -> None:
        self.table, self.roster, self.context = table, roster, context
        self.binder = Binder(table)
        self.play = Play.scratch(table)
        self.here = {creature.name.casefold() for creature in table.creatures.values()}
        self.seen: dict[str, str] = {}
        """Where each good row's name was, in lower case."""
        self.ids = {creature.name: id for id, creature in table.creatures.items()}
        """A new creature has its place in the entry for an id, under the name that it was exported with."""
        self.bad: list[BadRow] = []
        self.used: set[str] = set()
        self.filled: set[str] = set()
        self.unused: dict[str, dict[str, str]] = {}
        """Each new creature's cells that its system has no use for."""

    def take(self, row: Row) -> None:
        columns = self.roster.columns
        cells = {columns[heading]: text for heading, text in row.cells.items() if columns.get(heading)}
        name = cells.pop("name", self.context.values.get("name", "")).replace('"', "'")
        try:
            if row.problem or not name:
                raise Invalid(row.problem or "It has no name.")
            self._take(row, name, cells)
        except Refused as error:
            self.bad.append(BadRow(row.where, name, str(error)))
            self.roster.advice.update(error.advice.splitlines())

    def _given(self, cells: Mapping[str, str], key: str) -> str:
        return self.context.values.get(key, "") if is_empty(cells.get(key, "")) else cells[key]

    def _take(self, row: Row, name: str, cells: dict[str, str]) -> None:
        roster, system_id = self.roster, self._given(cells, "system")
        if squashed(name) in ("total", "totals", "grandtotal") and not system_id:
            raise Invalid("It looks like a row of totals. Delete it, or give the creature another name.")
        count = "" if roster.templates else whole(self._given(cells, "count"))
        keys = _keys(name, count)
        if first := self.seen.get(keys[0]):
            advice = "" if roster.templates else " Number them, or add a count column."
            raise Invalid(f"{first.capitalize()} has the same name.{advice}")
        text = "" if roster.templates else self._given(cells, COLUMN)
        saved = unpacked(text) if text else None
        if saved and system_id.lower() not in ("", saved.system_id):
            raise Invalid(f"Its {COLUMN} is for {saved.system_id}. Clear that cell, or keep that system.")
        system = saved.system if saved else system_named(system_id or self.table.scene.system_id)
        converted = Converted(system, cells, self.context)
        converted.hints += [row.hint] * bool(row.hint and "hp" not in converted.given)
        try:
            convert(converted)
            if roster.templates:
                is_new = self._template(name, converted)
            else:
                is_new = self._creature(name, count, converted, saved, self.here.isdisjoint(keys))
        except Refused as error:
            raise type(error)(" ".join([error.cause, *converted.hints]), advice=error.advice) from None
        self.seen[keys[0]] = row.where
        self.used |= converted.used
        self.filled |= converted.filled.keys()
        if not is_new:
            roster.already.append(name)
            return
        self.unused[name] = converted.unused
        for each in (*converted.left_out, *row.left_out):
            roster.leave_out(name, each)

    def _template(self, name: str, row: Converted) -> bool:
        line, old = commands.template_line(name, row), self.table.templates.get(name.casefold())
        carry_out(self.play, self.binder.bind(line))
        if self.play.templates.get(name.casefold()) == old:
            return False
        self.roster.replaced += [name] * bool(old)
        self.roster.add(name, line, row.fields | row.lists)
        return True

    def _creature(self, name: str, count: str, row: Converted, saved: Creature | None, is_new: bool) -> bool:
        row.used.add("count")
        if saved:
            blanks = dict.fromkeys(self.roster.columns.values(), "")
            line = commands.saved_line(
                name, count, row, commands.as_exported(self.play, self.binder, row, saved, blanks)
            )
            now = {fact: text for fact, (_, text) in row.current.items()}
        else:
            line, now = commands.add_line(self.play, self.binder, name, count, row)
        if not is_new:
            return False
        creature = self._added(line)
        self.ids[saved.name if saved else name] = f".{len(self.play.creatures) - len(self.table.creatures)}"
        self.roster.has_players |= creature.player
        hp = row.fields.get("hp", "")
        rolls_hp = "d" in hp.lower()
        more = {
            "count": count,
            "max-hp": "" if rolls_hp or hp == str(creature.state.max_hp) else str(creature.state.max_hp),
            "initiative": "" if creature.initiative is None else str(creature.initiative),
            "status": "" if creature.state.conscious else creature.state.status,
        }
        self.roster.add(name, line, row.fields | row.lists | {CURRENT + fact: now[fact] for fact in now} | more)
        return True

    def _added(self, line: Line) -> Creature:
        """The last of the creatures that the line adds."""
        play, scene, before = self.play, self.play.scene, len(self.play.creatures)
        try:
            carry_out(play, self.binder.bind(line))
        except Refused:
            for id in list(islice(reversed(play.creatures), len(play.creatures) - before)):
                play.remove(id)
            play.scene = scene
            raise
        return next(reversed(play.creatures.values()))

    def finish(self) -> None:
        """Lists all that the good rows had no use for: a whole column once, and any other cell with its creature."""
        roster = self.roster
        roster.lines = [commands.with_ids(line, self.ids, roster.leave_out) for line in roster.lines]
        dropped = self.filled - self.used
        left_out = dropped & {*roster.columns.values()}
        roster.columns = {heading: "" if key in dropped else key for heading, key in roster.columns.items()}
        for name, cells in self.unused.items():
            for key in (key for key in cells if key not in left_out):
                roster.leave_out(name, f"{key.removeprefix(FIFTH)}: {quoted(cells[key])}")
        roster.problems += [f"No row has a use for {key}." for key in self.context.values if key not in self.used]
