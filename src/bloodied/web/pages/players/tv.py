"""The shared screen, and the turn order that it has in common with the phones."""

from functools import lru_cache

from bloodied.campaign.audience import SeenTable
from bloodied.campaign.player import on_screen
from bloodied.web.links import Viewer
from bloodied.web.live import Moment, Page, Parts, Query
from bloodied.web.rendering import kept_macro, macro


@lru_cache(maxsize=1)
def order(seen: SeenTable) -> Parts:
    """For the `order` macro in seen.html. A row goes by its place, as a creature's id would tell of hidden ones."""
    rows = (
        kept_macro("seen", "row", it.view, at, it.name, it.looks, it.conditions, it.is_marker, it.in_party, when)
        for at, (it, when) in enumerate(seen.standing)
    )
    parts = Parts(dead=kept_macro("seen", "dead", None, seen.dead, bool(seen.standing)))
    parts.add_list("order", ((f"seen-{at}", row) for at, row in enumerate(rows)))
    return parts


def draw(moment: Moment, viewer: Viewer, query: Query) -> Parts:
    seen, _ = on_screen(viewer.player(moment.campaign), moment.view)
    return Parts(order(seen), whose=macro("seen", "banner", seen.round, seen.turn, seen.next, seen.to_roll))


PAGE = Page("tv", draw)
