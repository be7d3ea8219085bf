"""The log in words, its pages, and corrections as their forms send them."""

import html
import re
import shutil
from pathlib import Path

import pytest

from bloodied import Campaign
from bloodied.campaign.journal import Journal
from bloodied.web.log.entry_words import in_brief
from bloodied.web.log.stored_wording import readable

TROLL = "add Troll hp=84 ac=15", "add Cora hp=28 ac=18 player", "action Troll Claw 2d6+4 slashing to-hit=7 times=2"
CORA = (
    "add Cora hp=21 armor=4 player\nCora 12 slashing + 7 fire\nroll Cora 3\nroll Cora 7\nCora 9 piercing\nroll Cora 4"
)
SYNTAX = re.compile(r"[a-z]=|\b\d+(r|h\d+m|d\d+h|m\d+s)\b|\b[A-Z][A-Z0-9]?-\d+\b")


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def rows(table, query=""):
    found = re.findall(r'<li id="entry-(\d+)"(.*?)</li>', table.get(f"/history?{query}").text, re.DOTALL)
    return {int(number): text_of(f"<{row}").removesuffix(" Fix") for number, row in found}


def correct(table, entry, action="amend", **form):
    """Previews it and agrees."""
    wanted = {"entry": str(entry), "action": action, **form}
    shown = table.post("/correction-preview", **wanted).json()
    assert "error" not in shown, shown
    token = re.search(r'name="confirm" value="(\w+)"', shown["result"])[1]
    assert table.post("/correct", **wanted, confirm=token).json() == {}


@pytest.mark.parametrize(
    ("commands", "line"),
    [
        (
            ["attack Troll Cora Claw rolls=14,5,6"],
            "Troll hits Cora with Claw for 15 slashing: 28 → 13 HP, bloodied. Rolled 14 + 7 against AC 18.",
        ),
        (["attack Troll Cora Claw rolls=10"], "Troll misses Cora with Claw. Rolled 10 + 7 against AC 18."),
        (["attack Troll Cora rolls=11,1,1,12,1,2"], "Troll hits Cora with Claw ×2 for 13 slashing: 28 → 15 HP."),
        (["set Troll hidden", "attack Troll Cora Claw rolls=11,1,1"], "Troll hits Cora with Claw for 6 slashing"),
        (["Troll 12 slashing + 6 fire"], "Troll takes 12 slashing + 6 fire: 84 → 66 HP."),
        (["Troll,Cora 4 fire"], "Troll and Cora take 4 fire: Troll 84 → 80 HP; Cora 28 → 24 HP."),
        (["Cora 56"], "Cora takes 56 damage: dead."),
        (["Cora 28", "turn Cora", "roll Cora 10"], "Cora rolls 10 for Death save: success."),
        (["Cora 9", "Cora +5"], "Cora is healed for 5: 19 → 24 HP."),
        (["initiative Cora 9", "next"], "Cora’s turn."),
        (["pass 90m"], "1 hour 30 minutes pass."),
        (["condition Cora dazzled for=3r"], "Condition on Cora: dazzled, lasts 3 rounds."),
        (["Cora 9", "amend last Cora 2"], "Corrected entry 4 (Damage Cora: 2): Cora 19 HP → 26 HP."),
        (["add Rat hp=1 count=900", "Rats 5"], "Rat1, Rat2, Rat3 and 897 others take 5 damage: all die."),
    ],
)
def test_an_entry_reads_as_one_line(commands, line):
    campaign = Campaign("srd5")
    *_, last = map(campaign.do, [*TROLL, *commands])
    assert line in in_brief(last)
    assert len(in_brief(last)) < 400


def test_what_earlier_releases_wrote_in_short_is_spelt_out_and_dice_are_left_alone():
    assert readable("Void: DS-7 Death Saving Throw: 2.") == "No longer needed: Death Saving Throw: 2."
    assert readable("4d23h passed, for 3r: 2d6+1.") == "4 days 23 hours passed, for 3 rounds: 2d6+1."
    assert readable("Axe, 5 slashing to-hit=5 times=2.") == "Axe, 5 slashing, to hit 5, times 2."


@pytest.mark.parametrize("stored", ["1-from-0.1.0", "2-from-0.4.0", "4"])
def test_a_stored_campaign_reads_in_words_and_opens_for_fixing(serve_here, tmp_path, stored):
    path = shutil.copy(Path(__file__).parents[1] / "formats" / f"{stored}.bloodied", tmp_path)
    table = serve_here(path)
    lines, log = rows(table), table.host.session.campaign.log(60)
    assert [text for text in lines.values() if SYNTAX.search(text)] == []
    assert {number for number, text in lines.items() if text.startswith("Undone")} == {
        entry.number for entry in log if entry.undone
    }
    one_of_each = {entry.text.split()[0]: entry.number for entry in log if not (entry.undone or entry.target)}
    for number in one_of_each.values():
        assert f"Fix entry {number}" in table.get(f"/correct?entry={number}").text


def test_the_log_comes_a_page_at_a_time_and_an_old_entry_knows_what_became_of_it(
    serve_here, make_campaign, monkeypatch
):
    commands = ["add Ann hp=500", "add Bob hp=500", "Ann 7", "Ann 8", "undo", *["Bob 1"] * 150, "strike 3"]
    table, read = serve_here(make_campaign("\n".join(commands), "srd5")), []
    assert list(rows(table)) == list(range(156, 96, -1))
    assert "history?before=97" in table.get("/history").text

    entry = Journal.entry
    monkeypatch.setattr(Journal, "entry", lambda self, number, *more: read.append(number) or entry(self, number, *more))
    assert rows(table, "who=1.1&before=100") == {
        4: "Undone Ann takes 8 damage: 493 → 485 HP.",
        3: "Struck out Ann takes 7 damage: 500 → 493 HP.",
        1: "Ann joins the table: 500 HP.",
    }
    assert set(read) <= {1, 3, 4, 5}
    table.do("undo")
    assert rows(table, "before=4")[3] == "Ann takes 7 damage: 500 → 493 HP."


def test_lines_follow_a_correction_and_its_undoing(serve_here, make_campaign):
    table = serve_here(make_campaign(CORA, "death-saves"))
    before = rows(table)
    table.do("amend 2 Cora 8 slashing")
    after = rows(table)
    assert after[3] == "Corrected Cora rolls 3 for Wound Table (slashing), which is no longer needed."
    assert after[4] == "Corrected Cora rolls 7 for Wound Table (fire), which is no longer needed."
    assert after[5].startswith("Corrected Cora takes 9 piercing: 17 → 8 HP")
    assert after[6] == "Corrected Cora rolls 4 for Wound Table (piercing): see entry 5."
    details = text_of(table.get("/entry?number=6").text)
    assert "At first: Cora rolls 4 for Wound Table (piercing): 6 → 0 HP, dying." in details

    table.do("amend 2 Cora 12 slashing + 7 fire")
    assert rows(table)[3].endswith("see entry 2.")
    table.do("undo")
    table.do("undo")
    assert {number: text for number, text in rows(table).items() if number in before} == before


def test_a_line_waits_only_until_the_roll_is_answered(serve_here, make_campaign):
    table = serve_here(make_campaign("\n".join([*CORA.split("\n")[:2], "damage Cora 1"]), "death-saves"))

    def waiting():
        return sorted(number for number, text in rows(table).items() if "waiting" in text.lower())

    assert waiting() == [2, 3]
    table.do("roll Cora 3")
    assert waiting() == [3, 4]
    table.do("roll Cora 7")
    assert waiting() == []
    table.do("undo")
    assert 4 in waiting()


def test_kept_lines_are_dropped_when_another_log_takes_the_files_place(make_campaign):
    path, other = make_campaign("add Ann hp=9\nAnn 1\nundo"), make_campaign("add Ann hp=9\nAnn 2\nAnn 3")
    with Campaign.open(path) as campaign:
        with campaign.unchanging():
            assert campaign.log_reader.at(2).entry.undone
        Campaign.restore(path, other)
        with campaign.unchanging():
            second = campaign.log_reader.at(2).entry
    assert (second.text, second.undone) == ("Ann 2", False)


def test_one_command_of_several_is_changed_and_the_rest_stand(serve_here, make_campaign):
    table = serve_here(make_campaign("add Ann hp=30\nAnn 1", "srd5"))
    campaign = table.host.session.campaign
    campaign.do_together(["add Zed hp=20", "Zed 5", "Ann 2"])
    table.do("Zed 1")
    correct(table, 3, part=1, verb="damage", targets=["3.1"], parts=[["9", "", []]])
    assert (table.facts("Zed")["hp"], table.facts("Ann")["hp"]) == (20 - 9 - 1, 30 - 1 - 2)
    correct(table, 3, part=0, verb="add", values={"hp": "25"})
    # An earlier correction plays the amended entry again.
    correct(table, 2, "strike")
    assert (table.facts("Zed")["hp"], table.facts("Ann")["hp"]) == (25 - 9 - 1, 30 - 2)
    assert campaign.check() == 7


def test_each_kind_of_correction_can_be_taken_back(serve_here, make_campaign):
    table = serve_here(make_campaign("add Ann hp=30\nAnn 1\namend 2 Ann 4\namend 2 Ann 9\nstrike 2", "srd5"))
    refused = table.post("/correction-preview", entry="4", action="take-back").json()
    assert "corrected again" in refused["error"]
    assert "only be taken back" in table.post("/correction-preview", entry="5", action="strike").json()["error"]
    correct(table, 5, "take-back")
    assert table.facts("Ann")["hp"] == 30 - 9
    correct(table, 6, "take-back")
    assert table.facts("Ann")["hp"] == 30
    table.do("insert 2 Ann 3")
    assert "Take this correction back" in table.get("/correct?entry=8").text
    correct(table, 8, "strike")
    assert table.facts("Ann")["hp"] == 30


def test_the_creatures_on_offer_are_those_at_the_table_then(serve_here, make_campaign):
    commands = "add Ann hp=30\nadd Bob hp=30\nAnn 1\nremove Bob\nadd Cy hp=9\ninsert 3 add Imp hp=6"
    table = serve_here(make_campaign(commands, "srd5"))
    offered = re.findall(r'data-target value="([\d.]+)"', table.get("/correct?entry=3").text)
    assert sorted(offered) == ["1.1", "2.1", "6.1"]


@pytest.mark.parametrize("path", ["/correct?entry=99", "/correct?entry=x", "/entry?number=0", "/history?before=x"])
def test_a_bad_entry_number_is_refused(table, path):
    assert table.get(path).status_code == 400
