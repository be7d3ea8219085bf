"""What a list of campaigns says of each. The file is neither changed nor migrated, and no rule runs."""

from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from bloodied.campaign.entries import Heading
from bloodied.campaign.file import SAMPLE, SAMPLE_ENTRIES, name_in
from bloodied.campaign.format import decode
from bloodied.errors import FileProblem, harmless
from bloodied.store import Store


class Summary(NamedTuple):
    """`played` is in seconds since 1970. With a `problem`, only the path and the name are sure to be known."""

    path: Path
    name: str
    played: float = 0
    system: str = ""
    party: tuple[str, ...] = ()
    clock: int = 0
    round: int = 0
    is_sample: bool = False
    entries: int = 0
    sample_entries: str = ""
    """How many of those came with a sample, if that is known."""
    problem: str = ""
    is_missing: bool = False


class _Scene(Struct):
    """This and `_Card` hold only what every format has, and so are quick to read."""

    system_id: str
    clock: int = 0
    round: int = 0


class _Card(Struct):
    name: str
    player: bool = False


@lru_cache(1000)
def _read(path: Path, modified: float, *rest_of_status: int) -> Summary:
    with closing(Store.open(path, glance=True)) as store, store.reading():
        slots, last = store.slots(), store.last_number()
        scene = decode(slots.get("scene"), _Scene)
        cards = (decode(text, _Card) for slot, text in slots.items() if slot.startswith("card "))
        return Summary(
            path,
            name_in(store),
            decode(store.entry(last), Heading).when if last else modified,
            scene.system_id,
            tuple(card.name for card in cards if card.player),
            scene.clock,
            scene.round,
            store.setting(SAMPLE) == path.name,
            last,
            store.setting(SAMPLE_ENTRIES) or "",
        )


def summary_of(path: Path) -> Summary:
    """A file is read again only if it has changed."""
    unread = Summary(path, harmless(path.stem))
    try:
        status = path.stat()
    except (OSError, ValueError):
        return unread._replace(problem=harmless(f"There is no file {path} any more."), is_missing=True)
    try:
        return _read(path, status.st_mtime, status.st_ctime_ns, status.st_size, status.st_ino)
    except FileProblem as problem:
        cause = problem.cause.replace(str(path), "The file").removesuffix(" Nothing was changed.")
        return unread._replace(played=status.st_mtime, problem=harmless(cause))
