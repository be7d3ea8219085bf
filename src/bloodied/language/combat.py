"""`action`, `attack` and `fight`, whose words are partly those of each victim's own system."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import cast

from msgspec.structs import replace

from bloodied.engine.creature import Creature
from bloodied.engine.registry import AnySystem
from bloodied.engine.stat_blocks import CombatAction
from bloodied.engine.verbs import command_for
from bloodied.errors import Invalid, Refused, listed, no_system
from bloodied.kit import Command, Dice, find_effect
from bloodied.kit.fields import fields_of, parsed
from bloodied.language.arguments import bare_words, pick, read, refuse_others
from bloodied.language.combat_slips import refuse_slips_in_an_action, refuse_slips_in_an_attack
from bloodied.language.line import Arg, Line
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


def _read(action: CombatAction, system: AnySystem) -> Command | Invalid:
    return read_for(system, "heal" if action.heals else "damage", Line.parse(action.words).args, ACTION_FIELDS)


@lru_cache(maxsize=1024)
def _command(action: CombatAction, system: AnySystem) -> Command | str:
    return command.cause if isinstance(command := _read(action, system), Invalid) else command


def _commands(actions: Iterable[CombatAction], victims: Iterable[Creature]) -> ActionCommands:
    systems = {each.system for each in victims}
    return {(action, system.id): _command(action, system) for action in set(actions) for system in systems}


def bind_action(args: Sequence[Arg], systems: Sequence[AnySystem]) -> GiveAction:
    """`systems` are those of its likely victims, the likeliest first. Any one of them must make sense of its words."""
    if not args or args[0].key or (Dice.fits(args[0].text) and not args[0].literal):
        raise Invalid("The action needs a name.", advice=f"That comes after the target, as in: {EXAMPLE}.")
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
        raise Invalid("The action needs an amount.", advice=f"For example: {EXAMPLE}.")
    hits = (command_for(system, "healing" if "heals" in given else "hit") for system in systems)
    refuse_slips_in_an_action(
        label, words, given, {it for each in hits if each for it in bare_words(fields_of(each).values())}
    )
    action = CombatAction(label, own["hit"].parse(str(Line(tuple(words)))), **parsed(ACTION_FIELDS, given))
    if all(isinstance(_command(action, system), str) for system in systems):
        raise cast(Invalid, _read(action, systems[0])) if systems else no_system()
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
        raise Invalid(
            "An attack needs a target.", advice=f"Name it after the attacker: attack {Arg(attacker.name)} TARGET"
        )
    flags, others = pick({name: each for name, each in fields_of(Attack).items() if each.kind.is_flag}, args[1:])
    label = " ".join(arg.text for arg in others if not arg.key)
    refuse_slips_in_an_attack(finder, attacker, args[0], label)
    targets = finder.targets(args[0])
    keyed = [*(arg for arg in others if arg.key), *(Arg(text, name) for name, text in flags.items())]
    attack = read(Attack, [Arg(args[0].text, "target"), *keyed], DICE_OPTIONS)
    label = label or attack.label
    actions = [_action_named(attacker, label)] if label else attacker.stats.usual_attacks
    if not actions:
        labels = [each.label for each in attacker.stats.actions]
        advice = f"Name {listed(labels, 'or')}." if labels else f"Give one, as in: {EXAMPLE}."
        raise Refused(f"{attacker.name} has no usual attack.", advice=advice)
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
