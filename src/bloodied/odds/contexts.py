"""What stands in for real dice and the explanation when the solver runs a rule or a command."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.creature import AnyJob, Creature
from bloodied.engine.dice_supply import DiceRequest, DiceSource, Throw
from bloodied.engine.runner import Runner
from bloodied.engine.timers import reconcile
from bloodied.errors import Refused
from bloodied.kit import Check, Context
from bloodied.probability.budget import OverBudget
from bloodied.probability.forks import Forks

T = TypeVar("T")


class SolverContext(Context[Any]):
    """Explains nothing, takes each decision's default, and leaves each die to its `forks`."""

    # A built-in that takes these arguments and has no effect is much quicker than an empty method.
    note = row = "".format  # type: ignore[assignment]

    def __init__(self, options: Any, round_seconds: int, timed: bool, takes_offers: bool = False) -> None:
        super().__init__(options, round_seconds)
        self.timed = timed
        self.takes_offers = takes_offers
        self.forks = Forks()
        self.part: tuple[str, int] | None = None

    def check(self, rule: str, why: str, check: Check[T]) -> T:
        return self.forks.fork(*check.odds)

    def roll(self, rule: str, why: str, dice: Dice, id: str = "") -> int:
        return self.forks.fork_total(dice)

    def countdown(self, rule: str, why: str, dice: Dice) -> int:
        return self.forks.fork_total(dice) if self.timed else dice.least

    def record(self, rule: str, why: str, sides: int) -> int:
        return 1

    def choose(self, rule: str, why: str, answers: tuple[str, ...], default: str, title: str = "") -> str:
        return default

    def ask_gm(self, rule: str, why: str, offered: int, key: str, title: str = "") -> int:
        if self.takes_offers:
            return offered
        raise Refused(f"{why} Give it as {key}=N.")

    def only_part(self, field: str, at: int) -> None:
        self.part = field, at

    def restart(self, timer: str) -> None:
        if timer not in self.restarted:
            self.restarted += (timer,)


class Ending:
    """Stands in for the result of an `end_with` that has not been run yet. Any use but returning it raises."""

    __slots__ = ("key",)

    def __init__(self, key: tuple[Any, Any]) -> None:
        self.key = key

    def __eq__(self, other: object = None) -> bool:
        raise TypeError

    __bool__ = __hash__ = __eq__


class PostponingContext(SolverContext):
    def end_with(self, rule: Callable[[Any, T], T], state: T) -> T:
        return Ending((rule, state))  # type: ignore[return-value]


class SolverRunner(Runner):
    def __init__(self, ctx: SolverContext) -> None:
        super().__init__()
        self.ctx = ctx

    @property
    def source(self) -> DiceSource:
        return ForkingDice(self.ctx.forks, lambda _: True)

    def step(self, creature: Creature, job: AnyJob, rule: Callable[..., Any], *command: Any) -> Creature:
        ctx = self.ctx
        ctx.restarted = ()
        state = rule(ctx, creature.state, *command)
        return replace(creature, state=state, timers=reconcile(creature.system, state, creature.timers, ctx.restarted))

    def decide(
        self, creature: Creature, job: AnyJob, rule: Callable[[Context[Any]], T], own_dice: bool = True
    ) -> tuple[Creature, T | None]:
        return creature, rule(self.ctx)


class ForkingDice(DiceSource):
    """For commands played at a real table. It forks at the command's own dice, and those of followed creatures."""

    def __init__(self, forks: Forks, follows: Callable[[str], bool]) -> None:
        self.forks = forks
        self.follows = follows

    def throw(self, request: DiceRequest) -> Throw:
        if self.forks.is_too_deep:
            raise OverBudget
        matters = not request.throw.who or self.follows(request.throw.who)
        if matters and request.dice and request.throw.die == 0:
            return replace(request.throw, total=self.forks.fork_total(request.dice))
        return super().throw(request) if matters or not request.throw.sides else replace(request.throw, face=1)

    def face(self, request: DiceRequest) -> int:
        if not request.check:
            if not request.dice:
                return 1
            sides = request.throw.sides
            return self.forks.fork(sides, [(face, 1) for face in range(1, sides + 1)])
        # One face stands for all that earn its grade, except that a 1 may be rerolled.
        starts = sorted({low for low, _, _ in request.check.bands} | ({2} if request.check.lucky else set()))
        ends = [*starts[1:], request.check.sides + 1]
        return self.forks.fork(request.check.sides, [(low, end - low) for low, end in zip(starts, ends, strict=True)])
