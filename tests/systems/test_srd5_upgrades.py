"""Creatures as versions 1 and 2 of srd5 stored them go on as those versions would have played them."""

import json

import msgspec
import pytest

from bloodied.engine.creature import Creature
from bloodied.engine.decoding import with_its_types
from bloodied.engine.dice_supply import DiceSource
from bloodied.engine.registry import system_named
from bloodied.language.line import Line
from bloodied.language.run import play_line
from bloodied.table.table import Scene, Table

SRD5, HOUR = system_named("srd5"), 3600
THREE_D8 = {"terms": [{"count": 3, "sides": 8, "keep": 3}], "flat": 0}
NAMES_IN_VERSION_1 = {
    "wake": "waking",
    "wake-roll": "the roll to wake",
    "next-long-rest": "another long rest is allowed",
    "rest": "the end of the rest",
}


class Old:
    def __init__(self, version, timers, dice=THREE_D8, **state):
        state = {"sheet": {"hp": 20, "death_saves": True, "hit_dice": dice}, "hp": 5, "hit_dice": 0} | state
        keys = NAMES_IN_VERSION_1 if version == 1 else {}
        timers = [(keys.get(id, id), left) for id, left in timers.items()]
        stored = {"id": "1.1", "name": "A", "place": 1, "system_id": "srd5", "state": state, "timers": timers}
        creature = with_its_types(msgspec.json.decode(json.dumps(stored | {"version": version}), type=Creature), SRD5)
        self.table = Table(Scene("srd5"), {"srd5": SRD5.options()}, {"1.1": creature})

    def after(self, command):
        self.table = play_line(self.table, Line.parse(command), DiceSource(), 2).table
        return self.table.creatures["1.1"].state


@pytest.fixture(params=[1, 2])
def version(request):
    return request.param


@pytest.mark.parametrize("left", [1, 2, HOUR - 1, HOUR, HOUR + 1, 3 * HOUR - 1])
def test_the_stable_wake_at_the_same_second(version, left):
    old = Old(version, {"wake": left}, hp=0, stable=True, hours_to_wake=3)
    assert old.after(f"pass {left - 1}s").hp == 0
    assert old.after("pass 1s").hp == 1


@pytest.mark.parametrize("left", [1, 0])
def test_the_roll_to_wake_is_still_made_and_its_hours_count_from_the_same_moment(version, left):
    """It was due a second after the creature became stable, and stayed due while a player was asked for it."""
    old = Old(version, {"wake-roll": left}, hp=0, stable=True, hours_to_wake=0)
    assert old.after(f"pass {2 * HOUR - 2 + left}s rolls=2").hp == 0
    assert old.after("pass 1s").hp == 1


def test_a_long_rest_that_ended_six_hours_ago_is_followed_by_one_that_ends_in_eighteen(version):
    old = Old(version, {"next-long-rest": 10 * HOUR}, rested=True)
    old.after("rest A long")
    assert old.table.scene.clock == 18 * HOUR


@pytest.mark.parametrize(("long", "seconds", "dice", "hp"), [(True, 8 * HOUR, 3, 20), (False, HOUR, 1, 5 + 7)])
def test_a_rest_under_way_ends_with_its_benefits(version, long, seconds, dice, hp):
    old = Old(version, {"rest": 60}, hit_dice=2, resting={"long": long, "spend": 0 if long else 1})
    assert old.after("pass 59s").resting.seconds == seconds
    state = old.after("pass 1s" + " rolls=7" * (not long))
    assert (state.dice_left, state.hp) == ((8,) * dice, hp)


def test_a_creature_with_no_hit_dice_has_none(version):
    assert Old(version, {}, dice=None).after("heal A 1").dice_left == ()
