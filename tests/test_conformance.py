"""Every registered system conforms, and every check catches a system that does not."""

import re
from contextlib import nullcontext
from dataclasses import replace as changed
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import pytest
from msgspec.structs import force_setattr
from toy_systems import (
    LIMBS,
    REFUSING_TIMER,
    STRIKE_DOWN,
    WARDS,
    Damage,
    Sheet,
    change_sides,
    limb_hit,
    register,
    zero_a_limb,
)

from bloodied import conformance, limits, run_script, system_ids
from bloodied.conformance import CHECKS, bestiary_checks, checks, form_checks, odds_checks, promise_checks
from bloodied.conformance.brute_force import BruteForce, TooManyOutcomes
from bloodied.conformance.faults import Fault
from bloodied.conformance.random_player import Player, random_script
from bloodied.conformance.random_scripts import random_case
from bloodied.engine import registry
from bloodied.engine.narrator import Narrator
from bloodied.engine.verbs import typed_verbs
from bloodied.kit import (
    Bestiary,
    Dice,
    Frozen,
    Heal,
    Meter,
    Pair,
    Refused,
    Revive,
    System,
    Timer,
    Turn,
    Verb,
    View,
    Whole,
    common_facts,
    overwritten,
    replace,
)

SEEDS = {odds_checks.exact_odds_equal_real_play: 10, odds_checks.sampled_odds_agree_with_real_play: 3}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("system", system_ids())
def test_every_system_conforms(system, check):
    for seed in range(SEEDS.get(check, 2)):
        check(system, seed)


@pytest.mark.parametrize("system", system_ids())
def test_random_play_uses_every_verb_and_reaches_the_ground_and_the_grave(system):
    verbs, standings = set(), set()

    def watch(entry):
        verbs.add(entry.text.split()[0])
        standings.update(report.after.status for report in entry.reports if report.after)

    for seed in range(8):
        run_script("\n".join(random_script(system, seed, 80)), seed=seed, on_entry=watch)
    rare = {"wake", "rejoin", "dispel", "kill"}
    assert verbs >= {*typed_verbs(registry.system_named(system)), "pass", "option", "next", "set"} - rare
    assert standings > {"ok", "dead"}


def test_the_same_seed_plays_the_same_game():
    system = system_ids()[0]
    assert random_script(system, 1) == random_script(system, 1) != random_script(system, 2)


@pytest.mark.parametrize("system", system_ids())
def test_small_dice_have_few_outcomes(system):
    words = " ".join(random_script(system, 0, 80, small_dice=True)).replace("=", " ").split()
    rolls = [Dice.parse(word).sides for word in words if "d" in word and Dice.fits(word)]
    assert rolls and all(sum(sides) <= 4 for sides in rolls)


class State(Frozen, frozen=True):
    sheet: Sheet
    hp: int
    dead: bool = False
    extra: Any = None

    max_hp = property(lambda you: you.sheet.hp)
    conscious = property(lambda you: not you.dead)
    status = property(lambda you: "dead" if you.dead else "ok")


def damage(ctx, you, hit):
    amount = sum(part.amount.total for part in hit.amount) + ctx.roll("T-1", "Sting", Dice.of(1, 4))
    ctx.row("T-1", amount, "damage")
    return replace(you, hp=you.hp - amount, dead=you.hp - amount < -30)


def heal(ctx, you, healing):
    return replace(you, hp=min(you.max_hp, you.hp + healing.amount.total))


def mend(ctx, you):
    return replace(you, hp=you.hp + 1)


def verbs(hit=damage):
    return Verb(Damage, hit), Verb(Heal, heal), Verb(Revive, lambda ctx, you, _: State(you.sheet, 1))


def timers(rule=mend):
    return lambda you: [Timer("mending", 3600, rule)] * (you.hp < you.max_hp and not you.dead)


NUMBERS = count()


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Registers a tiny system with no sample fight, with some of its parts replaced."""
    catalogue = tmp_path / "rules.toml"
    catalogue.write_text('about = "A toy."\n[[rules]]\nid = "T-1"\ntitle = "Hits"\ntext = "They hurt."\n')

    def install(**parts):
        sound = System(
            id="toy",
            title="Toy",
            catalogue=catalogue,
            sheet=Sheet,
            state=State,
            create=lambda ctx, sheet: State(sheet, sheet.hp),
            verbs=verbs(),
            timers=timers(),
            facts=lambda you: common_facts("ok", "dead", hp=Whole()),
            override=lambda ctx, you, sheet, facts: overwritten(replace(you, sheet=sheet), facts, hp=sheet.hp),
            view=lambda you: View("fine", (Meter("HP", you.hp, you.max_hp),)),
        )
        return register(monkeypatch, changed(sound, **parts))

    return install


def keeps_a_tuple_in_an_untyped_field(ctx, you, hit):
    return replace(damage(ctx, you, hit), extra=(1, 2))


def cites_a_missing_rule(ctx, you, hit):
    ctx.note("T-9", "Ouch.")
    return damage(ctx, you, hit)


def takes_an_unexplained_point(ctx, you, hit):
    return damage(ctx, replace(you, hp=you.hp - 1), hit)


def changes_the_state_in_place(ctx, you, hit):
    force_setattr(you, "hp", you.hp - 1)
    return you


def changes_the_state_and_then_refuses(ctx, you, hit):
    force_setattr(you, "hp", you.hp - 1)
    raise Refused("No.")


def counts_its_own_calls(ctx, you, hit):
    return damage(ctx, replace(you, extra=next(NUMBERS)), hit)


def mends_by_a_clock_of_its_own(ctx, you):
    return replace(mend(ctx, you), extra=next(NUMBERS))


def view_that_fails_under_zero(you):
    return View("fine", (Meter("HP", you.hp // (you.hp >= 0), you.max_hp),))


def hits_harder_at_the_table(ctx, you, hit):
    return damage(ctx, replace(you, hp=you.hp - isinstance(ctx, Narrator)), hit)


def refuses_when_down(ctx, you):
    if you.hp <= 0:
        raise Refused("Not now.")
    return mend(ctx, you)


def promises_one_limb_but_reads_all(ctx, you, at):
    ctx.only_part("limbs", at)
    return zero_a_limb(ctx, you, at)


def promises_the_wrong_limb(ctx, you, at):
    ctx.only_part("limbs", (at + 1) % 3)
    return replace(zero_a_limb(ctx, you, at), dead=False)


def keeps_its_promise(ctx, you, at):
    ctx.only_part("limbs", at)
    return replace(zero_a_limb(ctx, you, at), dead=at == 0)


def with_limbs(rule):
    """Gives the parts that turn the tiny system into one with three limbs."""
    parts = {name: getattr(LIMBS, name) for name in ("sheet", "state", "create", "timers")}
    return parts | {"verbs": (limb_hit(rule), *LIMBS.verbs[1:])}


def promising_time(**parts):
    return {"never_refuses_time": True, **parts}


TIME, PARTS = promise_checks.time_is_never_refused_if_so_declared, promise_checks.only_part_promises_hold


class Negating(Pair):
    def join(self, texts):
        return f"{texts[0]}:-{texts[1]}"


class NegatingOptions(Frozen, frozen=True):
    bonus: Annotated[tuple[str, int], Negating(Whole())] = ("luck", 2)


BROKEN = [
    (form_checks.values_survive_a_form, {"options": NegatingOptions}, r"shows 'luck:\d+', and sends back 'luck:-"),
    (
        bestiary_checks.every_monster_can_be_added_and_can_fight,
        {"bestiaries": (Bestiary("core", Path(__file__).with_name("toy_systems.csv")),)},
        "Rat core has no usual attack",
    ),
    (TIME, promising_time(timers=timers(refuses_when_down)), r"(?s)never_refuses_time.*\n    pass \w+$"),
    (TIME, promising_time(encounter=refuses_when_down), r"(?s)never_refuses_time.*\n    encounter \w+$"),
    (TIME, promising_time(verbs=(*verbs(), Verb(Turn, lambda ctx, you, _: you))), "is refused: .*Already dead"),
    (
        promise_checks.only_set_changes_sides_if_so_declared,
        promising_time(verbs=verbs(lambda ctx, you, hit: change_sides(ctx, damage(ctx, you, hit)))),
        "side or facts",
    ),
    (PARTS, with_limbs(promises_one_limb_but_reads_all), "depends on the other items"),
    (PARTS, with_limbs(promises_the_wrong_limb), "changes another item"),
    (
        odds_checks.exact_odds_equal_real_play,
        {"verbs": verbs(hits_harder_at_the_table)},
        "The chance of .* exact odds say",
    ),
    (
        odds_checks.sampled_odds_agree_with_real_play,
        {"verbs": verbs(hits_harder_at_the_table)},
        "The chance of .* runs say",
    ),
    (checks.states_survive_json, {"verbs": verbs(keeps_a_tuple_in_an_untyped_field)}, "does not survive JSON"),
    (checks.notes_cite_the_catalogue, {"verbs": verbs(cites_a_missing_rule)}, "cites T-9"),
    (checks.rows_add_up_to_the_hp_lost, {"verbs": verbs(takes_an_unexplained_point)}, "add up to"),
    (checks.undo_and_redo_restore_exactly, {"verbs": verbs(changes_the_state_in_place)}, "Undoing"),
    (checks.a_refused_command_changes_nothing, {"verbs": verbs(changes_the_state_and_then_refuses)}, "A refused"),
    (checks.pausing_for_dice_changes_nothing, {"verbs": verbs(counts_its_own_calls)}, "Pausing"),
    (checks.split_time_equals_whole_time, {"timers": timers(mends_by_a_clock_of_its_own)}, "differs from passing"),
    (checks.views_and_facts_never_raise, {"view": view_that_fails_under_zero}, "ZeroDivisionError"),
    (checks.views_and_facts_never_raise, {"facts": lambda you: common_facts("ok")[1:]}, "lacks the facts: hp"),
]


def test_a_sound_system_with_no_sample_conforms(install):
    conformance.check(install(), seeds=[0])


@pytest.mark.parametrize(("check", "parts", "problem"), BROKEN, ids=[problem for _, _, problem in BROKEN])
def test_a_broken_system_fails_with_the_commands_that_show_it(install, check, parts, problem):
    with pytest.raises(AssertionError, match=problem) as failure:
        check(install(**parts), 0)
    commands = str(failure.value).partition("The commands were:")[2]
    assert "\n    add Ash " in commands


def test_true_promises_pass(install):
    for seed in range(3):
        PARTS(install(**with_limbs(keeps_its_promise)), seed)
        TIME(install(**promising_time()), seed)


def test_a_system_that_makes_no_promise_may_refuse_time(monkeypatch):
    TIME(register(monkeypatch, REFUSING_TIMER), 0)


def test_a_creature_that_never_settles_is_no_broken_promise(install, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 20)
    monkeypatch.setattr(limits, "STEPS_EACH", 0)
    restless = install(**promising_time(timers=lambda you: [Timer("ageing", 1, mend)]))
    with pytest.raises(Refused, match="never settles"):
        run_script(f"system {restless}\nadd Ash hp=5\npass 90s")
    TIME(restless, 0)


def test_a_plug_in_is_checked_without_loading_any_other_system(install, monkeypatch):
    toy = install()
    for other in set(system_ids()) - {toy}:
        monkeypatch.setitem(registry._entry_points(), other, None)
    monkeypatch.setitem(registry._entry_points(), "ruined", None)
    for seed in range(3):
        assert set(re.findall(r"system[ =](\S+)", random_case(toy, seed).script)) == {toy}


def test_a_hit_is_checked_whatever_it_is_called(monkeypatch):
    hit, *others = STRIKE_DOWN.verbs
    silent = hit._replace(rule=lambda ctx, you, _: replace(you, hp=you.hp - 1))
    with pytest.raises(AssertionError, match="add up to"):
        checks.rows_add_up_to_the_hp_lost(register(monkeypatch, changed(STRIKE_DOWN, verbs=(silent, *others))), 0)


def test_random_scripts_reach_what_a_solver_could_get_wrong(monkeypatch):
    toy = register(monkeypatch, changed(WARDS, verbs=(*STRIKE_DOWN.verbs[:1], *WARDS.verbs[1:])))
    text = "\n".join(random_case(toy, seed, plays=100).script for seed in range(30))
    wanted = [
        r"strike-down .*\nstrike-down .*\npass ",
        *("next$", "next living", "turn ", "days 1", "days 2", r"routine \w+ sleeps=", "encounter start", "remove "),
        *(r"sleep \w+,\w+", "sleep (all|party|foes)", r"set \w+ player=", "if ", "while ", "repeat "),
        *(r"condition \w+ Stunned for=", "condition .* until=", "effect .* until=start:", "effect .* until=end:"),
    ]
    assert [each for each in wanted if not re.search(f"^{each}", text, re.MULTILINE)] == []


def test_the_brute_force_weighs_sequences_of_different_lengths():
    """The d100 of `chance=` comes first, and the d4 is rolled only in one case out of four."""
    lines = ["system srd5", "add Al hp=9", "damage Al d4 chance=25%", "spread-of Al hp"]
    assert BruteForce().then(lines).answers == [{9: Fraction(3, 4)} | dict.fromkeys((5, 6, 7, 8), Fraction(1, 16))]
    with pytest.raises(TooManyOutcomes):
        BruteForce().then(lines, plays=100)


@pytest.mark.parametrize(("claimed", "passes"), [(Fraction(1, 2), True), (Fraction(3, 4), False), (0, False)])
def test_a_sample_is_compared_closely_enough_to_tell_a_half_from_three_quarters(claimed, passes):
    played = BruteForce().then(["system srd5", "add Al hp=9", "damage Al d2", "chance-of Al hp=8"])
    played.answers = [claimed]
    with nullcontext() if passes else pytest.raises(Fault, match="sampled runs say"):
        odds_checks.compare_sampled(played, seed=0)


def test_every_check_has_a_broken_system():
    assert {check for check, _, _ in BROKEN} == set(CHECKS)


def test_the_whole_suite_stops_at_a_fault(install):
    with pytest.raises(AssertionError, match="cites T-9"):
        conformance.check(install(verbs=verbs(cites_a_missing_rule)))


@pytest.mark.parametrize("system", system_ids())
def test_the_player_finds_a_sheet_without_a_sample(system):
    player = Player(system, 0)
    player.system = changed(player.system, sample=None)
    table = run_script("\n".join([f"system {system}", *player.opening(2)]), seed=0)
    assert [card.name for card in table.creatures] == ["Ash", "Birch"]
