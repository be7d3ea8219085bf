"""Writes random scripts with actions, counters, prepared encounters and fights that the brute force can finish."""

from collections.abc import Callable

from bloodied.conformance.random_fighter import Fighter
from bloodied.conformance.random_scripts import ScriptWriter
from bloodied.table.table import Table


class FightWriter(ScriptWriter):
    player = Fighter

    def _set_the_scene(self) -> None:
        """Both sides get a blow that always lands, since a fight with d20s on both has too many outcomes."""
        super()._set_the_scene()
        first, *others = (each.name for each in self._table().creatures.values())
        for line in f"set {first} player=yes", f"set {','.join(others)} player=no", "set all ac=12":
            self._keep([line])
        for creature in self._table().creatures.values():
            amount = max(0, self._someone().state.hp // self.random.randint(1, 3) - 1)
            self._keep([f"action {creature.name} Blow {self.random.choice(('d2+', ''))}{amount}"])
            self._keep([f"initiative {creature.name} {self.random.randint(9, 11)}"])

    def _fight(self) -> str:
        return self.random.choice(("fight rounds=0", "fight rounds=1", "fight rounds=1", "fight rounds=2"))

    def _comparison(self) -> str:
        random = self.random
        if random.random() < 0.7:
            return super()._comparison()
        fact = f"table {random.choice(('party-up', 'foes-up', 'foes-dead', 'round'))}={random.randint(0, 1)}"
        return f"{fact} or {super()._comparison()}" if random.random() < 0.3 else fact

    def _sequence(self) -> list[Callable[[], str]]:
        random, one, other = self.random, self._someone(), self._someone()
        fighter = self.players[one.system_id]
        assert isinstance(fighter, Fighter)

        def attack() -> str:
            actions = self._table().creatures.get(one.id, one).stats.actions
            return f"attack {one.name} {other.name} {actions[-1].label if actions else ''}".strip()

        arming, refill = lambda: fighter.action(one.name, other), random.choice(("turn", "day"))
        counting = [lambda: f"counter {one.name} Ki 1 refill={refill}", lambda: f"use {one.name} Ki chance=50%"]
        joining = [lambda: f"{self._add()} in=Crypt", lambda: "action all Blow d2 in=Crypt"]
        return random.choice(
            (
                [arming, attack, self._time, attack],
                [arming, self._fight],
                [
                    lambda: f"set {one.name} aim={random.choice(('random', 'merciless', 'weakest', 'none'))}",
                    self._fight,
                ],
                [*counting, self._time, counting[1]],
                [*joining, lambda: "encounter start Crypt", self._fight],
            )
        )

    def _any_command(self, table: Table) -> str:
        kind = self.random.random()
        if kind < 0.25:
            return self._fight()
        return (
            self.random.choice(list(self.players.values())).command(table)
            if kind < 0.6
            else super()._any_command(table)
        )
