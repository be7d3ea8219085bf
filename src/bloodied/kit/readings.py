"""How a system takes in a roster's column that is not simply one of its sheet's fields."""

from collections.abc import Callable
from typing import NamedTuple


class Reading(NamedTuple):
    """The column fills this sheet field. Only for what is certain: a roster is never converted by guesswork."""

    field: str
    convert: Callable[[str], str] = str
