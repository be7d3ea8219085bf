"""S5-8: rests and Hit Dice."""

from . import clock, life
from .words import HOUR, seconds


def dice_after_long_rest(table, creature):
    spent = list(creature.all_dice)
    for sides in creature.dice_left:
        spent.remove(sides)
    returned = len(spent) if table.edition == 2024 else max(len(creature.all_dice) // 2, 1)
    return creature.dice_left + sorted(spent, reverse=True)[:returned]


def may_rest(table, creature, kind, spending):
    if creature.hp == 0 and (kind == "long" or table.edition == 2024):
        return False
    if kind == "short":
        return spending <= len(creature.dice_left)
    if table.options["long-rest-hp"] == "all":
        return spending == 0
    return spending <= len(dice_after_long_rest(table, creature))


def rest(table, resters, kind, spending):
    duration = seconds(table.options[f"{kind}-rest"])
    if kind == "long" and table.options["long-rests"] == "daily":
        for creature in resters:
            if creature.last_long_rest is not None:
                duration = max(duration, creature.last_long_rest + 24 * HOUR - table.clock)

    def at_end(creature):
        if creature in resters and not creature.dead:
            finish(table, creature, kind, spending)

    clock.advance(table, duration, at_end=at_end)


def finish(table, creature, kind, spending):
    creature.rage_attempts = 0
    if creature.relentless_used and (kind == "long" or creature.sheet["relentless"] != "yes"):
        creature.relentless_used = False
    if creature.failures and table.options["failures-clear"] in ("short", kind):
        creature.failures = 0
    if kind == "long":
        finish_long(table, creature)
    creature.may_spend = kind == "short" or table.options["long-rest-hp"] == "none"
    spend(table, creature, spending)


def finish_long(table, creature):
    creature.last_long_rest = table.clock
    creature.drained = 0
    creature.temp = 0
    if creature.exhaustion:
        creature.exhaustion -= 1
    if table.options["long-rest-hp"] == "all" and creature.can_heal:
        if creature.form:
            life.heal(table, creature, int(creature.form.keys["form"]))
        if creature.hp < creature.max_hp(table.edition):
            creature.hp = creature.max_hp(table.edition)
            life.regained_hp(table, creature)
    creature.dice_left = dice_after_long_rest(table, creature)


def may_spend(creature, count, sides):
    return creature.may_spend and count <= len([die for die in creature.dice_left if sides in (None, die)])


def spend(table, creature, count, sides=None):
    for _ in range(count):
        die = sides or max(creature.dice_left)
        creature.dice_left.remove(die)
        least = 0 if table.edition == 2014 else 1
        life.heal(table, creature, max(table.dice.roll(die) + creature.number("con-mod"), least))
