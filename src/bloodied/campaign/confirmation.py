"""A yes is for the preview that was shown, and another writer may have changed the table since."""

from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from bloodied.campaign.file import CampaignFile
from bloodied.errors import Refused

T = TypeVar("T")

Previewable = Callable[[str], T]
"""A change. Given no text it returns its preview. Given a preview's fingerprint it is made, or raises `Outdated`."""


class Outdated(Refused):
    """The change would no longer do what its preview showed."""


def fingerprint(preview: object) -> str:
    """Short enough to send with a page's button."""
    return sha256(str(preview).encode(errors="replace")).hexdigest()[:16]


def require_as_previewed(result: object, previewed: str) -> None:
    if fingerprint(result) != previewed:
        raise Outdated("The table has changed since the preview, so nothing was done. Here is a new one.")


def previewable(campaign: CampaignFile, change: Callable[[bool], T]) -> Previewable[T]:
    """For a `change(dry_run)` that is quick enough to keep the file locked throughout."""

    def preview_or_save(previewed: str) -> T:
        if not previewed:
            return change(True)
        with campaign.together():
            result = change(False)
            require_as_previewed(result, previewed)
        return result

    return preview_or_save
