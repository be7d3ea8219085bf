"""The dialog that explains one entry in full, with what later corrections have made of it."""

from collections.abc import Iterator, Sequence

from starlette.requests import Request

from bloodied.campaign.log_reader import Logged
from bloodied.engine.reports import Report
from bloodied.kit import Whole
from bloodied.web.live import Moment
from bloodied.web.log.lead_words import Systems, command_words
from bloodied.web.log.rows import first_words, words_of
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, at_this_moment

routes = Routes()
ENTRY_NUMBER = Whole(least=1, most=10**12)


def _remarks(logged: Logged, systems: Systems) -> Iterator[tuple[int, str, Sequence[Report]]]:
    number = logged.entry.number
    for by, revision in logged.corrections:
        said, words = [], revision.in_words or command_words(revision.record, systems)
        retold = revision.retold.get(number, ()) if number in revision.changed else ()
        if revision.target == number and revision.action != "answer":
            did = {"amend": f"changed this to “{words}”.", "insert": f"put “{words}” before this."}
            said.append(did.get(revision.action, "struck this out."))
        elif by != number:
            said.append(f"{'settled' if revision.action == 'answer' else 'corrected'} entry {revision.target}.")
        if number in revision.refused:
            said.append(f"This no longer applies. {revision.refused[number]}")
        said += [f"No longer needed: {throw.in_words()}." for throw in revision.void if throw.entry == number]
        yield by, " ".join([*said, *["This then went as follows."] * bool(retold)]), retold


def _whole(moment: Moment, number: int) -> str:
    logged = moment.campaign.log_reader.at(number)
    entry = logged.entry
    # An undo's one report, and a correction's first, say what the line does.
    reports = entry.reports if entry.record else entry.reports[1:]
    remarks = list(_remarks(logged, moment.systems))
    return macro("entries", "whole", logged, words_of(moment, logged), first_words(moment, logged), reports, remarks)


@routes.add("GET", "/entry")
async def whole(request: Request) -> str:
    number = ENTRY_NUMBER.parse(request.query_params.get("number", ""))
    return await at_this_moment(request, lambda moment: _whole(moment, number))
