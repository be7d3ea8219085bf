"""A campaign stored by any release opens, whole, in this one."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from make_format_fixture import shown

from bloodied import Campaign
from bloodied.engine.registry import installed
from bloodied.store.schema import FORMAT

FIXTURES = Path(__file__).with_name("formats")
every_format = pytest.mark.parametrize("version", range(1, FORMAT + 1))


@pytest.fixture
def copy(version, tmp_path):
    return shutil.copy(FIXTURES / f"{version}.bloodied", tmp_path)


@pytest.fixture
def every_rule_raises():
    """From here on, entering any function of any system is an error."""

    def trap(frame, event, _):
        if frame.f_globals["__name__"].startswith("bloodied.systems"):
            raise AssertionError(f"{frame.f_code.co_qualname} ran")

    installed()
    before = sys.gettrace()
    sys.settrace(trap)
    yield
    sys.settrace(before)


def holds(now, then):
    """A later release may show more, but all that was shown must stay as it was."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


@every_format
def test_it_shows_as_it_did_while_every_rule_raises(version, copy, every_rule_raises):
    with Campaign.open(copy) as campaign:
        assert holds(json.loads(json.dumps(shown(campaign))), json.loads((FIXTURES / f"{version}.json").read_bytes()))
        with pytest.raises(AssertionError, match="ran"):
            campaign.damage("Bryn", 1)


@every_format
def test_play_goes_on_from_where_it_stopped(copy):
    with Campaign.open(copy) as campaign:
        assert campaign.check() == campaign.version
        # Albert's check at −4 is open, a heal of 2 waits behind it, and Kara's long rest waits for both.
        campaign.roll("Albert", 10)
        assert (campaign["Albert"]["hp"], campaign["Albert"]["conscious"]) == (-2, True)
        assert (campaign.view().clock, campaign.view().time_kept) == (32 * 3600, 0)
        campaign.do("add Rat from=3 count=1")
        campaign.amend(19, "damage Cora 4 cold")
        assert campaign["Cora"]["wounds"] == 0
        while campaign.view().creatures:
            campaign.undo()


def test_a_hit_from_before_the_language_changed_is_replayed_as_it_was_meant(tmp_path):
    """The die was a part of its own, which an immunity to slashing did not stop, and half was a type."""
    typed_now = {
        "damage W 1d8+0 + 4 slashing rolls=6": ("1d8+0", "1d8"),
        'damage C 12 "half"': ('"half","",true', '"half"'),
    }
    with Campaign.new(path := tmp_path / "old", "srd5") as campaign:
        for command in "add W hp=60 immune=slashing", "add C hp=60 system=death-saves", "damage all 1", *typed_now:
            campaign.do(command)
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE entries SET body = json_remove(body, '$.deed.grammar')")
        for now, then in typed_now.values():
            assert file.execute(
                "UPDATE entries SET body = replace(body, ?, ?) WHERE instr(body, ?)", (now, then, now)
            ).rowcount
    with Campaign.open(path) as campaign:
        campaign.amend(3, "damage all 2")
        assert (campaign["W"]["hp"], campaign["C"]["hp"]) == (60 - 2 - 6, 60 - 2 - 12)


@every_format
def test_its_roster_comes_back_with_the_open_question(copy):
    with Campaign.open(copy) as campaign, Campaign("srd5") as other:
        other.import_roster(campaign.export())
        assert [card.facts for card in other.view().creatures] == [card.facts for card in campaign.view().creatures]
        other.roll("Albert", 10)
        assert (other["Albert"]["hp"], other["Albert"]["conscious"]) == (-2, True)
