"""A marker, such as a lair, takes turns but has no HP (T-4). It is a creature whose system has no id and no rules."""

from pathlib import Path
from typing import NoReturn

from bloodied.errors import Refused
from bloodied.kit import BaseSheet, Frozen, System, View


class NoSheet(BaseSheet, frozen=True):
    pass


class MarkerState(Frozen, frozen=True, omit_defaults=True):
    sheet: NoSheet = NoSheet()
    hp: int = 0
    max_hp: int = 0
    dead: bool = False
    conscious: bool = True
    status: str = "marker"


def _no_sheet(*_: object) -> NoReturn:
    raise Refused("A marker has no sheet, and is on neither side.")


MARKER = System(
    id="",
    title="A marker",
    catalogue=Path(__file__).with_name("rules.toml"),
    sheet=NoSheet,
    state=MarkerState,
    create=lambda ctx, sheet: MarkerState(),
    verbs=(),
    facts=lambda state: (),
    override=_no_sheet,
    view=lambda state: View("", ()),
    never_refuses_time=True,
)
