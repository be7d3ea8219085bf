"""A player's forms, and the GM's box for what they propose."""

import re

import pytest

from bloodied import Campaign, limits, system_ids
from bloodied.campaign.player_commands import player_verbs
from bloodied.campaign.trust import trust
from bloodied.engine.registry import system_named


@pytest.mark.parametrize("system", system_ids())
def test_every_form_of_a_players_opens_and_holds_no_id(serve_here, make_campaign, monkeypatch, system):
    monkeypatch.setattr(limits, "PLAYER_REQUESTS", 1000)
    table = serve_here(make_campaign("", system))
    with Campaign.open(table.path) as campaign:
        campaign.add_sample()
        cards = campaign.view().creatures
    key = table.player(next(card.name for card in cards if card.player))
    ids = re.compile(rf"(?<![\d.])({'|'.join(re.escape(card.id) for card in cards)})(?!\d)")
    assert ids.search(table.get("/").text)
    for path in "/", "/own/more", *(f"/own/form?verb={verb}" for verb in player_verbs(system_named(system))):
        reply = table.get(path, key)
        assert reply.status_code == 200 and not ids.search(re.sub(r"<svg.*?</svg>", "", reply.text, flags=re.S)), path
    assert [table.get(f"/own/form?verb={verb}", key).status_code for verb in ("kill", "set", "")] == [403] * 3


def test_a_preview_changes_nothing_and_a_refusal_has_no_syntax(serve_here, make_campaign):
    table = serve_here(make_campaign("add Cora hp=30 resist=fire player", "srd5"))
    cora = table.player("Cora")
    preview = table.post("/own/preview", cora, verb="damage", parts=[["12", "fire", []]], half=["me"]).json()["preview"]
    assert "30 → 27" in preview and table.facts("Cora")["hp"] == 30
    assert table.post("/own/preview", cora, verb="fall", values={"height": "30ft"}).status_code == 403
    refusal = table.post("/own", cora, verb="condition", values={"label": "Prone", "for": "0 rounds"})
    assert refusal.status_code == 400 and "=" not in refusal.json()["error"]


@pytest.mark.parametrize(
    ("text", "then", "said"),
    [
        ("damage 12 fire", "", "30 → 24"),
        ("damage 12 fire", "Cora 10", "20 → 14"),
        ("rest short", "", "Time passes for everyone: at least 1 hour."),
        ("condition Prone", "", "Condition on Cora: Prone"),
        ("heal 2", "kill Cora", "This would be refused."),
    ],
)
def test_the_gms_box_says_what_a_proposal_would_do_now(serve_here, make_campaign, text, then, said):
    table = serve_here(make_campaign("add Cora hp=30 resist=fire player", "srd5"))
    table.do(text, table.player("Cora"))
    table.get("/")
    if then:
        table.do(then)
    assert said in table.get("/").text.partition("Cora proposes")[2]


CORA = "add Cora hp=30 hit-dice=3d10 con-mod=2 ac=15 player"


def text_of(page, start, end):
    """From the element with one id up to the element with another."""
    html = page.text.partition(f'id="{start}"')[2].partition(f'id="{end}"')[0]
    return " ".join(re.sub(r"<[^>]*>", " ", f"<{html}>").split())


def table_after(serve_here, make_campaign, *lines):
    table = serve_here(make_campaign(CORA, "srd5"))
    for line in lines:
        table.do(line)
    return table, table.player("Cora")


def test_a_miss_is_in_the_story_until_it_is_undone(serve_here, make_campaign):
    table, cora = table_after(serve_here, make_campaign, "add Troll")
    table.get("/", cora)
    for line, misses in ("attack Troll Cora rolls=2,2,2", 3), ("undo", 0), ("redo", 3):
        table.do(line)
        assert text_of(table.get("/", cora), "story", "verdicts").count("Troll misses with") == misses


def test_attacks_behind_a_roll_are_told_only_once_they_are_made(serve_here, make_campaign):
    lines = "add Troll", "concentrate Cora Bless", "attack Troll Cora rolls=15,1"
    table, cora = table_after(serve_here, make_campaign, *lines)
    assert "25 / 30 HP" in text_of(page := table.get("/", cora), "brief", "asked")  # The Bite is 1d6+4.
    assert not re.search("Undo|Attack 2|Claw", page.text + table.get("/api/table", cora).text)
    table.do("roll Cora 14,2,2")
    page = table.get("/", cora)
    assert "Then: Troll misses with Claw. Troll misses with Claw." in text_of(page, "outcome", "tally")
    assert "−5 Troll hits with Bite. 5 piercing." in text_of(page, "story", "verdicts")


def test_a_players_own_command_behind_a_roll_is_said_to_wait():
    campaign = Campaign("death-saves")
    for line in "add Cora hp=9 might=2 player", "set Cora hp=0", "turn Cora":
        campaign.do(line)
    assert campaign.player("Cora").do("spend might 1").text == "That waits for an answer to the open question."


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Cora 9"], "Hit Dice: 3 of 3 Each heals d10 + 2, after a short rest. Rest"),
        (["Cora 9", "rest Cora short"], "Hit Dice: 3 of 3 Each heals d10 + 2. They can be spent now. Rest Spend Hit"),
        (["set Cora con-mod=-1"], "Hit Dice: 3 of 3 Each heals d10 − 1, after a short rest. Rest"),
    ],
)
def test_the_sheet_says_how_to_spend_hit_dice(serve_here, make_campaign, lines, said):
    table, cora = table_after(serve_here, make_campaign, *lines)
    assert text_of(page := table.get("/", cora), "pools", "waiting").startswith(said)
    assert text_of(page, "thumb", "toast") == "I’m hit I’m healed Temp HP More"
    assert re.search(r'value="short"[^>]* (selected|checked)', table.get("/own/form?verb=rest", cora).text)


def test_a_form_says_apply_only_if_it_will_not_go_to_the_gm(serve_here, make_campaign):
    table, cora = table_after(serve_here, make_campaign)

    def at_once():
        verbs = "damage", "heal", "condition", "rest", "spend"
        return [verb for verb in verbs if ">Apply<" in table.get(f"/own/form?verb={verb}", cora).text]

    assert at_once() == ["spend"]
    with Campaign.open(table.path) as campaign:
        trust(campaign, campaign["Cora"], True)
    assert at_once() == ["damage", "heal", "condition", "spend"]
    table.do("concentrate Cora Bless")
    assert at_once() == ["heal", "spend"]


def test_the_tv_says_who_has_yet_to_roll_initiative(serve_here, make_campaign):
    lines = "add Dov hp=9 player", "add Spy hp=9 player hidden", "add Imp hp=3", "encounter start", "initiative Dov 9"
    table, _ = table_after(serve_here, make_campaign, *lines)
    page = table.get("/", table.shared)
    assert text_of(page, "whose", "order") == "Roll for initiative Waiting for Cora"
    assert re.findall('aria-label="(Party|Foe)"', page.text) == ["Party", "Party", "Foe"]
