"""Fixing an entry: changing it, striking it out, putting a forgotten one before it, or taking back a correction."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from msgspec.structs import replace
from starlette.requests import Request

from bloodied import Campaign, Entry
from bloodied.campaign.command_methods import correction
from bloodied.campaign.log_reader import Logged
from bloodied.errors import FileProblem, Refused
from bloodied.kit import Whole
from bloodied.language.help import usage_for
from bloodied.language.line import Arg, Line
from bloodied.language.wording import line_in_words
from bloodied.table.table import Table
from bloodied.web.forms.confirming import previewed
from bloodied.web.forms.filled_forms import Filled, amount_field, fields_of_form, in_plain_words
from bloodied.web.forms.verb_forms import leader, targets_of
from bloodied.web.live import Moment, Query
from bloodied.web.log.rows import words_of
from bloodied.web.pages.creature.drafts import Row
from bloodied.web.pages.history import past_actions
from bloodied.web.pages.history.correction_forms import editor_for, for_others
from bloodied.web.pages.history.entries import ENTRY_NUMBER
from bloodied.web.pages.history.past_commands import Past, line_now, read_back
from bloodied.web.rendering import macro
from bloodied.web.request_ids import gms_id
from bloodied.web.requests import Routes, at_this_moment

routes = Routes()


class Wanted(Filled, kw_only=True):
    """`part` counts among the entry's commands. `confirm` is the fingerprint of the preview that the GM has read."""

    entry: str
    action: Literal["amend", "strike", "insert", "take-back"]
    verb: str = ""
    part: int = 0
    text: str | None = None
    """A typed command, in place of the form's."""
    row: Row | None = None
    """The action that it gives, in place of the form's values."""
    confirm: str = ""


def _with_its_faces(line: Line, entry: Entry) -> Line:
    """A roll that was left to the program is given the faces that it came to."""
    given = [throw for throw in entry.throws if throw.given and throw.face]
    if line.verb != "roll" or str(line.args[-1]).lower() != "auto" or len({each.who for each in given}) != 1:
        return line
    return Line((*line.args[:-1], Arg(",".join(str(each.face) for each in given))))


def _versions(logged: Logged) -> list[Sequence[Line]]:
    """Its commands as they were entered, and then as each correction left them."""
    entry = logged.entry
    first = entry.record or (entry.revision and entry.revision.record)
    entered = [_with_its_faces(line, entry) for line in first.lines] if first else []
    return [entered, *(revision.record.lines for _, revision in logged.rewrites)]


def _commands(logged: Logged) -> Sequence[Line]:
    """As they read now, or for an entry that is struck out, as they last did."""
    return next((each for each in reversed(_versions(logged)) if each), ())


def _fixable(campaign: Campaign, number: int) -> Logged:
    logged = campaign.log_reader.at(number)
    if logged.entry.undone or logged.entry.target:
        raise Refused(
            f"Entry {number} is {'undone' if logged.entry.undone else 'an undo or a redo'}: nothing is left to fix."
        )
    return logged


def _before_correction(campaign: Campaign, logged: Logged) -> tuple[int, Sequence[Line] | None]:
    """The entry that it corrected, and how that read until then. None if it has been corrected again since."""
    if logged.record or not logged.entry.revision:
        raise Refused(f"Entry {logged.entry.number} is not a correction.")
    target = campaign.log_reader.at(logged.entry.revision.target)
    is_latest = target.rewrites[-1][0] == logged.entry.number
    return target.entry.number, _versions(target)[-2] if is_latest else None


def _part(logged: Logged, part: int) -> Line:
    lines = _commands(logged)
    if not 0 <= part < len(lines):
        raise Refused(f"Entry {logged.entry.number} has been changed meanwhile. Close this and open it again.")
    return lines[part]


def _chosen(table: Table, past: Past | None, is_new: bool, query: Query) -> Past:
    """What to make controls for: the entry's own command, but for the creatures and the verb that have been chosen."""
    ids = query["ids"].split() if "ids" in query else [*(past.ids if past else ())][: 1 if is_new else None]
    ids = (
        ids or [each.id for each in table.creatures.values() if not each.is_marker and (is_new or "verb" in query)][:1]
    )
    verb = query.get("verb") or ("damage" if is_new or not past else past.verb)
    creature = leader(targets_of(table, ids), verb)
    system = creature.system if creature else None
    if not usage_for(verb, system):
        verb = "damage" if usage_for("damage", system) else "add"
    if is_new or not past:
        return Past(verb, ids)
    if verb == past.verb:
        return for_others(table, past, ids)
    was, now = (usage and amount_field(usage) for usage in (usage_for(it, system) for it in (past.verb, verb)))
    # Damage that was meant for healing, or the other way about, keeps its amount.
    return Past(verb, ids, {now.name: past.texts.get(was.name, "").partition(" ")[0]} if was and now else {})


def _dialog(moment: Moment, query: Query) -> str:
    campaign, number = moment.campaign, ENTRY_NUMBER.parse(query.get("entry", ""))
    logged, systems = _fixable(campaign, number), campaign.table().systems
    words = words_of(moment, logged)
    if not logged.record:
        target, lines = _before_correction(campaign, logged)
        return macro("corrections", "take_back", logged, words, target, lines is not None, bool(lines))
    action = query.get("action") if query.get("action") in ("strike", "insert") else "amend"
    part, table = Whole(least=0).parse(query.get("part", "0")), campaign.log_reader.table_before(number)
    line, past = _part(logged, part), None
    with suppress(Refused):  # It can then still be typed, or replaced.
        past = read_back(table, line)
    editor = None if action == "strike" else editor_for(table, _chosen(table, past, action == "insert", query))
    names = {id: each.name for id, each in table.creatures.items()}
    parts = [line_in_words(each, systems, names) for each in _commands(logged)] if action == "amend" else []
    is_changed = action != "amend" or logged.is_struck or "verb" in query
    typed = str(line) if action == "amend" else ""
    row = past_actions.row_for(table, line) if action == "amend" and editor and editor.past.verb == "action" else None
    return macro("corrections", "fix", logged, words, action, editor, row, parts, part, typed, is_changed)


@routes.add("GET", "/correct")
async def dialog(request: Request) -> str:
    return await at_this_moment(request, lambda moment: _dialog(moment, request.query_params))


def _as_kept(line: Line) -> Line:
    """One of several targets may be passed over, as in any replay."""
    return Line(tuple(replace(arg, group=len(arg.ids) > 1) for arg in line.args))


def _new_line(campaign: Campaign, logged: Logged, wanted: Wanted) -> Line:
    if wanted.text is not None:
        return Line.parse(wanted.text)
    table, past = campaign.log_reader.table_before(logged.entry.number), Past(wanted.verb)
    with suppress(Refused):
        if wanted.action == "amend" and (was := read_back(table, _part(logged, wanted.part))).verb == wanted.verb:
            past = was
    with in_plain_words(fields_of_form(table, wanted)):
        if wanted.row:
            return past_actions.line_with(table, _part(logged, wanted.part), past, wanted.targets, wanted.row)
        return line_now(table, past, wanted)


def _correction(campaign: Campaign, wanted: Wanted) -> tuple[Line, Sequence[Line]]:
    """The `amend`, `strike` or `insert`, and any further commands of the amended entry."""
    number = ENTRY_NUMBER.parse(wanted.entry)
    logged, lines = _fixable(campaign, number), list[Line]()
    if wanted.action == "take-back":
        number, earlier = _before_correction(campaign, logged)
        if earlier is None:
            raise Refused(f"Entry {number} has been corrected again, so this correction no longer counts.")
        lines = list(map(_as_kept, earlier))
    elif not logged.record:
        raise Refused(f"Entry {number} is a correction, which can only be taken back.")
    elif wanted.action == "insert":
        return correction("insert", number, _new_line(campaign, logged, wanted)), ()
    elif wanted.action == "amend":
        _part(logged, wanted.part)
        lines = list(map(_as_kept, _commands(logged)))
        lines[wanted.part] = _new_line(campaign, logged, wanted)
    return correction("amend", number, lines[0]) if lines else correction("strike", number), lines[1:]


def _correct(campaign: Campaign, wanted: Wanted) -> dict[str, Any]:
    id = gms_id(wanted.id) if wanted.confirm else None
    if id and campaign.entry_for(id):
        return {}
    with campaign.unchanging():
        line, then = _correction(campaign, wanted)

    def change(seen: str) -> Entry:
        return campaign.correct(line, then=then, id=id if seen else None, dry_run=not seen, previewed=seen)

    with in_plain_words(()):
        return previewed(change, wanted.confirm, lambda entry: macro("corrections", "preview", entry))


@routes.posted("/correction-preview", Wanted, only_looks=True)
def preview(campaign: Campaign, wanted: Wanted) -> dict[str, Any]:
    try:
        return _correct(campaign, replace(wanted, confirm=""))
    except FileProblem:
        raise
    except Refused as error:
        return {"error": error.cause}


@routes.posted("/correct", Wanted)
def correct(campaign: Campaign, wanted: Wanted) -> dict[str, Any]:
    return _correct(campaign, wanted)
