"""A plain client for the screens at a table: the studio's own, and a guest's."""

import html
import json
import re
from urllib.parse import urlsplit

from cardlang.compile.loading import Edition
from cardlang.playtest.saves import Setup
from cardlang.studio.guards import TOKEN
from tests.games.bundled import CARDS, design_of
from tests.studio.serving import call

FRIEND = "by link"


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Screen:
    def __init__(self, port, path, headers=None):
        self.port, self.path, self.headers, self.view = port, path, headers or {}, {"mark": ""}

    def get(self, name=""):
        return call(self.port, "GET", self.path + name, None, self.headers)

    def post(self, name, **body):
        return call(self.port, "POST", self.path + name, json.dumps(body), self.headers)

    def look(self):
        self.view = self.post("view").json
        return self

    def wait(self):
        """For the next view in which the bots have done."""
        while True:
            self.view = self.post("view", seen=self.view["mark"]).json or self.view
            if "parts" in self.view and "The bots are playing" not in self.part("dock"):
                return self

    def part(self, name):
        return self.view["parts"][name]

    @property
    def whole(self):
        return "".join(self.view["parts"].values())

    @property
    def choices(self):
        found = re.findall(r'data-choice="(\d+)"[^>]*>([^<]*)', self.part("dock"))
        return {html.unescape(label).strip(): int(number) for number, label in found}

    @property
    def is_over(self):
        return "asking over" in self.part("dock")

    @property
    def lines(self):
        found = re.findall(r'data-turn="(\d+)" data-line="(\d+)"[^>]*>(.*?)</button>', self.part("log"), re.S)
        return [({"turn": int(turn), "line": int(line)}, text_of(words)) for turn, line, words in found]

    def choose(self, label):
        assert self.post("move", asked=self.view["asked"], choice=self.choices[label]).json == {"taken": True}
        return self.wait()

    def play(self, chance, moves=10_000):
        for _ in range(moves):
            if not self.is_over:
                self.choose(chance.choice(list(self.choices)))
        return self


class Dealt:
    """A game at a studio's table. `guests` are by their seats."""

    def __init__(self, studio, *seats, seed=1, table=None, **more):
        self.studio = studio
        self.id = table or studio.post("/play/start", {"seats": seats, "seed": str(seed), **more}).json["table"]
        self.host = Screen(studio.server.port, f"/table/{self.id}/", {TOKEN: studio.server.token}).wait()
        self.guests = self.share("start") if FRIEND in seats else {}

    def ask(self, route, **more):
        return self.studio.post(f"/table/{route}", {"table": self.id, **more}).json

    def share(self, action, **more):
        found = re.findall(r'<code data-seat="(\d+)">(.*?)<', self.ask("share", action=action, **more)["html"])
        return {int(seat): Screen(urlsplit(link).port, urlsplit(link).path) for seat, link in found}

    @property
    def table(self):
        return self.studio.studio.tables.live(self.id)

    def settle(self):
        """Waits until every screen has been drawn."""
        self.table.call(int).result()


def seated(studio, game):
    """The studio's screen at a bundled game against random bots. The game is compiled once for all the tests."""
    design = design_of(game)
    seats = ("human", *["random"] * (len(design.words().players) - 1))
    table = studio.studio.tables.deal(CARDS / game, design, Setup(game, design.title, Edition(), seats, True, 1))
    return Dealt(studio, table=table.record.id).host
