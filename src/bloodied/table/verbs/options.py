"""Which rules are in force."""

from typing import Annotated

from bloodied.engine.actions import RunCommand
from bloodied.engine.registry import installed, system_named
from bloodied.engine.verbs import OptionsChanged
from bloodied.errors import unknown
from bloodied.kit import Word
from bloodied.kit.fields import fields_of, value_in_words
from bloodied.kit.kinds import mid_sentence
from bloodied.table.commands import BoundCommand, TableCommand
from bloodied.table.operations import Edit, ForEach, Plan
from bloodied.table.play import Play
from bloodied.table.table import TableOptions


class System(TableCommand, frozen=True):
    """Chooses the rule system for creatures added from here on."""

    title = "Choose a rule system"
    id: Annotated[str, Word("the system", positional=True, label="Rule system")]

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(self._choose)

    def _choose(self, play: Play) -> None:
        system = system_named(self.id)
        play.options_of(system)
        play.change_scene(system_id=system.id)
        play.say(f"Creatures added from here on play by {system.title}.")


class Option(TableCommand, frozen=True):
    """Changes rulings from here on.

    Takes KEY=VALUE for each option.
    """

    title = "Change the rules"
    changes: tuple[tuple[str, str], ...] = ()

    def plan(self, play: Play, bound: BoundCommand) -> Plan:
        yield Edit(self._change)
        names = {key.rpartition(".")[2] for key, _ in self.changes}
        systems = {it.id for it in play.table.systems if it.options_changed and names & fields_of(it.options).keys()}
        if ids := tuple(id for id, each in play.creatures.items() if each.system_id in systems):
            yield ForEach(RunCommand(OptionsChanged()), ids)

    def _change(self, play: Play) -> None:
        """An option that several systems share by name changes in them all, unless it is written `SYSTEM.OPTION`."""
        everywhere = installed()[0]
        own = fields_of(TableOptions)
        known = {*own, *(name for system in play.table.systems or everywhere for name in fields_of(system.options))}
        known |= {f"{system.id}.{name}" for system in everywhere for name in fields_of(system.options)}
        for key, text in self.changes:
            if key not in known:
                raise unknown("option", key, sorted(each for each in known if ("." in each) == ("." in key)))
            only, _, name = key.rpartition(".")
            changed = []
            if field := own.get(name):
                play.change_rulings(**{field.attribute: field.parse(text)})
                changed.append(field)
            for system in everywhere:
                if only in ("", system.id) and (field := fields_of(system.options).get(name)):
                    play.change_options(system, **{field.attribute: field.parse(text)})
                    changed.insert(0 if system.id == play.scene.system_id else len(changed), field)
            words = value_in_words(changed[0], changed[0].parse(text))
            play.say(f"From here on, {mid_sentence(changed[0].label)}: {words if len(words) <= 200 else 'changed'}.")
