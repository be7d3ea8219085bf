"""Reads a struct's annotated fields. Parsing, help, completion, forms and the reference are all made from them."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from msgspec import NODEFAULT, Struct

from bloodied.errors import Invalid, listed
from bloodied.kit.kinds import ESSENTIAL, Kind, as_label, for_forms, mid_sentence


class Field(NamedTuple):
    name: str
    attribute: str
    kind: Kind[Any]
    default: Any

    @property
    def required(self) -> bool:
        return self.default is NODEFAULT

    @property
    def label(self) -> str:
        return for_forms(self.kind).label or as_label(self.name)

    @property
    def group(self) -> str:
        return for_forms(self.kind).group or (ESSENTIAL if self.required else "")

    def parse(self, text: str) -> Any:
        try:
            return self.kind.parse(text)
        except Invalid as error:
            raise error.prefixed(f"{self.label}:") from None

    def parse_or_clear(self, text: str) -> Any:
        """Like `parse`, but empty text gives None if that is the field's default."""
        return None if self.default is None and not text else self.parse(text)

    def show(self, value: Any) -> str:
        return "" if value is None or value is NODEFAULT else self.kind.show(value)


def _fields_of(struct: type[Struct]) -> dict[str, Field]:
    """The fields annotated with a `Kind`, by the name that users type: `for_` is `for`, `con_mod` is `con-mod`."""
    hints = get_type_hints(struct, include_extras=True)
    attributes = struct.__struct_fields__
    defaults = dict(zip(reversed(attributes), reversed(struct.__struct_defaults__), strict=False))
    fields = {}
    for attribute in attributes:
        for kind in getattr(hints[attribute], "__metadata__", ()):
            if isinstance(kind, Kind):
                name = attribute.rstrip("_").replace("_", "-")
                fields[name] = Field(name, attribute, kind, defaults.get(attribute, NODEFAULT))
    return fields


fields_of: Callable[[type[Struct]], dict[str, Field]] = cache(_fields_of)


def changed_fields(value: Struct) -> dict[str, str]:
    """Each field that is not at its default, as it would be typed."""
    given = ((field, getattr(value, field.attribute)) for field in fields_of(type(value)).values())
    return {field.name: field.show(each) for field, each in given if each != field.default}


def fields_in_words(value: Struct) -> dict[str, str]:
    """By label, each field that is not at its default."""
    given = ((field, getattr(value, field.attribute)) for field in fields_of(type(value)).values())
    return {field.label: field.kind.in_words(each) for field, each in given if each != field.default}


def parsed(fields: Mapping[str, Field], given: Mapping[str, str]) -> dict[str, Any]:
    return {fields[name].attribute: fields[name].parse(text) for name, text in given.items()}


def _wanted(field: Field) -> str:
    kind = field.kind
    return f"{kind.help} ({kind.hint})" if kind.positional else f"{field.name}= ({kind.help})"


def require(fields: Mapping[str, Field], values: Mapping[str, Any]) -> None:
    missing = [field for field in fields.values() if field.required and field.attribute not in values]
    if missing:
        cause = f"Missing: {listed(field.label for field in missing)}."
        raise Invalid(cause, advice=f"Give {listed(map(_wanted, missing))}.")


def value_in_words(field: Field, value: Any) -> str:
    return "nothing" if value is None or value == "" else field.kind.in_words(value)


def field_in_words(field: Field, value: Any) -> str:
    """An item of a list: `AC 15`, `hidden`, `not hidden`."""
    label = mid_sentence(field.label)
    if isinstance(value, bool):
        return label if value else f"not {label}"
    return f"no {label}" if value is None or value == "" else f"{label} {field.kind.in_words(value)}"


def given_in_words(field: Field, text: str) -> str:
    """The same for a value as it was typed. One that the field cannot read, as when HP are dice, is left as it is."""
    try:
        return field_in_words(field, field.parse(text) if text else None)
    except Invalid:
        return f"{mid_sentence(field.label)} {text}"


def typed_in_words(text: str) -> str:
    """For words whose fields are not at hand: `5 fire tags=cold-iron,magical` is `5 fire, tags cold iron, magical`."""

    def keyed(found: re.Match[str]) -> str:
        value = re.sub(r"(?<=[^\W\d])[-:]", " ", found[2]).replace(",", ", ")
        return f", {mid_sentence(as_label(found[1]))} {'' if value == 'yes' else value}".rstrip()

    return re.sub(r' ?([\w.-]+)=("[^"]*"|\S*)', keyed, text).replace('"', "").removeprefix(", ")
