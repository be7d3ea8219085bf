"""How a system imports a roster column that does not match one of its sheet's fields."""

from collections.abc import Callable
from typing import NamedTuple


class Reading(NamedTuple):
    """The column's text, after `convert`, fills this field. Declare one only where the conversion is exact.

    A key `5e-FIELD` says that the field means what it does in fifth edition, so that it is taken from stat blocks.
    """

    field: str
    convert: Callable[[str], str] = str
