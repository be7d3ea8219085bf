"""The two ways that dice roll themselves."""

from hashlib import blake2b
from random import Random

from bloodied.engine.tray import Source, Throw, Unanswered, Want


class Seeded(Source):
    """For scripts."""

    def __init__(self, seed: int | None) -> None:
        self.random = Random(seed)
        self.rolled = 0

    def face(self, want: Want) -> int:
        self.rolled += 1
        return self.random.randint(1, want.throw.sides)


class Fated(Source):
    """For campaigns. A face depends on a secret and on how many its creature has had, so undo cannot change it."""

    def __init__(self, secret: str, rolled: dict[str, int]) -> None:
        self.secret = secret
        self.rolled = rolled
        self.asking = True

    def throw(self, want: Want) -> Throw:
        if want.gm_key or (want.asks and self.asking):
            raise Unanswered
        return super().throw(want)

    def face(self, want: Want) -> int:
        count = self.rolled[want.roller] = self.rolled.get(want.roller, 0) + 1
        digest = blake2b(f"{self.secret} {want.roller} {count}".encode(), digest_size=16).digest()
        return 1 + int.from_bytes(digest) % want.throw.sides

    def forget(self, throw: Throw) -> None:
        if throw.face and self.rolled.get(throw.who):
            self.rolled[throw.who] -= 1
