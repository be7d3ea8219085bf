"""Reads the files of monsters that systems ship. None is opened until a monster is asked for."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from bloodied.engine.plug_ins import broken
from bloodied.engine.registry import AnySystem
from bloodied.errors import Broken, squashed
from bloodied.kit import Bestiary


class MonsterRow(NamedTuple):
    """`cells` are by heading, without the blank ones."""

    system: AnySystem
    bestiary: Bestiary
    cells: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.cells["name"]

    @property
    def names(self) -> list[str]:
        return [self.name, *filter(None, map(str.strip, self.cells.get("other-names", "").split(",")))]

    @property
    def about(self) -> str:
        """As in "large giant, CR 5"."""
        size, kind, cr = (self.cells.get(heading, "") for heading in ("size", "kind", "cr"))
        return ", ".join(filter(None, [f"{size} {kind}".strip(), cr and f"CR {cr}"]))

    @property
    def full_name(self) -> str:
        """It means this monster whichever bestiary is in force."""
        return f"{self.name} {self.bestiary.name}"


def faulty(system: AnySystem, bestiary: Bestiary, problem: object) -> Broken:
    return broken(system.id, f"its bestiary {bestiary.file.name}: {problem}")


@cache
def rows_of(system: AnySystem, bestiary: Bestiary) -> tuple[MonsterRow, ...]:
    import csv

    try:
        with bestiary.file.open(encoding="utf-8-sig", newline="") as file:
            headings, *lines = [[cell.strip() for cell in line] for line in csv.reader(file, strict=True)] or [[]]
    except (OSError, ValueError, csv.Error) as error:
        raise faulty(system, bestiary, f"it cannot be read as CSV in UTF-8: {error}") from None
    headings = [heading.lower() for heading in headings]
    if "name" not in headings or len(set(headings)) < len(headings):
        raise faulty(system, bestiary, "its first row must have distinct headings with commas between, one being name.")
    rows = []
    for number, line in enumerate(lines, 2):
        cells = {heading: cell for heading, cell in zip(headings, line, strict=False) if cell}
        if any(line) and ("name" not in cells or any(line[len(headings) :])):
            raise faulty(system, bestiary, f"row {number} has no name, or more cells than there are headings.")
        rows += [MonsterRow(system, bestiary, cells)] * bool(cells)
    return tuple(rows)


def all_rows(system: AnySystem) -> list[MonsterRow]:
    return [row for bestiary in system.bestiaries for row in rows_of(system, bestiary)]


@cache
def _by_name(system: AnySystem, bestiary: Bestiary) -> dict[str, MonsterRow]:
    found: dict[str, MonsterRow] = {}
    for row in rows_of(system, bestiary):
        for name in row.names:
            if found.setdefault(squashed(name), row) is not row:
                raise faulty(system, bestiary, f"two monsters are called {name}.")
    return found


def in_force(system: AnySystem, options: Any) -> list[Bestiary]:
    return [each for each in system.bestiaries if each.applies(options)]


def find_monster(system: AnySystem, bestiaries: list[Bestiary], name: str) -> MonsterRow | None:
    """By its name in one of those bestiaries, or by its full name in any that the system has."""
    key = squashed(name)
    wanted = [(each, key) for each in bestiaries]
    wanted += [(it, key.removesuffix(squashed(it.name))) for it in system.bestiaries if key.endswith(squashed(it.name))]
    return next(filter(None, (_by_name(system, bestiary).get(key) for bestiary, key in wanted)), None)
