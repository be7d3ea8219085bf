"""What a script's line comes to in one frame. The exact solver and the sampler carry out the same plans."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from bloodied.engine.steps import Boundary, Interrupt, Override, settable
from bloodied.engine.tray import Source, Throw, Tray, Want
from bloodied.errors import Invalid, Refused
from bloodied.kit import Amount, Command
from bloodied.language.binding import Binder
from bloodied.language.script import Statement
from bloodied.language.targets import NoSuchCreature
from bloodied.odds.budget import CREATURE, TABLE
from bloodied.odds.contexts import Forks
from bloodied.odds.frames import Frame, Frames, Pending, anchored_effects
from bloodied.odds.slicing import FIRST_ENTRY, ROSTER, is_scripted
from bloodied.odds.weights import Mass
from bloodied.table import orders
from bloodied.table.acting import amounts_of
from bloodied.table.orders import Aim, Order
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.turns import following, in_turn_order
from bloodied.table.verbs import carry_out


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
    plainly: "Playing | None" = None


class Roster(NamedTuple):
    """Orders that change the frame whatever the bodies are. Each is a way of playing the table."""

    steps: list["Playing"]


class Whole(NamedTuple):
    """Anything else goes through the table's own path, one whole table at a time."""

    playing: "Playing"


SINGLY = 100
"""Up to this many are added one at a time, so that their rolls of HP do not multiply."""
Playing = Callable[[Table, Source], Table]
Plan = Fan | Roster | Whole


class EveryFace(Source):
    """Forks at each die that belongs to a creature being followed."""

    def __init__(self, forks: Forks, frames: Frames) -> None:
        self.forks, self.frames = forks, frames

    def throw(self, want: Want) -> Throw:
        mine = not want.throw.who or self.frames.follows(want.throw.who)
        if mine and want.dice and want.throw.die == 0:
            return replace(want.throw, total=self.forks.fork_total(want.dice))
        return super().throw(want) if mine or not want.throw.sides else replace(want.throw, face=1)

    def face(self, want: Want) -> int:
        if not want.check:
            return (
                self.forks.fork(want.throw.sides, [(face, 1) for face in range(1, want.throw.sides + 1)])
                if want.dice
                else 1
            )
        # One face stands for its whole band, except that a 1 may be rerolled.
        starts = sorted({low for low, _, _ in want.check.bands} | ({2} if want.check.lucky else set()))
        ends = [*starts[1:], want.check.sides + 1]
        return self.forks.fork(want.check.sides, [(low, end - low) for low, end in zip(starts, ends, strict=True)])


def _playing(order: Order, entry: int) -> Playing:
    def playing(table: Table, source: Source) -> Table:
        play = Play(table, Tray(source), entry, Pace())
        if isinstance(order.command, orders.Add):  # This line may have added others already.
            own = (int(id.partition(".")[2]) for id in table.creatures if id.startswith(f"{entry}."))
            play.added = max(own, default=0)
        carry_out(play, order)
        return play.table

    return playing


def _settle(frames: Frames, table: Table, source: Source) -> Table:
    """Plays out each open question and what waits behind it, and breaks off any rest."""
    play = Play(table, Tray(source, [throw for each in table.creatures.values() for throw in each.kept]), 0, Pace())
    for id, creature in table.creatures.items():
        settled = play.runner.resume(creature) if frames.follows(id) else creature
        play.creatures[id] = replace(settled, queue=(), question=None, kept=())
        play.act(id, Interrupt())
    return play.table


def _refuse(error: Refused) -> Playing:
    def playing(table: Table, source: Source) -> Table:
        raise error

    return playing


def plan_for(frames: Frames, frame: Frame, statement: Statement) -> Plan:
    if statement.kind == "settle":
        return Whole(partial(_settle, frames))
    try:
        order = Binder(frame.table).bind(statement.line)
    except Refused as error:
        # Where the roster depends on the dice, a creature may be missing in some outcomes only.
        gone = frames.shifting and isinstance(error, NoSuchCreature)
        return Whole(_refuse(Refused(str(error)) if gone else error))
    command, entry, scene = order.command, FIRST_ENTRY + statement.number, frame.table.scene
    if statement.kind == "refused":
        return Whole(_playing(order, entry))
    plain = not frames.shifting and order.luck == orders.Luck()
    if isinstance(command, orders.Add) and command.count and command.count <= SINGLY and plain:
        singles = (replace(command, count=1, from_=command.from_ + at) for at in range(command.count))
        return Roster([_playing(Order(single), entry) for single in singles])
    if isinstance(command, ROSTER):
        return Roster([_playing(order, entry)])
    if isinstance(command, orders.Condition):
        return Fan(100, [], [], True, frame)
    if is_scripted(order) or any(map(anchored_effects, frame.table.creatures.values())):
        return Whole(_playing(order, entry))
    if isinstance(command, orders.Pass):
        pending = Pending(command.duration.total(scene.rulings.round_seconds), turns=True)
        return Fan(order.luck.chance, [], [], True, frames.with_scene(frame, scene, pending))
    if isinstance(command, orders.Next) and frame.table.creatures:
        scene, wraps = following(scene, [each.id for each in in_turn_order(frame.table.creatures.values())])
        pending = Pending(wraps * scene.rulings.round_seconds, False, scene.turn)
        return Fan(order.luck.chance, [], [], True, frames.with_scene(frame, scene, pending))
    if isinstance(command, orders.Encounter):
        everyone = [Target(slot, Boundary(), False, False) for slot in frame.slots.values()]
        after = frames.with_scene(frame, replace(scene, round=0, turn="", turn_begun=True))
        return Fan(order.luck.chance, [], everyone, True, after)
    if isinstance(command, orders.Apply):
        return _fan(frames, frame, order, command.aims, entry)
    if isinstance(command, orders.Set) and _sets_only_facts(frame, order, command):
        return _fan(frames, frame, order, (Aim(Override(command.changes)),) * len(order.targets), entry)
    return Whole(_playing(order, entry))


def _sets_only_facts(frame: Frame, order: Order, command: orders.Set) -> bool:
    """A new maximum is a change to the sheet, and the facts that a creature has can follow from its sheet."""
    creatures, keys = (frame.table.creatures[id] for id in order.targets), dict(command.changes).keys()
    if command.name or "max-hp" in keys:
        return False
    return all(keys <= settable(each.system, each.state)[0].keys() for each in creatures)


def _fan(frames: Frames, frame: Frame, order: Order, aims: tuple[Aim, ...], entry: int) -> Fan:
    aimed = [(id, aim.command, aim.half) for id, aim in zip(order.targets, aims, strict=True) if aim.command]
    targets = [
        Target(frame.slots[id], command, half, id in order.optional) for id, command, half in aimed if id in frame.slots
    ]
    scene, duration = frame.table.scene, aimed[0][1].takes()
    after = (
        frames.with_scene(frame, scene, Pending(duration.total(scene.rulings.round_seconds), True))
        if duration
        else frame
    )
    plainly = _playing(replace(order, luck=orders.Luck()), entry) if order.optional else None
    return Fan(order.luck.chance, amounts_of(aimed[0][1]), targets, len(targets) < len(aimed), after, plainly)


def attempt(playing: Playing, table: Table, source: Source, typos_too: bool = False) -> Table | None:
    """None if the rules refuse it."""
    try:
        return playing(table, source)
    except Refused as error:
        if isinstance(error, Invalid) and not typos_too:
            raise
        return None


Recast = tuple[Frame, tuple[Any, ...]]
"""A new frame, and for each of its slots either the old slot's number in a tuple of one, or a new body."""


def recastings(frames: Frames, forks: Forks, frame: Frame, playing: Playing) -> tuple[int, dict[Recast | None, int]]:
    """Every outcome of a roster order. None is its refusal."""
    mass: Mass[Recast | None] = Mass()
    source = EveryFace(forks, frames)
    for table, weight, over in forks.outcomes(lambda: attempt(playing, frame.table, source), TABLE):
        forks.budget.spend(CREATURE * len((table or frame.table).creatures))
        if table is None:
            mass.add(None, weight, over)
            continue
        after = frames.frame(table)
        slots = (
            (frame.slots[id],) if id in frame.slots else frames.bodies.number(table.creatures[id].state)
            for id in after.slots
        )
        mass.add((after, tuple(slots)), weight, over)
    return mass.row()


def recast(slots: tuple[Any, ...], bodies: Any) -> list[int]:
    return [bodies[slot[0]] if isinstance(slot, tuple) else slot for slot in slots]
