"""The roster columns that this system reads beside those named as its fields."""

from bloodied.kit import Reading, Whole


def modifier(score: str) -> str:
    """An ability score's modifier, for a roster that gives the score."""
    return str((Whole(least=0).parse(score) - 10) // 2)


_AS_TYPED = """
    resist immune vulnerable absorb threshold hit-dice level cr xp save-bonus initiative-bonus regeneration
    regeneration-stopped-by regenerates-at-zero relentless relentless-rage undead-fortitude lucky save-advantage
    concentration-advantage evasion swarm not-run action-list counter-list
    current-successes current-failures current-stable current-exhaustion current-hit-dice current-drained
"""
READINGS = {"con": Reading("con-mod", modifier)} | {f"5e-{field}": Reading(field) for field in _AS_TYPED.split()}
