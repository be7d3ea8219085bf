"""A stored command keeps the meaning that it had when it was typed, though the language has changed since."""

import re

from bloodied.language.line import Arg, Line

GRAMMAR = 2


def in_todays_grammar(line: Line, grammar: int) -> Line:
    """In the first, `1d8 + 4` was two parts of a hit, and `half` was a type of damage."""
    if grammar >= GRAMMAR:
        return line
    args = list(line.args)
    for at, arg in enumerate(args[1:], 1):
        if arg.key:
            continue
        plus = " + " if at + 1 < len(args) and args[at + 1].text == "+" else ""
        text = re.sub(r"(?i)(d[0-9%]+(?:k[hl][0-9]+)?)(?= \+ )", r"\1+0", arg.text + plus).removesuffix(plus)
        args[at] = Arg(text, literal=arg.literal or text.lower() == "half")
    return Line(tuple(args))
