"""What a change of the options does to the sheets of templates, prepared creatures and those at the table."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bloodied import Campaign
from bloodied.engine.registry import system_named
from bloodied.errors import Refused, listed
from bloodied.kit import FromOptions, changed_fields
from bloodied.kit.fields import fields_of
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming
from bloodied.table.table import Scene, Table

MOST_NAMED = 6


class SheetInUse(NamedTuple):
    """`change` are the first words of a command that changes its fields."""

    who: str
    system_id: str
    fields: tuple[tuple[str, str], ...]
    change: tuple[Arg, ...]


def _sheets(table: Table) -> Iterator[SheetInUse]:
    """Dead foes are left out, as they may be many and are done with."""
    for it in table.templates.values():
        change = Arg("template"), Arg(it.name, literal=True), Arg(it.name, "like", literal=True)
        yield SheetInUse(f"the template {it.name}", it.system_id, it.fields, change)
    for encounter in table.prepared.values():
        for it in encounter.creatures:
            change = Arg("set"), Arg(it.name, literal=True), Arg(encounter.name, "in")
            yield SheetInUse(f"{it.stem or it.name} in {encounter.name}", it.system_id, it.fields, change)
    for each in table.creatures.values():
        if not each.is_marker and (each.player or not each.dead):
            fields = tuple(changed_fields(each.state.sheet).items())
            yield SheetInUse(each.name, each.system_id, fields, (Arg("set"), naming([each])))


def renaming(before: Table, after: Table, new_names: Mapping[str, str]) -> Iterator[Line]:
    """The commands that give the new name to each field whose word the options no longer offer."""
    for sheet in _sheets(before):
        system = system_named(sheet.system_id)
        for name, text in sheet.fields:
            field, word = fields_of(system.sheet).get(name), text.lower()
            if field and word in new_names and isinstance(offers := field.kind.offers, FromOptions):
                old, new = (set(offers.words(it.options.get(system.id) or system.options())) for it in (before, after))
                if word in old - new:
                    yield Line((*sheet.change, Arg(new_names[word], name)))


def _works(campaign: Campaign, table: Table, system_id: str, fields: tuple[tuple[str, str], ...]) -> bool:
    add = Line((Arg("add"), Arg("Creature"), Arg("none", "like"), *(Arg(text, name) for name, text in fields)))
    try:
        campaign.try_together(Table(Scene(system_id, table.scene.rulings), table.options), [add])
    except Refused:
        return False
    return True


def refuse_if_any_breaks(campaign: Campaign, before: Table, after: Table) -> None:
    """A sheet is broken if it made a creature under the options before, and makes none under those after."""
    users: dict[tuple[str, tuple[tuple[str, str], ...]], list[str]] = {}
    for each in _sheets(after):
        if before.options.get(each.system_id) != after.options.get(each.system_id):
            users.setdefault((each.system_id, each.fields), []).append(each.who)
    broken = [it for it in users if not _works(campaign, after, *it) and _works(campaign, before, *it)]
    if names := list(dict.fromkeys(who for sheet in broken for who in users[sheet])):
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"] * (len(names) > MOST_NAMED)
        raise Refused(
            f"Nothing is saved, since what this takes away is used by {listed(names)}. Edit those sheets first."
        )
