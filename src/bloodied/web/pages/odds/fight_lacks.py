"""What each creature must be given before a fight has odds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from bloodied.engine.stat_blocks import StatBlock
from bloodied.engine.strikes import armor_class
from bloodied.table.table import PreparedEncounter, Table
from bloodied.table.tactics import fitness_of
from bloodied.web.pages.prepare.foe_kinds import figures_of, kinds_of
from bloodied.web.rendering import address


class Lack(NamedTuple):
    """`page` is the address of the form that has the `field`."""

    name: str
    field: Literal["actions", "ac"]
    page: str


class _Fighter(NamedTuple):
    name: str
    player: bool
    stats: StatBlock
    ac: int | None
    page: str


def _fighters(table: Table, encounter: PreparedEncounter | None) -> Iterator[_Fighter]:
    for it in table.creatures.values():
        if not (it.dead or it.is_marker) and (it.player or not encounter):
            ac = armor_class(it.stats.ac, fitness_of(it).own_ac)
            yield _Fighter(it.name, it.player, it.stats, ac, address("creature", id=it.id))
    if encounter:
        for kind in kinds_of(encounter):
            figures, page = figures_of(table, kind.model), address("creature", who=kind.name, **{"in": encounter.name})
            yield _Fighter(kind.name, False, kind.model.stats, figures.ac if figures else None, page)


def lacks_of(table: Table, encounter: PreparedEncounter | None) -> Iterator[Lack]:
    """An AC is needed only where the other side rolls to hit."""
    fighters = list(_fighters(table, encounter))
    attacks = [[it for it in each.stats.actions if it.times and not it.heals] for each in fighters]
    own = list(zip(fighters, attacks, strict=True))
    rolled_against = {not each.player for each, its in own if any(it.to_hit is not None for it in its)}
    for each, its in own:
        if not its and each.stats.aim != "none":
            yield Lack(each.name, "actions", each.page)
        if each.ac is None and each.player in rolled_against:
            yield Lack(each.name, "ac", each.page)
