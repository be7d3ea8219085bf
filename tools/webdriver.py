"""Just enough of WebDriver to click, type and look: BiDi for Firefox, and the classic protocol for WebKit."""

import json
import re
import shutil
import socket
import subprocess
import tempfile
import time
from base64 import b64decode
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import httpx
from websockets.sync.client import connect

PATIENCE = 30
ENTER = "\ue007"
CENTRE = """([selector, text]) => {
  const found = [...document.querySelectorAll(selector)].find((it) => it.offsetParent && it.textContent.includes(text));
  found?.scrollIntoView({ block: "nearest" });
  const box = found?.getBoundingClientRect();
  const at = box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  return at && found.contains(document.elementFromPoint(...at)) ? at : null;
}"""


class Browser(ExitStack):
    """A subclass gives `go`, `resize`, `evaluate`, `act` and `screenshot`."""

    def start(self, call, **how):
        process = self.enter_context(subprocess.Popen(call, stdout=subprocess.DEVNULL, **how))
        self.callback(process.terminate)
        return process

    def until(self, function, *arguments):
        """The first value of a JavaScript function that is not false."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(LookupError):  # The page is being replaced.
                if value := self.evaluate(f"JSON.stringify(({function})({json.dumps(arguments)}) ?? null)"):
                    return value
            time.sleep(0.1)
        raise AssertionError(f"Never true: {arguments}")

    def find(self, selector, text=""):
        """Waits until it can be clicked, and gives its centre."""
        return self.until(CENTRE, selector, text)

    def _press_along(self, *points):
        first, *others = ({"type": "pointerMove", "x": x, "y": y} for x, y in points)
        steps = [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}]
        self.act([{"type": "pointer", "id": "mouse", "actions": steps}])

    def click(self, selector, text=""):
        self._press_along(self.find(selector, text))

    def drag(self, selector, onto):
        self._press_along(self.find(selector), self.find(onto))

    def type(self, text):
        steps = [{"type": edge, "value": key} for key in text for edge in ("keyDown", "keyUp")]
        self.act([{"type": "key", "id": "keys", "actions": steps}])

    def save(self, path):
        path.write_bytes(b64decode(self.screenshot()))


class Firefox(Browser):
    def __init__(self):
        super().__init__()
        profile = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        program = shutil.which("firefox-esr") or "firefox"
        call = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        said = self.start(call, stderr=subprocess.PIPE, text=True).stderr
        address = next(found[0] for line in said if (found := re.search(r"ws://\S+", line)))
        self.socket = self.enter_context(connect(f"{address}/session", proxy=None, max_size=None))
        self.ids = count(1)
        self.version = self.call("session.new", capabilities={})["capabilities"]["browserVersion"]
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": (id := next(self.ids)), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE))).get("id") != id:
            pass
        return reply["result"]

    def go(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height})

    def evaluate(self, expression):
        reply = self.call(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=False
        )
        return json.loads(reply["result"]["value"])

    def act(self, actions):
        self.call("input.performActions", context=self.context, actions=actions)

    def screenshot(self):
        return self.call("browsingContext.captureScreenshot", context=self.context)["data"]


class WebKit(Browser):
    """It has no headless mode, so it needs a screen, or `xvfb-run`."""

    def __init__(self):
        super().__init__()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.start(["WebKitWebDriver", f"--port={port}"], stderr=subprocess.DEVNULL)
        retrying = httpx.HTTPTransport(retries=6)
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=retrying, timeout=60, trust_env=False)
        self.enter_context(self.http)
        options = {"binary": str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))), "args": ["--automation"]}
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}}
        made = self.http.post("/session", json=wanted).json()["value"]
        self.session, self.version = f"/session/{made['sessionId']}", made["capabilities"]["browserVersion"]
        self.callback(self.http.delete, self.session)

    def call(self, path, **body):
        if (reply := self.http.post(f"{self.session}/{path}", json=body)).is_error:
            raise LookupError(reply.text)
        return reply.json()["value"]

    def go(self, url):
        self.call("url", url=url)

    def resize(self, width, height):
        self.call("window/rect", width=width, height=height + 40)  # Its toolbar counts.

    def evaluate(self, expression):
        return json.loads(self.call("execute/sync", script=f"return {expression}", args=[]))

    def act(self, actions):
        self.call("actions", actions=actions)

    def screenshot(self):
        return self.http.get(f"{self.session}/screenshot").json()["value"]
