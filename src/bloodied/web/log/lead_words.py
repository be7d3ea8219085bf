"""How a line in the log begins: who did what."""

import re
from collections.abc import Sequence
from itertools import groupby

from bloodied.campaign.entries import CommandRecord
from bloodied.engine.dice_supply import Throw
from bloodied.engine.registry import AnySystem
from bloodied.engine.reports import Report
from bloodied.kit import Dice, listed, time_in_words
from bloodied.kit.fields import typed_in_words
from bloodied.kit.kinds import as_label
from bloodied.language.line import Line
from bloodied.language.wording import lines_in_words
from bloodied.table.verbs import TABLE_VERBS
from bloodied.web.log.outcome_words import Outcome, Words, names
from bloodied.web.log.stored_wording import readable

Systems = Sequence[AnySystem]
_BLOW = re.compile(r"(?P<by>.+?) (?P<how>hits critically|hits|misses|uses|acts)(?:(?: with)? (?P<action>.+))?\.")
_UNMASKED = re.compile(r"That is (?P<by>.+?)'s (?P<action>.+)\.")


def command_words(record: CommandRecord, systems: Systems, reports: Sequence[Report] = ()) -> str:
    """A verb of a system that is not at hand is told by its own words."""
    known = {each.who: each.name for each in reports}
    if len(record.lines) == 1 and (line := record.lines[0]) and len(line.args) > 1:
        words = lines_in_words([line], systems, known)
        rest = typed_in_words(" ".join(map(str, line.args[2:])))
        typed = f"{as_label(line.args[0].text)} {line.args[1].text.replace(',', ', ')}" + f": {rest}" * bool(rest)
        return readable(typed) if words == str(line) else words
    return lines_in_words(record.lines, systems, known)


def _verb_and_amount(line: Line) -> tuple[str, str]:
    """The earliest releases stored `Dov 5` as it was typed."""
    texts = [*(arg.text for arg in line.args), "", ""]
    if line.verb not in TABLE_VERBS and texts[1] and not line.args[1].ids and Dice.fits(texts[1]):
        return "heal" if texts[1].startswith("+") else "damage", texts[1].lstrip("+")
    return line.verb, texts[2]


def _hit(found: Sequence[Outcome], typed: str) -> Words:
    """The amount that was `typed` is for a hit that is still waiting, or whose rules show no arithmetic."""
    amounts = {each.dealt for each in found if each.dealt}
    most = max(found, key=lambda each: each.dealt_in_all).dealt or f"{typed} damage" * Dice.fits(typed)
    return [*names(found), (f" take{'s' * (len(found) == 1)} {'up to ' * (len(amounts) > 1)}{most or 'a hit'}", "")]


def _blows(line: Line, reports: Sequence[Report]) -> tuple[str, list[list[str]]]:
    """The attacker, and how each blow went with which action."""
    attacker, blows = line.args[1].text, list[list[str]]()
    for report in reports:
        for note in report.notes:
            if note.rule == "A-1" and (blow := _BLOW.fullmatch(note.text)):
                attacker = blow["by"]
                blows.append([blow["how"], blow["action"] or "an attack"])
            elif blows and report.gm_only and (unmasked := _UNMASKED.fullmatch(note.text)):
                attacker, blows[-1][1] = unmasked["by"], unmasked["action"]
    return attacker, blows


def _in_a_row(blows: Sequence[list[str]]) -> str:
    runs = groupby(action + " (critical)" * (how == "hits critically") for how, action in blows)
    return listed(it + f" ×{times}" * (times > 1) for it, times in ((it, len(list(run))) for it, run in runs))


def _attack(line: Line, reports: Sequence[Report], found: Sequence[Outcome]) -> Words:
    """The blows are told in their order, as their rolls are."""
    attacker, blows = _blows(line, reports)
    runs = [(how, _in_a_row(list(run))) for how, run in groupby(blows, lambda blow: blow[0].split()[0])]
    actions = listed(dict.fromkeys(action for _, action in blows))
    dealt = f" for {found[0].dealt}" if len(found) == 1 and found[0].dealt else ""
    if runs and all(how in ("uses", "acts") for how, _ in runs):
        before, after = f" uses {runs[0][1] if len(found) == len(runs) == 1 else actions} on ", dealt
    elif runs and len(found) == 1:
        is_one_run = sum(how != "misses" for how, _ in runs) == 1
        told = [
            ("uses" if how == "acts" else how, with_ + dealt * (is_one_run and how != "misses")) for how, with_ in runs
        ]
        before = f" {'attacks' if told[0][0] == 'uses' else told[0][0]} "
        after = f" with {told[0][1]}" + "".join(f", then {how}{' with' * (how != 'uses')} {it}" for how, it in told[1:])
        after += f",{dealt} in all" * bool(dealt and not is_one_run)
    else:
        before, after = " attacks ", f" with {actions}" * bool(blows)
    return [(attacker, "strong"), (before, ""), *names(found), (after, "")]


def _answered(throws: Sequence[Throw]) -> str:
    first = throws[0]
    if not first.sides:
        return f"answers “{first.why.rstrip('.')}” with {first.word.replace('-', ' ')}"
    if first.word:
        return f"{'passes' if first.word == 'pass' else 'fails'} the {first.why}"
    return f"rolls {listed(it.result for it in throws)} for {first.why}"


def answer(name: str, throws: Sequence[Throw]) -> Words:
    each = (_answered(list(run)) for _, run in groupby(throws, lambda it: it.purpose))
    return [(name, "strong"), (f" {listed(each)}", "")]


def time_passing(seconds: int) -> tuple[str, str]:
    """How long, and its verb."""
    time = time_in_words(seconds, 2)
    return time, " passes" if re.fullmatch(r"(about )?1 \w+", time) else " pass"


def _whose_turn(record: CommandRecord, reports: Sequence[Report]) -> str:
    """The earliest releases recorded it only in words."""
    told = (each.who for each in reports for note in each.notes if "turn, in round" in note.text)
    return record.turn.to if record.turn else next(told, "")


def lead(
    record: CommandRecord, reports: Sequence[Report], found: list[Outcome], systems: Systems
) -> tuple[Words, list[Outcome]]:
    """Who did what, and those to whom it was done."""
    line = record.lines[-1]
    verb, amount = _verb_and_amount(line) if len(record.lines) == 1 else ("", "")
    ids = {id for arg in line.args[1 + (verb == "attack") :][:1] for id in arg.ids}
    targets = [each for each in found if each.id in ids] or found
    reached = [each for each in targets if not each.is_passed_over]
    if verb == "damage" and reached:
        return _hit(reached, amount), reached
    if verb == "heal" and reached:
        healed = f" {'is' if len(reached) == 1 else 'are'} healed" + f" for {amount}" * Dice.fits(amount)
        return [*names(reached), (healed, "")], reached
    if verb == "attack" and targets and len(line.args) > 2:
        return _attack(line, reports, targets), targets
    if verb == "next" and (own := [it for it in found if it.id == _whose_turn(record, reports)]):
        begins = f"Round {record.turn.round} begins. " if record.turn and record.turn.new_round else ""
        return [(begins, ""), (own[0].name, "strong"), ("’s turn", "")], own
    if line.verb in ("pass", "days", "resume") and record.elapsed:
        time, passes = time_passing(record.elapsed)
        return [(time.capitalize(), "strong"), (passes, "")], []
    if line.verb == "add" and found and all(each.joins for each in found):
        return [*names(found), (f" join{'s' * (len(found) == 1)} the table", "")], found
    words, bold = command_words(record, systems, reports), {each.name for each in found[:12]}
    if verb in ("pass", "days") and record.stopped:
        return [(re.sub(r" pass(es)?\b", " to pass, once time goes on", words), "")], []
    pattern = "|".join(map(re.escape, sorted(bold, key=len, reverse=True))) or "(?!)"
    pieces = re.split(rf"(?<!\w)({pattern})(?!\w)", words)
    return [(it, "strong" * (at % 2)) for at, it in enumerate(pieces)], targets if verb and ids else []
