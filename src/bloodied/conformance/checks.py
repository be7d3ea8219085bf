"""The checks of play. Each plays one random game of a system, and raises `AssertionError` at the first fault."""

from collections.abc import Mapping

from bloodied.campaign.campaign import Campaign
from bloodied.campaign.cards import card_of
from bloodied.campaign.format import changed_slots, decode, encode, with_slots
from bloodied.conformance.faults import Fault
from bloodied.conformance.games import game_of
from bloodied.engine.dice_sources import CampaignDice
from bloodied.engine.registry import TABLE_RULES, catalogue_of, rules
from bloodied.engine.verbs import command_for
from bloodied.errors import Broken, Refused
from bloodied.kit import DAY, HOUR, MINUTE
from bloodied.language.line import Arg, Line
from bloodied.language.run import play_line
from bloodied.table.table import Table

COMMON_FACTS = {"hp", "max-hp", "dead", "conscious", "status"}
PATIENCE = 6
"""This many questions are answered one by one after a command, before the rest are rolled in one go."""


def _same(problem: str, expected: Mapping[str, object], found: Mapping[str, object]) -> None:
    for key in {**expected, **found}:
        if expected.get(key) != found.get(key):
            raise Fault(f"{problem}\n{key} should be: {expected.get(key)}\n{key} is: {found.get(key)}")


def _outcome(table: Table) -> dict[str, object]:
    creatures = {each.name: (each.state, each.timers, each.used, each.initiative) for each in table.creatures.values()}
    return {"The clock": table.scene.clock, **creatures}


def _snapshot(campaign: Campaign) -> dict[str, object]:
    """The snapshot is text, so that a rule which changes a state in place cannot change it too."""
    return {**changed_slots(Table(), campaign.table()), "The view": encode(campaign.view())}


def states_survive_json(system_id: str, seed: int) -> None:
    """A table that is saved and opened again is equal to the one that was saved."""
    with game_of(system_id, seed) as game:
        for _, _, table, _ in game.steps():
            reopened = with_slots(Table(), changed_slots(Table(), table))
            _same("A state does not survive JSON.", table.creatures, reopened.creatures)
            _same("The options do not survive JSON.", table.options, reopened.options)


def _settle(campaign: Campaign) -> None:
    """Answers every question as a creature that is never asked would, and lets all the time pass."""
    answered = 0
    while (view := campaign.view()).questions or view.time_kept:
        answered += 1
        name, question = next(iter(view.questions.items()), ("", None))
        if question and question.kind == "number":
            campaign.choose(name, question.default)
        elif question and not (view.time_kept and answered > PATIENCE):
            campaign.do(f"roll {Arg(name)} auto")
        else:
            campaign.do("resume auto")


def pausing_for_dice_changes_nothing(system_id: str, seed: int) -> None:
    """A step that stops for each die, and runs again from the top, ends as one that never stopped."""
    with (
        game_of(system_id, seed) as game,
        Campaign(system_id, seed=seed) as rolling,
        Campaign(system_id, seed=seed) as asking,
    ):
        for text in game.player.opening():
            game.attempt(rolling, f"{text} dice=auto")
            asking.do(f"{text} dice=ask")
        for _ in range(25):
            text = game.player.command(rolling.table())
            if not game.attempt(rolling, text):
                continue
            try:
                _settle(rolling)
            except Broken:
                raise
            except Refused:  # The time that was left never settles.
                return
            asking.do(text)
            _settle(asking)
            _same("Pausing for dice changed the outcome.", _outcome(rolling.table()), _outcome(asking.table()))


def _after(table: Table, seed: int, *spans: int) -> dict[str, object]:
    fate = CampaignDice(str(seed), {})
    fate.asking = False
    for seconds in spans:
        table = play_line(table, Line.parse(f"pass {seconds}s"), fate, 0).table
    return _outcome(table)


def split_time_equals_whole_time(system_id: str, seed: int) -> None:
    """`pass 3h` then `pass 5h` equals `pass 8h`."""
    with game_of(system_id, seed) as game:
        for _, _, table, _ in game.steps():
            random = game.player.random
            whole = random.choice((20, 20, MINUTE, MINUTE, 11 * MINUTE, 2 * HOUR, 9 * HOUR, 2 * DAY))
            first = random.choice((whole // 2, random.randrange(1, whole)))
            try:
                at_once, split = _after(table, seed, whole), _after(table, seed, first, whole - first)
            except Broken:
                raise
            except Refused:
                continue
            _same(f"Next, passing {first}s and {whole - first}s differs from passing {whole}s.", at_once, split)


def undo_and_redo_restore_exactly(system_id: str, seed: int) -> None:
    with game_of(system_id, seed) as game, Campaign(system_id, seed=seed) as campaign:
        before = _snapshot(campaign)
        for text in game.moves(campaign):
            accepted, after = game.attempt(campaign, text), _snapshot(campaign)
            if accepted:
                campaign.undo()
                _same("Undoing the last command does not restore the table.", before, _snapshot(campaign))
                campaign.redo()
                _same("Redoing the last command does not restore the table.", after, _snapshot(campaign))
            before = after


def rows_add_up_to_the_hp_lost(system_id: str, seed: int) -> None:
    with game_of(system_id, seed) as game:
        hit = command_for(game.player.system, "hit")
        for text, before, after, reports in game.steps():
            for id, creature in before.creatures.items() if hit and text.startswith(f"{hit.verb()} ") else ():
                rows = [note.amount for each in reports if each.who == id for note in each.notes if note.amount]
                lost = creature.state.hp - after.creatures[id].state.hp
                if sum(rows) != lost:
                    raise Fault(f"{creature.name} lost {lost} HP, but the hit's rows {rows} add up to {sum(rows)}.")


def a_refused_command_changes_nothing(system_id: str, seed: int) -> None:
    with game_of(system_id, seed) as game, Campaign(system_id, seed=seed) as campaign:
        for text in game.moves(campaign):
            before = _snapshot(campaign)
            # A decision that nothing asks for has a command refused only after its rules have run.
            for each in f"{text} choose=no-such-answer", text:
                if game.attempt(campaign, each):
                    break
                _same("A refused command changed the table.", before, _snapshot(campaign))


def notes_cite_the_catalogue(system_id: str, seed: int) -> None:
    with game_of(system_id, seed) as game:
        known = {"", *(rule.id for rule in (*catalogue_of(TABLE_RULES).rules, *rules(system_id).rules))}
        for step in game.steps():
            for note in (note for report in step.reports for note in report.notes):
                if note.rule not in known:
                    raise Fault(f"A note cites {note.rule}, which is not in the catalogue: {note.text}")


def views_and_facts_never_raise(system_id: str, seed: int) -> None:
    """Views and facts can be made for every state, can be stored, and hold what every front end reads."""
    with game_of(system_id, seed) as game:
        for _, _, table, _ in game.steps():
            for creature in table.creatures.values():
                card = card_of(creature, table)
                decode(encode(card), type(card))
                if missing := COMMON_FACTS - card.facts.keys():
                    raise Fault(f"{card.name} lacks the facts: {', '.join(sorted(missing))}.")
                if not card.view.meters:
                    raise Fault(f"{card.name}'s view has no meter for its hit points.")
