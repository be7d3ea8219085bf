"""A campaign may be waiting for rolls. Its odds begin by playing those out, and abandoning any stopped time."""

from msgspec.structs import replace

from bloodied.engine.actions import Action, RunCommand
from bloodied.engine.creature import AnyJob, Creature, Job, is_initiative_roll
from bloodied.engine.dice_supply import DiceSupply, TakingOffers, Throw
from bloodied.engine.runner import Runner
from bloodied.engine.table_runner import TableRunner
from bloodied.engine.verbs import Interrupt
from bloodied.errors import Broken, Invalid, Refused
from bloodied.odds.contexts import SolverRunner
from bloodied.odds.program import Do, Program
from bloodied.table.commands import BoundCommand, PlannedCommand
from bloodied.table.operations import ForEach, GiveInitiative, Plan
from bloodied.table.play import Play
from bloodied.table.table import Table


class Resume(Action, frozen=True):
    """Runs the step that asked the question, with the dice that it already has, and then all that waited behind it."""

    queue: tuple[AnyJob, ...]
    kept: tuple[Throw, ...]

    def run(self, runner: Runner, creature: Creature, now: Job) -> Creature:
        assert isinstance(runner, SolverRunner | TableRunner)
        source = TakingOffers(runner.source if isinstance(runner, SolverRunner) else runner.dice.source)
        try:
            return TableRunner(DiceSupply(source, self.kept), 1).resume(replace(creature, queue=self.queue))
        except Broken:
            raise
        except Refused as error:
            raise Invalid(
                f"Answer {creature.name}'s question first, as the rules refuse some answers. {error}"
            ) from None


class Settle(PlannedCommand, frozen=True):
    waiting: tuple[Creature, ...]
    abandons_time: bool

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        for each in self.waiting:
            if queue := tuple(job for job in each.queue if not is_initiative_roll(job)):
                yield ForEach(Resume(queue, each.kept), (each.id,))
        if owing := tuple(each.id for each in self.waiting if each.owes_initiative):
            yield GiveInitiative(owing)
        if self.abandons_time:
            yield ForEach(RunCommand(Interrupt()))


def with_questions_settled(program: Program, table: Table) -> tuple[Program, Table]:
    """The table with no questions open, and the program with a first instruction that settles them."""
    waiting = tuple(each for each in table.creatures.values() if each.queue)
    if not waiting and not table.scene.pending:
        return program, table
    creatures = table.creatures | {each.id: replace(each, queue=(), question=None, kept=()) for each in waiting}
    settle = Do(lambda _: BoundCommand(Settle(waiting, abandons_time=table.scene.pending is not None)))
    return [settle, *program], replace(table, scene=replace(table.scene, pending=None), creatures=creatures)
