"""Reads a line's words as one system's own command."""

from collections.abc import Iterable, Sequence

from bloodied.engine.markers import MARKER
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import accepted_verbs
from bloodied.errors import Invalid, Misspelt
from bloodied.kit import Command
from bloodied.language.arguments import read
from bloodied.language.help import more_fields, system_usage
from bloodied.language.line import Arg
from bloodied.table.commands import DICE_OPTIONS


def read_for(system: AnySystem, verb: str, args: Sequence[Arg], also: Iterable[str] | None = None) -> Command | Invalid:
    """The system's command, or why the words make none. `also` are the line's other keys, if not the usual ones."""
    if not (command := accepted_verbs(system).get(verb)):
        if system is MARKER:
            return Invalid("A marker has no HP, so that does not apply.")
        return Invalid(f"The rules of {system.title} have no {verb.replace('-', ' ')}.")
    other_keys = also or [*DICE_OPTIONS, *(field.name for field in more_fields(command, system))]
    try:
        return read(command, args, list(other_keys))
    except Invalid as error:
        synopsis = system_usage(system, command).synopsis
        helps = not also and not isinstance(error, Misspelt) and len(synopsis) < 120
        return Invalid(error.cause, advice=f"{error.advice} Write it as: {synopsis}".strip() if helps else error.advice)
