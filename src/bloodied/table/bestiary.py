"""Templates: sheets that `add` can start from. A creature gets a copy, so nothing that befalls it changes one."""

from typing import Any

from bloodied import limits
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid, Refused, unknown
from bloodied.kit import changed_fields
from bloodied.table import orders
from bloodied.table.orders import BoundCommand
from bloodied.table.play import Play
from bloodied.table.table import SheetTemplate


def _keep(play: Play, template: SheetTemplate) -> None:
    templates = play.own_templates()
    replaced = template.name.casefold() in templates
    if not replaced and len(templates) >= limits.CREATURES:
        raise Refused(f"A bestiary holds at most {limits.CREATURES:,} templates.")
    templates[template.name.casefold()] = template
    play.say(f"The template {template.name} is {'replaced' if replaced else 'saved'}.")


def trial(play: Play, add: orders.Add) -> Any:
    """The state that a sheet would make, or the reason that it makes none."""
    system = system_named(add.system)
    return system.create(play.narrator("", play.options_of(system)), system.sheet(**dict(add.sheet)))


def define(play: Play, order: BoundCommand, command: orders.Template) -> None:
    assert command.trial
    trial(play, command.trial)
    _keep(play, SheetTemplate(command.name, command.trial.system, command.fields))


def save(play: Play, order: BoundCommand, command: orders.Save) -> None:
    if command.as_ and len(order.targets) > 1:
        raise Invalid("as= names one template, so save one creature.")
    for id in order.targets:
        creature = play.creatures[id]
        name = command.as_ or creature.name.rstrip("0123456789").strip() or creature.name
        _keep(play, SheetTemplate(name, creature.system_id, tuple(changed_fields(creature.state.sheet).items())))


def forget(play: Play, order: BoundCommand, command: orders.Forget) -> None:
    if command.name.casefold() not in play.templates:
        raise unknown("template", command.name, [each.name for each in play.templates.values()])
    play.say(f"The template {play.own_templates().pop(command.name.casefold()).name} is forgotten.")
