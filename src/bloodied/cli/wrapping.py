"""Fits styled lines to the terminal, breaking between words."""

import shutil
import sys

import click


def _folded(line: str, width: int, indent: int) -> list[str]:
    lines, length = [""], 0
    for at, word in enumerate(line.split(" ")):
        size = len(click.unstyle(word))
        if size and length > indent and length + 1 + size > width:
            lines.append(" " * indent + word)
            length = indent + size
        else:
            lines[-1] += f" {word}" if at else word
            length += size + (at > 0)
    return lines


def print_lines(lines: list[str], indent: int) -> None:
    """Wraps the lines on a terminal. Output to a pipe is not wrapped."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 0
    click.echo("\n".join(part for line in lines for part in (_folded(line, width, indent) if width else [line])))
