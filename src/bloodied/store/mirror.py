"""The backup that is always up to date. Each command's entry is added to it, which costs the same at any size.

It also shows when entries have gone from the campaign, as they do when an older copy is put in its place.
"""

import os
from contextlib import closing, suppress
from pathlib import Path

from bloodied.errors import Damaged, FileProblem
from bloodied.store.backups import back_up, backups_of, folder_of, free_paths, make_folder
from bloodied.store.file import Store

OVERWRITTEN = "overwritten"
"""The reason in the name of a mirror that was kept because the campaign lost its entries."""


def path_of(campaign: Path, identity: str) -> Path:
    return folder_of(campaign) / f"latest-{identity[:8]}.bloodied"


def mirrors_of(campaign: Path) -> dict[str, Path]:
    """By identity, one for each campaign that has had this name, the oldest first."""
    try:
        paths = sorted(folder_of(campaign).glob("latest-????????.bloodied"), key=os.path.getmtime)
    except OSError:
        return {}
    return {path.stem.removeprefix("latest-"): path for path in paths}


def is_mirror(campaign: Path, store: Store) -> bool:
    return store.path is not None and store.path.resolve() == path_of(campaign, store.identity).resolve()


def _set_aside(campaign: Path, identity: str, entries: int, reason: str) -> None:
    """It becomes an ordinary backup, which nothing deletes. Another program may have just done the same."""
    path, kept = path_of(campaign, identity), next(free_paths(campaign, entries, reason, identity))
    try:
        with suppress(FileNotFoundError):
            for suffix in "", "-journal":
                Path(f"{path}{suffix}").rename(f"{kept}{suffix}")
    except OSError as error:
        raise FileProblem(f"{path} cannot be renamed: {error.strerror}.") from None


def compare(campaign: Path, store: Store, reason: str = OVERWRITTEN, catch_up: bool = False) -> bool:
    """Sets the mirror aside if it has entries that the store lacks. Returns whether there still is one."""
    path = path_of(campaign, store.identity)
    with store.reading():  # Nobody can add an entry meanwhile, so the mirror cannot be ahead for any other reason.
        if not os.path.lexists(path):
            return False
        with closing(Store.open(path)) as mirror, mirror.writing() if catch_up else mirror.reading():
            entries, kept_up = mirror.last_number(), store.has_all_of(mirror)
            if kept_up and catch_up:
                if mirror.is_old and not store.is_old:  # The campaign was migrated on another computer.
                    mirror.migrate()
                mirror.catch_up_with(store)
        if not kept_up:
            _set_aside(campaign, store.identity, entries, reason)
    return kept_up


def keep_a_later_backup(campaign: Path, store: Store) -> None:
    """If the whole folder was put back, the mirror is as old as the campaign. An automatic backup may be neither."""
    with store.reading(), suppress(OSError):
        own = [each for each in backups_of(campaign) if each.campaign == store.identity[:8]]
        settled = max((each.stamp for each in own if each.reason in ("before-restore", OVERWRITTEN)), default="")
        latest = next((each for each in reversed(own) if each.reason == "automatic" and each.stamp > settled), None)
        if latest and latest.entries > store.last_number():
            latest.path.rename(next(free_paths(campaign, latest.entries, OVERWRITTEN, store.identity)))
            discard(campaign, store)


def discard(campaign: Path, store: Store) -> None:
    """Deletes the mirror, unless it has entries that the store lacks."""
    with suppress(FileProblem, OSError):
        if compare(campaign, store):
            path_of(campaign, store.identity).unlink()


def update(campaign: Path, store: Store, reason: str = OVERWRITTEN) -> None:
    try:
        if compare(campaign, store, reason, catch_up=True):
            return
    except Damaged:
        store.verify()  # If the damage is the campaign's own, the mirror must stay.
        _set_aside(campaign, store.identity, 0, "unreadable")
    if store.is_old:
        return
    make_folder(campaign)
    try:
        back_up(store, "", path_of(campaign, store.identity))
    except FileProblem:
        if not compare(campaign, store, reason, catch_up=True):  # Unless another program has just made it.
            raise
