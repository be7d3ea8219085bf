"""What came of the last rest or days, character by character and day by day."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile
from math import inf
from typing import NamedTuple

from msgspec.structs import replace
from starlette.requests import Request

from bloodied import Card, Entry, TableView
from bloodied.campaign.reports.day_summaries import Day, accounts
from bloodied.campaign.reports.history import Played, in_force
from bloodied.engine.reports import Report, Standing
from bloodied.web.live import Moment, Parts
from bloodied.web.log.lead_words import command_words
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, at_this_moment

routes = Routes()
ENTRIES_SEARCHED = 100
FOES_SHOWN = 20


class Account(NamedTuple):
    """`remarks` are what was said of the creature as the time began, such as why it was passed over."""

    card: Card
    remarks: list[str]
    days: list[Day]
    before: Standing | None
    after: Standing | None


class Stretch(NamedTuple):
    """The time that passed last, up to now. It takes in all that was done while it was stopped."""

    first: int
    title: str
    began: int
    remarks: list[str]
    party: list[Account]
    foes: list[Account]


def _last_stretch(latest_first: Iterable[Played]) -> list[Played]:
    """In order. It is empty if a turn has been taken since, as a new fight makes it old news."""
    stretch: list[Played] = []
    for played in latest_first:
        record = played.record
        if stretch and not record.stopped:
            break
        if not record.stopped and any(line.verb == "next" for line in record.lines):
            return []
        if stretch or record.stopped or record.elapsed or record.lines[-1].verb == "abandon":
            stretch.append(played)
    return stretch[::-1]


def _remarks(reports: Iterable[Report], who: str) -> list[str]:
    return [note.text for it in reports if it.who == who and not (it.after or it.question) for note in it.notes]


def _began(opening: Played, latest_first: Sequence[Entry], now: int) -> int:
    """Its entry has the clock as it was then. Each later correction of what came before it may have moved that."""
    revisions = {each.number: each.revision for each in latest_first if each.revision}

    def place(number: int) -> tuple[float, ...]:
        """Where that entry's command is played, or the one that it corrects."""
        if not (revision := revisions.get(number)):
            return number, inf
        target = place(revision.target)
        return (*target[:-1], number, inf) if revision.action == "insert" else target

    began, after = opening.entry.clock, now
    for entry in latest_first:
        if entry.number > opening.entry.number and (entry.record or entry.revision) and not entry.undone:
            if entry.revision and place(entry.number) < place(opening.number):
                began += after - entry.clock
            after = entry.clock
    return min(began, now)


def _summed_up(stretch: Sequence[Played], title: str, began: int, view: TableView) -> Stretch:
    opening = stretch[0]
    steps: dict[str, list[Report]] = {}
    for report in (each for played in stretch for each in played.reports if each.before and each.after):
        steps.setdefault(report.who, []).append(report)
    # The table's last words say how much time passed and why it stopped, which later entries have overtaken.
    said = list(dropwhile(lambda report: not report.who, reversed(opening.reports)))[::-1]

    resting = {id for arg in opening.record.lines[-1].args for id in arg.ids}

    def account(card: Card) -> Account:
        own = steps.get(card.id, [])
        days = [day for each in accounts(own, began).values() for day in each]
        ends = (own[0].before, own[-1].after) if own else (None, None)
        left_out = card.player and resting and card.id not in resting
        return Account(card, ["Took no part."] if left_out else _remarks(said, card.id), days, *ends)

    party = [account(card) for card in view.creatures if card.player]
    foes = [account(card) for card in view.creatures if not card.player and card.id in steps][:FOES_SHOWN]
    # A correction retells only the creatures' parts, so the table's own words may no longer be true.
    remarks = _remarks(said, "") if opening.reports is opening.entry.reports else []
    return Stretch(opening.entry.number, title, began, remarks, party, [it for it in foes if it.days])


def _latest(moment: Moment) -> str:
    entries = [logged.entry for logged in moment.campaign.log_reader.newest(ENTRIES_SEARCHED)]
    commands = [played for played in in_force(entries) if played.record.lines]  # One that is struck out has none.
    if not (stretch := _last_stretch(commands)):
        return macro("party_accounts", "latest", None, moment.view)
    opening, view, systems = stretch[0], moment.view, moment.systems
    title = command_words(replace(opening.record, lines=opening.record.lines[-1:]), systems, opening.reports)
    summary = _summed_up(stretch, title, _began(opening, entries, view.clock), view)
    return macro("party_accounts", "latest", summary, view)


@routes.add("GET", "/party/latest")
async def latest(request: Request) -> str:
    return await at_this_moment(request, _latest)


def parts(moment: Moment) -> Parts:
    """A year of days is too much to sum up after every command, so the page fetches the account when this changes."""
    return Parts(version=macro("party_accounts", "version", moment.campaign.version))
