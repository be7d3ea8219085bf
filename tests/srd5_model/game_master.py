"""Chooses commands by looking at the model's table, so that most of them matter."""

from . import life, sheets
from .scenes import SCENES
from .words import listed

# No name begins like another, since the model knows nothing of prefixes.
NAMES = ["Ann", "Bo", "Cy", "Dov", "Eda", "Gil", "Hal"]
CONDITIONS = ["Incapacitated", "Paralyzed", "Petrified", "Petrified", "Stunned", "Unconscious", "Poisoned", "Prone"]
KNOWN_LABELS = ["Rage", "Aid", "Aid", '"Death Ward"', '"Chill Touch"']
OWN_LABELS = ["Boon", "Curse", "Glamour", "Shell"]
DURATIONS = ["1r", "1r", "2r", "3r", "10r", "6s", "15s", "1m", "10m", "1h", "2h", "8h", "1d"]
WAITS = ["1r", "1r", "2r", "3r", "5r", "3s", "10s", "1m", "10m", "59m", "1h", "2h", "4h", "8h", "1d"]


class GameMaster:
    def __init__(self, random):
        self.random = random
        self.table = None
        self.scene = iter(())
        # Each game has its own leanings, so that some go deep into one rule.
        self.leanings = {move: random.choice([0.3, 1, 1, 3]) for move in self.weights([])}

    def weights(self, creatures):
        living = [each for each in creatures if not each.dead]

        def anyone(test):
            return any(test(each) for each in living)

        dying = anyone(lambda each: each.status == "dying")
        return {
            self.begin_scene: 9 if living else 0,
            self.damage: 24,
            self.fall: 1.5,
            self.heal: 5 if anyone(lambda each: each.hp == 0) else 3,
            self.temp: 2,
            self.kill: 0.4,
            self.revive: 0.1 + 25 * (len(creatures) - len(living)) / max(len(living), 0.3),
            self.aid: 5 if dying or anyone(lambda each: each.knocked_out) else 0.2,
            self.turn: 16 if dying or anyone(lambda each: each.status == "down") else 5,
            self.next: 9,
            self.initiative: 1,
            self.encounter: 0.8,
            self.wait: 9 if anyone(lambda each: each.stable) else 4,
            self.rest: 6,
            self.spend: 20 if anyone(lambda each: each.may_spend and each.dice_left) else 0.3,
            self.effect: 10,
            self.known_effect: 4,
            self.rage: 9 if anyone(self.could_rage) else 0,
            self.condition: 3,
            self.dispel: 2 if anyone(lambda each: each.effects) else 0.2,
            self.concentrate: 3 if anyone(lambda each: each.spell) else 8,
            self.drain: 1,
            self.restore: 1.5 if anyone(lambda each: each.drained) else 0.1,
            self.exhaust: 2.5,
            self.level_up: 1.5,
            self.remove: 0.4 if len(creatures) > 2 else 0,
            self.add: 0.5 if len(creatures) < 5 else 0,
            self.option: 0.3,
        }

    def opening(self, edition):
        commands = [f"option edition={edition}"] if edition == 2024 or self.chance(0.5) else []
        for name in sheets.OPTIONS:
            if self.chance(0.6 if name == "failures-clear" else 0.3):
                commands.append(sheets.option(self.random, name))
        names = NAMES[: self.random.randint(2, 5)]
        commands += [sheets.creature(self.random, name) for name in names]
        if self.chance(0.6):
            commands.append("encounter start")
            commands += [f"initiative {name} {self.random.randint(8, 14)}" for name in names if self.chance(0.8)]
        return commands

    def command(self, table):
        self.table = table
        if command := next(self.scene, None):
            return command.strip()
        weights = self.weights(table.creatures)
        [move] = self.random.choices(list(weights), [weight * self.leanings[move] for move, weight in weights.items()])
        return " ".join(word for word in move() if word)

    def begin_scene(self):
        self.scene = self.random.choice(SCENES)(self)
        return [self.command(self.table)]

    def chance(self, probability):
        return self.random.random() < probability

    def maybe(self, probability, word):
        return word if self.chance(probability) else ""

    def one_of(self, *choices):
        return self.random.choice(choices)

    def pick(self, suits=lambda creature: True):
        """Mostly a living creature that suits, and now and then anyone, to try the refusals."""
        living = [each for each in self.table.creatures if not each.dead]
        suitable = [each for each in living if suits(each)] or living
        return self.random.choice(suitable if suitable and self.chance(0.94) else self.table.creatures)

    def target(self, creature, several=0.15):
        """That creature's name, or a list or a group in its place."""
        if not self.chance(several):
            return creature.name.title()
        if self.chance(0.5):
            return self.one_of("party", "foes", "all", "all")
        names = [each.name.title() for each in self.table.creatures if each is creature or self.chance(0.5)]
        self.random.shuffle(names)
        return ",".join(names)

    def amount(self):
        if self.chance(0.25):
            return self.one_of("d8", "1d4", "2d6+3", "1d8+1d6-1", "1d4-2", "3d6")
        return str(self.one_of(self.random.randint(0, 5), self.random.randint(1, 15)))

    def telling_amount(self, creature):
        """An amount at, or one away from, the edge of some rule."""
        facts = creature.facts(self.table.edition)
        buffer = facts["ward"] + facts["temp"] + facts["form"]
        to_zero = buffer + creature.hp
        edges = [to_zero, to_zero, to_zero + self.random.randint(1, 6), to_zero + facts["max-hp"], buffer or 2]
        if creature.hp == 0:
            edges = [buffer + 2, buffer + 2, buffer + 2, buffer + facts["max-hp"]]
        if creature.spell:
            edges += [edge for edge in (21, 23, 40, 61, 66) if edge < to_zero] * 2
        edges += [int(edge) for key in ("threshold", "relentless") if (edge := creature.sheet.get(key, "")).isdigit()]
        return str(max(self.random.choice(edges) + self.one_of(-1, 0, 0, 1), 0))

    def type_against(self, creature):
        fields = ("absorb", "resist", "immune", "vulnerable", "regeneration-stopped-by")
        kinds = [entry.split("/")[0] for field in fields for entry in listed(creature.sheet.get(field))]
        kinds += ["poison"] * 3 if creature.labelled("petrified") else []
        kinds = [kind for kind in kinds if kind != "all"]
        return self.random.choice(kinds) if kinds and self.chance(0.4) else sheets.damage_type(self.random)

    def damage(self):
        guarded = self.chance(0.5)
        creature = self.pick(lambda each: each.spell or each.effects or each.stable or not guarded)
        target = self.target(creature, 0.2)
        amounts = [self.telling_amount(creature) if self.chance(0.55) else self.amount()]
        amounts += [self.amount() for _ in range(self.one_of(0, 0, 0, 0, 1, 1, 2))]
        parts = " + ".join(f"{amount} {self.type_against(creature)}" for amount in amounts)
        halved = f"half={creature.name.title()}" if "," in target else "half"
        return [
            "damage",
            target,
            amounts[0] if len(amounts) == 1 and self.chance(0.2) else parts,
            self.maybe(0.4 if "," in target else 0.08, halved),
            self.maybe(0.2, "tags=" + self.one_of("silver", "magical", "adamantine", "adamantine,silver")),
            self.maybe(0.12, "critical"),
            self.maybe(0.15, "knock-out"),
            self.maybe(0.08, "drain"),
        ]

    def fall(self):
        return ["fall", self.target(self.pick(), 0), f"{self.one_of(5, 10, 10, 19, 20, 35, 60, 200, 250)}ft"]

    def heal(self):
        hurt = self.pick(lambda each: each.hp < each.max_hp(self.table.edition) or each.form)
        return ["heal", self.target(hurt), self.one_of(self.amount(), self.amount(), "40")]

    def temp(self):
        creature = self.pick(lambda each: each.temp or each.hp == 0 or self.chance(0.5))
        return [
            "temp",
            self.target(creature),
            self.maybe(0.3 * bool(creature.temp), str(creature.temp)) or self.amount(),
        ]

    def kill(self):
        return ["kill", self.target(self.pick(), 0.05)]

    def revive(self):
        creature = self.random.choice([each for each in self.table.creatures if each.dead] or self.table.creatures)
        return ["revive", self.target(creature), self.maybe(0.8, f"hp={self.one_of(2, 5, 12, 30, 200)}")]

    def aid(self):
        creature = self.pick(lambda each: each.status == "dying" or each.knocked_out)
        return ["aid", self.target(creature), self.first_aid()]

    def first_aid(self):
        bonus = f"bonus={self.one_of(-11, -10, 0, 2, 5, 8, 9)}"
        return self.one_of(bonus, bonus, f"total={self.one_of(9, 10, 17)}", "kit")

    def turn(self):
        creature = self.pick(lambda each: each.status in ("dying", "down") or (each.effects and self.chance(0.3)))
        return ["turn", self.target(creature)]

    def next(self):
        return ["next"]

    def initiative(self):
        living = [each for each in self.table.creatures if not each.dead]
        if not living:
            return self.revive()
        return ["initiative", self.random.choice(living).name.title(), str(self.random.randint(8, 14))]

    def encounter(self):
        return ["encounter", self.one_of("start", "end")]

    def wait(self):
        return ["pass", self.random.choice(WAITS)]

    def rest(self):
        kind = self.one_of("short", "short", "long")
        spends = 0.3 if kind == "short" or self.table.options["long-rest-hp"] == "none" else 0.03
        creature = self.pick(lambda each: each.hp > 0 or self.chance(0.4))
        return ["rest", self.target(creature, 0.5), kind, self.maybe(spends, f"spend={self.one_of(1, 1, 2, 3)}")]

    def spend(self):
        creature = self.pick(lambda each: each.may_spend and each.dice_left)
        die = self.random.choice([*creature.dice_left, 8])
        count = self.maybe(0.4, str(self.one_of(1, 2, 2, 3)))
        return ["spend", self.target(creature), count, self.maybe(0.3, f"die=d{die}")]

    def lasting(self, timed):
        """How long an effect or a condition lasts, and whose concentration it hangs on."""
        duration = f"for={self.random.choice(DURATIONS)}"
        if self.chance(0.15):
            duration = f"until={self.one_of('start', 'end')}:{self.pick().name.title()}"
        caster = self.pick(lambda each: each.spell)
        return [self.maybe(timed, duration), self.maybe(0.5 if caster.spell else 0.02, f"by={caster.name.title()}")]

    def effect(self):
        random = self.random
        keys = {
            "resist": f"resist={sheets.defences(random)}",
            "immune": f"immune={sheets.defences(random)}",
            "vulnerable": f"vulnerable={sheets.defences(random)}",
            "max-hp": f"max-hp={self.one_of('+3', '+5', '+12', '-2', '-5', '-10')}",
            "temp": f"temp={random.randint(1, 9)}",
            "ward": f"ward={random.randint(1, 12)}",
            "form": f"form={random.randint(1, 20)}",
            "ongoing": f"ongoing={self.one_of('1', '3', '8', '1d4', '2d6')}:{sheets.damage_type(random)}",
            "regeneration": f"regeneration={random.randint(1, 6)}",
            "death-ward": "death-ward",
            "no-healing": "no-healing",
            "save-advantage": "save-advantage",
        }
        chosen = random.choices([*keys, "max-hp", "temp", "ward", "form", "ongoing"], k=self.one_of(1, 1, 2, 3))
        if "form" in chosen or "no-healing" in chosen:
            # The rules give no order to the keys of one effect, and here it would matter.
            chosen = [key for key in chosen if key != "max-hp"]
        return [
            "effect",
            self.target(self.pick()),
            random.choice(CONDITIONS if self.chance(0.06) else OWN_LABELS),
            *(keys[key] for key in dict.fromkeys(chosen)),
            self.maybe(0.15, "while-conscious"),
            *self.lasting(0.9 if "ongoing" in chosen else 0.6),
        ]

    def known_effect(self):
        label = self.random.choice([*KNOWN_LABELS, self.random.choice(CONDITIONS[:6])])
        given = {"Rage": "resist=fire", "Aid": "max-hp=+10"}.get(label, "temp=4")
        return ["effect", self.target(self.pick()), label, self.maybe(0.15, given), *self.lasting(0.25)]

    def could_rage(self, creature):
        return creature.has("relentless-rage") and creature.status == "ok" and not creature.labelled("rage")

    def rage(self):
        return ["effect", self.target(self.pick(self.could_rage), 0), "Rage", self.maybe(0.3, "for=2d")]

    def condition(self):
        return ["condition", self.target(self.pick()), self.random.choice(CONDITIONS), *self.lasting(0.75)]

    def dispel(self):
        creature = self.pick(lambda each: each.effects)
        label = self.random.choice([effect.label for effect in creature.effects] or ["boon"]).title()
        if label in CONDITIONS and self.chance(0.8):
            return ["condition", self.target(creature), label, "off"]
        return ["dispel", self.target(creature), f'"{label}"']

    def concentrate(self):
        creature = self.pick(lambda each: life.may_concentrate(each) or self.chance(0.1))
        label = self.maybe(0.4 if creature.spell else 0.02, "off") or self.one_of("Bless", "Haste")
        return ["concentrate", self.target(creature), label]

    def drain(self):
        return ["drain", self.target(self.pick()), str(self.one_of(1, 2, 5, 9, 30))]

    def restore(self):
        return ["restore", self.target(self.pick(lambda each: each.drained)), "drain"]

    def exhaust(self):
        return ["exhaust", self.target(self.pick()), self.one_of("", "", "1", "2", "3", "3", "4")]

    def level_up(self):
        creature = self.pick()
        die = self.maybe(0.3 if creature.all_dice else 0.8, f"die=d{self.one_of(6, 8, 10, 12)}")
        return ["level-up", self.target(creature), die, self.maybe(0.4, "average")]

    def remove(self):
        awaited = [effect.until[1] for each in self.table.creatures for effect in each.effects if effect.until]
        creature = self.pick(lambda each: each.spell)
        # What becomes of an `until=` on one who leaves is the table's rule, not this system's.
        return self.next() if creature in awaited else ["remove", self.target(creature, 0)]

    def add(self):
        unused = NAMES[len(self.table.everyone) :]
        return [sheets.creature(self.random, unused[0])] if unused else self.next()

    def option(self):
        return [sheets.option(self.random, self.random.choice(list(sheets.OPTIONS)))]
