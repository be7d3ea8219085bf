"""The verbs. Each finds its targets, and so any refusal, before it changes anything."""

from . import clock, effects, life, order, rests, turns
from .creature import INCAPACITATING, Creature
from .errors import Refused
from .hits import Hit, strike
from .words import listed, read, seconds, sides

HIT_FLAGS = ("half", "critical", "knock-out", "drain")


def play(table, text, dice):
    command = read(text)
    table.dice = dice
    VERBS[command.verb](table, command)
    life.end_lost_spells(table)


def keys_and_flags(command, flags):
    return command.keys | dict.fromkeys(flags, "yes")


def option(table, command):
    table.options |= command.keys


def add(table, command):
    table.everyone.append(Creature(command.target, keys_and_flags(command, command.words)))


def remove(table, command):
    for creature in table.targets(command.target, dead_too=True):
        creature.removed = True


def damage(table, command):
    parts = []
    for part in " ".join(word for word in command.words if word not in HIT_FLAGS).split(" + "):
        amount, _, kind = part.partition(" ")
        parts.append((table.dice.amount(amount), kind or "untyped"))
    flags = command.words
    hit = Hit(parts, listed(command.keys.get("tags")), "critical" in flags, "knock-out" in flags, "drain" in flags)
    halved = [table.named(name) for name in listed(command.keys.get("half"))]
    for creature in table.targets(command.target, dead_too=True):
        strike(table, creature, hit, half="half" in flags or creature in halved)


def fall(table, command):
    """S5-9."""
    count = min(int(command.words[0].removesuffix("ft")) // 10, 20)
    for creature in table.targets(command.target):
        if count:
            strike(table, creature, Hit([(table.dice.amount(f"{count}d6"), "bludgeoning")]))


def heal(table, command):
    amount = table.dice.amount(command.words[0])
    for creature in table.targets(command.target):
        life.heal(table, creature, amount)


def temp(table, command):
    amount = table.dice.amount(command.words[0])
    for creature in table.targets(command.target):
        life.give_temp(creature, amount)


def kill(table, command):
    for creature in table.targets(command.target):
        life.die(table, creature)


def revive(table, command):
    def applies(creature):
        maximum = creature.sheet_hp + creature.total("max-hp")
        halved = table.edition == 2014 and creature.exhaustion - 1 >= 4
        return creature.dead and maximum >= (2 if halved else 1)

    for creature in table.targets(command.target, applies, dead_too=True):
        creature.dead = creature.may_spend = creature.regeneration_stopped = False
        creature.drained = creature.successes = creature.failures = 0
        creature.exhaustion = max(creature.exhaustion - 1, 0)
        creature.hp = min(int(command.keys.get("hp", 1)), creature.max_hp(table.edition))
        life.wake(table, creature)


def aid(table, command):
    """S5-6."""
    for creature in table.targets(command.target, lambda each: each.status == "dying" or each.knocked_out):
        if aid_works(table, command):
            if creature.status == "dying":
                life.stabilise(table, creature)
            life.wake(table, creature)


def aid_works(table, command):
    if "kit" in command.words:
        return True
    if "total" in command.keys:
        return int(command.keys["total"]) >= 10
    need = 10 - int(command.keys["bonus"])
    if need <= 1:
        return True
    if need > 20:
        return False
    return table.dice.roll(20, need) >= need


def put_on(table, command, keys, dead_too=False):
    spell = None
    if "by" in keys:
        spell = table.named(keys["by"]).spell
        if spell is None:
            raise Refused
    if "until" in keys:
        table.named(keys["until"].split(":")[1])
    for creature in table.targets(command.target, lambda each: effects.may_begin(table, each, keys), dead_too):
        begun = effects.begin(table, creature, command.words[0], keys, spell)
        begun.is_reminder = command.verb == "condition" and begun.label not in INCAPACITATING


def effect(table, command):
    label, *flags = command.words
    put_on(table, command, effects.brought_by(table, label) | keys_and_flags(command, flags))


def condition(table, command):
    if "off" in command.words:
        dispel(table, command, dead_too=True)
    else:
        put_on(table, command, command.keys, dead_too=True)


def dispel(table, command, dead_too=False):
    label = command.words[0]

    def applies(creature):
        effect = creature.labelled(label)
        if creature.dead and not dead_too:
            return effect and effect.is_reminder
        return effect or (label == "unconscious" and creature.knocked_out)

    for creature in table.targets(command.target, applies, dead_too=True):
        if effect := creature.labelled(label):
            life.end_effect(table, creature, effect)
        else:
            life.wake(table, creature)


def concentrate(table, command):
    if command.words == ["off"]:
        for creature in table.targets(command.target, lambda each: each.spell):
            creature.spell = None
        return
    for creature in table.targets(command.target, life.may_concentrate):
        table.spells_cast += 1
        creature.spell = table.spells_cast


def drain(table, command):
    amount = table.dice.amount(command.words[0])
    for creature in table.targets(command.target):
        creature.drained += amount
        life.settle(table, creature)


def restore(table, command):
    for creature in table.targets(command.target):
        creature.drained = 0


def exhaust(table, command):
    for creature in table.targets(command.target):
        creature.exhaustion = min(creature.exhaustion + count_in(command), 6)
        life.settle(table, creature)


def level_up(table, command):
    """S5-18."""
    for creature in table.targets(command.target, lambda each: each.all_dice or "die" in command.keys):
        die = die_in(command) or max(creature.all_dice)
        roll = die // 2 + 1 if "average" in command.words else table.dice.roll(die)
        gain = max(roll + creature.number("con-mod"), 1)
        creature.level += 1
        creature.all_dice.append(die)
        creature.dice_left.append(die)
        creature.sheet_hp += gain
        if creature.hp > 0:
            creature.hp += gain
        life.settle(table, creature)


def rest(table, command):
    kind, spending = command.words[0], int(command.keys.get("spend", 0))
    resters = table.targets(command.target, lambda each: rests.may_rest(table, each, kind, spending))
    rests.rest(table, resters, kind, spending)


def spend(table, command):
    count, die = count_in(command), die_in(command)
    for creature in table.targets(command.target, lambda each: rests.may_spend(each, count, die)):
        rests.spend(table, creature, count, die)


def count_in(command):
    return int(command.words[0]) if command.words else 1


def die_in(command):
    return sides(command.keys["die"]) if "die" in command.keys else None


def turn(table, command):
    for creature in table.targets(command.target, dead_too=True):
        turns.give(table, creature)


def initiative(table, command):
    for creature in table.targets(command.target, dead_too=True):
        order.set_initiative(table, creature, int(command.words[0]))


def next_turn(table, command):
    if not table.creatures:  # A shrunk game may have nobody.
        raise Refused
    order.next_turn(table)


VERBS = {
    "add": add,
    "aid": aid,
    "concentrate": concentrate,
    "condition": condition,
    "damage": damage,
    "dispel": dispel,
    "drain": drain,
    "effect": effect,
    "encounter": lambda table, command: order.boundary(table),
    "exhaust": exhaust,
    "fall": fall,
    "heal": heal,
    "initiative": initiative,
    "kill": kill,
    "level-up": level_up,
    "next": next_turn,
    "option": option,
    "pass": lambda table, command: clock.advance(table, seconds(command.target)),
    "remove": remove,
    "rest": rest,
    "restore": restore,
    "revive": revive,
    "spend": spend,
    "temp": temp,
    "turn": turn,
}
