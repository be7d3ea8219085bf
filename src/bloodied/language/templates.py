"""What an `add` starts from: the campaign's own template, or else a monster that the system ships."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from bloodied.engine.bestiaries import MonsterRow
from bloodied.engine.registry import AnySystem, system_named
from bloodied.errors import nearest
from bloodied.kit.fields import fields_of
from bloodied.language.arguments import bare_words
from bloodied.language.line import Arg
from bloodied.language.monsters import HP_DICE, Monsters, template_of
from bloodied.table.commands import SETTINGS
from bloodied.table.table import SheetTemplate, Table
from bloodied.table.verbs.roster import Add

BY_NAME = Arg("", "like")
"""An empty `like=` asks for the monster with the creature's name, even beside `hp=`."""
_MOST_WORDS = 8


class Found(NamedTuple):
    """`source` names it for the GM."""

    template: SheetTemplate
    source: str
    hp_dice: str


def _first_words(args: Sequence[Arg]) -> list[str]:
    return [arg.text for arg in takewhile(lambda arg: not (arg.key or arg.literal), args[:_MOST_WORDS])]


def name_words(args: Sequence[Arg], systems: Iterable[AnySystem]) -> list[str]:
    """The words at the start of an `add` that can only be its name, since they are like no flag."""
    sheets = (field for system in systems for field in fields_of(system.sheet).values())
    flags = bare_words([*fields_of(Add).values(), *SETTINGS.values(), *sheets])
    return [args[0].text, *takewhile(lambda word: not nearest(word, flags, 0.8), _first_words(args)[1:])]


class TemplateFinder:
    """For one line. If that gives `hp`, a monster comes in only through `like`: the GM may mean another Troll."""

    def __init__(self, table: Table, args: Sequence[Arg]) -> None:
        said = {arg.key: arg.text for arg in args}
        self.table, self.like, self.system_id = table, said.get("like", ""), said.get("system", "").lower()
        self.by_name = not self.like and ("like" in said or "hp" not in said)
        self.monsters = Monsters(table, system_named(self.system_id or table.scene.system_id))

    def _called(self, name: str) -> SheetTemplate | MonsterRow | None:
        own = self.table.templates.get(name.casefold())
        if own and (self.like or self.system_id in ("", own.system_id)):
            return own
        return self.monsters.find(name) if self.like or self.by_name else None

    def find(self, name: str) -> Found | None:
        if self.like.casefold() == "none":
            return None
        match self._called(self.like or name):
            case SheetTemplate() as own:
                return Found(own, f"the template {own.name}", dict(own.fields).get("hp", ""))
            case MonsterRow() as row:
                source = f"the {row.bestiary.name} bestiary's {row.name}"
                return Found(template_of(row), source, row.cells.get(HP_DICE, ""))
        if self.like:
            raise self.monsters.unknown(self.like)
        return None

    def _is_known(self, name: str) -> bool:
        return name.casefold() in self.table.templates or bool(self.monsters.in_any_bestiary(name))

    def _with_whole_name(self, args: Sequence[Arg], is_looked_up: bool) -> list[Arg]:
        """The name comes first. It may even end in a flag, as Goblin Minion does."""
        if len(words := _first_words(args)) < 2:
            return list(args)
        least = len(name_words(args, [self.monsters.system]))
        names = {length: " ".join(words[:length]) for length in range(least, len(words) + 1)}
        length = next((length for length, name in names.items() if is_looked_up and self._called(name)), least)
        if length == 1 or self._is_known(name := names[length]):
            return [Arg(names[length]), *args[length:]]
        if is_looked_up and not any(map(str.isdigit, name)) and self.monsters.suggestion(name):
            raise self.monsters.unknown(name)
        return list(args)

    def with_whole_names(self, args: Sequence[Arg]) -> list[Arg]:
        """A known name, such as Giant Rat, needs no quotes, at the start or after `like=`."""
        args = self._with_whole_name(args, self.by_name)
        for at in [at for at, arg in enumerate(args) if arg.key == "like" and arg.text and not arg.literal][:1]:
            like, *rest = self._with_whole_name([Arg(self.like), *args[at + 1 :]], is_looked_up=True)
            self.like, args[at:] = like.text, [Arg(like.text, "like"), *rest]
        return args
