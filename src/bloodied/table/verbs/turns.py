"""Initiative, markers, and the next turn."""

from functools import partial
from typing import Annotated

from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.engine.creature import Creature, Settings
from bloodied.engine.markers import MARKER, MarkerState
from bloodied.errors import Invalid, Refused
from bloodied.kit import DiceToRoll, Text, Whole, YesNo
from bloodied.table.commands import BoundCommand, Name, TableCommand
from bloodied.table.initiative import D20, put_beside
from bloodied.table.names import check_name
from bloodied.table.operations import Edit, GiveInitiative, Plan
from bloodied.table.play import Play
from bloodied.table.turns import as_it_went, next_turn, turns_to_reach_everyone
from bloodied.table.verbs.roster import require_room


class Initiative(TableCommand, frozen=True):
    """Gives a place in the turn order. The highest goes first, and those with none go last."""

    targeted = True
    score: Annotated[
        Dice | None, DiceToRoll("a number, or dice that are rolled once for all", positional=True, label="Initiative")
    ] = None
    roll: Annotated[bool, YesNo("each rolls a d20 and adds their initiative bonus; players are asked")] = False
    together: Annotated[bool, YesNo("one die serves all")] = False
    before: Annotated[str, Text("a creature to go just before, on the same number")] = ""
    after: Annotated[str, Text("a creature to go just after")] = ""
    beside: str = ""
    """The id of the creature that `before` or `after` names."""

    def __post_init__(self) -> None:
        if [self.score is not None, self.roll, bool(self.before), bool(self.after)].count(True) != 1:
            raise Invalid(
                "An initiative is either a number, a roll, or a place beside another creature.",
                advice="Give one of: a number, dice, roll, before=NAME and after=NAME.",
            )

    def needs_turn_order(self, play: Play) -> bool:
        return bool(self.beside or play.scene.round)

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if not self.beside:
            yield GiveInitiative(bound.targets, D20 if self.roll and self.together else self.score, self.roll)
        elif ids := [id for id in bound.targets if id != self.beside]:
            yield Edit(partial(put_beside, ids, self.beside, bool(self.after)))
        else:
            raise Invalid("Choose another creature to go before or after.")


class Marker(TableCommand, frozen=True):
    """Adds something that takes turns but has no HP, such as a lair."""

    title = "Add a marker"
    yields_to_systems = True
    name: Annotated[str, Name("what the marker is called", positional=True)]
    initiative: Annotated[int | None, Whole("the place in the turn order", likely=10)] = None
    hidden: Annotated[bool, YesNo("players are not shown the marker")] = False
    alias: Annotated[str, Text("what players see in place of the name")] = ""

    def needs_turn_order(self, play: Play) -> bool:
        return bool(play.scene.round)

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        require_room(play, 1)
        check_name(self.name, play.names)
        yield Edit(self._add)

    def _add(self, play: Play) -> None:
        play.options_of(MARKER)
        settings = Settings(hidden=self.hidden, alias=self.alias)
        marker = play.seat(Creature(play.next_id, self.name, 0, MARKER.id, MarkerState(), settings=settings))
        play.reorder([replace(marker, initiative=self.initiative)])
        where = "" if self.initiative is None else f", at initiative {self.initiative}"
        play.say(f"Joins the turn order{where}.", marker.id)


class Next(TableCommand, frozen=True):
    """Gives the turn to the first creature that has not had one this round. A new round moves the clock."""

    title = "Next turn"
    living: Annotated[bool, YesNo("goes straight past the dead", label="Skip the dead")] = False

    def needs_turn_order(self, play: Play) -> bool:
        return True

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if bound.turn:
            return as_it_went(play, bound.turn)
        if not play.creatures:
            raise Refused("There is nobody at the table.")
        return next_turn(play, may_skip=turns_to_reach_everyone(play) - 1 if self.living else 0)
