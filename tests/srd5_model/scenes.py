"""Runs of commands on one creature, for the rules that single random commands seldom reach.

A scene is a generator, so each command is chosen once the one before has been played.
"""


def name_of(creature):
    return creature.name.title()


def blow(master, creature, beyond=0):
    """A hit that would leave it at exactly 0 HP, unless it has a defence."""
    facts = creature.facts(master.table.edition)
    return f"damage {name_of(creature)} {facts['ward'] + facts['temp'] + facts['form'] + creature.hp + beyond} force"


def deathbed(master):
    creature = master.pick(lambda each: each.makes_death_saves and not each.has("regenerates-at-zero"))
    name = name_of(creature)
    if master.chance(0.3) and creature.exhaustion < 3:
        yield f"exhaust {name} 3"
    if master.chance(0.5):
        yield f"effect {name} Vigil {master.one_of('save-advantage', 'no-healing')} for={master.one_of('5r', '3h')}"
    yield blow(master, creature)
    for _ in range(master.random.randint(1, 4)):
        if creature.status == "dying":
            yield master.one_of(
                *[f"turn {name}"] * 4, "pass 2r", f"damage {name} 1", f"aid {name} {master.first_aid()}"
            )
    if creature.failures and not creature.dead and master.table.options["failures-clear"] != "healing":
        yield f"heal {name} 2"
    elif creature.hp == 0 and not creature.dead:
        yield master.one_of(f"heal {name} 2", f"aid {name} {master.first_aid()}", "pass 4h")
    if creature.failures and not creature.dead:
        yield f"rest {name} {master.one_of('short', 'long')}"


def last_stand(master):
    """Falls with and without a rest between them, to see what the rest gives back."""
    creature = master.pick(lambda each: "relentless" in each.sheet or each.has("relentless-rage"))
    name = name_of(creature)
    if master.could_rage(creature):
        yield f"effect {name} Rage for=2d"
    for _ in range(3):
        if creature.hp > 0 and not creature.dead:
            yield blow(master, creature, master.one_of(0, 2))
        if creature.hp > 0 and not creature.dead and master.chance(0.5):
            yield f"rest {name} {master.one_of('short', 'short', 'long')}"


def wild_shape(master):
    name = name_of(master.pick(lambda each: each.status == "ok"))
    yield f"effect {name} Wolf form={master.random.randint(5, 20)} {master.maybe(0.5, 'while-conscious')}"
    yield f"damage {name} 1d6 force"
    yield master.one_of(f"rest {name} long", f"rest {name} short spend=1", f"heal {name} 3", f"effect {name} Aid")


def burning(master):
    """Two ongoing hits, of which the first may end the second or kill."""
    creature = master.pick(lambda each: each.status == "ok")
    name = name_of(creature)
    yield f"effect {name} Flames ongoing={master.one_of(creature.hp or 1, '1d6')}:fire for=2r"
    yield f"effect {name} Venom ongoing=1d4:poison for=2r {master.maybe(0.6, 'while-conscious')}"
    yield master.one_of(f"turn {name}", "pass 3r")


def spell(master):
    """Something hangs on a caster's concentration, which is then put to the test."""
    caster = master.pick(lambda each: each.status == "ok")
    name = name_of(caster)
    yield f"concentrate {name} Ritual"
    what = master.one_of("Aid", "Petrified", "Unconscious", "Hide resist=all", "Vigour temp=6", "Mend regeneration=3")
    yield f"effect {master.target(master.pick(), 0.3)} {what} by={name}"
    if master.chance(0.3):
        yield f"temp {name} 70"
        yield f"damage {name} {master.one_of(59, 60, 62, 66)} force"
    elif master.chance(0.5):
        yield f"effect {name} Flames ongoing=2:fire for=3r"
        yield master.one_of("turn all", "pass 3r")
    else:
        yield f"damage {master.target(caster, 0.7)} 1d6 force"


SCENES = [deathbed, deathbed, deathbed, deathbed, last_stand, last_stand, wild_shape, burning, spell, spell]
