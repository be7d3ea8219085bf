"""Hit points shared out over the parts of a body."""

from pathlib import Path

from bloodied.kit import Kill, Revive, System, Verb, kill
from bloodied.systems.body_parts import card, commands, creature, future, healing, injury, making

system = System(
    id="body-parts",
    title="Body parts",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=creature.Sheet,
    state=creature.State,
    options=creature.Options,
    create=making.create,
    verbs=(
        Verb(commands.Damage, injury.damage, dead="ignore"),
        Verb(commands.Heal, healing.heal),
        Verb(commands.Fall, injury.fall),
        Verb(commands.Treat, healing.treat),
        Verb(Kill, kill),
        Verb(Revive, healing.revive),
    ),
    timers=healing.timers,
    override=making.override,
    facts=card.facts,
    remark=card.remark,
    view=card.view,
    routine=future.Day,
    remedies=future.remedies,
    injuries=future.injuries,
    failing=lambda you: you.severe,
    mended=lambda you: you.whole,
)
