"""The creature as the form would leave it, and a hit tried on it. The real rules do both, and nothing is saved."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied import Campaign
from bloodied.campaign.cards import Card, card_of
from bloodied.engine.creature import Creature
from bloodied.engine.registry import AnySystem
from bloodied.errors import Broken, FileProblem, Invalid, Refused
from bloodied.kit import Dice, as_label, changed_fields
from bloodied.language.help import usage_for
from bloodied.language.targets import naming
from bloodied.language.wording import plain_message
from bloodied.table.table import Scene, Table
from bloodied.web.forms.controls import Control, Offered, field_control, offered_for, offered_in
from bloodied.web.forms.filled_forms import Filled, fields_of_form, line_for
from bloodied.web.forms.hit_builder import builder_for
from bloodied.web.forms.hit_previews import Preview, previews
from bloodied.web.pages.creature.drafts import Draft, typed_text
from bloodied.web.pages.creature.saving import line, sheet_texts
from bloodied.web.pages.creature.subjects import NAME, Subject
from bloodied.web.pages.prepare.foe_kinds import average_hp

USUAL_HIT = "10"


class Trial(NamedTuple):
    """The controls of "Try a hit", and either what it `did` or why it is refused."""

    controls: list[Control]
    did: Preview | None
    refusal: str


class Picture(NamedTuple):
    """With no `card`, the `faults` say why the form makes no creature yet. `dice` are those that its HP come from."""

    texts: Mapping[str, str]
    faults: list[str]
    card: Card | None = None
    working: str = ""
    dice: str = ""
    trial: Trial | None = None


def _made(campaign: Campaign, table: Table, system: AnySystem, texts: Mapping[str, str]) -> tuple[Table, str]:
    """A table with only a creature made from those fields, and the sum that gave its HP, if there is one."""
    empty = Table(Scene(system.id, table.scene.rulings), table.options)
    entry, after = campaign.try_together(empty, [line("add", "Creature", {"like": "none", **texts})])
    ending = f": {_only(after).state.max_hp} HP."
    said = (note.text for report in entry.reports for note in report.notes)
    return after, next((text.removesuffix(ending) for text in said if text.endswith(ending)), "")


def _only(table: Table) -> Creature:
    return next(iter(table.creatures.values()))


def offered_to(campaign: Campaign, table: Table, subject: Subject) -> Offered:
    """Only a creature can say what its body parts are, so a minion stands in for one that is not made."""
    if not subject.creature:
        with suppress(Refused):
            table, _ = _made(campaign, table, subject.first.system, {"hp": USUAL_HIT, "minion": "yes"})
            return offered_for(table, _only(table))
        return offered_in(table, subject.first.system)
    return offered_for(table, subject.creature)


def _readable(subject: Subject, draft: Draft) -> tuple[dict[str, str], list[str]]:
    """A field that is half filled in is left out and named, so that the rest can still be shown."""
    typed, faults, fields = {}, [], subject.fields
    for key, data in draft.values.items():
        try:
            text = typed_text(fields, key, data)
            if text and not (key == "hp" and not subject.creature and Dice.fits(text) and "d" in text.lower()):
                fields[key].parse(text)
            typed[key] = text
        except Invalid as error:
            faults.append(plain_message(error, fields.values()))
    return typed, faults


def _named(words: Iterable[str]) -> list[tuple[str, str]]:
    return [(each, as_label(each)) for each in words]


def _trial_controls(table: Table, creature: Creature) -> list[Control]:
    """The amount, its type, and whatever is particular to this creature, such as what gets past its defences."""
    if creature.dead or not (builder := builder_for(table, creature)):
        return []
    controls = [Control("text", "Amount", USUAL_HIT, "amount")]
    if builder.types:
        controls.append(Control("menu", "Damage type", builder.types[0], "type", choices=_named(builder.types)))
    controls += [each._replace(is_open=False, hint="", value=each.choices[0][0]) for each in builder.picks]
    hit, options = usage_for("damage", creature.system), table.options[creature.system_id]
    for field in hit.fields if hit else ():
        words = list(field.kind.offers(creature.state, options)) if field.kind.offers else []
        if words and (control := field_control(field)).widget == "picks":
            controls.append(control._replace(choices=_named(words), is_open=False))
    return controls


def _tried(campaign: Campaign, table: Table, creature: Creature, given: Mapping[str, Any]) -> Trial | None:
    if not (controls := _trial_controls(table, creature)):
        return None
    values = {each.name: given.get(each.name, each.value) for each in controls}
    part = [values.pop("amount"), values.pop("type", "")]
    filled = Filled("damage", values, [creature.id], [part])
    try:
        found = previews(campaign, table, line_for(table, filled), [creature]) if part[0] else []
    except (FileProblem, Broken):
        raise
    except Refused as error:
        return Trial(controls, None, plain_message(error, fields_of_form(table, filled)))
    return Trial(controls, next(iter(found), None), "")


def _edited(campaign: Campaign, table: Table, creature: Creature, typed: Mapping[str, str]) -> Table:
    """Any roll that it owes is set aside, or the changes would wait behind it. So are the dead, who may be many."""
    idle = replace(creature, question=None, queue=())
    tied = {table.scene.turn, *(id for it in creature.effects for id in (it.by, it.anchor and it.anchor.who))}
    others = {id: each for id, each in table.creatures.items() if not each.dead or id in tied}
    table = replace(table, creatures=others | {creature.id: idle})
    return campaign.try_together(table, [line("set", naming([creature]), typed)])[1] if typed else table


def picture_of(campaign: Campaign, subject: Subject, draft: Draft) -> Picture:
    table, (typed, faults) = campaign.table(), _readable(subject, draft)
    texts, dice, working = subject.texts | typed, "", ""
    try:
        if subject.creature:
            table = _edited(campaign, table, subject.creature, {key: typed[key] for key in typed.keys() - {NAME.name}})
            creature = table.creatures[subject.creature.id]
            with suppress(Refused):
                fresh, figures = _made(campaign, table, creature.system, changed_fields(creature.state.sheet))
                working = figures * (_only(fresh).state.max_hp == creature.state.max_hp)
        else:
            sheet = sheet_texts(subject, typed)
            if Dice.fits(hp := sheet.get("hp", "")) and (read := Dice.parse(hp)).terms:
                dice, sheet["hp"] = hp, str(average_hp(read))
            table, working = _made(campaign, table, subject.first.system, sheet)
            creature = _only(table)
    except FileProblem:
        raise
    except Refused as error:
        return Picture(texts, faults or [plain_message(error, subject.fields.values())])
    return Picture(
        texts, faults, card_of(creature, table), working, dice, _tried(campaign, table, creature, draft.trial)
    )
