"""Healing, death, and what follows at once from any change to a creature."""


def heal(table, creature, amount):
    """S5-7. Returns how many HP were regained."""
    if creature.dead or not creature.can_heal:
        return 0
    if form := creature.form:
        gain = min(amount, int(form.keys["form"]) - form.pool)
        form.pool += gain
    else:
        gain = min(amount, creature.max_hp(table.edition) - creature.hp)
        creature.hp += gain
    if gain:
        regained_hp(table, creature)
    return gain


def regained_hp(table, creature):
    clear_counts(table, creature)
    stop_being_stable(creature)
    creature.dying_all_turn = False
    wake(table, creature)


def wake(table, creature):
    """Ends a knock-out of 2024 (S5-3)."""
    creature.knocked_out_until = None


def clear_counts(table, creature):
    creature.successes = 0
    if table.options["failures-clear"] == "healing":
        creature.failures = 0


def stabilise(table, creature):
    creature.stable = True
    clear_counts(table, creature)


def stop_being_stable(creature):
    creature.stable = False
    creature.recovers_at = None


def add_failures(table, creature, count):
    creature.failures += count
    if creature.failures >= 3:
        die(table, creature)


def die(table, creature):
    creature.dead = True
    stop_being_stable(creature)
    settle(table, creature)


def give_temp(creature, amount, source=None):
    """S5-2."""
    if amount > creature.temp and not creature.has("swarm"):
        creature.temp = amount
        creature.temp_from = source


def too_far_gone(table, creature):
    """Whether a `while-conscious` effect cannot hold."""
    return creature.status != "ok" or (table.edition == 2024 and creature.incapacitated)


def may_concentrate(creature):
    return creature.status == "ok" and not creature.incapacitated and not creature.labelled("rage")


def end_effect(table, creature, effect):
    if effect not in creature.effects:  # The end of another took it along.
        return
    creature.effects.remove(effect)
    if creature.temp_from is effect:
        creature.temp = 0
    settle(table, creature)


def settle(table, creature):
    """Applies the rules that hold at every moment: S5-13, S5-16, S5-17 and `while-conscious`."""
    maximum = creature.max_hp(table.edition)
    if creature.hp > maximum:
        creature.hp = maximum
    if not creature.dead and (maximum == 0 or creature.exhaustion == 6):
        die(table, creature)
    if creature.dead or creature.hp == 0:
        wake(table, creature)
    if creature.spell and not may_concentrate(creature):
        creature.spell = None
    for effect in creature.granting("while-conscious"):
        if too_far_gone(table, creature):
            end_effect(table, creature, effect)


def end_lost_spells(table):
    """S5-16: ends what hung on a concentration that is over, which may in turn end another."""
    held = {creature.spell for creature in table.creatures}
    lost = [(each, effect) for each in table.creatures for effect in each.effects if effect.spell not in {None, *held}]
    for creature, effect in lost:
        end_effect(table, creature, effect)
    if lost:
        end_lost_spells(table)
