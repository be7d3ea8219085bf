"""The roster columns that this system reads beside those named as its fields."""

from bloodied.kit import Reading, Whole


def modifier(score: str) -> str:
    """An ability score's modifier, for a roster that gives the score."""
    return str((Whole(least=0).parse(score) - 10) // 2)


READINGS = {
    "con": Reading("con-mod", modifier),
    "5e-resist": Reading("resist"),
    "5e-immune": Reading("immune"),
    "5e-vulnerable": Reading("vulnerable"),
}
