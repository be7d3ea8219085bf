"""The questions that one moment's screens put to the solver. Each has as its key all that the solver is given."""

from collections.abc import Hashable
from functools import cached_property, partial
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from bloodied import Campaign
from bloodied.campaign.fight_odds import fight_from
from bloodied.campaign.script_odds import How
from bloodied.engine.creature import Creature
from bloodied.errors import Refused
from bloodied.odds.questions.asking import alone
from bloodied.odds.questions.fights import idle_dead
from bloodied.odds.questions.prospects import chance_of_dying
from bloodied.odds.results import Chance
from bloodied.table.table import PreparedEncounter, Table
from bloodied.table.tactics import members
from bloodied.web.solving.live_odds import Answer, LiveOdds, Question

FIGHT_PASSES = How(budget=0, samples=400), How()
"""The first is within five points, in a fifth of a second. The last is what a terminal would give."""
MAIN, CREATURE, ASIDE = range(3)
"""The ranks of questions."""


def _key(*values: object) -> bytes:
    return blake2b(msgspec.json.encode(values), digest_size=16).digest()


class DeadFoes:
    """Remembers the dead foes to whom nothing more can happen, so that they are not examined after every command."""

    def __init__(self) -> None:
        self._known: tuple[object, dict[str, Creature]] = None, {}

    def _idle_at(self, table: Table) -> dict[str, Creature]:
        rules, idle = self._known
        if rules != (table.options, table.scene.rulings):
            return {}
        # One that has not changed is the very same object, so this comparison runs no Python.
        if idle.items() <= table.creatures.items():
            return idle
        return {id: each for id, each in idle.items() if table.creatures.get(id) is each}

    def left_out_of(self, table: Table) -> Table:
        """The table without them, or its templates and encounters. One stays if anything goes by that one's turn."""
        idle, scene = self._idle_at(table), table.scene
        kept = {id: table.creatures[id] for id in table.creatures.keys() - idle.keys()}
        if fallen := {id: each for id, each in kept.items() if each.dead and not each.player}:
            idle = idle | {id: kept.pop(id) for id in idle_dead(replace(table, creatures=fallen))}
        self._known = (table.options, scene.rulings), idle
        anchors = (it.anchor.who for each in kept.values() for it in each.effects if it.anchor)
        kept |= {id: idle[id] for id in (scene.turn, *anchors) if id in idle}
        scene = replace(scene, out_of_order=tuple(id for id in scene.out_of_order if id in kept))
        return Table(scene, table.options, dict(sorted(kept.items(), key=lambda item: item[1].place)))


class OddsAsked:
    """The odds of one moment, as far as they are known. It notes the `questions` that were asked of it."""

    def __init__(self, campaign: Campaign, live: LiveOdds, dead: DeadFoes) -> None:
        self._campaign, self._live, self._dead = campaign, live, dead
        self.questions: list[Question] | None = None

    @cached_property
    def table(self) -> Table | None:
        """The table without the dead foes. It is None if a system is missing."""
        try:
            table = self._dead.left_out_of(self._campaign.table())
        except Refused:
            return None
        self.questions = []  # Questions are likely to come, so the solver is kept ready.
        return table

    @cached_property
    def _table_key(self) -> bytes:
        return _key(self.table)

    def _ask(self, question: Question) -> Answer:
        assert self.questions is not None
        self.questions.append(question)
        return self._live.answer_to(question)

    @cached_property
    def chances_of_dying(self) -> dict[str, Chance | None]:
        """By id, for each creature that is in danger if left alone. None stands for one that is not known yet."""
        return self.party_chances_of_dying | self._chances_of_dying("foes")

    @cached_property
    def party_chances_of_dying(self) -> dict[str, Chance | None]:
        return self._chances_of_dying("party")

    def _chances_of_dying(self, side: str) -> dict[str, Chance | None]:
        chances: dict[str, Chance | None] = {}
        if not (table := self.table):
            return chances
        for creature in members(table.creatures, side):
            id, in_danger = creature.id, creature.system.in_danger(creature.state)
            if in_danger or (creature.question and not creature.dead):
                own = alone(table, creature)
                answer = self._ask(Question(id, _key(own), [partial(chance_of_dying, own)], CREATURE))
                chance = None if answer.is_stale else answer.value
                if in_danger or (chance and chance.probability):
                    chances[id] = chance
        return chances

    def of_fight(
        self, encounter: PreparedEncounter | None = None, subject: Hashable = None, rank: int = MAIN
    ) -> Answer:
        """The `FightOdds` of the fight under way, or of the party against an encounter, which need not be stored."""
        table, name = self.table, encounter.name if encounter else None
        assert table
        if encounter:  # Its ids tell which entries prepared it, and that changes no odds.
            creatures = tuple(replace(each, id=f"1.{at}") for at, each in enumerate(encounter.creatures, 1))
            encounter = replace(encounter, creatures=creatures)
            table = replace(table, prepared={encounter.name.casefold(): encounter})
        passes = [partial(fight_from, table, name, how) for how in FIGHT_PASSES]
        return self._ask(Question((name, subject), _key(self._table_key, encounter), passes, rank))
