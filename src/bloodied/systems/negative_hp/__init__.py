"""Negative hit points, with scores that shrink on the way down."""

from pathlib import Path

from bloodied.kit import Heal, Kill, Revive, System, Verb, kill
from bloodied.systems.negative_hp import card, commands, creature, recovery, rules, upgrades

system = System(
    id="negative-hp",
    title="Negative HP",
    summary="Scores that shrink under 0, and wisdom checks to stay awake",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=creature.Sheet,
    state=creature.State,
    options=creature.Options,
    create=rules.create,
    verbs=(
        Verb(commands.Damage, rules.damage, dead="ignore", role="hit"),
        Verb(Heal, rules.heal, role="healing"),
        Verb(commands.Act, rules.act, applies=lambda you: you.conscious, label="Time an action", player="done"),
        Verb(Kill, kill),
        Verb(Revive, rules.revive, role="revival"),
    ),
    timers=rules.timers,
    upgrades=(upgrades.to_version_2,),
    never_refuses_time=True,
    override=rules.override,
    facts=card.facts,
    remark=card.remark,
    view=card.view,
    remedies=recovery.remedies,
    why_not_healing=recovery.why_not_healing,
    injuries=recovery.injuries,
)
