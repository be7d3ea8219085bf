"""A player's forms, and the GM's box for what they propose."""

import re

import pytest

from bloodied import Campaign, limits, system_ids
from bloodied.campaign.player_commands import player_verbs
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
