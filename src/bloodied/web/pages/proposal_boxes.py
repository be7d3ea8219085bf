"""The GM's box for each player's proposal: what it is in words, and what it would do."""

from collections.abc import Iterator
from functools import lru_cache

from bloodied import Campaign
from bloodied.campaign.player_commands import table_for_one, time_taken
from bloodied.campaign.proposals import waiting_lines
from bloodied.engine.creature import Creature
from bloodied.errors import FileProblem, Refused
from bloodied.kit import time_in_words
from bloodied.language.binding import Binder
from bloodied.language.line import Line
from bloodied.language.wording import line_in_words, plain_message
from bloodied.table.table import Scene, Table, TableOptions
from bloodied.web.forms.hit_previews import previews
from bloodied.web.live import Moment
from bloodied.web.rendering import macro


@lru_cache(maxsize=256)
def _box(campaign: Campaign, id: str, line: Line, creature: Creature, options: object, rulings: TableOptions) -> str:
    """The rules are run again only when the character or the rulings have changed."""
    alone = table_for_one(Table(Scene(rulings=rulings), {creature.system_id: options}), creature)
    about = id, creature.name, line_in_words(line, [creature.system], {creature.id: creature.name})
    try:
        if duration := time_taken(alone, creature, Binder(alone).bind(line).command):
            time = time_in_words(duration.total(rulings.round_seconds), 2)
            return macro("owed", "proposal", *about, said=f"Time passes for everyone: at least {time}.")
        return macro("owed", "proposal", *about, *previews(campaign, alone, line, list(alone.creatures.values())))
    except FileProblem:
        raise
    except Refused as error:
        return macro("owed", "proposal", *about, said=f"This would be refused. {plain_message(error)}")


def proposal_boxes(moment: Moment) -> Iterator[tuple[str, str]]:
    table = moment.table
    for id, card, line in waiting_lines(moment.campaign, moment.view):
        if table:
            creature = table.creatures[card.id]
            box = _box(moment.campaign, id, line, creature, table.options[creature.system_id], table.scene.rulings)
        else:
            box = macro("owed", "proposal", id, card.name, line_in_words(line, []))
        yield f"proposal-{id}", box
