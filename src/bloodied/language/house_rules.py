"""House rules: options in a TOML file. They come to nothing more than an `option` command."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bloodied import limits
from bloodied.engine.registry import installed, system_named
from bloodied.errors import Invalid, listed, unknown
from bloodied.kit import ListOf, Pair, Tables
from bloodied.kit.fields import Field, fields_of, value_in_words
from bloodied.table.table import Table, TableOptions

_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
# The time and memory that tomllib takes over a dotted key grow with the square of its length.
_DEEP_KEY = re.compile(rf"(?:\.[ \t\xa0]*+(?:{_KEY_PART})[ \t\xa0]*+){{{limits.NESTING}}}")


def _tables_changed(kind: Tables[Any], before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    groups = {
        "added": [name for name in after if name not in before],
        "changed": [name for name in after if name in before and before[name] != after[name]],
        "removed": [name for name in before if name not in after],
    }
    return (f"{listed(map(kind.name_of, names))} {how}" for how, names in groups.items() if names)


class Ruling(NamedTuple):
    """One option's value. The table's own options have no system."""

    system: str
    field: Field
    value: Any

    @property
    def key(self) -> str:
        return f"{self.system}.{self.field.name}".removeprefix(".")

    @property
    def text(self) -> str:
        return self.field.show(self.value)

    def in_force(self, table: Table) -> "Ruling":
        options = table.options.get(self.system) if self.system else table.scene.rulings
        return self._replace(value=getattr(options, self.field.attribute) if options else self.field.default)

    def added_to(self, earlier: "Ruling") -> "Ruling":
        """Named entries, such as Wound Tables by type, join the earlier ones. Any other value takes their place."""
        kind = self.field.kind
        if isinstance(kind, Tables) or (isinstance(kind, ListOf) and isinstance(kind.each, Pair)):
            return self._replace(value=tuple((dict(earlier.value or ()) | dict(self.value)).items()))
        return self

    def change_in_words(self, table: Table) -> str:
        """How it differs from the one in force. Its system is named unless that is the only one at the table."""
        old, field = self.in_force(table), self.field
        if isinstance(field.kind, Tables):
            how = "; ".join(_tables_changed(field.kind, dict(old.value or ()), dict(self.value or ()))) or "reordered"
        else:
            how = f"{value_in_words(field, old.value)} → {value_in_words(field, self.value)}"
        is_plain = not self.system or [self.system] == [it.id for it in table.systems]
        return f"{field.label}{'' if is_plain else f' ({system_named(self.system).title})'}: {how}"

    def __str__(self) -> str:
        data = self.field.kind.to_data(self.value)
        if isinstance(data, dict) and self.text.startswith("{"):
            return f"tables for {', '.join(data)}"
        return self.text or "none"


def option_sections() -> dict[str, dict[str, Field]]:
    return {"": fields_of(TableOptions)} | {system.id: fields_of(system.options) for system in installed()[0]}


def defaults() -> list[Ruling]:
    return [Ruling(id, field, field.default) for id, fields in option_sections().items() for field in fields.values()]


def _hint(problem: str, lines: list[str]) -> str:
    """Advice to follow tomllib's own message."""
    at = re.search(r"line (\d+)", problem)
    line = "".join(lines[int(at[1]) - 1 : int(at[1])]) if at else ""
    if re.search("[“”‘’]", line):
        return " Its quotes are curly: type straight ones."
    if problem.startswith("Invalid value"):
        return ' Words go in straight double quotes, as "fire", and yes and no are true and false.'
    return ""


def _document(text: str) -> dict[str, Any]:
    if len(text) > limits.SCRIPT_BYTES:
        raise Invalid(f"House rules have at most {limits.SCRIPT_BYTES:,} characters.")
    if re.search("[\ud800-\udfff]", text):
        raise Invalid("The house rules hold bytes that are not text. Save them as UTF-8.")
    if re.search(r"\b(0[xob]\w{1000}|[\d_]{1000})", text):  # TOML has no limit, but Python cannot print these.
        raise Invalid(f"A number is too large: the limit is {limits.NUMBER:,}.")
    if _DEEP_KEY.search(text):
        raise Invalid("This is not TOML: it nests too deeply.")
    lines = text.removeprefix("\ufeff").replace("\xa0", " ").splitlines()
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except RecursionError:
        raise Invalid("This is not TOML: it nests too deeply.") from None
    except ValueError as error:
        raise Invalid(f"This is not TOML: {error}.{_hint(str(error), lines)}") from None


def _key(written: str) -> str:
    return re.sub(r"[\s_]+", "-", written.strip().lower())


def _ruling(system: str, fields: Mapping[str, Field], written: str, data: Any) -> Ruling:
    if _key(written) not in fields:
        raise unknown(f"{system} option", written, fields)
    field = fields[_key(written)]
    try:
        return Ruling(system, field, field.kind.parse(field.kind.from_data(data)))
    except Invalid as error:
        raise Invalid(f"{Ruling(system, field, None).key}: {error}") from None


def read_house_rules(text: str) -> list[Ruling]:
    """An option outside any section goes to every system that has it."""
    sections = option_sections()
    rulings = []
    for written, data in _document(text).items():
        key = _key(written)
        if key and key in sections and isinstance(data, dict):
            rulings += [_ruling(key, sections[key], name, value) for name, value in data.items()]
        elif owners := [id for id, fields in sections.items() if key in fields]:
            rulings += [_ruling(id, sections[id], key, data) for id in owners]
        else:
            options = [name for fields in sections.values() for name in fields]
            raise unknown("key", written, [*filter(None, sections), *options])
    by_key: dict[str, Ruling] = {}
    for ruling in rulings:
        by_key[ruling.key] = ruling.added_to(by_key.get(ruling.key, ruling))
    return list(by_key.values())


def rulings_added(table: Table, text: str) -> list[Ruling]:
    """A file's rulings, merged with those that the table already has."""
    return [ruling.added_to(ruling.in_force(table)) for ruling in read_house_rules(text)]


def all_rulings(text: str) -> list[Ruling]:
    """A file's rulings, with the default for every option that it leaves out."""
    return list({ruling.key: ruling for ruling in [*defaults(), *read_house_rules(text)]}.values())


def check_house_rules(text: str) -> dict[str, str]:
    """What a file sets, in words. A fault raises `Invalid`, naming its key."""
    return {ruling.key: str(ruling) for ruling in read_house_rules(text)}
