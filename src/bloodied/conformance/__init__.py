"""What every rule system must satisfy, tried by random play. It needs no test library."""

from collections.abc import Callable, Iterable

from bloodied.conformance import bestiary_checks, checks, form_checks, odds_checks, promise_checks

__all__ = ["CHECKS", "check"]

CHECKS: tuple[Callable[[str, int], None], ...] = (
    checks.views_and_facts_never_raise,
    checks.states_survive_json,
    checks.notes_cite_the_catalogue,
    checks.rows_add_up_to_the_hp_lost,
    checks.a_refused_command_changes_nothing,
    checks.undo_and_redo_restore_exactly,
    checks.pausing_for_dice_changes_nothing,
    checks.split_time_equals_whole_time,
    form_checks.values_survive_a_form,
    promise_checks.time_is_never_refused_if_so_declared,
    promise_checks.only_set_changes_sides_if_so_declared,
    promise_checks.only_part_promises_hold,
    bestiary_checks.every_monster_can_be_added_and_can_fight,
    odds_checks.exact_odds_equal_real_play,
    odds_checks.sampled_odds_agree_with_real_play,
)


def check(system_id: str, seeds: Iterable[int] = range(10)) -> None:
    """Runs every check on an installed system. An `AssertionError` gives the commands that lead to the first fault."""
    for seed in seeds:
        for each in CHECKS:
            each(system_id, seed)
