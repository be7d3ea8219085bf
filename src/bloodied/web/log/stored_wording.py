"""Takes the typed syntax out of a sentence that is stored in the log."""

import re

from bloodied.kit import counted
from bloodied.kit.fields import typed_in_words

_UNITS = {"d": "day", "h": "hour", "m": "minute", "s": "second", "r": "round"}
_SHORT_TIME = re.compile(r"(?<![\w.+-])(?:\d+[dhmsr])+(?![\w+-])")
_RULE_OF_A_DIE = re.compile(r"^((?:Void|Newly needed)[^:]*: )\S+-\d+ ")


def readable(text: str) -> str:
    """The log keeps each sentence as its release wrote it, and some wrote `1m54s`, `care=15` or a rule's id."""

    def spelt(found: re.Match[str]) -> str:
        return " ".join(counted(int(count), _UNITS[unit]) for count, unit in re.findall(r"(\d+)(\D)", found[0]))

    if re.search(r"[a-z]=\S", text):
        text = typed_in_words(text)
    text = re.sub(r"(?<=[a-z]):(?=\d)", " ", text)
    return _SHORT_TIME.sub(spelt, re.sub("^Void", "No longer needed", _RULE_OF_A_DIE.sub(r"\1", text)))
