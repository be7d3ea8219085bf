"""Deleting a campaign moves it and its backups to a folder of their own, from which they can be brought back."""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bloodied import home
from bloodied.campaign import collection
from bloodied.campaign.campaign import Campaign
from bloodied.campaign.file import NAME
from bloodied.campaign.summary import Summary, summary_of
from bloodied.errors import FileProblem, NotThere
from bloodied.store.backups import backups_of, folder_of
from bloodied.store.mirror import mirrors_of

ORIGIN = ".deleted-from"
"""A file beside each, with the path that it had."""


class Deleted(NamedTuple):
    folder: Path
    origin: Path
    when: float

    @property
    def summary(self) -> Summary:
        return summary_of(self.folder / self.origin.name)


def folder() -> Path:
    return home.campaigns_folder() / "deleted"


def all_deleted() -> list[Deleted]:
    """The latest first."""
    found = []
    for note in folder().glob(f"*/{ORIGIN}"):
        with suppress(OSError):
            found.append(Deleted(note.parent, Path(os.fsdecode(note.read_bytes())), note.stat().st_mtime))
    return sorted(found, key=lambda each: -each.when)


def _with_its_files(path: Path) -> list[Path]:
    return [path, Path(f"{path}-journal"), folder_of(path)]


def _move(path: Path, to: Path) -> None:
    """All of them or none, so that a campaign is never parted from its backups."""
    moved: list[tuple[Path, Path]] = []
    try:
        for old, new in zip(_with_its_files(path), _with_its_files(to), strict=True):
            if os.path.lexists(old):
                shutil.move(old, new)
                moved.append((old, new))
    except OSError:
        for old, new in moved:
            shutil.move(new, old)
        raise


def delete(path: Path) -> None:
    """One whose file is missing is only taken off the list."""
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a folder that cannot be read)
        own = folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}"
        try:
            own.mkdir(mode=0o700, parents=True)
            (own / ORIGIN).write_bytes(os.fsencode(path))
            _move(path, own / path.name)
        except OSError as error:
            _tidy(own)
            raise FileProblem(f"{path} cannot be moved, so it was not deleted: {error.strerror or error}.") from None
    home.forget_campaign(path)


def bring_back(id: str, others: Iterable[Summary]) -> None:
    """To where it was, so that its links work again. If that place is taken or gone, to the data folder.

    If one of the others has its name by now, it gets a number.
    """
    deleted = next((each for each in all_deleted() if each.folder.name == id), None)
    if not deleted:
        raise NotThere("That campaign is no longer among the deleted ones. Load the page again.")
    path = deleted.origin
    if not (collection.is_free(path) and os.access(path.parent, os.W_OK)):
        path = collection.free_path(path.stem)
    try:
        _move(deleted.folder / deleted.origin.name, path)
    except OSError as error:
        raise FileProblem(f"It cannot be moved to {path}: {error.strerror or error}.") from None
    _tidy(deleted.folder)
    home.list_campaign(path)
    name = summary_of(path).name
    if (free := collection.free_name(name, others)) != name:
        with suppress(FileProblem), Campaign.open(path) as campaign:  # The list says why one cannot be opened.
            campaign.change_setting(NAME, free)


def _tidy(own: Path) -> None:
    """Removes a campaign's folder here, unless anything of the campaign is still in it."""
    with suppress(OSError):
        if [each.name for each in own.iterdir()] == [ORIGIN]:
            shutil.rmtree(own)


def _was_never_played(sample: Path) -> bool:
    """Its backups count too, since one may hold what a restore has taken out of the file."""
    own, backups = summary_of(sample), [*(each.path for each in backups_of(sample)), *mirrors_of(sample).values()]
    return own.sample_entries == str(own.entries) and all(
        not each.problem and each.entries <= own.entries for each in map(summary_of, backups)
    )


def clear_samples(system: str, but: Path | None) -> None:
    """Deletes a system's other samples. Of those that were deleted before, any that was never played in is erased."""

    def samples(summaries: Iterable[Summary]) -> list[Path]:
        return [each.path for each in summaries if each.is_sample and each.system == system and each.path != but]

    for path in filter(_was_never_played, samples(each.summary for each in all_deleted())):
        shutil.rmtree(path.parent, ignore_errors=True)
    for path in samples(collection.summaries()):
        with suppress(FileProblem):  # It stays in the list, and can be deleted from there.
            delete(path)
