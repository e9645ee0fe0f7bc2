"""Who the studio answers, and which files it will touch."""

import mimetypes
import os
import shutil
import sys
from pathlib import Path

import pytest

from cardlang.diagnostics import InputError
from cardlang.sources.folders import BUNDLED
from cardlang.sources.limits import MOST_BYTES
from cardlang.studio import server
from cardlang.studio.guards import TOKEN
from cardlang.studio.web import GAME

CHANGES = [route.path for page in server._PAGES for route in page.routes if "POST" in route.methods]


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and ".cardlang" not in path.parts}


def test_it_listens_on_loopback_alone(studio):
    assert studio.server.listener.getsockname()[0] == "127.0.0.1"


def test_another_host_is_refused(studio):
    port = studio.server.port
    assert [studio.get("/", Host=f"{name}:{port}").status for name in ("127.0.0.1", "localhost")] == [200, 200]
    for host in (f"other.example:{port}", f"localhost.other.example:{port}", "127.0.0.1", ""):
        assert {studio.get(path, Host=host).status for path in ("/", "/static/studio.js", "/face?card=Pear")} == {403}


def test_another_origin_is_refused_even_with_the_token(studio):
    edit, before = studio.edit("/edit?card=Pear", Worth="9"), everything()
    for origin in ("https://other.example", "null", "http://127.0.0.1", studio.origin + "0"):
        assert studio.post("/edit/save", edit, Origin=origin).status == studio.get("/", Origin=origin).status == 403
    assert studio.get("/face?card=Pear", **{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}).status == 403
    assert everything() == before
    assert studio.post("/edit/save", edit, Origin=studio.origin).status == 200


def test_every_request_needs_the_token_and_no_page_gives_it_away(studio):
    assert "/edit/save" in CHANGES
    for path in CHANGES:
        assert studio.call("POST", path, "{}").status == studio.post(path, **{TOKEN: "é"}).status == 403
    pages = [route.path for page in server._PAGES for route in page.routes if "GET" in route.methods]
    for path in (*pages, "/static/studio.js", "/face?card=Pear", "/?token=", "/?token=%C3%A9", "/?ticket="):
        reply = studio.call("GET", path)
        assert (path, reply.status, "Orchard" in reply.text, reply.headers["Set-Cookie"]) == (path, 403, False, None)
    assert not any(studio.server.token in studio.get(path).text for path in ("/", "/edit?card=Pear", "/play"))


def test_the_link_earns_a_cookie_that_can_look_but_not_change(studio):
    cookie = studio.call("GET", f"/?token={studio.server.token}").headers["Set-Cookie"]
    assert ("HttpOnly" in cookie, "SameSite=Strict" in cookie, studio.server.token in cookie) == (True, True, False)
    sent = {"Cookie": cookie.partition(";")[0]}
    assert (studio.call("GET", "/", None, sent).status, studio.call("POST", "/edit/save", "{}", sent).status) == (
        200,
        403,
    )


def test_the_link_that_a_browser_is_started_with_is_good_once(studio):
    path = studio.server.address_for_one_visit.removeprefix(studio.origin)
    first, second = studio.call("GET", path), studio.call("GET", path)
    assert (first.headers["Location"], second.status) == (f"/?token={studio.server.token}", 403)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems keep it elsewhere.")
def test_the_token_outlasts_a_restart_where_no_other_account_can_read_it(studio, serve):
    assert serve().server.token == studio.server.token
    assert Path(os.environ["XDG_STATE_HOME"], "cardlang/studio").stat().st_mode & 0o077 == 0


def test_scripts_have_their_type_whatever_the_system_says(serve):
    for ending in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", ending)
    studio = serve()
    types = [
        studio.get(f"/static/{name}").headers.get_content_type() for name in ("studio.js", "studio.css", "icon.svg")
    ]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]


def test_an_upload_over_the_limit_is_refused_before_it_is_read(serve):
    studio = serve()
    reply = studio.post("/start/drop?name=a.csv", b"", **{"Content-Length": str(MOST_BYTES + 1)})
    assert (reply.status, reply.json["message"]) == (413, "This is over the limit of 20 MB.")
    assert studio.post("/start/drop?name=a.csv", b"0\r\n\r\n", **{"Transfer-Encoding": "chunked"}).status == 411


def test_only_the_games_own_files_are_read_or_written(studio, write):
    outside = Path(write("private.cards", "Card: Diary\n")).resolve()
    write("orchard/notes.md", "Card: Diary\n")
    before = everything()
    for name in ("../private.cards", str(outside), "..\\private.cards", "notes.md", "a/b.cards", ".x.cards", "a.py"):
        reply = studio.get(f"/edit?file={name}")
        assert reply.status == 400
        assert "Diary" not in reply.text
        form = {"kind": "", "name": name, "entries": [["File", "Card: Written"]]}
        assert "not a file of this game" in studio.post("/edit/save", {"address": {"file": name}, "form": form}).text
        box = {"file": name, "was": "", "form": {"kind": "Box", "name": "A"}}
        assert "not a file of this game" in studio.post("/layout/save", {"boxes": [box], "versions": {}}).text
    assert everything() == before


def test_a_link_out_of_the_folder_is_not_followed(studio, serve, write):
    Path("orchard/linked.cards").symlink_to(Path(write("private.cards", "Card: Diary\n")).resolve())
    for path in ("/", "/problems", "/edit?file=linked.cards"):
        assert "Diary" not in studio.get(path).text
    assert "is a link to a file outside this game" in studio.get("/").text
    with pytest.raises(InputError, match="is a link"):
        serve("orchard")


def test_a_studio_for_one_game_opens_no_other(studio):
    shutil.copytree("orchard", "other")
    for path in ("/start/browse", "/start/open", "/start/copy", "/start/drop?name=a.csv"):
        assert "started for one game" in studio.post(path, {"name": "other"}).json["message"]


def test_a_page_of_an_earlier_game_cannot_write_into_the_next(serve, orchard):
    studio = serve()
    shutil.copytree(orchard, "other")
    studio.post("/start/open", {"name": orchard})
    edit, key = studio.edit("/edit?card=Pear", Worth="9"), studio.studio.workshop.key
    studio.post("/start/open", {"name": "other"})
    before = everything()
    assert "no longer open" in studio.post("/edit/save", edit, **{GAME: key}).json["message"]
    assert everything() == before


def test_a_bundled_game_is_changed_only_in_a_copy(serve):
    studio, before = serve("shedding"), {path: path.read_bytes() for path in (BUNDLED / "shedding").glob("*.*")}
    edit = studio.edit("/edit?file=game.rules&kind=Game&id=Shedding", About="Mine now.")
    assert "bundled game is not changed" in studio.post("/edit/save", edit).json["message"]
    assert studio.post("/start/copy").status == studio.post("/edit/save", edit).status == 200
    assert "About: Mine now." in Path("my-shedding/game.rules").read_text()
    assert {path: path.read_bytes() for path in (BUNDLED / "shedding").glob("*.*")} == before


def test_nonsense_gets_a_plain_refusal(studio):
    for path in CHANGES:
        for body in (b"{", b"[1]", b'{"moves": "x", "address": 3}'):
            assert studio.post(path, body).status in ((404,) if "{table}" in path else (200, 400)), path
    assert studio.get("/?page=x").status == studio.get("/edit?card=Nobody").status == 400
