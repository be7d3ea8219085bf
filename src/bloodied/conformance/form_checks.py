"""The check that a form can show a value in parts, and put it together again."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import NODEFAULT, Struct

from bloodied.conformance.faults import Fault
from bloodied.conformance.games import game_of
from bloodied.engine.verbs import typed_verbs
from bloodied.errors import Invalid
from bloodied.kit import Kind
from bloodied.kit.fields import Field, fields_of
from bloodied.kit.kinds import for_forms


def through_a_form(kind: Kind[Any], text: str) -> str:
    """What a form sends back untouched. Each part is read by its own kind, as its control would hold it."""
    form = for_forms(kind)
    if not text or not (form.pieces or form.each):
        return kind.show(kind.parse(text)) if text else ""
    texts = kind.split(text)
    kinds = form.pieces or [form.each] * (form.length or len(texts))
    if len(kinds) != len(texts):
        raise Fault(f"{type(kind).__name__} splits {text!r} into {len(texts)} parts, not {len(kinds)}.")
    return kind.join([through_a_form(part, each) for part, each in zip(kinds, texts, strict=True) if part])


def _values(struct: Struct) -> Iterator[tuple[Field, Any]]:
    """Each field with its value, its default and its example."""
    for field in fields_of(type(struct)).values():
        yield from ((field, getattr(struct, field.attribute)), (field, field.default))
        if field.kind.example is not None:
            with suppress(Invalid):
                yield field, field.kind.parse(field.kind.from_data(field.kind.example))


def values_survive_a_form(system_id: str, seed: int) -> None:
    """For a kind with `pieces` or `each`, `join(split(show(value)))` parses as that value."""
    with game_of(system_id, seed) as game:
        *_, table = (step.after for step in game.steps())
        verbs = typed_verbs(game.player.system).values()
        structs = [table.options[system_id]]
        for creature in table.creatures.values():
            structs += [creature.state.sheet, creature.day]
            structs += filter(None, (game.player.built(verb, creature, table) for verb in verbs))
        for field, value in (each for struct in structs for each in _values(struct)):
            kind = field.kind
            if value is None or value is NODEFAULT or not (for_forms(kind).pieces or for_forms(kind).each):
                continue
            text = kind.show(value)
            if kind.parse(back := through_a_form(kind, text)) != kind.parse(text):
                raise Fault(f"{field.name}: a form shows {text!r}, and sends back {back!r}.")
