"""Who is at the table, and under which rules."""

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.creature import Creature
from bloodied.engine.facts import Override
from bloodied.engine.narrator import Narrator
from bloodied.engine.registry import installed, system_named
from bloodied.engine.reports import Report
from bloodied.engine.timers import reconcile
from bloodied.errors import Invalid, Refused, quoted, unknown
from bloodied.kit.fields import fields_of
from bloodied.table import orders
from bloodied.table.acting import act_or_pass_over
from bloodied.table.orders import BoundCommand
from bloodied.table.play import Play
from bloodied.table.saved_state import take_up
from bloodied.table.table import TableOptions
from bloodied.table.turns import join_turn_order, leave_turn_order

GROUPS = ("party", "foes", "all")


def choose_system(play: Play, order: BoundCommand, command: orders.System) -> None:
    system = system_named(command.id)
    play.options_of(system)
    play.change_scene(system_id=system.id)
    play.say(f"Creatures added from here on play by {system.id}.")


def change_options(play: Play, order: BoundCommand, command: orders.Option) -> None:
    """An option that several systems share by name changes in all of them, unless it is written `SYSTEM.OPTION`."""
    everywhere = installed()[0]
    own = fields_of(TableOptions)
    known = {*own, *(name for system in play.table.systems or everywhere for name in fields_of(system.options))}
    known |= {f"{system.id}.{name}" for system in everywhere for name in fields_of(system.options)}
    for key, text in command.changes:
        if key not in known:
            raise unknown("option", key, sorted(each for each in known if ("." in each) == ("." in key)))
        only, _, name = key.rpartition(".")
        if name in own:
            play.change_scene(rulings=replace(play.scene.rulings, **{own[name].attribute: own[name].parse(text)}))
        for system in everywhere:
            if only in ("", system.id) and (field := fields_of(system.options).get(name)):
                play.options[system.id] = replace(play.options_of(system), **{field.attribute: field.parse(text)})
        play.say(f"From here on, {name} is {text if 0 < len(text) <= 200 else 'changed'}.")


def claim_name(play: Play, name: str) -> None:
    if name.casefold() in GROUPS:
        raise Invalid(f"{quoted(name)} names a group, so it cannot name a creature.")
    if name.casefold() in play.names:
        raise Refused(f"There is already a creature called {quoted(name)}.")
    play.names.add(name.casefold())


def _newcomer(ctx: Narrator, command: orders.Add) -> Creature:
    if command.saved:
        return Creature(
            "", "", 0, command.system, command.saved.state, command.saved.timers, version=command.saved.version
        )
    system, sheet = system_named(command.system), dict(command.sheet)
    if command.hp_dice:
        sheet["hp"] = max(1, ctx.roll("", "HP", command.hp_dice))
    state = system.create(ctx, system.sheet(**sheet))
    return Creature("", "", 0, system.id, state, reconcile(system, state, ()), version=system.version)


def add(play: Play, order: BoundCommand, command: orders.Add) -> None:
    system = system_named(command.system)
    names = [f"{command.name}{command.from_ + at}" for at in range(command.count)] if command.count else [command.name]
    if len(play.creatures) + len(names) > limits.CREATURES:
        raise Refused(f"A table holds at most {limits.CREATURES:,} creatures.")
    if command.count and (taken := [name for name in names if name.casefold() in play.names]):
        raise Refused(f"There is already a creature called {quoted(taken[-1])}. Give from=N to number on from N.")
    place = next(reversed(play.creatures.values())).place if play.creatures else 0
    for name in names:
        claim_name(play, name)
        play.added += 1
        place += 1
        id = f"{play.entry}.{play.added}"
        ctx = play.narrator(id, play.options_of(system), id)
        creature = replace(_newcomer(ctx, command), id=id, name=name, place=place, presence=command.presence)
        ctx.note("", "Joins the table with {} HP.", creature.state.hp)
        play.creatures[id] = creature
        join_turn_order(play, id)
        play.runner.reports.append(Report(id, name, play.scene.clock, tuple(ctx.notes), after=creature.standing))
        if command.saved:
            take_up(play, id, command.saved)
        if command.now:
            play.act(id, Override(command.now))
    if command.like:  # Not among a creature's own lines, which its player reads.
        play.say(f"From the template {command.like}.")


def remove(play: Play, order: BoundCommand, command: orders.Remove) -> None:
    for id in order.targets:
        play.say("Leaves the table.", id)
        leave_turn_order(play, id)
        play.names.remove(play.creatures.pop(id).name.casefold())


def override(play: Play, order: BoundCommand, command: orders.Set) -> None:
    if command.changes:
        act_or_pass_over(play, order, [orders.Aim(Override(command.changes))] * len(order.targets))
    for id in order.targets:
        creature = play.creatures[id]
        if command.name:
            play.names.remove(creature.name.casefold())
            claim_name(play, command.name)
            play.say(f"Is now called {command.name}.", id)
            play.change(id, name=command.name, first_name=creature.added_as)
        presence = replace(creature.presence, **dict(command.presence))
        play.change(id, presence=presence)
        if creature.question and creature.asks and not play.creatures[id].asks:
            play.creatures[id] = play.runner.resume(play.creatures[id])
    if command.presence:
        play.say(f"Changed: {', '.join(name for name, _ in command.presence)}.")
