"""Random games that remember their commands, so that a failure can say how it came about."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bloodied.campaign.campaign import Campaign
from bloodied.campaign.entries import Entry
from bloodied.conformance.faults import reporting
from bloodied.conformance.random_fighter import Fighter
from bloodied.conformance.random_player import Player
from bloodied.engine.dice_sources import SeededDice
from bloodied.engine.reports import Report
from bloodied.errors import Broken, FileProblem, Refused
from bloodied.language.line import Line
from bloodied.language.run import play_line
from bloodied.table.table import Table

LENGTH = 40


class Step(NamedTuple):
    text: str
    before: Table
    after: Table
    reports: list[Report]


class Game:
    def __init__(self, system_id: str, seed: int) -> None:
        self.system_id, self.seed = system_id, seed
        self.player = (Fighter if seed % 2 else Player)(system_id, seed)
        self.commands: list[str] = []

    def steps(self) -> Iterator[Step]:
        """Plays a game as a script is played, so that no state goes through JSON, and gives each accepted command."""
        table, source, opening = self.player.empty, SeededDice(self.seed), self.player.opening()
        for entry in range(1, LENGTH + 1):
            text = opening.pop(0) if opening else self.player.command_or_timing(table)
            self.commands.append(text)
            try:
                play = play_line(table, Line.parse(text), source, entry)
            except Broken:
                raise
            except Refused:
                self.commands[-1] = f"refused {text}"
                continue
            yield Step(text, table, play.table, play.runner.reports)
            table = play.table

    def moves(self, campaign: Campaign) -> Iterator[str]:
        """Gives commands for a campaign as it then stands. Questions are sometimes left open for a while."""
        yield from self.player.opening()
        for _ in range(LENGTH):
            table, random = campaign.table(), self.player.random
            asking = [creature for creature in table.creatures.values() if creature.open_question]
            if asking and random.random() < 0.6:
                yield self.player.answer(random.choice(asking))
            elif table.scene.pending and random.random() < 0.6:
                yield random.choice(("resume", "resume auto", "abandon"))
            else:
                yield self.player.command(table)

    def attempt(self, campaign: Campaign, text: str) -> Entry | None:
        """Returns the command's entry, or None if it is refused."""
        self.commands.append(text)
        try:
            return campaign.do(text)
        except (Broken, FileProblem):
            raise
        except Refused:
            self.commands[-1] = f"refused {text}"
            return None


@contextmanager
def game_of(system_id: str, seed: int) -> Iterator[Game]:
    """Whatever goes wrong inside becomes an `AssertionError` that lists the commands so far."""
    game = Game(system_id, seed)
    with reporting(system_id, seed, lambda: game.commands):
        yield game
