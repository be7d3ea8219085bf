"""What the page's address says is to be written: a new creature, one at the table, some prepared, or a template."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from bloodied.engine.creature import Creature, Settings
from bloodied.engine.facts import present_values, settable
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.stat_blocks import StatBlock
from bloodied.errors import Invalid, Refused, no_system, quoted
from bloodied.kit import BaseSheet, changed_fields
from bloodied.kit.fields import Field, fields_of
from bloodied.language.line import Arg
from bloodied.language.preparing import prepared_meant
from bloodied.language.templates import TemplateFinder
from bloodied.table.commands import SETTINGS, STATS
from bloodied.table.table import Prepared, SheetTemplate, Table
from bloodied.table.verbs.roster import Add
from bloodied.web.forms.verb_forms import targets_of
from bloodied.web.live import Query

NAME, COUNT, ROLL_HP = (fields_of(Add)[name] for name in ("name", "count", "roll-hp"))
FOR_A_MARKER = ("hidden", "alias", "note", "initiative-bonus")


class Figures(NamedTuple):
    """One creature's fields, by the keys that a command reaches them by, and the text of those that have a value."""

    name: str
    system: AnySystem
    fields: Mapping[str, Field]
    texts: Mapping[str, str]
    stats: StatBlock
    stored: frozenset[str] = frozenset()
    """The keys of the facts that change in play, such as present HP."""


class Subject(NamedTuple):
    """`members` are several only for those prepared together. `own` are the values of the page's own fields."""

    kind: Literal["new", "new template", "creature", "prepared", "template"]
    members: list[Figures]
    own: Mapping[Field, str]
    encounter: str = ""
    like: str = ""
    hp_dice: str = ""
    creature: Creature | None = None

    @property
    def first(self) -> Figures:
        return self.members[0]

    @property
    def is_new(self) -> bool:
        return self.kind in ("new", "new template")

    @property
    def is_template(self) -> bool:
        return self.kind in ("template", "new template")

    @property
    def fields(self) -> dict[str, Field]:
        return {**self.first.fields, **{field.name: field for field in self.own}}

    @property
    def texts(self) -> dict[str, str]:
        return {**self.first.texts, **{field.name: text for field, text in self.own.items()}}

    def holder(self, key: str) -> str:
        """The same for two forms' controls only if one can take the other's place."""
        system = self.first.system
        return f"{system.id} {key}" if key in fields_of(system.sheet).keys() - fields_of(BaseSheet).keys() else key


def _as_shown(field: Field, text: str) -> str:
    with suppress(Invalid):  # HP may be dice.
        return field.show(field.parse(text))
    return text


def of_template(template: SheetTemplate, has_settings: bool = True) -> Figures:
    system = system_named(template.system_id)
    sheet = fields_of(system.sheet)
    settings = template.settings if isinstance(template, Prepared) else Settings()
    common = {key: it for key, it in (STATS | SETTINGS if has_settings else STATS).items() if key not in sheet}
    texts = {
        key: it for key, it in (changed_fields(template.stats) | changed_fields(settings)).items() if key in common
    }
    texts |= {key: _as_shown(sheet[key], text) for key, text in template.fields if text and key in sheet}
    return Figures(template.name, system, sheet | common, texts, template.stats)


def of_creature(creature: Creature) -> Figures:
    system, state = creature.system, creature.state
    stored, sheet = ({}, {}) if creature.is_marker else settable(system, state)
    stored.pop("max-hp", None)  # It follows from the sheet, and of two boxes for one number only one could count.
    keys = FOR_A_MARKER if creature.is_marker else (STATS | SETTINGS).keys() - stored.keys() - sheet.keys()
    common = {key: field for key, field in (STATS | SETTINGS).items() if key in keys}
    present = present_values(system, state)
    texts = {key: field.show(present[key]) for key, field in stored.items()}
    texts |= {key: field.show(getattr(state.sheet, field.attribute)) for key, field in sheet.items()}
    for key, field in common.items():
        texts[key] = field.show(getattr(creature.stats if key in STATS else creature.settings, field.attribute))
    return Figures(creature.name, system, stored | sheet | common, texts, creature.stats, frozenset(stored))


def _prepared(table: Table, encounter: str, who: str) -> Subject:
    meant = prepared_meant(table, encounter, Arg(who))
    found = [it for it in table.prepared[meant.encounter.casefold()].creatures if it.name.casefold() in meant.names]
    if len({(each.system_id, each.stem or each.name) for each in found}) > 1:
        raise Refused("Those are of several kinds. Edit one kind at a time.")
    name = found[0].stem if len(found) > 1 else found[0].name
    return Subject("prepared", list(map(of_template, found)), {NAME: name, COUNT: str(len(found))}, meant.encounter)


def _new(table: Table, query: Query) -> Subject:
    """Only `like` brings in a monster, so a character who shares one's name does not start from it."""
    system_id, is_template = query.get("system") or table.scene.system_id, "template" in query
    finder = TemplateFinder(table, [Arg(query.get("like") or "none", "like"), Arg(system_id, "system")])
    found = finder.find("")
    if not (found or system_id):
        raise no_system()
    figures = of_template(found.template if found else SheetTemplate("", system_id, ()), not is_template)
    if (side := query.get("side")) and (side == "player" or "player" in figures.texts):
        figures = figures._replace(texts={**figures.texts, "player": "yes" if side == "player" else "no"})
    own = {NAME: figures.name}
    if is_template:
        return Subject("new template", [figures], own, like=figures.name)
    dice = found.hp_dice if found and "d" in found.hp_dice and found.hp_dice != figures.texts.get("hp") else ""
    own |= {COUNT: "1"} | ({ROLL_HP: "no"} if dice else {})
    # The monster may be of a bestiary that is not in force, and then its bare name would not find it.
    return Subject("new", [figures], own, query.get("in", "").strip(), query["like"] if found else "", dice)


def subject_of(table: Table, query: Query) -> Subject:
    if "id" in query:
        (creature,) = targets_of(table, [query["id"]])
        if creature.is_marker:
            raise Refused("A marker has no sheet.")
        return Subject("creature", [of_creature(creature)], {NAME: creature.name}, creature=creature)
    if "who" in query:
        return _prepared(table, query.get("in", ""), query["who"])
    if (name := query.get("template", "yes")) == "yes":
        return _new(table, query)
    if not (template := table.templates.get(name.casefold())):
        raise Refused(f"There is no template called {quoted(name)}.")
    return Subject("template", [of_template(template, has_settings=False)], {NAME: template.name})
