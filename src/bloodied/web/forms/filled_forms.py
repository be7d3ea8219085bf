"""The command that a filled-in form stands for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.facts import settable
from bloodied.errors import Invalid, Refused, bare_copy, unknown
from bloodied.kit import Parts, Rolled, Text, Whole
from bloodied.kit.fields import Field, fields_of
from bloodied.kit.kinds import for_forms
from bloodied.language.arguments import bare_words
from bloodied.language.help import HALF, UNTIL, Usage
from bloodied.language.line import Arg, Line
from bloodied.language.targets import naming
from bloodied.language.wording import plain_message
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.table import Table
from bloodied.web.forms.controls import field_text
from bloodied.web.forms.verb_forms import leader, names_creatures, targets_of, usage_of
from bloodied.web.request_ids import RequestId

EDITS = ("set", "option", "routine")
"""The verbs whose forms show present values. A page sends only those that were changed, and a blank one clears."""


class Filled(Struct):
    """A form as a page sends it. Creatures go by their ids, and each value is a control's `Data`."""

    verb: str
    values: dict[str, Any] = {}
    targets: list[str] = []
    parts: list[list[Any]] = []
    """The hit builder's amounts, each with its type and marks. They are for whichever field is the verb's amount."""
    half: list[str] = []
    id: RequestId = None
    question: str | None = None


@contextmanager
def in_plain_words(fields: Iterable[Field]) -> Iterator[None]:
    """A refusal calls these fields by their labels, as the form does."""
    try:
        yield
    except Refused as error:
        raise bare_copy(error, plain_message(error, fields)) from None


def amount_field(usage: Usage) -> Field | None:
    """The field of a hit or of healing that says how much."""
    return next((it for it in usage.fields if it.kind.positional and isinstance(it.kind, Parts | Rolled | Whole)), None)


def fields_for(table: Table, usage: Usage, targets: Sequence[Creature]) -> dict[str, Field]:
    """Every field that a form for this verb could hold. Those of an edit come from the systems."""
    fields = {field.name: field for field in (*DICE_OPTIONS.values(), *usage.fields)}
    for creature in reversed(targets) if usage.verb in EDITS else ():
        if usage.verb == "routine":
            fields |= fields_of(creature.system.routine)
        elif not creature.is_marker:
            stored, sheet = settable(creature.system, creature.state)
            fields |= sheet | stored
    if usage.verb == "option":
        fields |= fields_of(type(table.scene.rulings))
        for system in table.systems:
            own = fields_of(system.options)
            fields |= own | {f"{system.id}.{name}": field for name, field in own.items()}
    return fields


def args_for(fields: Mapping[str, Field], values: Mapping[str, Any], keep_blanks: bool = False) -> Iterator[Arg]:
    """The words for some fields' values, as someone would have typed them."""
    for name in values.keys() - fields.keys():
        raise unknown("field", name, fields)
    texts = {name: field_text(fields[name], data) for name, data in values.items()}
    bare, in_place = bare_words(fields.values()), True
    for name, field in fields.items():
        text = texts.get(name, "")
        if isinstance(field.kind, Parts):
            yield from map(Arg, text.split())
        elif text and field.kind.positional and (in_place or bare.get(text) == (name, text)):
            yield Arg(text, literal=isinstance(field.kind, Text) and text.lower() in bare)
        elif text or (keep_blanks and name in texts):
            yield Arg(name) if text == "yes" and field.kind.is_flag else Arg(text, name)
        # After one that is left out, a word with no key would be taken for it.
        in_place = in_place and (bool(text) or not field.kind.positional)


def _with_amount(usage: Usage, filled: Filled) -> dict[str, Any]:
    if not filled.parts or not (field := amount_field(usage)):
        return dict(filled.values)
    if each := for_forms(field.kind).each:
        return filled.values | {field.name: [part[: len(for_forms(each).pieces)] for part in filled.parts]}
    return filled.values | {field.name: "+".join(str(part[0]) for part in filled.parts if part and part[0])}


def _creature_arg(table: Table, field: Field, data: object) -> Arg:
    ids = list(map(str, data if isinstance(data, list) else [data]))
    if field is not UNTIL:
        return naming(targets_of(table, ids), "" if field.kind.positional else field.name)
    edge, _, id = ids[0].partition(":")
    return Arg(f"{edge}:{targets_of(table, [id])[0].name}", field.name, ids=(id,))


def fields_of_form(table: Table, filled: Filled) -> Iterable[Field]:
    targets = targets_of(table, filled.targets)
    return fields_for(table, usage_of(filled.verb, leader(targets, filled.verb)), targets).values()


def line_for(table: Table, filled: Filled) -> Line:
    targets = targets_of(table, filled.targets)
    usage = usage_of(filled.verb, leader(targets, filled.verb))
    if usage.targeted and not targets:
        raise Invalid("Choose a creature first.")
    fields, values = fields_for(table, usage, targets), _with_amount(usage, filled)
    args = [Arg(filled.verb), naming(targets)] if targets else [Arg(filled.verb)]
    keyed: list[Arg] = []
    for field in (each for each in usage.fields if names_creatures(usage, each)):
        del fields[field.name]
        if data := values.pop(field.name, ""):
            (args if field.kind.positional else keyed).append(_creature_arg(table, field, data))
        elif field.required:
            raise Invalid("Choose at least one target.")
    if filled.half and HALF in usage.fields:
        keyed.append(naming(targets_of(table, filled.half), HALF.name))
    return Line((*args, *args_for(fields, values, filled.verb in EDITS), *keyed))
