"""Whatever replaces a campaign's file: a migration, or a backup."""

import os
from contextlib import closing, suppress
from pathlib import Path

from bloodied.errors import Damaged, FileProblem
from bloodied.files import DATABASE, draft_of
from bloodied.store import mirror
from bloodied.store.backups import back_up, backups_of, folder_of, free_paths, sync
from bloodied.store.file import Store, TooNew


def open_current(path: Path) -> Store:
    """Opens a campaign, first bringing an older format up to date. If that cannot be saved, it can still be read."""
    store = Store.open(path)
    if not store.is_old:
        return store
    with closing(store):
        try:
            store.require_writable()
            back_up(store, "before-migration")
            mirror.discard(path, store)
            store.migrate()
        except Damaged:
            raise
        except FileProblem as problem:
            copy = store.migrated_copy()
            copy.refusal = FileProblem(f"{path} must be backed up and upgraded before it is changed. {problem}")
            return copy
    return Store.open(path)


def _campaigns_backed_up(path: Path) -> set[str]:
    return {*mirror.mirrors_of(path), *(each.campaign for each in backups_of(path) if each.reason != "unreadable")}


def _note_of_owner(path: Path) -> Path:
    return folder_of(path) / "current-campaign"


def note_owner(path: Path, identity: str) -> None:
    """Where another campaign has had the name, records which has it now. A damaged file cannot say."""
    note = _note_of_owner(path)
    with suppress(OSError):
        noted = {note.read_text("ascii", "replace")} if note.exists() else _campaigns_backed_up(path)
        if noted - {identity[:8]}:
            note.write_text(identity[:8], "ascii")


def _owner(path: Path) -> str:
    with suppress(FileProblem), closing(Store.open(path)) as store:
        return store.identity[:8]
    with suppress(OSError):
        return _note_of_owner(path).read_text("ascii", "replace")
    owner, *others = _campaigns_backed_up(path) or [""]
    if others:
        raise FileProblem(f"Several campaigns have been called {path}, and it cannot say which it is. Name a backup.")
    return owner


def latest_first(path: Path) -> list[Path]:
    """This campaign's backups. What a restore set aside comes last, or restoring twice would undo it."""
    owner = _owner(path)
    dated = [each for each in reversed(backups_of(path)) if each.campaign == owner and each.reason != "unreadable"]
    dated.sort(key=lambda each: each.reason == "before-restore")
    own = [*filter(None, [mirror.mirrors_of(path).get(owner)]), *(each.path for each in dated)]
    if not own and _campaigns_backed_up(path):
        raise FileProblem(
            f"The backups beside {path} are of another campaign that once had its name. To restore one anyway, name it."
        )
    return own


def _path_for_unreadable(path: Path) -> Path:
    return next(free_paths(path, 0, "unreadable", "0" * 8))


def _start_mirror(path: Path, backup: Store) -> None:
    """The restore is done, so it must not seem to have failed. If this does, the next command says why."""
    note_owner(path, backup.identity)
    if not mirror.is_mirror(path, backup):
        with suppress(FileProblem):
            mirror.update(path, backup, "before-restore")


def _is_some_other_file(path: Path) -> bool:
    """A spoilt campaign may hold anything, so its name and its folder of backups count too."""
    if path.suffix == ".bloodied" or folder_of(path).exists():
        return False
    with suppress(OSError), path.open("rb") as file:
        return not DATABASE.startswith(file.read(len(DATABASE)))
    return False


def restore(path: Path, backup: Store) -> Path | None:
    """Returns where the file that was there has been kept."""
    if backup.path and path.exists() and path.samefile(backup.path):
        raise FileProblem(f"{path} cannot be restored from itself.")
    if _is_some_other_file(path):
        raise FileProblem(
            f"{path} does not seem ever to have been a campaign, and is left as it is. Choose another name."
        )
    kept = None
    if os.path.lexists(path):
        with suppress(Damaged, TooNew), closing(Store.open(path)) as store:
            if not store.is_old:
                store.verify()
            store.hold()
            kept = back_up(store, "before-restore")
            if not mirror.is_mirror(path, backup):
                mirror.discard(path, store)
            store.overwrite_with(backup)
            _start_mirror(path, backup)
            return kept
        kept = _path_for_unreadable(path)
    draft = back_up(backup, "", draft_of(path))
    try:
        for suffix in "-journal", "-wal", "":  # An old journal would be played back into the new file.
            if (old := Path(f"{path}{suffix}")).exists():
                old.rename(f"{kept or _path_for_unreadable(path)}{suffix}")
        draft.rename(path)
        sync(path.parent)
    except OSError as error:
        raise FileProblem(f"{path} cannot be replaced: {error.strerror}. The restored copy is {draft}.") from None
    _start_mirror(path, backup)
    return kept
