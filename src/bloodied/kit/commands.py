"""The base of every command, and the commands that most systems share."""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bloodied.errors import Invalid
from bloodied.kit.checks import Check
from bloodied.kit.context import Context
from bloodied.kit.fields import changed_fields, field_in_words, fields_of
from bloodied.kit.game_kinds import Parts, Rolled
from bloodied.kit.kinds import Whole
from bloodied.kit.values import Amount, Duration

G = TypeVar("G")
S = TypeVar("S", bound=Struct)


@cache
def _hyphenated(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", name).lower()


class Command(Struct, frozen=True):
    """Something that is done to one creature. The class's name is the verb, and its docstring is the help."""

    @classmethod
    def verb(cls) -> str:
        return _hyphenated(cls.__name__)

    def typed(self) -> str:
        """The command as it would be typed, without its target."""
        fields = fields_of(type(self))
        words = [self.verb()]
        for name, text in changed_fields(self).items():
            words.append(text if fields[name].kind.positional else f"{name}={text}")
        return " ".join(words)

    def in_words(self) -> str:
        """What it was given, to follow its verb's label: `12 slashing + 6 fire, critical`."""
        words = []
        for field in fields_of(type(self)).values():
            if (value := getattr(self, field.attribute)) != field.default and value is not None:
                words.append(field.kind.in_words(value) if field.kind.positional else field_in_words(field, value))
        return ", ".join(words)

    def takes(self) -> Duration | None:
        """How long the command takes, as a rest does. That much time passes for everyone after its rule has run."""
        return None

    def takes_under(self, options: Any) -> Duration | None:
        """Give this in place of `takes` if the time depends on the system's options."""
        return self.takes()

    def waits_for(self, options: Any) -> str:
        """For a rest, the id of a timer. The rest is lengthened until that has run out for all who take it."""
        return ""

    def lasts(self, options: Any) -> Duration | None:
        """For an effect, the time after which the table ends it. With None it lasts until a rule or the GM ends it."""
        return None

    def with_amounts(self, change: Callable[[Amount], Amount]) -> Self:
        """A copy with `change` applied to each of its amounts, in the order that they are written."""
        changed: dict[str, Any] = {}
        for field in fields_of(type(self)).values():
            value = getattr(self, field.attribute)
            if isinstance(field.kind, Parts):
                changed[field.attribute] = tuple(replace(part, amount=change(part.amount)) for part in value)
            elif isinstance(value, Amount):
                changed[field.attribute] = change(value)
        return replace(self, **changed)


class Turn(Command, frozen=True):
    """Starts the creature's turn. The clock stands still."""


class Heal(Command, frozen=True):
    """Restores hit points."""

    amount: Annotated[Amount, Rolled("HP to restore", positional=True)]


class Kill(Command, frozen=True):
    """The creature is dead, by the GM's word. No HP and no counter changes."""


def kill(ctx: Context[Any], state: S, _: Kill) -> S:
    """The usual rule for `Kill`. The state must have `dead` as a field, not as a property."""
    ctx.note("", "Dead, by the GM's word.")
    return replace(state, dead=True)


class Revive(Command, frozen=True):
    """The GM's word: the dead creature lives again."""

    hp: Annotated[int, Whole("the HP to wake with, up to the maximum", least=1)] = 1


class Aid(Command, frozen=True):
    """A helper tries first aid on the creature."""

    bonus: Annotated[int, Whole("the helper's bonus on the roll", label="Helper's bonus")] = 0
    total: Annotated[int | None, Whole("the helper's total, if already rolled", likely=10, label="Total rolled")] = None

    def __post_init__(self) -> None:
        if self.bonus and self.total is not None:
            raise Invalid("Give a bonus or a total, not both: a total already holds the bonus.")

    def attempt(self, ctx: Context[Any], rule: str, check: Check[G]) -> G:
        if self.total is not None:
            return ctx.called(rule, "First aid", check, self.total)
        return ctx.check(rule, "First aid", replace(check, terms=(("bonus", self.bonus),)))
