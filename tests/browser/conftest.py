"""A real server on loopback, and a real browser. With no browser these fail: they never skip."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from bloodied import Campaign

BLOODIED = shutil.which("bloodied", path=Path(sys.executable).parent)
# The first draws no windows or tabs of its own, which takes a third off the time of these tests.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)


# Not for the whole run: while Playwright is open, its event loop would break any other test's `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=next(filter(None, map(shutil.which, BROWSERS)), None))


@pytest.fixture
def visit(browser):
    """Opens a link on a device of its own. An error in any such page fails the test."""
    contexts, errors = [], []

    def logged(message):
        # A refusal and a lost connection are the page's to explain.
        if message.type == "error" and not any(
            text in message.text for text in ("status of 400", "net::ERR_", "WebSocket connection")
        ):
            errors.append(f"{message.text} {message.location['url']}")

    def visit(link, phone=False):
        size = {"width": 390, "height": 800} if phone else {"width": 1280, "height": 720}
        contexts.append(browser.new_context(viewport=size, has_touch=phone))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", logged)
        page.goto(link)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors


class Served:
    """`bloodied serve` in its own process. `campaign` is the same file, opened as a terminal would."""

    def __init__(self, campaign, visit, folder):
        self.campaign, self.visit, self.folder, self.port = campaign, visit, folder, 0

    def start(self):
        file = [self.campaign.path] if self.campaign else []
        call = [BLOODIED, "serve", *file, "--port", str(self.port), "--no-browser"]
        self.process = subprocess.Popen(call, stdout=subprocess.PIPE, text=True, cwd=self.folder)
        self.link = self._announced()
        self.shared_link = self._announced() if file else None
        self.port = urlsplit(self.link).port

    def _announced(self):
        return next(word for line in self.process.stdout for word in line.split() if word.startswith("http://"))

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def gm(self, phone=False):
        return self.visit(self.link, phone)

    def phone(self, gm, name):
        """By the link that the GM's page offers for that character."""
        link = gm.evaluate(
            """async (name) => {
              const html = await (await import("/static/server.js")).request("/links");
              const all = new DOMParser().parseFromString(html, "text/html").querySelectorAll(".link");
              const own = [...all].find((each) => each.querySelector("summary").textContent === name);
              return own.querySelector("a").href;
            }""",
            name,
        )
        return self.visit(link, phone=True)

    def card(self, name):
        return next(card for card in self.campaign.view().creatures if card.name == name)

    def hp(self, name):
        return self.card(name).view.meters[0].value


@pytest.fixture
def serve(visit, tmp_path):
    """`serve(system, *commands)` is that system's sample fight after the commands, and `serve(None)` the first page."""
    started = []

    def serve(system="mortal-wounds", *commands):
        campaign = system and Campaign.new(tmp_path / f"table{len(started)}.bloodied", system, seed=3)
        if campaign:
            campaign.add_sample()
            for command in commands:
                campaign.do(command)
        started.append(Served(campaign, visit, tmp_path))
        started[-1].start()
        return started[-1]

    yield serve
    for each in started:
        each.stop()
        if each.campaign:
            each.campaign.close()
