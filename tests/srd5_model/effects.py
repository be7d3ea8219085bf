"""S5-12: how effects and conditions begin."""

from . import life
from .creature import Effect
from .words import seconds


def brought_by(table, label):
    if label == "rage":
        lasts = "10r" if table.edition == 2014 else "100r"
        return {"resist": "bludgeoning,piercing,slashing", "while-conscious": "yes", "for": lasts}
    if label == "aid":
        return {"max-hp": "+5", "for": "8h"}
    if label == "death ward":
        return {"death-ward": "yes", "for": "8h"}
    if label == "chill touch":
        return {"no-healing": "yes", "for": "1r"}
    return {}


def may_begin(table, creature, keys):
    if "form" in keys and creature.hp == 0:
        return False
    return not ("while-conscious" in keys and life.too_far_gone(table, creature))


def begin(table, creature, label, keys, spell=None):
    effect = Effect(label, keys, spell=spell, ward=int(keys.get("ward", 0)), pool=int(keys.get("form", 0)))
    if "until" in keys:
        edge, name = keys["until"].split(":")
        effect.until = (edge, table.named(name))
    elif keys.get("for", "").endswith("r"):
        effect.turns_left = int(keys["for"][:-1])
    elif "for" in keys:
        effect.ends_at = table.clock + seconds(keys["for"])

    if old := creature.labelled(label):
        life.end_effect(table, creature, old)
    if "ward" in keys:
        for old in creature.granting("ward"):
            life.end_effect(table, creature, old)
    if "form" in keys and creature.form:
        life.end_effect(table, creature, creature.form)

    creature.effects.append(effect)
    if int(keys.get("max-hp", 0)) > 0:
        life.heal(table, creature, int(keys["max-hp"]))
    if "temp" in keys:
        life.give_temp(creature, int(keys["temp"]), effect)
    life.settle(table, creature)
    return effect
