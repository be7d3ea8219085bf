"""A hit from start to finish, in the order of S5-11."""

from dataclasses import dataclass

from . import life
from .saves import constitution_save
from .words import HOUR, listed


@dataclass
class Hit:
    parts: list  # Each an amount and a type.
    tags: tuple = ()
    critical: bool = False
    knock_out: bool = False
    drain: bool = False


def covers(creature, defence, kind, tags):
    """Whether `resist`, `immune`, `vulnerable` or `absorb` applies, from the sheet or from an effect."""
    entries = listed(creature.sheet.get(defence))
    for effect in creature.granting(defence):
        entries += listed(effect.keys[defence])
    for entry in entries:
        covered, *bypasses = entry.split("/")
        if covered in (kind, "all") and not set(bypasses) & set(tags):
            return True
    return False


def after_defences(table, creature, kind, amount, tags):
    """S5-1, for one type."""
    petrified = creature.labelled("petrified")
    if covers(creature, "immune", kind, tags) or (petrified and kind == "poison" and table.edition == 2014):
        return 0
    if covers(creature, "resist", kind, tags) or petrified:
        amount //= 2
    if covers(creature, "vulnerable", kind, tags):
        amount *= 2
    return amount


def strike(table, creature, hit, half=False):
    if creature.dead:
        return
    creature.may_spend = False

    by_type = {}
    for amount, kind in hit.parts:
        by_type[kind] = by_type.get(kind, 0) + (amount // 2 if half else amount)
    absorbed = 0
    got_past = {}
    for kind, amount in by_type.items():
        if covers(creature, "absorb", kind, hit.tags):
            absorbed += amount
        elif dealt := after_defences(table, creature, kind, amount, hit.tags):
            got_past[kind] = dealt
    if sum(got_past.values()) < creature.number("threshold"):
        got_past = {}
    if set(got_past) & set(listed(creature.sheet.get("regeneration-stopped-by"))):
        creature.regeneration_stopped = True

    taken = sum(got_past.values())
    for effect in creature.granting("ward"):
        warded = min(effect.ward, taken)
        effect.ward -= warded
        taken -= warded

    left = past_temp_and_form(table, creature, taken)
    if left and not creature.dead:
        if creature.hp == 0:
            hit_at_zero(table, creature, hit, left)
        elif left < creature.hp:
            creature.hp -= left
        elif not stays_up(table, creature, hit, taken, left - creature.hp, "radiant" in got_past):
            drop(table, creature, hit, left - creature.hp)
    if creature.dead:
        return

    if hit.drain:
        creature.drained += taken
        life.settle(table, creature)
    if absorbed:
        life.heal(table, creature, absorbed)
    if taken and creature.spell:
        keep_concentration(table, creature, taken)


def past_temp_and_form(table, creature, left):
    soaked = min(creature.temp, left)
    creature.temp -= soaked
    left -= soaked
    if form := creature.form:
        soaked = min(form.pool, left)
        form.pool -= soaked
        left -= soaked
        if form.pool == 0:
            life.end_effect(table, creature, form)
    return left


def hit_at_zero(table, creature, hit, damage):
    """S5-5."""
    if creature.status == "down":
        return
    if creature.stable:
        life.stop_being_stable(creature)
    life.add_failures(table, creature, 2 if hit.critical else 1)
    if damage >= creature.max_hp(table.edition) or not creature.makes_death_saves:
        life.die(table, creature)


def stays_up(table, creature, hit, taken, left_over, radiant):
    """S5-14. If something works, it also sets the HP."""
    if creature.has("minion") or (hit.knock_out and table.edition == 2024):
        return False
    if wards := creature.granting("death-ward"):
        creature.hp = 1
        life.end_effect(table, creature, wards[0])
        return True
    maximum = creature.max_hp(table.edition)
    if left_over < maximum:
        if creature.has("relentless-rage") and creature.labelled("rage"):
            dc = 10 + 5 * creature.rage_attempts
            creature.rage_attempts += 1
            if constitution_save(table, creature, dc):
                creature.hp = 1 if table.edition == 2014 else min(max(2 * creature.level, 1), maximum)
                return True
        limit = creature.sheet.get("relentless")
        if limit and not creature.relentless_used and (limit == "yes" or taken <= int(limit)):
            creature.relentless_used = True
            creature.hp = 1
            return True
    may_try = creature.has("undead-fortitude") and not hit.critical and not radiant
    if may_try and constitution_save(table, creature, 5 + taken):
        creature.hp = 1
        return True
    return False


def drop(table, creature, hit, left_over):
    """S5-3."""
    creature.hp = 0
    if creature.has("minion"):
        life.die(table, creature)
    elif hit.knock_out and table.edition == 2024:
        creature.hp = 1
        creature.knocked_out_until = table.clock + HOUR
    elif creature.has("regenerates-at-zero"):
        pass  # It is down, however large the hit.
    elif hit.knock_out:
        life.stabilise(table, creature)
    elif left_over >= creature.max_hp(table.edition) or not creature.makes_death_saves:
        life.die(table, creature)
    life.settle(table, creature)


def keep_concentration(table, creature, taken):
    """S5-16."""
    dc = max(taken // 2, 10)
    if table.edition == 2024 and dc > 30:
        dc = 30
    if not constitution_save(table, creature, dc, creature.has("concentration-advantage")):
        creature.spell = None
