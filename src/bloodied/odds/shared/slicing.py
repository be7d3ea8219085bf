"""Which creatures each line of a script depends on, so that the others can be left out of its answer."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.dice_supply import DiceSupply
from bloodied.engine.facts import facts_of
from bloodied.errors import Invalid, Refused
from bloodied.language.binding import Binder
from bloodied.language.comparisons import bind_condition, bind_spread
from bloodied.language.script import Statement, at_line
from bloodied.language.targets import NoSuchCreature
from bloodied.odds.shared.orders import FIRST_ENTRY, ROSTER, is_hit, is_scripted, takes_time
from bloodied.table import orders
from bloodied.table.orders import BoundCommand
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out

Slice = frozenset[str]


def walk(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from walk(statement.body)


class Shifting(Exception):
    """Who is at the table, or which facts they have, may depend on the dice, so nothing can be said in advance."""


class Survey:
    """One pass over the script, on a table where only the roster is played out. It also finds the typos."""

    def __init__(self, statements: list[Statement], table: Table) -> None:
        self.table = table
        self.concerns: dict[int, Slice] = {}
        """For each line that reads or changes particular creatures, which."""
        self.seeds: dict[int, Slice] = {}
        """For each line with something to report, the creatures that it and the blocks around it read."""
        self.asked: set[int] = set()
        self.needs: defaultdict[str, set[str]] = defaultdict(set)
        self.timing: set[str] = set()
        """Those who have had a say in the clock or the turn so far. Whoever is added later depends on them."""
        self.loose: list[tuple[Slice, Slice]] = []
        """For each hit on several, who could refuse it for all, and its targets. Until one does they stay apart."""
        self.last_wait = 0
        """The line after which no time can pass, so that countdowns no longer matter."""
        lengths = (arg.text for each in walk(statements) for arg in each.line.args if arg.key == "round-seconds")
        self.cycle = lcm(
            table.scene.rulings.round_seconds, *(int(n) or 1 for n in lengths if n.isascii() and n.isdigit())
        )
        """The clock matters only by its remainder on division by this."""
        self.shifting = self.time_passes = False
        try:
            if any(each.effect for creature in table.creatures.values() for each in creature.conditions):
                raise Shifting
            self._block(statements, frozenset(), nested=False)
        except Shifting:
            self.shifting = self.time_passes = True
            self.concerns = {}
            self.last_wait = 0
            self.table = table
            self._refuse_strangers([each for each in walk(statements) if each.kind == "command"])

    def _refuse_strangers(self, commands: list[Statement]) -> None:
        """A creature may be missing in some outcomes, but a name that no line ever adds is a typo."""
        if any(arg.key == "name" for each in commands for arg in each.line.args):
            return
        try:
            for each in commands:
                if each.line.verb in ("system", "option", "add"):
                    self._play(BoundCommand(Binder(self.table).bind(each.line).command), each.number)
        except Refused:
            return
        for each in commands:
            try:
                Binder(self.table).bind(each.line)
            except NoSuchCreature:
                with at_line(each.number):
                    raise
            except Refused:
                continue

    def _block(self, statements: list[Statement], guards: Slice, nested: bool) -> None:
        for statement in statements:
            with at_line(statement.number):
                read = self._line(statement, guards, nested)
            self._block(statement.body, guards | read, nested=True)

    def _line(self, statement: Statement, guards: Slice, nested: bool) -> Slice:
        number = statement.number
        kind = statement.kind
        everyone = frozenset(self.table.creatures)
        if kind in ("repeat", "settle"):
            return frozenset()
        if kind == "command":
            self._command(statement, guards, nested)
            return frozenset()
        if kind == "refused":
            read: Slice = frozenset()
            with suppress(Refused):
                order = Binder(self.table).bind(statement.line)
                read = everyone if takes_time(order) or not order.targets else frozenset(order.targets)
        elif kind == "spread-of":
            read = frozenset([bind_spread(self.table, statement.line)[0]])
        else:
            read = frozenset(each.who for each in bind_condition(self.table, statement.line))
        self.concerns[number] = read
        if kind != "if":
            self.seeds[number] = read | guards
            self.asked.add(number)
        return read

    def _command(self, statement: Statement, guards: Slice, nested: bool) -> None:
        number = statement.number
        everyone = frozenset(self.table.creatures)
        try:
            order = Binder(self.table).bind(statement.line)
        except Invalid:
            raise
        except Refused:
            self.seeds[number] = guards
            return
        command = order.command
        targets = frozenset(order.targets)
        if isinstance(command, orders.Condition):
            self.concerns[number] = frozenset()
            return
        if order.until or isinstance(command, orders.Save):
            raise Shifting
        if isinstance(command, orders.Set) and (command.name or "player" in dict(command.changes)):
            raise Shifting
        if isinstance(command, ROSTER) and (nested or order.dice_options.chance < 100):
            raise Shifting
        if isinstance(command, ROSTER):
            self._play(order, number)
            for id in self.table.creatures.keys() - everyone:
                self.needs[id] |= self.timing
            return
        if isinstance(command, orders.Set):
            facts = self._facts(targets)
            self._play(order, number)
            if facts != self._facts(targets):
                raise Shifting
        self._tie(order, number, guards, nested)

    def _tie(self, order: BoundCommand, number: int, guards: Slice, nested: bool) -> None:
        """Makes those whom an order changes depend on those who decide what it does."""
        command = order.command
        targets = frozenset(order.targets)
        everyone = frozenset(self.table.creatures)
        if takes_time(order):
            self.last_wait = 0 if nested else number
            self.time_passes = True
        changed = everyone if takes_time(order) or not targets else targets
        deciding = changed if is_scripted(order) or isinstance(command, orders.Set) else targets - order.optional
        if takes_time(order):
            deciding |= targets
        elif is_hit(order) and not is_scripted(order) and len(targets) > 1:
            self.loose.append((deciding, targets))
            deciding = frozenset()
        for id in changed:
            self.needs[id] |= guards | deciding
        if changed is not everyone:
            self.concerns[number] = changed
        else:
            self.timing |= guards | deciding
        self.seeds[number] = guards | (deciding or targets)

    def _facts(self, ids: Slice) -> list[list[str]]:
        return [list(facts_of(each.system, each.state)) for each in self.table.creatures.values() if each.id in ids]

    def _play(self, order: BoundCommand, number: int) -> None:
        play = Play(self.table, DiceSupply(SeededDice(0)), FIRST_ENTRY + number, Pace())
        try:
            carry_out(play, order)
        except Refused:
            if isinstance(order.command, orders.Set):
                return
            raise
        self.table = play.table

    def tie_loose(self) -> None:
        for deciding, targets in self.loose:
            for id in targets:
                self.needs[id] |= targets if deciding else set()
        self.loose = []

    def closure(self, seed: Slice) -> Slice:
        found = set(seed)
        fresh = list(seed)
        while fresh:
            more = self.needs[fresh.pop()] - found
            found |= more
            fresh += more
        return frozenset(found)

    def slices(self) -> tuple[list[Slice], list[Slice]]:
        """The groups that the answers need, and others that could only show a command being skipped."""
        needed = {self.closure(self.seeds[number]) for number in self.asked} or {frozenset()}
        while more := self._could_refuse(needed) - needed:
            needed |= more
        others = {self.closure(seed) for seed in set(self.seeds.values())}
        widest = [each for each in needed if not any(each < other for other in needed)]
        spare = [each for each in others if not any(each <= other for other in needed)]
        return sorted(widest, key=sorted), sorted(spare, key=sorted)

    def _could_refuse(self, needed: set[Slice]) -> set[Slice]:
        """The groups of those who could refuse a hit that also lands on someone needed."""
        return {
            self.closure(frozenset([id]))
            for deciding, targets in self.loose
            if any(targets & each for each in needed)
            for id in deciding
        }
