"""S5-10, with exhaustion's part in it (S5-17)."""


def penalty(table, creature):
    return 2 * creature.exhaustion if table.edition == 2024 else 0


def d20(table, creature, need, advantage):
    """The face that is kept."""
    disadvantage = table.edition == 2014 and creature.exhaustion >= 3
    if advantage and disadvantage:
        advantage = disadvantage = False
    faces = [table.dice.roll(20, need) for _ in range(2 if advantage or disadvantage else 1)]
    if creature.has("lucky") and 1 in faces:
        faces[faces.index(1)] = table.dice.roll(20, need)
    return max(faces) if advantage else min(faces)


def constitution_save(table, creature, dc, advantage=False):
    need = dc - creature.constitution_save + penalty(table, creature)
    if need <= 1:
        return True
    if need > 20:
        return False
    return d20(table, creature, need, advantage) >= need
