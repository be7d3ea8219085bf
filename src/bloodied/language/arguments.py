"""Reads a line's words into a type's fields."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, TypeVar

from msgspec import Struct

from bloodied import limits
from bloodied.errors import Invalid, Misspelt, nearest, quoted, unknown
from bloodied.kit import Dice, DiceToRoll, ListOf, OneOf, Text, Whole
from bloodied.kit.fields import Field, fields_of, parsed, require
from bloodied.language.line import Arg

S = TypeVar("S", bound=Struct)


def bare_words(fields: Iterable[Field]) -> dict[str, tuple[str, str]]:
    """The words that stand for a whole `key=value` wherever they appear: flags, and optional choices."""
    words = {}
    for field in fields:
        if field.kind.is_flag:
            words[field.name] = field.name, "yes"
        elif isinstance(field.kind, OneOf) and field.kind.positional and not field.required:
            words |= {choice: (field.name, choice) for choice in field.kind.choices}
    return words


def pick(fields: Mapping[str, Field], args: Sequence[Arg]) -> tuple[dict[str, str], list[Arg]]:
    """The text of each of these fields that is given by key or as a bare word, and the other arguments."""
    bare = bare_words(fields.values())
    given = {}
    others = []
    left = list(args)
    while left:
        arg = left.pop(0)
        if arg.key in fields and not arg.literal:  # Its value may go on in the next words: hp=4d6 + 6.
            words = [arg.text, *(each.text for each in takewhile(lambda each: not (each.key or each.literal), left))]
            length = fields[arg.key].kind.length(words)
            arg, left = Arg(" ".join(words[:length]), arg.key), left[length - 1 :]
        name, text = (arg.key, arg.text) if arg.key or arg.literal else bare.get(arg.text.lower(), ("", ""))
        if name not in fields:
            others.append(arg)
        elif name in given:
            raise Invalid(f"{name} is given twice.")
        else:
            given[name] = text
    return given, others


def pick_sheet(fields: Mapping[str, Field], args: Sequence[Arg]) -> tuple[dict[str, str], list[Arg]]:
    """Picks out the sheet's fields, allowing dice for `hp`."""
    return pick(
        {name: each._replace(kind=DiceToRoll()) if name == "hp" else each for name, each in fields.items()}, args
    )


def refuse_others(others: Sequence[Arg], fields: Mapping[str, Field], also: Iterable[str] = ()) -> None:
    for arg in others:
        if arg.key:
            longer = [name for name in (*fields, *also) if len(arg.key) > 2 and name.startswith(arg.key)]
            if len(longer) == 1 and longer != [arg.key]:
                raise Misspelt(f"Unknown field {quoted(arg.key)}. Did you mean {quoted(longer[0])}?")
            raise unknown("field", arg.key, [*fields, *also])
        if arg.text.lower() in also and arg.text.lower() not in fields:
            raise Invalid(f"{arg.text.lower()} needs a value, after an = with no spaces.")
        if arg.text.lower() in fields:
            raise Invalid(f"{arg.text.lower()} needs a value: {arg.text.lower()}={fields[arg.text.lower()].kind.hint}.")
        if bare := bare_words(fields.values()):
            raise unknown("word", arg.text, bare)
        raise Invalid(f"Did not expect {quoted(arg.text)}.")


def _take_other_keys(field: Field, given: dict[str, str], others: list[Arg], keys: Sequence[str]) -> None:
    """Moves `str=-4` from the other arguments into the field's list, as `str:-4`, unless it is like a known key."""
    for arg in [arg for arg in others if arg.key and not nearest(arg.key, keys, 0.8)]:
        pair = f"{arg.key}:{arg.text}"
        try:
            field.parse(pair)
        except Invalid:  # It is more likely a misspelt field, and is refused as one.
            continue
        given[field.name] = ",".join(filter(None, [given.get(field.name), pair]))
        others.remove(arg)


def _refuse_unquoted(text: str, left_over: list[str], flags: Iterable[str]) -> None:
    """Words left over after a name are likely more of it, unless they are like a flag, or differ from it in case."""
    in_step = text.islower() or any(word[:1].isupper() for word in left_over)
    if left_over and in_step and not nearest(left_over[-1], flags, 0.8):
        whole = " ".join([text, *left_over])[: limits.NAME]
        advice = f'Put a name of several words in double quotes: "{whole}".'
        raise Invalid(f"Did not expect {quoted(left_over[0])}.", advice=advice)


def read(struct: type[S], args: Sequence[Arg], also: Collection[str] = ()) -> S:
    """`also` names other keys that the line may hold, for suggestions."""
    fields = fields_of(struct)
    given, others = pick(fields, args)
    for field in fields.values():
        if isinstance(field.kind, ListOf) and field.kind.other_keys:
            _take_other_keys(field, given, others, [*fields, *also])
    refuse_others([arg for arg in others if arg.key], fields, also)
    values = parsed(fields, given)
    words = [arg.text for arg in others]
    last_positional = next((field for field in reversed(fields.values()) if field.kind.positional), None)
    last_kind = last_positional and last_positional.kind
    for field in fields.values():
        if words and field.kind.positional and field.name not in given:
            values[field.attribute] = field.kind.take(words)
            if isinstance(field.kind, Text) and (field is last_positional or isinstance(last_kind, Whole)):
                more = words if field is last_positional else list(takewhile(lambda word: not Dice.fits(word), words))
                _refuse_unquoted(values[field.attribute], more, bare_words(fields.values()))
    refuse_others([Arg(word) for word in words], fields)
    require(fields, values)
    return struct(**values)


def cleared(fields: Mapping[str, Field], given: Mapping[str, str]) -> tuple[tuple[str, Any], ...]:
    """The values of those of the given that are among the fields, for `set`. Empty text clears one that may be None."""
    return tuple(
        (fields[name].attribute, fields[name].parse_or_clear(text)) for name, text in given.items() if name in fields
    )
