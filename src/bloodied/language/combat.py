"""`action`, `attack` and `fight`, whose words are partly those of each victim's own system."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import CombatAction
from bloodied.errors import Invalid, Misspelt, Refused, listed, nearest, quoted
from bloodied.kit import Command, Dice, find_effect
from bloodied.kit.fields import fields_of, parsed
from bloodied.language.arguments import bare_words, pick, read, refuse_others
from bloodied.language.line import Arg, Line
from bloodied.language.slips import NOT_TYPES
from bloodied.language.system_verbs import read_for
from bloodied.language.targets import Finder, Targets, only_one
from bloodied.table import tactics
from bloodied.table.attacks import ActionCommands
from bloodied.table.commands import DICE_OPTIONS
from bloodied.table.table import Table
from bloodied.table.verbs.attacks import Attack, Fight
from bloodied.table.verbs.stat_blocks import GiveAction, missing

ACTION_FIELDS = fields_of(CombatAction)
EXAMPLE = "action Troll Claw 2d6+4 slashing to-hit=7"


@lru_cache(maxsize=1024)
def _command(action: CombatAction, system: AnySystem) -> Command | str:
    return read_for(system, "heal" if action.heals else "damage", Line.parse(action.words).args, ACTION_FIELDS)


def _commands(actions: Iterable[CombatAction], victims: Iterable[Creature]) -> ActionCommands:
    systems = {each.system for each in victims}
    return {(action, system.id): _command(action, system) for action in set(actions) for system in systems}


def _refuse_slips(words: Sequence[Arg], command: Command) -> None:
    """Where any word is a type of damage, `heal` or `hlaf` would be taken for one."""
    known = bare_words(fields_of(type(command)).values())
    for word in (arg.text.lower() for arg in words if not (arg.key or arg.literal) and arg.text.lower() not in known):
        if meant := "heals" * (word in ("healing", "cure")) or nearest(
            word, [*bare_words(ACTION_FIELDS.values()), "off"], 0.75
        ):
            raise Misspelt(f"{quoted(word)} is not a type of damage. Did you mean {quoted(meant)}?")
        if word in NOT_TYPES:
            raise Invalid(f"{quoted(word)} is not a type of damage, and means nothing in an action.")
    if words[0].text.startswith("+"):
        raise Invalid(f"Write the amount with no plus. For a bonus to hit, write to-hit={words[0].text}.")


def bind_action(args: Sequence[Arg], systems: Sequence[AnySystem]) -> GiveAction:
    """`systems` are those of its likely victims, the likeliest first. Any one of them must make sense of its words."""
    if not args or args[0].key or (Dice.fits(args[0].text) and not args[0].literal):
        raise Invalid(f"The action's name comes after the target, as in: {EXAMPLE}.")
    own = fields_of(GiveAction)
    label, (off, rest) = own["label"].parse(args[0].text), pick({"off": own["off"]}, args[1:])
    if parsed(own, off).get("off"):
        if rest:
            raise Invalid("off takes only the action's name. Put a name of several words in double quotes.")
        return GiveAction(label, off=True)
    given, words = pick(ACTION_FIELDS, rest)
    refuse_others(
        [it for it in words if not (it.key or it.literal) and it.text.lower() in ACTION_FIELDS], ACTION_FIELDS
    )
    if not words:
        raise Invalid(f"The action needs an amount, as in: {EXAMPLE}.")
    if not words[0].key and words[0].text.isalpha() and any(Dice.fits(each.text) for each in words):
        raise Invalid(f'Put a name of several words in double quotes: "{label} {words[0].text}".')
    action = CombatAction(label, own["hit"].parse(str(Line(tuple(words)))), **parsed(ACTION_FIELDS, given))
    readings = [_command(action, system) for system in systems]
    command = next((each for each in readings if not isinstance(each, str)), None)
    if command is None:
        raise Invalid(str(readings[0]) if readings else "Choose a rule system first, with: system ID.")
    _refuse_slips(words, command)
    return GiveAction(label, action=action)


def _action_named(attacker: Creature, label: str) -> CombatAction:
    """By its whole label, or the start of just one."""
    actions = attacker.stats.actions
    fits = [each for each in actions if each.label.casefold().startswith(label.casefold())]
    if found := find_effect(actions, label) or (fits[0] if len(fits) == 1 else None):
        return found
    raise Refused(missing(attacker.name, "action", label, actions))


def bind_attack(
    table: Table, finder: Finder, attackers: Targets, named: str, args: Sequence[Arg]
) -> tuple[Attack, Targets]:
    attacker = table.creatures[only_one(attackers, named)]
    if not args or args[0].key:
        raise Invalid(f"Name the attacker and then the target, as in: attack {named} Cora.")
    if Dice.fits(args[0].text) and not args[0].ids and not finder.is_name(args[0].text):
        raise Invalid(f"attack takes an attacker and a target. To deal that much, write: damage {named} {args[0]}")
    targets = finder.targets(args[0])
    flags, others = pick({name: each for name, each in fields_of(Attack).items() if each.kind.is_flag}, args[1:])
    label = " ".join(arg.text for arg in others if not arg.key)
    keyed = [*(arg for arg in others if arg.key), *(Arg(text, name) for name, text in flags.items())]
    attack = read(Attack, [Arg(args[0].text, "target"), *keyed], DICE_OPTIONS)
    label = label or attack.label
    actions = [_action_named(attacker, label)] if label else attacker.stats.usual_attacks
    if not actions:
        labels = [each.label for each in attacker.stats.actions]
        advice = f"Name {listed(labels, 'or')}." if labels else f"Give it one, as in: {EXAMPLE}."
        raise Refused(f"{attacker.name} has no usual attack. {advice}")
    commands = _commands(actions, map(table.creatures.__getitem__, targets.ids))
    for id in set(targets.ids) - targets.optional:
        for action in actions:
            if isinstance(objection := commands[action, table.creatures[id].system_id], str):
                raise Invalid(f"{table.creatures[id].name}: {objection}")
    return replace(attack, attacker=attacker.id, actions=tuple(actions), commands=commands), targets


def with_actions(table: Table, fight: Fight) -> Fight:
    creatures = table.creatures.values()
    return replace(
        fight, commands=_commands((it for each in creatures for it in tactics.actions_in_a_fight(each)), creatures)
    )
