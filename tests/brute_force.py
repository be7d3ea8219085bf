"""An oracle that plays every face of every die through the table's own path, and random scripts that it can afford.

It shares no code with the solver.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from copy import copy
from fractions import Fraction
from math import prod
from random import Random

from bloodied import Invalid, Refused, system_ids
from bloodied.conformance.random_player import Player
from bloodied.engine.dice_supply import DiceSource
from bloodied.engine.facts import facts_of
from bloodied.language.comparisons import bind_condition, bind_spread, failing
from bloodied.language.run import play_line, spell
from bloodied.language.script import parse_script
from bloodied.language.targets import NoSuchCreature
from bloodied.table.table import Table


class TooBig(Exception):
    pass


class Failed(Exception):
    pass


class Odometer(DiceSource):
    def __init__(self):
        self.wheels, self.at = [], 0

    def face(self, request):
        if self.at == len(self.wheels):
            self.wheels.append([1, request.throw.sides])
        self.at += 1
        return self.wheels[self.at - 1][0]

    def ways(self):
        return prod(sides for _, sides in self.wheels)

    def advance(self):
        self.at = 0
        while self.wheels and self.wheels[-1][0] == self.wheels[-1][1]:
            self.wheels.pop()
        if self.wheels:
            self.wheels[-1][0] += 1
        return bool(self.wheels)


def frozen(table):
    return table.scene, tuple(table.options.items()), tuple(table.creatures.items())


def thawed(key):
    return Table(key[0], dict(key[1]), dict(key[2]))


class Oracle:
    """`plays` is how many times it may play a line before it gives up."""

    def __init__(self, plays=10**6):
        self.plays, self.tables = plays, {frozen(Table()): Fraction(1)}
        self.answers, self.skipped, self.lines = [], Counter(), []

    def then(self, lines, plays=None):
        """A new oracle, further on by these lines."""
        after = copy(self)
        after.answers, after.skipped, after.lines = [*self.answers], self.skipped.copy(), [*self.lines, *lines]
        after.plays = plays or self.plays
        after.tables = after.block(parse_script("\n" * len(self.lines) + "\n".join(lines)), self.tables)
        return after

    @property
    def script(self):
        return "\n".join(self.lines)

    def block(self, statements, tables):
        for statement in statements:
            tables = getattr(self, f"_{statement.kind.replace('-', '_')}")(statement, tables)
        return tables

    def split(self, statement, tables):
        yes, no = Counter(), Counter()
        for key, share in tables.items():
            table = thawed(key)
            (no if failing(table, bind_condition(table, statement.line)) else yes)[key] = share
        return yes, no

    def outcomes(self, line, key, forgiven):
        """Each table that the line leads to, or None for a refusal, with its chance."""
        table, source, found = thawed(key), Odometer(), Counter()
        entry = 1 + max((int(id.partition(".")[0]) for id in table.creatures), default=0)
        while True:
            try:
                after = frozen(play_line(table, line, source, entry).table)
            except Refused as error:
                if isinstance(error, Invalid) and not isinstance(error, forgiven):
                    raise
                after = None
            found[after, source.ways()] += 1
            self.plays -= 1
            if self.plays < 0 or source.ways() > 50 * (self.plays + 100):
                raise TooBig
            if not source.advance():
                return [(after, Fraction(count, ways)) for (after, ways), count in found.items()]

    def _command(self, statement, tables):
        merged = Counter()
        for key, share in tables.items():
            for after, chance in self.outcomes(statement.line, key, NoSuchCreature):
                merged[after or key] += share * chance
                if after is None:
                    self.skipped[statement.number] += share * chance
        return merged

    def _refused(self, statement, tables):
        if any(after for key in tables for after, _ in self.outcomes(statement.line, key, Invalid)):
            raise Failed
        return tables

    def _expect(self, statement, tables):
        if self.split(statement, tables)[1]:
            raise Failed
        return tables

    def _repeat(self, statement, tables):
        for _ in range(statement.times):
            tables = self.block(statement.body, tables)
        return tables

    def _if(self, statement, tables):
        yes, no = self.split(statement, tables)
        return no + Counter(self.block(statement.body, yes))

    def _while(self, statement, tables):
        done = Counter()
        for _ in range(8):
            tables, left = self.split(statement, tables)
            done += left
            if not tables:
                return done
            tables = self.block(statement.body, tables)
        raise TooBig

    def _chance_of(self, statement, tables):
        self.answers.append(sum(self.split(statement, tables)[0].values(), Fraction(0)))
        return tables

    def _spread_of(self, statement, tables):
        spread = defaultdict(Fraction)
        for key, share in tables.items():
            table = thawed(key)
            who, fact = bind_spread(table, statement.line)
            spread[fact.read(table.creatures[who].state)] += share
        self.answers.append(dict(spread))
        return tables

    def facts(self):
        """Each `NAME FACT` that every outcome has."""
        each = [
            {f"{one.name} {fact}" for _, one in key[2] for fact in facts_of(one.system, one.state)}
            for key in self.tables
        ]
        return sorted(set.intersection(*each))


class Author:
    """Grows a script a piece at a time, keeping each piece that the oracle can play out."""

    def __init__(self, system, seed, plays):
        self.random, self.plays = Random(f"{system} {seed}"), plays
        self.players = [Player(system, seed, small_dice=True)]
        if self.random.random() < 0.3:
            self.players.append(Player(self.random.choice(system_ids()), seed + 1, small_dice=True))
        self.names = iter(("Ash", "Birch", "Cedar", "Dill", "Elm", "Fir", "Gum", "Hazel", "Ivy", "Oak", "Yew") * 20)
        self.shifting = self.random.random() < 0.25
        self.oracle = Oracle().then([f"system {system}"])
        while len(self.table().creatures) < 2:
            self.keep([self.add()])

    def table(self):
        return thawed(self.random.choice(list(self.oracle.tables)))

    def someone(self):
        return self.random.choice(list(self.table().creatures.values()))

    def keep(self, lines):
        with suppress(Refused, TooBig, Failed):
            after = self.oracle.then(lines, self.plays)
            refused_outright = lines[0].split()[0] in ("add", "option") and after.skipped != self.oracle.skipped
            if len(after.tables) <= 30 and all(key[2] for key in after.tables) and not refused_outright:
                self.oracle = after

    def add(self):
        random, player = self.random, self.random.choice(self.players)
        words = random.choice(player.opening(2)).split()[2:]
        if random.random() < 0.3:
            words = [word for word in words if not word.startswith("hp=")] + [f"hp=d2+{random.randint(2, 9)}"]
        count = ["count=2"] * (random.random() < 0.15)
        return " ".join(["add", next(self.names), f"system={player.system.id}", *words, *count])

    def condition(self):
        creature = self.someone()
        fact = self.random.choice(("hp", "hp", "hp", "conscious", "dead", "plight"))
        sign = self.random.choice(("<", ">=", "=") if fact == "hp" else ("=", "!="))
        value = facts_of(creature.system, creature.state)[fact].read(creature.state)
        return f"{creature.name} {fact}{sign}{spell(value)}"

    def command(self):
        random, creature, table = self.random, self.someone(), self.table()
        names = [each.name for each in table.creatures.values()]
        several = random.sample(names, min(2, len(names)))
        group = random.choice((",".join(several), "all", "party", "foes"))
        own = [
            f"damage {creature.name} d2+{max(0, creature.state.hp + random.choice((-3, -1, 0, 3)))}",
            f"damage {creature.name} d2",
            f"damage {group} d3+{random.randint(0, 9)}",
            f"damage {','.join(several)} d3+3 half={several[0]}",
            f"heal {group} d2",
            f"turn {group}",
            f"pass {random.choice(('1r', '2r', '1s', '3s', '5s', '7s', '59m', '1h'))}",
            "next",
            random.choice(("next living", f"option round-seconds={random.choice((4, 5, 10))}", "encounter start")),
        ]
        if self.shifting:
            own += [self.add(), f"remove {creature.name}", f"set {creature.name} name={next(self.names)}"]
        text = random.choice(own if random.random() < 0.5 else [self.players[0].command(table)])
        if random.random() < 0.08 and not text.startswith(("add", "option", "initiative", "remove")):
            text += f" rolls={random.choice((1, 2, 2, 15))}"
        if random.random() < 0.1 and "chance=" not in text:
            text += f" chance={random.choice((0, 35, 50))}%"
        return text

    def piece(self, depth=0):
        random, kind = self.random, self.random.random()
        if kind < 0.3 and depth < 2:
            body = [line for _ in range(random.randint(1, 2)) for line in self.piece(depth + 1)]
            if kind < 0.2:
                return [f"if {self.condition()}", *body, "end"]
            if kind < 0.25:
                return [f"repeat {random.randint(0, 3)}", *body, "end"]
            creature = self.someone()
            guard = f"while {creature.name} dead=no hp>{creature.state.hp - 2}"
            return [guard, *body, f"damage {creature.name} d2", "end"]
        if depth == 0 and kind < 0.37:
            return [self.add() if len(self.table().creatures) < 4 else f"remove {self.someone().name}"]
        if kind > 0.92:
            return [random.choice((f"expect {self.condition()}", f"refused {self.command()}"))]
        return [self.command()]


def random_case(system, seed, pieces=14, plays=450):
    """An oracle at the end of a random script, which asks for every fact of every creature."""
    author = Author(system, seed, plays)
    for _ in range(pieces):
        author.keep(author.piece())
        if author.random.random() < 0.1:
            author.keep([f"chance-of {author.condition()}"])
    return author.oracle.then([f"spread-of {each}" for each in author.oracle.facts()])


def disagreements(oracle, odds):
    """What the solver's result gets wrong."""
    wrong = [] if odds.method == "exact" else [odds.method]
    for answer, expected in zip(odds.answers, oracle.answers, strict=True):
        found = answer.chance.fraction if answer.chance else {key: each.fraction for key, each in answer.spread.items()}
        if found != expected:
            wrong.append((answer.question, found, expected))
    found = {each.line: each.times for each in odds.skipped}
    expected = {line: float(times) for line, times in oracle.skipped.items()}
    return wrong + [("skipped", found, expected)] * (found != expected)
