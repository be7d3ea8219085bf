"""Where faces and decisions come from: those kept from earlier, those just given, and failing both a `DiceSource`."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bloodied.dice import Dice
from bloodied.errors import Invalid, Refused, listed, quoted
from bloodied.kit import Check

Key = tuple[str, int, str, int, int]
WITHDRAWN = "withdrawn"
"""The word of a roll that a later command made needless. A replay then knows not to wait for it."""


class Throw(Struct, frozen=True, omit_defaults=True):
    """One die or decision, labelled with what it was for, so that a replay can match it by that and not by position.

    `origin` is the entry whose command called for it, and `entry` the one that supplied it. One with no face, total
    or word is blank: it holds the place of a roll that is owed.
    """

    who: str
    origin: int
    purpose: str
    die: int = 0
    sides: int = 0
    entry: int = 0
    face: int = 0
    bonus: int = 0
    total: int | None = None
    word: str = ""
    given: bool = False
    """A person supplied it, or asked for it to be rolled."""
    against: bool = False
    """An attacker rolled it against `who`, whose player is not told how it fell."""

    @property
    def key(self) -> Key:
        return self.who, self.origin, self.purpose, self.die, self.sides

    @property
    def blank(self) -> bool:
        return not self.face and self.total is None and not self.word

    @property
    def why(self) -> str:
        """Its purpose, without the rule's id."""
        return re.sub(r"^\S+-\d\S* ", "", self.purpose)

    @property
    def result(self) -> str:
        return self.word or (str(self.face) if self.total is None else f"a total of {self.total}")

    def in_words(self) -> str:
        return f"{self.why} ({self.result})"

    def __str__(self) -> str:
        return f"{self.purpose}: {self.result}"


class DiceRequest(NamedTuple):
    """A throw that a rule needs. `roller` is whose sequence of automatic faces to use. If `asks`, a person answers."""

    throw: Throw
    roller: str
    asks: bool = False
    check: Check[Any] | None = None
    dice: Dice | None = None
    answers: tuple[str, ...] = ()
    default: str = ""
    gm_key: str = ""


class Unanswered(Exception):
    """A person must answer before the step can go on."""


class DiceSource:
    """Supplies the throws that nobody gave. This base class takes each decision's default, and refuses to roll."""

    def face(self, request: DiceRequest) -> int:
        cause = f"No face was given for the d{request.throw.sides} of {request.throw.purpose}."
        raise Refused(cause, advice="Add it to rolls=.")

    def throw(self, request: DiceRequest) -> Throw:
        if request.gm_key:
            raise Refused(request.throw.why, advice=f"Give it as {request.gm_key}=N.")
        if request.throw.sides:
            return replace(request.throw, face=self.face(request))
        return replace(request.throw, word=request.default)

    def forget(self, throw: Throw) -> None:
        """Takes back a throw that turned out not to have happened yet."""


class TakingOffers(DiceSource):
    """A number that the GM would be asked for is taken to be the one on offer."""

    def __init__(self, source: DiceSource) -> None:
        self.source = source

    def throw(self, request: DiceRequest) -> Throw:
        return self.source.throw(request._replace(gm_key=""))


class RollAnswer(NamedTuple):
    """What a `roll` command says beside faces. It applies to the open question alone."""

    bonus: int = 0
    total: int | None = None
    word: str = ""
    auto: bool = False


class DiceSupply:
    def __init__(self, source: DiceSource, kept: Iterable[Throw] = ()) -> None:
        self.source = source
        self.kept: defaultdict[Key, deque[Throw]] = defaultdict(deque)
        self.keep(kept)
        self.faces: deque[int] = deque()
        self.choices: deque[str] = deque()
        self.call: RollAnswer | None = None
        self.entry = 0
        self.overrules = False
        """Whether a given face displaces a kept one, as in an amendment."""
        self.may_spare = False
        """Whether given faces may be left over."""
        self.used: list[Throw] = []
        self.fresh: list[Throw] = []
        self.displaced: list[Throw] = []
        self._auto = False

    @property
    def unspent(self) -> int:
        """How many given faces and choices are left."""
        return len(self.faces) + len(self.choices)

    def keep(self, throws: Iterable[Throw]) -> None:
        for throw in throws:
            self.kept[throw.key].append(throw)

    def draw(self, request: DiceRequest) -> Throw:
        held = self.kept.get(request.throw.key)
        old = held.popleft() if held else None
        if request.throw.die == 0:  # An `auto` covers the dice of one roll.
            self._auto = False
        given = self.faces if request.throw.sides else self.choices
        if old and not old.blank:
            if not (self.overrules and given) and (not request.answers or old.word in request.answers):
                self.used.append(old)
                return old
            self.displaced.append(old)
        try:
            supply = len(given), self.call
            throw = self._obtain(request, owed=old is not None and old.blank)
            throw = replace(throw, entry=self.entry, given=self._auto or supply != (len(given), self.call))
        except Unanswered:
            if held or (old and old.blank):
                self.kept[request.throw.key].appendleft(old if old and old.blank else request.throw)
            raise
        self.used.append(throw)
        self.fresh.append(throw)
        return throw

    def _obtain(self, request: DiceRequest, owed: bool) -> Throw:
        throw = request.throw
        call = self.call or RollAnswer()
        self.call = None
        if call.auto:
            self._auto = True
        if self._auto:
            return self.source.throw(request._replace(asks=False))
        if call.total is not None or call.word:
            return replace(throw, total=call.total, word=call.word, bonus=call.bonus)
        if throw.sides and self.faces:
            face = self.faces.popleft()
            if not 1 <= face <= throw.sides:
                raise Invalid(f"A d{throw.sides} has no face {face} ({throw.why}).")
            return replace(throw, face=face, bonus=call.bonus)
        if not throw.sides and self.choices:
            word = self.choices.popleft().lower()
            if request.answers and word not in request.answers:
                raise Refused(f"{quoted(word)} is not on offer. Choose {listed(request.answers, 'or')}.")
            return replace(throw, word=word)
        # Whoever gives the face for a roll has passed up the decision that comes before it.
        declined = bool(request.answers and self.faces)
        asks = (request.asks or owed) and not declined
        return self.source.throw(request if asks == request.asks else request._replace(asks=asks))

    def take(self, throw: Throw) -> None:
        """Counts a throw that no rule drew as used. In a replay one that is kept for the same purpose stands."""
        held = self.kept.get(throw.key)
        old = held.popleft() if held else None
        self.used.append(old if old and not old.blank else throw)
        if self.used[-1] is throw:
            self.fresh.append(throw)

    def hand_over(self, origin: int, targets: Sequence[str]) -> None:
        """An entry's attack dice whose target is no longer one of these go, in order, to those that have none."""
        keys = [key for key, held in self.kept.items() if key[1] == origin and held and held[0].against]
        had = dict.fromkeys(key[0] for key in keys)
        heirs = dict(
            zip((id for id in had if id not in targets), (id for id in targets if id not in had), strict=False)
        )
        for key in (key for key in keys if key[0] in heirs):
            self.keep(replace(throw, who=heirs[key[0]]) for throw in self.kept.pop(key))

    def put_back(self, since: int) -> None:
        """Keeps what an abandoned step had drawn, for when it runs again."""
        while len(self.used) > since:
            throw = self.used.pop()
            self.kept[throw.key].appendleft(throw)

    def bookmark(self) -> Callable[[], None]:
        """Returns a function that forgets every throw obtained after this call."""
        used, fresh = len(self.used), len(self.fresh)

        def rewind() -> None:
            self.put_back(used)
            while len(self.fresh) > fresh:
                throw = self.fresh.pop()
                self.kept[throw.key].remove(throw)
                self.source.forget(throw)

        return rewind

    def unused(self) -> list[Throw]:
        return [throw for held in self.kept.values() for throw in held]

    def refuse_leftovers(self) -> None:
        if self.may_spare:
            self.faces.clear()
            self.choices.clear()
        if self.faces:
            raise Refused(f"No roll needed {listed(map(str, self.faces))}: too many faces were given.")
        if self.choices:
            raise Refused(f"No decision needed {listed(map(quoted, self.choices))}.")
