"""Writing to the terminal. Whatever came from a file or a person is made harmless here, and only here."""

import json
import os
import re
import sys
from collections.abc import Iterable
from typing import Any

import click

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
TONES = {"plain": None, "good": "green", "warning": "yellow", "bad": "red"}


def harmless(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def coloured() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, colour: str | None = None, **how: Any) -> str:
    return click.style(harmless(text), fg=colour, **how) if (colour or how) and coloured() else harmless(text)


def say(text: str) -> None:
    click.echo(harmless(text))


def complain(problem: object) -> None:
    click.echo(harmless(str(problem)), err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document))


def print_json_list(name: str, items: Iterable[object]) -> None:
    """The same as `print_json({name: list(items)})`, without holding them all."""
    click.echo(f"{{{json.dumps(name)}: [", nl=False)
    for number, item in enumerate(items):
        click.echo(", " * bool(number) + json.dumps(item), nl=False)
    click.echo("]}")


def print_markdown(text: str) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console()
    console.print(Markdown(text), width=min(console.width, 110))
