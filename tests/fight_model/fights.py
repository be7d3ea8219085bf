"""Makes up small fights from a seed."""

from random import Random
from typing import NamedTuple

from bloodied import Refused

from .referee import Referee, is_up

PARTY, FOES = ("Ann", "Bo", "Cy"), ("Orc", "Imp", "Elk")
ENCOUNTER = "Crypt"
RESTS = {"srd5": "rest party short", "mortal-wounds": "rest party short", "death-saves": "rest party 1h"}


class Fight(NamedTuple):
    lines: list[str]
    """These set the table. Every face is given, so they always set the same one."""

    @property
    def script(self):
        return "\n".join(self.lines)


class Maker:
    """In a `tiny` fight nearly every die is small, so that each face of each can be played."""

    def __init__(self, seed, systems, tiny):
        self.random = Random(f"fight {seed}")
        self.systems, self.tiny = systems, tiny
        self.referee = Referee([], seed)
        self.lines = []
        self.system_of = {}

    def one_of(self, *choices):
        return self.random.choice(choices)

    def odds(self, chance):
        return self.random.random() < chance

    def some(self, chance, *choices):
        return " ".join(each for each in choices if self.odds(chance))

    def write(self, *words):
        self.lines.append(self.referee.play(" ".join(" ".join(words).split())))

    def attempt(self, *words):
        """Writes a line unless the rules refuse it, as they do an attack by the fallen, or it needs a decision."""
        try:
            questions = self.referee.campaign.do(" ".join(words), dry_run=True).questions
        except Refused:
            return
        if not questions:
            self.write(*words)

    def sheet(self, system, hp):
        match system:
            case "srd5":
                kind = self.one_of(
                    "",
                    "",
                    "regeneration=2 regenerates-at-zero regeneration-stopped-by=fire",
                    "regeneration=1",
                    "undead-fortitude con-mod=3",
                    "relentless=yes",
                    "relentless-rage",
                    "death-saves=yes lucky",
                )
                return f"hp={hp} {kind} " + self.some(0.12, "evasion", "resist=fire", "vulnerable=slashing")
            case "mortal-wounds":
                scores = self.one_of("con=3 spirit=2", "con=4 spirit=4", "con=10 spirit=12")
                healing = self.one_of("", "", "", "fast-healing=1", "regeneration=2 weakness=fire")
                return f"hp={hp} {scores} {healing} " + self.some(0.2, "dr=natural:2", "mortal-limit=1")
            case "death-saves":
                threshold = "wound-threshold=99" if self.tiny or self.odds(0.7) else ""
                points = self.one_of("", "", "might=1", "might=1 spend-points=always")
                return f"hp={hp} {threshold} {points} " + self.some(0.25, "armor=2", "death-saves=1")
            case "negative-hp":
                return f"hp={hp} int=10 wis={self.one_of(3, 10, 16)}"
            case "body-parts":
                return f"hp={self.one_of(hp, hp, hp if self.tiny else 10)} " + self.some(0.15, "protection=1")
        return f"hp={hp} grit={self.one_of(0, 5)}"

    def amount(self):
        return self.one_of("2", "3", "4", "d2", "d2+2") if self.tiny else self.one_of("3", "5", "d4+1", "d6", "2d3")

    def attack(self):
        to_hit, save = f"to-hit={self.one_of(2, 5, 9)}", f"save={self.one_of('dex', 'con')}:{self.one_of(9, 14)}"
        manner = self.one_of("", to_hit, to_hit, f"chance={self.one_of(40, 75)}%", save, f"{save} half")
        if self.tiny and self.odds(0.85):
            manner = ""
        typed = set(self.systems) <= {"srd5", "mortal-wounds", "death-saves"}
        kind = self.one_of("", "slashing", "fire") if typed else ""
        return f"{self.amount()} {kind} {manner} " + self.some(0.25, "targets=2")

    def limit(self):
        return self.one_of("uses=1", "uses=2", "recharge=5", "recharge=3")

    def add(self, name, player=False, prepared=False):
        system = self.system_of[name] = self.one_of(*self.systems)
        where = f"in={ENCOUNTER}" if prepared else ""
        hp = self.one_of("d2+2", "d4+1", "4") if prepared else self.random.randint(2, 6 if self.tiny else 9)
        aim = self.one_of(*[""] * 6, "aim=weakest", "aim=random", "aim=merciless", "aim=merciless", "aim=none")
        self.write(
            f"add {name} system={system} {self.sheet(system, hp)} ac={self.one_of(8, 12, 15)} dice=auto {aim} {where}",
            "player" if player else self.some(0.1, "minion"),
            self.some(0.3, f"initiative-bonus={self.one_of(-3, 2)}", "save-bonus=dex:4,con:-1"),
            self.some(0.3 * prepared, "count=2"),
        )
        actions = [f"Blow {self.attack()} {self.some(0.25, 'times=2')}"]
        for label, chance in ("Jab", 0.2), ("Blast", 0.35), ("Bolt", 0.12):
            if self.odds(chance):
                limit = "" if label == "Jab" else self.limit()
                actions.append(f"{label} {self.attack()} {limit} {self.one_of('', '', '', 'times=0', 'times=2')}")
        for label, chance in ("Cure", 0.35), ("Salve", 0.1):
            if self.odds(chance):
                extras = self.some(0.45, "quick", "targets=2") + " " + self.some(0.1, "times=0")
                actions.append(f"{label} {self.amount()} heals {self.one_of('', self.limit(), 'uses=1')} {extras}")
        self.random.shuffle(actions)
        for action in actions:
            self.write(f"action {name} {action} {where}")

    def names(self, markers=False):
        table = self.referee.campaign.view()
        return [card.name for card in (*table.creatures, *(table.markers if markers else ()))]

    def give_initiative(self, name):
        others = [each for each in self.names(markers=True) if each != name]
        if self.odds(0.9 if self.tiny else 0.8):
            self.write(f"initiative {name} {self.one_of(5, 10, 10, 10, 15)}")
        if self.odds(0.15):
            self.attempt(f"initiative {name} {self.one_of('before', 'after')}={self.one_of(*others)}")

    def duration(self):
        anchor = self.one_of(*self.names(markers=True))
        return self.one_of("for=1r", "for=1r", "for=2r", "for=10s", f"until=start:{anchor}", f"until=end:{anchor}")

    def complicate(self):
        name, other = self.one_of(*self.names()), self.one_of(*self.names())
        choices = [
            [f"damage {name} {self.random.randint(1, 7)}"],
            [f"condition {name} {self.one_of('Stunned', 'Paralyzed', 'Unconscious', 'Prone')} {self.duration()}"],
            [f"attack {name} {other} {self.one_of('Blast', 'Cure', 'Blow')}"],
        ]
        if self.system_of[name] == "srd5":
            keys = ("resist=all", "temp=3", "max-hp=+3", "ongoing=2:fire", "death-ward", "no-healing", "form=3")
            spell = f"effect {name} Spell {self.one_of(*keys)}"
            choices += [
                [f"effect {name} Rage {self.one_of('', self.duration())}"],
                [f"{spell} {self.duration()}"],
                [f"concentrate {name} Hold", f"condition {other} Paralyzed by={name}"],
                [f"concentrate {other} Spell", f"{spell} by={other} for=10r"],
                [f"exhaust {name} 3"],
            ]
        if self.system_of[name] == "mortal-wounds":
            spell = f"effect {name} Spell {self.one_of('temp=3', 'continuous=1', 'con=+2', 'fast-healing=2')}"
            choices += [[f"{spell} {self.duration()}"]] * 2
        for line in self.one_of(*choices):
            self.attempt(line)

    def get_under_way(self):
        for _ in range(self.random.randint(1, 6)):
            self.write("next")
        if self.odds(0.3):
            self.add("Yak", player=self.odds(0.4))
            self.give_initiative("Yak")
        if self.odds(0.3):
            self.give_initiative(self.one_of(*self.names()))
        if self.odds(0.15):
            self.write(f"turn {self.one_of(*self.names())}")
        if self.odds(0.3):
            self.complicate()
        if self.odds(0.25) and len(self.names()) > 2:
            self.write(f"remove {self.referee.campaign.view().turn}")

    def make(self, prepared):
        if "srd5" in self.systems and self.odds(0.3):
            self.write("system srd5")
            self.write("option edition=2024")
        sizes = (1, 1, 2, 2) if self.tiny else (1, 2, 2, 2, 3)
        cast = [*PARTY[: self.one_of(*sizes)], *FOES[: self.one_of(*sizes)]]
        self.random.shuffle(cast)
        for name in cast:
            self.add(name, player=name in PARTY)
        if self.odds(0.25):
            self.write("marker Lair", self.some(0.85, f"initiative={self.one_of(1, 10, 20)}"))
        if prepared:
            for name in ("Rat", "Wolf")[: self.one_of(1, 1, 2)]:
                self.add(name, prepared=True)
        for name in cast:
            self.give_initiative(name)
        for _ in range(self.one_of(0, 1, 2, 3)):
            self.complicate()
        if self.odds(0.5):
            self.get_under_way()
        return Fight(self.lines)


def both_sides_attack(referee):
    return {card.player for card in referee.creatures() if is_up(card) and card.stats.aim != "none"} == {True, False}


def random_fight(seed, systems, *, tiny=False, prepared=False, armed=False):
    """A table at which both sides still have someone up. If `armed`, neither has only bystanders up."""
    for attempt in range(100):
        maker = Maker(100 * seed + attempt, systems, tiny)
        with maker.referee as referee:
            fight = maker.make(prepared)
            sound = not referee.is_over() and (not armed or both_sides_attack(referee))
            if sound and prepared:
                referee.meet(ENCOUNTER)
                sound = not referee.is_over() and (not armed or both_sides_attack(referee))
            if sound:
                return fight
    raise AssertionError("Every fight was over before it began.")


def random_sequel(seed, systems):
    """Lines that begin with a fight and go on after it. The rules may refuse some of them."""
    random = Random(f"sequel {seed}")
    sequels = [
        ["fight rounds=1"],
        ["fight rounds=0", "next"],
        ["next", "next"],
        ["remove dead", "next"],
        ["remove dead", "fight rounds=1"],
        ["encounter end clear", "next"],
        ["encounter end", "pass 2r"],
        ["encounter start", "fight rounds=1"],
        ["encounter start", "initiative all roll together", "fight rounds=1"],
        ["heal all 3", "fight rounds=1"],
        ["damage foes d2+1", "fight rounds=1"],
        ["initiative all roll together", "next"],
        ["initiative all roll", "next"],
        ["initiative party 30", "fight rounds=0"],
        ["pass 1r", "fight rounds=1"],
        ["damage party 40", "days 1"],
        ["encounter end clear", "heal party 20", "days 1"],
    ]
    if len(systems) == 1 and systems[0] in RESTS:
        sequels += [["encounter end clear", RESTS[systems[0]]], ["revive foes", "fight rounds=1"]]
    return [f"fight rounds={random.choice((0, 1, 1, 2))}", *random.choice(sequels)]
