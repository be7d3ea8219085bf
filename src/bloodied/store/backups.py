"""Copies of a campaign: on request, and by themselves in rotation."""

import calendar
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from bloodied.errors import FileProblem, already_exists, cannot_be_made
from bloodied.files import draft_of
from bloodied.store.file import Store

INTERVAL = 30 * 60
"""Seconds of real time between automatic backups. A young campaign gets them sooner, each time that it doubles."""
LATEST, DAYS = 4, 6
"""The automatic backups kept: the latest few, and the last of each of the last few days of play."""
_STAMP = "%Y%m%d-%H%M%S"
_NAME = re.compile(r"(\d{8}-\d{6})-entry-(\d+)-([a-z-]+)-([0-9a-f]{8})(?:-\d+)?\.bloodied")


class Backup(NamedTuple):
    """`stamp` is the time in UTC, and `campaign` tells apart those that have had the same file name."""

    stamp: str
    entries: int
    reason: str
    campaign: str
    path: Path

    @property
    def when(self) -> int:
        """In seconds since 1970, or 0 if its name has been given a date that does not exist."""
        try:
            return calendar.timegm(time.strptime(self.stamp, _STAMP))
        except ValueError:
            return 0


def _stamp(seconds_ahead: int = 0) -> str:
    return time.strftime(_STAMP, time.gmtime(time.time() + seconds_ahead))


def folder_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def backups_of(path: Path) -> list[Backup]:
    """The oldest first."""
    try:
        named = [(_NAME.fullmatch(each.name), each) for each in folder_of(path).iterdir()]
    except OSError:
        return []
    return sorted(Backup(name[1], int(name[2]), name[3], name[4], each) for name, each in named if name)


def make_folder(path: Path) -> Path:
    folder = folder_of(path)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise cannot_be_made(folder, error) from None
    return folder


def free_paths(path: Path, entries: int, reason: str, identity: str) -> Iterator[Path]:
    folder, stem = make_folder(path), f"{_stamp()}-entry-{entries}-{reason}-{identity[:8]}"
    paths = (folder / f"{stem}{f'-{number}' if number else ''}.bloodied" for number in count())
    return (each for each in paths if not each.exists())


def sync(folder: Path) -> None:
    """Makes a new name outlast a power cut, where the system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _claim(draft: Path, name: Path) -> bool:
    """Gives the draft a name, unless that is taken. A rename would replace what another writer had just put there."""
    try:
        os.link(draft, name)
    except OSError:
        if os.path.lexists(name):
            return False
        draft.rename(name)  # A memory stick may have no hard links.
    return True


def back_up(store: Store, reason: str, to: Path | None = None) -> Path:
    """It is written under another name and checked first, so a file with a backup's name is always whole."""
    others: Iterator[Path] = iter(())
    if to is None:
        if not store.path:
            raise FileProblem("A campaign in memory has no folder for backups. Say where to put one.")
        with store.reading():
            others = free_paths(store.path, store.last_number(), reason, store.identity)
        to = next(others)
    elif os.path.lexists(to):
        raise already_exists(to)
    draft = draft_of(to)
    try:
        store.copy_to(draft, known_as=to)
        named = next((name for name in chain([to], others) if _claim(draft, name)), None)
        if not named:
            raise already_exists(to)
        sync(to.parent)
    except OSError as error:
        raise cannot_be_made(to, error) from None
    finally:
        for leftover in draft, Path(f"{draft}-journal"):
            with suppress(OSError):
                leftover.unlink()
    return named


def _rotate(path: Path, automatic: list[Backup]) -> None:
    last_of_day = list({each.stamp[:8]: each for each in automatic}.values())
    with suppress(OSError):
        for old in set(automatic) - {*automatic[-LATEST:], *last_of_day[-DAYS:]}:
            old.path.unlink()
        for draft in folder_of(path).glob(".*.partial*"):  # Left by a writer that was killed.
            if draft.stat().st_mtime < time.time() - INTERVAL:
                draft.unlink()


def back_up_if_due(store: Store, entries: int) -> None:
    def automatic(path: Path) -> list[Backup]:
        """One stamped in the future, by a clock that was wrong, must not count as the latest for ever."""
        own = (each for each in backups_of(path) if (each.reason, each.campaign) == ("automatic", campaign))
        soon = _stamp(60)
        return [each for each in own if each.stamp < soon]

    if not store.path:
        return
    campaign = store.identity[:8]
    latest = next(reversed(automatic(store.path)), None)
    if not latest or latest.stamp <= _stamp(-INTERVAL) or entries >= 2 * latest.entries + 10:
        back_up(store, "automatic")
        _rotate(store.path, automatic(store.path))
