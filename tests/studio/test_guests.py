"""What a friend with a link gets, and what nobody else does."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cardlang.studio import server
from cardlang.studio.guards import TOKEN
from cardlang.studio.table.moments import MOST_IN_A_NAME, MOST_IN_A_NOTE
from cardlang.studio.table.seat_routes import RATES
from cardlang.studio.table.sharing import MOST_SENT
from tests.studio.lanterns import held, shown, write_lanterns
from tests.studio.seats import FRIEND, Dealt, Screen
from tests.studio.serving import call
from tests.studio.swapping import compare


@pytest.fixture
def studio(serve, write):
    return serve(write_lanterns(write))


@pytest.fixture
def dealt(studio):
    return Dealt(studio, FRIEND, FRIEND, "human")


def test_sharing_is_off_until_it_is_asked_for(studio):
    dealt = Dealt(studio, "human", "human", "random")
    assert (studio.studio.sharing.port, studio.studio.sharing._running) == (0, None)
    ((seat, guest),) = dealt.share("start").items()
    assert (seat, shown(guest.look())) == (2, held(dealt, 2))
    assert shown(dealt.host.look()) == set()  # either of the two may have pressed the button
    assert "data:image/svg+xml" in dealt.ask("share", action="start")["html"]
    dealt.share("stop")
    with pytest.raises(ConnectionRefusedError):
        guest.get()


def test_each_guest_route_refuses_a_wrong_link_and_a_withdrawn_one(studio, dealt):
    guest = dealt.guests[1].look()
    card = min(held(dealt, 1))
    body = {"asked": 0, "text": "", "card": card, "moment": guest.lines[0][0]}
    names = [
        route.path.removeprefix("/seat/{link}/").replace("{name:path}", "studio.css")
        for route in studio.studio.sharing.routes
    ]
    assert len(names) == 10

    def replies(screen):
        return {
            name: screen.get(f"{name}?card={card.replace(' ', '+')}")
            if "GET" in route.methods
            else screen.post(name, **body | ({"text": "Hm"} if name in ("note", "name") else {"asked": 5}))
            for name, route in zip(names, studio.studio.sharing.routes, strict=True)
        }

    assert {name: reply.status for name, reply in replies(guest).items()} == dict.fromkeys(names, 200)
    secret = guest.path.split("/")[2]
    assert len(secret) >= 24
    wrong = [
        Screen(guest.port, f"/seat/{one}/") for one in (secret[:-1], secret.swapcase(), dealt.id, studio.server.token)
    ]
    dealt.share("withdraw", seat=1)
    record = (dealt.table.folder / "table.json").read_bytes()
    for screen in (*wrong, guest):
        for name, reply in replies(screen).items():
            assert (name, reply.status, "wrong, or has been withdrawn" in reply.text) == (name, 404, True)
    assert (dealt.table.folder / "table.json").read_bytes() == record
    assert shown(dealt.host.look()) == held(dealt, 3)
    assert shown(dealt.share("give", seat=1)[1].look()) == held(dealt, 1)
    assert (guest.get().status, dealt.guests[2].get().status) == (404, 200)


def test_a_guest_who_is_waiting_for_news_gets_none_once_the_link_is_withdrawn(dealt):
    guest = dealt.guests[2].look()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(guest.post, "view", seen=guest.view["mark"])
        while not dealt.table._watchers:
            dealt.settle()
        dealt.share("withdraw", seat=2)
        assert waiting.result().status == 404


def test_a_guest_reaches_nothing_of_the_studio_or_of_another_seat(studio, dealt):
    first, second = dealt.guests[1].look(), dealt.guests[2].look()
    paths = [route.path.replace("{table}", dealt.id) for page in server._PAGES for route in page.routes]
    for path in (
        *paths,
        "/static/studio.js",
        *(second.path + one for one in ("undo", "static/studio.js", "static/../save.json")),
    ):
        replies = (call(second.port, method, path, "{}", {TOKEN: studio.server.token}) for method in ("GET", "POST"))
        assert {reply.status for reply in replies} <= {404, 405}, path
    assert studio.call("GET", second.path).status == 403
    assert second.post("move", asked=0, choice=0).json == {"taken": False}
    assert second.post("why").json == {"said": "It is not your move."}
    theirs = min(held(dealt, 1)).replace(" ", "+")
    assert (
        second.get(f"face?card={theirs}")[::2]
        == second.get("face?card=Nothing")[::2]
        != first.get(f"face?card={theirs}")[::2]
    )
    assert "have seen" in second.post("note", card=min(held(dealt, 1)), text="Hm").json["message"]
    first.post("note", card=min(held(dealt, 1)), text="My secret plan")
    sent = second.get().text + second.look().whole + second.post("log").text
    assert not any(
        one in sent for one in (studio.server.token, first.path, str(Path.cwd()), "My secret plan", dealt.id)
    )
    assert "My secret plan" in first.look().whole and "My secret plan" not in dealt.host.look().whole
    assert not any(first.path.split("/")[2] in file.read_text() for file in Path("lanterns").rglob("*.json"))


def test_names_and_notes_stay_text_and_have_limits(dealt):
    guest, other = dealt.guests[1].look(), dealt.guests[2]
    card = min(held(dealt, 1))
    guest.post("name", text='<img src="x">\u202e\nAda')
    assert "&lt;img src=&#34;x&#34;&gt; Ada" in other.look().part("top")
    assert f"up to {MOST_IN_A_NAME}" in guest.post("name", text="a" * (MOST_IN_A_NAME + 1)).json["message"]
    assert "up to 1,000" in guest.post("note", card=card, text="a" * (MOST_IN_A_NOTE + 1)).json["message"]
    assert guest.post("note", card=card, text="a" * MOST_SENT).status == 413
    assert "is empty" in guest.post("note", card=card, text=" \0 ").json["message"]
    statuses = [guest.post("note", card=card, text="<b>\ud800").status for _ in range(RATES["write"][0])]
    assert statuses == [200] * 6 + [429] * 4
    assert "<b>" not in re.sub("<small>.*?</small>", "", guest.look().part("log"))
    assert other.post("name", text="Bo").status == 200
    for body in ("{", "[1]", '{"moment": 3}', '{"choice": 1e999}'):
        assert call(guest.port, "POST", guest.path + "move", body).status == 400


def test_links_can_lead_through_a_tunnel(dealt):
    assert (
        "https://play.example.com/seat/"
        in dealt.ask("share", action="address", address="https://play.example.com/")["html"]
    )
    for address in ("javascript:alert(1)", "play.example.com", "https://play.example.com/a", "http://a:b"):
        assert "looks like" in dealt.ask("share", action="address", address=address)["message"]


def test_a_studio_for_another_game_does_not_answer_a_link(studio, dealt, serve, orchard):
    studio.close()
    other = serve(orchard)
    other.studio.sharing.start()
    assert dealt.guests[1].get().status == 404


def test_swapping_the_cards_hidden_from_a_seat_changes_nothing_that_it_is_sent(studio):
    """The swaps give players a response, or take theirs away, and the other seats cannot tell."""
    found = list(compare(studio, 3, 1, 30, ["Shade+Ax", "Gust+Bx"]))
    for before, after, changed, first, second in found:
        assert before == after
        assert changed >= 6 and second.script == first.script and second.dealt.table.session.over
    assert any(first.responses != second.responses for *_, first, second in found)
