"""The traits and actions of a stat block, from its prose."""


def from_columns(actions: str, traits: str, legendary: str) -> dict[str, str]:
    """The `5e-` cells, from run-together paragraphs that each begin with a name."""
    return {}
