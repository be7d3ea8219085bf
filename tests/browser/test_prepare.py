"""The Prepare page, the dialog that adds to the table, and the odds on the GM's screens."""

import asyncio
import re
import threading

import pytest
from looks import assert_accessible, assert_fit_for_a_finger, assert_fits, assert_no_syntax
from playwright.sync_api import expect
from served_tables import with_odds_at_once

from bloodied.web.solving import background_odds, odds_questions

LONG = "The Very Long Vault of the Nameless Archduchess"
# Ann goes first and hits three times in five. If she misses, the Imp does not. One hit fells either.
DUEL = "add Ann hp=1 player", "add Imp hp=1", "action Ann Jab 9 chance=60", "action Imp Bite 1", "initiative Ann 20"


@pytest.fixture
def quick_odds(monkeypatch):
    """Odds are worked out in this process, and those that nobody asked for from a few fights only."""

    async def here(function, *arguments):
        return function(*arguments)

    with_odds_at_once(monkeypatch)
    monkeypatch.setattr(odds_questions, "FIGHT_PASSES", [{"budget": 0, "samples": 5}])
    monkeypatch.setattr(background_odds, "elsewhere", here)


def test_an_encounter_is_built_by_mouse_and_started_without_the_last_fights_foes(serve):
    table = serve("srd5")
    page = table.gm("prepare")
    page.get_by_role("button", name="New encounter").click()
    page.get_by_label("Name", exact=True).fill("Crypt")
    page.get_by_role("button", name="Begin").click()
    expect(page.locator("#encounter-head h2")).to_have_text("Crypt")
    page.get_by_label("Search by name or kind").fill("skeleton")
    expect(page.locator("#monsters tbody tr")).to_have_count(3)
    page.get_by_role("button", name="HP", exact=True).click()
    expect(page.locator("#monsters [aria-sort=ascending]")).to_have_text("HP ↑")
    page.locator("[data-monster=Skeleton]").click(click_count=4)
    count = page.get_by_label("Skeleton: how many")
    expect(count).to_have_value("4")
    page.get_by_label("Skeleton: one less").click(click_count=2)
    expect(page.locator("[data-monster=Skeleton]")).to_have_attribute("data-count", "2")

    count.fill("lots")
    count.press("Enter")
    expect(page.locator("#toast")).to_contain_text("How many")
    count.fill("5")
    count.press("Enter")
    page.get_by_label("Start hidden from players").check()
    page.get_by_role("button", name=re.compile("^3 × Skeleton")).click()
    expect(count).to_have_value("3")
    expect(page.get_by_label("Search by name or kind")).to_have_value("skeleton")

    page.get_by_role("button", name="Start or join the fight").click()
    page.get_by_role("button", name="Start a new fight without them").click()
    expect(page.locator("#initiatives input")).to_have_count(7)
    foes = {it.name: it.settings.hidden for it in table.campaign.view().cards if not it.player}
    assert foes == {"Skeleton1": True, "Skeleton2": True, "Skeleton3": True}


def test_the_page_follows_an_encounter_through_undoing_its_new_name(serve):
    page = serve("death-saves", "add Imp hp=1 in=Den", "add Rat hp=1 in=Pit", sample=False).gm("prepare?in=Den")
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("Tomb")
    page.keyboard.press("Enter")
    expect(page.locator("#encounter-head h2")).to_have_text("Tomb")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#encounter-head h2")).to_have_text("Den")
    expect(page.get_by_label("Imp: how many")).to_have_value("1")


def test_closing_a_dialog_gives_up_its_odds(serve, monkeypatch):
    started, ended = threading.Event(), threading.Event()

    async def endless(*_):
        started.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    monkeypatch.setattr(background_odds, "elsewhere", endless)
    page = serve("death-saves", *DUEL, "set Ann hp=0", sample=False).gm("party")
    page.locator(".further").get_by_role("button", name="Odds…").click()
    expect(page.locator(".solving[aria-busy]")).to_be_visible()
    assert started.wait(10) and not ended.is_set()
    page.keyboard.press("Escape")
    assert ended.wait(10)
    expect(page.locator("#toast")).to_be_empty()


def test_monsters_are_added_in_a_fight_by_keyboard(serve):
    table = serve("srd5")
    page = table.gm()
    page.keyboard.press("Alt+A")
    page.get_by_label("How many", exact=True).fill("2")
    assert_no_syntax(page.locator("dialog .choices"))
    page.get_by_label("Search by name or kind").fill("goblin")
    page.keyboard.press("Enter")
    expect(page.locator(".turn[data-name^=Goblin] .init")).to_have_text([re.compile(r"\d")] * 2)
    expect(page.locator("dialog")).to_be_hidden()


def test_the_fights_odds_follow_the_table_and_old_ones_are_dimmed(serve):
    table = serve("death-saves", *DUEL, sample=False, odds=True)
    page = table.gm()
    expect(page.locator("#fight-odds.current")).to_contain_text("Party wins 60%")
    page.evaluate("""() => {
      const strip = document.getElementById("fight-odds"), look = (it) => it && getComputedStyle(it).opacity;
      const now = () => [strip.querySelector("b")?.textContent, look(strip.querySelector("p"))];
      window.seen = [];
      document.addEventListener("updated", () => seen.push(now()));
    }""")
    table.campaign.do("action Ann Jab 9 chance=25")
    expect(page.locator("#fight-odds.current")).to_contain_text("Party wins 25%")
    assert {float(opacity) < 0.5 for text, opacity in page.evaluate("seen") if text == "60%"} == {True}
    page.get_by_label("Turn the odds off").click()
    expect(page.locator("#fight-odds")).to_have_text("Show the odds")


def test_the_odds_are_not_cut_off_on_a_phone(serve, quick_odds):
    table = serve("death-saves", *DUEL, f'add "{LONG}" like=none hp=1', f'action "{LONG}" Bite 1', sample=False)
    page, dialog = table.gm("", "phone"), "dialog .result, dialog .verdict dd, dialog .fates td"

    def assert_whole():
        assert not page.locator("dialog").evaluate("(it) => it.scrollWidth > it.clientWidth")
        assert_fits(page, dialog)
        assert_fit_for_a_finger(page, "dialog")
        assert_no_syntax(page.locator("dialog"))

    expect(page.locator("#fight-odds")).to_contain_text("someone dies")
    assert_fits(page, "html, #fight-odds, #fight-odds p")
    assert_fit_for_a_finger(page, "#fight-odds")
    page.get_by_role("button", name="Why?").tap()
    page.get_by_text("Compare it with one thing changed").tap()
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.locator("dialog .fold tbody tr")).to_have_count(3)
    assert_whole()
    assert_accessible(page, "dialog")

    page.keyboard.press("Escape")
    table.campaign.do("set Ann hp=0")
    page.locator(".turn[data-name=Ann] .who").click()
    page.get_by_role("button", name="All actions…").click()
    page.locator("dialog").get_by_role("button", name="Odds…").click()
    expect(page.locator(".courses")).to_contain_text("Left alone")
    page.get_by_text("What a blow might do").click()
    page.locator("dialog .part input").fill("1d6")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .spread")).to_be_visible()
    assert_whole()


def test_prepare_fits_every_screen_in_a_system_with_no_bestiary(serve, quick_odds):
    kept = f'save Goblin1 as="{LONG}"', "save Goblin1", "add Goblin in=Ford", f'add "{LONG}" count=2 in="{LONG}"'
    page = serve("death-saves", *kept).gm("prepare", "phone")
    expect(page.locator("#monsters")).to_contain_text("has no bestiary")
    expect(page.locator("#others")).to_contain_text("someone dies")
    assert_fit_for_a_finger(page, "main")
    assert_no_syntax(page.locator("main"))
    for width, height in (390, 844), (820, 1180), (1366, 768):
        page.set_viewport_size({"width": width, "height": height})
        assert_fits(page, "html, .verdict dd, .chart button, .kind")
        assert not page.locator("main, main .card").evaluate_all(
            "(all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className)"
        )
    assert_accessible(page)
    page.set_viewport_size({"width": 1366, "height": 650})
    expect(page.locator(".assumes")).to_be_in_viewport(ratio=1)
