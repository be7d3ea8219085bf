"""A layout is a table without its creatures' states: who is there, whose turn it is, and the options in force.

Most outcomes of a script share one layout, so a line is bound and planned once for all of them.
"""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.odds.states import Numbering, States
from bloodied.probability.memo import Numbers
from bloodied.table.table import Scene, Table


class Layout:
    """The creatures of its `table` only stand in for the real ones. Their states mean nothing."""

    def __init__(self, table: Table, roster: dict[str, int], states: dict[str, States]) -> None:
        self.table = table
        self.roster = roster
        """For each creature's id, a number that stands for all that is known of it apart from its state."""
        self.states = states
        """For each creature that is being followed, where its states are numbered."""


class Layouts:
    """Makes sure that equal layouts are one object."""

    def __init__(self, followed: Collection[str] | None, cycle: int) -> None:
        self.followed = followed
        self.cycle = cycle
        self.numbering = Numbering()
        self.slots: Numbers[str] = Numbers()
        """Each followed creature's place among the numbers that make up an outcome."""
        self._layouts: dict[Any, Layout] = {}
        self._descriptions: Numbers[Any] = Numbers()
        self._with_scene: dict[tuple[Layout, Scene], Layout] = {}

    def __len__(self) -> int:
        return len(self._layouts)

    def follows(self, id: str) -> bool:
        return self.followed is None or id in self.followed

    def _described(self, creature: Creature) -> int:
        states = self.numbering.states_for(creature)
        return self._descriptions[creature.id, creature.name, states, creature.initiative, creature.routine]

    def of(self, table: Table, before: Layout | None = None) -> Layout:
        """`before` is the layout that the table was made from. It saves describing unchanged creatures again."""
        # Only the clock's place in a round can change what happens, and only whether a round has begun.
        scene = table.scene
        scene = replace(scene, clock=scene.clock % self.cycle, round=min(1, scene.round), last_visible_turn="")
        old, known = (before.table.creatures, before.roster) if before else ({}, {})
        roster = {
            id: known[id] if old.get(id) is each else self._described(each) for id, each in table.creatures.items()
        }
        key = scene, tuple(roster.values()), tuple(table.options.items()), tuple(table.templates.values())
        if (layout := self._layouts.get(key)) is None:
            states = {id: self.numbering.states_for(each) for id, each in table.creatures.items() if self.follows(id)}
            layout = self._layouts[key] = Layout(replace(table, scene=scene), roster, states)
        return layout

    def with_scene(self, layout: Layout, scene: Scene) -> Layout:
        if (layout, scene) not in self._with_scene:
            self._with_scene[layout, scene] = self.of(replace(layout.table, scene=scene), layout)
        return self._with_scene[layout, scene]

    def later(self, layout: Layout, seconds: int) -> Layout:
        scene = layout.table.scene
        clock = (scene.clock + seconds) % self.cycle
        return layout if clock == scene.clock else self.with_scene(layout, replace(scene, clock=clock))
