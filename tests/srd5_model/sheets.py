"""Random options and creatures."""

# Few types, so that hits often meet a defence.
TYPES = ["slashing", "slashing", "bludgeoning", "fire", "fire", "poison", "radiant", "lightning", "untyped"]
RARE_TYPES = ["acid", "cold", "force", "necrotic", "piercing", "psychic", "thunder"]

OPTIONS = {
    "death-save-dc": [5, 10, 12, 15, 20],
    "failures-clear": ["healing", "short", "short", "long", "long"],
    "short-rest": ["5m", "30m", "1h", "8h"],
    "long-rest": ["30m", "1h", "8h", "7d"],
    "long-rests": ["daily", "any", "any"],
    "long-rest-hp": ["all", "none", "none"],
}

KINDS = {
    "troll": "regeneration={small} regeneration-stopped-by=fire,acid regenerates-at-zero=yes",
    "vampire": "regeneration={small} regeneration-stopped-by=radiant,slashing",
    "husk": "regenerates-at-zero=yes",
    "zombie": "undead-fortitude=yes",
    "barbarian": "relentless-rage=yes",
    "half-orc": "relentless=yes",
    "boar": "relentless={medium}",
    "caster": "concentration-advantage=yes",
    "swarm": "swarm=yes",
    "golem": "absorb={type}",
    "wall": "threshold={small}",
    "halfling": "lucky=yes",
    "blessed": "save-advantage=yes",
    "rogue": "evasion=yes",
}
KIND_WEIGHTS = {"barbarian": 2.5, "zombie": 1.5, "halfling": 2, "husk": 0.3, "swarm": 0.6, "rogue": 0.3}


def damage_type(random):
    return random.choice(RARE_TYPES if random.random() < 0.1 else TYPES)


def defences(random):
    entries = {}
    for _ in range(random.choice([1, 1, 2, 3])):
        kind = "all" if random.random() < 0.08 else damage_type(random)
        entries[kind] = kind + random.choice(["", "", "", "/magical", "/silver/magical"])
    return ",".join(entries.values())


def option(random, name):
    return f"option {name}={random.choice(OPTIONS[name])}"


def creature(random, name):
    hp = random.choice([random.randint(1, 8), random.randint(9, 30), random.randint(9, 40), random.randint(60, 150)])
    words = [f"hp={hp}"]
    for kind in random.choices(list(KINDS), [KIND_WEIGHTS.get(each, 1) for each in KINDS], k=random.randint(0, 4)):
        words += (
            KINDS[kind].format(small=random.randint(1, 8), medium=random.randint(5, 20), type=damage_type(random))
        ).split()
    if random.random() < 0.7:
        words.append(f"con-mod={random.randint(-3, 5)}")
    if random.random() < 0.3:
        con = random.choice([-2, 0, 3, 6, 9, 12, 14])
        words.append(random.choice([f"save-bonus=con:{con}", f"save-bonus=dex:5,con:{con}", "save-bonus=dex:5"]))
    if random.random() < 0.75:
        sizes = random.sample([6, 8, 10, 12], random.choice([1, 1, 2, 3]))
        words.append("hit-dice=" + "+".join(f"{random.randint(1, 4)}d{size}" for size in sizes))
    if random.random() < 0.25:
        words.append(f"level={random.randint(1, 20)}")
    for defence, chance in (("resist", 0.3), ("immune", 0.2), ("vulnerable", 0.2)):
        if random.random() < chance:
            words.append(f"{defence}={defences(random)}")
    if random.random() < 0.25:
        words.append(f"death-saves={random.choice(['yes', 'yes', 'no'])}")
    words += [flag for flag, chance in (("player", 0.65), ("minion", 0.06)) if random.random() < chance]
    once_each = {word.split("=")[0]: word for word in words}
    return f"add {name} {' '.join(once_each.values())}"
