"""A creature's controls under their headings, for the page and for the dialog that edits several."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bloodied.engine.creature import Creature
from bloodied.kit import DEFENCES, ESSENTIAL
from bloodied.kit.fields import given_in_words
from bloodied.table.commands import SETTINGS
from bloodied.table.table import Table
from bloodied.web.forms.controls import Control, Offered, controls_for, field_control, in_common, offered_for
from bloodied.web.forms.verb_forms import Form, grouped
from bloodied.web.pages.creature.subjects import NAME, Figures, Subject, of_creature

STANDING, OTHER, SHEET = "As things stand", "Other figures", "Sheet"
BESIDE_THE_NAME = ("player", "minion")


class Layout(NamedTuple):
    """`top` are those that the page places by name."""

    top: dict[str, Control]
    essentials: list[Control]
    defences: list[Control]
    standing: list[Control]
    folds: dict[str, list[Control]]


def _heading(figures: Figures, key: str) -> str:
    if key in figures.stored:
        return STANDING
    return ESSENTIAL if key in BESIDE_THE_NAME else figures.fields[key].group or OTHER


def controls_of(figures: Figures, offered: Offered) -> list[Control]:
    """None is `required`, or it would be sent even if it was left alone."""
    made = controls_for(figures.fields, figures.texts, offered)
    return [each._replace(group=_heading(figures, each.name), required=False) for each in made]


def _shared(members: Sequence[Figures], offered: Mapping[str, Offered]) -> list[Control]:
    """`offered` is by system. Where two systems use one key for different things, it is left out."""
    unlike = {(each.system.id, *each.texts.items()): each for each in members}.values()
    blanks = [controls_of(it._replace(texts={}), offered[id]) for id, it in {it.system.id: it for it in unlike}.items()]
    shapes = [{(it.name, it.label, repr(it.choices), repr(it.new_row)) for it in each} for each in blanks]
    alike = {name for name, *_ in set.intersection(*shapes)}
    each_ones = [[it for it in controls_of(each, offered[each.system.id]) if it.name in alike] for each in unlike]
    return in_common(each_ones, blanks[0])


def layout_of(subject: Subject, offered: Offered) -> Layout:
    controls = _shared(subject.members, {subject.first.system.id: offered})
    top = {each.name: each for each in controls if each.name in BESIDE_THE_NAME}
    top |= {field.name: field_control(field, text)._replace(required=False) for field, text in subject.own.items()}
    groups = grouped(each for each in controls if each.name not in top)
    return Layout(top, groups.pop(""), groups.pop(DEFENCES, []), groups.pop(STANDING, []), groups)


def summaries(figures: Figures, texts: Mapping[str, str]) -> dict[str, str]:
    """By heading, what is not at its default."""
    said: dict[str, list[str]] = {}
    for key, field in figures.fields.items():
        items, text = said.setdefault(_heading(figures, key), []), texts.get(key, "")
        is_nothing = key in figures.stored and text in ("0", "no", "none") and key != "hp"
        if text and text != field.show(field.default) and not is_nothing:
            items.append(given_in_words(field, text))
    return {heading: " · ".join(items) for heading, items in said.items()}


def form_for_several(table: Table, creatures: Sequence[Creature]) -> Form:
    """What players see is what is most often changed for several, so it comes first, and is open."""
    offered = {each.system_id: offered_for(table, each) for each in creatures}
    controls = _shared(list(map(of_creature, creatures)), offered)
    has_a_marker, seen = any(each.is_marker for each in creatures), SETTINGS["hidden"].group
    groups = {"": [field_control(NAME, creatures[0].name)._replace(required=False)] * (len(creatures) == 1)}
    for each in sorted(controls, key=lambda it: (it.group != STANDING, it.group != ESSENTIAL)):
        heading = "" if has_a_marker or each.group == seen else SHEET if each.group == ESSENTIAL else each.group
        groups.setdefault(heading, []).append(each)
    about = "Only what you change here is changed, for each of them." * (len(creatures) > 1)
    return Form("set", "Save", about, groups)
