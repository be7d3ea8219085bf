"""One creature's turn: S5-15 and S5-4 at its start, and the durations that turns count (T-5)."""

from . import life, saves
from .hits import Hit, strike


def begin(table, creature):
    creature.may_spend = False
    stopped, creature.regeneration_stopped = creature.regeneration_stopped, False
    for effect in creature.effects:
        if effect.turns_left:
            effect.turns_left -= 1
    if creature.dead:
        return
    creature.dying_all_turn = creature.status == "dying"

    if creature.regeneration and not stopped and (creature.hp > 0 or creature.status == "down"):
        life.heal(table, creature, creature.regeneration)
    if creature.status == "down":
        life.die(table, creature)
    for effect in creature.granting("ongoing"):
        if effect in creature.effects and not creature.dead:
            amount, kind = effect.keys["ongoing"].split(":")
            strike(table, creature, Hit([(table.dice.amount(amount), kind)]))
    if creature.status == "dying" and creature.dying_all_turn:
        death_save(table, creature)


def death_save(table, creature):
    need = int(table.options["death-save-dc"]) + saves.penalty(table, creature)
    advantage = creature.has("save-advantage") or bool(creature.granting("save-advantage"))
    face = saves.d20(table, creature, need, advantage)
    if face == 20 and creature.can_heal:
        life.heal(table, creature, 1)
    elif face == 1:
        life.add_failures(table, creature, 2)
    elif face == 20 or face >= need:
        creature.successes += 1
        if creature.successes == 3:
            life.stabilise(table, creature)
    else:
        life.add_failures(table, creature, 1)


def end(table, creature):
    for effect in list(creature.effects):
        if effect.turns_left == 0:
            life.end_effect(table, creature, effect)


def waiting_for(table, creature):
    """Each effect whose `until=` names this creature, with its bearer."""
    borne = [(bearer, effect) for bearer in table.creatures for effect in bearer.effects]
    return [(bearer, effect) for bearer, effect in borne if effect.until and effect.until[1] is creature]


def give(table, creature):
    """The turn of a `turn` or a `next`, which stays open."""
    close(table)
    for bearer, effect in waiting_for(table, creature):
        if effect.until[0] == "start":
            life.end_effect(table, bearer, effect)
        else:
            effect.last_turn_begun = True
    table.open_turn = creature
    begin(table, creature)
    life.end_lost_spells(table)


def close(table):
    """Ends the open turn, if there is one."""
    creature, table.open_turn = table.open_turn, None
    if creature:
        end(table, creature)
        for bearer, effect in waiting_for(table, creature):
            if effect.last_turn_begun:
                life.end_effect(table, bearer, effect)
        life.end_lost_spells(table)


def whole(table, creature):
    """The turn that a round of passing time is. What waits for anything but its own start outlasts that turn."""
    for effect in list(creature.effects):
        if effect.until == ("start", creature):
            life.end_effect(table, creature, effect)
    begin(table, creature)
    for effect in list(creature.effects):
        if effect.until or effect.turns_left == 0:
            life.end_effect(table, creature, effect)
