"""Commands and refusals in plain words, for those who do not type them."""

import re
from collections.abc import Iterable, Mapping, Sequence

from bloodied.engine.registry import AnySystem
from bloodied.errors import Refused
from bloodied.kit.fields import Field
from bloodied.language.line import Line
from bloodied.language.line_wording import LineWording

MOST_LINES = 4


def line_in_words(line: Line | str, systems: Iterable[AnySystem], names: Mapping[str, str] | None = None) -> str:
    """`Damage Troll: 12 slashing + 6 fire`. It is for the GM, as it names hidden creatures too.

    Given `names` by id, a creature has its whole name, however it was typed. What cannot be read is left as typed.
    """
    try:
        return LineWording(list(systems), names or {}).of(Line.parse(line) if isinstance(line, str) else line)
    except Exception:  # An old line, or a plug-in's fault, must not keep the log from being shown.
        return str(line)


def lines_in_words(lines: Sequence[Line], systems: Sequence[AnySystem], names: Mapping[str, str] | None = None) -> str:
    """The lines of one entry. Of many, only the first few."""
    shown = lines if len(lines) <= MOST_LINES else lines[: MOST_LINES - 1]
    more = [f"and {len(lines) - len(shown):,} more"] * (len(shown) < len(lines))
    return "; ".join([*(line_in_words(line, systems, names) for line in shown), *more])


def plain_message(error: Exception, fields: Iterable[Field] = ()) -> str:
    """The cause of a refusal, with no advice on what to type. Where it gives one of these fields' keys, its label."""
    cause = error.cause if isinstance(error, Refused) else str(error)
    labels = {field.name: field.label for field in fields}

    def labelled(found: re.Match[str]) -> str:
        key, mark = found["key"], found["mark"]
        if key not in labels:
            return found[0]
        return labels[key] + (":" if mark == ":" else " " * bool(found["value"]))

    # What is in quotes is the user's own text, and stays as it was typed.
    return re.sub(r"(?<!\w)'[^']*'|(?<![\w-])(?P<key>[\w-]+)(?P<mark>=|:(?= ))(?=(?P<value>[\w+−-])?)", labelled, cause)
