"""Plays a fight as a GM would, with `initiative`, `next` and `attack`, and never with `fight`."""

from random import Random

from bloodied import Campaign

INCAPACITATING = ("Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious")
MINIMUM_DAMAGE = 1
"""This is the answer to MW-5 in a fight."""


def is_up(card):
    """Only in `mortal-wounds` can the conscious be other than up."""
    return card["conscious"] and not (card.system == "mortal-wounds" and card["hp"] < 0)


def is_able(card):
    barred = card.system == "srd5" and any(tag.text.startswith(INCAPACITATING) for tag in card.view.tags)
    return is_up(card) and not barred


def is_limited(action):
    return action.uses is not None or action.recharge is not None


def available(card):
    spent = {each.label: each.count for each in card.used}
    return [
        action
        for action in card.stats.actions
        if action.times and not (is_limited(action) and spent.get(action.label, 0) >= (action.uses or 1))
    ]


def with_faces(line, faces):
    return f"{line} rolls={','.join(map(str, faces))}" if faces else line


class Referee:
    def __init__(self, lines, seed):
        self.campaign = Campaign("srd5", seed=seed)
        self.random = Random(seed)
        self.faces = []
        """Every face since the last `play` began, with a die for each random choice of target."""
        self.dropped = set()
        for line in lines:
            self.do(line)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.campaign.close()

    def play(self, line):
        """Plays one line of a script, and returns it with the faces that it met."""
        self.faces = []
        verb, _, rounds = line.partition(" rounds=")
        self.fight(int(rounds or 100)) if verb == "fight" else self.do(line)
        return with_faces(line, self.faces)

    def do(self, line):
        """Carries out a command, and returns how many entries that took."""
        entries = [self.campaign.do(line)]
        while line := self.unfinished():
            entries.append(self.campaign.do(line))
        self.faces += [throw.face for entry in entries for throw in entry.throws if throw.sides and throw.face]
        return len(entries)

    def unfinished(self):
        """The command that takes an open decision's default, or lets the time pass that stopped for one."""
        table = self.campaign.view()
        for card in table.creatures:
            if card.question:
                return f"choose {card.name} {card.question.default or MINIMUM_DAMAGE}"
        return "resume" if table.time_kept else ""

    def creatures(self):
        return self.campaign.view().creatures

    def side(self, player):
        return [card for card in self.creatures() if card.player == player]

    def has_anyone_up(self, player):
        return any(map(is_up, self.side(player)))

    def is_over(self):
        return not (self.has_anyone_up(True) and self.has_anyone_up(False))

    def meet(self, encounter):
        """Leaves the party alone with a prepared encounter, after a boundary and with fresh initiatives."""
        for card in [*self.side(False), *self.campaign.view().markers]:
            self.do(f"remove {card.name}")
        self.do(f"encounter start {encounter}")
        self.do("initiative all roll")

    def fight(self, rounds):
        if self.is_over():
            return
        table = self.campaign.view()
        last_round = table.round + rounds
        everyone = sorted([*table.creatures, *table.markers], key=lambda card: card.place)
        if missing := [card.name for card in everyone if card.initiative is None]:
            self.do(f"initiative {','.join(missing)} roll")
        while not self.is_over() and self.next_within(last_round):
            table = self.campaign.view()
            for card in table.creatures:
                if card.name == table.turn and is_able(card):
                    self.act(card)
            self.dropped |= {card.name for card in self.creatures() if not is_up(card)}

    def next_within(self, last_round):
        """Starts the next turn, and takes it back if it belongs to a round too many."""
        known = len(self.faces)
        entries = self.do("next")
        if self.campaign.view().round <= last_round:
            return True
        for _ in range(entries):
            self.campaign.undo()
        del self.faces[known:]
        return False

    def act(self, card):
        actions = available(card)
        cure = next((action for action in actions if action.heals), None)
        fallen = [ally for ally in self.side(card.player) if not ally["dead"] and not is_up(ally)]
        if cure and fallen:
            self.use(card, cure, fallen[: cure.targets])
            if not cure.quick:
                return
        attacks = [action for action in actions if not action.heals]
        limited = [action for action in attacks if is_limited(action)]
        for action in limited[:1] or [each for each in attacks for _ in range(each.times)]:
            if is_able(self.campaign[card.name]) and (targets := self.pick(card, action.targets)):
                self.use(card, action, targets)

    def use(self, card, action, targets):
        self.do(f"attack {card.name} {','.join(target.name for target in targets)} {action.label}")

    def pick(self, card, count):
        aim = card.stats.aim or ("weakest" if card.player else "random")
        opponents = self.side(not card.player)
        candidates = [each for each in opponents if is_up(each)]
        if aim == "none" or not candidates:
            return []
        if aim == "weakest":
            return sorted(candidates, key=lambda each: each["hp"])[:count]
        if aim == "merciless":
            candidates = [each for each in opponents if not each["dead"]]
        if len(candidates) <= count:
            return candidates
        return [candidates.pop(self.die(len(candidates)) - 1) for _ in range(count)]

    def die(self, sides):
        self.faces.append(self.random.randint(1, sides))
        return self.faces[-1]
