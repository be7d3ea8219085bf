"""Commands and refusals in plain words, for those who do not type them."""

import re
from collections.abc import Iterable

from bloodied.errors import Refused
from bloodied.kit.fields import Field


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
