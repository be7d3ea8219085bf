"""Which attacks make up one turn, from the wording of a Multiattack."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bloodied import limits
from bloodied.rosters.formats.features import Action

_NUMBERS = {
    word: number
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1)
} | {"once": 1, "twice": 2}
_COUNT = r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|\d{1,2})\b(?!-\w)"
_TIMES = rf"(once|twice|{_COUNT}(?= times))(?: times)?"
_NAMES = r"<\d+>(?:(?:,|,? or|,? and)(?: its| his| her)? <\d+>){0,9}"
_ANOTHER_WAY = re.compile(
    rf"(?:,? |--|—)or (?=(?:(?:it|he|she|they|the \w+) )?(?:can )?(?:makes?|uses?|casts?|throws?|if|{_COUNT})\b)"
)
_USES = re.compile(
    rf"\b(?:uses?|makes? an?|and (?:then )?an?) (?:either )?(?:its |his |her |their )?"
    rf"({_NAMES})(?: attack)?(?: {_TIMES})?"
)
_TOTAL = re.compile(rf"({_COUNT}) (?:\w+ ){{0,2}}attacks ?[:,;—(-]+ ?(?:including )?(?={_COUNT})")
_ASIDE = re.compile(
    r",? if (?:it can|able|(?:it is |it's )?available|possible),?|\([^()]*\)"
    r"| against (?:\w+ ){1,2}(?:targets?|creatures?)(?=$|,| or | and )|(?<=combination) of the \w+"
    r"|^(?:the|an?) [\w -]{1,60}? (?=makes |attacks |uses |can )|melee or ranged | with an? (?:melee )?weapon"
)
_ONLY_ONCE = re.compile(r"(?:but )?(?:only|no more than) (?:one|once)\b|but can use(?=.{1,60} only once)")
_CHOICE = re.compile(r"\b(?:replace|in place of|instead|substitute|forgo)")
_BESIDES = re.compile(r"^(?:if it has [^,]*, )?(?:it|he|she|they|the [\w -]+?) (?:can )?(?:then|also) ")
_UNSURE = re.compile(
    r"\b(?:if|when|while|unless|provided|as long as|can't|cannot|\d+d\d+|as many|each of|for each|per)\b"
)
Turn = Counter[str]
"""How often each action is made, by its label."""


class _Unsure(Exception):
    pass


def _number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)


def _counted(use: re.Match[str]) -> str:
    """`uses <1> and <2>` is `1 <1> and 1 <2>`."""
    names = re.sub(",? and |, ", " and 1 ", use[1]) if " and " in use[1] else use[1]
    return f"{_number(use[2] or 'once')} {names}"


def _plainly(text: str) -> str:
    """Without what a Multiattack and a name may differ in: a weapon's +1, and an irregular plural."""
    return re.sub(r"[<>]|\+\d |,? \+\d$", "", text.lower()).replace("hooves", "hoof").replace("knives", "knife")


def best(actions: Iterable[Action], in_melee: bool = True) -> Action | None:
    """One that can always be made comes first, then an attack roll. A fight has no distances, so it is a melee."""

    def rank(action: Action) -> tuple[bool, bool, bool, float]:
        return not action.conditional, action.to_hit is not None, in_melee and "melee" in action.kind, action.worth

    return max(actions, key=rank, default=None)


class _Reader:
    """In the sentences that it reads, each action's name has become its place in `names`, as in `<2>`."""

    def __init__(self, attacks: Sequence[Action], names: Iterable[str]) -> None:
        self.attacks = {each.label: each for each in attacks}
        self.names = list(dict.fromkeys(names))

    def marked(self, text: str) -> str:
        stems: dict[str, int] = {}
        for at, name in enumerate(self.names):
            stems.setdefault(re.sub(r"(?:(?<=[hx])e)?s$", "", _plainly(name)), at)
        # A Multiattack may call a Heavy Crossbow its crossbow, and a Staff of Frost its staff.
        attacks = [(stem, at) for stem, at in stems.items() if self.names[at] in self.attacks]
        short = {(word, at) for stem, at in attacks for word in (stem.rpartition(" ")[2], stem.split(" of ")[0])}
        counts = Counter(word for word, _ in short)
        stems = {word: at for word, at in short if counts[word] == 1 and word not in ("attack", *_NUMBERS)} | stems
        spellings = sorted((each for each in stems if each[:1].isalpha()), key=len, reverse=True)
        pattern = rf"\b({'|'.join(map(re.escape, spellings))})(?:e?s)?(?!\w)"
        text = _plainly(text)
        return re.sub(pattern, lambda found: f"<{stems[found[1]]}>", text) if spellings else text

    def _named(self, text: str) -> list[Action]:
        labels = dict.fromkeys(self.names[int(at)] for at in re.findall(r"<(\d+)>", text))
        named = (self.attacks[label] for label in labels if label in self.attacks)
        return [each for each in named if each.to_hit is not None or not each.conditional]

    def _term(self, count: int, words: str, barred: list[Action], different: bool) -> Turn:
        """`words` follow a number, as in `with its claws or its glaive`, or `melee attacks`."""
        if "<" in words:
            choices = self._named(words)
            if words.count("<") > 1 and not re.search(r"\bor\b|combination", words):
                if count != words.count("<"):
                    raise _Unsure
                return Counter(each.label for each in choices)
        elif kind := re.fullmatch(r"(melee|ranged)? ?(weapon|spell)? ?attacks?(?: and)?", words.strip(" ,:")):
            usable = [it for it in self.attacks.values() if it.to_hit is not None and not it.conditional]
            choices = [it for it in usable if all(word in it.kind for word in filter(None, kind.groups()))]
            choices = [it for it in choices if it not in barred]
        else:
            raise _Unsure
        if different:
            return Counter(each.label for each in sorted(choices, key=lambda it: -it.mean)[:count])
        return Counter({chosen.label: count} if (chosen := best(choices)) else {})

    def _way(self, text: str) -> Turn:
        text, _, only_once = _ONLY_ONCE.sub("|", text).partition("|")
        text, different = re.subn(r",? each (?:one )?with a different weapon", "", text)
        if _UNSURE.search(text):
            raise _Unsure
        text = re.sub(rf"\battacks? {_TIMES}", lambda found: f"{_number(found[1])} attacks", text)
        text = re.sub(rf"\b{_TIMES} with\b", lambda found: f"{_number(found[1])} with", text)
        text = text if re.search(f"(?<!<){_COUNT}", text) else text.replace("attacks with", "uses")
        text = _USES.sub(_counted, text)
        total = _TOTAL.search(text)
        _, *terms = re.split(f"(?<!<)({_COUNT})", text[total.end() :] if total else text)
        counts = [_number(word) for word in terms[::2]]
        if total and sum(counts) < _number(total[1]):
            raise _Unsure
        turn: Turn = Counter()
        for count, words in zip(counts, terms[1::2], strict=True):
            turn += self._term(count, words, self._named(only_once), bool(different))
        if total and sum(n for label, n in turn.items() if self.attacks[label].to_hit is not None) > _number(total[1]):
            raise _Unsure
        return turn

    def _worth(self, turn: Turn) -> tuple[bool, float]:
        made = [self.attacks[label] for label in turn]
        return any("melee" in it.kind for it in made), sum(it.worth * turn[it.label] for it in made)

    def turn(self, text: str) -> tuple[Turn, bool]:
        turn: Turn = Counter()
        whole = True
        for sentence in filter(None, re.split(r"\. ?", self.marked(text))):
            sentence, adds = _BESIDES.subn("", sentence)
            sentence = _ASIDE.sub("", sentence).strip(" .")
            sentence, may_swap = re.subn(r", (?:each|any|one) of which (?:it )?can (?:be )?replace.*", "", sentence)
            ways = []
            for way in _ANOTHER_WAY.split(sentence):
                try:
                    ways += [] if _CHOICE.search(sentence) else [self._way(way)]
                except _Unsure:
                    whole = False
            whole &= bool(ways) and not may_swap
            chosen = max(ways, key=self._worth, default=Turn())
            turn = turn + chosen if adds else max(turn, chosen, key=self._worth)
        return turn, whole


def read(text: str, attacks: Sequence[Action], names: Iterable[str], traits: str) -> tuple[Turn, bool]:
    """The turn that does most damage, and whether all the wording was understood. It is empty if none is certain.

    `attacks` are those with no limit. `names` are those of all its actions, and `traits` is its traits' text.
    """
    text = " ".join(text[: limits.TEXT].lower().split())
    if (each := re.search(r"as many (.{1,40}? attacks) as it (?:\w+ )?(?:has|possesses) (\w+)", text)) and (
        count := re.search(rf"has ({_COUNT}) {each[2]}", traits.lower())
    ):
        text = text.replace(each[0], f"{count[1]} {each[1]}")
    turn, whole = _Reader(attacks, names).turn(text)
    return (turn, whole) if 0 < max(turn.values(), default=0) <= limits.TIMES else (Turn(), False)
