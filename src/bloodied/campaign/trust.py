"""Which players the GM lets apply their own proposals at once. It is kept in the campaign file, outside the log."""

from typing import TYPE_CHECKING

from bloodied.campaign.cards import Card
from bloodied.campaign.format import decode, encode

if TYPE_CHECKING:
    from bloodied.campaign.campaign import Campaign


def _stamps(campaign: "Campaign") -> dict[str, str]:
    """By id. The stamp keeps a later creature that gets the same id from being trusted too."""
    return decode(campaign.setting("trusted") or "{}", dict[str, str])


def is_trusted(campaign: "Campaign", card: Card) -> bool:
    stamp = _stamps(campaign).get(card.id)
    return stamp is not None and stamp == campaign.stamp(card)


def trust(campaign: "Campaign", card: Card, on: bool) -> None:
    with campaign.together():
        others = {id: stamp for id, stamp in _stamps(campaign).items() if id != card.id}
        campaign.change_setting("trusted", encode(others | {card.id: campaign.stamp(card)} if on else others))
