"""Tells the GM when saved entries have gone from the file, as they do when an older copy is put in its place."""

import os
import shlex
from contextlib import closing, suppress

from bloodied.errors import FileProblem, warn
from bloodied.store import Store, mirror
from bloodied.store.backups import Backup, backups_of


def loss_in_words(backup: Backup) -> str:
    return (
        "The campaign file has been replaced by an older or different copy. The campaign as it stood, "
        f"up to entry {backup.entries}, is kept."
    )


class LostEntries:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.told: set[Backup] = set()
        # The next command makes a new mirror. Until then the last loss is news, whichever program found it.
        played_on = store.path and os.path.lexists(mirror.path_of(store.path, store.identity))
        self.old_news = self._kept() if played_on else self._kept()[:-1]

    def _kept(self) -> list[Backup]:
        kept = backups_of(self.store.path) if self.store.path else []
        return [each for each in kept if (each.reason, each.campaign) == (mirror.OVERWRITTEN, self.store.identity[:8])]

    def _is_made_good(self, backup: Backup) -> bool:
        with suppress(FileProblem), closing(Store.open(backup.path)) as kept, kept.reading(), self.store.reading():
            return self.store.has_all_of(kept)
        return False

    def look(self) -> None:
        if self.store.path:
            with suppress(FileProblem):
                mirror.compare(self.store.path, self.store)
                mirror.keep_a_later_backup(self.store.path, self.store)

    def warning(self, backup: Backup) -> str:
        restore = shlex.join(["bloodied", "restore", str(self.store.path), str(backup.path)])
        return f"{loss_in_words(backup)} To go back to it: {restore}"

    def kept_in(self) -> list[Backup]:
        """The backups with entries that the file lacks. A warning is printed for each, the first time."""
        lost = []
        for backup in self._kept():
            if backup not in self.old_news and self._is_made_good(backup):
                self.old_news.append(backup)
            if backup not in self.old_news:
                lost.append(backup)
                if backup not in self.told:
                    self.told.add(backup)
                    warn(self.warning(backup))
        return lost
