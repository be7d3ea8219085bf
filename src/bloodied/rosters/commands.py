"""A row as the command that would add it."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.registry import AnySystem
from bloodied.errors import Invalid
from bloodied.kit.fields import fields_of
from bloodied.language.action_lists import still_used
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.rosters.columns import CURRENT
from bloodied.rosters.converted import Converted
from bloodied.rosters.exporting import is_as_new, standing_cells
from bloodied.rosters.reimporting import afresh, arrives_whole, as_edited
from bloodied.rosters.standing import keep_dying, standing
from bloodied.table.play import Play
from bloodied.table.saved_state import COLUMN, INITIATIVE, LISTS, packed, unpacked, with_anchors, with_casters
from bloodied.table.verbs.bestiary import trial
from bloodied.table.verbs.roster import Add


def _line(verb: str, name: str, keys: Mapping[str, str]) -> Line:
    return Line((Arg(verb), Arg(name, literal=True), *(Arg(text, key) for key, text in keys.items() if text)))


def _bound(binder: Binder, system: AnySystem, fields: Mapping[str, str]) -> Add:
    add = binder.bind(_line("add", "it", {**fields, "system": system.id, "like": "none"})).command
    assert isinstance(add, Add)
    return add


def _place_keys(count: str, row: Converted) -> dict[str, str]:
    """Numbers that went on from those at the table would add them all again at each import."""
    return {"count": count, "from": count and "1", INITIATIVE: "" if row.initiative is None else str(row.initiative)}


def _sheet_keys(row: Converted) -> dict[str, str]:
    return row.fields | {LISTS: packed(row.stats) if row.stats.actions_and_counters else "", "system": row.system.id}


def template_line(name: str, row: Converted) -> Line:
    return _line("template", name, _sheet_keys(row))


def add_line(play: Play, binder: Binder, name: str, count: str, row: Converted) -> tuple[Line, dict[str, str]]:
    """The command, and the facts that it sets."""
    now = {}
    if row.current:
        keep_dying(row)
        add = _bound(binder, row.system, row.fields)
        now = standing(play, row, trial(play, add), bool(add.hp_dice))
    more = {"now": ",".join(f"{fact}:{text}" for fact, text in now.items()), "like": "none"}
    return _line("add", name, _sheet_keys(row) | _place_keys(count, row) | more), now


def saved_line(name: str, count: str, row: Converted, saved: Creature) -> Line:
    """The command for a creature that is given whole."""
    saved = replace(saved, stats=row.stats, used=still_used(saved.used, row.stats))
    kept = {key: text for key, text in row.fields.items() if key not in fields_of(saved.system.sheet)}
    return _line("add", name, kept | _place_keys(count, row) | {COLUMN: packed(saved)})


def as_exported(play: Play, binder: Binder, row: Converted, saved: Creature, blanks: Mapping[str, str]) -> Creature:
    """The creature of a row's saved state, with any cell that was edited. `blanks` has each of the roster's columns."""
    row.used.update([COLUMN, *standing_cells(saved)])
    if not arrives_whole(saved, row.given):
        return as_edited(play, saved, row.fields, {**blanks, **row.given})
    if (add := _bound(binder, saved.system, row.fields)).hp_dice:
        raise Invalid(f"To roll its HP, clear its {COLUMN}.")
    if not is_as_new(saved):
        row.left_out.append(f"its injuries and effects: its {CURRENT} cells are blank")
    return afresh(saved, trial(play, add))


def with_ids(line: Line, ids: Mapping[str, str], leave_out: Callable[[str, str], None]) -> Line:
    """Gives ids to the endings that wait for a creature's turn or concentration, which an export has as names."""
    if line.args[-1].key != COLUMN:
        return line

    def pointed(if_missing: str, who: str) -> str:
        if who and who not in ids:
            leave_out(line.args[1].text, f"an ending {if_missing.format(who)}")
        return ids.get(who, "")

    saved = with_anchors(unpacked(line.args[-1].text), partial(pointed, "on {}'s turn: it comes on its own instead"))
    saved = with_casters(saved, partial(pointed, "with {}'s concentration: it will not come"))
    return Line((*line.args[:-1], Arg(packed(saved), COLUMN)))
