"""Wounds, Mortal Wounds and a long way down under 0."""

from pathlib import Path

from bloodied.kit import Aid, Kill, Revive, System, Turn, Verb
from bloodied.systems.mortal_wounds import (
    attributes,
    card,
    commands,
    creature,
    dying,
    effects,
    healing,
    hits,
    magic,
    making,
    resting,
    sheet,
    turns,
)

system = System(
    id="mortal-wounds",
    title="Mortal Wounds",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=sheet.Sheet,
    state=creature.State,
    options=sheet.Options,
    create=making.create,
    verbs=(
        Verb(commands.Damage, hits.damage, dead="apply"),
        Verb(commands.Heal, magic.heal),
        Verb(Turn, turns.turn, dead="apply"),
        Verb(Aid, dying.aid),
        Verb(commands.Act, dying.act),
        Verb(commands.Effect, effects.grant),
        Verb(commands.Dispel, effects.dispel, dead="apply"),
        Verb(commands.Rest, resting.rest),
        Verb(commands.Wake, dying.wake),
        Verb(commands.Spend, attributes.spend),
        Verb(commands.AttributeDamage, attributes.attribute_damage),
        Verb(commands.Drain, attributes.drain),
        Verb(commands.Restore, attributes.restore),
        Verb(commands.MortalWound, dying.take_mortal_wound),
        Verb(commands.Behead, healing.behead, dead="apply"),
        Verb(commands.Rejoin, healing.rejoin, dead="apply"),
        Verb(Kill, dying.kill, dead="apply"),
        Verb(Revive, magic.revive),
    ),
    timers=resting.timers,
    encounter=resting.encounter,
    interrupt=resting.get_up,
    override=making.override,
    facts=card.facts,
    remark=card.remark,
    view=card.view,
)
