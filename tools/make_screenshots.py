"""Takes the manual's pictures of the browser, in docs/screens. They look best with Roboto and Palatino installed."""

import os
import sys
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from bloodied import Campaign
from bloodied.web.links import GM, player_of

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from served_tables import chromium, in_a_thread  # noqa: E402

FIGHT = """
set Dov concentration-advantage=no
add Worg; add Goblin count=4; add Orc hidden; marker Lair initiative=20; set Lair note="Rocks fall from the roof"
initiative Worg 13; initiative goblins 6; initiative Orc 9; initiative Eda 10; next; next
damage Goblin1,Goblin3 9 fire; condition Goblin2,Goblin4 Asleep for=9r; damage Goblin4 4 piercing
damage Worg 17 slashing; condition Worg Prone; condition Troll Slowed for=1r; temp Bryn 5
damage Eda 27 bludgeoning; turn Eda rolls=14; damage Eda 3 bludgeoning; next
attack Troll Cora Claw rolls=14,3,4; damage Cora 9 piercing
attack Worg Dov rolls=15,1,1
"""
PREPARED = """
encounter end clear; add Wolf count=5 in="Wolves at the ford"; add Bandit Captain in="Toll bridge"
add Bandit count=6 in="Toll bridge"; add Owlbear count=3 in="Owlbear den"
add Wight count=3 in=Crypt; add Ghoul count=6 in=Crypt
"""
SIZES = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 844}}


@contextmanager
def table(browser, system, name, commands=""):
    """Gives the campaign, and a function that opens one of its pages, or with `player` a phone."""
    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign.new(Path(folder, "table.bloodied"), system, seed=3)
        campaign.rename(name)
        campaign.add_sample()
        for command in filter(str.strip, commands.replace("\n", ";").split(";")):
            campaign.do(command)
        with in_a_thread(campaign) as host:

            def visit(path="", player=""):
                context = browser.new_context(viewport=SIZES["phone" if player else "laptop"], has_touch=bool(player))
                link = host.link(player_of(campaign, campaign[player]) if player else GM)
                page = context.new_page()
                page.goto(link.replace("/?", f"/{path}{'&' if '?' in path else '?'}"))
                page.wait_for_selector("html[data-live]")
                return page

            yield campaign, visit


def picture(page, scheme="light", wait=1000):
    page.emulate_media(color_scheme=scheme)
    page.mouse.move(0, 0)
    page.wait_for_timeout(wait)
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def save(name, *pictures, gap=24):
    """Side by side."""
    whole = Image.new("RGB", (sum(each.width + gap for each in pictures) - gap, pictures[0].height), "#8f8373")
    for at, each in enumerate(pictures):
        whole.paste(each, (at * (each.width + gap), 0))
    whole.save(ROOT / "docs" / "screens" / f"{name}.png", optimize=True)


def main(browser):
    with table(browser, "srd5", "The Sunken Keep", FIGHT) as (campaign, visit):
        cora, gm = visit(player="Cora"), visit()
        gm.click("[data-name=Troll] .who")
        gm.keyboard.type("12 slashing+6")
        gm.click("button[data-type=fire]")
        expect(gm.locator("#fight-odds")).to_contain_text("%")
        save("fight", picture(gm, wait=8000))
        save("fight-dark", picture(gm, "dark"))
        save("history", picture(visit("history"), "dark"))
        campaign.do("turn Eda")
        eda = visit(player="Eda")
        eda.locator("#asked .pad button").nth(13).tap()
        phones = [picture(cora), picture(eda)]
    with table(browser, "body-parts", "The Long Winter", "Cora 7 torso; Cora 3 right-leg") as (_, visit):
        save("phones", *phones, picture(visit(player="Cora"), "dark"))
    with table(browser, "srd5", "The Sunken Keep", PREPARED) as (_, visit):
        prepare = visit("prepare")
        prepare.get_by_placeholder("Name or kind").fill("undead")
        save("prepare", picture(prepare, wait=30_000))
    with table(browser, "mortal-wounds", "Ashes of Veyl", "encounter end clear; Bryn 30; days 1") as (campaign, visit):
        save("creature", picture(visit(f"creature?id={campaign['Kara'].id}")))
        save("party", picture(visit("party")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, sync_playwright() as driver:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_STATE_HOME"] = home
        main(chromium(driver))
