"""Death Saving Throws, an Armor Pool and Wounds by damage type."""

from pathlib import Path

from bloodied.kit import Aid, Heal, Kill, Revive, System, Turn, Verb, kill, stop_resting
from bloodied.systems.death_saves import (
    card,
    commands,
    creature,
    dying,
    hit_points,
    recovery,
    resting,
    unhealed,
    upgrades,
)

system = System(
    id="death-saves",
    title="Death saves",
    summary="An Armor Pool, Wounds by damage type, and Fate Dice",
    catalogue=Path(__file__).with_name("rules.toml"),
    sample=Path(__file__).with_name("sample.txt"),
    sheet=creature.Sheet,
    state=creature.State,
    options=creature.Options,
    create=hit_points.create,
    verbs=(
        Verb(commands.Damage, hit_points.damage, dead="ignore", role="hit"),
        Verb(Heal, hit_points.heal, role="healing"),
        Verb(Turn, dying.turn, dead="ignore", label="Start a turn"),
        Verb(Aid, dying.aid, applies=lambda you: you.dying, label="First aid", at_hand=True),
        Verb(
            commands.Repair,
            hit_points.repair,
            applies=lambda you: you.armor < you.sheet.armor,
            label="Repair armor",
            at_hand=True,
            player="proposed",
        ),
        Verb(commands.Spend, dying.spend, applies=dying.has_points, label="Spend points", at_hand=True, player="done"),
        Verb(commands.Regain, dying.regain, applies=dying.has_spent_points, label="Regain points", player="proposed"),
        Verb(commands.Rest, resting.rest, player="proposed"),
        Verb(commands.Sleep, resting.sleep, player="proposed"),
        Verb(commands.LevelUp, hit_points.level_up, player="proposed"),
        Verb(Kill, kill),
        Verb(Revive, dying.revive, role="revival"),
    ),
    timers=resting.timers,
    upgrades=(upgrades.to_version_2,),
    never_refuses_time=True,
    interrupt=stop_resting,
    override=hit_points.override,
    facts=lambda _: card.FACTS,
    view=card.view,
    routine=recovery.Day,
    remedies=recovery.remedies,
    injuries=lambda you: len(you.wounds),
    why_not_healing=unhealed.why_not_healing,
    mended=recovery.mended,
)
