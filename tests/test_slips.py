"""A slip is never taken for something else, and ordinary typing is understood."""

import pytest
from playing import call, played

from bloodied import Campaign, Invalid, Refused, run_script, solve_script, system_ids

SHEETS = {"mortal-wounds": "con=12 spirit=10", "negative-hp": "wis=10", "death-saves": "wound-threshold=99"}
every_system = pytest.mark.parametrize("system", system_ids())


def cora(system, *commands, hp=20):
    return played(system, f"add Cora hp={hp} {SHEETS.get(system, '')} player", *commands)


def refusal(campaign, command):
    version = campaign.version
    with pytest.raises(Invalid) as error:
        campaign.do(command)
    assert campaign.version == version
    return str(error.value)


@every_system
@pytest.mark.parametrize("key", ["hp", "max-hp"])
def test_a_signed_value_is_refused_with_both_readings(system, key):
    assert f"{key}=25 or {key}=5." in refusal(cora(system), f"set Cora {key}=+5")


def test_hp_given_to_the_dead_do_not_pass_for_a_revival():
    assert "Still dead" in str(cora("srd5", "Cora 99").set("Cora", hp=3))


def test_any_count_is_refused_so_but_a_modifier_keeps_its_sign():
    campaign = cora("srd5", "temp Cora 3")
    assert "temp=5 or temp=2" in refusal(campaign, "set party temp=+2")
    campaign.do("set Cora con-mod=+2")
    assert campaign["Cora"].sheet["con-mod"] == "2"
    with pytest.raises(Invalid, match="hp=25 or hp=5"):
        campaign.set("Cora", hp="+5")


@pytest.mark.parametrize("change", ["dr=natural:+1", "wound-step=+5%"])
def test_so_is_a_plus_in_a_pair_or_a_percentage(change):
    assert "not a change" in refusal(cora("mortal-wounds"), f"set Cora {change}")


@pytest.mark.parametrize("play", [run_script, solve_script])
def test_a_script_is_held_to_the_same(play):
    with pytest.raises(Invalid, match=r"Line 3: .*hp=25 or hp=5"):
        play("system srd5\nadd Cora hp=20\nset Cora hp=+5")


@pytest.mark.parametrize(
    ("hit", "lost"),
    [
        ("1d8 + 4 slashing", 0),
        ("1d8 +4 slashing", 0),
        ("1d8+ 4 slashing", 0),
        ("1d8 - 1 slashing", 0),
        ("1d8 + 4 slashing damage + 2 fire damage", 2),
        ("1d8 + 4 slashing + 3 fire", 3),
        ("3 fire + 1d8 + 4 slashing", 3),
        ("1d8+1 + 4 slashing", 6),
        ("1d8 fire + 4 slashing", 5),
        ("1d8 + 4 half", 4),
    ],
)
def test_dice_and_then_a_number_are_one_part(hit, lost):
    campaign = played("srd5", "add Wight hp=45 immune=slashing", f"damage Wight {hit} rolls=5")
    assert campaign["Wight"]["hp"] == 45 - lost


@every_system
@pytest.mark.parametrize("word", ["heal", "healing", "HEAL"])
def test_a_verb_is_no_type_of_damage(system, word):
    assert refusal(cora(system), f"Cora 5 {word}").endswith("Did you mean: heal Cora 5")


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("Cora 5 repair", "repair Cora 5"),
        ("Cora 17 init", "initiative Cora 17"),
        ("Cora 5 hael", "heal Cora 5"),
        ("Cora 5 temp", "not a type of damage"),
        ("Cora 5 nonlethal", "not a type of damage"),
        ("Cora 5 ignore-armour", "'ignore-armor'"),
        ("damage Cora +5", "heal Cora 5 or damage Cora 5"),
        ("initiative Cora +2", "initiative Cora d20+2"),
        ("roll Cora 14,+2", "bonus=2"),
        ("option round-seconds=+4", "without the plus"),
    ],
)
def test_other_slips(typed, told):
    assert told in refusal(cora("death-saves"), typed)


@pytest.mark.parametrize("kind", ["heat", "acid", "necrotic", '"heal"'])
def test_any_other_word_is_still_a_type_and_so_is_one_in_quotes(kind):
    assert cora("death-saves", f"Cora 5 {kind}")["Cora"]["hp"] == 15


@every_system
@pytest.mark.parametrize(("half", "lost"), [("half", 6), ("half=yes", 6), ("half=no", 13)])
def test_half_is_a_flag(system, half, lost):
    campaign = cora(system, f"Cora 13 {'torso' * (system == 'body-parts')} {half}", hp=100)
    assert campaign["Cora"]["hp"] == 100 - lost


def test_a_number_that_could_be_the_owed_roll_is_refused_with_both_commands():
    campaign = played("srd5", "add Dov hp=30 player", "Dov 30", "turn Dov")
    for target in "Dov", "party":
        assert f"roll Dov 14 or damage {target} 14" in refusal(campaign, f"{target} 14")
    for hit in "Dov 21", "Dov 14 fire", "damage Dov 14":
        assert "waits for an answer" in str(campaign.do(hit, dry_run=True))
    campaign.do("roll Dov 12")
    assert "roll Dov 14 or damage Dov 14" in refusal(campaign, "amend last Dov 14")


def test_so_is_one_that_could_be_the_gms_answer():
    campaign = cora("mortal-wounds", "set Cora dr=natural:9", "Cora 3 slashing")
    assert "choose Cora 2 or damage Cora 2" in refusal(campaign, "Cora 2")


def test_a_slip_that_is_already_in_the_log_is_replayed_as_it_was_played(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("bloodied.language.binding.refuse_slips", lambda *_: None)
        campaign = cora("death-saves", "Cora 2", "set Cora hp=+15", "Cora 5 heal", "Cora 1")
    campaign.amend(2, "Cora 3")
    campaign.amend(5, "Cora 2")
    assert campaign["Cora"]["hp"] == 15 - 5 - 2


@pytest.mark.parametrize("words", [["pass", "-3h"], ["pass", "-h3"], ["add", "Orc", "hp=5", "--dryrun"]])
def test_a_word_that_resembles_an_option_is_refused(tmp_path, words):
    Campaign.new(file := tmp_path / "game", "srd5").close()
    result = call("do", file, *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words[-1] in result.stderr
    assert call("do", "-h").stdout.startswith("Usage")


@every_system
@pytest.mark.parametrize("hp", ["hp=4d6 + 6", 'hp="4d6 + 6"', "hp=4d6 +6"])
def test_hp_may_be_spaced_dice(system, hp):
    sheet = SHEETS.get(system, "")
    campaign = played(
        system, f"add Orc {hp} {sheet} rolls=1,2,3,4", f"template Imp {hp} {sheet}", "add Imp rolls=6,6,6,6"
    )
    assert (campaign["Orc"]["hp"], campaign["Imp"]["hp"]) == (16, 30)


def test_so_may_any_amount():
    campaign = cora("mortal-wounds", "Cora 15", "heal Cora 1d4 + 2 rolls=1", "Cora +1d4 + 1 rolls=2")
    played("", "effect Cora Ward temp=1d4 + 4 rolls=3", "initiative Cora d20 - 1 rolls=9", campaign=campaign)
    assert (campaign["Cora"]["hp"], campaign["Cora"]["temp"], campaign["Cora"].initiative) == (11, 7, 8)


@pytest.mark.parametrize(
    ("command", "seconds"),
    [
        ('pass "10 minutes"', 600),
        ("pass 10 min", 600),
        ("pass 1 hour 30 minutes", 5400),
        ("pass 1.5h", 5400),
        ("pass 1 week", 7 * 86400),
        ('rest Cora long watch="2 hours"', 36000),
        ("rest Cora long watch=2 hours care=3", 36000),
    ],
)
def test_a_duration_may_be_in_words(command, seconds):
    assert cora("mortal-wounds", command).view().clock == seconds


@pytest.mark.parametrize("duration", ["2 months", "1.5 rounds", "10", "3 hoursago"])
def test_what_only_resembles_a_duration_is_refused(duration):
    assert duration.split()[0] in refusal(cora("srd5"), f"pass {duration}")


@pytest.mark.parametrize("lasting", ['for="3 rounds"', "for=3 rounds"])
def test_a_condition_may_last_for_words(lasting):
    assert cora("srd5", f"condition Cora Hexed {lasting}")["Cora"].view.tags[-1].text == "Hexed (3 rounds)"


def test_a_height_may_be_in_words():
    assert cora("srd5", "fall Cora 20 feet rolls=2,3")["Cora"]["hp"] == 15


@pytest.mark.parametrize(
    ("answer", "successes"),
    [("8 bonus=1d4 rolls=2", 1), ("8 bonus=1d4 rolls=1", 0), ("11 bonus=-1d4 rolls=2", 0), ("6 bonus=1d4 + 3", 1)],
)
def test_a_bonus_may_be_dice(answer, successes):
    campaign = cora("srd5", "Cora 20", "turn Cora", f"roll Cora {answer}")
    assert (campaign["Cora"]["successes"], campaign["Cora"]["failures"]) == (successes, 1 - successes)


def test_the_only_open_roll_takes_a_bonus_with_no_name():
    assert cora("srd5", "Cora 20", "turn Cora", "8 bonus=2")["Cora"]["successes"] == 1


def test_a_rolled_bonus_stays_through_corrections():
    campaign = cora("srd5", "Cora 20", "turn Cora", "roll Cora 7 bonus=1d4 rolls=3")
    campaign.amend(2, "Cora 21")
    assert campaign["Cora"]["successes"] == 1
    campaign.amend(4, "roll Cora 7 bonus=1d4 rolls=2")
    assert campaign["Cora"]["failures"] == 1


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("effect Ann Death Ward", '"Death Ward"'),
        ("effect Ann wild shape form=9", '"wild shape"'),
        ("concentrate Ann Shield of Faith", '"Shield of Faith"'),
        ("effect Ann boon deth-ward", "Did you mean 'death-ward'"),
    ],
)
def test_a_name_of_several_words_is_refused_with_its_quotes(command, told):
    with pytest.raises(Invalid, match=told):
        played("srd5", "add Ann hp=9", command)


@pytest.mark.parametrize(
    ("command", "meant"),
    [("condition Ann Rage", "Rage"), ("condition Ann Paralysed", "Paralyzed"), ("effect Ann DeathWard", "Death Ward")],
)
def test_a_label_that_only_looks_as_if_it_had_rules_says_so(command, meant):
    campaign = played("srd5", "add Ann hp=9")
    assert meant in str(campaign.do(command)).partition("That is only")[2]
    assert "That is only" not in str(campaign.do("condition Ann Prone")) + str(campaign.do("effect Ann Bless"))


def test_an_effect_takes_the_place_of_a_reminder_with_its_label():
    card = played("srd5", "add Ann hp=9", "condition Ann Rage", "effect Ann Rage")["Ann"]
    assert [tag.text for tag in card.view.tags] == ["Rage (10 rounds)"]


def test_the_second_die_of_two_says_that_it_is():
    campaign = played("srd5", "add Ann hp=9 save-advantage player", "Ann 9", "turn Ann", "roll Ann 15")
    assert campaign["Ann"].question.need.startswith("This is die 2 of 2.")


def test_a_misspelt_key_of_an_effect_is_not_taken_for_a_score():
    with pytest.raises(Invalid, match="Did you mean 'rolls'"):
        played("mortal-wounds", "add Kara con=10 spirit=10 hp=40", "effect Kara Ward temp=d4 rols=3")


@pytest.mark.parametrize("value", ["+5", "lots"])
@pytest.mark.parametrize(("key", "label"), [("hp", "Current HP"), ("max-hp", "Max HP")])
def test_a_slip_in_setting_hp_says_which_hp(key, label, value):
    with pytest.raises(Refused, match=f"^{label}: "):
        played("srd5", "add Ann hp=20").do(f"set Ann {key}={value}")
