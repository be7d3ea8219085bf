"""A random player that also arms its creatures, attacks with them, and rolls their initiatives."""

from bloodied.conformance.random_player import Player
from bloodied.engine.creature import Creature
from bloodied.language.line import Arg
from bloodied.table.table import Table

LABELS = ("Claw", "Blast", "Salve")


class Fighter(Player):
    def command(self, table: Table) -> str:
        if self.random.random() < 0.4:
            return super().command(table)
        return self.first_that_makes_sense(table, lambda: self.combat(table))

    def combat(self, table: Table) -> str:
        """Returns a command about actions, counters or turns. It may make no sense at this table."""
        random, creatures = self.random, list(table.creatures.values())
        one, other = random.choice(creatures), random.choice(creatures)
        name, target = Arg(one.name), random.choice((Arg(other.name), Arg(other.name), "all", "party"))
        if other.stats.ac is None and random.random() < 0.6:
            return self.defences("all")
        if not one.stats.actions:
            return self.action(str(random.choice((name, "all"))), other)
        if random.random() < 0.5:
            label = random.choice(("", *(each.label for each in one.stats.actions)))
            return f"attack {name} {target} {label} {random.choice(('', '', '', 'advantage', 'disadvantage'))}".strip()
        use = f"use {name} Ki {random.randint(1, 2)}"
        return random.choice(
            (
                self.action(str(name), other),
                self.action(str(name), other),
                f"action {name} {random.choice(LABELS)} off",
                self.defences(str(target)),
                use if one.stats.counters else f"counter {name} Ki 2 refill={random.choice(('turn', 'day'))}",
                use if one.stats.counters else f"counter {name} Ki 3",
                f"turn {name}",
                f"initiative {target} {random.choice(('roll', 'roll together', f'before={name}', f'after={name}'))}",
            )
        )

    def defences(self, target: str) -> str:
        random = self.random
        bonuses = f"save-bonus=dex:{random.randint(-1, 5)} initiative-bonus={random.randint(-1, 3)}"
        return f"set {target} ac={random.randint(8, 16)} {bonuses * (random.random() < 0.7)}".strip()

    def action(self, target: str, victim: Creature) -> str:
        """Returns a command that gives an action. Only one that rolls to hit is ever a usual attack.

        Any other rolls its amount at once, so a second in one command would be rolled ahead of an owed save.
        """
        random, label = self.random, self.random.choice(LABELS)
        limit = random.choice(("uses=1", "uses=2", "recharge=5", "recharge=3", "times=0"))
        amount = self._hit(victim)
        if label == "Salve":
            return f"action {target} {label} {self._amount()} heals {limit} {random.choice(('quick', ''))}".strip()
        if label == "Blast":
            save = random.choice(("save=dex:13 half", "save=dex:11", "save=con:14 half", ""))
            return f"action {target} {label} {amount} {limit} targets={random.randint(1, 2)} {save}".strip()
        roll = f"to-hit={random.randint(0, 9)}" if self.small_dice or random.random() < 0.8 else "chance=60%"
        return f"action {target} {label} {amount} {roll} {random.choice(('', '', 'times=2', limit))}".strip()
