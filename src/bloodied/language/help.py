"""Help on the verbs, made from their types."""

from collections.abc import Iterable
from inspect import cleandoc
from typing import NamedTuple

from msgspec import NODEFAULT

from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.verbs import accepted_verbs, role_of, typed_verbs, verbs_of
from bloodied.kit import Command, ListOf, OneOf, Text, Word, YesNo
from bloodied.kit.fields import Field, fields_of
from bloodied.kit.kinds import as_label
from bloodied.kit.system import Role
from bloodied.table.commands import SETTINGS, STATS, Name, TableCommand
from bloodied.table.verbs import TABLE_VERBS
from bloodied.table.verbs.attacks import Attack
from bloodied.table.verbs.bestiary import Template
from bloodied.table.verbs.conditions import Condition
from bloodied.table.verbs.roster import Add, Remove
from bloodied.table.verbs.setting import Set
from bloodied.table.verbs.stat_blocks import Counter, GiveAction

CORRECTIONS = {
    "amend": "Replaces a past entry, and replays all that came after it.",
    "strike": "Removes a past entry, and replays all that came after it.",
    "insert": "Puts a forgotten command before a past entry, and replays all that came after it.",
}
HISTORY = {
    "undo": "Takes back the latest entry. Repeat it to go further.",
    "redo": "Takes back the latest undo.",
    **CORRECTIONS,
}


class Until(Text):
    hint = "start:NAME|end:NAME"

    def in_words(self, value: str) -> str:
        edge, _, name = value.partition(":")
        return f"the {edge.lower()} of {name.strip()}'s next turn"


HALF = Field("half", "half", ListOf("the targets that take half of each part", Text(), label="Half for"), ())
UNTIL = Field("until", "until", Until("ends with the start or the end of that creature's next turn"), None)
BY = Field("by", "by", Text("also ends when that creature's concentration does", label="Held by"), None)
IN = Field("in", "in_", Name("the prepared encounter that this is for, and not the table", label="Encounter"), None)
SHOWN = Field("shown", "shown", YesNo("players see this", label="Shown to players"), False)
ENTRY = Field("entry", "entry", Word("the entry's number", positional=True), NODEFAULT)
COMMAND = Field("command", "command", Text("what should have been typed", positional=True), NODEFAULT)
_BY_ROLE: dict[Role | None, tuple[Field, ...]] = {"hit": (HALF,), "effect": (UNTIL, SHOWN)}
_BY_TABLE_VERB: dict[type[Command], tuple[Field, ...]] = {
    Condition: (UNTIL, BY),
    Add: (*SETTINGS.values(), *STATS.values(), IN),
    Set: (*SETTINGS.values(), *STATS.values(), IN),
    Template: tuple(STATS.values()),
    Remove: (IN,),
    GiveAction: (*fields_of(CombatAction).values(), IN),
    Counter: (IN,),
}
_HISTORY_TITLES = {"amend": "Correct", "strike": "Strike out"}
_HISTORY_FIELDS = {"strike": (ENTRY,), "amend": (ENTRY, COMMAND), "insert": (ENTRY, COMMAND)}


def more_fields(command: type[Command], system: AnySystem | None = None) -> tuple[Field, ...]:
    """The fields that the language reads for a command, beside the command's own."""
    if not system:
        return _BY_TABLE_VERB.get(command, ())
    role = role_of(system, command.verb())
    fields = (UNTIL, BY, SHOWN) if role == "effect" and system.concentration else _BY_ROLE.get(role, ())
    return tuple(each for each in fields if each is not SHOWN or each.name not in fields_of(command))


class Usage(NamedTuple):
    verb: str
    about: str
    targeted: bool = False
    fields: tuple[Field, ...] = ()
    command: type[Command] | None = None
    title: str = ""
    """For a button or a heading."""

    @property
    def summary(self) -> str:
        """The first paragraph of `about`, which says nothing of how to type it."""
        return " ".join(self.about.partition("\n\n")[0].split())

    @property
    def script_only(self) -> bool:
        return bool(self.command and issubclass(self.command, TableCommand) and self.command.script_only)

    @property
    def synopsis(self) -> str:
        words = [spelt(field) if field.required else f"[{spelt(field)}]" for field in self.fields]
        start = f"{self.verb} {'ATTACKER' if self.command is Attack else 'TARGET'}" if self.targeted else self.verb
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


def _usage(command: type[Command], targeted: bool, system: AnySystem | None = None) -> Usage:
    fields = (*fields_of(command).values(), *more_fields(command, system))
    verb = command.verb()
    title = verbs_of(system)[verb].title if system else TABLE_VERBS[verb].title or as_label(verb)
    return Usage(verb, cleandoc(command.__doc__ or ""), targeted, fields, command, title)


def table_usages() -> list[Usage]:
    own = [_usage(command, command.targeted) for command in TABLE_VERBS.values()]
    return own + [
        Usage(verb, about, fields=_HISTORY_FIELDS.get(verb, ()), title=_HISTORY_TITLES.get(verb, as_label(verb)))
        for verb, about in HISTORY.items()
    ]


def system_usage(system: AnySystem, command: type[Command]) -> Usage:
    return _usage(command, True, system)


def system_usages(system: AnySystem) -> list[Usage]:
    return [system_usage(system, command) for command in typed_verbs(system).values()]


def usage_for(verb: str, system: AnySystem | None) -> Usage | None:
    """What the verb means for a creature of that system, whose own verb may win over the table's."""
    own, tables = accepted_verbs(system).get(verb) if system else None, TABLE_VERBS.get(verb)
    if system and own and (not tables or tables.yields_to_systems):
        return system_usage(system, own)
    return next((usage for usage in table_usages() if usage.verb == verb), None)


def usages(systems: Iterable[AnySystem]) -> list[Usage]:
    """Every verb at a table with these systems. One that two systems spell differently comes twice."""
    own = {usage.synopsis: usage for system in systems for usage in system_usages(system)}
    return [*own.values(), *(usage for usage in table_usages() if not usage.script_only)]
