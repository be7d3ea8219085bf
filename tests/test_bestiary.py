"""Adding monsters by name, searching for them, shipping them in a plug-in, and rating a fight by their XP."""

import json
import subprocess
import sys

import pytest
from playing import call, played
from toy_systems import register, toy

from bloodied import Campaign, Invalid, Refused, bestiary, conformance, kit, solve_script, sweep_script
from bloodied.language.completion import complete

PARTY = ("add Ann hp=30 ac=15 level=3 player", "add Bo hp=20 ac=12 hit-dice=2d8 player", "action party Axe 9 to-hit=5")


def figures(card):
    return card["max-hp"], card.stats.ac, [each.label for each in card.stats.usual_attacks]


TROLL, PLAIN = (84, 15, ["Bite", "Claw", "Claw"]), (9, None, [])


@pytest.mark.parametrize(
    ("commands", "name", "expected"),
    [
        (["add Troll"], "Troll", TROLL),
        (["add TROLL count=2"], "TROLL2", TROLL),
        (["add Troll hp=9"], "Troll", PLAIN),
        (["add Troll hp=9 like=Troll"], "Troll", (9, *TROLL[1:])),
        (["add Troll ac=17 hidden"], "Troll", (84, 17, TROLL[2])),
        (["add Grond like=troll"], "Grond", TROLL),
        (["template Troll hp=9", "add Troll"], "Troll", PLAIN),
        (["template Troll hp=9", "add Grond like=Troll"], "Grond", PLAIN),
        (["template Troll hp=9", 'add Grond like="Troll 2014"'], "Grond", TROLL),
        (["template Troll hp=9", "forget Troll", "add Troll"], "Troll", TROLL),
        (['template "Ice Troll" like=Troll hp=99', "add Ice Troll"], "Ice Troll", (99, *TROLL[1:])),
        (["option edition=2024", "add Troll"], "Troll", (94, 15, ["Rend"] * 3)),
        (["option edition=2024", "add Troll like=Troll 2014"], "Troll", TROLL),
        (["system death-saves", "add Troll system=srd5"], "Troll", TROLL),
        (["add Troll in=Cave", "option edition=2024", "encounter start Cave"], "Troll", TROLL),
        (["add Giant Rat hidden count=2"], "Giant Rat1", (7, 12, ["Bite"])),
        (["add Giant Rat hp=9"], "Giant Rat", PLAIN),
        (["add Nibbler like=Giant Rat hidden"], "Nibbler", (7, 12, ["Bite"])),
        (["add will o wisp"], "will o wisp", (22, 19, ["Shock"])),
        (["add Svirfneblin"], "Svirfneblin", (16, 15, ["War Pick"])),
        (["option edition=2024", "add Goblin Minion"], "Goblin Minion", (7, 12, ["Dagger"])),
        (["option edition=2024", "add Goblin minion hp=9"], "Goblin", PLAIN),
        (["add Troll roll-hp rolls=1,1,1,1,1,1,1,2"], "Troll", (49, *TROLL[1:])),
    ],
)
def test_what_add_starts_from(commands, name, expected):
    assert figures(played("srd5", *commands)[name]) == expected


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("add Trol", "The 2014 bestiary has no 'Trol'. Did you mean 'Troll'?"),
        ("add Goblins count=3", "Did you mean 'Goblin'?"),
        ("add Giant Rta", "Did you mean 'Giant Rat'?"),
        ("add Grond like=Oger", "Did you mean 'Ogre'?"),
        ("add Red Dragon", "'Adult Red Dragon', 'Ancient Red Dragon', 'Red Dragon Wyrmling' or 'Young Red Dragon'"),
        ("add Goblin Boss", 'like="Goblin Boss 2024"'),
        ("add Zzz", "A creature of your own needs Max HP. Give hp="),
        ("add Kara player", "Missing: Max HP. Give hp="),
        ("add Troll like=none", "Missing: Max HP. Give hp="),
        ("add Troll system=death-saves", "Give hp="),
        ("add Giant Rat hiden", "Did you mean 'hidden'?"),
        ("add Troll hp=9 roll-hp", "Give hp= or roll-hp, not both."),
        ("add Zzz like=none roll-hp", "as in: hp=2d8+2"),
        ("add Goblin 6", "as in: add Goblin count=6."),
        ("add Orc", "For one more, give count=1."),
    ],
)
def test_a_name_that_fits_nothing_is_refused_with_what_was_meant(command, said):
    campaign = played("srd5", "add Orc")
    with pytest.raises(Refused) as refusal:
        campaign.do(command)
    assert said in str(refusal.value)
    assert len(campaign.log()) == 1


@pytest.mark.parametrize(
    ("command", "changes"),
    [
        ("Hill Giant 5", {"Hill Giant": 100}),
        ("damage hill giant 5 fire", {"Hill Giant": 100}),
        ("Ogre Zombie 5", {"Ogre Zombie": 80}),
        ("Ogre 5", {"Ogre": 54}),
        ("Giant Rats 2", {"Giant Rat1": 5, "Giant Rat2": 5}),
        ("Giant Rat1-2,Hill Giant 2 half=Giant Rat2", {"Giant Rat1": 5, "Giant Rat2": 6, "Hill Giant": 103}),
        ("attack Giant Rat1 Hill Giant rolls=19,1", {"Hill Giant": 102}),
        ("attack Ogre Ogre Zombie Javelin rolls=19,1,1", {"Ogre Zombie": 79}),
        ("set Hill Giant hp=3", {"Hill Giant": 3}),
        ("set Dire Wolf count=3 in=Den", {}),
        ("use Lich Legendary Resistance", {}),
    ],
)
def test_a_name_of_several_words_needs_no_quotes(command, changes):
    adding = ("Hill Giant", "Ogre", "Ogre Zombie", "Giant Rat count=2", "Lich", "Dire Wolf in=Den")
    campaign = played("srd5", *(f"add {each}" for each in adding), command)
    for _ in range(2):  # The second time, a correction has played it again.
        assert {it.name: it["hp"] for it in campaign.view().creatures if it["hp"] < it["max-hp"]} == changes
        assert "refused" not in str(campaign.insert(1, "option edition=2014"))
        campaign.do("insert 7 pass 1r")


def test_such_a_name_works_in_questions_and_for_its_player():
    script = "system srd5\nadd Dire Wolf\nDire Wolf d2\nchance-of Dire Wolf hp=36\nspread-of Dire Wolf hp"
    chance, spread = solve_script(script).answers
    assert (chance.chance.probability, list(spread.spread)) == (0.5, [35, 36])
    campaign = played("srd5", 'add "Sir Bors" hp=5 player', "Sir Bors 5", "turn Sir Bors")
    with pytest.raises(Invalid, match="owes a roll"):
        campaign.do("Sir Bors 14")
    assert campaign.reply("odds Sir Bors").lookup == "odds"
    assert campaign.player("Sir Bors").do("heal Sir Bors 3").data == {"proposal": "heal 3"}


def test_the_gm_is_told_what_is_not_run_and_players_are_not():
    campaign = played("srd5", *PARTY)
    assert "From the 2014 bestiary's Troll. Not run: Keen Smell." in str(campaign.do("add Troll revealed alias=Hulk"))
    assert "Not run: Keen Smell." in campaign["Troll"].stats_in_words
    assert "Constitution save +5" in " ".join(campaign["Troll"].stats_in_words)
    assert "Not run (spell): Light, Sacred Flame, Thaumaturgy, Bless," in str(campaign.do("add Acolyte"))
    assert "Keen" not in repr(campaign.player_view("Ann"))


def test_a_correction_of_the_edition_brings_that_editions_monster():
    campaign = played("srd5", "add Ann hp=5", "add Troll", "Troll 10", "insert 1 option edition=2024")
    assert (campaign["Troll"]["hp"], campaign["Troll"]["max-hp"]) == (84, 94)
    campaign.do("amend 2 add Ogre")
    assert (campaign["Ogre"]["hp"], campaign["Ogre"]["max-hp"]) == (58, 68)


def test_a_monster_comes_back_whole_from_an_export():
    campaign, other = played("srd5", "add Lich", "save Lich", "Lich 30 fire"), Campaign("srd5")
    other.import_roster(campaign.export())
    other.import_roster(campaign.export("templates"), templates=True)
    other.do("add Twin like=Lich")
    for name in "Lich", "Twin":
        assert (other[name].sheet, other[name].stats) == (campaign["Lich"].sheet, campaign["Lich"].stats)


def test_a_sweep_of_hp_keeps_the_monster():
    script = "system srd5\nadd Ogre Zombie\ndamage Ogre 50 poison\nchance-of Ogre hp>9"
    cases = sweep_script(script, {"Ogre Zombie.hp": [9, 10]}).cases
    assert [case.odds.answers[0].chance.probability for case in cases] == [0, 1]


def test_monsters_are_completed():
    offers = complete(played("srd5", "template Tribble hp=1").table(), "add tri")
    assert [each.text for each in offers] == ['"Tribal Warrior"', "Triceratops", "Tribble"]
    assert offers[1].about == "huge beast (dinosaur), CR 5"


def test_a_command_that_names_no_monster_opens_no_bestiary(tmp_path):
    path = tmp_path / "a.bloodied"
    played("srd5", "add Troll", campaign=Campaign.new(path, "srd5")).close()
    script = """
import sys, bloodied
opened = []
sys.addaudithook(lambda event, given: opened.append(str(given[0])) if event == "open" else None)
with bloodied.Campaign.open(sys.argv[1]) as campaign:
    for command in "Troll 5", "add Goblin player hp=7", "add Orc":
        campaign.do(command)
        print(sum(each.endswith(".csv") for each in opened))
"""
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).split() == ["0", "0", "1"]


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("troll 2024", ["Troll", "Troll Limb"]),
        ("TROLLS 2014", ["Troll"]),
        ("cr 30", ["Tarrasque", "Tarrasque"]),
        ("cr>23 2014", ["Ancient Gold Dragon", "Ancient Red Dragon", "Tarrasque"]),
        ("2014 undead 1/4", ["Skeleton", "Zombie"]),
        ("2014 undead ¼", ["Skeleton", "Zombie"]),
        ("2014 undead cr=0.25", ["Skeleton", "Zombie"]),
        ("2014 undead CR 13-21", ["Vampire", "Mummy Lord", "Lich"]),
        ("2014 undead 15+", ["Mummy Lord", "Lich"]),
        ("2014 wolves large", ["Dire Wolf", "Winter Wolf"]),
        ("2014 devils cr5", ["Barbed Devil"]),
        ("2014 tiny dragon", ["Pseudodragon"]),
        ("will o wisp 2014", ["Will-o'-Wisp"]),
        ("tiny 30", []),
    ],
)
def test_a_search_by_name_kind_and_cr(words, names):
    assert [each.name for each in bestiary(words)] == names


@pytest.mark.parametrize(
    ("words", "said"),
    [("torll", "Did you mean 'Troll'"), ("red dargon", "Did you mean 'dragon'"), ("x" * 81, "80 characters")],
)
def test_a_misspelt_search_gets_a_suggestion(words, said):
    with pytest.raises(Invalid, match=said):
        bestiary(words)


def test_a_campaign_searches_its_own_edition_and_templates():
    campaign = played("srd5", "option edition=2024", 'template "Troll Limb" hp=3 cr=1')
    found = [(each.name, each.bestiary, each.xp) for each in campaign.bestiary("troll")]
    assert found == [("Troll", "2024", 1800), ("Troll Limb", "", 200)]
    assert [each.bestiary for each in campaign.bestiary("orc 2014")] == ["2014"]
    assert [each.bestiary for each in campaign.bestiary("Orc")] == ["2014"]


def test_the_program_prints_one_monster_in_full_and_others_in_a_line(tmp_path):
    lines = call("bestiary", "troll", "2024").output.splitlines()
    assert lines[:2] == ["Troll (2024): large giant, CR 5, 1,800 XP", "  HP 94 (9d10+45), AC 15, initiative +1."]
    assert "Troll Limb 1/2 100 14 13 2024 small giant" in [" ".join(line.split()) for line in lines]
    assert "Wizards of the Coast" in lines[-1]
    [lich] = json.loads(call("bestiary", "lich", "2014", "--json").output)["monsters"]
    assert (lich["cr"], lich["xp"], lich["sheet"]["hp"], lich["ac"]) == ("21", 33_000, "135", 17)
    assert {"label": "Legendary", "most": 3, "refill": "turn"} in lich["counters"]
    assert call("bestiary", "--system", "body-parts").exit_code == 2
    call("new", tmp_path / "a", "--system", "srd5")
    assert call("do", tmp_path / "a", "bestiary", "troll").output.startswith("Troll (2014)")


def shipping(monkeypatch, tmp_path, text, **how):
    (file := tmp_path / "beasts.csv").write_text(text, "utf-8", newline="")
    return register(monkeypatch, toy(bestiaries=(kit.Bestiary("core", file),), **how))


def test_any_system_may_ship_a_bestiary(monkeypatch, tmp_path):
    text = "\ufeffname, kind ,cr,hp,hp-dice,ac,action-list\r\n\r\nBog Rat,vermin,1,4,1d6,9,Nip 2 chance=100%\r\n,,\r\n"
    budgets = kit.XpBudgets("The book", lambda sheet: sheet.hp, lambda sheet: {"easy": 3, "hard": 9}, ("hp", "hp"))
    id = shipping(monkeypatch, tmp_path, text, xp_budgets=budgets)
    campaign = played(id, "add Bog Rat", "add Ann hp=9 player", "action Ann Hit 1", "attack Bog Ann")
    assert (campaign["Ann"]["hp"], campaign["Bog Rat"]["hp"], campaign["Bog Rat"].stats.ac) == (7, 4, 9)
    assert [each.name for each in bestiary("vermin cr 1", system=id)] == ["Bog Rat"]
    assert campaign.fight_odds().rating.name == "hard"
    conformance.bestiary_checks.every_monster_can_be_added_and_can_fight(id, 0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name;hp\nRat;4", "with commas between"),
        ("", "one being name"),
        ("name,hp\nRat,4,5", "row 2 has no name, or more cells"),
        ("name,hp\nRat,4\nrat,5", "two monsters are called rat"),
        ("name,hp,armour\nRat,4,9", "Rat: Unknown column 'armour'"),
        ("name,hp\nRat,lots", "Rat: HP: 'lots' is not a whole number"),
        ("name,hp,action-list\nRat,4,Nip", "Rat: action-list, at 'Nip'"),
        ('name,hp\n"Rat,4', "cannot be read as CSV"),
    ],
)
def test_a_faulty_bestiary_is_named_and_stops_nothing_else(monkeypatch, tmp_path, text, said):
    campaign = Campaign(shipping(monkeypatch, tmp_path, text))
    with pytest.raises(Refused, match=f"is broken: its bestiary beasts.csv: .*{said}"):
        campaign.do("add Rat")
    assert campaign.do("add Rat hp=3")
    assert [each.system for each in bestiary("lich")] == ["srd5", "srd5"]


# Levels 3 and 2 give budgets of 150 + 100, 225 + 150 and 400 + 200.
@pytest.mark.parametrize(
    ("foes", "xp", "name"),
    [
        (["add Goblin count=5"], 250, "low"),
        (["add Goblin count=5", "add Rat"], 260, "moderate"),
        (["add Ogre", "add Orc", "add Goblin"], 600, "high"),
        (["add Ogre", "add Orc count=2"], 650, "over high"),
        (["add Ogre", "add Orc", "kill Ogre"], 100, "low"),
        (["add Ogre cr=3"], 700, "over high"),
        (["add Ogre xp=5"], 5, "low"),
    ],
)
def test_a_fight_is_rated_by_its_xp(foes, xp, name):
    rating = played("srd5", *PARTY, *foes).fight_odds(samples=100, budget=1).rating
    assert (rating.xp, rating.name, rating.budgets) == (xp, name, {"low": 250, "moderate": 375, "high": 600})


def test_a_rating_is_not_guessed():
    campaign = played("srd5", *PARTY, "add Boss hp=9 ac=9", "action Boss Hit 1")
    assert campaign.fight_odds(samples=100, budget=1).rating is None
    played("srd5", "add Orc", "set Ann level=0", campaign=campaign)
    rating = campaign.fight_odds(samples=100, budget=1).rating
    assert rating.name is None
    assert rating.text == (
        "The foes are worth at least 100 XP. To rate that, SRD 5.2.1 (2024) needs the cr of Boss and the level of Ann."
    )


def test_the_odds_give_the_xp_and_what_was_not_run(tmp_path):
    played("srd5", *PARTY, "add Wolf count=6 in=Den", campaign=Campaign.new(tmp_path / "a", "srd5")).close()
    odds = ("odds", tmp_path / "a", "--fight", "Den", "--samples", "100")
    document = json.loads(call(*odds, "--json").output)
    assert (document["xp"], document["rating"]) == (300, "moderate")
    assert "Pack Tactics" in document["creatures"][-1]["left-out"]
    assert "The foes are worth 300 XP. SRD 5.2.1 (2024) rates that moderate" in call(*odds).output
    lines = call(*odds, "--vary", "Wolf.count=5,13").output.splitlines()
    assert "250, low" in lines[1]
    assert "650, over high" in lines[2]
