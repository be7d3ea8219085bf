"""The attack form's controls, each of which is shown only for the actions that it applies to."""

from collections.abc import Sequence

from bloodied.engine.stat_blocks import CombatAction, StatBlock
from bloodied.web.forms.controls import Control

IN_ORDER = "Targets go in the order in which they joined the table."


def _dice_wanted(actions: Sequence[CombatAction]) -> str:
    if len(actions) > 1:
        return f"Take one attack at a time, with the roll to hit before the damage dice. {IN_ORDER}"
    (action,) = actions
    if action.rolls_to_hit:
        die = "d100" if action.to_hit is None else "d20 (two with advantage or disadvantage)"
        return f"For each target, give the {die}, and then the damage dice if that hits. {IN_ORDER}"
    if action.save:
        return f"Give the damage dice first, and then the d20 of each target's save. {IN_ORDER}"
    return f"Give the {'healing' if action.heals else 'damage'} dice once, for all the targets."


def for_each_action(controls: Sequence[Control], stats: StatBlock, allies: Sequence[tuple[str, str]]) -> list[Control]:
    """`allies` are the choices of target with the attacker's own side first."""
    made_by = {"": stats.usual_attacks} if stats.usual_attacks else {}
    made_by |= {each.label: [each] for each in stats.actions}
    healing = [each.label for each in stats.actions if each.heals]
    with_a_d20 = [label for label, actions in made_by.items() if any(it.to_hit is not None for it in actions)]
    by_dice: dict[str, list[str]] = {}
    for label, actions in made_by.items():
        by_dice.setdefault(_dice_wanted(actions), []).append(label)

    def variants(control: Control) -> list[tuple[Control, list[str]]]:
        if control.name == "target":
            return [(control, [it for it in made_by if it not in healing]), (control._replace(choices=allies), healing)]
        if control.name == "rolls":
            about = "Add what each die shows, and any that you leave out are rolled for you."
            return [
                (control._replace(label="Your own dice", help=f"{about} {order}"), labels)
                for order, labels in by_dice.items()
            ]
        return [(control, with_a_d20)]

    menu = [each for each in controls if each.name == "label"]
    others = (variant for each in controls if each not in menu for variant in variants(each))
    return menu + [control._replace(when=("label", labels)) for control, labels in others if labels]
