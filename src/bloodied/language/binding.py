"""Gives a line its meaning at a table. After this, nothing reads text."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from bloodied import limits
from bloodied.dice import Dice
from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Anchor, Creature
from bloodied.engine.registry import AnySystem, system_named
from bloodied.engine.verbs import accepted_verbs, command_for
from bloodied.errors import Invalid, Misspelt, NoSuchCreature, Refused, no_system, quoted
from bloodied.kit.fields import Field, fields_of, parsed
from bloodied.language.arguments import pick, read, refuse_others
from bloodied.language.combat import bind_action, bind_attack, with_actions
from bloodied.language.help import BY, HALF, HISTORY, IN, SHOWN, UNTIL, more_fields
from bloodied.language.line import Arg, Line
from bloodied.language.preparing import only_prepared, prepared_meant, systems_of, template_meant
from bloodied.language.setting import bind_set, bind_set_prepared, own_fields
from bloodied.language.shortcuts import starts_with_a_table_verb, unknown_verb
from bloodied.language.slips import refuse_slips
from bloodied.language.system_verbs import read_for
from bloodied.language.targets import Finder, Targets, only_one
from bloodied.language.whole_names import at_or_off_the_table, with_whole_names
from bloodied.table.commands import (
    DICE_OPTIONS,
    BoundCommand,
    DiceOptions,
    PlannedCommand,
    SheetsMeant,
    TableCommand,
)
from bloodied.table.operations import Target
from bloodied.table.table import Table
from bloodied.table.verbs import TABLE_VERBS
from bloodied.table.verbs.attacks import Attack, Fight
from bloodied.table.verbs.bestiary import Template
from bloodied.table.verbs.options import Option
from bloodied.table.verbs.preparing import Prepare, RemovePrepared
from bloodied.table.verbs.roster import Add, Remove
from bloodied.table.verbs.setting import Set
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
        self._rejoined: dict[Line, Line] = {}

    @cached_property
    def system_verbs(self) -> set[str]:
        return {verb for system in self.table.systems for verb in accepted_verbs(system)}

    def bind(self, line: Line) -> BoundCommand:
        """A line that makes no sense as it stands may only lack the quotes round a name."""
        try:
            return self._bind_as_typed(line)
        except Refused:
            if (whole := with_whole_names(line, at_or_off_the_table(self.table))) == line:
                raise
        self._rejoined[line] = whole
        return self._bind_as_typed(whole)

    def _bind_as_typed(self, line: Line) -> BoundCommand:
        line = self.spelt_out(line)
        try:
            refuse_slips(self.table, self.finder, line, bool(self.table_verb(line)))
            return self.bind_accepted(line)
        except NoSuchCreature as error:
            raise only_prepared(self.table, error.word) or NoSuchCreature(error.cause, advice=error.advice) from None

    def table_verb(self, line: Line) -> type[TableCommand] | None:
        """The table's own verb of that name, unless it yields to one that the target's system has."""
        own = TABLE_VERBS[line.verb] if starts_with_a_table_verb(self.finder, line) else None
        if not own or not own.yields_to_systems or line.verb not in self.system_verbs:
            return own
        if len(line.args) < 2 or line.args[1].key:
            return own
        if own.reaches_sheets and template_meant(self.table, self.finder, line.args[1]):
            return own
        try:
            systems = self._systems(self.finder.peek(line.args[1]))
        except Refused:  # A system's verb needs a creature at the table, and the table's own may not.
            return own if not own.targeted or any(arg.key == IN.name for arg in line.args) else None
        return None if any(line.verb in accepted_verbs(each) for each in systems) else own

    def as_meant(self, line: Line) -> Line:
        """A line that has been bound, spelt out, with the ids of the creatures that its words meant."""
        found, line = self.finder.found, self._rejoined.get(line, line)
        return Line(tuple(replace(arg, ids=found[arg]) if arg in found else arg for arg in self.spelt_out(line).args))

    def bind_accepted(self, line: Line) -> BoundCommand:
        """For a line from the log, which must not be taken for a slip now that it has been played."""
        line = self.spelt_out(line)
        own = self.table_verb(line)
        extras = {field.name for field in more_fields(own)} if own else set()
        given, args = pick({key: it for key, it in DICE_OPTIONS.items() if key not in extras}, line.args[1:])
        encounter, args = self._encounter(own, args) if own and IN.name in extras else ("", args)
        targets, sheets, first = Targets((), frozenset()), None, ""
        if not own or own.targeted:
            if not args or args[0].key:
                advice = f"{line.verb} needs a target: a name, or one of party, foes and all."
                raise Invalid("No creature is named.", advice=advice)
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

    def _encounter(self, verb: type[TableCommand], args: list[Arg]) -> tuple[str, list[Arg]]:
        if all(arg.key != IN.name for arg in args) or self._has_own_in(verb, args):
            return "", args
        given, others = pick({IN.name: IN}, args)
        return IN.parse(given[IN.name]), others

    def _has_own_in(self, verb: type[TableCommand], args: list[Arg]) -> bool:
        """A sheet's own field called `in` wins, on a line that could give it."""
        if verb in (Add, Template) and not args[0].key:
            said = {arg.key: arg.text.casefold() for arg in args}
            template = self.table.templates.get(said.get("like", args[0].text.casefold()))
            id = said.get("system") or (template.system_id if template else self.table.scene.system_id)
            return bool(id) and IN.name in fields_of(system_named(id).sheet)
        if verb is Set:
            with suppress(Refused):
                creatures = self._creatures(self.finder.peek(args[0]))
                return any(IN.name in fields for fields in own_fields(creatures).values())
        return False

    def spelt_out(self, line: Line) -> Line:
        """`g2 12 fire` is a hit, and `g2 +5` is healing."""
        target, *rest = line.args
        if (rest and rest[0].ids) or line.verb in self.system_verbs or starts_with_a_table_verb(self.finder, line):
            return line
        if rest and not rest[0].key and Dice.fits(rest[0].text) and self._could_be_target(line):
            healing = rest[0].text.startswith("+")
            return Line((Arg("heal" if healing else "damage"), target, Arg(rest[0].text.removeprefix("+")), *rest[1:]))
        if not self.table.systems:
            raise no_system().prefixed(f"Unknown command {quoted(target.text)}.")
        if target.text.casefold() in self.finder.by_name or (target.text[-1:].isdigit() and rest):
            if rest[1:] and (rest[0].text.lower() in TABLE_VERBS or rest[0].text.lower() in self.system_verbs):
                raise Invalid(f"A command starts with its verb: {Line((rest[0], target, *rest[1:]))}"[: limits.TEXT])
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
            cause = "Choose either a length of time or a turn to end on."
            raise Invalid(cause, advice="Give for= or until=, not both.")
        edge, _, name = arg.text.partition(":")
        if edge.lower() not in ("start", "end") or not name.strip():
            cause = f"until: {quoted(arg.text)} is not the start or the end of a creature's turn."
            raise Invalid(cause, advice="Write start:NAME or end:NAME.")
        return Anchor(only_one(self.finder.targets(arg, name.strip()), name.strip()), edge.lower() == "end"), others

    def _by(self, args: list[Arg]) -> tuple[str, list[Arg]]:
        arg, others = _take(BY, args)
        return (only_one(self.finder.targets(arg), arg.text), others) if arg else ("", args)

    def _table_command(
        self, command: type[TableCommand], targets: Targets, sheets: SheetsMeant | None, args: list[Arg]
    ) -> PlannedCommand:
        """Most have fixed fields. The keys of the others come from the systems at the table."""
        table = self.table
        if command in (Add, Template):
            from bloodied.language import adding  # It brings in the bestiaries, which no other command needs.

            if command is Template and any(arg.key == IN.name for arg in args) and not self._has_own_in(command, args):
                raise Invalid(
                    "A template is in no encounter.", advice="To prepare creatures from it, use add with in=."
                )
            return (adding.bind_add if command is Add else adding.bind_template)(table, args)
        if command is Option:
            return self._option(args)
        if command is Routine:
            return self._routine(targets, args)
        if command is Set:
            return bind_set_prepared(table, sheets, args) if sheets else bind_set(self._creatures(targets), args)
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
            raise Invalid("No option is changed.", advice="option takes KEY=VALUE, as in: option round-seconds=10.")
        return Option(tuple((arg.key, arg.text) for arg in args))

    def _routine(self, targets: Targets, args: Sequence[Arg]) -> Routine:
        fields = {name: field for system in self._systems(targets) for name, field in fields_of(system.routine).items()}
        changes, others = pick(fields, args)
        if others and not fields:
            raise Invalid("Under these rules a day has nothing to arrange.")
        refuse_others(others, fields)
        return Routine(tuple(changes.items()))

    def _creatures(self, targets: Targets) -> list[Creature]:
        return [self.table.creatures[id] for id in targets.ids]

    def _systems(self, targets: Targets) -> list[AnySystem]:
        one_of_each = {creature.system_id: creature for creature in self._creatures(targets)}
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

    def _action(
        self, system: AnySystem, verb: str, args: Sequence[Arg], until: Anchor | None, by: str
    ) -> RunCommand | Invalid:
        """What the words mean in one system, or why they mean nothing."""
        fields = {each.name: each for each in self._more_fields(verb, [system]) if each is SHOWN}
        shown, args = pick(fields, args)
        command = read_for(system, verb, args)
        return command if isinstance(command, Invalid) else RunCommand(command, until, by=by, **parsed(fields, shown))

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
        halves = [arg for arg in args if HALF.name in extras and self._says_half(systems, arg)]
        halved = {id for arg in halves for id in self._halved(targets, arg)}
        args = [arg for arg in args if arg not in halves]
        by_system = {system.id: self._action(system, verb, args, until, by) for system in systems}
        shares = []
        for id in targets.ids:
            action, optional = by_system[self.table.creatures[id].system_id], id in targets.optional
            if not isinstance(action, Invalid):
                shares.append(Target(id, action, optional, id in halved))
            elif optional:
                shares.append(Target(id, None, optional, objection=action.cause))
            else:
                raise action
        if not any(share.action for share in shares):
            raise next(each for each in by_system.values() if isinstance(each, Invalid))
        return SystemCommand(tuple(shares))
