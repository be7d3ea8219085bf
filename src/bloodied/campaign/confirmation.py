"""A yes is for the preview that was shown, and another writer may have changed the table since."""

from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from bloodied.campaign.file import CampaignFile
from bloodied.errors import Refused

T = TypeVar("T")


class Outdated(Refused):
    """The change would no longer do what its preview showed."""


def fingerprint(preview: object) -> str:
    """Short enough to send with a page's button."""
    return sha256(str(preview).encode(errors="replace")).hexdigest()[:16]


def as_previewed(campaign: CampaignFile, change: Callable[[], T], previewed: str) -> T:
    """Makes the change, and keeps it only if what it returns has the preview's fingerprint."""
    with campaign.together():
        result = change()
        if fingerprint(result) != previewed:
            raise Outdated("The table has changed since the preview, so nothing was done. Here is a new one.")
    return result
