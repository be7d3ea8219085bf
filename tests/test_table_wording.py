"""The table's own notes, refusals, help and commands read as plain words, with no syntax and no pronoun."""

import pickle
import re

import pytest
from playing import played

from bloodied import Refused
from bloodied.campaign.entry_wording import entry_in_words
from bloodied.engine.registry import system_named
from bloodied.errors import Invalid, bare_copy
from bloodied.kit.fields import fields_of
from bloodied.language.help import table_usages
from bloodied.language.wording import line_in_words, plain_message
from bloodied.table.commands import STATS
from bloodied.table.verbs import TABLE_VERBS

SRD5 = system_named("srd5")
SYNTAX = re.compile(
    r"[^\W\d]=|`|\w:\w|\b\d+[rsmh]\b|\b\d+d(?!\d)|\d[dhm]\d+[hms]|\b[A-Z]\w?-\d|\b[a-z]+-(?:hit|hp|bonus|seconds|dc)\b"
    r"|\b(?:[Aa]s in|[Ss]ay|such as|[Ww]rite it as):|\b(?:NAME|KEY|TARGET|Void)\b"
)
PRONOUN = re.compile(r"\b(?:it|its|itself|he|his|him|she|her)\b", re.IGNORECASE)

# A line that starts with ! is refused.
EVENING = """
system srd5
option round-seconds=10 death-save-dc=11
add Ann hp=20 ac=5 player save-bonus=dex:2
add Bo hp=20 player dice=auto initiative-bonus=2 aim=merciless
add Brute hp=90 alias=Shape
add Imp hp=2d4 count=2 in=Crypt
!add Brute hp=3
!add Zzyzx
!add Cy hp=3 roll-hp
template Rat hp=2
save Brute as=Thug
forget Thug
marker Lair initiative=20
action Brute Claw 1d4+1 slashing tags=magical to-hit=30 times=2
action Brute Spit 4 acid save=dex:15 half recharge=5
action Brute Stare 1 psychic
!action Brute Kick 3 half
!action Brute Kick 3 to-hit=1 chance=5
!action Brute Kick 3 uses=1 recharge=5
!action Brute Kick
!action Brute Kick off
counter Brute Legendary 3 refill=day
!counter Brute Legendary
use Brute Legendary 2
use all Legendary
!use Brute Claw
set Bo max-hp=25 hp=22 save-bonus=con:1 revealed
set Imp count=3 in=Crypt
!set Bo hp=+5
!set Bo status=dead
!set Bo
!damage Imp 3
encounters Crypt
!encounter join Crypt
!encounter join
!encounter start Crypt clear
encounter start Crypt
initiative all roll
!initiative Bo after=Ann
!initiative Bo
!initiative Bo +3
!roll Ann pass
!roll Ann 3 total=3
!roll Ann 21
!choose Ann yes
initiative Ann 12
initiative Bo before=Ann
next
next living
condition Bo Prone for=2r shown
condition Bo Prone until=end:Brute
!condition Bo Prone for=2r until=end:Brute
!condition Bo Prone for=0r
!condition Bo Dazed by=Ann
!condition Bo Dazed off
concentrate Ann Hold
condition Brute Held by=Ann for=90m
!attack Brute Bo Claw
!attack Ann Brute
attack Brute Ann Spit
attack Brute Ann Claw
heal Ann 2
!attack Brute Ann Spit
roll Ann 20
roll Ann 20
set Ann dice=auto
kill Imp1
heal foes 1
!heal Imp1 1
!heal Lair 1
!heal Bo
!revive Bo
encounter end clear
routine party
days 2
set Ann dice=ask
set Ann hp=0
pass 4d23h58m37s
!days 1
!resume
abandon
!abandon
roll Ann 9
set Ann failures=2
pass 1h
resume auto
amend 3 add Ann hp=25 ac=5 player save-bonus=dex:19 hidden
undo
strike 5
undo
insert 5 Bo 3 fire
remove Bo
"""


def test_every_table_verb_speaks_in_plain_words():
    campaign, said, verbs = played("srd5"), [], set()
    fields = (*STATS.values(), *fields_of(SRD5.sheet).values())
    for line in EVENING.strip().splitlines():
        verbs.add(line.lstrip("!").split()[0])
        if line.startswith("!"):
            with pytest.raises(Refused) as refusal:
                campaign.do(line[1:])
            said.append(plain_message(refusal.value, fields))
            continue
        entry, view = campaign.do(line), campaign.view()
        said += [entry_in_words(entry, campaign._store), *map(str, entry.questions.values())]
        said += [note.text for report in entry.reports for note in report.notes if not note.rule.startswith("S5")]
        for card in view.cards:
            said += [*card.stats_in_words, *card.queued, *view.endings(card), card.routine]
    said += [remark for entry in campaign.log() for remark in entry.remarks if "[S5" not in remark]
    assert verbs >= {verb for verb, command in TABLE_VERBS.items() if not command.script_only}
    assert [text for text in dict.fromkeys(said) if SYNTAX.search(text) or PRONOUN.search(text)] == []


def test_what_a_form_shows_of_a_verb_has_no_syntax():
    for usage in table_usages():
        shown = [usage.title, usage.summary, *(text for it in usage.fields for text in (it.label, it.kind.help))]
        assert usage.title and [text for text in shown if SYNTAX.search(text)] == []


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Troll 12 slashing + 6 fire", "Damage Troll: 12 slashing + 6 fire"),
        ("damage Al,Bo,Cy 8d6 fire half=Bo", "Damage Al, Bo and Cy: 8d6 fire, half for Bo"),
        ("attack Troll Cora Claw", "Troll attacks Cora with Claw"),
        ("next living", "Next turn"),
        ("days 3", "3 days pass"),
        ("pass 1r", "1 round passes"),
        ("amend 3 Al +5", "Correct entry 3: Heal Al: 5"),
        ("juggle Al balls=3", "juggle Al balls=3"),
        ('heal "Al', 'heal "Al'),
        ("attack", "attack"),
    ],
)
def test_a_line_in_words_or_else_as_typed(typed, words):
    assert line_in_words(typed, [SRD5]) == words


def test_advice_is_kept_apart_from_the_cause():
    error = Invalid("ac: 'ac=x' is wrong, as save-bonus= is.", advice="Say: ac=3.").prefixed("Al:")
    for each in error, bare_copy(error), pickle.loads(pickle.dumps(error)):
        assert (type(each), str(each)) == (Invalid, "Al: ac: 'ac=x' is wrong, as save-bonus= is. Say: ac=3.")
        assert plain_message(each, STATS.values()) == "Al: AC: 'ac=x' is wrong, as Save bonuses is."
