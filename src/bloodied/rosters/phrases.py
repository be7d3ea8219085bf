"""Words as the screens spell them: `Giant bat` for `giant-bat`."""

import re
from collections.abc import Iterator
from typing import Any

from bloodied.errors import Invalid
from bloodied.kit import Kind, as_word
from bloodied.kit.kinds import for_forms

_PHRASE = re.compile(r"\b[^\W\d_][\w'-]*(?: [^\W\d_][\w'-]*)+")


def _words(kind: Kind[Any]) -> Iterator[tuple[str, str]]:
    """Each word that it or one of its parts is known to take, after what the screens call that word."""
    known = for_forms(kind)
    yield from ((kind.name_of(word).lower(), word) for word in (*kind.choices, *known.usual))
    for part in filter(None, (known.each, *known.pieces)):
        yield from _words(part)


def _can_read(kind: Kind[Any], text: str) -> bool:
    try:
        kind.parse(text)
    except Invalid:
        return False
    return True


def with_whole_words(kind: Kind[Any], cell: str) -> str:
    """In a list, `fire cold` is left to be refused, as it is more likely two words that lack a comma."""
    if " " not in cell or _can_read(kind, cell):
        return cell
    words = dict(_words(kind))

    def joined(found: re.Match[str]) -> str:
        phrase = found[0].lower()
        lacks_a_comma = for_forms(kind).each and words.keys() & phrase.split()
        return words.get(phrase) or (found[0] if lacks_a_comma else as_word(phrase))

    text = re.sub(r"(?<=[\d)]),? and ", ",", cell) if for_forms(kind).each else cell
    text = text if _can_read(kind, text) else _PHRASE.sub(joined, text)
    return text if _can_read(kind, text) else cell
