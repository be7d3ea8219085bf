"""The two ways that dice roll themselves."""

from hashlib import blake2b
from random import Random

from bloodied.engine.dice_supply import DiceRequest, DiceSource, Throw, Unanswered


class SeededDice(DiceSource):
    """Rolls for scripts, from one seeded sequence."""

    def __init__(self, seed: int | None) -> None:
        self.random = Random(seed)
        self.rolled = 0

    def face(self, request: DiceRequest) -> int:
        self.rolled += 1
        return self.random.randint(1, request.throw.sides)


class CampaignDice(DiceSource):
    """Rolls for campaigns.

    A face depends only on a secret and on how many faces its creature has had, so undoing a roll cannot change it.
    """

    def __init__(self, secret: str, rolled: dict[str, int]) -> None:
        self.secret = secret
        self.rolled = rolled
        self.asking = True

    def throw(self, request: DiceRequest) -> Throw:
        if request.gm_key or (request.asks and self.asking):
            raise Unanswered
        return super().throw(request)

    def face(self, request: DiceRequest) -> int:
        count = self.rolled[request.roller] = self.rolled.get(request.roller, 0) + 1
        digest = blake2b(f"{self.secret} {request.roller} {count}".encode(), digest_size=16).digest()
        return 1 + int.from_bytes(digest) % request.throw.sides

    def forget(self, throw: Throw) -> None:
        if throw.face and self.rolled.get(throw.who):
            self.rolled[throw.who] -= 1
