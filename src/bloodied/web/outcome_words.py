"""What an entry's reports come to for each creature, in few words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bloodied.campaign.reports.old_notes import with_kind
from bloodied.engine.reports import Note, Question, Report, Standing, sentences
from bloodied.kit import counted
from bloodied.kit.fields import typed_in_words
from bloodied.kit.kinds import mid_sentence

Words = list[tuple[str, str]]
"""Pieces of text, each with its style: plain, `strong`, `death`, `owed` or `muted`."""
MOST_NAMED, MOST_DETAILS = 4, 2
LONGEST_WORKING = 240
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


def is_a_death(report: Report) -> bool:
    """A correction's reports have no steps, and say in words how a creature changes."""
    if report.before and report.after:
        return report.before.status != report.after.status == "dead"
    return bool(report.notes) and report.notes[0].text.endswith("→ dead.")


def _clause(sentence: str) -> str:
    """Only its first sentence. A name such as `Shield of Faith` keeps its capital."""
    first = readable(sentence).partition(". ")[0].removesuffix(".")
    return mid_sentence(first)


@dataclass
class Outcome:
    """One creature's part in an entry. `notes` are those of its finished steps."""

    id: str
    name: str
    before: Standing | None = None
    after: Standing | None = None
    notes: list[Note] = field(default_factory=list)
    question: Question | None = None
    waits: bool = False
    was_tried: bool = False
    """A rule spoke of its HP, though they may not have changed."""

    def take(self, report: Report) -> None:
        if report.question or report.after:
            self.question = report.question
        if report.after:
            self.before, self.after = self.before or report.before, report.after
            hp = f"{report.before and report.before.hp} → {report.after.hp} HP".replace("-", "−")
            notes = (it if it.kind or it.amount is not None else with_kind(it) for it in report.notes)
            self.notes += (it for it in notes if hp not in it.text or it.kind != "change")
            self.was_tried = self.was_tried or any(hp in it.text for it in report.notes)
        elif not report.question:
            self.notes += (it for it in report.notes if it.kind == "check" and not report.gm_only)
            self.waits = self.waits or any(not it.rule and " waits " in it.text for it in report.notes)

    @property
    def joins(self) -> bool:
        return bool(self.after and not self.before)

    @property
    def dies(self) -> bool:
        return bool(self.before and self.after and self.before.status != self.after.status == "dead")

    @property
    def _parts(self) -> Counter[str]:
        """The rows of its hits that are amounts dealt. One that adds to them, as a vulnerability does, says why."""
        parts = Counter[str]()
        for note in (*self.notes, *(self.question.notes if self.question else ())):
            if (note.amount or 0) > 0 and not re.search("[:,]", note.text):
                parts["damage" if note.text == "untyped" else note.text] += note.amount or 0
        return parts

    @property
    def dealt(self) -> str:
        return " + ".join(f"{amount} {kind}" for kind, amount in self._parts.items())

    @property
    def dealt_in_all(self) -> int:
        return self._parts.total()

    def _standing(self) -> Words:
        before, after = self.before, self.after
        if not before or not after:
            return [(f"{after.hp} HP", "strong")] if after else []
        said = [(f"{before.hp} → {after.hp} HP".replace("-", "−"), "strong")] * (before.hp != after.hp)
        if self.dies:
            said.append(("dead", "death"))
        elif before.status != after.status != "ok":
            said.append((after.status.replace("-", " "), "strong"))
        elif 0 < 2 * after.hp <= after.max_hp < 2 * before.hp:
            said.append(("bloodied", ""))
        return said

    def _details(self, standing: Words) -> Words:
        """Its other changes and events, less any that only say again how it stands."""
        said, told = Words(), {text for text, _ in standing}
        if not standing and (grades := Counter(it.result for it in self.notes if it.kind == "check")):
            said.append((", ".join(it + f" ×{times}" * (times > 1) for it, times in grades.items()), "strong"))
        is_told = self.dies or self.joins
        for note in sorted(self.notes, key=lambda it: it.kind == "event"):
            clause = _clause(note.text)
            if note.kind == "change" and not self.dies:
                said.append((clause, "" if standing or said else "strong"))
            elif note.kind == "event" and not (told & {*clause.split()[:2], clause.partition(",")[0]} or is_told):
                said.append((clause, ""))
        return list(dict.fromkeys(said))[:MOST_DETAILS]

    def result(self, in_detail: bool) -> Words:
        said = self._standing()
        if in_detail:
            said += self._details(said)
        if self.question:
            so_far = (re.search(r"\S+ → \S+ HP", it.text) for it in self.question.notes[::-1])
            said += [(it[0], "strong") for it in so_far if it][:1]
            asked = "waiting for a roll" if self.question.sides else "waiting for an answer"
            said.append((f"{asked} ({readable(self.question.why).removesuffix('.')})", "owed"))
        elif self.waits:
            said.append(("waiting for an earlier roll", "owed"))
        elif not said and in_detail and self.was_tried and self.after:
            said.append((f"still {self.after.hp} HP".replace("-", "−"), "strong"))
        return [each for piece in said for each in ((", ", ""), piece)][1:]


def outcomes_of(reports: Sequence[Report]) -> list[Outcome]:
    found: dict[str, Outcome] = {}
    for report in (each for each in reports if each.who):
        if report.who not in found:
            found[report.who] = Outcome(report.who, report.name)
        found[report.who].take(report)
    return list(found.values())


def names(found: Sequence[Outcome]) -> Words:
    shown = found if len(found) <= MOST_NAMED else found[: MOST_NAMED - 1]
    pieces = [(each.name, "strong") for each in shown] + [(f"{len(found) - len(shown):,} others", "")] * (
        len(shown) < len(found)
    )
    joints = ["", *[", "] * (len(pieces) - 2), " and "]
    return [each for joint, piece in zip(joints, pieces, strict=False) for each in ((joint, ""), piece)]


def _each_result(found: Sequence[Outcome], subject: Outcome | None, in_detail: bool) -> Iterator[Words]:
    """Deaths come before all but the subject, so that a line that is cut short still has them."""
    others = [each for each in found if each is not subject and not each.joins]
    if subject and (own := subject.result(in_detail)):
        yield own
    if dead := [each for each in others if each.dies]:
        yield [*names(dead), (" ", ""), ("dies" if len(dead) == 1 else "die", "death")]
    for each in (each for each in others if not each.dies):
        if result := each.result(in_detail and len(others) <= 2):
            yield [(f"{each.name} " if result[0][1] else f"{each.name}, ", ""), *result]


def results(found: Sequence[Outcome], subject: Outcome | None, in_detail: bool) -> Words:
    """The `subject` has just been named, so its result needs no name."""
    every = list(_each_result(found, subject, in_detail))
    shown = every[:MOST_NAMED] + [[(f"and {len(every) - MOST_NAMED:,} more", "")]] * (len(every) > MOST_NAMED)
    return [piece for each in shown for piece in (("; ", ""), *each)][1:]


def _workings(report: Report, dies: bool) -> Iterator[str]:
    rows = [note for note in report.notes if note.amount is not None]
    if any(note.defence or ":" in note.text for note in rows):
        yield from (text for _, text in sentences(rows))
    for note in report.notes:
        if note.rule == "A-2" and (roll := re.fullmatch(r"[^:]*: rolled (.*): [^:]*\.", note.text)):
            against_ac = re.sub(r" to hit(.*?)(?: = \S+)? against", r"\1 against AC", roll[1])
            yield f"Rolled {re.sub(r'(?<= [+−])(?=[0-9])', ' ', against_ac)}."
        elif note.rule != "A-1" and (note.kind in ("check", "figures") or (dies and note.kind == "event")):
            yield note.text


def working(reports: Sequence[Report], found: Sequence[Outcome]) -> str:
    """The dice and the arithmetic, as far as a line has room for them."""
    said, dead = "", {each.id for each in found if each.dies}
    joining = {each.id for each in found if each.joins}
    finished = (each for each in reports if not each.question and each.who not in joining)
    # A creature's attack rolls come together, before what the hits came to.
    for report in sorted(finished, key=lambda each: not each.gm_only) if len(found) == 1 else finished:
        for at, text in enumerate(_workings(report, report.who in dead)):
            said += f" {report.name}: {text}" if report.who and len(found) > 1 and not at else f" {text}"
        if len(said) > LONGEST_WORKING:
            return readable(said.strip()) + " …"
    return readable(said.strip())
