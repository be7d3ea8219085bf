"""Reads a program once, before any dice, to find its typos and the footprint of each instruction.

Only the changes to the roster and the sheets are played, on a table of stand-ins.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bloodied.errors import Broken, Invalid, Refused
from bloodied.kit import Value
from bloodied.language.comparisons import Condition, SceneFact
from bloodied.language.script import at_line
from bloodied.odds.dry_runs import SameFace, dry_run
from bloodied.odds.program import Asked, Conditional, Do, ExpectRefusal, Instruction, Program, SpreadOf
from bloodied.odds.states import Signature
from bloodied.odds.unknown_names import refuse_unknown_names
from bloodied.table.commands import BoundCommand
from bloodied.table.execution import carry_out, execute
from bloodied.table.footprints import Footprint, add_changes_of_turn
from bloodied.table.operations import Apply, Edit, If, Operation, PlayOut, SetScene
from bloodied.table.table import Table

Ids = frozenset[str]


class _RosterMayVary(Exception):
    pass


def _signatures(table: Table, ids: Iterable[str]) -> dict[str, Signature]:
    return {id: Signature.of(table.creatures[id].system, table.creatures[id].state) for id in ids}


class Survey:
    """If `roster_may_vary`, nothing can be said in advance about any instruction, and the rest of this is not used."""

    def __init__(self, program: Program, table: Table) -> None:
        self.table = table
        self.creatures = dict(table.creatures)
        """All that are ever at the table."""
        self.casters = defaultdict(set, {id: each.casters for id, each in table.creatures.items() if each.effects})
        """For each creature, those whose concentration may ever hold one of its effects."""
        self.guards: dict[Instruction, Ids] = {}
        """The creatures that the blocks around each instruction test."""
        self.tested: dict[Instruction, Ids] = {}
        """The creatures that each condition or question is about."""
        self.comparisons: dict[Conditional, Condition] = {}
        self.scene_facts: list[tuple[str, Value | None]] = []
        """Each time that `round` or `days` is asked about, with the value that it is compared with."""
        self.commands: dict[Do, tuple[BoundCommand, Footprint]] = {}
        """Leaves out any that is refused whatever the creatures' states."""
        self.signatures: dict[Do, dict[str, Signature]] = {}
        """For each edit that was carried out, the creatures that it added."""
        self.roster_may_vary = False
        try:
            self._block(program, frozenset(), nested=False)
        except _RosterMayVary:
            self.roster_may_vary = True
            refuse_unknown_names(program, table)
        add_changes_of_turn([footprint for _, footprint in self.commands.values()], self.creatures)

    def _block(self, program: Program, guards: Ids, nested: bool) -> None:
        for instruction in program:
            if instruction in self.guards:
                continue
            self.guards[instruction] = guards
            with at_line(instruction.line):
                if isinstance(instruction, Do):
                    self._command(instruction, nested)
                elif isinstance(instruction, Conditional):
                    condition = self.comparisons[instruction] = instruction.bind(self.table)
                    self._asks(instruction, [(it.subject, it.value) for each in condition for it in each])
                elif isinstance(instruction, SpreadOf):
                    self._asks(instruction, [(instruction.bind(self.table), None)])
            if inside := [*instruction.body, *instruction.otherwise]:
                self._block(inside, guards | self.tested.get(instruction, frozenset()), nested=True)

    def _asks(self, instruction: Instruction, asked: Sequence[tuple[Asked, Value | None]]) -> None:
        self.tested[instruction] = frozenset(id for subject, _ in asked for id in subject.ids(self.table))
        self.scene_facts += [(subject.name, value) for subject, value in asked if isinstance(subject, SceneFact)]

    def _command(self, do: Do, nested: bool) -> None:
        try:
            bound = do.bind(self.table)
        except Refused as error:
            if isinstance(error, Broken if isinstance(do, ExpectRefusal) else Invalid):
                raise
            return
        certain = not nested and bound.dice_options.chance == 100
        try:
            plan = bound.plan(dry_run(self.table, do))
        except Refused as error:
            if isinstance(do, ExpectRefusal):
                return
            if certain or isinstance(error, Invalid):
                raise
            raise _RosterMayVary from None
        self.commands[do] = bound, Footprint(plan, self.table)
        for id in bound.targets if bound.by else ():
            self.casters[id].add(bound.by)
        if not isinstance(do, ExpectRefusal):
            self._follow_changes(do, bound, plan, certain)

    def _edit(self, do: Do, bound: BoundCommand) -> None:
        """If it rolls dice, it must add the same kinds of creature with its highest faces and with its lowest."""
        source = SameFace(highest=True)
        play = dry_run(self.table, do, source)
        try:
            carry_out(play, bound)
            added = _signatures(play.table, play.creatures.keys() - self.table.creatures.keys())
            if source.rolled:
                carry_out(other := dry_run(self.table, do, SameFace(highest=False)), bound)
                if _signatures(other.table, added) != added:
                    raise _RosterMayVary
        except Refused as error:
            if source.rolled and not isinstance(error, Invalid):
                raise _RosterMayVary from None
            if bound.targets and not isinstance(error, Invalid):
                return
            raise  # Skipping a line that sets the table up would only lead to a puzzling error further on.
        self.table, self.signatures[do] = play.table, added
        self.creatures |= self.table.creatures

    def _follow_changes(self, do: Do, bound: BoundCommand, plan: list[Operation], certain: bool) -> None:
        if any(isinstance(each, SetScene | If | PlayOut) for each in plan):
            # Turns are not followed here, so from now on an encounter may be under way for others to join.
            self.table = replace(self.table, scene=replace(self.table.scene, encounter=True))
        applies = [each for each in plan if isinstance(each, Apply)]
        if any(isinstance(each, Edit) for each in plan):
            if applies or not certain or any(isinstance(each, Edit) and each.reads for each in plan):
                raise _RosterMayVary
            self._edit(do, bound)
        elif edits := [each for each in applies if each.edits_sheets]:
            play = dry_run(self.table, do)
            with suppress(Refused):
                execute(play, edits)
            ids = {target.id for each in edits for target in each.targets}
            if _signatures(play.table, ids) != _signatures(self.table, ids):
                raise _RosterMayVary
