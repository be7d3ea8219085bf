"""Every registered system conforms, and every check catches a system that does not."""

from dataclasses import replace as changed
from importlib.metadata import EntryPoint
from itertools import count
from typing import Annotated, Any

import pytest
from msgspec.structs import force_setattr

from bloodied import conformance, run_script, system_ids
from bloodied.conformance import CHECKS, checks
from bloodied.conformance.random_player import Player, random_script
from bloodied.engine import registry
from bloodied.engine.verbs import typed_verbs
from bloodied.kit import (
    BaseSheet,
    Command,
    Dice,
    Frozen,
    Heal,
    Meter,
    Part,
    Parts,
    Refused,
    Revive,
    System,
    Timer,
    Verb,
    View,
    Whole,
    common_facts,
    overwritten,
    replace,
)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("system", system_ids())
def test_every_system_conforms(system, check):
    for seed in range(2):
        check(system, seed)


@pytest.mark.parametrize("system", system_ids())
def test_random_play_uses_every_verb_and_reaches_the_ground_and_the_grave(system):
    verbs, standings = set(), set()

    def watch(entry):
        verbs.add(entry.text.split()[0])
        standings.update(report.after.status for report in entry.reports if report.after)

    for seed in range(6):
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


class Sheet(BaseSheet, frozen=True):
    hp: Annotated[int, Whole("maximum HP", least=1)]


class State(Frozen, frozen=True):
    sheet: Sheet
    hp: int
    dead: bool = False
    extra: Any = None

    max_hp = property(lambda you: you.sheet.hp)
    conscious = property(lambda you: not you.dead)
    status = property(lambda you: "dead" if you.dead else "ok")


class Damage(Command, frozen=True):
    """One hit."""

    amount: Annotated[tuple[Part, ...], Parts("the damage")]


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
toy = None


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Registers a tiny system with no sample fight, with some of its parts replaced."""
    catalogue = tmp_path / "rules.toml"
    catalogue.write_text('about = "A toy."\n[[rules]]\nid = "T-1"\ntitle = "Hits"\ntext = "They hurt."\n')

    def install(**parts):
        id = f"toy-{next(NUMBERS)}"
        sound = System(
            id=id,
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
        monkeypatch.setitem(globals(), "toy", changed(sound, **parts))
        monkeypatch.setitem(registry._entry_points(), id, EntryPoint(id, f"{__name__}:toy", "bloodied.systems"))
        return id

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


BROKEN = [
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
