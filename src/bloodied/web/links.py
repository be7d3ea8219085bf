"""The keys that open the table. They are kept apart from the campaign file, so sharing the file shares no access."""

import secrets
from contextlib import suppress
from hashlib import sha256
from threading import Lock
from typing import Literal, NamedTuple

import msgspec

from bloodied import Campaign, Card, Player, home
from bloodied.errors import FileProblem


class Viewer(NamedTuple):
    """`who` is the id of a player's character. `stamp` tells it from any later creature that gets the same id."""

    role: Literal["gm", "shared", "player"]
    who: str = ""
    stamp: str = ""

    @property
    def slot(self) -> str:
        return self.who or self.role

    def player(self, campaign: Campaign) -> Player:
        """All that a viewer other than the GM may do and see."""
        return Player(campaign, self.who, self.stamp)

    def __str__(self) -> str:
        return f"{self.slot} {self.stamp}".strip()


GM, SHARED = Viewer("gm"), Viewer("shared")


def player_of(campaign: Campaign, card: Card) -> Viewer:
    return Viewer("player", card.id, campaign.stamp(card))


def _named(name: str) -> Viewer:
    who, _, stamp = name.partition(" ")
    return {str(GM): GM, str(SHARED): SHARED}.get(name, Viewer("player", who, stamp))


def digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()


def _keys_in(file: str) -> dict[str, str]:
    try:
        return msgspec.json.decode(home.recall(file), type=dict[str, str])
    except msgspec.MsgspecError:
        return {}


def stored_digests() -> set[bytes]:
    """Of every campaign's keys. They open nothing, and only tell a link that must wait from one that is revoked."""
    files = home.state_file("").glob("links-*.json")
    return {digest(key) for file in files for key in _keys_in(file.name).values()}


class Links:
    def __init__(self, campaign: str | None) -> None:
        """`campaign` tells one campaign from every other. With none, the keys last only as long as this process."""
        self._file = campaign and f"links-{sha256(campaign.encode(errors='replace')).hexdigest()[:24]}.json"
        self._keys = _keys_in(self._file) if self._file else {}
        self._tickets: dict[str, str] = {}
        self._lock = Lock()

    def _save(self) -> None:
        if self._file:
            home.keep(self._file, msgspec.json.encode(self._keys))

    def key(self, viewer: Viewer) -> str:
        with self._lock:
            if str(viewer) not in self._keys:
                self._keys = self._keys | {str(viewer): secrets.token_urlsafe(18)}
                with suppress(OSError):  # The link then works until the table is closed.
                    self._save()
            return self._keys[str(viewer)]

    def has_key(self, viewer: Viewer) -> bool:
        return str(viewer) in self._keys

    def ticket(self, viewer: Viewer) -> str:
        """Makes a token that can be exchanged for the key once, so that the browser's history never holds the key."""
        ticket = secrets.token_urlsafe(18)
        self._tickets[ticket] = self.key(viewer)
        return ticket

    def redeem(self, ticket_or_key: str) -> str:
        return self._tickets.pop(ticket_or_key, ticket_or_key)

    def revoke(self, slots: list[str]) -> None:
        with self._lock:
            self._keys = {name: key for name, key in self._keys.items() if _named(name).slot not in slots}
            try:
                self._save()
            except OSError as error:
                raise FileProblem(f"The link is revoked only until the table is closed: {error.strerror}.") from None

    @property
    def digests(self) -> set[bytes]:
        return set(map(digest, self._keys.values()))

    @property
    def player_slots(self) -> list[str]:
        return [_named(name).slot for name in self._keys if name != str(GM)]

    def viewer(self, key: str) -> Viewer | None:
        for name, known in self._keys.items():
            if secrets.compare_digest(known.encode(), key.encode(errors="replace")):
                return _named(name)
        return None
