"""What a system's upgrade function is given: a creature as an older version of that system stored it."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct


class StoredCommand(Struct):
    """A command that is waiting for a roll or an answer. `fields` is its JSON, by attribute name."""

    verb: str
    fields: Any


class StoredCreature(Struct):
    """The parts of a creature whose shape its system decides, as plain JSON. An upgrade changes them in place."""

    state: Any
    timers: dict[str, int]
    """The seconds left on each timer, by its id, or by its name if it has no id."""
    routine: Any
    """None if the creature follows its system's default routine."""
    commands: tuple[StoredCommand, ...]
    """An upgrade may change each of these, but may not add or remove one."""

    def rename_timers(self, new_keys: Mapping[str, str]) -> None:
        """Moves countdowns from their old keys to new ones, keeping their order and the time left."""
        self.timers = {new_keys.get(key, key): seconds for key, seconds in self.timers.items()}


Upgrade = Callable[[StoredCreature], None]
