"""The hit point rules of the System Reference Document 5.1."""

from pathlib import Path

from bloodied.kit import Aid, Heal, Kill, Reading, Revive, System, Turn, Verb, kill
from bloodied.systems.srd5 import card, commands, creature, dying, future, healing, hits, making, resting

system = System(
    id="srd5",
    title="Fifth edition (SRD 5.1)",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=creature.Sheet,
    state=creature.State,
    create=making.create,
    verbs=(
        Verb(commands.Damage, hits.damage, dead="ignore"),
        Verb(Heal, healing.heal),
        Verb(commands.Temp, healing.temp),
        Verb(Turn, dying.turn, dead="ignore"),
        Verb(Aid, dying.aid),
        Verb(commands.Rest, resting.rest),
        Verb(commands.Fall, hits.fall),
        Verb(Kill, kill),
        Verb(Revive, healing.revive),
    ),
    timers=lambda you: (*dying.timers(you), *resting.timers(you)),
    interrupt=resting.get_up,
    override=making.override,
    facts=lambda _: card.FACTS,
    view=card.view,
    routine=future.Day,
    remedies=future.remedies,
    readings={
        "con": Reading("con-mod", making.modifier),
        "5e-resist": Reading("resist"),
        "5e-immune": Reading("immune"),
        "5e-vulnerable": Reading("vulnerable"),
    },
)
