"""What is exported comes back as it left, and never replaces a file of the user's."""

import csv
import io
import json
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace
from playing import call, played

from bloodied import Campaign, FileProblem, Invalid, Refused, plot, solve_script, system_ids
from bloodied.conformance.games import Game
from bloodied.conformance.random_player import Player

WOUNDS = {"fire": [f"Burn {face}, “deep”; −2 to hit" for face in range(1, 11)]}
TROLL = "add Troll con=18 spirit=8 hp=60 regeneration=5"


def imported(roster, system="srd5", **how):
    campaign = Campaign(system, seed=1)
    campaign.import_roster(roster, **how)
    return campaign


def creatures(campaign):
    """All that is shown of each, and all that the rules hold, without what belongs to one campaign's log."""
    view, table = campaign.view(), campaign.table()
    return [
        (
            replace(card, id="", place=0, anchors=(), casters=(), first_name=""),
            view.endings(card),
            each.state,
            each.timers,
        )
        for card, each in zip(view.creatures, table.creatures.values(), strict=True)
    ]


def edited(roster, name, **cells):
    rows = list(csv.DictReader(io.StringIO(roster)))
    next(row for row in rows if row["name"] == name).update({key.replace("_", "-"): cells[key] for key in cells})
    writer = csv.DictWriter(text := io.StringIO(), dict.fromkeys(key for row in rows for key in row))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("system", system_ids())
@pytest.mark.parametrize("seed", range(8))
def test_a_roster_exported_after_random_play_imports_as_the_same_creatures(system, seed):
    game, random, campaign = Game(system, seed), Random(seed), Campaign(system, seed=seed)
    for step, text in enumerate(game.moves(campaign)):
        game.attempt(campaign, text)
        one, other = (random.choice(campaign.view().creatures).name for _ in range(2))
        lasting = random.choice(["for=3r", "for=2h", f"until=end:{other}", f"until=start:{other}", ""])
        extras = f"condition {one} Hex{step % 3} {lasting}", f"effect {one} Ward temp=4 {lasting}", f"set {one} hidden"
        game.attempt(campaign, random.choice([*extras, f'set {one} note="=1+1, or −2"', f"routine {one} rest=none"]))
        if step % 8 == 7:
            again = Campaign(system)
            again.apply_house_rules(campaign.house_rules())
            again.import_roster(campaign.export().encode("utf-8-sig"))
            assert creatures(again) == creatures(campaign), "\n".join(game.commands)


def test_wounds_keep_their_text():
    campaign = played("death-saves", "add Cora hp=30")
    campaign.apply_house_rules(f"wound-table.fire = {json.dumps(WOUNDS['fire'])}")
    campaign.do("Cora 12 fire rolls=4")
    assert imported(campaign.export())["Cora"].view.lasting == ("Wound: fire 4: Burn 4, “deep”; −2 to hit",)


def test_a_beheaded_troll_stays_so():
    again = imported(played("mortal-wounds", TROLL, "behead Troll").export())
    played("", "pass 1m", campaign=again)
    assert again["Troll"]["dead"]
    played("", "rejoin Troll", "turn Troll", campaign=again)
    assert not again["Troll"]["dead"]


def test_effects_and_conditions_come_too_and_end_on_time():
    ends = "effect Troll Ward temp=5 for=2h", "condition Troll Hexed until=end:Imp", "pass 1s"
    again = imported(played("mortal-wounds", TROLL, "add Imp hp=3 minion", *ends).export())
    assert [tag.text for tag in again["Troll"].view.tags] == ["Ward", "Hexed"]
    assert "Hexed ends" in str(played("", "turn Imp", campaign=again).turn("Troll"))
    assert [again.pass_time(time) and again["Troll"]["temp"] for time in ("1h59m58s", "1s")] == [5, 0]


def test_an_ending_on_the_turn_of_one_who_is_left_out_is_listed():
    roster = played("srd5", "add Ann hp=5", "add Bo hp=5", "condition Ann Hexed until=end:Bo").export()
    assert "Bo's turn" in str(Campaign("srd5").import_roster("\n".join(roster.splitlines()[:2])))


def test_an_open_question_comes_too_with_the_dice_already_rolled_and_can_be_corrected():
    moves = "add Ann hp=9 save-advantage player", "Ann 9", "turn Ann", "roll Ann 15", "damage Ann 1"
    again = imported(played("srd5", *moves).export())
    again.do("roll Ann 2")
    assert (again["Ann"]["successes"], again["Ann"]["failures"]) == (1, 1)
    again.insert(1, "add Bo hp=5")
    again.amend(2, "roll Ann 20")
    assert (again["Ann"]["hp"], again["Ann"]["successes"], again["Ann"].question) == (0, 0, None)


@pytest.fixture
def roster():
    moves = "add Cora hp=30 player", "add Dov hp=20", "initiative Dov 7", "Cora 12 fire rolls=4", "condition Cora Hexed"
    return played("death-saves", *moves).export()


def test_an_edited_cell_counts_and_the_rest_stays(roster):
    cora = imported(edited(roster, "Cora", hp="40", current_hp="25", might="2", player=""))["Cora"]
    assert (cora["hp"], cora["max-hp"], cora.sheet["might"], cora.player) == (25, 40, "2", False)
    assert [tag.text for tag in cora.view.tags] == ["Wound: fire 4", "Hexed"]
    dov = imported(edited(roster, "Dov", hp="28"))["Dov"]
    assert (dov["hp"], dov["max-hp"], dov.initiative) == (28, 28, 7)


def test_its_headings_may_be_retyped(roster):
    headings, _, rows = roster.partition("\n")
    assert creatures(imported(f"{headings.title().replace('-', ' ')}\n{rows}")) == creatures(imported(roster))


@pytest.mark.parametrize(
    ("cells", "told"),
    [({"current_hp": ""}, "current-hp is blank"), ({"system": "srd5"}, "death-saves"), ({"current_hp": "99"}, "above")],
)
def test_a_row_that_disagrees_with_its_saved_state_is_refused(roster, cells, told):
    with pytest.raises(Invalid, match=told):
        imported(edited(roster, "Cora", **cells))


def test_so_is_a_saved_state_that_was_edited(roster):
    with pytest.raises(Invalid, match=r"Cora.*edited"):
        imported(roster.replace('""hp"":18', '""hp"":99'))


@pytest.mark.parametrize("system", system_ids())
def test_house_rules_and_templates_come_back_too(system):
    campaign, player = Campaign(system, seed=1), Player(system, 1)
    campaign.add_sample()
    for text in (player.command(campaign.table()) for _ in range(150)):
        with suppress(Refused):
            campaign.do(text if text.startswith(("option", "set")) else "save all")
    again = Campaign(system)
    again.apply_house_rules(campaign.house_rules())
    again.import_roster(campaign.export("templates"), templates=True)
    assert again.table().options[system] == campaign.table().options[system]
    templates = [{name: dict(each.fields) for name, each in one.table().templates.items()} for one in (again, campaign)]
    assert templates[0] == templates[1] != {}


def test_the_whole_campaigns_json_says_how_to_move_a_campaign():
    with pytest.raises(Invalid, match=r"make a backup.*export the roster"):
        imported(played("srd5", "add Ann hp=5").export("campaign"))


@pytest.mark.parametrize(("name", "encoding"), [("Łukasz", "cp1250"), ("Zoë", "mac-roman")])
def test_a_roster_that_is_not_utf_8_says_how_it_was_read_and_takes_its_encoding(game, name, encoding):
    (roster := game.with_name("party.csv")).write_bytes(f"Name,HP\n{name},9\n".encode(encoding))
    assert "read as Windows-1252" in call("import", game, roster, "--dry-run").stdout
    assert call("import", game, roster, "--encoding", "no-such").exit_code == 2
    assert f"1 creature: {name}." in call("import", game, roster, "--encoding", encoding).stdout


@pytest.fixture
def game(tmp_path):
    return played("srd5", "add Ann hp=9 player", "Ann 2").backup(tmp_path / "game")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("party.xlsx", b"PK\x03\x04 a workbook"),
        ("party.csv", b"name,system,hp\nAnn,srd5,9\n"),
        ("party.csv", b"\xef\xbb\xbfname,system,hp\r\nAnn,srd5,9\r\n"),
        ("party.csv", b"\xef\xbb\xbfname,system,hp,loot\nAnn,srd5,9,a ring\n"),
        ("party.json", b'{"name": "Ann"}'),
        ("notes", b"Ann is the heir."),
    ],
)
def test_an_export_leaves_the_users_own_file_alone(game, name, content):
    (out := game.with_name(name)).write_bytes(content)
    result = call("export", game, out)
    assert (result.exit_code, out.read_bytes()) == (2, content)
    assert name in result.stderr


@pytest.mark.parametrize("name", ["party.csv", "party.json"])
def test_it_replaces_an_earlier_export_or_with_force_any_file_but_a_campaign(game, name):
    (out := game.with_name(name)).write_text("notes")
    assert call("export", game, out, "--force").exit_code == 0
    call("do", game, "add Newcomer hp=3")
    assert call("export", game, out).exit_code == 0 and "Newcomer" in out.read_text("utf-8")
    assert call("export", game, game, "--force").exit_code == 2


def test_an_export_that_has_been_added_to_is_the_users_own(game):
    call("export", game, out := game.with_name("party.csv"))
    out.write_bytes(added := out.read_bytes() + b"Dragon,srd5,200\n")
    assert (call("export", game, out).exit_code, out.read_bytes()) == (2, added)


@pytest.mark.parametrize("words", [["a.xlsx"], ["a.ods"], ["a.tsv"], ["a.csv", "--json"], ["a.json", "--templates"]])
def test_nothing_is_written_under_another_formats_name(game, words):
    for force in [], ["--force"]:
        assert call("export", game, out := game.with_name(words[0]), *words[1:], *force).exit_code == 2
        assert not out.exists()


def test_an_export_that_fails_leaves_the_earlier_one(game, monkeypatch):
    def failing(_):
        yield "{"
        raise FileProblem("Damaged.")

    call("export", game, out := game.with_name("all.json"))
    earlier = out.read_bytes()
    monkeypatch.setattr(Campaign, "export_in_pieces", failing)
    assert call("export", game, out).exit_code == 2
    assert out.read_bytes() == earlier and not list(out.parent.glob(".*"))


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_chart_replaces_only_a_chart(game, suffix):
    (out := game.with_name(f"map.{suffix}")).write_bytes(b"the GM's map")
    (script := game.with_name("script")).write_text(text := "system srd5\nadd Ox hp=3\nspread-of Ox hp")
    for words in ("recap", game), ("odds", script):
        assert "--force" in call(*words, "--plot", out).stderr
    with pytest.raises(FileProblem):
        plot(solve_script(text), out)
    assert out.read_bytes() == b"the GM's map"
    assert call("recap", game, "--plot", out, "--force").exit_code == call("odds", script, "--plot", out).exit_code == 0


def test_a_ward_and_a_form_come_back_from_the_plain_columns_alone():
    roster = played("srd5", "add Fen hp=20", "effect Fen Bear ward=12 form=30", "Fen 15").export()
    card = imported(edited(roster, "Fen", saved_state="").encode())["Fen"]
    assert (card["hp"], card["ward"], card["form"]) == (20, 0, 27)
