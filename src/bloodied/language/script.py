"""A script's text as a tree of statements."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bloodied import limits
from bloodied.errors import ExpectationFailed, Invalid, Refused
from bloodied.kit import Whole
from bloodied.language.help import HISTORY
from bloodied.language.line import Arg, Line, plain
from bloodied.table.verbs import TABLE_VERBS

BLOCKS = ("repeat", "while", "if")
QUESTIONS = ("chance-of", "spread-of")
SCRIPT_LINES = {
    "expect CONDITION": "Fails the run unless it holds.",
    "refused COMMAND": "Fails the run unless the command is refused.",
    "repeat N": "Does the lines up to `end` that many times.",
    "while CONDITION": "Does the lines up to `end` for as long as it holds.",
    "if CONDITION": "Does the lines up to `end` if it holds.",
    "else": "Inside an `if`: the lines from here up to `end` are done if it does not hold.",
    "chance-of CONDITION": "For `odds`: the probability that it holds at this point. Outside blocks only.",
    "spread-of NAME FACT": "For `odds`: that fact's distribution at this point. Outside blocks only.",
}


class Statement(NamedTuple):
    """`kind` is `command`, or the line's first word."""

    number: int
    kind: str
    line: Line
    body: list["Statement"]
    times: int = 1
    otherwise: Sequence["Statement"] = ()
    """The lines after the `else` of an `if`."""


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Puts the line's number in any error. A statement that the user did not write has the number 0."""
    try:
        yield
    except (Refused, ExpectationFailed) as error:
        if not number:
            raise
        raise type(error)(f"Line {number}: {error}") from None


def _statement(number: int, text: str) -> Statement | None:
    try:
        line = Line.parse(text)
    except Invalid:
        if text.lower().startswith("refused "):  # What cannot even be read is certainly refused.
            return None
        raise
    verb = line.verb
    if verb == "repeat":
        if len(line.args) != 2:
            raise Invalid("repeat takes one number, as in: repeat 10.")
        return Statement(number, verb, line, [], Whole(least=0, most=limits.SCRIPT_COMMANDS).parse(line.args[1].text))
    if verb == "refused":
        return Statement(number, verb, line.after(1), [])
    if verb in (*BLOCKS, *QUESTIONS, "expect") or (verb in ("end", "else") and len(line.args) == 1):
        return Statement(number, verb, line, [], otherwise=[])
    if verb == "else" and line.args[1].text.lower() == "if":
        raise Invalid("else stands on a line of its own. Put the if on the next, with an end of its own.")
    if verb in HISTORY or (verb in TABLE_VERBS and TABLE_VERBS[verb].campaign_only):
        raise Invalid(f"{verb} works in a campaign, not in a script.")
    return Statement(number, "command", line, [])


def _length(statements: Sequence[Statement]) -> int:
    return sum(max(1, each.times * max(1, _length(each.body) + _length(each.otherwise))) for each in statements)


def parse_script(text: str) -> list[Statement]:
    if len(text) > limits.SCRIPT_BYTES:
        raise Invalid(f"A script has at most {limits.SCRIPT_BYTES:,} characters.")
    numbered = ((number, plain(raw)) for number, raw in enumerate(text.splitlines(), 1) if raw)
    lines = [(number, words) for number, words in numbered if words and not words.startswith("#")]
    if sum(words.lower() != "end" for _, words in lines) > limits.SCRIPT_COMMANDS:
        raise Invalid(f"A script has at most {limits.SCRIPT_COMMANDS:,} commands.")
    open_blocks = [Statement(0, "script", Line(()), [])]
    for number, words in lines:
        with at_line(number):
            statement = _statement(number, words)
            if statement is None:
                continue
            if statement.kind == "end":
                if len(open_blocks) == 1:
                    raise Invalid("This end closes no block.")
                open_blocks.pop()
                continue
            if statement.kind == "else":
                block = open_blocks[-1]
                if block.kind != "if" or block.body is block.otherwise:
                    raise Invalid("This else is not directly inside an if, or is its second.")
                assert isinstance(block.otherwise, list)
                open_blocks[-1] = block._replace(body=block.otherwise)
                continue
            if statement.kind in QUESTIONS and len(open_blocks) > 1:
                raise Invalid(f"{statement.kind} must stand outside every block.")
            open_blocks[-1].body.append(statement)
            if statement.kind in BLOCKS:
                open_blocks.append(statement)
            if len(open_blocks) > limits.NESTING + 1:
                raise Invalid(f"Blocks nest at most {limits.NESTING} deep.")
    if len(open_blocks) > 1:
        raise Invalid(f"Line {open_blocks[-1].number}: this {open_blocks[-1].kind} has no end.")
    if _length(open_blocks[0].body) > limits.SCRIPT_COMMANDS:
        raise Invalid(f"With its repeats, the script comes to over {limits.SCRIPT_COMMANDS:,} commands.")
    return open_blocks[0].body


def with_options(statements: list[Statement], options: Iterable[tuple[str, str]]) -> list[Statement]:
    """Puts an `option` line before the script, as line 0."""
    args = [Arg(value, key) for key, value in options]
    return [Statement(0, "command", Line((Arg("option"), *args)), []), *statements] if args else statements
