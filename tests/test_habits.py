"""What a GM types without reading the manual."""

import pytest
from click.testing import CliRunner

from bloodied import Campaign, Invalid
from bloodied.cli import main
from bloodied.cli.wrapping import _folded


@pytest.fixture
def campaign():
    campaign = Campaign("body-parts")
    campaign.add("Lía Moon", hp=40, player=True)
    campaign.add("Goblin", hp=20, count=2)
    return campaign


def test_a_plural_is_the_numbered_group_and_initiative_takes_dice(campaign):
    campaign.do("initiative goblins d20+2 rolls=11")
    campaign.do("initiative Lia -1")
    assert [card.initiative for card in campaign.view().creatures] == [-1, 13, 13]


@pytest.mark.parametrize("answer", ["00", "roll 100", "roll Lía 00"])
def test_the_only_open_roll_needs_no_name_and_00_is_100(campaign, answer):
    campaign.do("Lia 2")
    campaign.do(answer)
    assert campaign["Lía Moon"]["left-leg"] == 4
    campaign.amend(3, "Lia 3")
    assert campaign["Lía Moon"]["left-leg"] == 3


def test_a_bare_number_is_refused_while_two_rolls_are_owed(campaign):
    campaign.do("set g1 dice=ask")
    campaign.do("Lia,g1 2")
    with pytest.raises(Invalid):
        campaign.do("14")


def test_a_duration_may_be_in_words_and_the_last_entry_needs_no_number(campaign):
    campaign.do("pass 8 hours")
    assert campaign.view().clock == 8 * 3600
    campaign.do("amend last pass 2 rounds")
    assert campaign.view().clock == 12


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("stabilize Lia", "Did you mean 'treat'"),
        ("rest party long", "Did you mean 'days'"),
        ("init Lia 3", "Did you mean 'initiative'"),
        ("add Orc x6 hp=7", "count=6"),
        ("g2 dead", "starts with its verb"),
        ("fall Lia", "Write it as: fall TARGET HEIGHT"),
    ],
)
def test_a_wrong_guess_is_shown_the_way(campaign, typed, told):
    with pytest.raises(Invalid, match=told):
        campaign.do(typed)


def test_a_roster_with_no_player_says_that_all_are_foes(campaign):
    assert "join as foes" in str(campaign.import_roster("Character,Player,HP\nThorin,Sam,30", dry_run=True))
    assert "foes" not in str(campaign.import_roster("Name,Player,HP\nThorin,yes,30", dry_run=True))


def test_a_fight_left_open_ends_when_days_pass(campaign):
    for command in "encounter start", "g1 3 torso", "days 2":
        campaign.do(command)
    assert [(each.damage, each.healed) for each in campaign.recap(gm=True).creatures] == [(3, 0)]


def test_do_takes_the_prompts_words_for_looking(campaign, tmp_path):
    file = campaign.backup(tmp_path / "game")
    assert "Left alone" in CliRunner().invoke(main, ["do", str(file), "odds", "g1"]).stdout
    assert "For the table" in CliRunner().invoke(main, ["do", str(file), "help"]).stdout


def test_long_lines_break_between_words_whatever_their_colours():
    red = "\x1b[31mdying\x1b[0m"
    assert _folded(f"  Kara {red} and defeated", 16, 4) == [f"  Kara {red} and", "    defeated"]
