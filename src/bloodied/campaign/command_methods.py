"""Commands as Python calls. The values go through the same checks as typed ones."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bloodied.campaign.entries import Entry
from bloodied.kit import Value
from bloodied.kit.system import spell
from bloodied.language.line import Arg, Line, plain

Target = str | Sequence[str]
QuestionIds = str | Sequence[str] | None
Given = Value | Sequence[Value] | Mapping[str, Value] | None
"""A keyword's value. A list becomes `a,b`, a mapping `a:1,b:2`, and None is left out."""


def _text(value: Given) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}:{spell(each)}" for name, each in value.items())
    if isinstance(value, Value):
        return spell(value)
    return ",".join(map(spell, value or ()))


def compose(verb: str, name: Target | None, /, *values: Value, **keys: Given) -> Line:
    """`for_="3r"` is `for=3r`, and `con_mod=2` is `con-mod=2`."""
    named = [] if name is None else [Arg(plain(_text(name)), literal=" " in name)]
    keyed = [
        Arg(plain(_text(value)), key.rstrip("_").replace("_", "-")) for key, value in keys.items() if value is not None
    ]
    return Line((Arg(verb), *named, *(Arg(_text(value)) for value in values if value != ""), *keyed))


def correction(verb: str, entry: int | str, command: str | Line | None = None) -> Line:
    """An `amend`, `strike` or `insert`, with the command that it puts in the past."""
    line = Line.parse(command) if isinstance(command, str) else command
    return Line((Arg(verb), Arg(str(entry)), *(line.args if line else ())))


class CommandMethods:
    """Each call makes one entry and returns it, or raises `Refused` and changes nothing."""

    def do(
        self, command: str | Line, *, id: str | None = None, dry_run: bool = False, question: QuestionIds = None
    ) -> Entry:
        raise NotImplementedError

    def command(self, verb: str, target: Target | None = None, /, *values: Value, **keys: Given) -> Entry:
        """Any verb, a system's own included: `command("rest", "party", "long", care=15)`."""
        return self.do(compose(verb, target, *values, **keys))

    def system(self, id: str) -> Entry:
        return self.command("system", None, id)

    def option(self, **options: Given) -> Entry:
        return self.command("option", **options)

    def add(self, name: str, /, **sheet: Given) -> Entry:
        return self.command("add", name, **sheet)

    def remove(self, target: Target) -> Entry:
        return self.command("remove", target)

    def set(self, target: Target, /, **fields: Given) -> Entry:
        return self.command("set", target, **fields)

    def damage(self, target: Target, amount: int | str, /, *words: Value, **keys: Given) -> Entry:
        """`damage("Kara", 7, "slashing", "+", "2d6", "fire", tags=["silver"])`."""
        return self.command("damage", target, amount, *words, **keys)

    def heal(self, target: Target, amount: int | str, /, *words: Value, **keys: Given) -> Entry:
        return self.command("heal", target, amount, *words, **keys)

    def kill(self, target: Target) -> Entry:
        return self.command("kill", target)

    def revive(self, target: Target, hp: int = 1) -> Entry:
        return self.command("revive", target, hp=hp)

    def turn(self, target: Target, /, **keys: Given) -> Entry:
        return self.command("turn", target, **keys)

    def initiative(self, target: Target, score: int | str = "", **keys: Given) -> Entry:
        """`score` is a number, dice or "roll". Or give `before=` or `after=`."""
        return self.command("initiative", target, score, **keys)

    def action(self, target: Target, label: str, /, *words: Value, **keys: Given) -> Entry:
        """`action("Troll", "Claw", "2d6+4", "slashing", to_hit=7, times=2)`."""
        return self.command("action", target, label, *words, **keys)

    def attack(self, attacker: str, target: Target, label: str = "", /, **keys: Given) -> Entry:
        return self.command("attack", attacker, _text(target), label, **keys)

    def next(self, **keys: Given) -> Entry:
        return self.command("next", **keys)

    def encounter(
        self, edge: Literal["start", "end", "join", "rename", "forget"], name: str = "", **keys: Given
    ) -> Entry:
        return self.command("encounter", None, edge, name, **keys)

    def pass_time(self, duration: str, /, **keys: Given) -> Entry:
        return self.command("pass", None, duration, **keys)

    def roll(
        self,
        target: Target,
        /,
        *faces: int | str,
        bonus: int | str | None = None,
        total: int | None = None,
        question: QuestionIds = None,
    ) -> Entry:
        """Answers an open roll with its faces, a `total`, or one of "pass", "fail" and "auto"."""
        return self.do(compose("roll", target, _text(faces), bonus=bonus, total=total), question=question)

    def choose(self, target: Target, answer: str | int, *, question: QuestionIds = None) -> Entry:
        return self.do(compose("choose", target, answer), question=question)

    def undo(self) -> Entry:
        return self.command("undo")

    def redo(self) -> Entry:
        return self.command("redo")

    def days(self, count: int, /, **keys: Given) -> Entry:
        return self.command("days", None, count, **keys)

    def routine(self, target: Target, /, **fields: Given) -> Entry:
        return self.command("routine", target, **fields)

    def condition(self, target: Target, label: str, /, **keys: Given) -> Entry:
        return self.command("condition", target, label, **keys)

    def resume(self, auto: bool = False) -> Entry:
        return self.command("resume", auto=auto or None)

    def abandon(self) -> Entry:
        return self.command("abandon")

    def amend(self, entry: int, command: str | Line, *, dry_run: bool = False) -> Entry:
        """Replaces a past entry. A `dry_run` is the preview."""
        return self.do(correction("amend", entry, command), dry_run=dry_run)

    def insert(self, entry: int, command: str | Line, *, dry_run: bool = False) -> Entry:
        """Puts a forgotten command before a past entry."""
        return self.do(correction("insert", entry, command), dry_run=dry_run)

    def strike(self, entry: int, *, dry_run: bool = False) -> Entry:
        return self.do(correction("strike", entry), dry_run=dry_run)
