"""Random games with mistakes in them, and the same games entered right. Nothing here knows how a replay works.

A game is a list of steps, each of which says what happened: who was meant, whose turn it became, and which rolls were
still owed. The game entered right plays those steps on a fresh campaign, with no correction:

- It spells out every group as a list, less those who are gone or whose rules refuse.
- It gives a creature the turn by raising its initiative for one `next`.
- No command takes a turn away, so a creature that gets none in a round is given one that does nothing.
- It leaves open the questions that were open at that step, and answers all others at once.

A correction is not tried if these cannot express it, or if the manual leaves its outcome open.
"""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from unittest.mock import patch

from bloodied import Campaign, Refused
from bloodied.conformance.games import game_of
from bloodied.conformance.random_player import Player
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.runner import Endless

SEEDS = int(os.environ.get("BLOODIED_SEEDS", "5"))
"""Games for each system. For a longer search, run the tests with BLOODIED_SEEDS=500."""

SPELLS = ("effect {} Shield resist=all", "effect {} Aid", "condition {} Paralyzed", "effect {} Fire ongoing=3 for=2r")
RESTS = {
    "death-saves": ("sleep {} 8h", "rest {} 2h"),
    "mortal-wounds": ("rest {} long", "rest {} short"),
    "srd5": ("rest {} long", "rest {} short"),
}
OVERKILL = {"mortal-wounds": 3, "negative-hp": 5}
"""How far under 0 a creature must be to owe a roll."""
FIGHT_WEIGHTS = {"attack": 14, "action": 2, "ac": 2, "use": 3, "rolled": 2, "beside": 2, "marker": 0.7}
FIGHT_WEIGHTS |= {"prepare": 2, "arm": 1, "bring": 2, "sweep": 1.5, "clear": 0.5}
COUNTER = "counter {} Ki 2 refill=turn"
CONDITIONS = ("Dazed", "Marked")
NAMES = ("Goblin", "Orc", "Imp", "Kobold", "Wolf", "Rat", "Troll", "Ghoul", "Newt", "Yeti", "Viper", "Lich", "Mule")
FIGHTING = ("in=", "join", "clear", "before=", "after=", "{} roll", "ac=")
"""Words that make a command a feature of its own."""


def labels(card):
    """The first word of each condition and effect on the card."""
    return {tag.text.split()[0].rstrip(":") for tag in card.view.tags}


def lines_with(word, entry):
    return "\n".join(line for line in str(entry).splitlines() if word in line.lower())


class Incomparable(Exception):
    """The game cannot be entered right with ordinary commands, or would take too long."""


class TooLong(Exception):
    """The corrected game owes too many rolls to go on with, or one that nobody is left to make."""


@dataclass(frozen=True)
class Step:
    """A creature is known by the label of the step that added it, and its place among those added."""

    label: int
    text: str
    """In it, {} stands for the targets and {anchor} for the creature of an `until=`, or for the attacker."""
    targets: tuple = ()
    group: str = ""
    anchor: tuple = ()
    turns: tuple = ()
    """For a `next`, each creature that it came to, with the round. It went past all but the last as dead."""
    owed: dict = field(default_factory=dict)
    """Each creature's question that was open when the step was entered."""
    answered: frozenset = frozenset()
    struck: bool = False

    @property
    def verb(self):
        return self.text.split()[0]

    @property
    def rests(self):
        return self.verb in ("rest", "sleep")


def face(sides, *purpose):
    return Random(repr(purpose)).randint(1, sides)


def names_added(step):
    name, count = step.text.split()[1], re.search(r" count=(\d+)", step.text)
    return [f"{name}{at + 1}" for at in range(int(count[1]))] if count else [name]


def fits(card, group):
    return not card.is_marker and {"all": True, "party": card.player, "foes": not card.player}.get(
        group, f"{card.name.rstrip('0123456789').lower()}s" == group and card.name[-1].isdigit()
    )


def standing(campaign):
    """All that the table shows, but for the ids, which come from entry numbers."""
    view = campaign.view()
    shown = {"round": view.round, "turn": view.turn, "clock": view.clock, "encounter": view.encounter}
    shown["order added"] = [card.name for card in view.creatures]
    shown["turn order"] = [card.name for card in view.turn_order]
    for card in view.cards:
        for part in "facts", "view", "sheet", "initiative", "settings", "upcoming":
            shown[f"{card.name}'s {part}"] = getattr(card, part)
        shown[f"{card.name}'s endings"] = view.endings(card)
    table = campaign.table()
    for each in table.creatures.values():
        shown[f"{each.name}'s stat block"], shown[f"what {each.name} has used"] = each.stats, each.used
    shown["prepared"] = {key: [(it.name, it.stats) for it in each.creatures] for key, each in table.prepared.items()}
    return shown


class Sitting:
    """A campaign in which each answer depends only on the step, the creature, the purpose and the count."""

    def __init__(self, system, seed, decisions):
        self.campaign, self.seed, self.decisions = Campaign(system, seed=seed), seed, decisions
        self.view, self.names = self.campaign.view(), {}
        self.labels, self.asked, self.typed = {}, Counter(), []

    def do(self, text, label=None):
        entry = self.campaign.do(text)
        self.typed.append(f"{entry.number}. {text}")
        self.labels[entry.number], self.view = label, self.campaign.view()
        return entry

    def learn_names(self, steps):
        adding = [step for step in steps if step.verb in ("add", "marker") and not step.struck]
        self.names = {(step.label, at): name for step in adding for at, name in enumerate(names_added(step))}

    def cards(self):
        by_name = {card.name: card for card in self.view.cards}
        return {who: by_name[name] for who, name in self.names.items() if name in by_name}

    def spelt(self, step, targets=None):
        listed = ",".join(self.names[who] for who in targets or step.targets if targets or not step.group)
        return step.text.replace("{anchor}", self.names.get(step.anchor, "")).replace("{}", listed or step.group)

    def owed(self):
        """Each open question, by the step that raised it. No card says which that was, so this reads the table."""
        asking = {who: card for who, card in self.cards().items() if card.question}
        creatures = self.campaign.table().creatures if asking else {}
        return {
            who: (self.labels[creatures[card.id].origins[0]], who, card.question.rule, card.question.why)
            for who, card in asking.items()
        }

    def settle(self, leaving=(), label=None):
        """Answers all but these questions, and lets any stopped time pass."""
        for _ in range(40):
            if due := [key for key in self.owed().values() if self.view.time_kept or key not in leaving]:
                self.do(self.answer(due[0]), label)
            elif self.view.time_kept:
                self.do("resume", label)
            else:
                return
        raise Incomparable

    def counted(self, *key):
        self.asked[key] += 1
        return self.seed, *key, self.asked[key]

    def answer(self, key):
        name = self.names[key[1]]
        question = self.view[name].question
        if question.rule in ("T-3", "A-3"):  # The dead are not asked for these, so they must fall alike either way.
            self.counted(*key)
            purpose = f"{question.rule} {question.why}"
            return f"roll {name} {face(20, self.seed, purpose, 0)}"
        if question.sides:
            faces = (face(sides, *self.counted(*key, at, sides)) for at, sides in enumerate(question.sides))
            return f"roll {name} {','.join(map(str, faces))}"
        key, words = self.counted(*key), question.answers or (question.default,)
        word = self.decisions.setdefault(key, words[face(len(words), *key) - 1])
        if question.answers and word not in words:
            raise Incomparable
        return f"choose {name} {word}"


class EnteredRight(Sitting):
    """Plays the steps once, with no correction. `seen` is the features that the game turned out to have."""

    def play(self, steps):
        self.learn_names(steps)
        self.seen, self.before, self.turns_of = set(), {}, {}
        self.given, self.round_with_a_gap, self.turn_unknown = set(), None, False
        for step in steps:
            self.settle(step.owed.values())
            self.before[step.label] = self.campaign.table(), self.cards()
            if step.struck:
                self.round_with_a_gap = step.turns[-1][1] if step.turns else self.round_with_a_gap
                continue
            if self.view.questions:
                self.seen.add("roll left open")
            self.next(step) if step.verb == "next" else self.command(step)
            if self.view.time_kept:
                self.settle(label=step.label)
        self.settle()
        if self.turn_unknown:
            raise Incomparable
        return self

    def waits_for(self, name):
        return any(f"as {name}'s turn" in each for card in self.view.cards for each in self.view.endings(card))

    def spent(self):
        """Those to whom a turn might give something back."""
        return {id for id, each in self.campaign.table().creatures.items() if each.used or each.queue}

    def accepts(self, text):
        try:
            return bool(self.campaign.do(text, dry_run=True))
        except Refused:
            return False

    def command(self, step):
        cards, owed = self.cards(), self.owed()
        targets = [who for who, card in cards.items() if who in step.targets or fits(card, step.group)]
        if step.text.startswith("encounter start ") and not self.accepts(step.text):
            step = replace(step, text="encounter start")
        if step.anchor and step.anchor not in cards:
            raise Incomparable
        if step.verb == "remove" and any(self.waits_for(self.names[who]) for who in targets):
            raise Incomparable
        for who in step.owed.keys() & targets if step.rests else ():
            if who in owed:
                self.seen.add("passed over by a rest")
            elif any(key[1] == who for key in self.asked.keys() - step.answered):
                raise Incomparable  # Its question is gone, but another might have been open instead.
        if len(targets) > 1 and not self.accepts(self.spelt(step, targets)):
            targets = [who for who in targets if self.accepts(self.spelt(step, [who]))]
        if step.targets and not targets:
            return
        try:
            self.do(self.spelt(step, targets), step.label)
        except Refused:
            if step.anchor in owed and step.verb in ("attack", "initiative"):
                raise Incomparable from None  # In a replay that roll has been made, and may allow it.
            return
        if step.verb == "encounter" and "join" not in step.text:
            self.given, self.round_with_a_gap, self.turn_unknown = set(), None, False
        self.seen.add("rest" if step.rests else "late add" if step.verb == "add" and self.view.round else step.verb)
        self.seen.update(each for each in FIGHTING if each in step.text)
        if len(targets) > 1:
            self.seen.add("group" if step.group else "list")

    def next(self, step):
        if not step.turns:  # It has just been inserted, so it goes by the order.
            if self.turn_unknown or self.round_with_a_gap in (self.view.round, self.view.round + 1):
                raise Incomparable
            self.do("next", step.label)
            self.turns_of[step.label] = (turn := whose_turn(self),)
            self.given.add(turn)
        elif step.turns[-1][1] > self.view.round + 1:
            raise Incomparable  # A whole round was struck, so the later rounds have other numbers.
        for turn in step.turns:
            who, round = turn
            card, last = self.cards().get(who), turn == step.turns[-1]
            if turn in self.given:
                if len(step.turns) > 1:
                    raise Incomparable
            elif not card:
                if last and (round != self.view.round or any(map(self.view.endings, self.view.cards))):
                    raise Incomparable
                self.turn_unknown |= last
            elif last or card.dead:
                self.give_turn(card, round, step.label)
                self.given.add(turn)
                self.turn_unknown = False
                self.seen.add("next" if last else "next living")
            else:
                self.miss_turn(card, round, step.label)

    def miss_turn(self, card, round, label):
        """What counts its turns still runs down, which only a turn that does nothing else can express."""
        self.seen.add("missed turn")
        if not self.waits_for(card.name) and not labels(card) & set(CONDITIONS):
            self.round_with_a_gap = round
            return
        had_used = card.id in self.spent()
        self.give_turn(card, round, label)
        now = self.view[card.name]
        if (card.facts, card.question, card.waiting) != (now.facts, now.question, now.waiting) or had_used:
            raise Incomparable
        if card.view.reminders != now.view.reminders:
            raise Incomparable

    def give_turn(self, card, round, label):
        self.do("next", label)
        if (self.view.turn, self.view.round) == (card.name, round):
            return
        self.do("undo")
        self.seen.add("turn out of order")
        if (creature := self.campaign.table().creatures[card.id]).tie or creature.owes_initiative:
            raise Incomparable  # A number would cost it that place, or withdraw that roll.
        if card.initiative is not None:
            self.do(f"initiative {card.name} 99")
        while True:
            before, awaited = self.view, [each.name for each in self.view.cards if self.waits_for(each.name)]
            spent = self.spent()
            self.do("next", label)
            if (self.view.turn, self.view.round) == (card.name, round):
                break
            was, now = before[self.view.turn], self.view[self.view.turn]
            changed = (was.facts, was.view, was.waiting) != (now.facts, now.view, now.waiting) or was.id in spent
            if self.view.round > round or changed or now.question or now.name in awaited:
                raise Incomparable
            self.round_with_a_gap = self.view.round
        if card.initiative is not None:
            self.do(f"initiative {card.name} {card.initiative}")


def whose_turn(sitting):
    return next(who for who, name in sitting.names.items() if name == sitting.view.turn), sitting.view.round


class Game:
    """The game as the GM enters it, with its corrections. With `fights` it has actions, markers and preparations."""

    def __init__(self, system, seed, fights=False):
        self.system, self.seed, self.player = system, seed, Player(system, seed)
        self.random, self.late = self.player.random, Sitting(system, seed, {})
        self.steps, self.numbers, self.before = [], {}, {}
        self.fights, self.encounter = fights, 1
        self.labels, self.unused_names = iter(range(10**6)), iter([*NAMES, *(f"Z{name.lower()}" for name in NAMES)])
        first, *others = (text.split(" ", 2)[2] for text in self.player.opening())
        self.sheets = [re.sub(r" ?player=\w+", "", sheet) for sheet in others]
        for text in f"add Ash {first}", f"add Birch {first}", self.adding(count=3):
            self.enter(Step(next(self.labels), text))
        for who in self.late.cards():
            self.enter(Step(next(self.labels), self.initiative(), (who,)))
        for text in ("set {} ac=10", self.action("Claw"), self.action("Blast"), COUNTER) * self.fights:
            self.enter(Step(next(self.labels), text, tuple(self.late.cards()), "all"))

    def adding(self, count=0):
        sheet, dice = self.random.choice(self.sheets), self.random.choice(("ask", "auto"))
        return f"add {next(self.unused_names)} {sheet} dice={dice}" + f" count={count}" * bool(count)

    def initiative(self):
        return f"initiative {{}} {self.random.randint(1, 20)}"

    def action(self, label):
        random = self.random
        amount, limit = random.choice(("1d6+2", "2d6", "9", "25")), random.choice(("uses=1", "uses=2", "recharge=4"))
        if label == "Claw":
            return f"action {{}} Claw {amount} to-hit={random.randint(0, 12)} times={random.randint(1, 2)}"
        return f"action {{}} Blast {amount} {random.choice(('save=dex:12 half', 'save=dex:9', 'heals'))} {limit}"

    def fighting(self, label, cards, kind):
        random, one = self.random, self.random.choice(list(cards))
        if kind == "prepare":
            sheet = self.adding(random.choice((0, 2)))
            return Step(label, f"{sheet} ac=11 in=Crypt{random.randint(max(1, self.encounter - 1), self.encounter)}")
        if kind == "arm":
            return Step(label, f"{self.action('Claw').replace('{}', 'all')} in=Crypt{self.encounter}")
        if kind == "bring":  # Each comes in once, so that a name always means one creature.
            self.encounter += 1
            return Step(label, f"encounter {random.choice(('start', 'join'))} Crypt{self.encounter - 1}")
        if kind == "clear":
            return Step(label, "encounter end clear")
        if kind == "marker":
            return Step(label, f"marker {next(self.unused_names)} initiative={random.randint(1, 20)}")
        if kind == "sweep" and (
            dead := tuple(who for who, card in cards.items() if fits(card, "foes") and card["dead"])
        ):
            return Step(label, "remove {}", dead, "dead")
        if kind == "beside":
            text = f"initiative {{}} {random.choice(('before', 'after'))}={{anchor}}"
            return Step(label, text, (one,), "", random.choice(list(cards)))
        text = {
            "action": random.choice((self.action("Claw"), self.action("Blast"), "action {} Blast off")),
            "ac": f"set {{}} ac={random.randint(5, 20)} initiative-bonus={random.randint(0, 2)}",
            "use": random.choice(("use {} Ki", "use {} Ki 2", "use {} Ki", COUNTER, "counter {} Ki 1 refill=day")),
            "rolled": random.choice(("initiative {} roll", "initiative {} roll", "initiative {} roll together")),
        }.get(kind)
        if text:
            return self.aimed(label, text, cards, one)
        text = f"attack {{anchor}} {{}} {random.choice(('', 'Claw', 'Blast', 'Blast', 'Claw advantage'))}".strip()
        return self.aimed(label, text, cards, one, random.choice(list(cards)))

    def any_command(self, table):
        """One of the random player's, with its target left open. Who is a player never changes."""
        while True:
            text = self.player.command(table)
            verb, _, *rest = [*text.split(" ", 2), ""]
            if verb in ("pass", "option"):
                return text
            if verb not in ("next", "encounter", "initiative") and not re.search("player=|half|until=", text):
                return " ".join([verb, "{}", *rest]).strip()

    def invent(self, table, cards, kind=None):
        random, label = self.random, next(self.labels)
        weights = {"any": 8, "hit": 4, "next": 10, "initiative": 1, "condition": 2, "add": 1.5, "remove": 1, "kill": 1}
        weights |= {"encounter": 0.7, "rest": 1.5 * (self.system in RESTS)}
        casters = [who for who, card in cards.items() if card.facts.get("concentrating")]
        weights |= {
            "concentrate": 3 * (self.system == "srd5"),
            "spell": 8 * bool(casters),
            "scratch": 6 * bool(casters),
        }
        weights |= FIGHT_WEIGHTS if self.fights else {}
        kind = kind or random.choices(list(weights), list(weights.values()))[0]
        if kind in FIGHT_WEIGHTS:
            return self.fighting(label, cards, kind)
        cards = {who: card for who, card in cards.items() if not card.is_marker}
        foes = [who for who, card in cards.items() if not card.player]
        if kind == "next":
            return Step(label, random.choice(("next", "next living", "next living")))
        if kind == "encounter":
            return Step(label, f"encounter {random.choice(('start', 'end'))}")
        if kind == "add" or not foes:
            return Step(label, self.adding(random.choice((0, 2))))
        if kind in ("remove", "kill"):
            return Step(label, f"{kind} {{}}", (random.choice(foes),))
        one, anchor = random.choice(list(cards)), ()
        if kind == "condition":
            lasts = random.choice(("for=1r", "for=2r", "for=10s", "for=1h", "until=start:", "until=end:"))
            anchor = random.choice(list(cards)) if "until" in lasts else ()
            text = f"condition {{}} {random.choice(CONDITIONS)} {lasts}" + "{anchor}" * bool(anchor)
        elif kind == "concentrate":
            text = "concentrate {} Bless"
        elif kind == "spell":
            text, anchor = random.choice(SPELLS) + " by={anchor}", random.choice(casters or [one])
        elif kind == "scratch":
            text, one = "damage {} 4", random.choice(casters or [one])
        elif kind == "hit":
            text = f"damage {{}} {max(1, cards[one]['hp'] + random.choice((-3, 0, 2, 5)))}"
        elif kind == "rest":
            text = random.choice(RESTS[self.system])
        else:
            text = self.initiative() if kind == "initiative" else self.any_command(table)
        if "{}" not in text:
            return Step(label, text)
        return self.aimed(label, text, cards, one, anchor, 3 if kind == "rest" else 1)

    def aimed(self, label, text, cards, one, anchor=(), in_company=1):
        random = self.random
        how = random.random() / in_company
        if how < 0.25:
            kin = [f"{card.name[:-1].lower()}s" for card in cards.values() if card.name[-1].isdigit()]
            group = random.choice(["all", "party", "foes", *kin[:1]])
            return Step(label, text, tuple(who for who, card in cards.items() if fits(card, group)), group, anchor)
        return Step(label, text, tuple({one, random.choice(list(cards))}) if how < 0.45 else (one,), "", anchor)

    def looking_ahead(self, step):
        """Learns whom a `next living` will go past, by trying plain turns and undoing them."""
        late, turns, living = self.late, [], step.text == "next living"
        dead = {card.name for card in late.view.cards if card.dead}
        if not living or len(dead) == len(late.view.cards):
            return replace(step, text="next")
        while not turns or late.view[late.view.turn].dead:
            late.do("next")
            turns.append(whose_turn(late))
            if (late.view.turn in dead) != late.view[late.view.turn].dead:
                living = False  # Its own turn decided whether it was dead.
                break
        for _ in turns:
            late.do("undo")
        del late.typed[-2 * len(turns) :]
        return replace(step, turns=tuple(turns)) if living else replace(step, text="next")

    def enter(self, step, answering=True):
        late = self.late
        step = replace(step, owed=late.owed(), answered=frozenset(late.asked))
        self.before[step.label] = late.campaign.table(), late.cards()
        if step.verb == "next":
            step = self.looking_ahead(step)
        try:
            self.numbers[step.label] = late.do(late.spelt(step), step.label).number
        except Refused:
            return
        self.steps.append(replace(step, turns=(whose_turn(late),)) if step.text == "next" else step)
        late.learn_names(self.steps)
        if late.view.time_kept or (answering and self.random.random() < 0.55):
            late.settle(label=step.label)

    def opening_moves(self):
        """The kinds of command, with None for any. Each game has most features, so that a few games have them all."""
        later = ["next", "next", "condition", "add", "remove", "encounter", "roll", None, None, None]
        later += ["attack", "attack", "use", "rolled", "beside", "sweep", "bring"] * self.fights
        self.random.shuffle(later)
        casting = ["concentrate", "spell", "scratch", "hit"] * (self.system == "srd5")
        return [
            *["prepare", "arm", "attack"] * self.fights,
            "kill",
            "hit",
            "next",
            "next",
            "next",
            "next",
            *casting,
            *later,
        ]

    def play(self, kinds):
        for kind in kinds:
            if kind == "roll":
                self.leave_a_roll_open()
            else:
                self.enter(self.invent(self.late.campaign.table(), self.late.cards(), kind))

    def leave_a_roll_open(self):
        """Ash is brought low and takes a turn. The party rests, or Birch is hit, while any roll for that is owed."""
        ash, birch = (0, 0), (1, 0)
        blow = max(1, self.late.cards()[ash]["hp"] + OVERKILL.get(self.system, 0))
        for text in f"damage {{}} {blow}", "turn {}":
            self.enter(Step(next(self.labels), text, (ash,)), answering=False)
        if self.system in RESTS:
            self.enter(Step(next(self.labels), RESTS[self.system][0], (ash, birch), "party"))
        else:
            self.enter(Step(next(self.labels), "damage {} 1", (birch,)))

    def mistake(self):
        """An action, the place of the step that it corrects, and what should have been entered there."""
        random = self.random
        places = [at for at, step in enumerate(self.steps) if at > 1 and not step.struck]
        verb = random.choice(("kill", "kill", "next", "next", "initiative", "add", "damage", "damage", "", ""))
        if self.fights and random.random() < 0.5:
            verb = random.choice(("attack", "attack", "action", "set", "use", "add", "remove", "initiative"))
        place = random.choice([at for at in places if self.steps[at].verb == verb] or places)
        old, action = self.steps[place], random.choice(("amend", "amend", "strike", "insert"))
        if old.verb == "encounter" or (old.verb, action) == ("next", "amend"):
            action = "insert"
        if action == "strike":
            return action, place, replace(old, struck=True)
        if (old.verb, action) == ("add", "amend"):
            renamed = re.sub(r"add \w+", f"add {next(self.unused_names)}", old.text)
            recounted = re.sub(r" count=\d+", f" count={random.randint(1, 4)}", old.text)
            return action, place, replace(old, text=recounted if random.random() < 0.5 else renamed)
        if (old.verb, action) == ("initiative", "amend"):
            return action, place, replace(old, text=self.initiative())
        kind = "next" if old.verb == "next" and random.random() < 0.5 else random.choice(("hit", None, None))
        kind = old.verb if old.verb in FIGHT_WEIGHTS and random.random() < 0.6 else kind
        encounter = self.encounter
        new = replace(self.invent(*self.before[old.label], kind), owed=old.owed, answered=old.answered)
        self.encounter = encounter
        if new.verb == "encounter" or new.group == "dead" or (old.owed and (new.rests or new.verb == "pass")):
            raise Incomparable
        if new.verb in ("next", "add", "marker") or old.verb == "marker":
            return "insert", place, replace(new, text="next") if new.verb == "next" else new
        return action, place, replace(new, label=old.label) if action == "amend" else new

    def correct(self):
        """Makes one correction and checks it. Returns its features."""
        late, (action, place, new) = self.late, self.mistake()
        old = self.steps[place]
        named = {*(() if new.group else new.targets), *filter(None, [new.anchor])}
        if not new.struck and not late.names.keys() >= named:
            raise Incomparable  # An earlier correction took its target away, so it cannot be typed.
        steps = [*self.steps[:place], new, *self.steps[place + (action != "insert") :]]
        right = EnteredRight(self.system, self.seed, late.decisions).play(steps)
        before, was = late.view, standing(late.campaign)
        text = f"{action} {self.numbers[old.label]} {'' if new.struck else late.spelt(new)}".strip()
        try:
            number = late.do(text, new.label).number
        except Refused:
            assert late.campaign.view() == before, self.story(right)
            raise Incomparable from None
        after = late.view
        late.do("undo")
        assert late.view == before, self.story(right)
        late.do("redo")
        assert late.view == after, self.story(right)

        self.numbers.setdefault(new.label, number)
        self.steps = [replace(step, turns=right.turns_of.get(step.label, step.turns)) for step in steps]
        self.before = right.before
        late.learn_names(steps)
        seen = right.seen | {"compared", action, f"corrected {new.verb}"}
        seen |= {"roll newly owed"} if after.questions.keys() - before.questions.keys() else set()
        seen |= {"roll answered at once"} if {key[:4] for key in right.asked} - self.ever_left_open() else set()
        try:
            late.settle()
        except Incomparable:
            raise TooLong from None
        leaned_on = {step.anchor for step in steps if "until=" not in step.text} - late.cards().keys()
        if any(key[1] in leaned_on for key in right.asked.keys() - late.asked.keys()):
            raise TooLong  # It has left the table, so it cannot be asked for a roll that others depend on.
        now, expected = standing(late.campaign), standing(right.campaign)
        assert now == expected, self.story(right, now, expected)
        return seen | ({"changed the table"} if now != was else set())

    def ever_left_open(self):
        return {key for step in self.steps for key in step.owed.values()}

    def story(self, right, now=None, expected=None):
        parts = [key for key in {**now, **expected} if now.get(key) != expected.get(key)] if now else []
        differences = [f"{key} is {now.get(key)}\n    and not {expected.get(key)}" for key in parts]
        return "\n".join(
            [f"{self.system}, seed {self.seed}", *self.late.typed, "Entered right:", *right.typed, *differences]
        )


def check_against_entering_it_right(system, seed, corrections=4, fights=False):
    """Counts the corrections that were compared, by the features of their games."""

    def own_face(_, request):
        return face(request.throw.sides, seed, request.throw.purpose, request.throw.die)

    seen = Counter()
    with patch.object(CampaignDice, "face", own_face), suppress(Incomparable, TooLong, Endless):
        game = Game(system, seed, fights)
        game.play(game.opening_moves())
        for _ in range(3 * corrections):
            if seen["compared"] == corrections:
                break
            try:
                seen.update(game.correct())
            except Incomparable:
                continue
            game.play([None, None])
    return seen


def check_amending_to_the_same(system, seed, every=1):
    """Questions stay open and time stays stopped in these games. Returns how many entries were tried."""
    campaign = Campaign(system, seed=seed)
    with game_of(system, seed) as game:
        entries = [entry for text in game.moves(campaign) if (entry := game.attempt(campaign, text))]
        table, tried = campaign.table(), entries[seed % every :: every]
        for entry in tried:
            game.commands.append(text := f"amend {entry.number} {entry.text}")
            try:
                revision = campaign.do(text).revision
            except Refused:
                assert "waits for an answer (" in str(entry), (
                    "only a command that waited can have been accepted in vain"
                )
                continue
            assert campaign.table() == table, "the table changed"
            assert (revision.void, revision.refused) == ((), {}), "something is void or refused"
    return len(tried)
