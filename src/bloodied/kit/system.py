"""A rule system as one value."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.errors import Invalid
from bloodied.kit.commands import Command
from bloodied.kit.context import Context
from bloodied.kit.kinds import Kind, OneOf, Whole, YesNo
from bloodied.kit.readings import Reading
from bloodied.kit.recovery import Offer, Plight, Remedy, Routine, plight
from bloodied.kit.upgrades import Upgrade
from bloodied.kit.view import View

S = TypeVar("S", bound=Struct)
Value = bool | int | float | str


def spell(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


class BaseSheet(Struct, frozen=True, cache_hash=True, kw_only=True):
    """The two fields that every sheet has."""

    player: Annotated[bool, YesNo("a player's character, and one of the party")] = False
    minion: Annotated[bool, YesNo("dead as soon as its HP reach 0; needs no field but hp")] = False


class NoOptions(Struct, frozen=True):
    pass


Role = Literal["hit", "healing", "revival", "effect", "dispel"]

ROLES: dict[str, Role] = {
    "damage": "hit",
    "heal": "healing",
    "revive": "revival",
    "effect": "effect",
    "dispel": "dispel",
}
"""The language's own word for each role. A verb with that name has that role, unless another verb declares it."""


class Verb(NamedTuple):
    """A command and the rule `(context, state, command) -> state` that carries it out.

    `dead` says what happens when the target is dead: the command is refused, or is accepted and does nothing, or the
    rule is applied as usual. `role` says what the table and the screens may use the verb for, whatever it is called.
    `applies(state)` is false if the rule is certain to refuse or to change nothing. It only guides the screens, so the
    rule must still do its own refusing.
    """

    command: type[Command]
    rule: Callable[[Any, Any, Any], Any]
    dead: Literal["refuse", "ignore", "apply"] = "refuse"
    role: Role | None = None
    applies: Callable[[Any], bool] = lambda state: True

    def is_worth_offering(self, state: Any) -> bool:
        """Whether the verb could do anything for a creature in this state, alive or dead."""
        if self.role == "revival":
            return bool(state.dead and self.applies(state))
        return bool((self.dead == "apply" or not state.dead) and self.applies(state))


class Timer(NamedTuple):
    """Runs `rule(context, state)` once it has been listed for `seconds`, and again each `every` (or `seconds`)."""

    name: str
    seconds: int
    rule: Callable[[Any, Any], Any]
    every: int = 0
    id: str = ""

    @property
    def key(self) -> str:
        """What its countdown is stored under. With an `id`, the name is only for people, and can be reworded."""
        return self.id or self.name


class Fact(NamedTuple):
    """Something that a condition can test. A `stored` one can be `set`."""

    name: str
    kind: Kind[Any]
    read: Callable[[Any], Value]
    stored: bool = False


def fact(name: str, kind: Kind[Any], stored: bool = False) -> Fact:
    """The fact that is the state's attribute of the same name."""
    return Fact(name, kind, attrgetter(name.replace("-", "_")), stored)


def common_facts(*statuses: str, hp: Kind[int] | None = None) -> tuple[Fact, ...]:
    """The five facts that every system has. `hp` is the range that `set` allows, if it is stored."""
    return (
        fact("hp", hp or Whole("hit points now"), stored=hp is not None),
        fact("max-hp", Whole("hit points when unhurt")),
        fact("dead", YesNo("it is dead"), stored=True),
        fact("conscious", YesNo("it is alive and awake")),
        fact("status", OneOf("how it stands", *statuses)),
    )


def overwritten(state: S, facts: Mapping[str, Any], **maxima: int) -> S:
    """The state with those attributes set. What is given may not pass its maximum, and what is not is cut to it."""
    changes = {name.replace("-", "_"): value for name, value in facts.items()}
    for name, most in maxima.items():
        if changes.get(name, most) > most:
            shown = name.replace("_", "-")
            raise Invalid(f"{shown} cannot be above its maximum of {most}.")
        changes.setdefault(name, min(most, getattr(state, name)))
    return replace(state, **changes)


def _unchanged(ctx: Context[Any], state: S) -> S:
    return state


@dataclass(frozen=True, eq=False, kw_only=True)
class System(Generic[S]):
    """A state is a frozen struct with `sheet`, `hp`, `max_hp`, `dead`, `conscious` and `status`."""

    id: str
    title: str
    catalogue: Path
    """A TOML file that gives each rule in words."""
    sheet: type[BaseSheet]
    state: type[S]
    options: type[Struct] = NoOptions
    create: Callable[[Context[Any], Any], S]
    verbs: tuple[Verb, ...]
    facts: Callable[[S], Iterable[Fact]]
    override: Callable[[Context[Any], S, Any, Mapping[str, Any]], S]
    """Carries out `set`, given the new sheet and the new values of stored facts."""
    view: Callable[[S], View]
    timers: Callable[[S], Iterable[Timer]] = lambda state: ()
    """The timers that should be running, in the order that they act when due together."""
    upgrades: tuple[Upgrade, ...] = ()
    """The first turns a creature stored by version 1 into one of version 2, the second 2 into 3, and so on."""
    turn_ends: Callable[[Context[Any], S], S] | None = None
    """What the end of the creature's own turn does."""
    effects: Callable[[S], Iterable[str]] | None = None
    """The labels of the effects that it bears, so that the table stops timing one that a rule has ended."""
    conditions: tuple[str, ...] = ()
    """The conditions that its rules read. One of these reaches them as an effect with only a label."""
    never_refuses_time: bool = False
    """Promises that no turn, timer or encounter boundary raises `Refused`, so the odds can leave bystanders out."""
    encounter: Callable[[Context[Any], S], S] = _unchanged
    """What an encounter boundary does."""
    interrupt: Callable[[Context[Any], S], S] = _unchanged
    """Breaks off a rest whose remaining time was abandoned."""
    remark: Callable[[Context[Any], S, S], None] = lambda ctx, before, after: None
    """Notes what follows from a step without being stored, such as a penalty that depends on HP."""
    routine: type[Routine] = Routine
    remedies: Callable[[S, Offer], Iterable[Remedy]] = lambda state, offer: ()
    """What the odds compare with leaving a hurt creature alone."""
    plight: Callable[[S], Plight] = plight
    injuries: Callable[[S], int] = lambda state: 0
    """How many Wounds or the like it has. A blow that raises this has wounded it."""
    mended: Callable[[Any], bool] = lambda state: state.hp >= state.max_hp
    """Whether a living creature has nothing left that time could heal."""
    failing: Callable[[S], bool] = lambda state: False
    """Whether it is in danger of dying though still on its feet."""
    readings: Mapping[str, Reading] = field(default_factory=dict)
    """By a roster's column: an ability score such as `con`, or `5e-resist`, `5e-immune` or `5e-vulnerable`."""
    sample: Path | None = None
    """A script that sets up a fight to try."""

    @property
    def version(self) -> int:
        """The version that is stored with each creature. Adding an upgrade raises it by one."""
        return 1 + len(self.upgrades)

    def in_danger(self, state: Any) -> bool:
        return not state.dead and (self.plight(state) != "up" or self.failing(state))
