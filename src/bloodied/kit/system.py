"""`System`, which describes a whole rule system, and the verbs, timers and facts that it is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.errors import Invalid
from bloodied.kit.bestiaries import Bestiary, XpBudgets
from bloodied.kit.combat import Exposure, Modifier, RollKind, exposure
from bloodied.kit.commands import Command
from bloodied.kit.context import Context
from bloodied.kit.effects import USUAL_CONDITIONS
from bloodied.kit.kinds import Kind, OneOf, Whole, YesNo, as_label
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
    minion: Annotated[bool, YesNo("dies on reaching 0 HP, and needs no figure but HP")] = False


NO_MODIFIER = Modifier()


class NoOptions(Struct, frozen=True):
    pass


Role = Literal["hit", "healing", "revival", "effect", "dispel", "concentration"]

ROLES: dict[str, Role] = {
    "damage": "hit",
    "heal": "healing",
    "revive": "revival",
    "effect": "effect",
    "dispel": "dispel",
    "concentrate": "concentration",
}
"""The usual name for each role. A verb with that name has that role, unless another verb declares it."""


class Verb(NamedTuple):
    """A command and the rule `(context, state, command) -> state` that carries it out.

    `dead` says what happens when the target is dead: the command is refused, or is accepted and does nothing, or the
    rule is applied as usual. `role` says what the table and the screens may use the verb for, whatever it is called.
    `applies(state)` is false if the rule is certain to refuse or to change nothing. It only guides the screens, so the
    rule must still do its own refusing.

    `label` is the verb on a button. One that is `at_hand` is offered beside the hit whenever it applies, and any other
    only in the full list or when a view suggests it. `player` lets a creature's own player give the command: one that
    is `"proposed"` waits for the GM, and one that is `"done"` does not. Hits and healing can always be proposed.
    """

    command: type[Command]
    rule: Callable[[Any, Any, Any], Any]
    dead: Literal["refuse", "ignore", "apply"] = "refuse"
    role: Role | None = None
    applies: Callable[[Any], bool] = lambda state: True
    label: str = ""
    at_hand: bool = False
    player: Literal["", "proposed", "done"] = ""

    @property
    def title(self) -> str:
        return self.label or as_label(self.command.verb())

    def is_worth_offering(self, state: Any) -> bool:
        """Whether the verb could do anything for a creature in this state, alive or dead."""
        if self.role == "revival":
            return bool(state.dead and self.applies(state))
        return bool((self.dead == "apply" or not state.dead) and self.applies(state))


class Timer(NamedTuple):
    """A rule `(context, state) -> state` that runs as time passes.

    It first runs once `System.timers` has listed it for `seconds`. While it stays listed it runs again each `every`
    seconds, or each `seconds` if `every` is 0.

    If it `can_wait`, a die that it asks a player for holds up no command, and holds up time only once the timer is due
    again. The question is withdrawn if the timer stops being listed.
    """

    name: str
    seconds: int
    rule: Callable[[Any, Any], Any]
    every: int = 0
    id: str = ""
    can_wait: bool = False

    @property
    def key(self) -> str:
        """The key that its countdown is stored under. Give a timer an `id`, and its name can safely be reworded."""
        return self.id or self.name


class Fact(NamedTuple):
    """A named value of a creature that scripts can test. If it is `stored`, the GM can also change it with `set`."""

    name: str
    kind: Kind[Any]
    read: Callable[[Any], Value]
    stored: bool = False


def fact(name: str, kind: Kind[Any], stored: bool = False) -> Fact:
    """The fact that is the state's attribute of the same name."""
    return Fact(name, kind, attrgetter(name.replace("-", "_")), stored)


def common_facts(*statuses: str, hp: Kind[int] | None = None) -> tuple[Fact, ...]:
    """The five facts that every system has. To let the GM `set` hp, give the kind that parses it."""
    return (
        fact("hp", hp or Whole("hit points now"), stored=hp is not None),
        fact("max-hp", Whole("hit points when unhurt")),
        fact("dead", YesNo("no longer alive"), stored=True),
        fact("conscious", YesNo("alive and awake")),
        fact("status", OneOf("how the creature stands", *statuses)),
    )


def overwritten(state: S, facts: Mapping[str, Any], **maxima: int) -> S:
    """The state with each fact copied to the attribute of the same name.

    `maxima` limit attributes. A fact above its maximum is invalid, but an attribute that is not among the facts is
    just lowered to its maximum.
    """
    changes = {name.replace("-", "_"): value for name, value in facts.items()}
    for name, most in maxima.items():
        if changes.get(name, most) > most:
            raise Invalid(f"{as_label(name.replace('_', '-'))} cannot be above the maximum of {most}.")
        changes.setdefault(name, min(most, getattr(state, name)))
    return replace(state, **changes)


def _unchanged(ctx: Context[Any], state: S) -> S:
    return state


@dataclass(frozen=True, eq=False, kw_only=True)
class System(Generic[S]):
    """A rule system. Its state is a frozen struct with `sheet`, `hp`, `max_hp`, `dead`, `conscious` and `status`."""

    id: str
    title: str
    summary: str = ""
    """What sets it apart, in a line, for someone who is choosing a system."""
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
    """The labels of the effects on a creature, so that the table stops timing one that a rule has ended."""
    conditions: tuple[str, ...] = ()
    """The conditions that the rules need to know of. Each is sent to the effect verb, with only its label."""
    usual_conditions: tuple[str, ...] = USUAL_CONDITIONS
    """Those that the screens offer to pick from, beside the `conditions`. They are only reminders."""
    concentration: Callable[[S], str] | None = None
    """What a creature is concentrating on, or "". When that ends, so does all that was given `by=` the creature."""
    options_changed: Callable[[Context[Any], S], S] | None = None
    """What happens to a creature when the GM changes an option, for a state that depends on one."""
    never_refuses_time: bool = False
    """Promises that no turn, timer, change of options, or start or end of an encounter raises `Refused`.

    It also promises that only `override` changes a sheet's `player` or the list of facts. One creature then cannot
    disturb the others, and the solver can leave out those that no question depends on.
    """
    encounter: Callable[[Context[Any], S], S] = _unchanged
    """What happens to a creature when an encounter starts or ends."""
    interrupt: Callable[[Context[Any], S], S] = _unchanged
    """What happens to a creature when a rest is interrupted."""
    remark: Callable[[Context[Any], S, S], None] = lambda ctx, before, after: None
    """Given the states before and after a step, explains derived changes, such as a penalty that depends on HP."""
    routine: type[Routine] = Routine
    remedies: Callable[[S, Offer], Iterable[Remedy]] = lambda state, offer: ()
    """The ways to help a hurt creature. Its odds are shown for each, and for leaving it alone."""
    plight: Callable[[S], Plight] = plight
    injuries: Callable[[S], int] = lambda state: 0
    """How many Wounds or similar injuries a creature has. The odds count a hit that raises this as wounding."""
    failed_saves: str = ""
    """The fact that counts failed death saves, if a hit can add one. The odds of a hit then give that chance too."""
    mended: Callable[[Any], bool] = lambda state: state.hp >= state.max_hp
    """Whether a living creature has nothing left that time could heal."""
    why_not_healing: Callable[[Context[Any], S, Any], None] = lambda ctx, state, routine: None
    """Notes what will not heal in a living creature under this routine, which may be None, and what would help."""
    failing: Callable[[S], bool] = lambda state: False
    """Whether a creature that is still on its feet could die if it were left alone."""
    incapacity: Callable[[S], str] = lambda state: ""
    """What keeps a creature that is `up` from acting, such as "Stunned", or "" if nothing does."""
    modifier: Callable[[S, RollKind], Modifier] = lambda state, roll: NO_MODIFIER
    """What its state does to its attack rolls, its saves against actions, and its initiative."""
    exposure: Callable[[S], Exposure] = exposure
    critical: Callable[[Any], Any] | None = None
    """Turns the system's hit, with its dice not yet rolled, into a critical one. Without this a 20 only hits."""
    readings: Mapping[str, Reading] = field(default_factory=dict)
    """How to import roster columns. A key is an ability such as `con`, or a fifth-edition field such as `5e-resist`."""
    sample: Path | None = None
    """A script that sets up a fight to try."""
    bestiaries: tuple[Bestiary, ...] = ()
    """The monsters that `add` knows by name."""
    xp_budgets: XpBudgets | None = None
    """How its book rates a fight. The odds of a fight give that rating too."""

    @property
    def version(self) -> int:
        """The version that is stored with each creature. Adding an upgrade raises it by one."""
        return 1 + len(self.upgrades)

    def why_not_able(self, state: Any) -> str:
        """What keeps a creature from acting, to follow "it is", or "" if it is able."""
        plight = self.plight(state)
        return self.incapacity(state) if plight == "up" else "down" if plight == "stable" else plight

    def in_danger(self, state: Any) -> bool:
        return not state.dead and (self.plight(state) != "up" or self.failing(state))
