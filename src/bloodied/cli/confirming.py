"""Showing what a change would do, and making it once that is agreed."""

import sys
from collections.abc import Callable
from typing import TypeVar

from bloodied import Campaign
from bloodied.campaign.previews import Outdated, as_previewed, fingerprint
from bloodied.cli.output import complain

T = TypeVar("T")


def at_a_terminal() -> bool:
    """Only a person is asked."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def confirmed(campaign: Campaign, change: Callable[[bool], T], agrees: Callable[[T], bool]) -> T | None:
    """`change(dry_run)` is the preview or the change. `agrees` shows a preview, and says whether to go on."""
    while agrees(preview := change(True)):
        try:
            return as_previewed(campaign, lambda: change(False), fingerprint(preview))
        except Outdated as error:
            complain(error)
    return None
