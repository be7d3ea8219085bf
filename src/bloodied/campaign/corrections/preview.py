"""What a correction changes, in words. A creature's own lines name no other, since its player reads them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby

from msgspec import Struct

from bloodied.engine.creature import Creature
from bloodied.engine.dice_supply import Throw
from bloodied.engine.facts import changed_facts
from bloodied.engine.reports import Note, Question, Report
from bloodied.engine.uses import Used
from bloodied.kit import counted, listed, time_in_words
from bloodied.kit.fields import fields_of, value_in_words
from bloodied.kit.kinds import mid_sentence
from bloodied.table.stopping import still_to_pass
from bloodied.table.table import Table
from bloodied.table.turn_order import TurnOrder

STANDING = ("hp", "status", "dead", "conscious", "bloodied")
"""The facts that a creature's first line already tells."""


def _standing(creature: Creature | None) -> str:
    if not creature:
        return "not at the table"
    if creature.is_marker:
        return "a marker"
    state, status = creature.state, creature.state.status.replace("-", " ")
    return "dead" if state.dead else f"{state.hp} HP".replace("-", "−") + f", {status}" * (state.status != "ok")


def _other_facts(before: Creature, after: Creature) -> Iterator[str]:
    """One that is true or false is told by its name alone, unless it is the status that has been told already."""
    changes = changed_facts(
        after.system, before.state, after.state, (*STANDING, before.state.status, after.state.status)
    )
    turns = {" no → yes": "Now", " yes → no": "No longer"}
    if figures := [each for each in changes if not each.endswith(tuple(turns))]:
        yield f"Also {', '.join(figures)}."
    for ending, start in turns.items():
        if facts := [each.removesuffix(ending) for each in changes if each.endswith(ending)]:
            yield f"{start} {listed(facts)}."


def _how_changed(before: Creature | None, after: Creature | None) -> Iterator[str]:
    if _standing(before) != _standing(after):
        yield f"{_standing(before)} → {_standing(after)}."
    if not before or not after:
        return
    if before.system is after.system:
        yield from _other_facts(before, after)
    if changes := _changed_fields(before.state.sheet, after.state.sheet, skip=STANDING):
        yield f"On the sheet, {', '.join(changes)}."
    if before.name != after.name and not after.settings.alias:
        yield f"Is now called {after.name}, not {before.name}."
    if before.initiative != after.initiative:
        yield f"Initiative {_shown(before.initiative)} → {_shown(after.initiative)}."
    if changes := _changed_fields(before.stats, after.stats):
        yield f"Also {', '.join(changes)}."
    yield from _changed_uses(before, after)
    was, now = ({each.label: each for each in creature.effects} for creature in (before, after))
    yield from (f"No longer {label}." for label, each in was.items() if label not in now and not each.has_mechanics)
    for label, each in now.items():
        if each != was.get(label):
            yield f"{label} ends at another time." if label in was else f"Now {label}."


def _changed_uses(before: Creature, after: Creature) -> Iterator[str]:
    """Its actions and counters: which it has, and how much is left of each."""
    was, now = ({Used.of(it).key: it for it in each.stats.actions_and_counters} for each in (before, after))
    yield from (f"No longer has {each.label}." for key, each in was.items() if key not in now)
    for key, each in now.items():
        if each != was.get(key):
            yield f"{each.label} is different." if key in was else f"Now has {each.label}."
        elif (old := Used.of(each).left(before.used)) != (left := Used.of(each).left(after.used)):
            yield f"{each.label}: {old} → {left} left."


def _shown(value: object) -> str:
    return "none" if value is None else str(value)


def _changed_fields(before: Struct, after: Struct, skip: Collection[str] = ()) -> list[str]:
    """Each as `hidden no → yes`."""
    fields = fields_of(type(after)).values() if type(before) is type(after) and before != after else ()
    values = ((field, getattr(before, field.attribute), getattr(after, field.attribute)) for field in fields)
    return [
        f"{mid_sentence(field.label)} {value_in_words(field, was)} → {value_in_words(field, now)}"
        for field, was, now in values
        if was != now and field.name not in skip
    ]


def _for_the_gm(before: Creature | None, after: Creature | None) -> Iterator[str]:
    """Whether players see a creature, and the GM's note on it, are not for its own player to read."""
    if after and not before:
        yield f"{after.name} is {'hidden from' if after.settings.hidden else 'shown to'} the players."
    elif before and after and (changes := _changed_fields(before.settings, after.settings)):
        yield f"{after.name}: {', '.join(changes)}."
    if before and after and before.name != after.name and after.settings.alias:
        yield f"{before.name} is now called {after.name}."


def about_the_departed(departed: Iterable[tuple[int, Creature, Creature]]) -> Iterator[str]:
    for number, was, now in departed:
        if _standing(was) != _standing(now):
            advice = f" Correct that entry to keep {now.name}." * (was.dead and not now.dead)
            yield f"{now.name} still leaves the table in entry {number}: {_standing(was)} → {_standing(now)}.{advice}"


def _blows(reports: Iterable[Report]) -> dict[tuple[str, str], list[str]]:
    """By the target's id and name, each sentence that says how a blow went."""
    found: dict[tuple[str, str], list[str]] = {}
    for report in reports:
        told = (note.text.rstrip(".") for note in report.notes if note.rule == "A-1" and not note.kind)
        found.setdefault((report.who, report.name), []).extend(() if report.gm_only else told)
    return found


def about_the_blows(old: Mapping[int, list[Report]], new: Mapping[int, list[Report]]) -> Iterator[str]:
    """Each that goes another way now. The reports are by entry."""
    for number, reports in new.items():
        before = _blows(old.get(number, ()))
        for target, blows in _blows(reports).items():
            for was, now in zip(before.get(target, ()), blows, strict=False):
                if was != now:
                    yield f"In entry {number}, against {target[1]}: “{was}” is now “{now}”."


def _rolls(throws: Iterable[Throw]) -> Iterator[str]:
    """The dice of one roll are told together."""
    for _, run in groupby(throws, lambda throw: (throw.who, throw.origin, throw.purpose)):
        dice = list(run)
        yield f"{dice[0].why} ({listed(each.result for each in dice)})"


def _about_the_turn(before: Table, after: Table) -> Iterator[str]:
    was, now = before.scene, after.scene
    if was == now or not now.round:
        return
    if (was.turn, was.round) != (now.turn, now.round) and now.turn_begun and now.turn:
        yield f"The turn is now {after.creatures[now.turn].name}'s, in round {now.round}."
    elif was.round == now.round:
        had, has = (TurnOrder(table.creatures.values()).had_turn(table.scene) for table in (before, after))
        if owed := [each.name for id, each in after.creatures.items() if id in had - has]:
            yield f"Still to have a turn in this round: {listed(owed)}."


def _is_the_same(was: Question | None, now: Question) -> bool:
    """A question that was stored with no id is the same one if it reads the same."""
    if not was:
        return False
    before, after = ((str(each), *(note.text for note in each.notes)) for each in (was, now))
    return bool(was.id and was.id == now.id) or before == after


def _owed(creature: Creature, question: Question, clock: int) -> Report:
    notes = question.notes
    if behind := len(creature.queue[1:]):
        notes = (Note("", f"A roll is owed, with {counted(behind, 'later step')} waiting."), *notes)
    return Report(creature.id, creature.name, clock, notes, question=question)


def _about_the_table(before: Table, after: Table) -> Iterator[str]:
    scene = after.scene
    if before.creatures == after.creatures:
        yield "Nobody changes."
    for key, each in (before.prepared | after.prepared).items():
        if before.prepared.get(key) != after.prepared.get(key):
            yield f"What is prepared for {each.name} changes."
    yield from _about_the_turn(before, after)
    if shift := scene.clock - before.scene.clock:
        yield f"The clock moves {'on' if shift > 0 else 'back'} by {time_in_words(abs(shift))}."
    if scene.pending and scene.pending.held:
        yield still_to_pass(scene.pending.until - scene.clock)


def preview(
    heading: str,
    before: Table,
    after: Table,
    void: list[Throw],
    new: list[Throw],
    missed: Mapping[str, int],
    remarks: list[str],
) -> Iterator[Report]:
    clock, everyone = before.scene.clock, before.creatures | after.creatures
    fates = ("No longer needed", void), ("Newly needed, and rolled", new)
    yield Report("", "", clock, (Note("", heading),))
    for id, known in everyone.items():
        was, now = before.creatures.get(id), after.creatures.get(id)
        said = [] if was is now else list(_how_changed(was, now))
        for fate, throws in fates:
            said += [f"{fate}: {roll}." for roll in _rolls(it for it in throws if it.who == id and not it.against)]
        if id in missed:
            said.append(f"Missed {counted(missed[id], 'turn')}: no turn that was taken is given to another.")
        if said:
            replaced = bool(was and now and was.added_as != now.added_as)
            yield Report(id, known.name, clock, tuple(Note("", text) for text in said), gm_only=replaced)
        if now and (asked := now.open_question) and not (was and _is_the_same(was.open_question, asked)):
            yield _owed(now, asked, clock)
    nobodys = [f"No longer needed: {roll}." for roll in _rolls(it for it in void if it.who not in everyone)]
    for fate, throws in fates:
        attacks = sorted((it for it in throws if it.against and it.who in everyone), key=lambda it: it.key)
        for id, against in groupby(attacks, lambda throw: throw.who):
            nobodys.append(f"{fate}, against {everyone[id].name}: {', '.join(_rolls(against))}.")
    secrets = (text for id in everyone for text in _for_the_gm(before.creatures.get(id), after.creatures.get(id)))
    for text in *secrets, *remarks, *nobodys, *_about_the_table(before, after):
        yield Report("", "", clock, (Note("", text),))
