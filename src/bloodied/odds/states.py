"""Gives a number to each state that a creature is found in, so that the solver can work with integers."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from bloodied.engine.creature import Creature, Effect
from bloodied.engine.facts import facts_of
from bloodied.engine.registry import AnySystem
from bloodied.engine.timers import Running
from bloodied.engine.uses import Used
from bloodied.kit import Value
from bloodied.probability.memo import Memo


class SheetChanged(Exception):
    """A rule changed a sheet in a way that gives later lines another meaning."""


class Signature(NamedTuple):
    """All that binding a line can learn from a creature's state. It follows from the sheet."""

    system: AnySystem
    player: bool
    facts: tuple[str, ...]

    @classmethod
    def of(cls, system: AnySystem, state: Any) -> "Signature":
        return cls(system, state.sheet.player, tuple(facts_of(system, state)))


class Timing(NamedTuple):
    """What the table keeps for a creature, beside its system's state."""

    timers: Running = ()
    effects: tuple[Effect, ...] = ()
    in_turn: bool = False
    bearer: str = ""
    """The creature's id, if an effect waits for its own turn. Otherwise creatures share their states."""
    used: tuple[Used, ...] = ()


NO_TIMING = Timing()


class States:
    """The numbers for all creatures with one signature. A number stands for a system's state and its `Timing`."""

    def __init__(self, numbering: "Numbering", signature: Signature) -> None:
        self.signature = signature
        self.system = signature.system
        self.states, self.timings, self.owners = numbering.states, numbering.timings, numbering.owners
        self.any_effects = False
        """Whether a change of turn could do anything to any of them."""
        self.casters = numbering.casters
        self._numbers: dict[Any, int] = {}
        self._sheets: set[Any] = set()

    def number(self, state: Any) -> int:
        """The number of that state with no timing."""
        states = self.states
        number = self._numbers.setdefault(state, len(states))
        if number == len(states):
            if state.sheet not in self._sheets:
                self._check_sheet(state)
            states.append(state)
            self.owners.append(self)
        return number

    def _check_sheet(self, state: Any) -> None:
        if Signature.of(self.system, state) != self.signature:
            del self._numbers[state]
            raise SheetChanged
        self._sheets.add(state.sheet)

    def with_timing(self, state: Any, timing: Timing) -> int:
        bare = self.number(state)
        if timing == NO_TIMING:
            return bare
        number = self._numbers.setdefault((bare, timing), len(self.states))
        if number == len(self.states):
            self.states.append(self.states[bare])
            self.owners.append(self)
            self.timings[number] = timing
            self.any_effects |= bool(timing.effects or timing.in_turn)
            self.casters.update(each.by for each in timing.effects if each.by)
        return number

    def number_of(self, creature: Creature, timed: bool) -> int:
        """Unless more time is to pass, its countdowns are left out, so that more states are equal."""
        timers = creature.timers if timed else ()
        effects, id = creature.effects, creature.id
        bearer = id if effects and any(each.anchor and each.anchor.who == id for each in effects) else ""
        return self.with_timing(creature.state, Timing(timers, effects, creature.in_turn, bearer, creature.used))

    def creature(self, number: int, id: str = "") -> Creature:
        """A creature in that state, with no more to it than an action needs."""
        return self.creature_with(self.states[number], self.timings.get(number, NO_TIMING), id)

    def creature_with(self, state: Any, timing: Timing, id: str = "") -> Creature:
        timers, effects, in_turn, bearer, used = timing
        return Creature(id or bearer, "", 0, self.system.id, state, timers, effects=effects, in_turn=in_turn, used=used)

    def reader(self, fact: str) -> Callable[[int], Value]:
        """Reads a fact from a numbered state. How a fact is read may depend on the sheet."""
        states = self.states
        reads: dict[Any, Callable[[Any], Value]] = {}

        def read(number: int) -> Value:
            state = states[number]
            if (how := reads.get(state.sheet)) is None:
                how = reads[state.sheet] = facts_of(self.system, state)[fact].read
            return how(state)

        return read


class Numbering:
    """Finds the `States` that a creature belongs in."""

    def __init__(self) -> None:
        self.states: list[Any] = []
        """By number. No two signatures share a number, so a fight can hold everyone's in one array."""
        self.owners: list[States] = []
        self.timings: dict[int, Timing] = {}
        """Only for the numbers that have any."""
        self.casters: set[str] = set()
        """The ids of those whose concentration holds an effect in any numbered state."""
        self.by_signature: Memo[Signature, States] = Memo(partial(States, self))
        self._by_sheet: dict[Any, States] = {}

    def states_for(self, creature: Creature) -> States:
        key = creature.system_id, creature.state.sheet
        if key not in self._by_sheet:
            self._by_sheet[key] = self.by_signature[Signature.of(creature.system, creature.state)]
        return self._by_sheet[key]

    def __len__(self) -> int:
        return len(self.states)
