"""One creature's states, numbered, and the steps between them. No step is worked out twice."""

from typing import Any, NamedTuple

from bloodied.engine.registry import AnySystem
from bloodied.engine.timers import Running, reconcile
from bloodied.errors import Invalid, Refused
from bloodied.kit import Command
from bloodied.odds.shared.contexts import Silent

REFUSED = -1


class Rules(NamedTuple):
    """All that a step depends on, beside the creature and the command."""

    system: AnySystem
    options: Any
    round_seconds: int


class Bodies:
    """A body is a state with its countdowns. Until time passes they are all at their start, and are left out."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}
        self.states: list[Any] = []
        self.running: dict[int, Running] = {}

    def number(self, state: Any) -> int:
        body = self.numbers.setdefault(state, len(self.states))
        if body == len(self.states):
            self.states.append(state)
        return body

    def timed(self, system: AnySystem, state: Any, running: Running) -> int:
        body = self.numbers.get((state, running))
        if body is not None:
            return body
        if not running or running == reconcile(system, state, ()):
            body = self.number(state)
        else:
            body = len(self.states)
            self.states.append(state)
            self.running[body] = running
        self.numbers[state, running] = body
        return body

    def timers(self, system: AnySystem, body: int) -> Running:
        return self.running.get(body) or reconcile(system, self.states[body], ())

    def step(self, system: AnySystem, ctx: Silent, body: int, rule: Any, command: Command) -> int:
        """The body after one command, or `REFUSED`. A typo is an error in every outcome, so it is let through."""
        ctx.restarted = ()
        try:
            state = rule(ctx, self.states[body], command)
        except Invalid:
            raise
        except Refused:
            return REFUSED
        if body in self.running:
            return self.timed(system, state, reconcile(system, state, self.running[body], ctx.restarted))
        return self.number(state)
