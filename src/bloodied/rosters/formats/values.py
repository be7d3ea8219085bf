"""JSON whose shape nobody has checked. Whatever it holds, reading it gives a value or a clear error."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from bloodied import limits
from bloodied.errors import Invalid, quoted
from bloodied.language.line import plain
from bloodied.rosters.defences import as_prose


class Json:
    """A value, and the path that led to it. `value["a.b"]` is empty if either key is missing."""

    __slots__ = ("path", "raw")

    def __init__(self, raw: Any = None, path: str = "") -> None:
        self.raw, self.path = raw, path

    def __getitem__(self, path: str) -> "Json":
        raw = self.raw
        for key in path.split("."):
            raw = raw.get(key) if isinstance(raw, dict) else None
        return Json(raw, f"{self.path}.{path}" if self.path else path)

    def __setitem__(self, path: str, value: Any) -> None:
        *outer, last = path.split(".")
        raw = self.raw
        for key in outer:
            if not isinstance(raw.get(key), dict):
                raw[key] = {}
            raw = raw[key]
        raw[last] = value

    def __contains__(self, key: str) -> bool:
        return isinstance(self.raw, dict) and key in self.raw

    def __bool__(self) -> bool:
        return bool(self.raw)

    def __or__(self, other: "Json") -> "Json":
        """This, unless it is missing or blank. Zero is a value."""
        return other if self.raw in (None, "") else self

    def __iter__(self) -> Iterator["Json"]:
        """The items of a list, or the values of an object. A lone value is a list of one."""
        if isinstance(self.raw, dict):
            return (value for _, value in self.pairs())
        items = self.raw if isinstance(self.raw, list) else [] if self.raw in (None, "") else [self.raw]
        return (Json(each, self.path) for each in items)

    def pairs(self) -> list[tuple[str, "Json"]]:
        items = self.raw.items() if isinstance(self.raw, dict) else ()
        return [(key, Json(value, f"{self.path}.{key}".lstrip("."))) for key, value in items]

    @property
    def is_object(self) -> bool:
        return isinstance(self.raw, dict)

    @property
    def first(self) -> "Json":
        """The first item of a list. Any other value is itself."""
        return next(iter(self), Json()) if isinstance(self.raw, list) else self

    @property
    def text(self) -> str:
        if self.raw is None or isinstance(self.raw, list | dict):
            return ""
        return str(self.raw).removesuffix(".0") if isinstance(self.raw, float) else str(self.raw)

    @property
    def words(self) -> list[str]:
        return [each.text for each in self if each.text]

    @property
    def number(self) -> int | None:
        if self.raw in (None, ""):
            return None
        found = re.fullmatch(r"([+-]?[0-9]{1,7})(?:\.0*)?", plain(self.text))
        if not found or abs(int(found[1])) > limits.NUMBER:
            raise Invalid(f"Its {quoted(self.path)} is not a whole number up to {limits.NUMBER:,}.")
        return int(found[1])

    def whole(self, default: int = 0) -> int:
        return default if (number := self.number) is None else number


def leading(text: str) -> int | None:
    """The number that begins `15 (natural armor)` or `+3 plus PB`."""
    found = re.match(r"[+-]? ?[0-9]{1,6}\b", plain(text))
    return int(found[0].replace(" ", "")) if found else None


def loaded(text: str, line: int = 1) -> Any:
    """`line` is where the text begins in its file."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Invalid(f"Line {line + error.lineno - 1}: this is not whole JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise Invalid("The JSON is nested too deeply, or holds a number that is too long.") from None


def cell(value: Any) -> str:
    """What has parts of its own gets a placeholder, so that the preview names it as left out."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return plain(as_prose([each for each in value if each]))
    if isinstance(value, list | dict):
        return "…"
    return "" if value is None else plain(str(value))


def without_markup(text: str) -> str:
    """HTML or Markdown as plain text, with a line for each paragraph."""
    text = re.sub(r"<(?:br|/?p|/?li|/?div|/?section|/h\d|/tr)\b[^<>]*>", "\n", text[: limits.COMMAND])
    text = re.sub(r"&#\d{8,}|</?[a-zA-Z][^<>]*>|[*_\u00ad]", "", text)
    return "\n".join(filter(None, map(plain, html.unescape(text).splitlines())))
