"""Creatures that are not at the table yet, as a screen tells of them: those who are alike are one kind."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.registry import system_named
from bloodied.engine.strikes import armor_class
from bloodied.errors import Refused
from bloodied.language.monsters import HP_DICE, Monsters
from bloodied.table.play import Play
from bloodied.table.table import Prepared, PreparedEncounter, SheetTemplate, Table
from bloodied.table.verbs.bestiary import trial
from bloodied.table.verbs.preparing import recounted
from bloodied.table.verbs.roster import Add


class Figures(NamedTuple):
    """What one would come in with. If the HP are dice, `hp` is their average."""

    state: Any
    hp: int
    hp_dice: str
    ac: int | None
    defences: tuple[str, ...]


def average_hp(dice: Dice) -> int:
    return max(1, (dice.total([1] * len(dice.sides)) + dice.total(dice.sides)) // 2)


@lru_cache(maxsize=1024)
def _figures(sheet: SheetTemplate, options: Any) -> Figures:
    system, add = system_named(sheet.system_id), Add(sheet.name, system=sheet.system_id).with_sheet(dict(sheet.fields))
    if dice := add.hp_dice:
        add = add.with_sheet(dict(sheet.fields, hp=str(average_hp(dice))))
    state = trial(Play.scratch(Table(options={system.id: options})), add)
    ac = armor_class(sheet.stats.ac, system.exposure(state).ac)
    return Figures(state, state.max_hp, str(dice or ""), ac, system.view(state).defences)


def figures_of(table: Table | None, sheet: SheetTemplate) -> Figures | None:
    """None if the system is missing, or its rules now refuse the sheet."""
    with suppress(Refused):
        if table:
            options = table.options.get(sheet.system_id) or system_named(sheet.system_id).options()
            return _figures(SheetTemplate("", sheet.system_id, sheet.fields, sheet.stats), options)
    return None


class FoeKind(NamedTuple):
    name: str
    members: list[Prepared]

    @property
    def model(self) -> Prepared:
        """Any more of them will be like this one."""
        return self.members[-1]

    def sheet(self, key: str) -> str:
        return dict(self.model.fields).get(key, "")

    def is_like(self, template: SheetTemplate) -> bool:
        mine, its = ((each.system_id, dict(each.fields), each.stats) for each in (self.model, template))
        return mine == its

    def hp_choices(self, table: Table) -> tuple[str, str] | None:
        """The bestiary's figure and dice for its HP, unless it has none, or the GM has given it others."""
        with suppress(Refused):
            monsters = Monsters(table, system_named(self.model.system_id))
            for each in filter(None, (find(self.name) for find in (monsters.find, monsters.in_any_bestiary))):
                choices = each.cells.get("hp", ""), each.cells.get(HP_DICE, "")
                if self.sheet("hp") in choices and Dice.parse(choices[1] or "0").terms:
                    return choices
        return None


def kinds_of(encounter: PreparedEncounter) -> list[FoeKind]:
    kinds: dict[str, FoeKind] = {}
    for each in encounter.creatures:
        name = each.stem or each.name
        kinds.setdefault(name.casefold(), FoeKind(name, [])).members.append(each)
    return list(kinds.values())


def kind_named(encounter: PreparedEncounter, name: str) -> FoeKind | None:
    return next((each for each in kinds_of(encounter) if each.name.casefold() == name.casefold()), None)


def with_count(encounter: PreparedEncounter, kind: FoeKind, count: int) -> PreparedEncounter:
    """As it would be if the count were set."""
    names = {each.name for each in kind.members}
    places = [at for at, each in enumerate(encounter.creatures) if each.name in names]
    return replace(encounter, creatures=tuple(recounted(list(encounter.creatures), places, count)))


def are_hidden(encounter: PreparedEncounter) -> bool:
    return {each.settings.hidden for each in encounter.creatures} == {True}


def are_rolled(table: Table, encounter: PreparedEncounter) -> bool | None:
    """Whether the bestiary's monsters in it roll their HP. It is None if none of them could."""
    rolled = [kind.sheet("hp") == choices[1] for kind in kinds_of(encounter) if (choices := kind.hp_choices(table))]
    return all(rolled) if rolled else None
