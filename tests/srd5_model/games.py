"""Seeded games, as scripts that hold the model's dice and expect the model's facts."""

import copy
import random

from .commands import play
from .dice import Dice
from .errors import Refused, TooLong
from .game_master import GameMaster
from .table import Table
from .words import read


class Recording:
    """A game so far. A move is a command and the seed of its dice, so that it can be replayed without the others."""

    def __init__(self):
        self.table = Table()
        self.moves = []
        self.lines = ["system srd5"]

    def play(self, command, seed):
        before = self.table.facts()
        spare = copy.deepcopy(self.table) if command.startswith(("pass", "rest ")) else None
        dice = Dice(seed)
        try:
            play(self.table, command, dice)
            line = command
        except Refused:
            line = f"refused {command}"
        except TooLong:
            self.table = spare
            return
        finally:
            self.table.dice = None
        self.moves.append((command, seed))
        self.lines.append(f"{line} rolls={','.join(map(str, dice.faces))}" if dice.faces else line)
        # A creature that was named is checked even if nothing changed, since bloodied may have changed it.
        named = read(command).target.split(",")
        for name, facts in self.table.facts().items():
            if name in named or facts != before.get(name):
                self.lines.append(expectation(name, facts))

    def script(self):
        return "\n".join(self.lines + [expectation(name, facts) for name, facts in self.table.facts().items()])


def expectation(name, facts):
    return f"  expect {name.title()} " + " ".join(f"{fact}={value}" for fact, value in facts.items())


def record(seed, edition):
    source = random.Random(f"{edition}/{seed}")
    master = GameMaster(source)
    recording = Recording()
    for command in master.opening(edition):
        recording.play(command, 0)
    length = len(recording.moves) + source.randint(30, 60)
    while len(recording.moves) < length:
        recording.play(master.command(recording.table), source.getrandbits(32))
    return recording


def game(seed, edition):
    """A script for `run_script(text, strict=True)`."""
    return record(seed, edition).script()


def script_of(moves):
    recording = Recording()
    for move in moves:
        recording.play(*move)
    return recording.script()
