"""Whether a campaign file is whole."""

from bloodied.campaign.journal import Journal
from bloodied.campaign.slots import stored_view
from bloodied.errors import FileProblem, Refused


def check(journal: Journal) -> int:
    """Reads all of it, and returns how many entries it has. It runs no rule."""
    journal.store.verify()
    with journal.store.reading():
        stored_view(journal.store.slots())
        try:
            journal.table()
        except FileProblem:
            raise
        except Refused:  # A missing plug-in is no fault of the file's.
            pass
    return sum(1 for _ in journal.backwards())
