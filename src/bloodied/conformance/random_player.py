"""A random player. It knows a system only by its fields and its sample fight, and it makes up commands from those."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from bloodied.engine.creature import Creature
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.facts import settable
from bloodied.engine.registry import system_named
from bloodied.engine.verbs import command_for, role_of, typed_verbs
from bloodied.errors import Broken, Invalid, Refused
from bloodied.kit import (
    Amount,
    Command,
    Dice,
    DiceToRoll,
    Height,
    Kind,
    Lasting,
    ListOf,
    Pair,
    Parts,
    Rolled,
    Text,
    Whole,
    Word,
)
from bloodied.kit.fields import Field, fields_of
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.language.run import play_line
from bloodied.language.script import parse_script
from bloodied.table.concentration import is_not_concentrating
from bloodied.table.table import Scene, Table

NAMES = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel")
DICE = ("d4", "1d6+1", "2d6", "1d8+1d4-1", "4d6kh3", "d20")
SMALL_DICE = ("d2", "d3", "1d2+1", "2d2")
DURATIONS = ("1r", "2r", "3r", "5s", "45s", "10m", "1h", "1h30m", "8h", "1d", "2d")
ATTEMPTS = 200


class Player:
    """The same seed and the same tables give the same commands. `small_dice` keeps the outcomes few."""

    def __init__(self, system_id: str, seed: int, *, small_dice: bool = False) -> None:
        self.system, self.random = system_named(system_id), Random(seed)
        self.small_dice, self.dice = small_dice, SMALL_DICE if small_dice else DICE
        self.empty = Table(Scene(self.system.id), {self.system.id: self.system.options()})

    def opening(self, creatures: int = 3) -> list[str]:
        """Returns commands that add up to six creatures to an empty table. The first is a player's."""
        text = self.system.sample.read_text("utf-8") if self.system.sample else ""
        models = [each.line.args[2:] for each in parse_script(text) if each.line.verb == "add"]
        return [self._add(name, models or [()]) for name in NAMES[:creatures]]

    def command(self, table: Table) -> str:
        """Returns a command that makes sense and would work in a script, though the rules may refuse it."""
        creatures = list(table.creatures.values())
        return self.first_that_makes_sense(table, lambda: self._command(table, self.random.choice(creatures)))

    def command_or_timing(self, table: Table) -> str:
        """Returns what `command` does, or now and then a condition, a timed effect, a routine or a day."""
        if self.random.random() < 0.85:
            return self.command(table)
        creature = self.random.choice(list(table.creatures.values()))
        timed = self.timed(creature, table)
        commands = timed, timed, self.routine(creature, table), "days 1", "next living"
        return self.first_that_makes_sense(table, lambda: self.random.choice(commands))

    def first_that_makes_sense(self, table: Table, suggest: Callable[[], str]) -> str:
        """Calls `suggest` until it gives a command that the table understands."""
        for _ in range(ATTEMPTS):
            text = suggest()
            try:
                Binder(table).bind(Line.parse(text))
            except Broken:
                raise
            except Refused:
                continue
            return text
        return "next"

    def timed(self, creature: Creature, table: Table) -> str:
        """Returns a command that gives the creature a condition or an effect, which usually ends before long."""
        random, target = self.random, Arg(creature.name)
        other = random.choice(list(table.creatures.values()))
        until = Arg(f"{random.choice(('start', 'end'))}:{other.name}", "until")
        casters = [each for each in table.creatures.values() if not is_not_concentrating(each)]
        if casters and random.random() < 0.7:
            until = Arg(random.choice(casters).name, "by")
        effect = command_for(creature.system, "effect")
        if effect and random.random() < 0.6:
            fields = fields_of(effect).values()
            if random.random() < 0.3:
                return self.typed(effect, str(target), creature, table)
            untimed = [field for field in fields if not isinstance(field.kind, Lasting)]
            return " ".join([effect.verb(), str(target), *self._arguments(untimed, creature, table), str(until)])
        label = Arg(random.choice(creature.system.conditions or ("Dazed",)))
        ending = random.choice((until, until, "for=1r", "for=2r", "for=7s", "off", ""))
        return f"condition {target} {label} {ending}".strip()

    def rest(self, targets: str, creature: Creature, table: Table) -> str:
        """Returns a command of the creature's system that takes time. If it has none, time simply passes."""
        untimed = Command.takes, Command.takes_under
        verbs = [verb for verb in typed_verbs(creature.system).values() if (verb.takes, verb.takes_under) != untimed]
        return self.typed(self.random.choice(verbs), targets, creature, table) if verbs else "pass 1h"

    def routine(self, creature: Creature, table: Table) -> str:
        """Returns a command that changes one field of the creature's routine, if it has any."""
        change = self._change(fields_of(creature.system.routine), creature, table)
        return f"routine {Arg(creature.name)} {change}".strip()

    def sheet_change(self, creature: Creature, table: Table) -> str:
        """Returns a command that sets a field of the sheet. Often that is `player`, which decides who is in a group."""
        _, sheet = settable(creature.system, creature.state)
        fields = {"player": sheet["player"]} if self.random.random() < 0.3 else sheet
        return f"set {Arg(creature.name)} {self._change(fields, creature, table)}"

    def built(self, verb: type[Command], creature: Creature, table: Table) -> Command | None:
        """Returns a random command as its rule gets it, with its amounts rolled, or None if it came out invalid."""

        def rolled(amount: Amount) -> Amount:
            if not amount.dice:
                return amount
            faces = [self.random.randint(1, sides) for sides in amount.dice.sides]
            return Amount(amount.dice.total(faces), amount.least, amount.dice)

        fields = [field for field in fields_of(verb).values() if field.required or self.random.random() < 0.25]
        texts = [(field, self._value(field.kind, creature, table)) for field in fields]
        try:
            values = {field.attribute: field.parse(text) for field, text in texts if text or field.required}
            return verb(**values).with_amounts(rolled)
        except Broken:
            raise
        except Refused:
            return None

    def answer(self, creature: Creature) -> str:
        """Returns a command that answers the creature's open question."""
        question, target = creature.open_question, Arg(creature.name)
        if question is None:
            raise ValueError(f"{creature.name} has no open question.")
        if question.sides:
            return f"roll {target} {','.join(str(self.random.randint(1, sides)) for sides in question.sides)}"
        return f"choose {target} {Arg(self.random.choice(question.answers or (question.default,)))}"

    def _add(self, name: str, models: list[tuple[Arg, ...]]) -> str:
        fields, objection = fields_of(self.system.sheet), None
        for attempt in range(ATTEMPTS):
            # The rules may need numbers that the sheet's type leaves optional, so later attempts fill in more.
            words = {key: self._value(field.kind, None, self.empty) for key, field in fields.items()}
            wanted = {key for key, field in fields.items() if field.required}
            numbers = (key for key, field in fields.items() if isinstance(field.kind, Whole))
            wanted |= {key for key in numbers if self.random.random() < min(0.5, attempt / 20)}
            wanted |= set(self.random.sample(sorted(fields), 2)) - {"minion"}
            given = {key: text for key, text in words.items() if key in wanted and text}
            if "hp" in given:
                given["hp"] = str(self.random.randint(8, 30))
            for arg in self.random.choice(models):
                if (arg.key or arg.text) in fields:
                    given[arg.key or arg.text] = arg.text if arg.key else "yes"
            if self.small_dice and Dice.fits(given.get("hp", "")):
                given["hp"] = str(max(1, Dice.parse(given["hp"]).least))
            if self.small_dice:
                given |= {key: words[key] for key in given if isinstance(fields[key].kind, DiceToRoll)}
            if name == NAMES[0]:
                given |= {"player": "yes", "minion": "no"}
            text = " ".join(["add", name, *(str(Arg(value, key)) for key, value in given.items())])
            try:
                play_line(self.empty, Line.parse(text), SeededDice(0), 1)
            except Broken:
                raise
            except Refused as error:
                objection = error
                continue
            return text
        raise Invalid(f"No sheet was found that {self.system.id} accepts. Give it a sample script. {objection}")

    def _command(self, table: Table, creature: Creature) -> str:
        random, state, verbs = self.random, creature.state, typed_verbs(creature.system)
        down = not state.dead and (state.hp <= 0 or not state.conscious)
        by_role = {"hit": 2 + len(verbs) / 2, "revival": len(verbs) if state.dead else 0.1}
        by_name = {"kill": 0.2, "turn": 5 if down else 0.5}
        by_name |= {verb: 6 for verb in creature.system.view(state).suggestions if not down and not state.dead}
        weights = {verb: by_role.get(role_of(creature.system, verb) or "", by_name.get(verb, 1)) for verb in verbs}
        weights |= {"pass": 2, "next": 1, "option": 0.7, "set": 0.5, "encounter": 0.3, "initiative": 0.2}
        (verb,) = random.choices(list(weights), list(weights.values()))
        target = "all" if random.random() < 0.1 else str(Arg(creature.name))
        if verb == "pass":
            return f"pass {random.choice(DURATIONS)}"
        if verb == "next":
            return verb
        if verb == "encounter":
            return f"encounter {random.choice(('start', 'end'))}"
        if verb == "initiative":
            return f"initiative {target} {random.randint(1, 20)}"
        if verb == "option":
            change = self._change(fields_of(creature.system.options), creature, table)
            return f"option {change or f'round-seconds={random.choice((6, 10))}'}"
        if verb == "set":
            stored, sheet = settable(creature.system, state)
            return f"set {target} {self._change(random.choice((stored, sheet)), creature, table)}"
        chance = ["chance=50%"] * (random.random() < 0.05)
        return " ".join([self.typed(verbs[verb], target, creature, table), *chance])

    def typed(self, verb: type[Command], targets: str, creature: Creature, table: Table) -> str:
        """Returns a command with that verb, and random values that suit the creature."""
        return " ".join([verb.verb(), targets, *self._arguments(fields_of(verb).values(), creature, table)])

    def _change(self, fields: dict[str, Field], creature: Creature, table: Table) -> str:
        name = self.random.choice(list(fields) or [""])
        text = self._value(fields[name].kind, creature, table) if name else ""
        return str(Arg(text, name)) if text else ""

    def _arguments(self, fields: Iterable[Field], creature: Creature, table: Table) -> Iterable[str]:
        for field in fields:
            likely = field.kind.positional or isinstance(field.kind, Lasting | DiceToRoll)
            if field.required or self.random.random() < (0.6 if likely else 0.15):
                text = self._value(field.kind, creature, table)
                if isinstance(field.kind, Parts):
                    yield text
                elif text:
                    yield str(Arg(text, "" if field.kind.positional else field.name))

    def _value(self, kind: Kind[Any], creature: Creature | None, table: Table) -> str:
        """Returns text for a field, or nothing if none can be thought of."""
        random = self.random
        offers = kind.offers(creature.state, table.options[creature.system_id]) if kind.offers and creature else ()
        words = [*kind.choices, *(self.dice[0] if self.small_dice and _is_dice(it) else it for it in offers)]
        if isinstance(kind, Parts):
            parts = [self._hit(creature), *[self._amount()] * (random.random() < 0.25)]
            types = (random.choice(words or [kind.default]) if kind.default else "" for _ in parts)
            return " + ".join(f"{amount} {type}".strip() for amount, type in zip(parts, types, strict=True))
        if words:
            return random.choice(words)
        if isinstance(kind, Whole):
            return str(min(kind.most, max(kind.least, random.choice((-2, 0, 1, 2, 3, 5, 10, 16, 25)))))
        if isinstance(kind, Rolled):
            return self._amount()
        if isinstance(kind, DiceToRoll):
            return random.choice(self.dice)
        if isinstance(kind, Lasting):
            return random.choice(DURATIONS[: random.choice((4, len(DURATIONS)))])
        if isinstance(kind, Height):
            return f"{random.choice((1, 3, 6, 12, 25, 60))}{random.choice(('m', 'ft'))}"
        if isinstance(kind, Text | Word):
            return random.choice(("luck", "woe"))
        example = kind.example if isinstance(kind.example, str) else ""
        if examples := [word for word in example.split(",") if _parses(kind, word)]:
            return random.choice(examples)
        if isinstance(kind, ListOf):
            return self._value(kind.each, creature, table)
        if isinstance(kind, Pair) and (value := self._value(kind.value, creature, table)):
            return f"luck:{value}"
        return ""

    def _amount(self) -> str:
        return self.random.choice(self.dice) if self.random.random() < 0.4 else str(self.random.randint(0, 9))

    def _hit(self, creature: Creature | None) -> str:
        """The amount is often about enough to fell the creature, since most rules are about that point."""
        if creature is None or self.random.random() < 0.5:
            return self._amount()
        return str(min(1000, max(0, creature.state.hp)) + self.random.choice((0, 1, 2, 4, 6, 14, 26)))


def _parses(kind: Kind[Any], text: str) -> bool:
    try:
        kind.parse(text)
    except Invalid:
        return False
    return bool(text)


def _is_dice(word: str) -> bool:
    return Dice.fits(word) and bool(Dice.parse(word).terms)


def random_script(
    system_id: str, seed: int, length: int = 30, *, creatures: int = 3, small_dice: bool = False
) -> list[str]:
    """Returns a `system` line, an opening, and `length` commands, which are all accepted if played with that seed."""
    player, source = Player(system_id, seed, small_dice=small_dice), SeededDice(seed)
    table, lines = Table(), [f"system {system_id}", *player.opening(creatures)]
    for entry, text in enumerate(lines, 1):
        table = play_line(table, Line.parse(text), source, entry).table
    while len(lines) < entry + length:
        text, random_state = player.command(table), source.random.getstate()
        try:
            table = play_line(table, Line.parse(text), source, len(lines) + 1).table
        except Broken:
            raise
        except Refused:
            source.random.setstate(random_state)
        else:
            lines.append(text)
    return lines
