"""Random games with a mistake in them, and the same games typed right. Nothing here knows how a replay works."""

from collections import Counter
from random import Random
from unittest.mock import patch

from msgspec.structs import replace

from bloodied import Campaign, Refused
from bloodied.conformance.games import game_of
from bloodied.conformance.random_player import Player
from bloodied.engine.dice_sources import CampaignDice


class Incomparable(Exception):
    """The game would take too long, or a correction cannot be expected to match it."""


def face(sides, *purpose):
    return Random(repr(purpose)).randint(1, sides)


class Sitting:
    """A campaign in which each answer depends only on the command's label, the creature, the purpose and the count."""

    def __init__(self, system, seed, decisions):
        self.campaign, self.seed, self.decisions = Campaign(system, seed=seed), seed, decisions
        self.labels, self.asked, self.typed = {}, Counter(), []

    def do(self, text, label=None):
        entry = self.campaign.do(text)
        self.typed.append(f"{entry.number}. {text}")
        self.labels[entry.number] = label
        return entry

    def play(self, text, label):
        """The entry's number, once nothing is owed, or None if it is refused."""
        try:
            entry = self.do(text, label)
        except Refused:
            return None
        self.settle(label)
        return entry.number

    def settle(self, label):
        """Time that goes on in a later entry still belongs to the command that began it."""
        for _ in range(60):
            table = self.campaign.table()
            asking = [each for each in table.creatures.values() if each.question]
            if not asking and not table.scene.pending:
                return
            self.do(self.answer(asking[0]) if asking else "resume", label)
        raise Incomparable

    def counted(self, *key):
        self.asked[key] += 1
        return *key, self.asked[key]

    def answer(self, creature):
        question = creature.question
        key = self.seed, self.labels[creature.queue[0].origin], creature.name, question.rule, question.why
        if question.sides:
            faces = (face(sides, *self.counted(*key, at, sides)) for at, sides in enumerate(question.sides))
            return f"roll {creature.name} {','.join(map(str, faces))}"
        key, words = self.counted(*key), question.answers or (question.default,)
        word = self.decisions.setdefault(key, words[face(len(words), *key) - 1])
        if question.answers and word not in words:
            raise Incomparable
        return f"choose {creature.name} {word}"

    def table(self):
        """Without the ids, which come from entry numbers."""
        table = self.campaign.table()
        scene, name = table.scene, {id: each.name for id, each in table.creatures.items()}.get
        scene = replace(
            scene,
            turn=name(scene.turn),
            out_of_order=tuple(map(name, scene.out_of_order)),
            last_visible_turn=name(scene.last_visible_turn),
        )
        creatures = [replace(each, id="", place=0, rolled=0) for each in table.creatures.values()]
        return scene, table.options, creatures


def check_against_typing_it_right(system, seed, length=12, corrections=3):
    """Returns how many corrections were compared, and changed the table."""

    def own_face(_, request):
        return face(request.throw.sides, seed, request.throw.purpose, request.throw.die)

    telling = 0
    with patch.object(CampaignDice, "face", own_face):
        try:
            for changed in _corrections(system, seed, length, corrections):
                telling += changed
        except Incomparable:
            pass
    return telling


def _corrections(system, seed, length, corrections):
    player, decisions = Player(system, seed), {}
    random, late, script, tables = player.random, Sitting(system, seed, decisions), [], {}
    opening = [f"{text} dice={dice}" for text, dice in zip(player.opening(), ("ask", "ask", "auto"), strict=True)]
    for label, text in enumerate(opening):
        late.play(text, ("add", label))
    for round in range(corrections):
        for at in range(3 if round else length):
            table = late.campaign.table()
            text = player.command(table)
            if number := late.play(text, (round, at)):
                script.append((number, (round, at), text))
                tables[number] = table
        place = random.choice([at for at, (_, _, text) in enumerate(script) if text])
        (number, label, _), action = script[place], random.choice(("amend", "amend", "strike", "insert"))
        text, before = "" if action == "strike" else player.command(tables[number]), late.campaign.table()
        was = late.table()
        try:
            entry = late.do(f"{action} {number} {text}", (round, "insert"))
        except Refused:
            assert late.campaign.table() == before
            continue
        after = late.campaign.table()
        late.do("undo")
        assert late.campaign.table() == before
        late.do("redo")
        assert late.campaign.table() == after
        if action == "insert":
            script.insert(place, (entry.number, (round, "insert"), text))
            tables[entry.number] = tables[number]
        else:
            script[place] = number, label, text
        late.settle(None)

        right = Sitting(system, seed, decisions)
        for label, text in enumerate(opening):
            right.play(text, ("add", label))
        for _, label, text in script:
            if text:
                right.play(text, label)
        story = "\n".join([f"{system}, seed {seed}", *late.typed, "Typed right:", *right.typed])
        assert late.table() == right.table(), story
        yield late.table() != was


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
                assert entry.record.deferred, "only a command that waited can have been accepted in vain"
                continue
            assert campaign.table() == table, "the table changed"
            assert (revision.void, revision.refused) == ((), {}), "something is void or refused"
    return len(tried)
