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


def read_for(system: AnySystem, verb: str, args: Sequence[Arg], also: Iterable[str] | None = None) -> Command | str:
    """The system's command, or why the words make none. `also` are the line's other keys, if not the usual ones."""
    if not (command := accepted_verbs(system).get(verb)):
        return (
            f"A marker has no HP, so {verb} does not apply."
            if system is MARKER
            else f"The {system.id} rules have no {verb}."
        )
    other_keys = also or [*DICE_OPTIONS, *(field.name for field in more_fields(command, system))]
    try:
        return read(command, args, list(other_keys))
    except Invalid as error:
        synopsis = system_usage(system, command).synopsis
        helps = not also and not isinstance(error, Misspelt) and len(synopsis) < 120
        return f"{error} Write it as: {synopsis}" if helps else str(error)
