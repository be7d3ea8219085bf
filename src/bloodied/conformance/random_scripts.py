"""Writes random scripts that are small enough for the brute force, and that try what a solver could get wrong."""

from collections.abc import Callable
from itertools import cycle
from random import Random

from bloodied.conformance.brute_force import BruteForce, TooManyOutcomes
from bloodied.conformance.random_player import Player
from bloodied.engine.creature import Creature
from bloodied.engine.facts import facts_of
from bloodied.engine.verbs import command_for
from bloodied.errors import Broken, ExpectationFailed, Refused
from bloodied.kit.system import Role, spell
from bloodied.language.line import Arg
from bloodied.table.table import Table

NAMES = ("Ash", "Birch", "Cedar", "Dill", "Elm", "Fir", "Gum", "Hazel", "Ivy", "Oak", "Yew")
SPANS = ("1r", "1r", "2r", "5r", "1s", "3s", "5s", "7s", "59m", "1h", "1d")
MOST_TABLES = 30
ATTEMPTS = 200


def _verb(creature: Creature, role: Role) -> str:
    """If the creature's system has no verb in that role, `turn` stands in, and a line with an amount is dropped."""
    command = command_for(creature.system, role)
    return command.verb() if command else "turn"


class ScriptWriter:
    """Grows a script a piece at a time, and keeps each piece that the brute force can finish in `plays` commands.

    If there is an `other_system`, some of the creatures play by that one.
    """

    player = Player

    def __init__(self, system_id: str, seed: int, plays: int, other_system: str = "") -> None:
        self.random, self.plays = Random(f"script {seed}"), plays
        self.players = {id: self.player(id, seed, small_dice=True) for id in (system_id, other_system) if id}
        self.names = cycle(NAMES)
        self.changes_the_roster = self.random.random() < 0.25
        self.played = BruteForce().then([f"system {system_id}"])
        self.trying: list[str] = []
        """These are the lines that are being played, for the message if a rule fails in them."""

    def write(self, pieces: int) -> BruteForce:
        """Returns the finished script, which ends by asking for every fact of every creature."""
        self._set_the_scene()
        for _ in range(pieces):
            if self.random.random() < 0.3:
                for write_line in self._sequence():
                    self._keep([write_line()])
            else:
                self._keep(self._piece(depth=0))
            if self.random.random() < 0.1:
                self._keep([f"chance-of {self._comparison()}"])
        return self.played.then_every_fact()

    def _set_the_scene(self) -> None:
        for _ in range(ATTEMPTS):
            if len(self._table().creatures) < 2:
                self._keep([self._add()])

    def _keep(self, lines: list[str]) -> None:
        self.trying = lines
        try:
            after = self.played.then(lines, self.plays)
        except Broken:
            raise
        except (Refused, TooManyOutcomes, ExpectationFailed):
            after = None
        self.trying = []
        if not after or len(after.tables) > MOST_TABLES or not all(table.creatures for table in after.tables):
            return
        if after.skipped == self.played.skipped or not lines[0].startswith(("add ", "option ")):
            self.played = after

    def _table(self) -> Table:
        return self.random.choice(list(self.played.tables)).table()

    def _someone(self) -> Creature:
        return self.random.choice(list(self._table().creatures.values()))

    def _add(self) -> str:
        random = self.random
        player = random.choice(list(self.players.values()))
        words = random.choice(player.opening(2)).split()[2:]
        if random.random() < 0.3:
            words = [word for word in words if not word.startswith("hp=")] + [f"hp=d2+{random.randint(2, 9)}"]
        count = ["count=2"] * (random.random() < 0.15)
        return " ".join(["add", next(self.names), f"system={player.system.id}", *words, *count])

    def _comparison(self) -> str:
        creature = self._someone()
        fact = self.random.choice(("hp", "hp", "hp", "conscious", "dead", "plight"))
        sign = self.random.choice(("<", ">=", "=") if fact == "hp" else ("=", "!="))
        value = facts_of(creature.system, creature.state)[fact].read(creature.state)
        return f"{creature.name} {fact}{sign}{spell(value)}"

    def _time(self) -> str:
        """Returns a command that moves the turn or the clock."""
        passing, days = f"pass {self.random.choice(SPANS)}", f"days {self.random.randint(1, 2)}"
        boundary = f"encounter {self.random.choice(('start', 'end'))}"
        return self.random.choice((passing, passing, passing, "next", "next", "next living", days, boundary))

    def _felling_hit(self, creature: Creature) -> str:
        """Returns a hit for about all that the creature has left, since most rules are about that point."""
        amount = max(0, creature.state.hp + self.random.choice((-3, -1, 0, 3)))
        return f"{_verb(creature, 'hit')} {creature.name} {self.random.choice(('d2+', ''))}{amount}"

    def _sequence(self) -> list[Callable[[], str]]:
        """Some faults show only when time follows certain commands, which chance alone would seldom put together."""
        random, table = self.random, self._table()
        creature = random.choice(list(table.creatures.values()))
        player, hit = self.players[creature.system_id], f"{_verb(creature, 'hit')} {creature.name}"
        several_hits = [lambda: self._felling_hit(creature), lambda: f"{hit} {random.choice(('1', '3', '6', 'd2'))}"]
        something_timed = [lambda: player.timed(creature, table), self._time, lambda: f"{hit} d2"]
        days = [lambda: f"{hit} d2+1", lambda: player.routine(creature, table), lambda: f"days {random.randint(1, 2)}"]
        rest = [lambda: self._felling_hit(creature), lambda: player.rest(self._group(table), creature, table)]
        starts = [several_hits, several_hits, something_timed, something_timed, days, rest]
        if concentrate := command_for(creature.system, "concentration"):
            bearer = self._someone()
            casting = [lambda: player.typed(concentrate, creature.name, creature, table)]
            casting += [lambda: player.timed(bearer, self._table()), lambda: player.timed(creature, self._table())]
            starts += [[*casting, lambda: f"{hit} d2", lambda: f"{_verb(bearer, 'hit')} {bearer.name} 4"]] * 2
        start = random.choice(starts)
        return [*start, *[self._time] * random.randint(1, 2)]

    def _pair(self, table: Table) -> list[str]:
        names = [each.name for each in table.creatures.values()]
        return self.random.sample(names, min(2, len(names)))

    def _group(self, table: Table) -> str:
        return self.random.choice((",".join(self._pair(table)), "all", "party", "foes"))

    def _any_command(self, table: Table) -> str:
        random = self.random
        creature = random.choice(list(table.creatures.values()))
        player, name, hit = self.players[creature.system_id], creature.name, _verb(creature, "hit")
        if random.random() < 0.4:
            return player.command(table)
        pair, group = self._pair(table), self._group(table)
        commands = [
            self._felling_hit(creature),
            f"{hit} {name} d2",
            f"{hit} {group} d3+{random.randint(0, 9)}",
            f"{hit} {','.join(pair)} d3+3 half={pair[0]}",
            f"{_verb(creature, 'healing')} {group} d2",
            f"turn {random.choice((name, group))}",
            self._time(),
            self._time(),
            self._time(),
            f"option round-seconds={random.choice((4, 5, 10))}",
            player.timed(creature, table),
            player.rest(group, creature, table),
            player.routine(creature, table),
            player.sheet_change(creature, table),
        ]
        if self.changes_the_roster:
            commands += [self._add(), f"remove {name}", f"set {name} {Arg(next(self.names), 'name')}"]
        return random.choice(commands)

    def _command(self) -> str:
        """The command must make sense, because a solver objects to a typo even in a block that never runs."""
        random, table = self.random, self._table()
        player = next(iter(self.players.values()))
        text = player.first_that_makes_sense(table, lambda: self._any_command(table))
        if random.random() < 0.08 and not text.startswith(("add ", "option ", "initiative ", "remove ")):
            text += f" rolls={random.choice((1, 2, 2, 15))}"
        if random.random() < 0.1 and "chance=" not in text and not text.startswith("action "):
            text += f" chance={random.choice((0, 35, 50))}%"
        return text

    def _piece(self, depth: int) -> list[str]:
        """Returns one line or one block."""
        random, kind = self.random, self.random.random()
        if kind < 0.3 and depth < 2:
            body = [line for _ in range(random.randint(1, 2)) for line in self._piece(depth + 1)]
            if kind < 0.2:
                return [f"if {self._comparison()}", *body, "end"]
            creature = self._someone()
            if kind < 0.25 or not command_for(creature.system, "hit"):
                return [f"repeat {random.randint(0, 3)}", *body, "end"]
            loop = f"while {creature.name} dead=no hp>{creature.state.hp - 2}"
            return [loop, *body, f"{_verb(creature, 'hit')} {creature.name} d2", "end"]
        if depth == 0 and kind < 0.39:
            crowded = len(self._table().creatures) > random.choice((2, 3))
            return [f"remove {self._someone().name}" if crowded else self._add()]
        if kind > 0.92:
            return [random.choice((f"expect {self._comparison()}", f"refused {self._command()}"))]
        return [self._command()]


def random_case(system_id: str, seed: int, pieces: int = 14, plays: int = 450, other_system: str = "") -> BruteForce:
    """Returns a random script together with its true odds."""
    return ScriptWriter(system_id, seed, plays, other_system).write(pieces)
