"""What a line of chat is answered with."""

from dataclasses import dataclass, field

from bloodied.campaign.entries import Entry
from bloodied.campaign.json_output import Json, entry_json


@dataclass(frozen=True)
class Reply:
    """`text` is for people, and is plain unless `markdown` is true. `data` is the same for programs."""

    text: str
    data: Json = field(default_factory=dict)
    markdown: bool = False
    lookup: str = ""
    """The lookup that was asked for, such as `show`. It is empty for a command."""
    value: object = field(default=None, repr=False, compare=False)
    """What the terminal draws with colours and bars. A player's reply has at most the notes that it tells."""

    def __str__(self) -> str:
        return self.text

    def json(self) -> Json:
        """As `POST /api/commands` and `bloodied do --json` give it."""
        kind = {"lookup": self.lookup, "markdown": self.markdown} if self.lookup else {}
        return self.data | kind | {"explanation": self.text.splitlines()}


def entry_reply(entry: Entry) -> Reply:
    return Reply(str(entry), entry_json(entry), value=entry)
