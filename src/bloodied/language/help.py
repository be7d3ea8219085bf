"""Help on the verbs, made from their types."""

from collections.abc import Iterable
from inspect import cleandoc
from typing import NamedTuple

from msgspec import NODEFAULT

from bloodied.engine.creature import Settings
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import typed_verbs
from bloodied.kit import Command, ListOf, OneOf, Text, Word, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.table.verbs import TABLE_VERBS

HISTORY = {
    "undo": "Takes back the latest entry. Repeat it to go further.",
    "redo": "Takes back the latest undo.",
    "amend": "Replaces a past entry, and replays all that came after it.",
    "strike": "Removes a past entry, and replays all that came after it.",
    "insert": "Puts a forgotten command before a past entry, and replays all that came after it.",
}
HALF = Field("half", "half", ListOf("the targets that take half of each part; plain half is all of them", Text()), ())

UNTIL = Field(
    "until", "until", Text("start:NAME or end:NAME: it ends with that edge of that creature's next turn"), None
)
ENTRY = Field("entry", "entry", Word("the entry's number", positional=True), NODEFAULT)
COMMAND = Field("command", "command", Text("what should have been typed", positional=True), NODEFAULT)
MORE_FIELDS: dict[str, tuple[Field, ...]] = {
    "damage": (HALF,),
    "effect": (UNTIL,),
    "condition": (UNTIL,),
    "strike": (ENTRY,),
    "amend": (ENTRY, COMMAND),
    "insert": (ENTRY, COMMAND),
    "add": tuple(fields_of(Settings).values()),
    "set": tuple(fields_of(Settings).values()),
}


class Usage(NamedTuple):
    verb: str
    about: str
    targeted: bool = False
    fields: tuple[Field, ...] = ()

    @property
    def synopsis(self) -> str:
        words = [spelt(field) if field.required else f"[{spelt(field)}]" for field in self.fields]
        start = f"{self.verb} TARGET" if self.targeted else self.verb
        return " ".join([start, *words])


def spelt(field: Field) -> str:
    """A field as it is typed."""
    if isinstance(field.kind, YesNo) and not field.default:
        return field.name
    if not field.kind.positional:
        return f"{field.name}={field.kind.hint}"
    return field.name.upper() if field.kind.hint in ("WORD", "TEXT") else field.kind.hint


def default_of(field: Field) -> str:
    if field.required:
        return "required"
    return "" if isinstance(field.kind, OneOf) and not field.default else field.show(field.default)


def _usage(command: type[Command], targeted: bool) -> Usage:
    fields = (*fields_of(command).values(), *MORE_FIELDS.get(command.verb(), ()))
    return Usage(command.verb(), cleandoc(command.__doc__ or ""), targeted, fields)


def table_usages() -> list[Usage]:
    own = [_usage(verb.command, verb.targeted) for verb in TABLE_VERBS.values()]
    return own + [Usage(verb, about, fields=MORE_FIELDS.get(verb, ())) for verb, about in HISTORY.items()]


def system_usages(system: AnySystem) -> list[Usage]:
    return [_usage(command, True) for command in typed_verbs(system).values()]


def usages(systems: Iterable[AnySystem]) -> list[Usage]:
    """Every verb at a table with these systems. One that two systems spell differently comes twice."""
    return [*{usage.synopsis: usage for system in systems for usage in system_usages(system)}.values(), *table_usages()]
