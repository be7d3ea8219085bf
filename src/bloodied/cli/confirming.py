"""Making a change: showing first what it would do, and leaving no doubt about whether it was made."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from bloodied import Campaign
from bloodied.campaign.confirmation import Outdated, Previewable, fingerprint
from bloodied.cli.output import complain, say

T = TypeVar("T")


def at_a_terminal() -> bool:
    """Whether there is a person to ask for confirmation."""
    return sys.stdin.isatty() and sys.stdout.isatty()


@contextmanager
def saying_if_saved(campaign: Campaign) -> Iterator[None]:
    """Once a command is saved, Ctrl-C must not suggest that it needs entering again."""
    before = campaign.saved
    try:
        yield
    except KeyboardInterrupt:
        if campaign.saved == before:
            raise
        say(f"Interrupted, but the command was saved, as entry {campaign.saved}.")


def confirmed(change: Previewable[T], agrees: Callable[[T], bool]) -> T | None:
    """`agrees` shows a preview, and says whether to go on."""
    while agrees(preview := change("")):
        try:
            return change(fingerprint(preview))
        except Outdated as error:
            complain(error)
    return None
