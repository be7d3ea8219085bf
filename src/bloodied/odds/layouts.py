"""A layout is a table without its creatures' states: who is there, whose turn it is, and the options in force.

Most outcomes of a script share one layout, so a line is bound and planned once for all of them.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.kit import DAY
from bloodied.odds.assumptions import Assumptions
from bloodied.odds.states import Numbering, States
from bloodied.probability.budget import TABLE, Budget
from bloodied.probability.memo import Numbers
from bloodied.table.table import Scene, Table


class Open(NamedTuple):
    """What differs among a layout's outcomes, and is kept in slots: these creatures' initiatives, and the turn."""

    scores: tuple[str, ...] = ()
    turn: bool = False


class TurnState(NamedTuple):
    """The scene's fields of these names, and all who have had a turn in this round."""

    turn: str = ""
    begun: bool = True
    vacated: int | None = None
    had: frozenset[str] = frozenset()


class Layout:
    """The creatures of its `table` only stand in for the real ones. Their states mean nothing."""

    def __init__(self, table: Table, roster: dict[str, int], states: dict[str, States], open: Open) -> None:
        self.table = table
        self.open = open
        self.roster = roster
        """For each creature's id, a number that stands for all that is known of it apart from its state."""
        self.states = states
        """For each creature that is being followed, where its states are numbered."""


class Layouts:
    """Makes sure that equal layouts are one object."""

    def __init__(self, followed: Collection[str] | None, assumptions: Assumptions, budget: Budget) -> None:
        self.followed = followed
        self.cycle = assumptions.cycle
        self.last_round, self.last_second = assumptions.counted["round"], assumptions.counted["days"] * DAY
        self.budget = budget
        self.turns: Numbers[TurnState] = Numbers()
        self.numbering = Numbering()
        self.slots: Numbers[str] = Numbers()
        """The place of each number that makes up an outcome. A followed creature's state goes by its id."""
        self._layouts: dict[Any, Layout] = {}
        self._descriptions: Numbers[Any] = Numbers()
        self._with_scene: dict[tuple[Layout, Scene], Layout] = {}

    def __len__(self) -> int:
        return len(self._layouts)

    def score_slot(self, id: str) -> int:
        return self.slots[f"initiative {id}"]

    def turn_slot(self) -> int:
        """It holds a number from `turns`."""
        return self.slots["turn"]

    def drop_slot(self, id: str) -> int:
        """It holds 1 once that creature has been other than up after a turn."""
        return self.slots[f"dropped {id}"]

    def follows(self, id: str) -> bool:
        return self.followed is None or id in self.followed

    def _described(self, creature: Creature) -> int:
        states = self.numbering.states_for(creature)
        return self._descriptions[
            creature.id, creature.name, states, creature.initiative, creature.routine, creature.stats, creature.tie
        ]

    def _clock(self, clock: int) -> int:
        """Past the days that a line asks about, only the clock's place in a round can change what happens."""
        return clock if clock < self.last_second else self.last_second + (clock - self.last_second) % self.cycle

    def counts_on(self, scene: Scene, rounds: int) -> bool:
        """Whether, that many rounds after the scene, a line could still tell one more round from two."""
        return (
            scene.round + rounds + 1 < self.last_round
            or self.last_second > 0
            or self.cycle != scene.rulings.round_seconds
        )

    def of(self, table: Table, before: Layout | None = None, open: Open | None = None) -> Layout:
        """`before` is the layout that the table was made from. What was open there stays so, unless `open` is given."""
        scene = table.scene
        scene = replace(scene, clock=self._clock(scene.clock), round=min(self.last_round, scene.round))
        open = (before.open if before else Open()) if open is None else open
        open = Open(tuple([id for id in open.scores if id in table.creatures]), open.turn and scene.round > 0)
        old, known = (before.table.creatures, before.roster) if before else ({}, {})
        roster = {
            id: known[id] if old.get(id) is each else self._described(each) for id, each in table.creatures.items()
        }
        key = (
            scene,
            tuple(roster.values()),
            tuple(table.options.items()),
            tuple(table.templates.values()),
            tuple(table.prepared.values()),
            open,
        )
        if (layout := self._layouts.get(key)) is None:
            states = {id: self.numbering.states_for(each) for id, each in table.creatures.items() if self.follows(id)}
            layout = self._layouts[key] = Layout(replace(table, scene=scene), roster, states, open)
            if self.last_round > 1 or self.last_second:  # There may then be no end to them.
                self.budget.spend(5 * TABLE)
        return layout

    def with_scene(self, layout: Layout, scene: Scene) -> Layout:
        if (layout, scene) not in self._with_scene:
            self._with_scene[layout, scene] = self.of(replace(layout.table, scene=scene), layout)
        return self._with_scene[layout, scene]

    def later(self, layout: Layout, seconds: int) -> Layout:
        scene = layout.table.scene
        clock = self._clock(scene.clock + seconds)
        return layout if clock == scene.clock else self.with_scene(layout, replace(scene, clock=clock))
