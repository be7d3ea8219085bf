"""Orders played on a whole table, by the table's own path."""

from collections.abc import Callable

from msgspec.structs import replace

from bloodied.engine.dice_supply import DiceRequest, DiceSource, DiceSupply, Throw
from bloodied.engine.verbs import Interrupt
from bloodied.errors import Invalid, Refused
from bloodied.odds.shared.contexts import Forks
from bloodied.odds.shared.frames import Frames
from bloodied.table import orders
from bloodied.table.orders import BoundCommand
from bloodied.table.play import Pace, Play
from bloodied.table.table import Table
from bloodied.table.verbs import carry_out

Playing = Callable[[Table, DiceSource], Table]


class EveryFace(DiceSource):
    """Forks at each die that belongs to a creature being followed."""

    def __init__(self, forks: Forks, frames: Frames) -> None:
        self.forks = forks
        self.frames = frames

    def throw(self, request: DiceRequest) -> Throw:
        mine = not request.throw.who or self.frames.follows(request.throw.who)
        if mine and request.dice and request.throw.die == 0:
            return replace(request.throw, total=self.forks.fork_total(request.dice))
        return super().throw(request) if mine or not request.throw.sides else replace(request.throw, face=1)

    def face(self, request: DiceRequest) -> int:
        if not request.check:
            if not request.dice:
                return 1
            sides = request.throw.sides
            return self.forks.fork(sides, [(face, 1) for face in range(1, sides + 1)])
        # One face stands for its whole band, except that a 1 may be rerolled.
        starts = sorted({low for low, _, _ in request.check.bands} | ({2} if request.check.lucky else set()))
        ends = [*starts[1:], request.check.sides + 1]
        return self.forks.fork(request.check.sides, [(low, end - low) for low, end in zip(starts, ends, strict=True)])


def playing_of(order: BoundCommand, entry: int) -> Playing:
    def playing(table: Table, source: DiceSource) -> Table:
        play = Play(table, DiceSupply(source), entry, Pace())
        if isinstance(order.command, orders.Add):  # This line may have added others already.
            own = (int(id.partition(".")[2]) for id in table.creatures if id.startswith(f"{entry}."))
            play.added = max(own, default=0)
        carry_out(play, order)
        return play.table

    return playing


def settle(frames: Frames, table: Table, source: DiceSource) -> Table:
    """Plays out each open question and what waits behind it, and breaks off any rest."""
    play = Play(
        table, DiceSupply(source, [throw for each in table.creatures.values() for throw in each.kept]), 0, Pace()
    )
    for id, creature in table.creatures.items():
        settled = play.runner.resume(creature) if frames.follows(id) else creature
        play.creatures[id] = replace(settled, queue=(), question=None, kept=())
        play.act(id, Interrupt())
    return play.table


def refusing(error: Refused) -> Playing:
    def playing(table: Table, source: DiceSource) -> Table:
        raise error

    return playing


def attempt(playing: Playing, table: Table, source: DiceSource, typos_too: bool = False) -> Table | None:
    """None if the rules refuse it."""
    try:
        return playing(table, source)
    except Refused as error:
        if isinstance(error, Invalid) and not typos_too:
            raise
        return None
