"""Version 1 of each built-in system stored its countdowns under their names. Each must carry on under its id.

srd5's state has changed too, so its upgrades are in test_srd5_upgrades.py.
"""

import msgspec
import pytest
from playing import played

from bloodied.engine.creature import Creature
from bloodied.engine.decoding import with_its_types

SAVES = "death-saves", "add A hp=9", "A 5"
WOUNDS = "mortal-wounds", "add A con=10 spirit=10 hp=40 mortal-limit=3"
# A player's open question stops the clock, so that a rest is caught before its end.
HELD = "add B hp=9 player system=srd5", "B 9"
RUNNING = {
    "an hour's rest": (*SAVES, *HELD, "rest A 2h"),
    "an hour's sleep": (*SAVES, *HELD, "sleep A 2h"),
    "the end of the rest: death-saves": (*SAVES, *HELD, "rest A 2h"),
    "a day's recovery": ("body-parts", "add A hp=40", "A 2 torso"),
    "a day's healing": ("negative-hp", "add A hp=9 wis=9", "A 2"),
    "its hours unconscious end": (*WOUNDS, "set A knockouts=5", "A 50"),
    "Body Saves return to 0": (*WOUNDS, "set A saves=1"),
    "a check to wake": (*WOUNDS, "set A hp=-12 stable=yes knocked-out=yes"),
    "recovery": (*WOUNDS, "set A hp=-1 recovering=yes"),
    "a check to begin recovering": (*WOUNDS, "set A hp=-1 stable=yes"),
    "nonlethal damage heals": (*WOUNDS, "A 40 nonlethal"),
    "another Long Rest is allowed": (*WOUNDS, "rest A long"),
    "Odds and ends ends": (*WOUNDS, 'effect A "Odds and ends" for=1h'),
    "the end of the rest: mortal-wounds": (*WOUNDS, *HELD, "rest A long"),
}
REWORDED = {
    "its hours unconscious end": "the hours unconscious end",
    "a day's recovery": "a day's healing or worsening",
}


@pytest.mark.parametrize("case", RUNNING)
def test_a_countdown_stored_under_its_name_carries_on_under_its_id(case):
    name = case.partition(":")[0]
    creature, *_ = played(*RUNNING[case]).table().creatures.values()
    (timer,) = (timer for timer in creature.system.timers(creature.state) if timer.name == REWORDED.get(name, name))
    assert timer.id in dict(creature.timers)
    old = msgspec.to_builtins(creature) | {"version": 1}
    old["timers"] = [(name if key == timer.id else key, seconds) for key, seconds in creature.timers]
    stored = msgspec.json.decode(msgspec.json.encode(old), type=Creature)
    assert with_its_types(stored, creature.system) == creature


def test_a_card_shows_a_timers_name_and_not_its_id():
    card = played(*WOUNDS, "effect A Ward for=1h", "set A saves=1", "pass 1m")["A"]
    assert card.upcoming == (("Body Saves return to 0", 9 * 60), ("Ward ends", 59 * 60))
