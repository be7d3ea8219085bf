"""Foundry's formulas, such as `1d8 + @mod` or `max(@abilities.str.dc, 12)`. They are parsed, and never run."""

import ast
import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from bloodied import limits
from bloodied.errors import Invalid, quoted
from bloodied.rosters.formats.features import DAMAGE_TYPES, Part

Lookup = Callable[[str], object]
"""Gives what `@path` stands for, or None."""
_LONGEST = 300
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + 0.5),
    "abs": abs,
    "min": min,
    "max": max,
}


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name(name), args, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_value, args))
    raise ValueError


def _terms(node: ast.expr, sign: int, kind: str) -> Iterator[tuple[str, str | float]]:
    """Each term of a sum, as signed dice or a number, with its type of damage."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            yield from _terms(left, sign, kind)
            yield from _terms(right, sign if isinstance(op, ast.Add) else -sign, kind)
        case ast.UnaryOp(ast.UAdd() | ast.USub() as op, operand):
            yield from _terms(operand, sign if isinstance(op, ast.UAdd) else -sign, kind)
        case ast.Subscript(term, ast.Name(name)):
            yield from _terms(term, sign, name)
        case ast.Name(name) if re.fullmatch(r"_\d+d\d+", name):
            yield kind, ("+" if sign > 0 else "-") + name[1:]
        case _:
            yield kind, sign * _value(node)


def damage(formula: str, lookup: Lookup, kind: str = "") -> list[Part]:
    """A part for each type. A term such as `1d8[radiant]` has its own, and the others have `kind`."""
    dice: dict[str, str] = defaultdict(str)
    flat: dict[str, float] = defaultdict(int)
    try:
        text = re.sub(
            r"@([a-zA-Z](?:[\w.]|-(?=[a-z]))*)", lambda it: str(lookup(it[1])), formula[: _LONGEST + 1]
        ).lower()
        text = re.sub(r"\[([^][]*)\]", lambda it: it[0] if it[1] in DAMAGE_TYPES else "", text).replace("math.", "")
        text = re.sub(r"\b(\d*)d(\d+)\b", lambda it: f"_{it[1] or 1}d{it[2]}", text).strip(" +\n")
        # Python would warn of some texts that are no formula, such as `1if`.
        if max(len(text), len(formula)) > _LONGEST or re.search(r"\b[\d.]+[^\W\d]|[^\w .,+*/()\[\]-]", text):
            raise ValueError
        for name, term in _terms(ast.parse(text or "0", mode="eval").body, 1, kind):
            dice[name] += term if isinstance(term, str) else ""
            flat[name] += 0 if isinstance(term, str) else term
        if any(abs(each) > limits.NUMBER for each in flat.values()):
            raise ValueError
        amounts = {
            name: dice[name] + (f"{math.floor(each):+}" if math.floor(each) else "") for name, each in flat.items()
        }
    except (ValueError, SyntaxError, TypeError, ArithmeticError, RecursionError, MemoryError):
        raise Invalid(f"The formula {quoted(formula)} cannot be worked out.") from None
    return [(amount.removeprefix("+"), name) for name, amount in amounts.items() if amount]


def number(formula: str, lookup: Lookup) -> int:
    amounts = [amount for amount, _ in damage(formula, lookup)]
    if any("d" in amount for amount in amounts):
        raise Invalid(f"The formula {quoted(formula)} rolls dice.")
    return sum(map(int, amounts))
