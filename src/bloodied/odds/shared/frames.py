"""A table in two parts: the bodies of the creatures being followed, and a frame that holds all else."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied.engine.creature import Creature, Effect
from bloodied.engine.facts import facts_of
from bloodied.odds.shared.bodies import Bodies, Rules
from bloodied.odds.shared.slicing import Slice
from bloodied.table.table import Scene, Table


def anchored_effects(creature: Creature) -> tuple[Effect, ...]:
    """Named conditions change no rule, so only these tell one frame from another."""
    return tuple(each for each in creature.conditions if each.effect)


class Pending(NamedTuple):
    """Time that a command has left to pass, and whose turn then starts."""

    seconds: int
    turns: bool
    turn_of: str = ""


class Frame:
    """Its table's creatures only stand in for the real ones, to bind lines against."""

    def __init__(self, table: Table, followed: list[str], pending: Pending | None) -> None:
        self.table = table
        self.pending = pending
        self.slots = {id: slot for slot, id in enumerate(followed)}
        systems = (table.creatures[id].system for id in followed)
        self.rules = [Rules(each, table.options[each.id], table.scene.rulings.round_seconds) for each in systems]


class Frames:
    def __init__(self, followed: Slice | None, cycle: int, shifting: bool) -> None:
        self.followed = followed
        self.cycle = cycle
        self.shifting = shifting
        self.bodies = Bodies()
        self._frames: dict[Any, Frame] = {}
        self._waited: dict[Frame, Frame] = {}

    def follows(self, id: str) -> bool:
        return self.followed is None or id in self.followed

    def frame(self, table: Table, pending: Pending | None = None) -> Frame:
        clock = table.scene.clock % self.cycle
        scene = replace(table.scene, clock=clock, round=min(1, table.scene.round), last_visible_turn="")
        followed = [id for id in table.creatures if self.follows(id)]
        roster = tuple(
            (each.id, each.name, each.player, each.initiative, each.queue, each.routine, anchored_effects(each))
            for each in table.creatures.values()
        )
        facts = tuple(tuple(facts_of(table.creatures[id].system, table.creatures[id].state)) for id in followed)
        key = scene, tuple(table.templates.values()), tuple(table.options.items()), roster, facts, pending
        if key not in self._frames:
            self._frames[key] = Frame(replace(table, scene=scene), followed, pending)
        return self._frames[key]

    def with_scene(self, frame: Frame, scene: Scene, pending: Pending | None = None) -> Frame:
        return self.frame(replace(frame.table, scene=scene), pending)

    def after_waiting(self, frame: Frame) -> Frame:
        if frame not in self._waited:
            assert frame.pending
            scene = frame.table.scene
            self._waited[frame] = self.with_scene(frame, replace(scene, clock=scene.clock + frame.pending.seconds))
        return self._waited[frame]

    def split(self, table: Table) -> tuple[Frame, tuple[int, ...]]:
        frame = self.frame(table)
        followed = (table.creatures[id] for id in frame.slots)
        return frame, tuple(self.bodies.timed(each.system, each.state, each.timers) for each in followed)

    def join(self, frame: Frame, bodies: Sequence[int]) -> Table:
        creatures = dict(frame.table.creatures)
        for id, body in zip(frame.slots, bodies, strict=True):
            timers = self.bodies.timers(creatures[id].system, body)
            creatures[id] = replace(creatures[id], state=self.bodies.states[body], timers=timers)
        return replace(frame.table, creatures=creatures)
