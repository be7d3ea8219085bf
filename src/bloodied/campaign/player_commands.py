"""What a player may do: answer their own character's questions, and give or propose some commands for it.

Their words are read at a table with only that character on it, so that no error can depend on any other.
"""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from bloodied.campaign.audience import is_for_player, may_enter_initiative
from bloodied.dice import Dice
from bloodied.engine.actions import RunCommand
from bloodied.engine.creature import Creature, Effect
from bloodied.engine.registry import AnySystem
from bloodied.engine.verbs import accepted_verbs, verbs_of
from bloodied.errors import NotAllowed, NothingAsked, Refused
from bloodied.kit import Command, Duration
from bloodied.language.binding import Binder
from bloodied.language.help import usage_for
from bloodied.language.line import Arg, Line
from bloodied.language.shortcuts import is_faces, refuse_if_an_answer
from bloodied.language.targets import Finder
from bloodied.language.whole_names import with_whole_names
from bloodied.table.commands import PlannedCommand
from bloodied.table.table import Scene, Table
from bloodied.table.verbs.answers import Roll
from bloodied.table.verbs.system_command import SystemCommand
from bloodied.table.verbs.turns import Initiative

ANSWERS = ("roll", "choose")
BASIC = (*ANSWERS, "damage", "heal")
"""The verbs whose first word is taken for a target unless it looks like an amount or a face."""
ME = "me"
NOT_YOURS = "A player can only act for their own character, as in: roll 14, damage 5 or heal 4. See: help."
ONLY_LOOKS = "The shared screen can only look. See: help."
_GMS_KEYS = ("rolls", "choose", "chance", "half")


@cache
def player_verbs(system: AnySystem) -> dict[str, str]:
    """Each verb that a player may give for a character of that system, and whether it is `done` or `proposed`."""
    own = {}
    for word, command in accepted_verbs(system).items():
        verb, usage = verbs_of(system)[command.verb()], usage_for(word, system)
        if usage and usage.command is command and (verb.player or verb.role in ("hit", "healing")):
            own[word] = verb.player or "proposed"
    table = dict.fromkeys((*ANSWERS, "initiative"), "done") | dict.fromkeys(("damage", "heal", "condition"), "proposed")
    return table | own


def _own_finder(creature: Creature) -> Finder:
    """The character goes by its alias, and also answers to its name."""
    aliases = dict.fromkeys((creature.name.casefold(), ME), creature.id)
    return Finder({creature.id: replace(creature, name=creature.known_as)}, aliases)


def _without_others(effect: Effect, id: str) -> Effect:
    anchor = effect.anchor if effect.anchor and effect.anchor.who == id else None
    return replace(effect, anchor=anchor, by=effect.by if effect.by == id else "")


def table_for_one(table: Table, creature: Creature) -> Table:
    """What would end with another creature's turn or concentration simply lasts here."""
    scene = Scene(creature.system_id, table.scene.rulings, table.scene.clock)
    effects = tuple(_without_others(each, creature.id) for each in creature.effects)
    return Table(scene, table.options, {creature.id: replace(creature, name=creature.known_as, effects=effects)})


def aimed_at(creature: Creature, name: str, line: Line) -> Line:
    """Puts the creature in as the target of a line that has none."""
    return Line((line.args[0], Arg(name, ids=(creature.id,)), *line.args[1:]))


def _lacks_a_target(finder: Finder, line: Line) -> bool:
    """`damage d6 fire` has no target, but in `damage d6 5` the `d6` may be short for Dwarf6."""
    words = [arg for arg in line.args[1:] if not arg.key]
    if any(word.ids for word in words):
        return False
    if line.verb == "choose" or not words:
        return len(words) < 2
    first, *others = (word.text.lower() for word in words)
    if finder.is_name(first):
        return False
    is_value = Dice.fits(first) or first in ("pass", "fail", "auto")
    return first[:1].isdigit() or first.startswith(("+", "-")) or (is_value and not any(map(Dice.fits, others[:1])))


def _binds(binder: Binder, line: Line) -> bool:
    with suppress(Refused):
        return bool(binder.bind(line))
    return False


def _with_target(binder: Binder, own: Creature, line: Line) -> Line:
    """In `rest Dov short` the first word is a target, since the line makes sense only with a target in its place."""
    aimed, (verb, *words) = aimed_at(own, own.name, line), line.args
    if not words or words[0].key or Dice.fits(words[0].text):
        return aimed
    if words[0].ids or binder.finder.is_name(words[0].text):
        return line
    names_another = not _binds(binder, aimed) and _binds(binder, aimed_at(own, own.name, Line((verb, *words[1:]))))
    return line if names_another else aimed


def _in_full(binder: Binder, own: Creature, line: Line) -> Line:
    """Spells out what a player types in short: `14`, `might`, `damage 5` and `me 5 fire`."""
    first, *rest = line.args
    answers = own.open_question.answers if own.open_question else ()
    if not rest and not first.key and first.text.lower() in map(str.lower, answers):
        line = Line((Arg("choose"), first))
    elif is_faces(first) and all(arg.key for arg in rest):
        line = Line((Arg("roll"), *line.args))
    if line.verb in BASIC:
        return aimed_at(own, own.name, line) if _lacks_a_target(binder.finder, line) else line
    if line.verb in player_verbs(own.system):
        return _with_target(binder, own, line)
    refuse_if_an_answer(binder.table, Line((Arg(own.name), *rest)) if binder.finder.is_name(first.text) else line)
    with suppress(Refused):
        return binder.spelt_out(line)
    return line


def _is_allowed(finder: Finder, own: Creature, line: Line) -> bool:
    if line.verb in player_verbs(own.system) and line.args[1:] and not any(arg.key in _GMS_KEYS for arg in line.args):
        with suppress(Refused):
            target = line.args[1]  # The party is only this character here, but that is not what was meant.
            is_group = not target.ids and any(is_group for _, is_group in finder.words(target.text))
            return not (target.key or is_group) and bool(finder.targets(target))
    return False


def _system_command(command: PlannedCommand) -> Command | None:
    action = command.targets[0].action if isinstance(command, SystemCommand) else None
    return action.command if isinstance(action, RunCommand) else None


def time_taken(table: Table, creature: Creature, command: PlannedCommand) -> Duration | None:
    """How much time would pass for everyone, as in a rest."""
    own = _system_command(command)
    return own.takes_under(table.options[creature.system_id]) if own else None


def own_command(table: Table, creature: Creature, typed: Line, trusted: bool) -> tuple[Line, bool]:
    """The command that a player's line stands for, without its target, and whether it must wait for the GM.

    It is refused unless they may give it now.
    """
    binder = Binder(table_for_one(table, creature), _own_finder(creature))
    by_its_alias = binder.table.creatures[creature.id]
    line = _in_full(binder, by_its_alias, with_whole_names(typed, [creature, by_its_alias]))
    if not _is_allowed(binder.finder, creature, line):
        raise NotAllowed(NOT_YOURS)
    command, question = binder.bind(line).command, creature.open_question
    verb, _, *rest = binder.as_meant(line).args
    meant = Line((verb, *rest))
    if line.verb in ANSWERS:
        if not question or not is_for_player(question):
            raise NothingAsked("Nothing is asked of you now.")
        # A spare face would go on to whoever rolls next.
        if isinstance(command, Roll) and len(command.faces) > len(question.sides) > 0:
            raise Refused(f"Too many faces. {question}")
        return meant, False
    if isinstance(command, Initiative):
        if command.beside or command.together or not may_enter_initiative(table.scene, creature.initiative, question):
            raise NotAllowed("A player can enter an initiative only in a fight, and only while they have none.")
        return meant, False
    return meant, bool(time_taken(table, creature, command)) or waits_for_the_gm(table, creature, line.verb, trusted)


def waits_for_the_gm(table: Table, creature: Creature, verb: str, trusted: bool) -> bool:
    """For one of the player's verbs that is no answer. A command that takes time waits in any case."""
    if creature.open_question and table.scene.pending:  # To do away with the question would let stopped time go on.
        return True
    return player_verbs(creature.system)[verb] != "done" and (not trusted or _may_end_concentration(creature, verb))


def _may_end_concentration(creature: Creature, verb: str) -> bool:
    """That would end effects on others. Whether there are any must not count, as their bearers may be hidden."""
    system = creature.system
    command = accepted_verbs(system).get(verb)
    is_healing = command is not None and verbs_of(system)[command.verb()].role == "healing"
    return bool(system.concentration and system.concentration(creature.state) and not is_healing)
