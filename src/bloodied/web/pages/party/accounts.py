"""What came of the last rest or days, character by character and day by day."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple

from msgspec.structs import replace
from starlette.requests import Request

from bloodied import Card, TableView
from bloodied.campaign.reports.day_summaries import Day, accounts
from bloodied.campaign.reports.history import Played, in_force
from bloodied.engine.reports import Report, Standing
from bloodied.web.entry_words import command_words
from bloodied.web.live import Moment, Parts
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


def _summed_up(stretch: Sequence[Played], title: str, view: TableView) -> Stretch:
    opening, began = stretch[0], min(stretch[0].entry.clock, view.clock)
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
    entries = (logged.entry for logged in moment.campaign.log_reader.newest(ENTRIES_SEARCHED))
    commands = [played for played in in_force(entries) if played.record.lines]  # One that is struck out has none.
    systems, stretch = moment.table.systems if moment.table else [], _last_stretch(commands)

    def title(played: Played) -> str:
        return command_words(replace(played.record, lines=played.record.lines[-1:]), systems, played.reports)

    summary = _summed_up(stretch, title(stretch[0]), moment.view) if stretch else None
    since = commands[0] if commands and not (stretch and commands[0] is stretch[-1]) else None
    return macro("party_accounts", "latest", summary, since, since and title(since), moment.view)


@routes.add("GET", "/party/latest")
async def latest(request: Request) -> str:
    return await at_this_moment(request, _latest)


def parts(moment: Moment) -> Parts:
    """A year of days is too much to sum up after every command, so the page fetches the account when this changes."""
    return Parts(version=macro("party_accounts", "version", moment.campaign.version))
