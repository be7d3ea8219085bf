"""What a correction changes, in words. A creature's own lines name no other, since its player reads them."""

from collections.abc import Iterator

from bloodied.engine.creature import Creature
from bloodied.engine.reports import Note, Report
from bloodied.engine.tray import Throw
from bloodied.kit import counted, spell_time
from bloodied.language.run import spell
from bloodied.table.table import Table


def _standing(creature: Creature | None) -> str:
    if not creature:
        return "not at the table"
    state = creature.state
    return "dead" if state.dead else f"{state.hp} HP".replace("-", "−") + f", {state.status}" * (state.status != "ok")


def _how_changed(before: Creature | None, after: Creature | None) -> Iterator[str]:
    if _standing(before) != _standing(after):
        yield f"{_standing(before)} → {_standing(after)}."
    if before and after:
        was, now = (
            {fact.name: fact.read(each.state) for fact in each.system.facts(each.state)} for each in (before, after)
        )
        shown = (
            name for name in now if name not in ("hp", "status", "dead", "conscious") and was.get(name) != now[name]
        )
        if others := ", ".join(f"{name} {spell(was.get(name, '-'))} → {spell(now[name])}" for name in shown):
            yield f"Also {others}."
        if before.name != after.name:
            yield f"Is now called {after.name}."


def preview(
    heading: str, before: Table, after: Table, void: list[Throw], new: list[Throw], refusals: list[str]
) -> Iterator[Report]:
    clock = before.scene.clock
    yield Report("", "", before.scene.clock, (Note("", heading),))
    for id, known in (before.creatures | after.creatures).items():
        was, now = before.creatures.get(id), after.creatures.get(id)
        said = list(_how_changed(was, now))
        said += [f"Void: {throw}." for throw in void if throw.who == id]
        said += [f"Newly needed, and rolled for it: {throw}." for throw in new if throw.who == id]
        if said:
            yield Report(id, known.name, clock, tuple(Note("", text) for text in said))
        if now and now.question and (not was or was.question != now.question):
            more = [Note("", f"A roll is owed, with {counted(len(now.queue) - 1, 'later step')} waiting behind it.")]
            yield Report(
                id, now.name, clock, (*more * (len(now.queue) > 1), *now.question.notes), question=now.question
            )
    notes = [f"Void: {throw}." for throw in void if throw.who not in before.creatures | after.creatures] + refusals
    if before.creatures == after.creatures:
        notes.append("Nobody changes.")
    if shift := after.scene.clock - clock:
        notes.append(f"The clock moves {'on' if shift > 0 else 'back'} by {spell_time(abs(shift))}.")
    if after.scene.passage and after.scene.passage.held:
        notes.append(
            f"{spell_time(after.scene.passage.until - after.scene.clock)} are still to pass: resume or abandon."
        )
    yield from (Report("", "", clock, (Note("", text),)) for text in notes)
