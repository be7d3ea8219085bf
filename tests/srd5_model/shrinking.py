"""Cuts a failing game down to what makes it fail."""

from .games import script_of


def shrink(moves, fails):
    """The smallest script found for which `fails(script)` still holds."""
    while True:
        before = moves
        moves = without_words(without_moves(moves, fails), fails)
        if moves == before:
            return script_of(moves)


def without_moves(moves, fails):
    for size in (16, 4, 1):
        for start in reversed(range(0, len(moves), size)):
            fewer = moves[:start] + moves[start + size :]
            if fails(script_of(fewer)):
                moves = fewer
    return moves


def without_words(moves, fails):
    """Drops the fields of `add`, all but the HP."""
    for index, (command, seed) in enumerate(moves):
        words = command.split()
        if words[0] != "add":
            continue
        for word in words[3:]:
            fewer = [each for each in words if each != word]
            plainer = [*moves[:index], (" ".join(fewer), seed), *moves[index + 1 :]]
            if fails(script_of(plainer)):
                words, moves = fewer, plainer
    return moves
