"""The targets of tools/fuzz.py that are in the server: its routes, and what its sockets draw."""

import json
import logging
import re
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, reduce
from queue import Queue
from threading import Thread
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode

import httpx
from fuzz_requests import ENCOUNTER, ROSTERS, ROUTES, SOCKETS, Samples, require_every_route

from bloodied import Campaign, Refused
from bloodied.campaign import collection
from bloodied.conformance.faults import Fault
from bloodied.web import server
from bloodied.web.links import GM, SHARED, player_of
from bloodied.web.live import Parts
from bloodied.web.pages import creature, fight, frame, history, party, prepare, settings
from bloodied.web.pages.players import phone, tv
from bloodied.web.screens import Audience
from bloodied.web.session import Host, Session
from bloodied.web.solving import background_odds, live_odds

PYTHONS = re.compile(r"`\$|Expected `|JSON is malformed|codec can|[a-z]Error\b|recursion|object at 0x")


class ServerTargets:
    """A part of `Fuzzer`, whose games and alterations it uses."""

    def swollen(self, data):
        """JSON data with one list, or one piece of text, made very long, or one value nested very deep."""
        random = self.random
        if isinstance(data, dict | list) and data and random.random() < (0.95 if isinstance(data, dict) else 0.4):
            data, key = data.copy(), random.choice(list(data) if isinstance(data, dict) else range(len(data)))
            data[key] = self.swollen(data[key])
            return data
        if random.random() < 0.2:
            return reduce(lambda inner, _: [inner], range(random.choice((3, 400))), data)
        return data * (90_000 // len(json.dumps(data))) if isinstance(data, list | str) else data

    def samples(self, campaign, player, spare):
        id = self.random.choice([*campaign.table().creatures] or ["1.1"])
        return Samples(campaign, spare, id, self.command(campaign, player))

    def query(self, samples, path, chance=0.25):
        random = self.random
        query = dict(random.choice(samples.queries(path, random.randint(1, samples.campaign.version))))
        for name in query:
            is_repeated = random.random() < 0.03
            query[name] = f"{query[name]} " * 3000 if is_repeated else self.mutated(query[name], chance)[:1500]
        return {name: text[:12_000] for name, text in query.items() if random.random() < 0.95}

    def body(self, samples, path):
        random = self.random
        rules = self.rulings() if path == "/house-rules" else ""
        bodies = samples.bodies(random.randint(1, samples.campaign.version), random.choice(ROSTERS), rules)
        require_every_route(bodies)
        change = random.choice((self.altered,) * 6 + (self.swollen,) * 2 + (dict,) * 2)
        return self.mutated(json.dumps(change(random.choice(bodies[path]))), 0.05).encode(errors="surrogatepass")

    def http(self):
        def send(campaign, client, host, errors, method, viewer, path, body):
            def request(method, path, viewer, body):
                key = host.session.links.key(viewer) if viewer else "none"
                return client.request(method, path, content=body, headers={"authorization": f"Bearer {key}"})

            session, before = host.session, campaign.version
            response = request(method, path, viewer, body)
            if response.status_code == 500:
                raise errors.get(timeout=60)
            if response.is_error and (campaign.version != before or host.session is not session):
                raise Fault("A refusal changed the table")
            if host.session is not session:
                request("POST", "/campaigns/open", GM, json.dumps({"campaign": collection.id_of(campaign.path)}))
            if response.is_error and len(response.json()["error"].splitlines()) != 1:
                raise Fault(f"The refusal from {path.partition('?')[0]} is not one line")
            if response.is_error and not path.startswith("/api/") and PYTHONS.search(response.json()["error"]):
                raise Fault(f"The refusal from {path.partition('?')[0]} is in Python's words")
            return response.is_success

        random = self.random
        routes = [*ROUTES, *[("POST", "/api/commands"), ("POST", "/forms"), ("GET", "/static/")] * 3]
        for campaign, player in self.games():
            self.prepare(campaign, player)
            first = player_of(campaign, campaign.view().creatures[0])
            with collection.new("Spare", player.system) as spare:
                spare_path = spare.path
            with served(campaign.path) as (client, host, errors):
                for method, path in random.sample(routes, len(routes)) * 2:
                    samples = self.samples(campaign, player, spare_path)
                    usual = first if path.startswith("/own") else GM
                    viewer, body = random.choice((usual,) * 12 + (GM, first, first, SHARED, None)), b""
                    if method == "GET":
                        query = urlencode(self.query(samples, path), errors="surrogatepass")[:60_000]
                        path += urlencode({"": self.odd()[:500]}, errors="surrogatepass")[1:] * (path == "/static/")
                        path += f"?{query}"
                    else:
                        body = self.body(samples, path)
                    case = viewer, path, body
                    yield case, partial(send, campaign, client, host, errors, method, *case)

    @staticmethod
    def prepare(campaign, player):
        """Gives the pages a player, a template and an encounter to show."""
        sheet = player.opening(2)[1].split(" ", 2)[2]
        for text in "set Ash player", f"template Imp {sheet}", f"add Orc like=Imp count=2 in={ENCOUNTER}":
            with suppress(Refused):
                campaign.do(text)

    def sockets(self):
        """Whatever one page's socket asks for, the screen beside it is drawn as usual."""

        def draw(screens, audience):
            drawn = screens.draw({audience, Audience(SHARED, tv.PAGE)}, None)[1]
            if not isinstance(drawn[Audience(SHARED, tv.PAGE)], Parts):
                raise Fault("One screen stopped another")
            if '"code":"fault"' in str(drawn[audience]):
                raise Fault(drawn[audience].partition("(")[2])
            return isinstance(drawn[audience], Parts)

        for campaign, player in self.games():
            self.prepare(campaign, player)
            screens = Session(campaign).screens
            for path, audience in audiences(campaign) * 4:
                query = self.query(self.samples(campaign, player, campaign.path), path, 0.8)
                query = parse_qsl(urlencode(query, errors="surrogatepass"), keep_blank_values=True)
                yield (path, query), partial(draw, screens, audience._replace(query=tuple(query)))


def audiences(campaign):
    """Every page that has a socket, with its path."""
    gms = {"/": fight, "/prepare": prepare, "/party": party, "/creature": creature, "/history": history}
    found = [(path, Audience(GM, frame.around(each.PAGE))) for path, each in (gms | {"/settings": settings}).items()]
    if missing := set(SOCKETS) - {"/api/updates", *dict(found)}:
        raise LookupError(f"tools/fuzz_server.py does not draw {sorted(missing)}")
    phones = [("/", Audience(player_of(campaign, card), phone.PAGE)) for card in campaign.view().creatures[:1]]
    return [*found, *phones, ("/", Audience(SHARED, tv.PAGE))]


@contextmanager
def served(path):
    """A client, the host, and a queue of the exceptions behind any 500s. Solves are not started."""

    async def not_solved(*_):
        raise Refused("The scripts target covers the solver.")

    errors = Queue()

    def caught(record):
        if record.exc_info:
            errors.put(record.exc_info[1])

    with ExitStack() as stack:
        stack.enter_context(patch.object(live_odds.LiveOdds, "catch_up", lambda self: None))
        stack.enter_context(patch.object(background_odds, "elsewhere", not_solved))
        listener = stack.enter_context(server.listen(0, lan=False))
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        host = Host(Campaign.open(path), False, [address], lambda host: None)
        stack.callback(lambda: host.session.is_open and host.session.campaign.close())
        running = server.Server(server.configuration(host))
        stack.enter_context(patch.object(logging.getLogger("uvicorn.error"), "filters", [caught]))
        thread = Thread(target=running.run, args=[[listener]], daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, running, "should_exit", True)
        # A 500 closes its connection, so none is used twice.
        how = {"timeout": 60, "trust_env": False, "verify": False, "headers": {"connection": "close"}}
        yield stack.enter_context(httpx.Client(base_url=f"http://{address}", **how)), host, errors
