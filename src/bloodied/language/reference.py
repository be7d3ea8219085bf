"""The rules and the verbs as Markdown: for the terminal, the browser and the manual."""

from collections.abc import Iterable, Sequence

from bloodied.engine.catalogue import Rule
from bloodied.engine.markers import NoSheet
from bloodied.engine.registry import AnySystem, catalogue_of
from bloodied.kit.fields import Field, fields_of
from bloodied.language.help import Usage, default_of, spelt


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([cell.replace("|", r"\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if len(lines) > 2 else ""


def aligned(rows: Sequence[Sequence[str]], numeric: range) -> list[str]:
    """A table as lines of plain text. The `numeric` columns are set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = ([(cell.rjust if at in numeric else cell.ljust)(widths[at]) for at, cell in enumerate(row)] for row in rows)
    return ["  ".join(row).rstrip() for row in cells]


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _meaning(field: Field) -> str:
    example = field.kind.example
    return field.kind.help + f", as in `{example}`" * isinstance(example, str)


def fields_table(fields: Iterable[Field]) -> str:
    rows = ((f"`{spelt(field)}`", default_of(field).replace(",", ", "), _meaning(field)) for field in fields)
    return table(("Field", "Default", "Meaning"), rows)


def usage_text(usage: Usage) -> str:
    return paragraphs(f"### {usage.verb}", f"`{usage.synopsis}`", usage.about, fields_table(usage.fields))


def rule_text(system: AnySystem, rule: Rule) -> str:
    options = [fields_of(system.options)[name] for name in rule.options if name in fields_of(system.options)]
    return paragraphs(
        f"### {rule.id} {rule.title}",
        rule.text.strip(),
        "\n".join(
            [f"- **Our ruling:** {ruling.strip()}" for ruling in rule.rulings]
            + [f"- **Option** `{field.name}` (default: {default_of(field) or 'none'})" for field in options]
        ),
    )


def system_text(system: AnySystem) -> str:
    catalogue, has_sheet = catalogue_of(system), system.sheet is not NoSheet
    options = fields_table(fields_of(system.options).values())
    return paragraphs(
        f"# {system.title} (`{system.id}`)",
        catalogue.about.strip(),
        "## Sheet" * has_sheet,
        fields_table(fields_of(system.sheet).values()) * has_sheet,
        "## Options" * bool(options),
        options,
        "## Rules",
        *(rule_text(system, rule) for rule in catalogue.rules),
    )
