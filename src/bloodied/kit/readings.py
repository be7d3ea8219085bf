"""How a system imports a roster column that does not match one of its sheet's fields."""

from collections.abc import Callable
from typing import NamedTuple


class Reading(NamedTuple):
    """The column's text, after `convert`, fills this sheet field. Declare one only where the conversion is exact."""

    field: str
    convert: Callable[[str], str] = str
