"""What a script's line comes to in one frame. The exact solver and the sampler carry out the same plans."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from bloodied.engine.facts import Override, settable
from bloodied.engine.verbs import Boundary
from bloodied.errors import Refused
from bloodied.kit import Amount, Command
from bloodied.language.binding import Binder
from bloodied.language.script import Statement
from bloodied.language.targets import NoSuchCreature
from bloodied.odds.shared.bodies import REFUSED
from bloodied.odds.shared.frames import Frame, Frames, Pending, anchored_effects
from bloodied.odds.shared.orders import FIRST_ENTRY, ROSTER, is_scripted
from bloodied.odds.shared.playing import Playing, playing_of, refusing, settle
from bloodied.table import orders
from bloodied.table.acting import amounts_of
from bloodied.table.orders import Aim, BoundCommand
from bloodied.table.turn_order import following, ids_in_turn_order, restarted


class Target(NamedTuple):
    slot: int
    command: Command
    half: bool
    optional: bool


class Fan(NamedTuple):
    """With this `chance`, the amounts are rolled once and each target takes its command.

    It is `partial` if it cannot fail for want of a target: it has none, or has some that are not being followed.
    A group passes over a member that can make no sense of the command. `plainly` settles that, once the chance is met.
    """

    chance: int
    amounts: list[Amount]
    targets: list[Target]
    partial: bool
    after: Frame
    plainly: Playing | None = None


class Roster(NamedTuple):
    """Orders that change the frame whatever the bodies are. Each is a way of playing the table."""

    steps: list[Playing]


class Whole(NamedTuple):
    """Anything else goes through the table's own path, one whole table at a time."""

    playing: Playing


SINGLY = 100
"""Up to this many are added one at a time, so that their rolls of HP do not multiply."""
Plan = Fan | Roster | Whole


def plan_for(frames: Frames, frame: Frame, statement: Statement) -> Plan:
    if statement.kind == "settle":
        return Whole(partial(settle, frames))
    try:
        order = Binder(frame.table).bind(statement.line)
    except Refused as error:
        # Where the roster depends on the dice, a creature may be missing in some outcomes only.
        gone = frames.shifting and isinstance(error, NoSuchCreature)
        return Whole(refusing(Refused(str(error)) if gone else error))
    entry = FIRST_ENTRY + statement.number
    if statement.kind == "refused":
        return Whole(playing_of(order, entry))
    return _plan_order(frames, frame, order, entry)


def _plan_order(frames: Frames, frame: Frame, order: BoundCommand, entry: int) -> Plan:
    command = order.command
    scene = frame.table.scene
    plain = not frames.shifting and order.dice_options == orders.DiceOptions()
    if isinstance(command, orders.Add) and command.count and command.count <= SINGLY and plain:
        singles = (replace(command, count=1, from_=command.from_ + at) for at in range(command.count))
        return Roster([playing_of(BoundCommand(single), entry) for single in singles])
    if isinstance(command, ROSTER):
        return Roster([playing_of(order, entry)])
    if isinstance(command, orders.Condition):
        return _untargeted(100, frame)
    if is_scripted(order) or any(map(anchored_effects, frame.table.creatures.values())):
        return Whole(playing_of(order, entry))
    if isinstance(command, orders.Pass):
        pending = Pending(command.duration.total(scene.rulings.round_seconds), turns=True)
        return _untargeted(order.dice_options.chance, frames.with_scene(frame, scene, pending))
    if isinstance(command, orders.Next) and frame.table.creatures:
        scene, wraps = following(scene, ids_in_turn_order(frame.table.creatures.values()))
        pending = Pending(wraps * scene.rulings.round_seconds, False, scene.turn)
        return _untargeted(order.dice_options.chance, frames.with_scene(frame, scene, pending))
    if isinstance(command, orders.Encounter):
        everyone = [Target(slot, Boundary(), half=False, optional=False) for slot in frame.slots.values()]
        after = frames.with_scene(frame, restarted(scene))
        return Fan(order.dice_options.chance, amounts=[], targets=everyone, partial=True, after=after)
    if isinstance(command, orders.Apply):
        return _fan(frames, frame, order, command.aims, entry)
    if isinstance(command, orders.Set) and _sets_only_facts(frame, order, command):
        return _fan(frames, frame, order, (Aim(Override(command.changes)),) * len(order.targets), entry)
    return Whole(playing_of(order, entry))


def _untargeted(chance: int, after: Frame) -> Fan:
    return Fan(chance, amounts=[], targets=[], partial=True, after=after)


def _sets_only_facts(frame: Frame, order: BoundCommand, command: orders.Set) -> bool:
    """A new maximum is a change to the sheet, and the facts that a creature has can follow from its sheet."""
    creatures = (frame.table.creatures[id] for id in order.targets)
    keys = dict(command.changes).keys()
    if command.name or "max-hp" in keys:
        return False
    return all(keys <= settable(each.system, each.state)[0].keys() for each in creatures)


def _fan(frames: Frames, frame: Frame, order: BoundCommand, aims: tuple[Aim, ...], entry: int) -> Fan:
    aimed = [(id, aim.command, aim.half) for id, aim in zip(order.targets, aims, strict=True) if aim.command]
    targets = [
        Target(frame.slots[id], command, half, id in order.optional) for id, command, half in aimed if id in frame.slots
    ]
    _, first, _ = aimed[0]
    after = frame
    if duration := first.takes():
        scene = frame.table.scene
        after = frames.with_scene(frame, scene, Pending(duration.total(scene.rulings.round_seconds), turns=True))
    plainly = playing_of(replace(order, dice_options=orders.DiceOptions()), entry) if order.optional else None
    return Fan(order.dice_options.chance, amounts_of(first), targets, len(targets) < len(aimed), after, plainly)


def fanned(plan: Fan, bodies: Sequence[int], outcomes: Sequence[int]) -> list[int] | None:
    """The bodies once each target has had its outcome, or None if the command as a whole is refused."""
    after = list(bodies)
    applied = plan.partial
    for target, body in zip(plan.targets, outcomes, strict=True):
        if body != REFUSED:
            after[target.slot] = body
            applied = True
        elif not target.optional:
            return None
    return after if applied else None
