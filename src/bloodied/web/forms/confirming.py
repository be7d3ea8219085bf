"""A form whose change is shown before it is made."""

from collections.abc import Callable
from typing import TypeVar

from bloodied.campaign.confirmation import Outdated, Previewable

T = TypeVar("T")


def previewed(change: Previewable[T], confirm: str, draw: Callable[[T], str]) -> dict[str, str]:
    """`confirm` is the fingerprint of a preview that was agreed to, if there is one yet."""
    notice = ""
    if confirm:
        try:
            change(confirm)
            return {}
        except Outdated as error:
            notice = str(error)
    return {"result": draw(change("")), "notice": notice}
