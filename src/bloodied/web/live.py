"""What a page is made of: parts that are drawn from one moment of the campaign, and sent again when they change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import Markup

from bloodied import Campaign, TableView
from bloodied.campaign.cards import view_of
from bloodied.campaign.format import CARDS_VERSION
from bloodied.campaign.log_reader import Logged
from bloodied.campaign.proposals import Proposal, waiting
from bloodied.engine.registry import AnySystem
from bloodied.errors import FileProblem, Refused
from bloodied.table.table import Table
from bloodied.web.links import Viewer
from bloodied.web.solving.odds_questions import OddsAsked

Query = Mapping[str, str]
LATEST = 12


class Parts(dict[str, str | tuple[str, ...]]):
    """By id, the whole HTML of each live element. A list has its rows' ids instead, and each row is a part itself."""

    def add_list(self, id: str, rows: Iterable[tuple[str, str]]) -> None:
        by_id = dict(rows)
        self[id] = tuple(by_id)
        self.update(by_id)

    def html(self, id: str) -> Markup:
        """An element, or the rows of a list, for the page as it is first sent."""
        part = self[id]
        return Markup(part) if isinstance(part, str) else Markup("").join(map(self.html, part))

    def since(self, earlier: "Parts") -> dict[str, Any]:
        return {id: part for id, part in self.items() if earlier.get(id) != part}


@dataclass
class Moment:
    """The campaign at one instant. Every screen that is drawn from it shares what it reads."""

    campaign: Campaign
    odds: OddsAsked
    joined: frozenset[str] = frozenset()
    """The ids of the characters whose players are connected."""

    @cached_property
    def _table_or_why_not(self) -> Table | str:
        try:
            return self.campaign.table()
        except FileProblem:
            raise
        except Refused as error:
            return str(error)

    @property
    def table(self) -> Table | None:
        """None if a system is missing. The campaign can then be read from its `view`, but not played."""
        return None if isinstance(table := self._table_or_why_not, str) else table

    @property
    def systems(self) -> Sequence[AnySystem]:
        return self.table.systems if self.table else ()

    @property
    def why_unplayable(self) -> str:
        return why if isinstance(why := self._table_or_why_not, str) else ""

    @cached_property
    def view(self) -> TableView:
        """Cards that an earlier release stored lack some of what the pages show, so those are drawn afresh."""
        table = self.table
        return view_of(table) if table and table.cards_version != CARDS_VERSION else self.campaign.view()

    @cached_property
    def latest(self) -> list[Logged]:
        """The last few entries, the newest first."""
        return self.campaign.log_reader.newest(LATEST)

    @cached_property
    def proposals(self) -> list[Proposal]:
        return waiting(self.campaign, self.view)


def _no_parts(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    return Parts()


def _no_values(moment: Moment, viewer: Viewer, query: Query) -> dict[str, Any]:
    return {}


class Page(NamedTuple):
    """`draw` runs after every command, so it must be quick. `values` are for the template, which is rendered once."""

    template: str
    draw: Callable[[Moment, Viewer, Query], Parts] = _no_parts
    values: Callable[[Moment, Viewer, Query], dict[str, Any]] = _no_values
