"""A form whose change is shown before it is made."""

from collections.abc import Callable
from typing import TypeVar

from bloodied import Campaign
from bloodied.campaign.confirmation import Outdated, as_previewed

T = TypeVar("T")


def previewed(
    campaign: Campaign, confirm: str, change: Callable[[bool], T], draw: Callable[[T], str]
) -> dict[str, str]:
    """`change(dry_run)` is the preview or the change. `confirm` is the fingerprint of a preview that was agreed to."""
    notice = ""
    if confirm:
        try:
            as_previewed(campaign, lambda: change(False), confirm)
            return {}
        except Outdated as error:
            notice = str(error)
    return {"result": draw(change(True)), "notice": notice}
