"""Hit points shared out over the parts of a body."""

from pathlib import Path

from bloodied.kit import Kill, Revive, System, Verb, kill
from bloodied.systems.body_parts import (
    card,
    commands,
    creation,
    creature,
    healing,
    injury,
    recovery,
    unhealed,
    upgrades,
)

system = System(
    id="body-parts",
    title="Body parts",
    summary="HP for each limb, falls, and days of healing or decline",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=creature.Sheet,
    state=creature.State,
    options=creature.Options,
    create=creation.create,
    verbs=(
        Verb(commands.Damage, injury.damage, dead="ignore", role="hit"),
        Verb(commands.Heal, healing.heal, role="healing"),
        Verb(commands.Fall, injury.fall, at_hand=True, player="proposed"),
        Verb(commands.Treat, healing.treat, applies=lambda you: not you.whole, at_hand=True, player="proposed"),
        Verb(Kill, kill),
        Verb(Revive, healing.revive, role="revival"),
    ),
    timers=healing.timers,
    upgrades=(upgrades.to_version_2,),
    never_refuses_time=True,
    override=creation.override,
    facts=card.facts,
    remark=card.remark,
    view=card.view,
    routine=recovery.Day,
    remedies=recovery.remedies,
    injuries=recovery.injuries,
    failing=lambda you: you.severe,
    why_not_healing=unhealed.why_not_healing,
    mended=lambda you: you.whole,
)
