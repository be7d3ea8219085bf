"""The remedies that the odds compare, and a creature's daily routine."""

from collections.abc import Iterator
from typing import Annotated

from bloodied.kit import HOUR, Command, Duration, Lasting, Offer, Remedy, Routine, first_aid, potion
from bloodied.systems.death_saves.commands import Rest, Sleep
from bloodied.systems.death_saves.creature import State
from bloodied.systems.death_saves.dying import has_points


class Day(Routine, frozen=True):
    sleep: Annotated[Duration, Lasting("how long the creature sleeps each night")] = Duration(8 * HOUR)
    rest: Annotated[Duration, Lasting("how long the creature rests before that")] = Duration()

    def day(self) -> list[Command]:
        return [rest for rest in (Rest(self.rest), Sleep(self.sleep)) if rest.duration != Duration()]


def remedies(you: State, offer: Offer) -> Iterator[Remedy]:
    if you.dying:
        yield first_aid(offer)
        if you.sheet.spend_points != "always" and has_points(you):
            yield Remedy("A point on each save, while they last", ("set spend-points=always",))
    yield potion(offer)


def mended(you: State) -> bool:
    return you.hp == you.max_hp and not you.wounds
