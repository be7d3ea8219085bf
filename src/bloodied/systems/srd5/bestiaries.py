"""The monsters of each edition."""

from pathlib import Path

from bloodied.kit import Bestiary

CREDIT = "Adapted from SRD {} by Wizards of the Coast LLC, under https://creativecommons.org/licenses/by/4.0/legalcode"
FULL_CREDIT = Path(__file__).with_name("bestiary-credits.txt")


def _bestiary(edition: str, document: str) -> Bestiary:
    file = Path(__file__).with_name(f"bestiary-{edition}.csv")
    return Bestiary(edition, file, CREDIT.format(document), lambda options: options.edition == edition, FULL_CREDIT)


BESTIARIES = (_bestiary("2014", "5.1"), _bestiary("2024", "5.2.1"))
