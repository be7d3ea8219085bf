"""Challenge ratings, and the XP that each is worth."""

from bloodied.kit import Invalid, Kind, quoted

_WHOLE = (
    *(200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900),
    *(7200, 8400, 10000, 11500, 13000, 15000, 18000, 20000, 22000, 25000),
    *(33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000, 135000, 155000),
)
XP = {"0": 10, "1/8": 25, "1/4": 50, "1/2": 100} | {str(cr): xp for cr, xp in enumerate(_WHOLE, 1)}
_FRACTIONS = {"⅛": "1/8", "¼": "1/4", "½": "1/2", ".125": "1/8", ".25": "1/4", ".5": "1/2"}


class Challenge(Kind[str]):
    """A challenge rating. One under 1 may be a fraction or a decimal."""

    hint = "CR"
    choices = tuple(XP)

    def parse(self, text: str) -> str:
        rating = _FRACTIONS.get(text.removeprefix("0"), text)
        if rating not in XP:
            raise Invalid(f"{quoted(text)} is not a challenge rating. Those are 0, 1/8, 1/4, 1/2, and 1 to 30.")
        return rating
