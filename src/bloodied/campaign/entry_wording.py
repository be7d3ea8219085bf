"""An entry's command in words, for the GM."""

from collections.abc import Mapping, Sequence

from bloodied.campaign.cards import Card
from bloodied.campaign.entries import CommandRecord, Entry
from bloodied.campaign.format import decode
from bloodied.engine.registry import AnySystem, system_named
from bloodied.language.wording import MOST_LINES, line_in_words, lines_in_words
from bloodied.store import Store
from bloodied.table.table import Scene, Table


def _in_words(text: str, record: CommandRecord, systems: Sequence[AnySystem], names: Mapping[str, str]) -> str:
    if text.startswith("import "):
        return f"Import {text.partition(' ')[2]}"
    return lines_in_words(record.lines, systems, names)


def record_in_words(text: str, record: CommandRecord, table: Table) -> str:
    """`text` is the entry's. An import has many lines, which its text sums up better."""
    return _in_words(text, record, table.systems, {id: each.name for id, each in table.creatures.items()})


def entry_in_words(entry: Entry, store: Store) -> str:
    """Only the cards that the entry names are read, so a crowded table costs no more than an empty one."""
    record = entry.record or (entry.revision and entry.revision.record) or CommandRecord(())
    named = [id for line in record.lines[:MOST_LINES] for arg in line.args for id in arg.ids]
    stored = (store.last_version(f"card {id}", entry.number) for id in (*named, *[*record.names][:1]))
    cards = [decode(text, Card) for text in stored if text]
    ids = decode(store.last_version("scene", entry.number), Scene).system_id, *(card.system for card in cards)
    systems = [system_named(id) for id in dict.fromkeys(ids) if id]
    if not entry.record:
        return line_in_words(entry.text, systems)
    return _in_words(entry.text, record, systems, record.names | {card.id: card.name for card in cards})
