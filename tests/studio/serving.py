"""A real studio on a port of its own, and a plain client for it."""

import html
import json
import os
import re
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from cardlang.compile.loading import Edition
from cardlang.studio.guards import LOOPBACK, TOKEN
from cardlang.studio.server import Server
from cardlang.studio.table import sharing
from cardlang.studio.web import Studio


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def call(port, method, path, body=None, headers=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


class Served:
    def __init__(self, game=None, port=0, edition=None):
        self.studio = Studio(Path.cwd(), edition or Edition(), fixed=game is not None)
        if game:
            self.studio.open(str(game))
        self.server = Server(self.studio, port)
        self.origin = f"http://127.0.0.1:{self.server.port}"
        self._thread = threading.Thread(target=self.server.run, daemon=True)
        self._thread.start()

    def close(self):
        self.server.stop()
        self._thread.join()

    def call(self, method, path, body=None, headers=None):
        return call(self.server.port, method, path, body, headers)

    def get(self, path, **headers):
        reply = self.call("GET", path, None, {TOKEN: self.server.token} | headers)
        return self.get(reply.headers["Location"]) if reply.status == 307 else reply

    def post(self, path, body=None, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body or {})
        return self.call("POST", path, data, {TOKEN: self.server.token} | headers)

    def data(self, path):
        """What a page hands to its script."""
        return json.loads(re.search(r'id="data">(.*?)</script>', self.get(path).text, re.S)[1])

    def edit(self, path, name=None, **values):
        """What the editor at this address would send, once these values have been typed."""
        data = self.data(path)
        entries = [[key, values.pop(key, value)] for key, value in data["form"]["entries"]]
        form = data["form"] | {"entries": entries + list(values.items()), "name": name or data["form"]["name"]}
        return {"address": data["address"], "version": data["version"], "form": form}

    def finished(self, path, body=None):
        job = self.post(path, body).json
        while (now := self.post("/job", job).json)["state"] == "running":
            time.sleep(0.02)
        return now

    def download(self, result):
        return self.get(html.unescape(re.search(r'href="(/job/file[^"]+)"', result["html"])[1])).body


@contextmanager
def private_studio(game):
    """For a script: it keeps nothing afterwards, and shares with this computer alone."""
    with (
        TemporaryDirectory() as state,
        patch.dict(os.environ, XDG_STATE_HOME=state, CARDLANG_TRACEBACK="1"),
        patch.multiple(sharing, EVERY_NETWORK=LOOPBACK, USUAL_PORT=0, local_addresses=lambda: [LOOPBACK]),
        closing(Served(game)) as served,
    ):
        yield served
