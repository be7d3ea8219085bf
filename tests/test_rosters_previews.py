"""What an import shows first, and what it does about bad rows."""

from pathlib import Path

import pytest
from playing import call

from bloodied import Campaign, Refused

MISREAD = Path(__file__).parent / "rosters" / "misread"
ODD = {"odd-rows.csv": ["Mirror Shade", "Wisp Light"], "same-name-twice.json": ["Bog Lurker"]}
LONG = "\n".join(["Name,HP,Immunities", *(f"Orc {at},9,curse {at}" for at in range(100)), "Imp,3 (or so),"])


def names(campaign):
    return [card.name for card in campaign.view().creatures]


@pytest.fixture
def game(tmp_path):
    return Campaign("srd5").backup(tmp_path / "game")


@pytest.mark.parametrize("file", ODD)
def test_as_templates_the_good_rows_come_in_and_the_rest_are_listed(file):
    campaign = Campaign("srd5")
    roster = campaign.import_roster(MISREAD / file, templates=True)
    assert [dict(each.fields)["hp"] for each in campaign.table().templates.values()] == ["45"]
    assert [each.name for each in roster.skipped] == ODD[file]
    assert all(f"({name}): " in str(roster) for name in ODD[file])


@pytest.mark.parametrize("file", ODD)
def test_at_the_table_skip_bad_does_the_same_and_is_offered(game, file):
    refused = call("import", game, MISREAD / file)
    assert refused.exit_code == 2
    assert "--skip-bad" in refused.stderr
    done = call("import", game, MISREAD / file, "--skip-bad")
    assert done.exit_code == 0
    assert all(f"({name}): " in done.stdout for name in ODD[file])
    with Campaign.open(game) as campaign:
        assert (names(campaign), campaign["Bog Lurker"]["hp"]) == (["Bog Lurker"], 45)


@pytest.mark.parametrize("flag", ["--skip-bad", "--templates"])
def test_a_roster_with_no_good_row_is_refused(game, flag):
    (roster := game.with_name("bad.csv")).write_text("name,hp\nShade,varies")
    result = call("import", game, roster, flag)
    assert result.exit_code == 2
    assert "varies" in result.stderr
    assert "--skip-bad" not in result.stderr


def test_the_first_good_row_of_a_name_comes_in():
    campaign = Campaign("srd5")
    roster = "name,hp,current-ward,count\nOrc,9,lots,\nOrc,8,,\nORC,7,,\nRat2,1,,\nRat,2,,2"
    assert [each.where for each in campaign.import_roster(roster, skip_bad=True).skipped] == [
        f"line {number}" for number in (2, 4, 6)
    ]
    assert (names(campaign), campaign["Orc"]["hp"]) == (["Orc", "Rat2"], 8)


def test_a_skipped_row_does_not_upset_whose_turn_an_ending_waits_for():
    first = Campaign("srd5")
    for command in "add Ann hp=5", "add Bo hp=5", "condition Ann Hexed until=end:Bo":
        first.do(command)
    headings, *rows = first.export().splitlines()
    campaign = Campaign("srd5")
    campaign.import_roster("\n".join([f"{headings},x", "Cy,srd5,5,lots", *rows]).replace(",x\n", "\n"), skip_bad=True)
    assert names(campaign) == ["Ann", "Bo"]
    assert campaign.view().endings(campaign["Ann"]) == first.view().endings(first["Ann"])


def test_a_value_that_no_row_uses_is_refused_even_so():
    with pytest.raises(Refused, match="No row has a use for spirit"):
        Campaign("srd5").import_roster(MISREAD / "odd-rows.csv", skip_bad=True, values={"spirit": 9})


def test_the_preview_shows_the_values_that_were_read():
    text = (
        "Name,HP,Temp HP,AC,Con,Dex,Init,Saves,Resistances,Undead Fortitude,CR,action-list\n"
        'Ann,12/45 (6d8+18),4,15 (hide),16,8,14,Wis +2,"cold, fire",yes,1/4,Slam 1d6+1 to-hit=3'
    )
    roster = Campaign("srd5").import_roster(text, dry_run=True)
    assert str(roster).splitlines()[-4:] == [
        "  Ann: HP 12/45, 4 temporary; AC 15; Con +3; Initiative 14 (-1); Hit Dice 6d8; undead fortitude; CR 1/4",
        "    Saves: Dex -1, Wis +2",
        "    Defences: resists cold, fire",
        "    Actions: Slam 1d6+1 to-hit=3",
    ]
    values = roster.values["Ann"]
    assert [values[key] for key in ("hp", "current-hp", "con-mod", "initiative")] == ["45", "12", "3", "14"]


def test_it_shows_the_maximum_as_it_stands():
    assert "Ann: HP 9/15;" in str(Campaign("srd5").import_roster("Name,HP,Exhaustion\nAnn,9/30,4", dry_run=True))


def test_it_says_who_arrives_dead():
    assert "Ann: HP 0/9, dead" in str(Campaign("srd5").import_roster("Name,HP\nAnn,0/9", dry_run=True))


def test_a_long_preview_is_cut_short_unless_all_is_asked_for(game):
    (roster := game.with_name("long.csv")).write_text(LONG)
    short = call("import", game, roster, "--dry-run").stdout
    assert (short.count("immune: curse"), short.count(": HP ")) == (49, 8)
    assert "--all" in short
    assert "Imp, hp: 'or so'" in short
    whole = call("import", game, roster, "--dry-run", "--all").stdout
    assert all(f"Orc {at}: HP 9" in whole and f"immune: curse {at}\n" in whole for at in range(100))


def test_those_that_lack_the_same_thing_share_a_line():
    roster = Campaign("srd5").import_roster("Name,HP,Immunities\nAnn,9,charmed\nBo,9,charmed", dry_run=True)
    assert "  Ann and Bo, immune: charmed" in str(roster).splitlines()


def test_the_log_sums_it_up():
    campaign = Campaign("srd5")
    campaign.import_roster(LONG)
    (entry,) = campaign.log()
    assert len(str(entry).splitlines()) < 12


def test_a_cell_cannot_command_the_terminal():
    roster = Campaign("srd5").import_roster("Name,HP,Immunities\nAnn,9,\x1b[2J", dry_run=True)
    assert "\x1b" not in str(roster)
