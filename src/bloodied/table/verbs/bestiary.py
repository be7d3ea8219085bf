"""Templates: sheets that `add` can start from. A creature gets a copy, so nothing that befalls it changes one."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from msgspec.structs import replace

from bloodied import limits
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid, Refused, unknown
from bloodied.kit import changed_fields
from bloodied.table.commands import BoundCommand, Name, TableCommand
from bloodied.table.operations import Edit, Plan
from bloodied.table.play import Play
from bloodied.table.table import SheetTemplate
from bloodied.table.verbs.roster import Add


def _keep(play: Play, template: SheetTemplate) -> None:
    templates = play.own_templates()
    replaced = template.name.casefold() in templates
    if not replaced and len(templates) >= limits.CREATURES:
        raise Refused(f"A campaign holds at most {limits.CREATURES:,} templates.")
    templates[template.name.casefold()] = template
    play.say(f"The template {template.name} is {'replaced' if replaced else 'saved'}.")


def trial(play: Play, add: Add) -> Any:
    """The state that a sheet would make. If it makes none, the rules raise the reason."""
    system = system_named(add.system)
    return system.create(play.narrator("", play.options_of(system)), system.sheet(**dict(add.sheet)))


class Template(TableCommand, frozen=True):
    """Puts a sheet in the bestiary, for new creatures to start from.

    Takes KEY=VALUE as `add` does.
    """

    title = "Make a template"
    name: Annotated[str, Name("what the template is called", positional=True)]
    like: Annotated[str, Name("a template or monster to start from", label="Based on")] = ""
    trial: Add | None = None

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(self._define)

    def _define(self, play: Play) -> None:
        assert self.trial
        trial(play, self.trial)
        stats, old = self.trial.stats, play.templates.get(self.name.casefold())
        if old and not (stats.actions or stats.counters):  # This line could not have given them again.
            stats = replace(stats, actions=old.stats.actions, counters=old.stats.counters)
        _keep(play, SheetTemplate(self.name, self.trial.system, self.trial.fields, stats))
        self.trial.tell_source(play)


class Save(TableCommand, frozen=True):
    """Puts a creature's sheet in the bestiary, as a template."""

    title = "Keep as a template"
    targeted = True

    as_: Annotated[str, Name("if not given, the creature's own, less any number", label="Template name")] = ""

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if self.as_ and len(bound.targets) > 1:
            raise Invalid("A template's name is for one creature only.", advice="Leave out as=, or save one.")
        yield Edit(partial(self._save, bound.targets), reads=bound.targets)

    def _save(self, ids: Sequence[str], play: Play) -> None:
        for id in ids:
            creature = play.creatures[id]
            name = self.as_ or creature.name.rstrip("0123456789").strip() or creature.name
            if creature.is_marker:
                raise Refused(f"{creature.name} is a marker, and has no sheet to save.")
            fields = tuple(changed_fields(creature.state.sheet).items())
            _keep(play, SheetTemplate(name, creature.system_id, fields, creature.stats))


class Forget(TableCommand, frozen=True):
    """Takes a template out of the bestiary."""

    title = "Delete a template"
    name: Annotated[str, Name("the template", positional=True)]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        if self.name.casefold() not in play.templates:
            raise unknown("template", self.name, [each.name for each in play.templates.values()])
        yield Edit(self._forget)

    def _forget(self, play: Play) -> None:
        play.say(f"The template {play.own_templates().pop(self.name.casefold()).name} is forgotten.")
