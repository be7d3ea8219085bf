"""The odds that follow the table: the process that works them out, and what it is asked."""

import asyncio
import os
import re
import time
from functools import partial

import pytest
from served_tables import PATIENCE, with_odds_at_once

from bloodied import Campaign
from bloodied.web.solving import live_odds, odds_questions
from bloodied.web.solving.live_odds import LiveOdds, Question
from bloodied.web.solving.odds_questions import DeadFoes, OddsAsked
from bloodied.web.solving.solver_process import SolverProcess

# Ann goes first and hits three times in five. If she misses, the Imp does not. One hit fells either.
DUEL = """
add Ann hp=1 player
add Imp hp=1
action Ann Jab 1 chance=60
action Imp Bite 9
initiative Ann 20
initiative Imp 10
"""
FOR_EVER = partial(exec, "while True: pass", {})


def question(key, *passes, subject=None):
    return Question(subject or key, key.encode(), passes)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.005)


async def answered(odds, *questions):
    odds.want(questions)
    await until(lambda: odds.answer_to(questions[-1]).is_final and not odds.answer_to(questions[-1]).is_stale)
    return odds.answer_to(questions[-1])


def with_a_solver(test):
    async def run():
        odds = LiveOdds(lambda: None)
        odds._process = SolverProcess()  # These questions need nothing to be loaded.
        await test(odds)

    asyncio.run(run())


def test_one_process_answers_roughly_first_and_drops_what_is_no_longer_shown(tmp_path):
    started, seen = tmp_path / "started", []
    endless = partial(exec, f"open({str(started)!r}, 'w').close()\nwhile True: pass", {})

    async def test(odds):
        seen.append(pid := (await answered(odds, question("who", os.getpid))).value)
        assert os.getpriority(os.PRIO_PROCESS, pid) >= 15
        before = question("before", partial(str, "rough"), endless, subject="fight")
        odds.want([before])
        await until(started.exists)
        assert odds.answer_to(before)[:4] == ("rough", "", 1, False)
        # Another's first pass does not wait for that one's second.
        assert (await answered(odds, before, question("other", partial(abs, -1)))).value == 1
        after = question("after", os.getpid, subject="fight")
        assert (odds.answer_to(after).value, odds.answer_to(after).is_stale) == ("rough", True)
        assert (await answered(odds, after)).value == pid
        assert odds.answer_to(question("other", FOR_EVER)).value == 1

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr("bloodied.web.solving.solver_process.GRACE", PATIENCE)
        with_a_solver(test)
    with pytest.raises(ProcessLookupError):
        os.kill(seen[0], 0)


def test_a_solver_that_dies_or_hangs_says_so_and_the_next_question_is_answered(monkeypatch):
    async def test(odds):
        assert "stopped unexpectedly" in (await answered(odds, question("dies", partial(os._exit, 1)))).trouble
        with monkeypatch.context() as patch:
            patch.setattr(live_odds, "PATIENCE", 0.05)
            assert (
                "takes over 0.05 seconds" in (await answered(odds, question("hangs", partial(time.sleep, 99)))).trouble
            )
        assert "invalid literal" in (await answered(odds, question("faulty", partial(int, "x")))).trouble
        assert (await answered(odds, question("sound", partial(print, "noise"), partial(abs, -2)))).value == 2

    with_a_solver(test)


def fight_asked(campaign, dead):
    asked = OddsAsked(campaign, LiveOdds(lambda: None), dead)
    assert asked.chances_of_dying == {}
    asked.of_fight()
    return asked.questions[0]


def test_dead_foes_are_looked_at_once_and_change_neither_the_question_nor_the_odds(monkeypatch):
    campaign, dead = Campaign("death-saves"), DeadFoes()
    for command in DUEL.strip().splitlines():
        campaign.do(command)
    without = fight_asked(campaign, dead)
    campaign.do("add Rat hp=1 count=250")
    campaign.do("kill Rats")
    assert fight_asked(campaign, dead).key == without.key
    assert fight_asked(campaign, dead).passes[-1]().party_wins.ratio == "3/5"
    campaign.do("set Imp hp=2 max-hp=2")
    with monkeypatch.context() as patch:
        patch.delattr(odds_questions, "idle_dead")
        assert fight_asked(campaign, dead).key != without.key
    campaign.undo()
    campaign.undo()
    assert len(dead.left_out_of(campaign.table()).creatures) == 252


def strip(table):
    html = table.get("/").text.partition('id="fight-odds"')[2].partition(">")[2].partition("</div>")[0]
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_the_strip_says_why_there_are_no_odds_and_can_be_turned_off(serve_here, make_campaign, monkeypatch):
    with_odds_at_once(monkeypatch)
    table = serve_here(make_campaign(DUEL))
    assert 50 < int(re.match(r"Party wins (\d+)% · someone dies", strip(table))[1]) < 70
    log = table.get("/api/log").json()
    assert table.post("/odds/shown", table.shared, on=False).status_code == 403
    table.post("/odds/shown", on=False)
    assert (strip(table), table.get("/api/log").json()) == ("Show the odds", log)
    table.post("/odds/shown", on=True)
    for command, said in (
        ("action Ann Jab off", "No odds. Nothing to fight with: Ann. Fix…"),
        ("set Imp hp=0", "The party has won. Prepare a fight"),
        ("kill Imp", "The party has won. Prepare a fight"),
        ("remove Imp", "No foes, so no odds. Prepare a fight"),
        ("set Ann hp=0", "The party has fallen."),
        ("remove Ann", "No odds without a party. Add a character"),
    ):
        table.do(command)
        assert strip(table) == said
