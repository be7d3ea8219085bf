"""Gives a line its meaning at a table. After this, nothing reads text."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Anchor
from bloodied.engine.facts import settable
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import accepted_verbs, command_for
from bloodied.errors import Invalid, Misspelt, Refused, quoted
from bloodied.kit.fields import Field, fields_of, parsed
from bloodied.language.adding import bind_add, bind_template
from bloodied.language.arguments import cleared, pick, read, refuse_others
from bloodied.language.combat import bind_action, bind_attack, with_actions
from bloodied.language.help import BY, HALF, HISTORY, IN, SHOWN, UNTIL, more_fields
from bloodied.language.line import Arg, Line
from bloodied.language.preparing import bind_set_prepared, prepared_meant, systems_of, template_meant
from bloodied.language.shortcuts import unknown_verb
from bloodied.language.slips import refuse_slips
from bloodied.language.system_verbs import read_for
from bloodied.language.targets import Finder, Targets, only_one
from bloodied.table.commands import (
    DICE_OPTIONS,
    SETTINGS,
    STATS,
    BoundCommand,
    DiceOptions,
    PlannedCommand,
    SheetsMeant,
    TableCommand,
)
from bloodied.table.names import highest_number
from bloodied.table.operations import Target
from bloodied.table.table import Table
from bloodied.table.verbs import TABLE_VERBS
from bloodied.table.verbs.attacks import Attack, Fight
from bloodied.table.verbs.bestiary import Template
from bloodied.table.verbs.options import Option
from bloodied.table.verbs.preparing import Prepare, RemovePrepared
from bloodied.table.verbs.roster import Add, Remove, Set
from bloodied.table.verbs.stat_blocks import GiveAction
from bloodied.table.verbs.system_command import SystemCommand
from bloodied.table.verbs.time import Routine
from bloodied.table.verbs.turns import Initiative


def _take(field: Field, args: list[Arg]) -> tuple[Arg | None, list[Arg]]:
    """The field's argument whole, since it may carry the ids that it meant, and the other arguments."""
    given, others = pick({field.name: field}, args)
    return next(arg for arg in args if arg.key == field.name) if given else None, others


class Binder:
    def __init__(self, table: Table, finder: Finder | None = None) -> None:
        self.table = table
        self.finder = finder or Finder(table.creatures)

    @cached_property
    def system_verbs(self) -> set[str]:
        return {verb for system in self.table.systems for verb in accepted_verbs(system)}

    def bind(self, line: Line) -> BoundCommand:
        line = self._numbered(self.spelt_out(line))
        refuse_slips(self.table, self.finder, line, is_the_tables=bool(self.table_verb(line)))
        return self.bind_accepted(line)

    def table_verb(self, line: Line) -> type[TableCommand] | None:
        """The table's own verb of that name, unless it yields to one that the target's system has."""
        own = TABLE_VERBS.get(line.verb)
        if not (
            own and own.yields_to_systems and line.verb in self.system_verbs and line.args[1:] and not line.args[1].key
        ):
            return own
        with suppress(Refused):
            if not any(line.verb in accepted_verbs(each) for each in self._systems(self.finder.targets(line.args[1]))):
                return own
        return None

    def _numbered(self, line: Line) -> Line:
        """Says on an `add` line where its numbers start, so that a correction to an earlier wave renames nobody."""
        keys = {arg.key for arg in line.args}
        if line.verb != "add" or "count" not in keys or keys & {"from", IN.name} or line.args[1].key:
            return line
        highest = highest_number(self.finder.by_name, line.args[1].text)
        return Line((*line.args, Arg(str(highest + 1), "from"))) if highest else line

    def as_meant(self, line: Line) -> Line:
        """A line that has been bound, spelt out, with the ids of the creatures that its words meant."""
        found = self.finder.found
        return Line(
            tuple(
                replace(arg, ids=found[arg]) if arg in found else arg
                for arg in self._numbered(self.spelt_out(line)).args
            )
        )

    def bind_accepted(self, line: Line) -> BoundCommand:
        """For a line from the log, which must not be taken for a slip now that it has been played."""
        line = self.spelt_out(line)
        own = self.table_verb(line)
        extras = {field.name for field in more_fields(own)} if own else set()
        given, args = pick({key: it for key, it in DICE_OPTIONS.items() if key not in extras}, line.args[1:])
        encounter, args = self._encounter(args) if IN.name in extras else ("", args)
        targets, sheets, first = Targets((), frozenset()), None, ""
        if not own or own.targeted:
            if not args or args[0].key:
                raise Invalid(f"{line.verb} needs a target: a name, or one of party, foes and all.")
            if encounter:
                sheets = prepared_meant(self.table, encounter, args[0])
            elif not (own and own.reaches_sheets and (sheets := template_meant(self.table, self.finder, args[0]))):
                targets = self.finder.targets(args[0])
            first, args = args[0].text, args[1:]
        systems = [] if own else self._systems(targets)
        extras |= {field.name for field in self._more_fields(line.verb, systems)}
        until, args = self._until(args) if UNTIL.name in extras else (None, args)
        by, args = self._by(args) if BY.name in extras else ("", args)
        command: PlannedCommand
        if own is Attack:
            command, targets = bind_attack(self.table, self.finder, targets, first, args)
        elif own:
            command = self._table_command(own, targets, sheets, args)
            command = Prepare(command, encounter) if encounter and isinstance(command, Add) else command
        else:
            command = self._system_command(line.verb, targets, systems, args, until, by, extras)
        return BoundCommand(command, *targets, DiceOptions(**parsed(DICE_OPTIONS, given)), until, by, sheets)

    def _encounter(self, args: list[Arg]) -> tuple[str, list[Arg]]:
        """A sheet's own field called `in` wins."""
        if all(arg.key != IN.name for arg in args) or any(IN.name in fields_of(it.sheet) for it in self.table.systems):
            return "", args
        given, others = pick({IN.name: IN}, args)
        return IN.parse(given[IN.name]), others

    def spelt_out(self, line: Line) -> Line:
        """`g2 12 fire` is a hit, and `g2 +5` is healing."""
        target, *rest = line.args
        if line.verb in TABLE_VERBS or (rest and rest[0].ids) or line.verb in self.system_verbs:
            return line
        if rest and not rest[0].key and Dice.fits(rest[0].text) and self._could_be_target(line):
            healing = rest[0].text.startswith("+")
            return Line((Arg("heal" if healing else "damage"), target, Arg(rest[0].text.removeprefix("+")), *rest[1:]))
        if not self.table.systems:
            raise Invalid(f"Unknown command {quoted(target.text)}. Choose a rule system first, with: system ID.")
        if target.text.casefold() in self.finder.by_name or (target.text[-1:].isdigit() and rest):
            raise Invalid(f"A command starts with its verb, as in: damage {target} 5.")
        raise self._unknown_verb(str(target))

    def _unknown_verb(self, word: str) -> Invalid:
        return unknown_verb(word, [*TABLE_VERBS, *sorted(self.system_verbs), *HISTORY])

    def _could_be_target(self, line: Line) -> bool:
        """`pas 8d6` is more likely a slip for a verb than a hit on nobody."""
        try:
            self.finder.targets(line.args[0])
        except Refused:
            return not isinstance(self._unknown_verb(line.verb), Misspelt) or line.verb[-1:].isdigit()
        return True

    def _until(self, args: list[Arg]) -> tuple[Anchor | None, list[Arg]]:
        arg, others = _take(UNTIL, args)
        if not arg:
            return None, args
        if any(each.key == "for" for each in others):
            raise Invalid("Give for= or until=, not both.")
        edge, _, name = arg.text.partition(":")
        if edge.lower() not in ("start", "end") or not name.strip():
            raise Invalid(f"until: {quoted(arg.text)} is not start:NAME or end:NAME.")
        return Anchor(only_one(self.finder.targets(arg, name.strip()), name.strip()), edge.lower() == "end"), others

    def _by(self, args: list[Arg]) -> tuple[str, list[Arg]]:
        arg, others = _take(BY, args)
        return (only_one(self.finder.targets(arg), arg.text), others) if arg else ("", args)

    def _table_command(
        self, command: type[TableCommand], targets: Targets, sheets: SheetsMeant | None, args: list[Arg]
    ) -> PlannedCommand:
        """Most have fixed fields. The keys of the others come from the systems at the table."""
        table = self.table
        if command is Add:
            return bind_add(table, args)
        if command is Template:
            return bind_template(table, args)
        if command is Option:
            return self._option(args)
        if command is Routine:
            return self._routine(targets, args)
        if command is Set:
            return bind_set_prepared(table, sheets, args) if sheets else self._set(targets, args)
        if command is GiveAction:
            own = systems_of(table, sheets) if sheets else self._systems(targets)
            return bind_action(args, [each for each in (*own, *table.systems) if each.id])
        match bound := read(command, args, [*DICE_OPTIONS, *(field.name for field in more_fields(command))]):
            case Remove() if sheets:
                return RemovePrepared()
            case Fight():
                return with_actions(table, bound)
            case Initiative() if bound.before or bound.after:
                arg = next(arg for arg in args if arg.key in ("before", "after"))
                return replace(bound, beside=only_one(self.finder.targets(arg), arg.text))
        return bound

    def _option(self, args: Sequence[Arg]) -> Option:
        if not args or not all(arg.key for arg in args):
            raise Invalid("option takes KEY=VALUE, as in: option round-seconds=10.")
        return Option(tuple((arg.key, arg.text) for arg in args))

    def _routine(self, targets: Targets, args: Sequence[Arg]) -> Routine:
        fields = {name: field for system in self._systems(targets) for name, field in fields_of(system.routine).items()}
        changes, others = pick(fields, args)
        if others and not fields:
            raise Invalid("Under its rules a day has nothing to arrange.")
        refuse_others(others, fields)
        return Routine(tuple(changes.items()))

    def _set(self, targets: Targets, args: Sequence[Arg]) -> Set:
        if not args:
            raise Invalid("set takes KEY=VALUE, as in: set Kara hp=12.")
        own = fields_of(Set)
        name, others = pick(own, args)
        fields: dict[str, Field] = {}
        readable = set()
        for id in targets.ids if others else ():
            creature = self.table.creatures[id]
            stored, sheet = settable(creature.system, creature.state)
            fields |= stored | sheet
            readable |= {fact.name for fact in creature.system.facts(creature.state)}
        changes, others = pick(fields, others)
        common, others = pick(SETTINGS | STATS, others)
        for arg in others:
            if arg.key in readable:
                raise Invalid(f"{arg.key} follows from other facts, and cannot be set.")
        refuse_others(others, fields | SETTINGS | STATS | own, [*DICE_OPTIONS, IN.name])
        parsed(fields, {key: text for key, text in changes.items() if text})
        return Set(
            parsed(own, name).get("name"), cleared(SETTINGS, common), tuple(changes.items()), cleared(STATS, common)
        )

    def _systems(self, targets: Targets) -> list[AnySystem]:
        one_of_each = {creature.system_id: creature for creature in map(self.table.creatures.__getitem__, targets.ids)}
        return [creature.system for creature in one_of_each.values()]

    def _more_fields(self, verb: str, systems: Sequence[AnySystem]) -> list[Field]:
        commands = ((accepted_verbs(system).get(verb), system) for system in systems)
        return [field for command, system in commands if command for field in more_fields(command, system)]

    def _says_half(self, systems: Sequence[AnySystem], arg: Arg) -> bool:
        """A system's own flag of that name wins."""
        if arg.key or arg.literal or arg.text.lower() != "half":
            return arg.key == "half"
        hits = (command_for(system, "hit") for system in systems)
        return not any("half" in fields_of(hit) for hit in hits if hit)

    def _halved(self, targets: Targets, half: Arg) -> tuple[str, ...]:
        """`half=g2,g4` names those who take half. As a flag, it is for every target."""
        word = half.text.casefold() if half.key else "yes"
        if word in ("yes", "no") and not (half.ids or (half.key and self.finder.is_name(word))):
            return targets.ids if word == "yes" else ()
        ids, optional = self.finder.targets(half)
        if stray := [id for id in ids if id not in optional and id not in targets.ids]:
            raise Invalid(f"half: {self.table.creatures[stray[0]].name} is not one of the targets.")
        return ids

    def _system_command(
        self,
        verb: str,
        targets: Targets,
        systems: Sequence[AnySystem],
        args: Sequence[Arg],
        until: Anchor | None,
        by: str,
        extras: Collection[str],
    ) -> SystemCommand:
        shown, args = pick({SHOWN.name: SHOWN}, args) if SHOWN.name in extras else ({}, args)
        halves = [arg for arg in args if HALF.name in extras and self._says_half(systems, arg)]
        halved = {id for arg in halves for id in self._halved(targets, arg)}
        args = [arg for arg in args if arg not in halves]
        commands = {system.id: read_for(system, verb, args) for system in systems}
        by_system = {
            id: it if isinstance(it, str) else RunCommand(it, until, by=by, **parsed({SHOWN.name: SHOWN}, shown))
            for id, it in commands.items()
        }
        shares = []
        for id in targets.ids:
            action, optional = by_system[self.table.creatures[id].system_id], id in targets.optional
            if not isinstance(action, str):
                shares.append(Target(id, action, optional, id in halved))
            elif optional:
                shares.append(Target(id, None, optional, objection=action))
            else:
                raise Invalid(action)
        if not any(share.action for share in shares):
            raise Invalid(shares[0].objection)
        return SystemCommand(tuple(shares))
