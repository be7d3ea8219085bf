"""An entry's command in words, for the GM."""

from bloodied.campaign.entries import CommandRecord, Entry
from bloodied.language.wording import line_in_words, lines_in_words
from bloodied.table.table import Table


def record_in_words(text: str, record: CommandRecord, table: Table) -> str:
    """`text` is the entry's. An import has many lines, which its text sums up better."""
    if text.startswith("import "):
        return f"Import {text.partition(' ')[2]}"
    return lines_in_words(record.lines, table.systems, {id: each.name for id, each in table.creatures.items()})


def entry_in_words(entry: Entry, table: Table) -> str:
    """Creatures go by the names that they have at that table."""
    return (
        record_in_words(entry.text, entry.record, table) if entry.record else line_in_words(entry.text, table.systems)
    )
