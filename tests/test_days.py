"""Days by routine, their accounts, conditions, and recaps."""

from fractions import Fraction
from random import Random

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from playing import played

from bloodied import Campaign, Invalid, Refused, solve_script, system_ids
from bloodied.cli import main

HOUR, DAY = 3600, 86400
FELL = ("Cora 5", "Cora 5", "Cora 5", "Cora 3")
"""Takes 18 HP in hits that are under their Wound Threshold (DS-4)."""


def account(entry, name):
    return [str(day) for day in entry.accounts[name]]


# Each of these gives a random routine, and the same day as (hours, command) to type. With no command, time just passes.


def death_saves_day(random):
    sleep, rest = random.randint(1, 12), random.randint(1, 6)
    day = [(24 - sleep - rest, ""), (rest, f"rest WHO {rest}h"), (sleep, f"sleep WHO {sleep}h")]
    return f"sleep={sleep}h rest={rest}h", day


def mortal_wounds_day(random):
    watch, care = random.randint(1, 4), random.choice(["", "care=14", "care=15"])
    return random.choice(
        [
            ("rest=none", [(24, "")]),
            (f"rest=extended {care}", [(24, f"rest WHO extended {care}")]),
            (f"rest=long {care}", [(16, ""), (8, f"rest WHO long {care}")]),
            (f"watch={watch}h {care}", [(16 - watch, ""), (8 + watch, f"rest WHO long watch={watch}h {care}")]),
        ]
    )


def body_parts_day(random):
    treatment = random.choice(["none", "mending", "skill", "magic"])
    return f"treatment={treatment}", [(0, f"treat WHO {treatment}"), (24, "")]


DAYS = {
    "body-parts": body_parts_day,
    "death-saves": death_saves_day,
    "mortal-wounds": mortal_wounds_day,
    "negative-hp": lambda random: ("", [(24, "")]),
    "srd5": lambda random: random.choice([("rest=none", [(24, "")]), ("rest=long", [(16, ""), (8, "rest WHO long")])]),
}


def after_a_fight(system, seed):
    campaign, random = Campaign(system, seed=seed), Random(seed)
    campaign.add_sample()
    campaign.do("set all dice=auto")
    if system == "negative-hp":
        campaign.do("option daily-healing=2")
    for card in campaign.view().creatures:
        for _ in range(7 if system == "body-parts" else 2):
            if not campaign[card.name]["dead"]:
                most = card["max-hp"] // 4 if system == "body-parts" else card["max-hp"] * 3 // 4
                campaign.do(f"damage {card.name} {random.randint(most // 2, most) + 1}")
    return campaign


def to_the_end(campaign, command):
    campaign.do(command)
    while campaign.view().time_kept:
        campaign.do("resume")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("system", system_ids())
def test_days_equal_the_same_rests_and_waits_typed_one_by_one(system, seed):
    random, routine = Random(seed), after_a_fight(system, seed)
    count, cards = random.randint(1, 4), routine.view().creatures
    days = {card.name: DAYS[system](random) for card in cards}
    for name, (fields, _) in days.items():
        if fields:
            routine.do(f"routine {name} {fields}")
    to_the_end(routine, f"days {count}")
    # A typed rest moves everyone's clock, so overlapping routines are each typed at a table of their own.
    for card in random.sample(cards, 4):
        typed = after_a_fight(system, seed)
        for hours, command in days[card.name][1] * count:
            try:
                to_the_end(typed, command.replace("WHO", card.name) or f"pass {hours}h")
            except Refused:
                if hours:
                    to_the_end(typed, f"pass {hours}h")
        ours, theirs = (each.table().creatures[card.id] for each in (routine, typed))
        assert (ours.state, ours.timers, ours.rolled) == (theirs.state, theirs.timers, theirs.rolled), card.name
        assert routine.view().clock == typed.view().clock == count * DAY


def test_routines_are_remembered(tmp_path):
    with Campaign.new(tmp_path / "a.bloodied", "death-saves") as campaign:
        commands = "add Cora hp=40 player", "set Cora hp=1", "routine Cora sleep=3h", "routine Cora rest=2h"
        played("", *commands, campaign=campaign)
        with pytest.raises(Invalid, match="more than a day"):
            campaign.do("routine Cora sleep=23h")
    with Campaign.open(tmp_path / "a.bloodied") as campaign:
        assert account(campaign.do("days 2"), "Cora") == ["Day 1: 1 → 9 HP.", "Day 2: 9 → 17 HP."]


@pytest.fixture
def stopped():
    """At Cora's first Death Saving Throw. Dov regains 16 HP a night (DS-12)."""
    campaign = played("death-saves", "add Cora hp=18 player", "add Dov hp=60 player", "set Dov hp=1", *FELL, "days 2")
    assert list(campaign.view().questions) == ["Cora"]
    assert campaign.view().clock + campaign.view().time_kept == 2 * DAY
    return campaign


def test_days_go_on_once_the_roll_is_in(stopped):
    for command in "resume", "days 1":
        with pytest.raises(Refused):
            stopped.do(command)
    entry = stopped.do("roll Cora 20")
    assert (stopped["Cora"]["hp"], stopped["Dov"]["hp"], stopped.view().clock) == (18, 33, 2 * DAY)
    assert "Death Saving Throw: 1 HP. Conscious again." in account(entry, "Cora")[0]


def test_days_are_rolled_through(stopped):
    while stopped.view().time_kept:  # It stops once more, if a roll made for her would kill her.
        stopped.do("resume auto")
    assert (stopped["Dov"]["hp"], stopped.view().clock, stopped.view().questions) == (33, 2 * DAY, {})


def test_abandoned_days_take_their_routines_with_them(stopped):
    played("", "abandon", "roll Cora 20", campaign=stopped)
    assert stopped.view().clock < HOUR
    stopped.do("pass 2d")
    assert stopped["Dov"]["hp"] == 1


def wasting():
    """Severe and untreated, she loses a tenth of 100 HP on the first day, which is all that she has (BP-11)."""
    parts = "head=2 torso=3 right-arm=1 left-arm=1 right-leg=1 left-leg=1"
    campaign = played("body-parts", "add Cora hp=100 player", f"set Cora {parts}", "days 3")
    assert (campaign.view().clock, campaign["Cora"]["hp"]) == (DAY - 1, 9)
    return campaign


def test_days_stop_before_a_death():
    campaign = wasting()
    assert account(campaign.do("resume"), "Cora")[0].startswith("Day 1: dead.")
    assert campaign.view().clock == 3 * DAY

    campaign = played("", "treat Cora skill", "resume", campaign=wasting())
    assert campaign["Cora"]["hp"] == 9 + 10 + 10 + 25

    campaign = played("", "abandon", campaign=wasting())
    assert (campaign["Cora"]["dead"], campaign.view().time_kept) == (False, 0)


def test_an_account_folds_rolls_and_tells_of_wakings_and_wounds():
    """An hour stable gives 1 HP, and each night 16 (DS-12)."""
    campaign = played("death-saves", "add Cora hp=18", "Cora 18 fire rolls=4")
    assert account(campaign.do("days 2 rolls=12,3,10,19"), "Cora") == [
        "Day 1: 0 → 17 HP, ok. Death Saving Throw: success ×3, failure. Success 3 of 3: stable, and unconscious."
        " Conscious again. Eight hours of sleep heal a Wound (fire 4).",
        "Day 2: 17 → 18 HP.",
    ]


def test_an_account_tells_of_a_death():
    (day,) = account(played("death-saves", "add Cora hp=18", *FELL).do("days 2 rolls=9,1"), "Cora")
    assert day.startswith("Day 1: dead. Death Saving Throw: failure ×2.")


def test_an_account_tells_of_a_lost_limb():
    """The day's loss of 10 is shared out by remaining HP, and the arm's 0.71 of it is among the largest remainders."""
    drops = ["Cora 10 left-arm", "heal Cora 1 left-arm"] * 2
    parts = "head=5 torso=8 right-arm=0 right-leg=0 left-leg=0"
    campaign = played("body-parts", "add Cora hp=100", *drops, f"set Cora {parts}", "treat Cora none")
    assert "the left arm is lost for good" in account(campaign.do("days 1"), "Cora")[0]


def test_an_account_tells_of_failed_checks_day_by_day():
    campaign = played("negative-hp", "option daily-healing=1", "add Al hp=10 level=1 wis=10", "Al 16 rolls=20")
    first, second = account(campaign.do("days 2 rolls=6,6"), "Al")
    assert first.startswith("Day 1: −6 → −5 HP, unconscious.") and "failure" in first
    assert second.startswith("Day 2: −5 → −4 HP, weakened.") and "Wakes." in second


def test_an_account_tells_of_failed_care():
    campaign = played("mortal-wounds", "add Kara con=10 spirit=10 hp=40", "Kara 30", "routine Kara care=14")
    days = account(campaign.do("days 2"), "Kara")
    assert days == [f"Day {day}: {day}0 → {day + 1}0 HP. Care: 14 against 15 fails." for day in (1, 2)]


SHEETS = {"mortal-wounds": "con=10 spirit=10", "negative-hp": "wis=10"}


def fight(*commands, system="mortal-wounds"):
    """It is Ann's turn, and Bo and Cy follow."""
    adds = [f"add {name} hp=20 {SHEETS.get(system, '')} player" for name in ("Ann", "Bo", "Cy")]
    return played(system, *adds, "encounter start", "next", *commands)


def bears(campaign, name="Ann"):
    return any(tag.text.startswith("Hexed") for tag in campaign[name].view.tags)


def lasts(campaign, command, name="Ann"):
    """How many of that command it takes to end the condition."""
    for count in range(20):
        if not bears(campaign, name):
            return count
        campaign.do(command)
    return None


@pytest.mark.parametrize("system", system_ids())
@pytest.mark.parametrize(
    ("duration", "command", "count"),
    [
        ("for=2r", "next", 7),
        ("for=2r", "turn Ann", 3),
        ("for=2r", "turn Bo", None),
        ("for=2r", "pass 3s", 4),
        ("for=12s", "next", 6),
        ("for=12s", "turn Ann", None),
        ("for=1h", "pass 20m", 3),
        ("for=2d", "days 1", 2),
        ("until=start:Cy", "next", 2),
        ("until=end:Cy", "next", 3),
        ("until=end:Ann", "next", 4),
        ("until=start:Cy", "turn Cy", 1),
        ("until=end:Cy", "turn Cy", 2),
        ("until=start:Cy", "turn Bo", None),
        ("until=end:Cy", "pass 2s", 3),
        ("", "days 1", None),
    ],
)
def test_how_long_a_condition_lasts(system, duration, command, count):
    assert lasts(fight(f"condition Ann Hexed {duration}", system=system), command) == count


def test_a_condition_is_replaced_and_taken_off():
    campaign = fight("condition Ann Hexed for=1r", "condition Ann Hexed", "pass 1m")
    assert lasts(campaign, "condition party hexed off") == 1
    with pytest.raises(Refused, match="no condition"):
        campaign.do("condition Ann Hexed off")


@pytest.mark.parametrize("seed", range(20))
def test_split_time_equals_whole_time(seed):
    random = Random(seed)
    commands = [
        "condition Ann Hexed for=5r",
        "condition Bo Hexed for=25s",
        "condition Cy Hexed until=end:Bo",
        "effect Ann Ward con=+2 fast-healing=1 until=start:Cy",
        "Ann 9",
        *["next"] * random.randrange(4),
    ]
    parts = [random.randint(1, 12) for _ in range(random.randint(2, 4))]
    whole, split = fight(*commands, f"pass {sum(parts)}s"), fight(*commands, *(f"pass {part}s" for part in parts))
    assert whole.view() == split.view()


@pytest.mark.parametrize(("edge", "turns"), [("start", 2), ("end", 3)])
def test_an_effect_that_ends_on_one_creatures_turn_outlasts_anothers(edge, turns):
    campaign = fight(f"effect Ann Ward temp=5 until={edge}:Cy", *["next"] * (turns - 1))
    assert campaign["Ann"]["temp"] == 5
    campaign.do("next")
    assert campaign["Ann"]["temp"] == 0


@pytest.mark.parametrize("edge", ["start", "end"])
@pytest.mark.parametrize(("removed", "turns"), [(["Cy"], 2), (["Bo"], 1), (["Bo", "Cy"], 1)])
def test_an_effect_still_ends_if_that_creature_is_removed(edge, removed, turns):
    campaign = fight(f"effect Ann Ward temp=5 until={edge}:{removed[0]}", *(f"remove {name}" for name in removed))
    for _ in range(turns):
        assert campaign["Ann"]["temp"] == 5
        campaign.do("next")
    assert campaign["Ann"]["temp"] == 0


@pytest.mark.parametrize("leaving", ["Ann", "Cy"])
def test_removed_in_its_own_turn_an_anchor_waits_for_where_its_next_would_be(leaving):
    campaign = fight(*["next", "next"] * (leaving == "Cy"), f"condition Bo Hexed until=start:{leaving}")
    campaign.do(f"remove {leaving}")
    assert lasts(campaign, "next", "Bo") == 3


def test_a_hidden_anchor_never_reaches_a_player():
    campaign = fight("add Lurker con=10 spirit=10 hp=9 hidden")
    anchoring = "condition Ann Hexed until=end:Lurker", "effect Ann Ward temp=5 until=start:Lurker"
    for command in *anchoring, "amend 7 condition Ann Cursed until=end:Lurker", *["next"] * 4, "undo", "remove Lurker":
        campaign.do(command)
        for viewer in "Ann", "Bo", None:
            assert "lurker" not in repr(campaign.player_view(viewer)).lower(), command


WARDED = ["add Ann con=10 spirit=10 hp=20", "add Bo con=10 spirit=10 hp=20", "next"]


@pytest.mark.parametrize(
    ("system", "commands", "hp"),
    [
        ("death-saves", ["add Ann hp=40", "set Ann hp=1", "routine Ann sleep=3h rest=1h", "days 3"], 22),
        ("mortal-wounds", [WARDED[0], "Ann 19", "routine Ann care=15", "days 1"], 11),
        ("body-parts", ["add Ann hp=100", "Ann 30 torso", "routine Ann treatment=mending", "days 1"], 95),
        ("negative-hp", ["option daily-healing=2", "add Ann hp=9 wis=9", "Ann 8", "days 3"], 7),
        ("mortal-wounds", [*WARDED, "effect Ann Ward temp=5 until=end:Bo", "next", "Ann 6"], 19),
        ("mortal-wounds", [*WARDED, "effect Ann Ward temp=5 until=start:Bo", "next", "Ann 6"], 14),
        ("mortal-wounds", [*WARDED, "effect Ann Ward temp=5 until=end:Bo", "next", "next", "Ann 6"], 14),
        ("mortal-wounds", [*WARDED, "effect Ann Ward temp=5 until=start:Bo", "turn Bo", "Ann 6"], 14),
        ("mortal-wounds", [*WARDED, "effect Ann Ward temp=5 until=end:Bo", "pass 1r", "Ann 6"], 14),
        ("mortal-wounds", [*WARDED, "effect Ann Ward temp=5 until=end:Bo", "remove Bo", "next", "Ann 6"], 14),
    ],
)
def test_the_solver_agrees_with_the_table(system, commands, hp):
    assert played(system, *commands)["Ann"]["hp"] == hp
    odds = solve_script("\n".join([f"system {system}", *commands, "spread-of Ann hp"]))
    assert {value: chance.fraction for value, chance in odds.answers[0].spread.items()} == {hp: 1}


def test_the_odds_of_living_through_days():
    """Whoever does not fail two saves before three successes or a 20 is whole two days on (DS-6, DS-8, DS-12)."""
    fail, succeed = Fraction(9, 20), Fraction(1, 2)
    dies = fail**2 * (1 + 2 * succeed + 3 * succeed**2)
    odds = solve_script("\n".join(["system death-saves", "add Cora hp=18", *FELL, "days 2", "spread-of Cora hp"]))
    assert {value: chance.fraction for value, chance in odds.answers[0].spread.items()} == {0: dies, 18: 1 - dies}


FIGHT = (
    "add Cora hp=18 player",
    "add Imp hp=4 death-saves=0",
    "Cora 1",
    "encounter start",
    "Cora 5",
    "heal Cora 2",
    "Cora 14 fire rolls=4",
    "Imp 4",
    "heal Cora 3",
    "encounter end",
    "heal Cora 1",
)


def figures(campaign, span="fight"):
    return {each.name: (each.damage, each.healed, each.falls) for each in campaign.recap(span, gm=True).creatures}


def test_a_recap_sums_up_the_fight():
    campaign = played("death-saves", *FIGHT)
    assert figures(campaign) == {"Cora": (19, 5, 1), "Imp": (4, 0, 1)}
    assert figures(campaign, "all")["Cora"] == figures(campaign, "evening")["Cora"] == (20, 6, 1)
    assert figures(campaign, 9) == {"Cora": (0, 4, 0)}
    fell, lasting = campaign.recap().markdown().split("## Lasting injuries")
    assert "**Fell:** Cora and Imp (dead)." in fell and "fire" in lasting
    with pytest.raises(Invalid):
        campaign.recap("week")


@pytest.mark.parametrize(
    ("commands", "cora"),
    [
        (["undo"] * 3, (19, 2, 1)),
        (["undo"] * 3 + ["redo"], (19, 5, 1)),
        (["amend 7 Cora 4 fire"], (9, 5, 0)),
        (["amend 7 Cora 4 fire", "undo"], (19, 5, 1)),
        (["amend 7 Cora 4 fire", "amend 5 Cora 3"], (7, 5, 0)),
        (["strike 5"], (14, 4, 0)),
        (["insert 7 heal Cora 1"], (19, 6, 0)),
        (["insert 7 heal Cora 1", "amend 12 heal Cora 2"], (19, 7, 0)),
        (["insert 7 heal Cora 1", "strike 12"], (19, 5, 1)),
        (["insert 4 heal Cora 1"], (19, 5, 0)),
        (["strike 3"], (19, 5, 0)),
    ],
)
def test_a_recap_follows_corrections(commands, cora):
    assert figures(played("death-saves", *FIGHT, *commands))["Cora"] == cora


def test_an_empty_campaign_has_a_recap_and_a_party_sheet():
    assert "Nobody fell." in Campaign("death-saves").recap().markdown()
    assert "No creature is a player's." in Campaign("death-saves").party_sheet()


def test_names_stay_text():
    name = "*x* | <b>"
    campaign = played("death-saves", f'add "{name}" hp=9 player', f'damage "{name}" 9 rolls=1')
    for text, times in (campaign.recap().markdown(), 3), (campaign.party_sheet(), 1):
        assert MarkdownIt().enable("table").render(text).count("*x* | &lt;b&gt;") == times


def test_recap_and_party_in_the_terminal(tmp_path):
    file, chart = tmp_path / "a.bloodied", tmp_path / "hp.png"
    played("", *FIGHT, campaign=Campaign.new(file, "death-saves")).close()
    recap = CliRunner().invoke(main, ["recap", str(file), "--plot", str(chart)])
    assert recap.exit_code == 0 and "| Cora | 19 | 5 | 1 | 3/18 HP, bloodied |" in recap.stdout
    assert chart.read_bytes().startswith(b"\x89PNG")
    party = CliRunner().invoke(main, ["party", str(file)]).stdout
    assert "| **Cora** | 4/18 HP, bloodied |" in party and "fire" in party and "Imp" not in party
