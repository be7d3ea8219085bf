"""A campaign stored by any release opens, whole, in this one."""

import json
import shutil
import sys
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
