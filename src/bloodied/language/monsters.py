"""The monsters that a system ships, as templates, and what to say of a name that none of them has."""

from msgspec.structs import replace

from bloodied.engine.bestiaries import MonsterRow, faulty, find_monster, in_force, rows_of
from bloodied.engine.registry import AnySystem
from bloodied.errors import Broken, Invalid, Misspelt, Refused, listed, nearest, quoted, squashed, unknown
from bloodied.kit import Bestiary, Dice
from bloodied.kit.fields import fields_of, parsed
from bloodied.language.action_lists import ACTIONS, COUNTERS, read_lists
from bloodied.language.line import Arg
from bloodied.table.commands import STATS
from bloodied.table.table import SheetTemplate, Table
from bloodied.table.verbs.roster import Add

HP_DICE = "hp-dice"
DESCRIPTIONS = ("name", "other-names", "size", "kind", "cr", HP_DICE)
"""The columns that a bestiary may have beside the fields of `add`."""
MOST_SUGGESTIONS = 4


def template_of(row: MonsterRow) -> SheetTemplate:
    system, sheet = row.system, fields_of(row.system.sheet)
    known = (*sheet, *STATS, ACTIONS, COUNTERS, *DESCRIPTIONS)
    stats = {name: text for name, text in row.cells.items() if name in STATS and name not in sheet}
    try:
        if stray := [heading for heading in row.cells if heading not in known]:
            raise unknown("column", stray[0], known)
        Dice.parse(row.cells.get(HP_DICE, "0"))
        fields = Add(row.name, system=system.id).with_sheet(row.cells).fields
        block = replace(read_lists(row.cells, [system]), **parsed(STATS, stats))
    except Refused as error:
        raise error if isinstance(error, Broken) else faulty(system, row.bestiary, f"{row.name}: {error}") from None
    return SheetTemplate(row.name, system.id, fields, block)


class Monsters:
    """A system's monsters, as a table's options leave them."""

    def __init__(self, table: Table, system: AnySystem) -> None:
        self.table, self.system = table, system
        self.bestiaries: list[Bestiary] = in_force(system, table.options.get(system.id) or system.options())

    def find(self, name: str) -> MonsterRow | None:
        return find_monster(self.system, self.bestiaries, name)

    def in_any_bestiary(self, name: str) -> MonsterRow | None:
        return find_monster(self.system, list(self.system.bestiaries), name)

    def rows(self) -> list[MonsterRow]:
        """Those that no template of the campaign's own stands in front of."""
        rows = (row for each in self.bestiaries for row in rows_of(self.system, each))
        return [row for row in rows if row.name.casefold() not in self.table.templates]

    def names(self) -> list[str]:
        """All that `add` can start from, the campaign's own first."""
        return [*(each.name for each in self.table.templates.values()), *(row.name for row in self.rows())]

    def suggestion(self, name: str) -> Misspelt | None:
        """What may have been meant by a name that nothing has."""
        names, words = self.names(), set(map(squashed, name.split()))
        meant = [each for each in names if words <= set(map(squashed, each.split()))]
        elsewhere = self.in_any_bestiary(name)
        if not (meant or elsewhere):
            meant = list(filter(None, [nearest(name, names, 0.75)]))
        some = [*map(quoted, meant[:MOST_SUGGESTIONS]), *["another such"] * (len(meant) > MOST_SUGGESTIONS)]
        said = [f"Did you mean {listed(some, 'or')}?"] * bool(meant)
        if not elsewhere:
            return Misspelt(*said) if said else None
        said.append(f"The {elsewhere.bestiary.name} bestiary has one.")
        return Misspelt(" ".join(said), advice=f"For that, give {Arg(elsewhere.full_name, 'like')}.")

    def unknown(self, name: str) -> Invalid:
        if not self.bestiaries:
            return unknown("template", name, self.names())
        lacking = f"The {listed(each.name for each in self.bestiaries)} bestiary has no {quoted(name)}."
        return meant.prefixed(lacking) if (meant := self.suggestion(name)) else Invalid(lacking)
