"""Plays a short fight, and a player's turn at a phone's width, in Firefox and in WebKit.

    xvfb-run python tools/try_browsers.py [FOLDER]

It needs Debian's firefox-esr, webkit2gtk-driver and xvfb. With a FOLDER, it saves a picture of each page there.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from webdriver import ENTER, Firefox, WebKit

DOUBLE_CLICK = 0.5
"""Seconds within which a second click in one place is dropped."""


def in_row(name, part):
    return f"[data-name={name}] {part}"


def fight(browser, link, picture):
    """Returns Dov's link. The figures are those of the fifth-edition sample."""
    browser.resize(1366, 768)
    browser.go(link)
    browser.click("label", "Fifth edition")
    picture("first-page")
    browser.click("button", "Try a sample fight")
    browser.find("[data-live] #fight-odds", "Party wins")

    browser.click(in_row("Troll", ".who"))
    browser.type("12")
    browser.click("button[data-type=slashing]")
    browser.type("+6")
    browser.click("button[data-type=fire]")
    browser.find(".preview", "12 slashing, +6 fire")
    picture("fight")
    browser.type(ENTER)
    browser.find(in_row("Troll", ".hp b"), "47")

    browser.click("#about button", "Condition")
    browser.click("dialog button", "Prone")
    browser.click(in_row("Troll", ".chip"), "Prone")
    browser.click(".attacks button", "Bite +7")
    browser.find("#latest li:first-child", "Bite")
    browser.drag(in_row("Eda", ".grip"), in_row("Bryn", ".who"))
    browser.find("#turns > :first-child", "Eda")

    browser.click(in_row("Dov", ".who"))
    browser.type(f"38{ENTER}")
    browser.find(in_row("Dov", ".risk"), "Dying")
    while not browser.evaluate("JSON.stringify(!!document.querySelector('#owed [data-current]'))"):
        browser.click("#next")
        time.sleep(2 * DOUBLE_CLICK)

    for page, sign in ("prepare", "Bestiary"), ("history", "Round 1"), ("settings", "Backups"), ("party", "Dov"):
        browser.click(f".tabs [href={page}]")
        browser.find("[data-live] main", sign)
        picture(page)
    browser.click(in_row("Dov", "button"), "link")
    return browser.until(
        "() => [...document.querySelectorAll('dialog a[href*=key]')].find((it) => it.offsetParent)?.href"
    )


def phone(browser, link, picture):
    browser.resize(390, 844)
    browser.go(link)
    browser.click("[data-live] .pad button", "20")
    browser.find("#brief", "1")
    picture("phone-roll")
    browser.click("button", "Done")
    time.sleep(DOUBLE_CLICK)
    browser.click("button", "I’m healed")
    browser.click("dialog [data-digit='7']")
    browser.find("dialog .preview", "1 → 8 HP")
    browser.click("dialog button", "Send")
    browser.find("#waiting", "Waiting for the GM")
    picture("phone")


def try_in(kind, folder):
    with tempfile.TemporaryDirectory() as home, kind() as browser:

        def picture(name):
            if folder:
                browser.save(folder / f"{kind.__name__.lower()}-{name}.png")

        call = [sys.executable, "-m", "bloodied", "--port", "0", "--no-browser"]
        own = os.environ | {"XDG_DATA_HOME": home, "XDG_STATE_HOME": home}
        with subprocess.Popen(call, stdout=subprocess.PIPE, text=True, env=own) as server:
            try:
                phone(browser, fight(browser, server.stdout.readline().split()[1], picture), picture)
            finally:
                picture("last")
                server.terminate()
        print(f"{kind.__name__} {browser.version}: the fight and the phone work.")


if __name__ == "__main__":
    for each in Firefox, WebKit:
        try_in(each, Path(sys.argv[1]) if sys.argv[1:] else None)
