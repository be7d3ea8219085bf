"""The creature page's addresses."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup
from starlette.requests import Request

from bloodied import Campaign
from bloodied.campaign.bestiary.search import bestiary_at
from bloodied.engine.registry import installed, system_named
from bloodied.errors import FileProblem, Invalid, Refused
from bloodied.language.line import Line
from bloodied.language.monsters import Monsters
from bloodied.language.wording import plain_message
from bloodied.table.table import Table
from bloodied.web.forms.filled_forms import in_plain_words
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.pages.creature.drafts import Draft, readers
from bloodied.web.pages.creature.groups import STANDING, controls_of, form_for_several, layout_of, summaries
from bloodied.web.pages.creature.preview import offered_to, picture_of
from bloodied.web.pages.creature.rows import BLANKS, action_row, counter_row, held_by_all
from bloodied.web.pages.creature.saving import lines_for, removal
from bloodied.web.pages.creature.subjects import Subject, subject_of
from bloodied.web.rendering import macro
from bloodied.web.request_ids import counts_once, done
from bloodied.web.requests import Routes, at_this_moment, body_of, ids_in, in_thread, table_of

routes = Routes()
MOST_FOUND = 40


def _form(campaign: Campaign, table: Table, subject: Subject, query: Query) -> str:
    offered, systems = offered_to(campaign, table, subject), readers(table, subject)
    by_system, lists = {subject.first.system.id: offered}, [each.stats for each in subject.members]
    return macro(
        "creature_form",
        "form",
        subject=subject,
        query=dict(query),
        layout=layout_of(subject, offered),
        summaries=summaries(subject.first, subject.texts),
        systems=installed()[0] if subject.is_new and not subject.like else [],
        actions=[action_row(each, systems, by_system) for each in held_by_all(it.actions for it in lists)],
        blanks={name: action_row(each, systems, by_system) for name, each in BLANKS.items()},
        counters=[counter_row(each) for each in held_by_all(it.counters for it in lists)],
        blank_counter=counter_row(None),
        hp=Markup(macro("creature_preview", "hp", picture_of(campaign, subject, Draft({})))),
        templates=[each.name.lower() for each in table.templates.values()],
        # With no bestiary, the templates are all that Prepare can list.
        keeps=subject.is_new and "in" in query and not (subject.like or subject.first.system.bestiaries),
    )


def _preview(campaign: Campaign, subject: Subject, draft: Draft) -> Parts:
    picture = picture_of(campaign, subject, draft)
    parts = Parts(
        hp=macro("creature_preview", "hp", picture),
        picture=macro("creature_preview", "picture", picture.card, picture.texts, picture.faults),
        trial=macro("creature_preview", "trial", picture.trial),
    )
    for heading, summary in summaries(subject.first, picture.texts).items():
        parts[f"summary-{'-'.join(heading.split())}"] = macro("creature_form", "summary", heading, summary)
    if subject.creature:  # So that the boxes which are left alone follow the fight.
        controls = controls_of(subject.first, offered_to(campaign, campaign.table(), subject))
        parts["standing"] = macro("creature_form", "standing", [it for it in controls if it.group == STANDING])
    return parts


def _values(moment: Moment, viewer: Viewer, query: Query) -> dict[str, Any]:
    if not moment.table:
        return {"subject": None, "card": moment.view.by_id.get(query.get("id", "")), "why": moment.why_unplayable}
    try:
        subject = subject_of(moment.table, query)
    except FileProblem:
        raise
    except Refused as error:
        return {"subject": None, "card": moment.view.by_id.get(query.get("id", "")), "why": plain_message(error)}
    form = Markup(_form(moment.campaign, moment.table, subject, query))
    return {"subject": subject, "form": form, "shown": _preview(moment.campaign, subject, Draft({}))}


def _draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    """Only a sign that something has happened, on which the page asks for its preview again."""
    return Parts(version=macro("creature_preview", "version", moment.campaign.version))


PAGE = Page("creature", _draw, _values)


@routes.add("GET", "/creature-form")
async def form(request: Request) -> str:
    """The form alone, for when another system or template is chosen."""

    def drawn(moment: Moment) -> str:
        table = moment.campaign.table()
        return _form(moment.campaign, table, subject_of(table, request.query_params), request.query_params)

    with in_plain_words(()):
        return await at_this_moment(request, drawn)


@routes.add("POST", "/creature-preview", only_looks=True)
async def preview(request: Request) -> dict[str, Any]:
    draft = await body_of(request, Draft)

    def drawn(moment: Moment) -> Parts:
        return _preview(moment.campaign, subject_of(moment.campaign.table(), draft.query), draft)

    with in_plain_words(()):
        return {"parts": dict(await at_this_moment(request, drawn))}


def _enter(campaign: Campaign, draft: Draft, id: str | None, make: Callable[[Subject], list[Line]]) -> dict[str, Any]:
    with in_plain_words(()):
        subject = subject_of(campaign.table(), draft.query)
        with in_plain_words(subject.fields.values()):
            return done(campaign, campaign.do_together(lines, id=id)) if (lines := make(subject)) else {}


@routes.posted("/creature-save", Draft)
@counts_once()
def save(campaign: Campaign, draft: Draft, id: str | None) -> dict[str, Any]:
    return _enter(campaign, draft, id, lambda subject: lines_for(campaign, subject, draft))


@routes.posted("/creature-remove", Draft)
@counts_once()
def remove(campaign: Campaign, draft: Draft, id: str | None) -> dict[str, Any]:
    return _enter(campaign, draft, id, lambda subject: [removal(subject)])


def _found(table: Table, words: str) -> str:
    try:
        found = bestiary_at(table, words)
    except Invalid as error:
        return macro("creature_dialogs", "found", [], 0, plain_message(error) if words else "")
    found = found if words else sorted(found, key=lambda each: bool(each.bestiary))
    in_force = {"", *(each.name for each in Monsters(table, system_named(table.scene.system_id)).bestiaries)}
    named = [(it.name if it.bestiary in in_force else f"{it.name} {it.bestiary}", it) for it in found[:MOST_FOUND]]
    return macro("creature_dialogs", "found", named, len(found))


@routes.add("GET", "/creature-templates")
async def templates(request: Request) -> str:
    table = await table_of(request)
    return macro("creature_dialogs", "templates", Markup(await in_thread(_found, table, "")))


@routes.add("POST", "/creature-templates", only_looks=True)
async def search(request: Request) -> dict[str, Any]:
    words = (await body_of(request, dict[str, str])).get("words", "")
    table = await table_of(request)
    return {"parts": {"templates-found": await in_thread(_found, table, words.strip())}}


@routes.add("GET", "/edit")
async def edit(request: Request) -> str:
    table = await table_of(request)
    if not (creatures := targets_of(table, ids_in(request))):
        raise Invalid("Choose a creature first.")
    return macro("creature_dialogs", "several", await in_thread(form_for_several, table, creatures), creatures)
