"""The hit point rules of the System Reference Document 5.1."""

from pathlib import Path

from bloodied.kit import Aid, Heal, Kill, Reading, Revive, System, Turn, Verb, kill, stop_resting
from bloodied.systems.srd5 import card, commands, creation, creature, dying, healing, hits, recovery, resting, upgrades

system = System(
    id="srd5",
    title="Fifth edition (SRD 5.1)",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=creature.Sheet,
    state=creature.State,
    create=creation.create,
    verbs=(
        Verb(commands.Damage, hits.damage, dead="ignore", role="hit"),
        Verb(Heal, healing.heal, role="healing"),
        Verb(commands.Temp, healing.temp),
        Verb(Turn, dying.turn, dead="ignore"),
        Verb(Aid, dying.aid, applies=lambda you: you.dying),
        Verb(commands.Rest, resting.rest),
        Verb(commands.Fall, hits.fall),
        Verb(Kill, kill),
        Verb(Revive, healing.revive, role="revival"),
    ),
    timers=lambda you: (*dying.timers(you), *resting.timers(you)),
    upgrades=(upgrades.to_version_2,),
    never_refuses_time=True,
    interrupt=stop_resting,
    override=creation.override,
    facts=lambda _: card.FACTS,
    view=card.view,
    routine=recovery.Day,
    remedies=recovery.remedies,
    readings={
        "con": Reading("con-mod", creation.modifier),
        "5e-resist": Reading("resist"),
        "5e-immune": Reading("immune"),
        "5e-vulnerable": Reading("vulnerable"),
    },
)
