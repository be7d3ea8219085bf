"""Everything that a game holds: creatures, options, the clock and whose turn it is."""

from .errors import Refused

OPTIONS = {
    "edition": "2014",
    "death-save-dc": "10",
    "failures-clear": "healing",
    "short-rest": "1h",
    "long-rest": "8h",
    "long-rests": "daily",
    "long-rest-hp": "all",
}


class Table:
    def __init__(self):
        self.options = dict(OPTIONS)
        self.everyone = []  # The removed too: the turn may last have been theirs.
        self.clock = 0
        self.open_turn = None  # Whose turn has begun and not ended.
        self.last_in_order = None  # Who `next` last reached.
        self.spells_cast = 0
        self.dice = None  # Those of the command under way.

    @property
    def edition(self):
        return int(self.options["edition"])

    @property
    def creatures(self):
        return [creature for creature in self.everyone if not creature.removed]

    def named(self, name):
        for creature in self.creatures:
            if creature.name == name:
                return creature
        raise Refused

    def targets(self, text, applies=lambda creature: True, dead_too=False):
        """Those whom a command reaches, in the order added. A group passes over whoever would refuse it."""

        def accepts(creature):
            return (dead_too or not creature.dead) and applies(creature)

        if text in ("party", "foes", "all"):
            members = [each for each in self.creatures if text == "all" or each.has("player") == (text == "party")]
            chosen = [each for each in members if accepts(each)]
            if not chosen:
                raise Refused
            return chosen
        chosen = [self.named(name) for name in text.split(",")]
        if not all(accepts(each) for each in chosen):
            raise Refused
        return [each for each in self.creatures if each in chosen]

    def facts(self):
        return {creature.name: creature.facts(self.edition) for creature in self.creatures}
