"""What a correction changes, in words. A creature's own lines name no other, since its player reads them."""

from collections.abc import Iterator, Mapping

from bloodied.engine.creature import Creature
from bloodied.engine.dice_supply import Throw
from bloodied.engine.facts import changed_facts
from bloodied.engine.reports import Note, Question, Report
from bloodied.kit import counted, spell_time
from bloodied.table.table import Table

STANDING = ("hp", "status", "dead", "conscious")


def _standing(creature: Creature | None) -> str:
    if not creature:
        return "not at the table"
    state = creature.state
    return "dead" if state.dead else f"{state.hp} HP".replace("-", "−") + f", {state.status}" * (state.status != "ok")


def _how_changed(before: Creature | None, after: Creature | None) -> Iterator[str]:
    if _standing(before) != _standing(after):
        yield f"{_standing(before)} → {_standing(after)}."
    if not before or not after:
        return
    if before.system is after.system and (changes := changed_facts(after.system, before.state, after.state, STANDING)):
        yield f"Also {', '.join(changes)}."
    if before.name != after.name:
        yield f"Is now called {after.name}."


def _owed(creature: Creature, question: Question, clock: int) -> Report:
    notes = question.notes
    if behind := len(creature.queue) - 1:
        notes = (Note("", f"A roll is owed, with {counted(behind, 'later step')} waiting behind it."), *notes)
    return Report(creature.id, creature.name, clock, notes, question=question)


def _about_the_table(before: Table, after: Table) -> Iterator[str]:
    scene = after.scene
    if before.creatures == after.creatures:
        yield "Nobody changes."
    if shift := scene.clock - before.scene.clock:
        yield f"The clock moves {'on' if shift > 0 else 'back'} by {spell_time(abs(shift))}."
    if scene.pending and scene.pending.held:
        yield f"{spell_time(scene.pending.until - scene.clock)} are still to pass: resume or abandon."


def preview(
    heading: str,
    before: Table,
    after: Table,
    void: list[Throw],
    new: list[Throw],
    missed: Mapping[str, int],
    refusals: list[str],
) -> Iterator[Report]:
    clock, everyone = before.scene.clock, before.creatures | after.creatures
    yield Report("", "", clock, (Note("", heading),))
    for id, known in everyone.items():
        was, now = before.creatures.get(id), after.creatures.get(id)
        said = [] if was is now else list(_how_changed(was, now))
        said += [f"Void: {throw}." for throw in void if throw.who == id]
        said += [f"Newly needed, and rolled for it: {throw}." for throw in new if throw.who == id]
        if id in missed:
            said.append(f"Missed {counted(missed[id], 'turn')}: each turn stays with whoever had it.")
        if said:
            replaced = bool(was and now and was.added_as != now.added_as)
            yield Report(id, known.name, clock, tuple(Note("", text) for text in said), gm_only=replaced)
        if now and now.question and (not was or was.question != now.question):
            yield _owed(now, now.question, clock)
    nobodys = (f"Void: {throw}." for throw in void if throw.who not in everyone)
    for text in *nobodys, *refusals, *_about_the_table(before, after):
        yield Report("", "", clock, (Note("", text),))
