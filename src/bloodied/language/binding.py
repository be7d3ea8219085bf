"""Gives a line its meaning at a table."""

from collections.abc import Sequence

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.creature import Anchor
from bloodied.engine.facts import settable
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import typed_verbs
from bloodied.errors import Invalid, Refused, quoted
from bloodied.kit import Command
from bloodied.kit.fields import Field, fields_of
from bloodied.language.adding import bind_add, bind_template
from bloodied.language.arguments import parsed, pick, read, refuse_others
from bloodied.language.help import HISTORY, MORE_FIELDS, UNTIL, system_usages
from bloodied.language.line import Arg, Line
from bloodied.language.shortcuts import unknown_verb
from bloodied.language.slips import refuse_slips
from bloodied.language.targets import Finder, Pins, Targets
from bloodied.table import orders
from bloodied.table.orders import DICE_OPTIONS, SETTINGS, Aim, BoundCommand, DiceOptions
from bloodied.table.table import Table
from bloodied.table.verbs import TABLE_VERBS


class Binder:
    """Binds lines to one table. Its `finder` records which creature each word meant."""

    def __init__(self, table: Table, pins: Pins | None = None) -> None:
        self.table = table
        self.finder = Finder(table, pins)
        self.system_verbs = {verb for system in table.systems for verb in typed_verbs(system)}

    def bind(self, line: Line) -> BoundCommand:
        line = self.spelt_out(line)
        refuse_slips(self.table, self.finder, line)
        return self._bind(line)

    def bind_accepted(self, line: Line) -> BoundCommand:
        """For a line from the log, which must not be taken for a slip now that it has been played."""
        return self._bind(self.spelt_out(line))

    def _bind(self, line: Line) -> BoundCommand:
        given, args = pick(DICE_OPTIONS, line.args[1:])
        until, args = pick({"until": UNTIL} if UNTIL in MORE_FIELDS.get(line.verb, ()) else {}, args)
        if until and any(arg.key == "for" for arg in args):
            raise Invalid("Give for= or until=, not both.")
        anchor = self._anchor(until["until"]) if until else None
        return replace(
            self._order(line.verb, args), dice_options=DiceOptions(**parsed(DICE_OPTIONS, given)), until=anchor
        )

    def _anchor(self, text: str) -> Anchor:
        edge, _, name = text.partition(":")
        if edge.lower() not in ("start", "end") or not name:
            raise Invalid(f"until: {quoted(text)} is not start:NAME or end:NAME.")
        return Anchor(self.finder.only(name.strip()).id, edge.lower() == "end")

    def _routine(self, targets: Targets, args: Sequence[Arg]) -> orders.Routine:
        systems = {self.table.creatures[id].system for id in targets.ids}
        fields = {name: field for system in systems for name, field in fields_of(system.routine).items()}
        changes, others = pick(fields, args)
        if others and not fields:
            raise Invalid("Under its rules a day has nothing to arrange.")
        refuse_others(others, fields)
        return orders.Routine(tuple(changes.items()))

    def spelt_out(self, line: Line) -> Line:
        """`g2 12 fire` is a hit, and `g2 +5` is healing."""
        if line.verb in TABLE_VERBS or line.verb in self.system_verbs:
            return line
        target, *rest = line.args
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
            self.finder.find(line.args[0].text)
        except Refused:
            return "Did you mean" not in str(self._unknown_verb(line.verb)) or line.verb[-1:].isdigit()
        return True

    def _order(self, verb: str, args: list[Arg]) -> BoundCommand:
        own = TABLE_VERBS.get(verb)
        if own and not own.targeted:
            if own.command is orders.Add:
                return BoundCommand(bind_add(self.table, args))
            if own.command is orders.Template:
                return BoundCommand(bind_template(self.table, args))
            return BoundCommand(
                self._option(args) if own.command is orders.Option else read(own.command, args, DICE_OPTIONS)
            )
        if not args or args[0].key:
            raise Invalid(f"{verb} needs a target: a name, or one of party, foes and all.")
        targets = self.finder.find(args[0].text)
        args = args[1:]
        command: Command
        if not own:
            command = self._apply(verb, targets, args)
        elif own.command is orders.Routine:
            command = self._routine(targets, args)
        else:
            command = self._set(targets, args) if own.command is orders.Set else read(own.command, args, DICE_OPTIONS)
        return BoundCommand(command, *targets)

    def _option(self, args: Sequence[Arg]) -> orders.Option:
        if not args or not all(arg.key for arg in args):
            raise Invalid("option takes KEY=VALUE, as in: option round-seconds=10.")
        return orders.Option(tuple((arg.key, arg.text) for arg in args))

    def _set(self, targets: Targets, args: Sequence[Arg]) -> orders.Set:
        if not args:
            raise Invalid("set takes KEY=VALUE, as in: set Kara hp=12.")
        own = fields_of(orders.Set)
        name, others = pick(own, args)
        presence, others = pick(SETTINGS, others)
        fields: dict[str, Field] = {}
        readable = set()
        for id in targets.ids:
            creature = self.table.creatures[id]
            stored, sheet = settable(creature.system, creature.state)
            fields |= stored | sheet
            readable |= {fact.name for fact in creature.system.facts(creature.state)}
        changes, others = pick(fields, others)
        for arg in others:
            if arg.key in readable:
                raise Invalid(f"{arg.key} follows from other facts, and cannot be set.")
        refuse_others(others, fields | SETTINGS | own, DICE_OPTIONS)
        parsed(fields, {key: text for key, text in changes.items() if text})
        new_name = parsed(own, name).get("name")
        given = {SETTINGS[key].attribute: SETTINGS[key].parse_or_clear(text) for key, text in presence.items()}
        return orders.Set(new_name, tuple(given.items()), tuple(changes.items()))

    def _says_half(self, targets: Targets, arg: Arg) -> bool:
        """A system's own flag of that name wins."""
        if arg.key or arg.literal or arg.text.lower() != "half":
            return arg.key == "half"
        hits = (typed_verbs(self.table.creatures[id].system).get("damage") for id in targets.ids)
        return not any("half" in fields_of(hit) for hit in hits if hit)

    def _halved(self, targets: Targets, half: Arg) -> Targets:
        """`half=g2,g4` names those who take half. As a flag, it is for every target."""
        word = half.text.casefold() if half.key else "yes"
        if word in ("yes", "no") and not (half.key and self.finder.is_name(word)):
            return targets if word == "yes" else Targets((), frozenset())
        return self.finder.find(half.text)

    def _apply(self, verb: str, targets: Targets, args: Sequence[Arg]) -> orders.Apply:
        halves = [arg for arg in args if verb == "damage" and self._says_half(targets, arg)]
        halved = [self._halved(targets, arg) for arg in halves]
        for ids, optional in halved:
            for id in ids:
                if id not in optional and id not in targets.ids:
                    raise Invalid(f"half: {self.table.creatures[id].name} is not one of the targets.")
        args = [arg for arg in args if arg not in halves]
        by_system: dict[str, Aim] = {}
        aims = []
        for id in targets.ids:
            creature = self.table.creatures[id]
            if creature.system_id not in by_system:
                by_system[creature.system_id] = self._aim(creature.system, verb, args)
            aim = by_system[creature.system_id]
            if not aim.command and id not in targets.optional:
                raise Invalid(aim.objection)
            aims.append(replace(aim, half=any(id in each.ids for each in halved)))
        if not any(aim.command for aim in aims):
            raise Invalid(aims[0].objection)
        return orders.Apply(tuple(aims))

    def _aim(self, system: AnySystem, verb: str, args: Sequence[Arg]) -> Aim:
        if verb not in typed_verbs(system):
            return Aim(None, objection=f"The {system.id} rules have no {verb}.")
        other_keys = [*DICE_OPTIONS, *(field.name for field in MORE_FIELDS.get(verb, ()))]
        try:
            return Aim(read(typed_verbs(system)[verb], args, other_keys))
        except Invalid as error:
            synopsis = next(usage.synopsis for usage in system_usages(system) if usage.verb == verb)
            helps = "Did you mean" not in str(error) and len(synopsis) < 120
            return Aim(None, objection=f"{error} Write it as: {synopsis}" if helps else str(error))
