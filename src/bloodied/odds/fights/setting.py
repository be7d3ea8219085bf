"""What the exact solver and the sampler do alike, before and after the turns of a fight."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.actions import Action
from bloodied.engine.creature import Creature, Job
from bloodied.engine.runner import Runner
from bloodied.engine.time_actions import Elapse
from bloodied.engine.timers import NEVER
from bloodied.odds.initiatives import with_turn_open
from bloodied.odds.layouts import Layout, Layouts, Open
from bloodied.table import tactics
from bloodied.table.operations import PlayOut

if TYPE_CHECKING:
    from bloodied.odds.interpreter import Interpreter

G = TypeVar("G")


def countdowns(creature: Creature) -> tuple[int, ...]:
    """The seconds that are left of all that it has on the clock."""
    on_the_clock = [each.seconds for each in creature.effects] + [each.seconds for each in creature.used]
    return (*[left for _, left in creature.timers], *filter(None, on_the_clock))


class RoundGoesBy(Action, frozen=True):
    """The time between two rounds. If all of a creature's countdowns are past the `horizon`, they are left alone.

    None of them can then run out before the last question, and counting them down would only multiply its states.
    """

    seconds: int
    horizon: int

    def matters_to(self, creature: Creature) -> bool:
        return any(left <= self.horizon for left in countdowns(creature))

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        return Elapse(self.seconds, turns=False).run(runner, creature, now) if self.matters_to(creature) else creature


class Fight(NamedTuple):
    """A `PlayOut` at one layout, where everyone has an initiative."""

    operation: PlayOut
    layout: Layout
    newly_ranked: tuple[str, ...]
    """Those who have just rolled their first initiative, which the scene takes no account of yet."""
    keeps_order: bool
    """A later command may need the initiatives, and who has had a turn."""
    time_follows: bool

    def between_rounds(self, most_rounds: int | None) -> RoundGoesBy:
        seconds = self.layout.table.scene.rulings.round_seconds
        return RoundGoesBy(seconds, NEVER if self.time_follows or most_rounds is None else most_rounds * seconds)

    @property
    def most_rounds(self) -> int:
        return limits.ROUNDS if self.operation.rounds is None else self.operation.rounds


def _require_ready(solver: "Interpreter[G]", operation: PlayOut, layout: Layout, group: G) -> None:
    """Each creature is taken at its fittest in any outcome, and without its own ac if it lacks that in any."""
    fitness = {}
    for id in layout.roster:
        found = solver.values_in(group, tactics.fitness_of, id, layout)
        plight = min((each.plight for each in found), key=["up", "stable", "dying", "dead"].index)
        fitness[id] = tactics.Fitness(plight, None if any(each.own_ac is None for each in found) else 0)
    tactics.require_ready(layout.table.creatures, fitness, operation.commands)


def _afterwards(layouts: Layouts, fight: Fight, rounds: int) -> Layout:
    """`rounds` have begun. Whose turn it is goes in a slot, if it is wanted at all."""
    layout, scene = fight.layout, fight.layout.table.scene
    if scene.round or rounds:
        seconds = (rounds - (not scene.round)) * scene.rulings.round_seconds
        scene = replace(scene, encounter=True, round=scene.round + rounds, clock=scene.clock + seconds)
        scene = replace(scene, turn="", turn_begun=False, out_of_order=(), vacated=None)
    opened = layout.open._replace(turn=True) if fight.keeps_order else Open()
    return layouts.of(replace(layout.table, scene=scene), layout, opened)


def play_out(
    solver: "Interpreter[G]", operation: PlayOut, layout: Layout, whole: G
) -> Iterator[tuple[Layout, G | None]]:
    group: G | None = whole
    for side in "party", "foes":
        if group is not None:
            group, over = solver.by_test(group, solver.steps.anyone_up(side, layout))
            yield layout, over
    if group is None:
        return
    _require_ready(solver, operation, layout, group)
    creatures = layout.table.creatures.items()
    if unranked := tuple(id for id, each in creatures if each.initiative is None and id not in layout.open.scores):
        layout, group = with_turn_open(solver, layout, group)  # The scene's own account of it goes by the old order.
        layout, group = solver.roll_for_a_fight(unranked, layout, group)
    fight = Fight(operation, layout, unranked, solver.ordered_later, solver.timed_later)
    with solver.taking_offers():
        by_rounds = solver.fight(fight, group)
    for rounds, part in by_rounds.items():
        yield _afterwards(solver.layouts, fight, rounds), part
