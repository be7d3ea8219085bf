"""Which verbs a card offers, at the edges of each rule."""

import pytest
from playing import played

SRD = "srd5", "add A hp=9 death-saves"
SAVES = "death-saves", "add A hp=9 armor=2 might=1"
PARTS = "body-parts", "add A hp=40"
NEGATIVE = "negative-hp", "add A hp=9 wis=9"
WOUNDS = "mortal-wounds", "add A con=10 spirit=10 hp=40 mortal-limit=3"
TROLL = "mortal-wounds", "add A con=10 spirit=10 hp=40 regeneration=1"
# The verbs that are offered, those that are not, and the game.
CASES = [
    ("damage heal rest kill turn", "aid revive dispel spend restore", SRD),
    ("concentrate dispel", "restore", (*SRD, "effect A Mark")),
    ("aid dispel", "concentrate", (*SRD, "option edition=2024", "A 9 knock-out")),
    ("effect", "concentrate", (*SRD, "effect A Rage")),
    ("damage", "temp", (*SRD, "set A swarm")),
    ("rest", "concentrate", (*SRD, "A 9")),
    ("aid", "rest", (*SRD, "option edition=2024", "A 9")),
    ("spend", "restore", (SRD[0], f"{SRD[1]} hit-dice=1d8", "rest A short")),
    ("rest", "spend", (*SRD, "rest A short")),
    ("restore", "dispel", (*SRD, "drain A 1")),
    ("restore", "dispel", (*SRD, "exhaust A")),
    ("aid", "revive", (*SRD, "A 9")),
    ("heal", "aid", (*SRD, "A 9 knock-out")),
    ("revive", "damage heal aid kill turn", (*SRD, "kill A")),
    ("spend", "aid repair regain", SAVES),
    ("repair", "aid", (*SAVES, "A 1")),
    ("regain", "spend", (*SAVES, "spend A might")),
    ("aid", "revive", (*SAVES, "set A hp=0")),
    ("fall", "treat", PARTS),
    ("treat", "revive", (*PARTS, "A 1 torso")),
    ("act", "revive", NEGATIVE),
    ("heal", "act", (*NEGATIVE, "set A hp=-1 conscious=no")),
    ("damage behead kill", "act aid dispel wake spend restore rejoin revive", WOUNDS),
    ("heal", "act aid", (*WOUNDS, "set A hp=0")),
    ("aid act", "wake", (*WOUNDS, "set A hp=-1")),
    ("heal", "aid act", (*WOUNDS, "set A hp=-1", "aid A total=15")),
    ("wake", "act", (*WOUNDS, "set A knockouts=5", "A 50")),
    ("dispel", "restore", (*WOUNDS, "effect A Ward")),
    ("spend", "wake", (WOUNDS[0], f"{WOUNDS[1]} mana=1")),
    ("spend", "wake", (WOUNDS[0], f"{WOUNDS[1]} stamina=1")),
    ("spend", "regain", (WOUNDS[0], f"{WOUNDS[1]} mana=2 stamina=2")),
    ("regain", "wake", (WOUNDS[0], f"{WOUNDS[1]} mana=2 stamina=2", "set A mana=1")),
    ("regain", "wake", (WOUNDS[0], f"{WOUNDS[1]} mana=2 stamina=2", "set A stamina=1")),
    ("restore", "dispel", (*WOUNDS, "drain A con 1")),
    ("restore", "dispel", (*WOUNDS, "mortal-wound A")),
    ("dispel revive", "damage kill heal", (*WOUNDS, "effect A Ward", "kill A")),
    ("damage kill behead turn revive", "rejoin heal", (*TROLL, "A 70")),
    ("rejoin revive", "damage kill behead", (*TROLL, "behead A")),
]


@pytest.mark.parametrize(("offered", "withheld", "game"), CASES)
def test_a_card_offers_the_verbs_that_apply(offered, withheld, game):
    card = played(*game)["A"]
    assert [verb for verb in f"{offered} {withheld}".split() if card.offers(verb)] == offered.split()


def test_every_verb_is_offered_while_a_question_is_open():
    """The check decides whether she can still act, and a command typed now would wait for it."""
    card = played("negative-hp", "add A hp=9 wis=9 player", "A 14")["A"]
    assert card.question and card.offers("act") and card.offers("revive")
