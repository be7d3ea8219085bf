"""The monsters of each edition. bestiary-credits.txt has their credit in full."""

from pathlib import Path

from bloodied.kit import Bestiary

CREDIT = "Adapted from SRD {} by Wizards of the Coast LLC, under https://creativecommons.org/licenses/by/4.0/legalcode"


def _bestiary(edition: str, document: str) -> Bestiary:
    file = Path(__file__).with_name(f"bestiary-{edition}.csv")
    return Bestiary(edition, file, CREDIT.format(document), lambda options: options.edition == edition)


BESTIARIES = (_bestiary("2014", "5.1"), _bestiary("2024", "5.2.1"))
