"""Feeds bloodied bad input, and reports whatever it does not refuse cleanly. The same seed gives the same cases.

    python tools/fuzz.py [--seed N] [--cases N] [TARGET ...]

It makes its own campaigns in a temporary folder, and its own server on 127.0.0.1.
"""

import argparse
import io
import json
import os
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from contextlib import closing, contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from random import Random

from fuzz_requests import ROSTERS
from fuzz_server import ServerTargets, audiences
from msgspec.structs import replace

import bloodied
from bloodied import Campaign, ExpectationFailed, Refused
from bloodied.cli.entry_output import print_entry
from bloodied.cli.table_output import print_table
from bloodied.conformance.faults import Fault
from bloodied.conformance.random_fighter import Fighter
from bloodied.conformance.random_player import Player
from bloodied.dice import Dice
from bloodied.errors import Broken, Damaged
from bloodied.language.completion import complete
from bloodied.table.verbs import TABLE_VERBS
from bloodied.web.links import GM, SHARED
from bloodied.web.rendering import page
from bloodied.web.screens import document
from bloodied.web.session import Session

SECONDS = 4
ODD = (
    *"\0\x1b\x07\x7f\x85\x9b\n\r\t\u202e\u2066\u2028\u200b\u200d\ufeff\ud800\udcff²٣①\uff11İß💀\u0301\"'\\,:=<>+-%#{}[]",
    *("", "\x1b[2J", '""', "{0}", "%s", "0", "-1", "1.5", "1e9", "nan", "1000000", "1000001", "-1000000", "9" * 19),
    *("9" * 31, "9" * 5000, "d0", "0d6", "201d6", "200d1000", "4d6kh0", "0r", "36501d", "all", "none", "1-1000", ".."),
)
RUNS = ("1", "a", "1-", "1+", "d", " ", "(", "a,", "1 ", "1d", "fire, ", '"', "[", "a.", ": rolled ")
VALUES = (None, True, 0, -1, 1.5, 7, 10**6, 10**18, 10**30, -(10**18), "", "x", [], [[]], {}, ["x"], {"x": 1})
TABLE_COMMANDS = (
    *("undo", "redo", "resume", "resume auto", "abandon", "days 2", "routine Ash", "remove Cedar", "Ash 3", "Ash +2"),
    *("template Imp hp=5", "add Imp count=2", "set Ash name=Oak note=hm", "condition Ash prone until=end:Birch"),
    *("condition Birch held for=2r", "roll Ash 3", "choose Ash yes", "option round-seconds=10", "system srd5"),
)
FIGHT_COMMANDS = (
    *("add Orc like=none hp=2d4 count=2 in=Crypt", "set Orc count=3 ac=12 in=Crypt", "remove Orc1 in=Crypt"),
    *("action Orc Axe 1d6+1 to-hit=4 times=2 in=Crypt", "counter all Rage 2 in=Crypt", "encounters", "fight rounds=2"),
    *("encounter start Crypt", "encounter join Crypt", "encounter forget Crypt", "encounter end clear", "remove dead"),
    *("marker Lair initiative=20 hidden", "action Lair Rocks 2d6 save=dex:12 half", "attack Lair party", "all 30"),
    *('action Imp "Fire Bolt" 1d10 chance=55% uses=2', "attack Ash Lair", "attack Birch Ash rolls=20,1", "use Lair Ki"),
    *("set all alias=Shape aim=merciless", "condition all Hexed shown", "initiative all roll", "roll Ash total=-3"),
    *("initiative Lair before=Ash", "attack Ash dead", "save Ash as=Hero", "set Lair player", "set all ac=", "next"),
)


class TooSlow(BaseException):
    pass


def _too_slow(*_):
    raise TooSlow


class Fuzzer(ServerTargets):
    """Each target yields cases: what to show if it goes wrong, and the call that tries it."""

    TARGETS = ("dice", "commands", "scripts", "rosters", "house_rules", "http", "sockets", "files")

    def __init__(self, seed, folder, seconds=SECONDS):
        self.random, self.folder, self.seconds = Random(seed), Path(folder), seconds
        self.finds, self.outcomes = {}, Counter()

    def run(self, target, count):
        with closing(getattr(self, target)()) as cases:
            for _, (shown, call) in zip(range(count), cases, strict=False):
                try:
                    with self.patience():
                        self.outcomes[target, "accepted" if self.accepts(call) else "refused"] += 1
                except (Exception, TooSlow) as error:
                    cause = error.__cause__ or error if isinstance(error, Broken) else error
                    frames = [each for each in traceback.extract_tb(cause.__traceback__) if "bloodied" in each.filename]
                    where = " < ".join(f"{Path(each.filename).name}:{each.lineno}" for each in frames[:-4:-1])
                    kind = str(cause)[:80] if isinstance(cause, Fault) else type(cause).__name__
                    self.outcomes[target, "finds"] += 1
                    if (find := f"{target}: {kind} at {where}") not in self.finds:
                        self.finds[find] = f"{cause!a:.200}\n  {shown!a:.400}"
                        print(f"{find}\n  {self.finds[find]}", flush=True)

    @contextmanager
    def patience(self):
        if not self.seconds:
            yield
            return
        signal.signal(signal.SIGPROF, _too_slow)
        signal.setitimer(signal.ITIMER_PROF, self.seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    @staticmethod
    def accepts(call):
        try:
            return call() is not False
        except (Refused, ExpectationFailed) as error:
            Fuzzer.judge(error)
            return False

    @staticmethod
    def judge(refusal):
        if isinstance(refusal, Broken):
            raise refusal
        if len(str(refusal).splitlines()) != 1:
            raise Fault("The refusal is not one line") from refusal

    def odd(self):
        random = self.random
        if random.random() < 0.1:
            return random.choice(RUNS) * random.choice((30, 1200, 4500)) + random.choice(("", "!", "x"))
        return random.choice(ODD)

    def mutated(self, text, chance=0.7):
        """Changes up to three things: a word, a number, or a few characters."""
        random = self.random
        for _ in range(random.choice((1, 1, 2, 3)) if random.random() < chance else 0):
            start = end = random.randint(0, len(text))
            how = random.randrange(5)
            if how < 2:
                within = str.isdigit if how and any(map(str.isdigit, text[start:])) else str.isalnum
                while end < len(text) and not within(text[end]):
                    start = end = end + 1
                while start and within(text[start - 1]):
                    start -= 1
                while end < len(text) and within(text[end]):
                    end += 1
            elif how == 2:
                end += random.randint(1, 8)
            new = random.choice(text.split() or [""]) if random.random() < 0.15 else self.odd()
            text = text[:start] + new + text[end:]
        return text

    def altered(self, data):
        """JSON data with one value changed or gone."""
        random = self.random
        if isinstance(data, dict | list) and data and random.random() < 0.95:
            data, key = data.copy(), random.choice(list(data) if isinstance(data, dict) else range(len(data)))
            if random.random() < 0.1:
                del data[key]
            else:
                data[key] = self.altered(data[key])
            return data
        if isinstance(data, str) and random.random() < 0.8:
            return self.mutated(data, 1)
        alike = [each for each in VALUES if type(each) is type(data)]
        return random.choice(alike if alike and random.random() < 0.7 else VALUES)

    def games(self):
        """A fresh campaign in each system in turn, with something to make its commands."""
        while True:
            for system in bloodied.system_ids():
                kind = self.random.choice((Player, Fighter))
                player = kind(system, self.random.randrange(10**6), small_dice=True)
                path = Path(tempfile.mkdtemp(dir=self.folder)) / "fuzz.bloodied"
                with Campaign.new(path, system, seed=1) as campaign:
                    with campaign.together():
                        for text in player.opening():
                            campaign.do(text)
                    yield campaign, player

    def played(self, player, table):
        if not (creatures := {id: each for id, each in table.creatures.items() if not each.is_marker}):
            return self.random.choice(FIGHT_COMMANDS)
        if isinstance(player, Fighter) and self.random.random() < 0.4:
            text = self.random.choice(FIGHT_COMMANDS)
            return text.replace("like=none", player.opening(2)[1].split(" ", 2)[2].replace("hp=", "note="))
        return player.command(replace(table, creatures=creatures))

    def command(self, campaign, player):
        random, table = self.random, campaign.table()
        asking, pick = [each for each in table.creatures.values() if each.open_question], random.random()
        if asking and pick < 0.3:
            return player.answer(asking[0])
        if not table.creatures or pick > 0.8:
            return random.choice((*TABLE_COMMANDS, f"{random.choice(list(TABLE_VERBS))} Ash 1"))
        text, entry = self.played(player, table), random.randint(1, campaign.version)
        return (
            random.choice((f"amend {entry} {text}", f"insert {entry} {text}", f"strike {entry}"))
            if pick > 0.65
            else text
        )

    @staticmethod
    def wholly_or_not(campaign, call):
        before = campaign.version, campaign.view(), campaign.table()
        accepted = Fuzzer.accepts(call)
        if not accepted and before != (campaign.version, campaign.view(), campaign.table()):
            raise Fault("A refusal changed the table")
        return accepted

    def dice(self):
        def read(text):
            dice = Dice.parse(text)
            if Dice.parse(str(dice)).sides != dice.sides or dice.total(dice.sides) < 0:
                raise Fault("The dice do not read back")

        while True:
            terms = self.random.choices(("7", "d8", "2D6", "4d6kh3", "2d20kl1", "d%"), k=self.random.randint(1, 4))
            text = self.mutated(self.random.choice("+-").join(terms))
            yield text, partial(read, text)

    def commands(self):
        def do(campaign, text):
            complete(campaign.table(), text[:500])
            str(campaign.do(text)).encode()

        for campaign, player in self.games():
            for _ in range(40):
                text = self.mutated(self.command(campaign, player), 0.6)
                yield (player.system.id, text), partial(self.wholly_or_not, campaign, partial(do, campaign, text))
            span = self.mutated(self.random.choice(("all", "fight", "days", "3")))
            yield span, lambda campaign=campaign, span=span: campaign.recap(span).markdown()
            yield "reading it all", partial(self.read_all, campaign)

    def script(self, campaign, player):
        random = self.random
        lines = [self.played(player, campaign.table()) for _ in range(3)]
        for _ in range(random.randint(0, 2)):
            at, opening = random.randint(0, 2), random.choice(("repeat 2", "if Ash hp>3", "while Ash hp<0 dead=yes"))
            otherwise = ["else", "next"] * (opening[:2] == "if" and random.random() < 0.5)
            opening += " or table foes-up=0" * bool(otherwise)
            lines[at : at + 1] = opening, lines[at], *otherwise, "end"
        lines += random.sample(("expect Ash hp<99", "refused heal Ash x", "spread-of Ash hp", "# a remark"), 2)
        opening = [f"system {player.system.id}", *(each.text for each in campaign.log())]
        if isinstance(player, Fighter):
            opening += "set all ac=10", "action all Claw d2+3 to-hit=4"
            lines += random.sample(("fight rounds=1", "spread-of table round", "chance-of dead hp<1"), 1)
        return "\n".join([*opening, self.mutated("\n".join([*lines, "chance-of Ash dead=yes"]))])

    def scripts(self):
        for campaign, player in self.games():
            for _ in range(4):
                text = self.script(campaign, player)
                shown = player.system.id, text.splitlines()[4:]
                yield shown, partial(bloodied.run_script, text, seed=1)
                yield shown, partial(bloodied.solve_script, text, budget=300, samples=3)
            hit, potion = self.mutated("2d6+4 slashing"), self.mutated("2d4+2", 1)
            yield hit, partial(campaign.blow, "Ash", hit)
            yield potion, partial(campaign.prospects, "Ash", potion=potion)

    def roster(self):
        random, text = self.random, self.random.choice(ROSTERS)
        if random.random() < 0.02:
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w") as archive:
                archive.writestr(zipfile.ZipInfo("xl/workbook.xml"), text)
            data = bytearray(packed.getvalue())
            data[random.randrange(4, len(data))] = random.randrange(256)
            return bytes(data)
        is_json = text[0] in "[{" and random.random() < 0.7
        text = json.dumps(self.altered(json.loads(text))) if is_json else self.mutated(text, 0.9)
        return text.encode(random.choice(("utf-8", "utf-16")), "surrogatepass") if random.random() < 0.3 else text

    def rosters(self):
        for campaign, _ in self.games():
            for _ in range(20):
                data, templates = self.roster(), self.random.random() < 0.3
                call = partial(campaign.import_roster, data, templates=templates)
                yield data, partial(self.wholly_or_not, campaign, call)
            yield "reading it all", partial(self.read_all, campaign)

    def rulings(self):
        blocks = [each.replace("\n# ", "\n") for each in bloodied.starter_house_rules().split("\n\n")[1:]]
        at = self.random.randrange(len(blocks))
        section = [each for each in blocks[:at] if each.startswith("[")][-1:]
        return self.mutated("\n".join(line for line in [*section, *blocks[at].splitlines()] if line[:2] != "##"))

    def house_rules(self):
        for campaign, player in self.games():
            for _ in range(20):
                text = self.rulings()
                yield text, partial(self.wholly_or_not, campaign, partial(campaign.apply_house_rules, text))
            text = self.played(player, campaign.table())
            yield text, partial(campaign.do, text)
            yield "writing them out", lambda campaign=campaign: bloodied.check_house_rules(campaign.house_rules())

    @staticmethod
    def read_all(campaign):
        with redirect_stdout(io.StringIO()) as printed:
            for read in (
                campaign.check,
                lambda: print_table(campaign.view()),
                lambda: list(map(print_entry, campaign.log())),
                lambda: campaign.recap("all").markdown(),
                lambda: campaign.player_view("Ash"),
                lambda: campaign.export("campaign"),
                campaign.party_sheet,
                campaign.export,
                campaign.house_rules,
            ):
                Fuzzer.accepts(read)
        if set(printed.getvalue()) & set("\0\x1b\x07\x9b\r\u202e"):
            raise Fault("A control character was printed")

    def files(self):
        def use(path, commands):
            with Campaign.open(path) as campaign:
                self.read_all(campaign)
                self.accepts(partial(draw_pages, campaign))
                refusals = [refusal(partial(campaign.do, text)) for text in commands]
                return not all(refusals) and not any(isinstance(each, Damaged) for each in refusals)

        def draw_pages(campaign):
            with campaign.explaining_damage(), campaign.unchanging():
                moment, query = Session(campaign).screens.moment(()), {"id": "1.1"}
                for viewer in GM, SHARED:
                    self.accepts(partial(document, moment, viewer))
                for _, (viewer, (template, draw, values), _) in audiences(campaign):
                    self.accepts(partial(draw_page, template, draw, values, moment, viewer, query))

        def draw_page(template, draw, values, *what):
            page(template, parts=draw(*what), **values(*what))

        def refusal(call):
            try:
                call()
            except Refused as error:
                self.judge(error)
                return error
            return None

        for campaign, player in self.games():
            for _ in range(20):
                with suppress(Refused):
                    campaign.do(self.command(campaign, player))
            original = campaign.backup(campaign.path.with_name("original"))
            for number in range(20):
                path = shutil.copy(original, original.with_name(f"altered-{number}"))
                with closing(sqlite3.connect(path)) as file, file:
                    table = self.random.choice(("entries", "versions", "versions"))
                    latest = "natural join slots" * (table == "versions")
                    rows = file.execute(f"select {table}.rowid, body from {table} {latest} where body is not null")
                    row, old = self.random.choice(rows.fetchall())
                    old = json.loads(old)
                    new = self.altered(old)
                    file.execute(f"update {table} set body = ? where rowid = ?", (json.dumps(new), row))
                commands = self.command(campaign, player), "next", "damage all 3", "pass 1m", "undo", "strike 4"
                commands += "attack Ash all", "turn all", "encounter start Crypt"
                yield (player.system.id, table, difference(old, new)), partial(use, path, commands)


def difference(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: difference(old[key], new.get(key)) for key in old if old[key] != new.get(key)}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [difference(*pair) for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    return new


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(Fuzzer.TARGETS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=1000, help="for each target")
    arguments = parser.parse_args()
    if strange := set(arguments.targets) - set(Fuzzer.TARGETS):
        parser.error(f"There is no target called {min(strange)}.")
    finds = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BLOODIED_TRACEBACK"] = "1"
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        for target in arguments.targets or Fuzzer.TARGETS:
            fuzzer, start = Fuzzer(arguments.seed, folder), time.process_time()
            fuzzer.run(target, arguments.cases)
            counts = ", ".join(f"{fuzzer.outcomes[target, each]} {each}" for each in ("accepted", "refused", "finds"))
            print(f"{target}: {counts}, in {time.process_time() - start:.0f} s", flush=True)
            finds += len(fuzzer.finds)
    sys.exit(bool(finds))


if __name__ == "__main__":
    main()
