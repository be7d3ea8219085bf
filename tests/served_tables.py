"""A client for a table that a test has started."""

import json
import re
import shutil
from contextlib import ExitStack, contextmanager
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import httpx
from websockets.sync.client import connect

from bloodied import Campaign, Refused
from bloodied.web import server
from bloodied.web.session import Host
from bloodied.web.solving.live_odds import Answer, LiveOdds

PATIENCE = 60
# The first draws no windows or tabs of its own, which takes a third off the time of these tests.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def chromium(playwright):
    return playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, BROWSERS)), None))


def key_in(link):
    return parse_qs(urlsplit(link).query)["key"][0]


def without_odds(monkeypatch):
    """Odds that nobody has asked for are slow to work out, and most tests never look at them."""
    monkeypatch.setattr(LiveOdds, "catch_up", lambda self: None)


def with_odds_at_once(monkeypatch):
    """A page works out its first odds as it is drawn, in this process."""

    def answer_to(self, question):
        try:
            return Answer(question.passes[0](), passes=1, is_final=True)
        except Refused as error:
            return Answer(None, error.cause, 1, is_final=True)

    monkeypatch.setattr(LiveOdds, "answer_to", answer_to)


@contextmanager
def in_a_thread(campaign, port=0):
    """Serves a campaign, or with None the first page. A thread starts far sooner than the program. Gives the `Host`."""
    with server.listen(port, lan=False) as listener:
        host = Host(campaign, False, [f"127.0.0.1:{listener.getsockname()[1]}"], lambda host: None)
        running = server.Server(server.configuration(host))
        thread = Thread(target=running.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield host
        finally:
            running.should_exit = True
            thread.join()
            if host.session.is_open:
                host.session.campaign.close()


class Served(ExitStack):
    """`gm` and `shared` are keys. A request is the GM's unless it gives another key, or None for no key."""

    def __init__(self, gm_link, shared_link, path=None):
        super().__init__()
        self.address, self.gm, self.shared = urlsplit(gm_link).netloc, key_in(gm_link), key_in(shared_link)
        self.path, self.port = path, urlsplit(gm_link).port
        self.client = httpx.Client(base_url=f"http://{self.address}", timeout=PATIENCE, trust_env=False, verify=False)
        self.enter_context(self.client)

    def request(self, method, path, key="gm", headers=None, **more):
        bearer = {"Authorization": f"Bearer {self.gm if key == 'gm' else key}"} if key else {}
        return self.client.request(method, path, headers=bearer | (headers or {}), **more)

    def get(self, path, key="gm", **more):
        return self.request("GET", path, key, **more)

    def post(self, path, key="gm", **body):
        return self.request("POST", path, key, json=body)

    def send(self, text, key="gm", **more):
        return self.post("/api/commands", key, text=text, **more)

    def do(self, text, key="gm", **more):
        response = self.send(text, key, **more)
        assert response.status_code == 200, (text, response.text)
        return response.json()

    def facts(self, name, key="gm"):
        return next(each for each in self.get("/api/table", key).json()["creatures"] if each["name"] == name)["facts"]

    def id_of(self, name):
        with Campaign.open(self.path) as campaign:
            return campaign[name].id

    def player(self, name):
        """That character's key."""
        return self.post("/api/keys", name=name).json()["key"]

    def socket(self, key="gm", path="/api/updates", **more):
        query = f"?key={self.gm if key == 'gm' else key}" if key else ""
        return self.enter_context(connect(f"ws://{self.address}{path}{query}", proxy=None, close_timeout=0.1, **more))

    def handshake(self, path, host=None):
        """The bytes that open a socket as the GM."""
        return (
            f"GET {path}?key={self.gm} HTTP/1.1\r\nHost: {host or self.address}\r\nConnection: Upgrade\r\n"
            f"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
        ).encode()

    def assets(self, *pages):
        """Fetches all that the pages refer to, and all that that does. Returns the paths."""
        found, texts = set(), list(pages)
        while texts:
            text = texts.pop()
            paths = re.findall(r"""["'(](/static/[^"')]+)""", text)
            paths += [f"/static/{name}" for name in re.findall(r'(?:import|from) "\./([^"]+)"', text)]
            for path in set(paths) - found:
                response = self.get(path, None)
                assert response.status_code == 200 and response.content, path
                found.add(path)
                texts.append(response.text)
        return found


def update(socket):
    """The next frame that is not a heartbeat."""
    while (frame := socket.recv(PATIENCE)) == "{}":
        pass
    return json.loads(frame)
