"""What an entry's reports come to for each creature, in few words."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from bloodied.campaign.reports.old_notes import with_kind
from bloodied.engine.reports import Note, Question, Report, Standing
from bloodied.kit import counted
from bloodied.web.log.stored_wording import readable

Words = list[tuple[str, str]]
"""Pieces of text, each with its style: plain, `strong`, `death`, `owed` or `muted`."""
MOST_NAMED, MOST_DETAILS = 4, 5
_FIGURE = re.compile(r"−?\d[\d.]*")
_CONCLUSION = re.compile(r"\d.*: (an? [^\d:]+)\.")
_PASSED_OVER = re.compile(r"Passed over\.|Dead: nothing changes\.")
_ENDING = re.compile(r"\bends\b|no longer applies")


def is_a_death(report: Report) -> bool:
    """A correction's reports have no steps, and say in words how a creature changes."""
    if report.before and report.after:
        return report.before.status != report.after.status == "dead"
    return bool(report.notes) and report.notes[0].text.endswith("→ dead.")


def joined(each: Sequence[Words], joint: str) -> Words:
    return [piece for words in each for piece in ((joint, ""), *words)][1:]


def sets_a_target(note: Note) -> bool:
    """It is the working of a check, however it is worded."""
    return bool(re.search(r" needs \d", note.text))


def as_they_end(texts: Iterable[str]) -> list[str]:
    """The first sentence of each. Where several differ only in their figures, the last has overtaken the others."""
    told: dict[str, list[str]] = {}
    for whole in texts:
        text = readable(whole).partition(". ")[0].removesuffix(".")
        form = _FIGURE.sub("", text)
        told[form] = [*told.pop(form, []), text]
    return list(map(_merged, told.values()))


def _merged(texts: Sequence[str]) -> str:
    first, last = texts[0], texts[-1]
    if "→" in last and len(_FIGURE.findall(last)) == 2:
        return f"{first.partition('→')[0]}→{last.partition('→')[2]}"
    return last + f" ×{len(texts)}" * (len(texts) > 1 and len(set(texts)) == 1)


def _what_it_tells(note: Note, with_checks: bool) -> str:
    """It is empty for working, and for what only says the command again."""
    if note.kind == "check":
        return f"{note.why}: {note.result}" * with_checks
    if note.kind == "figures" and (concluded := _CONCLUSION.fullmatch(note.text)):
        return concluded[1][0].upper() + concluded[1][1:]
    is_the_command = note.rule == "A-1" or note.text.startswith("The GM sets ")
    return note.text * (note.kind in ("change", "event") and not (is_the_command or sets_a_target(note)))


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
    """Its part was put behind an earlier question."""
    is_still_waiting: bool = False
    was_tried: bool = False
    """A rule spoke of its HP, though they may not have changed."""
    is_passed_over: bool = False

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
            own_words = [it.text for it in report.notes if not it.kind]
            self.notes += (Note("", it, kind="event") for it in own_words if _ENDING.search(it))
            self.waits = self.waits or is_put_behind(report)
            self.is_passed_over = self.is_passed_over or any(map(_PASSED_OVER.match, own_words))

    @property
    def joins(self) -> bool:
        return bool(self.after and not self.before)

    @property
    def dies(self) -> bool:
        return bool(self.before and self.after and self.before.status != self.after.status == "dead")

    @property
    def _so_far(self) -> list[Note]:
        """With those of the step that waits for an answer."""
        return [*self.notes, *(self.question.notes if self.question else ())]

    @property
    def _parts(self) -> Counter[str]:
        """The rows of its hits that are amounts dealt. One that adds to them, as a vulnerability does, says why."""
        parts = Counter[str]()
        for note in self._so_far:
            if (note.amount or 0) > 0 and not re.search("[:,]", note.text):
                parts["damage" if note.text == "untyped" else note.text] += note.amount or 0
        return parts

    @property
    def dealt(self) -> str:
        return " + ".join(f"{amount} {kind}" for kind, amount in self._parts.items())

    @property
    def dealt_in_all(self) -> int:
        return self._parts.total()

    def _hp(self) -> str:
        """A step that waits for an answer may have said already what its HP will be. The dead have none."""
        if self.after and self.after.status == "dead":
            return ""
        asked = (it.text for it in (self.question.notes if self.question else ()))
        to_come = [it for text in asked if (it := re.search(r"(\S+) → (\S+) HP", text))]
        if self.before and self.after and self.before.hp != self.after.hp:
            is_whole = to_come and to_come[0][1] == str(self.after.hp).replace("-", "−")
            return f"{self.before.hp} → {to_come[0][2] if is_whole else self.after.hp} HP".replace("-", "−")
        return to_come[-1][0] if to_come else f"{self.after.hp} HP" if self.after and self.joins else ""

    def standing(self, in_detail: bool) -> Words:
        before, after = self.before, self.after
        said = [(hp, "strong")] if (hp := self._hp()) else []
        if self.dies:
            said.append(("dead", "death"))
        elif before and after and before.status != after.status != "ok":
            said.append((after.status.replace("-", " "), "strong"))
        elif before and after and 0 < 2 * after.hp <= after.max_hp < 2 * before.hp:
            said.append(("bloodied", ""))
        if not said and in_detail and after and self.was_tried and not self.question:
            said.append(
                ("still dead" if after.status == "dead" else f"still {after.hp} HP".replace("-", "−"), "strong")
            )
        return said

    def details(self) -> list[str]:
        """Its other changes and events, less any that only say again how it stands, or what the command was."""
        if self.dies or self.joins:
            return []
        status, hp = self.after.status.replace("-", " ") if self.after else "", self._hp()
        said = as_they_end(filter(None, (_what_it_tells(it, with_checks=not hp) for it in self._so_far)))
        is_new = not self.before or not self.after or self.before.status != self.after.status
        again = {status, f"falls {status}"} if is_new else set()
        return [it for it in said if it.lower() not in again and not (hp and re.fullmatch(r"\S+ → \S+ HP", it))]

    def _waiting(self) -> Words:
        if self.question:
            what = f"{'a roll' if self.question.sides else 'an answer'} ({readable(self.question.why).rstrip('.')})"
            return [(f"waiting for {what}", "owed") if self.is_still_waiting else (f"asked for {what}", "")]
        if self.waits:
            return [
                ("waiting for an earlier roll", "owed") if self.is_still_waiting else ("held for an earlier roll", "")
            ]
        return [("passed over", "")] * self.is_passed_over

    def result(self, in_detail: bool, is_alone: bool) -> Words:
        """One that `is_alone` has room for sentences. Among others, its details go in brackets."""
        standing = joined([[each] for each in self.standing(in_detail)], ", ")
        details, most = self.details() * in_detail, MOST_DETAILS if is_alone else 2
        if len(details) > most + 1:
            details = [*details[:most], f"{len(details) - most} more changes"]
        if is_alone and details:
            last = [[(text[0].upper() + text[1:], style)] for text, style in self._waiting()]
            return joined([*filter(None, [standing]), *([(it, "")] for it in details), *last], ". ")
        aside = [(f"{' ' * bool(standing)}({'; '.join(details)})", "")] * bool(details)
        return joined([*filter(None, [standing + aside, self._waiting()])], ", ")


def is_put_behind(report: Report) -> bool:
    return any(not it.rule and " waits " in it.text for it in report.notes)


def outcomes_of(reports: Sequence[Report], waiting: Collection[str] = ()) -> list[Outcome]:
    """`waiting` are the ids of those whose part in it is not settled even now."""
    found: dict[str, Outcome] = {}
    for report in (each for each in reports if each.who):
        if report.who not in found:
            found[report.who] = Outcome(report.who, report.name, is_still_waiting=report.who in waiting)
        found[report.who].take(report)
    return list(found.values())


def names(found: Sequence[Outcome]) -> Words:
    shown = found if len(found) <= MOST_NAMED else found[: MOST_NAMED - 1]
    pieces = [(each.name, "strong") for each in shown] + [(f"{len(found) - len(shown):,} others", "")] * (
        len(shown) < len(found)
    )
    joints = ["", *[", "] * (len(pieces) - 2), " and "]
    return [each for joint, piece in zip(joints, pieces, strict=False) for each in ((joint, ""), piece)]


def _alike(found: Sequence[Outcome], in_detail: bool) -> list[tuple[list[Outcome], Words]]:
    """Those with one result, together. The dead and the waiting come first, so a line that is cut short has them."""
    groups: dict[tuple[tuple[str, str], ...], list[Outcome]] = {}
    for each in sorted(found, key=lambda it: (not it.dies, not it.question)):
        if result := [("", "death")] if each.dies else each.result(in_detail, is_alone=False):
            groups.setdefault(tuple(result), []).append(each)
    return [(group, list(result)) for result, group in groups.items()]


def _each_result(found: Sequence[Outcome], subjects: Sequence[Outcome], in_detail: bool) -> Iterator[tuple[int, Words]]:
    """Each with the number of creatures that it tells of."""
    only = subjects[0] if len(subjects) == 1 else None
    groups = _alike([each for each in found if each is not only and not each.joins], in_detail)
    if only and (own := only.result(in_detail, is_alone=not groups)):
        yield 1, own
    for group, result in groups:
        is_all = len(group) > 1 and {it.id for it in group} == {it.id for it in subjects}
        if group[0].dies:
            who = [("both" if len(group) == 2 else "all", "")] if is_all else names(group)
            yield len(group), [*who, (" ", ""), ("dies" if len(group) == 1 else "die", "death")]
        else:
            yield len(group), [*([("each", "")] if is_all else names(group)), (" ", ""), *result]


def results(found: Sequence[Outcome], subjects: Sequence[Outcome], in_detail: bool) -> Words:
    """The `subjects` have just been named, so a result that they all share needs no name."""
    every = list(_each_result(found, subjects, in_detail))
    left_out = sum(count for count, _ in every[MOST_NAMED:])
    more = [[(f"and {counted(left_out, 'other')}", "")]] * bool(left_out)
    return joined([*(words for _, words in every[:MOST_NAMED]), *more], "; ")
