"""What a player may do: answer their own character's questions, and propose damage or healing for it.

Their words are read at a table with only that character on it, so that no error can depend on any other.
"""

from contextlib import suppress

from msgspec.structs import replace

from bloodied.campaign.audience import is_for_player
from bloodied.dice import Dice
from bloodied.engine.creature import Creature
from bloodied.errors import NotAllowed, NothingAsked, Refused
from bloodied.language.binding import Binder
from bloodied.language.line import Arg, Line
from bloodied.language.shortcuts import is_faces, refuse_if_an_answer
from bloodied.language.targets import Finder
from bloodied.language.whole_names import with_whole_names
from bloodied.table.table import Scene, Table
from bloodied.table.verbs.answers import Roll

ANSWERS = ("roll", "choose")
PROPOSALS = ("damage", "heal")
VERBS = (*ANSWERS, *PROPOSALS)
ME = "me"
NOT_YOURS = "A player can only act for their own character, as in: roll 14, damage 5 or heal 4. See: help."
ONLY_LOOKS = "The shared screen can only look. See: help."
_GMS_KEYS = ("rolls", "choose", "chance", "half")


def _own_finder(creature: Creature) -> Finder:
    """The character goes by its alias, and also answers to its name."""
    aliases = dict.fromkeys((creature.name.casefold(), ME), creature.id)
    return Finder({creature.id: replace(creature, name=creature.known_as)}, aliases)


def table_for_one(table: Table, creature: Creature) -> Table:
    scene = Scene(creature.system_id, table.scene.rulings, table.scene.clock)
    return Table(scene, table.options, {creature.id: replace(creature, name=creature.known_as)})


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


def _in_full(binder: Binder, own: Creature, line: Line) -> Line:
    """Spells out what a player types in short: `14`, `might`, `damage 5` and `me 5 fire`."""
    first, *rest = line.args
    answers = own.open_question.answers if own.open_question else ()
    if not rest and not first.key and first.text.lower() in map(str.lower, answers):
        line = Line((Arg("choose"), first))
    elif is_faces(first) and all(arg.key for arg in rest):
        line = Line((Arg("roll"), *line.args))
    if line.verb in VERBS:
        return aimed_at(own, own.name, line) if _lacks_a_target(binder.finder, line) else line
    refuse_if_an_answer(binder.table, Line((Arg(own.name), *rest)) if binder.finder.is_name(first.text) else line)
    with suppress(Refused):
        return binder.spelt_out(line)
    return line


def _is_allowed(finder: Finder, line: Line) -> bool:
    if line.verb in VERBS and line.args[1:] and not any(arg.key in _GMS_KEYS for arg in line.args):
        with suppress(Refused):
            target = line.args[1]  # The party is only this character here, but that is not what was meant.
            is_group = not target.ids and any(is_group for _, is_group in finder.words(target.text))
            return not (target.key or is_group) and bool(finder.targets(target))
    return False


def own_command(table: Table, creature: Creature, typed: Line) -> Line:
    """The command that a player's line stands for, without its target. It is refused unless they may give it now."""
    binder = Binder(table_for_one(table, creature), _own_finder(creature))
    by_its_alias = binder.table.creatures[creature.id]
    line = _in_full(binder, by_its_alias, with_whole_names(typed, [creature, by_its_alias]))
    if not _is_allowed(binder.finder, line):
        raise NotAllowed(NOT_YOURS)
    command, question = binder.bind(line).command, creature.open_question
    if line.verb in ANSWERS:
        if not question or not is_for_player(question):
            raise NothingAsked("Nothing is asked of you now.")
        # A spare face would go on to whoever rolls next.
        if isinstance(command, Roll) and len(command.faces) > len(question.sides) > 0:
            raise Refused(f"Too many faces. {question}")
    return Line((line.args[0], *line.args[2:]))
