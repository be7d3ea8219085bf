"""Finds a system's verbs by name or by role, and the rule that carries out each."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from bloodied.engine.facts import Override, override
from bloodied.engine.registry import AnySystem
from bloodied.errors import Refused
from bloodied.kit import Command, Context, Turn, Verb, as_label
from bloodied.kit.system import ROLES, Role

Rule = Callable[[Context[Any], Any, Any], Any]


class Boundary(Command, frozen=True):
    """An encounter starts or ends."""


class Interrupt(Command, frozen=True):
    """A rest is interrupted."""


class OptionsChanged(Command, frozen=True):
    """The GM has changed an option."""

    @classmethod
    def verb(cls) -> str:
        return "change of options"


class TurnEnd(Command, frozen=True):
    """The creature's own turn ends."""

    @classmethod
    def verb(cls) -> str:
        return "end of turn"  # No plug-in's verb can have a space in it.


def _hook(command: type[Command], rule: Callable[[Context[Any], Any], Any] | None) -> Verb:
    return Verb(command, lambda ctx, state, _: rule(ctx, state) if rule else state, "apply")


@cache
def verbs_of(system: AnySystem) -> dict[str, Verb]:
    """The system's verbs with their roles filled in, and those that every creature answers to."""
    declared = {verb.role for verb in system.verbs}
    usual = {word: role for word, role in ROLES.items() if role not in declared}
    own = (verb._replace(role=verb.role or usual.get(verb.command.verb())) for verb in system.verbs)
    common = (
        _hook(Turn, None),
        Verb(Override, partial(override, system), "apply"),
        _hook(TurnEnd, system.turn_ends),
        _hook(OptionsChanged, system.options_changed),
        _hook(Boundary, system.encounter),
        _hook(Interrupt, system.interrupt),
    )
    return {verb.command.verb(): verb for verb in (*common, *own)}


@cache
def command_for(system: AnySystem, role: Role) -> type[Command] | None:
    return next((verb.command for verb in verbs_of(system).values() if verb.role == role), None)


def command_in_words(system: AnySystem, command: Command) -> str:
    """`Heal 5`. A plug-in's routine may give a command that is none of its verbs."""
    verb = verbs_of(system).get(command.verb())
    return f"{verb.title if verb else as_label(command.verb())} {command.in_words()}".strip()


def role_of(system: AnySystem, verb: str) -> Role | None:
    return verbs_of(system)[verb].role


def is_a_rest(system: AnySystem, verb: str) -> bool:
    """Whether it is a verb of the system's that takes time."""
    command = verbs_of(system)[verb].command if verb in verbs_of(system) else Command
    return command.takes is not Command.takes or command.takes_under is not Command.takes_under


@cache
def typed_verbs(system: AnySystem) -> dict[str, type[Command]]:
    """The verbs that users type for a creature of this system."""
    return {verb.command.verb(): verb.command for verb in system.verbs} | {"turn": Turn}


@cache
def accepted_verbs(system: AnySystem) -> dict[str, type[Command]]:
    """Those, and the usual word for each role: `damage` means the system's hit, whatever the system calls it."""
    by_role = {word: command for word, role in ROLES.items() if (command := command_for(system, role))}
    return by_role | typed_verbs(system)


@cache
def rule_for(system: AnySystem, name: str, even_if_dead: bool = False) -> Rule:
    """The verb's rule, behind the check of whether the creature is dead."""
    verb = verbs_of(system)[name]
    rule = verb.rule

    def if_dead(ctx: Context[Any], state: Any, command: Command) -> Any:
        if not state.dead:
            raise Refused("Not dead.")
        return rule(ctx, state, command)

    def if_alive(ctx: Context[Any], state: Any, command: Command) -> Any:
        if not state.dead:
            return rule(ctx, state, command)
        if verb.dead == "refuse":
            raise Refused("Already dead.")
        return state

    if verb.role == "revival":
        return if_dead
    return rule if even_if_dead or verb.dead == "apply" else if_alive


def may_reach_the_dead(system: AnySystem, name: str) -> bool:
    verb = verbs_of(system)[name]
    return verb.dead == "apply" or verb.role == "revival"


@cache
def whole_turn(system: AnySystem) -> Rule:
    """The start of a turn and then its end, as each full round of passing time has them."""
    start, end = rule_for(system, Turn.verb()), system.turn_ends
    return (lambda ctx, state, turn: end(ctx, start(ctx, state, turn))) if end else start
