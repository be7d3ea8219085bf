"""A real server on loopback, and a real browser. With no browser these fail: they never skip."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from served_tables import chromium, in_a_thread, without_odds

from bloodied import Campaign
from bloodied.web.links import GM, player_of

DEVICES = {"laptop": (1366, 768), "tablet": (820, 1180), "phone": (390, 844), "tv": (1920, 1080)}
PATIENCE = 30_000
pytest.register_assert_rewrite("looks")
expect.set_options(timeout=PATIENCE)


# Not for the whole run: while Playwright is open, its event loop would break any other test's `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield chromium(driver)


@pytest.fixture
def visit(browser):
    """Opens a link on a device of its own. An error in any such page fails the test."""
    contexts, errors = [], []

    def logged(message):
        # A refusal and a lost connection are the page's to explain.
        expected = "status of 400", "status of 401", "status of 503", "net::ERR_", "WebSocket connection"
        if message.type == "error" and not any(text in message.text for text in expected):
            errors.append(f"{message.text} {message.location['url']}")

    def visit(link, device="laptop"):
        size, touch = dict(zip(("width", "height"), DEVICES[device], strict=True)), device in ("tablet", "phone")
        contexts.append(browser.new_context(viewport=size, has_touch=touch, is_mobile=touch))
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


class Served(ExitStack):
    """A table that is served from a thread. `campaign` is the same file, opened as a terminal would."""

    def __init__(self, campaign, visit):
        super().__init__()
        self.campaign, self.visit, self.port = campaign, visit, 0

    def start(self):
        self.host = self.enter_context(in_a_thread(self.campaign and Campaign.open(self.campaign.path), self.port))
        self.port = urlsplit(self.host.link(GM)).port

    def stop(self):
        self.close()

    def _live(self, link, device):
        page = self.visit(link, device)
        if self.host.session.is_open:
            page.wait_for_selector("html[data-live]")
        return page

    def gm(self, page="", device="laptop"):
        """`page` is an address such as `history?who=1.1`."""
        path, _, query = page.partition("?")
        return self._live(self.host.link(GM).replace("/?", f"/{path}?{query}&"), device)

    def phone(self, name):
        campaign = self.host.session.campaign
        return self._live(self.host.link(player_of(campaign, campaign[name])), "phone")

    def tv(self):
        return self._live(self.host.shared_link, "tv")

    def hp(self, name):
        return self.campaign[name]["hp"]

    @property
    def last(self):
        """The latest entry, as it would have been typed."""
        return self.campaign.log(1)[0].text


@pytest.fixture
def serve(visit, tmp_path_factory, monkeypatch):
    """`serve(system, *commands)` is that system's sample fight after the commands, and `serve(None)` the first page.

    With `sample=False` the table starts empty. Odds that nobody has asked for are worked out only with `odds=True`.
    """
    with ExitStack() as stack:

        def serve(system="srd5", *commands, sample=True, odds=False):
            if not odds:
                without_odds(monkeypatch)
            path = tmp_path_factory.mktemp("table") / "table.bloodied"
            campaign = system and stack.enter_context(Campaign.new(path, system, seed=3))
            if campaign:
                with campaign.together():
                    if sample:
                        campaign.add_sample()
                    for command in commands:
                        campaign.do(command)
            served = stack.enter_context(Served(campaign, visit))
            served.start()
            return served

        yield serve
