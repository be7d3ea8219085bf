"""House rules: options in a TOML file. They come to nothing more than an `option` command."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from textwrap import indent, wrap
from typing import Any, NamedTuple

import tomli_w

from bloodied import limits
from bloodied.engine.registry import installed, system_named
from bloodied.errors import Invalid, unknown
from bloodied.kit.fields import Field, fields_of
from bloodied.table.table import Table, TableOptions

PREAMBLE = """\
# House rules for bloodied. Each option is shown with its default, behind a #. Take the # off to change it.
# Where there is no default the example is ours, and not the game's own.
"""
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
# The time and memory that tomllib takes over a dotted key grow with the square of its length.
_DEEP_KEY = re.compile(rf"(?:\.[ \t\xa0]*+(?:{_KEY_PART})[ \t\xa0]*+){{{limits.NESTING}}}")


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

    def __str__(self) -> str:
        data = self.field.kind.to_data(self.value)
        return (
            f"tables for {', '.join(data)}"
            if isinstance(data, dict) and self.text.startswith("{")
            else self.text or "none"
        )


def _sections() -> dict[str, dict[str, Field]]:
    return {"": fields_of(TableOptions)} | {system.id: fields_of(system.options) for system in installed()[0]}


def defaults() -> list[Ruling]:
    return [Ruling(id, field, field.default) for id, fields in _sections().items() for field in fields.values()]


def _document(text: str) -> dict[str, Any]:
    if len(text) > limits.SCRIPT_BYTES:
        raise Invalid(f"House rules have at most {limits.SCRIPT_BYTES:,} characters.")
    if re.search("[\ud800-\udfff]", text):
        raise Invalid("The house rules hold bytes that are not text. Save them as UTF-8.")
    if re.search(r"\b0[xob]\w{1000}", text):  # TOML takes these at any length, even one too long to print.
        raise Invalid(f"A number is too large: the limit is {limits.NUMBER:,}.")
    if _DEEP_KEY.search(text):
        raise Invalid("This is not TOML: it nests too deeply.")
    lines = text.removeprefix("\ufeff").replace("\xa0", " ").splitlines()
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except (RecursionError, ValueError) as error:
        at = re.search(r"line (\d+)", str(error))
        line = "".join(lines[int(at[1]) - 1 : int(at[1])]) if at else ""
        hint = ' Words go in straight double quotes, as "fire", and yes and no are true and false.' * (
            "alue" in str(error)
        )
        hint = " Its quotes are curly: type straight ones." if re.search("[“”‘’]", line) else hint
        raise Invalid(
            f"This is not TOML: {'it nests too deeply' if isinstance(error, RecursionError) else error}.{hint}"
        ) from None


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
    sections, rulings = _sections(), []
    for written, data in _document(text).items():
        key = _key(written)
        if key and key in sections and isinstance(data, dict):
            rulings += [_ruling(key, sections[key], name, value) for name, value in data.items()]
        elif owners := [id for id, fields in sections.items() if key in fields]:
            rulings += [_ruling(id, sections[id], key, data) for id in owners]
        else:
            raise unknown(
                "key", written, [*filter(None, sections), *(name for each in sections.values() for name in each)]
            )
    return list({ruling.key: ruling for ruling in rulings}.values())


def _entry(ruling: Ruling) -> str:
    kind, changed = ruling.field.kind, ruling.value != ruling.field.default
    data = kind.to_data(ruling.value) if changed or kind.example is None else kind.example
    # Dotted keys keep a table inside its system's section, whatever follows it.
    pairs = (
        {f"{ruling.field.name}.{tomli_w.dumps({name: 0})[:-5]}": each for name, each in data.items()}
        if isinstance(data, dict) and data
        else {ruling.field.name: data}
    )
    lines = "".join(
        key + tomli_w.dumps({"_": each}).removeprefix("_") if each != {} else f"{key} = {{}}\n"
        for key, each in pairs.items()
    )
    about = "\n".join(
        wrap(
            kind.help[0].upper()
            + kind.help[1:]
            + (f": {' or '.join(kind.choices)}" * ("yes" not in kind.choices) if kind.choices else "")
            + ".",
            110,
        )
    )
    return indent(about, "## ") + "\n" + (lines if changed else indent(lines, "# "))


def _blocks(table: Table, systems: list[str]) -> Iterator[str]:
    yield PREAMBLE
    for id, fields in _sections().items():
        rulings = [Ruling(id, field, None).in_force(table) for field in fields.values()]
        if id and not (
            fields and (id in systems or not systems or any(each.value != each.field.default for each in rulings))
        ):
            continue
        if id:
            yield f"[{id}]  # {system_named(id).title}\n"
        yield from map(_entry, rulings)


def write_house_rules(table: Table) -> str:
    """A commented file with the table's own rulings in force."""
    return "\n".join(_blocks(table, [system.id for system in table.systems]))


def starter_house_rules() -> str:
    """A file with every option, commented out."""
    return write_house_rules(Table())


def check_house_rules(text: str) -> dict[str, str]:
    """What a file sets, in words. A fault raises `Invalid`, naming its key."""
    return {ruling.key: str(ruling) for ruling in read_house_rules(text)}
