"""Plays a fight out at the table, by the same operations as `next` and `attack`."""

from collections.abc import Callable

from bloodied import limits
from bloodied.dice import Dice
from bloodied.engine.creature import Creature
from bloodied.engine.dice_supply import TakingOffers
from bloodied.engine.stat_blocks import CombatAction
from bloodied.errors import Broken, Refused
from bloodied.table import tactics
from bloodied.table.attacks import make_action, readiness
from bloodied.table.operations import GiveInitiative, Plan, PlayOut
from bloodied.table.play import Play
from bloodied.table.turns import next_turn

Execute = Callable[[Play, Plan], None]


def _targets(play: Play, attacker: Creature, action: CombatAction) -> list[Creature]:
    aim = tactics.aim_for(attacker, action)
    side = tactics.members(play.creatures, aim.side)
    if not tactics.anyone_up(side):
        return []
    left = aim.candidates({each.id: aim.priority(each) for each in side}, action.targets)
    if len(left) > action.targets:
        ctx = play.narrator(attacker.id)
        left = [left.pop(ctx.roll("F-4", "Its target", Dice.of(1, len(left))) - 1) for _ in range(action.targets)]
        play.tell(ctx)
    return [each for each in side if each.id in left]


def _act(play: Play, fight: PlayOut, execute: Execute) -> None:
    attacker = play.creatures[play.scene.turn]
    ready = readiness(attacker)
    for action in tactics.intentions(attacker, ready):
        if targets := _targets(play, attacker, action):
            execute(play, make_action(attacker, action, ready.modifier, targets, fight.commands))
            if tactics.ends_turn(action):
                return


def _is_round_complete(play: Play) -> bool:
    return not play.scene.round or next(play.order.still_to_act(play.scene), None) is None


def play_out(play: Play, fight: PlayOut, execute: Execute) -> None:
    if tactics.is_over(play.creatures):
        play.say("There is no fight, as one side has nobody up.")
        return
    fitness = {id: tactics.fitness_of(each) for id, each in play.creatures.items()}
    tactics.require_ready(play.creatures, fitness, fight.commands)
    source, play.dice.source = play.dice.source, TakingOffers(play.dice.source)
    if unranked := tuple(id for id, each in play.creatures.items() if each.initiative is None):
        execute(play, [GiveInitiative(unranked)])
    last_round = play.scene.round + (limits.ROUNDS if fight.rounds is None else fight.rounds)
    while not tactics.is_over(play.creatures):
        if play.scene.round >= last_round and _is_round_complete(play):
            if fight.rounds is None:
                raise tactics.never_ends()
            break
        try:
            execute(play, next_turn(play))
            _act(play, fight, execute)
        except Broken:
            raise
        except Refused as error:
            raise tactics.refused_in_a_fight(str(error)) from None
    play.dice.source = source
    standing = [side for side in ("party", "foes") if tactics.anyone_up(tactics.members(play.creatures, side))]
    who = {0: "Nobody is", 1: f"Only the {''.join(standing)} are", 2: "Both sides are"}[len(standing)]
    play.say(f"{who} still up{f', in round {play.scene.round}' * bool(play.scene.round)}.")
