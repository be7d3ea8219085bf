"""An entry of the log in a line."""

from bloodied import Entry
from bloodied.engine.reports import sentences


def in_brief(entry: Entry) -> str:
    said = (
        f"{it.name}: " * bool(it.name) + " ".join(text for _, text in sentences(it.notes))
        for it in entry.reports[:4]
        if it.notes
    )
    return " ".join(said)
