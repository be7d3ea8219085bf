"""Reads the notes of format 1 entries that were stored before notes had kinds.

Those notes hold only their sentence, so their kind is worked out from its wording. The patterns describe what earlier
releases wrote, and must not change. A new note is given its kind when it is written, and never comes here.
"""

import re

from msgspec.structs import replace

from bloodied.engine.reports import Note

_ROLL = re.compile(r"(?>(.*?): )(?>.*?\brolled\b).*: (.*[^\d.])\.")
_ARITHMETIC = re.compile(r"→|[×%+] ?\d|\d ?[×%]|\b\d+[dhms]\b|\brolled\b|^\d|\d\.$")


def with_kind(note: Note) -> Note:
    if roll := _ROLL.fullmatch(note.text):
        return replace(note, kind="check", why=roll[1], result=roll[2])
    return replace(note, kind="figures" if _ARITHMETIC.search(note.text) else "event")
