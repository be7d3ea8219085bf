"""The start and the end of an encounter, and those that are prepared (E-2 to E-4)."""

from functools import partial
from typing import Annotated

from msgspec.structs import replace

from bloodied.engine.actions import RunCommand, RunTableStep
from bloodied.engine.time_actions import ChangeTurn
from bloodied.engine.uses import Refill
from bloodied.engine.verbs import Boundary
from bloodied.errors import Invalid, Refused, quoted, unknown
from bloodied.kit import OneOf, YesNo
from bloodied.table.commands import BoundCommand, Name, TableCommand
from bloodied.table.names import Newcomer
from bloodied.table.operations import Edit, ForEach, Plan, Say, SetScene
from bloodied.table.play import Play
from bloodied.table.table import PreparedEncounter
from bloodied.table.turn_order import restarted
from bloodied.table.turns import with_time_held
from bloodied.table.verbs.preparing import as_add, in_brief, in_full
from bloodied.table.verbs.roster import leaving, require_room

NONE_PREPARED = "No encounter is prepared."
HOW_TO_PREPARE = "Prepare one with in=, as in: add Orc count=4 in=Crypt."


def prepared_named(prepared: dict[str, PreparedEncounter], name: str) -> PreparedEncounter:
    if name.casefold() in prepared:
        return prepared[name.casefold()]
    if not prepared:
        raise Invalid(NONE_PREPARED, advice=HOW_TO_PREPARE)
    raise unknown("encounter", name, [each.name for each in prepared.values()])


def _coming_in(play: Play, bound: BoundCommand, encounter: PreparedEncounter) -> Plan:
    require_room(play, len(encounter.creatures))
    ids = play.ids_for(encounter.creatures)
    newcomers = [Newcomer(id, each.name, each.stem) for id, each in zip(ids, encounter.creatures, strict=True)]
    for each, newcomer, name in zip(encounter.creatures, newcomers, play.names_for(newcomers), strict=True):
        yield from replace(as_add(each), name=name, id=newcomer.id).plan(play, bound)


def _boundary(play: Play, said: str) -> Plan:
    yield ForEach(ChangeTurn())
    yield Say(said)
    yield ForEach(RunCommand(Boundary()))
    if limited := tuple(id for id, each in play.creatures.items() if each.stats.has_limits):
        yield ForEach(RunTableStep(Refill("encounter")), limited)


def _cleared(play: Play) -> Plan:
    play.followed(play.sheets_edited, needed=True)  # Who is a foe goes by the sheets.
    if ids := [id for id, each in play.creatures.items() if not each.player]:
        # No round is under way, so what was timed by their turns goes to whoever was added first.
        order = (*ids, *(id for id, each in play.creatures.items() if each.player))
        yield from leaving(play, ids, order, order)


class Encounter(TableCommand, frozen=True):
    """Starts or ends an encounter, and the turn order starts again from the top. A prepared one can also join in."""

    edge: Annotated[str, OneOf("what to do", "start", "end", "join", "rename", "forget", positional=True, label="Step")]
    name: Annotated[
        str, Name("the prepared encounter to bring in, rename or forget", positional=True, label="Encounter")
    ] = ""
    clear: Annotated[bool, YesNo("at the end, every foe and marker leaves the table", label="Clear the foes")] = False
    as_: Annotated[str, Name("the name that it is to have", label="New name")] = ""

    def __post_init__(self) -> None:
        if (self.edge == "rename") != bool(self.as_) or (self.as_ and not self.name):
            advice = "For example: encounter rename Crypt as=Tomb."
            raise Invalid("A new name goes with renaming a prepared encounter, and that needs one.", advice=advice)
        if self.edge in ("join", "forget") and not self.name:
            raise Invalid("Name a prepared encounter.", advice=f"For example: encounter {self.edge} Crypt.")
        if self.edge == "end" and self.name:
            advice = "To remove the foes too, say: encounter end clear."
            raise Invalid("The end of an encounter takes no name.", advice=advice)
        if self.clear and self.edge != "end":
            raise Invalid("The foes are cleared only at the end of an encounter.", advice="Say: encounter end clear.")

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        scene, named = play.scene, prepared_named(play.prepared, self.name) if self.name else None
        under_way = scene.in_a_fight
        if named and self.edge == "forget":
            yield Edit(partial(_forget, named.name))
        elif named and self.edge == "rename":
            yield Edit(partial(_rename, named, self.as_))
        elif named and self.edge == "join":
            if not under_way:
                raise Refused("No encounter is under way to join.", advice=f"Say: encounter start {named.name}")
            yield from _coming_in(play, bound, named)
        else:
            yield SetScene(with_time_held(replace(restarted(scene), encounter=self.edge == "start")))
            yield from _coming_in(play, bound, named) if named else ()
            anew = under_way and self.edge == "start"
            yield from _boundary(
                play, "The encounter ends, and a new one starts." if anew else f"The encounter {self.edge}s."
            )
            yield from _cleared(play) if self.clear else ()


def require_free(prepared: dict[str, PreparedEncounter], name: str) -> None:
    if name.casefold() in prepared:
        raise Refused(f"There is already an encounter called {quoted(name)}.")


def _rename(encounter: PreparedEncounter, name: str, play: Play) -> None:
    if name.casefold() != encounter.name.casefold():
        require_free(play.prepared, name)
    renamed = (replace(it, name=name) if it.name == encounter.name else it for it in play.prepared.values())
    play.prepared = {each.name.casefold(): each for each in renamed}
    play.say(f"{encounter.name} is now called {name}.")


def _forget(name: str, play: Play) -> None:
    play.prepared = {key: each for key, each in play.prepared.items() if key != name.casefold()}
    play.say(f"{name} is forgotten.")


class Encounters(TableCommand, frozen=True):
    """Lists the prepared encounters, or shows one in full. No entry is made."""

    title = "Prepared encounters"
    yields_to_systems = only_looks = True
    name: Annotated[str, Name("the one to show", positional=True)] = ""

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if self.name:
            yield from map(Say, list(in_full(prepared_named(play.prepared, self.name).creatures)) or ["Nobody."])
            return
        for each in play.prepared.values():
            yield Say(f"{each.name}: {in_brief(each.creatures) if each.creatures else 'nobody'}.")
        if not play.prepared:
            yield Say(f"{NONE_PREPARED} {HOW_TO_PREPARE}")  # This verb is only ever typed.
