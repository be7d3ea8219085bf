"""House rules written out as a commented TOML file, for a GM to edit."""

from textwrap import indent, wrap
from typing import Any

import tomli_w

from bloodied.engine.registry import system_named
from bloodied.kit.fields import Field
from bloodied.language.house_rules import Ruling, option_sections
from bloodied.table.table import Table

PREAMBLE = """\
# House rules for bloodied. Each option is shown with its default, behind a #. Take the # off to change it.
# Where there is no default the example is ours, and not the game's own.
"""


def _changed(ruling: Ruling) -> bool:
    return bool(ruling.value != ruling.field.default)


def _comment(field: Field) -> str:
    kind = field.kind
    about = kind.help[0].upper() + kind.help[1:]
    if kind.choices and "yes" not in kind.choices:
        about += f": {' or '.join(kind.choices)}"
    return "".join(f"## {line}\n" for line in wrap(f"{about}.", 110))


def _toml_key(name: str) -> str:
    return tomli_w.dumps({name: 0}).removesuffix(" = 0\n")


def _assignment(key: str, data: Any) -> str:
    if data == {}:
        return f"{key} = {{}}\n"
    return key + tomli_w.dumps({"_": data}).removeprefix("_")


def _assignments(key: str, data: Any) -> str:
    if isinstance(data, dict) and data:
        # Dotted keys keep a table inside its system's section, whatever follows it.
        return "".join(_assignment(f"{key}.{_toml_key(name)}", each) for name, each in data.items())
    return _assignment(key, data)


def _entry(ruling: Ruling) -> str:
    field = ruling.field
    if _changed(ruling):
        return _comment(field) + _assignments(field.name, field.kind.to_data(ruling.value))
    shown = field.kind.to_data(ruling.value) if field.kind.example is None else field.kind.example
    return _comment(field) + indent(_assignments(field.name, shown), "# ")


def write_house_rules(table: Table) -> str:
    """A commented file with the table's own rulings in force."""
    in_play = [system.id for system in table.systems]
    blocks = [PREAMBLE]
    for id, fields in option_sections().items():
        rulings = [Ruling(id, field, None).in_force(table) for field in fields.values()]
        if id:
            relevant = not in_play or id in in_play or any(map(_changed, rulings))
            if not rulings or not relevant:
                continue
            blocks.append(f"[{id}]  # {system_named(id).title}\n")
        blocks += map(_entry, rulings)
    return "\n".join(blocks)


def starter_house_rules() -> str:
    """A file with every option, commented out."""
    return write_house_rules(Table())
