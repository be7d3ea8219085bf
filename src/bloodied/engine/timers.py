"""A creature's countdowns, and how long it can be left alone. All times are relative, in seconds."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from bloodied.dice import Dice
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import whole_turn
from bloodied.errors import Refused
from bloodied.kit import REST, Check, Context, Timer, Turn

G = TypeVar("G")
Running = tuple[tuple[str, int], ...]
NEVER = 10**30
TURN = Turn()


def reconcile(system: AnySystem, state: Any, running: Running, restarted: tuple[str, ...] = ()) -> Running:
    """After a step: starts the new timers, keeps the continuing ones and drops the rest."""
    left = {name: seconds for name, seconds in running if name not in restarted}
    return tuple([(timer.key, left.get(timer.key, timer.seconds)) for timer in system.timers(state)])


def take_due(system: AnySystem, state: Any, running: Running, holds: str = "") -> tuple[Timer, Running] | None:
    """The first timer that is due now, and the countdowns with it wound up again. `holds` is a `TimeJob`'s."""
    for at, (name, left) in enumerate(running):
        if left <= 0 and holds != "timers" and not (holds == "rest" and name == REST):
            timer = next(timer for timer in system.timers(state) if timer.key == name)
            return timer, (*running[:at], (name, timer.every or timer.seconds), *running[at + 1 :])
    return None


class _NeedsAnswer(Exception):
    pass


class _Probe(Context[Any]):
    """Runs a rule only as far as its first die or decision."""

    def _stop(self, *_: Any, **__: Any) -> Any:
        raise _NeedsAnswer

    record = choose = ask_gm = _stop

    def check(self, rule: str, why: str, check: Check[G]) -> G:
        if len(check.odds[1]) > 1:
            raise _NeedsAnswer
        return check.grade(1)

    def roll(self, rule: str, why: str, dice: Dice, id: str = "") -> int:
        if dice.terms:
            raise _NeedsAnswer
        return dice.least

    def idle(self, rule: Callable[..., Any], state: Any, *command: Any) -> bool:
        self.restarted = ()
        try:
            return bool(rule(self, state, *command) == state) and not self.restarted
        except (_NeedsAnswer, Refused):  # The refusal will come when the step is really due.
            return False


class IdleSteps(NamedTuple):
    """Which of a state's turns and timers would change nothing, and so can be jumped over, however many there are."""

    idle_turn: bool
    idle_periods: dict[str, int]

    def quiet_for(self, running: Running, to_next_turn: int) -> int:
        quiet = NEVER if self.idle_turn else to_next_turn
        for name, left in running:
            if left < quiet and name not in self.idle_periods:
                quiet = left
        return quiet

    def elapse(self, running: Running, seconds: int) -> Running:
        """The countdowns after a quiet while. Any that end exactly then are left due."""
        return tuple(
            [
                (name, left - seconds if left >= seconds else (left - seconds) % self.idle_periods[name])
                for name, left in running
            ]
        )


@lru_cache(maxsize=4096)
def idle_steps(system: AnySystem, options: Any, round_seconds: int, state: Any) -> IdleSteps:
    probe = _Probe(options, round_seconds)
    idle = {timer.key: timer.every or timer.seconds for timer in system.timers(state) if probe.idle(timer.rule, state)}
    return IdleSteps(is_turn_idle(system, options, round_seconds, state), idle)


def is_turn_idle(system: AnySystem, options: Any, round_seconds: int, state: Any) -> bool:
    """Whether a whole turn needs no dice and changes nothing."""
    return _Probe(options, round_seconds).idle(whole_turn(system), state, TURN)


def to_next_round(clock: int, round_seconds: int) -> int:
    """Rounds are counted from the start of the clock."""
    return round_seconds - clock % round_seconds
