"""The table at the studio's own screen: what it shows, what it takes, and what it keeps."""

import json
import re
import threading
from pathlib import Path
from random import Random

import pytest

from cardlang.compile.loading import Edition
from cardlang.playtest import session as sessions
from cardlang.playtest.table_records import records_of
from tests.games.bundled import GAMES
from tests.studio.lanterns import CARDS, RULES, held, shown, write_lanterns
from tests.studio.seats import Dealt, seated, text_of


@pytest.fixture
def studio(serve, write):
    return serve(write_lanterns(write))


def first_play(screen):
    return next(label for label in screen.choices if label.startswith("Play"))


@pytest.mark.parametrize("game", GAMES)
def test_every_bundled_game_can_be_played(serve, game):
    host = seated(serve(), game).play(Random(1), 4)
    assert 'src="face?card=' in host.whole
    assert "Since your last move" in host.part("log")
    assert len(host.post("moment", moment=host.lines[-2][0]).json["parts"]) == 3


def test_a_move_is_made_by_touching_the_card_where_it_lies_and_has_its_price(serve):
    studio = serve("deck-builder")
    host = next(
        one for seed in range(9) if "Buy Estate" in (one := Dealt(studio, "human", "random", seed=seed).host).choices
    )
    (path,) = re.findall(r'data-path="(\S+)">Buy Estate <small>Cost 2<', host.part("dock"))
    supply = host.part("felt").partition("Supply")[2].partition("</section>")[0]
    assert f'data-piece="{path}" data-card="Estate"' in supply
    assert 'data-card="Estate"' in host.part("dock") and f'data-piece="{path}"' not in host.part("dock")


def test_a_space_of_a_grid_is_touched_where_it_lies(serve):
    host = seated(serve(), "siege")
    while not any("column" in label for label in host.choices):
        host.choose(next(iter(host.choices)))
    spaces = dict(re.findall(r'data-piece="(\S+)" aria-label="Row (\d, column \d)"', host.part("felt")))
    moves = re.findall(r'data-path="(?:\S+ )?(\S+)">[^<]* row (\d, column \d)', host.part("dock"))
    assert list(spaces.values()) == [f"{row}, column {column}" for row in "4321" for column in "123"]
    assert moves and all(spaces[piece] == words for piece, words in moves)


def test_teammates_and_players_who_are_out_are_marked_and_a_team_wins_together(serve, write):
    write_lanterns(write)
    rules = RULES.replace(
        "Players: 2 to 4", "Players: North, East, South, West\n  Teams: North and South; East and West"
    )
    write("lanterns/game.rules", rules + "Rule: Dusk\n  Text: At the end of each Turn, the player to your left loses.")
    host = Dealt(serve("lanterns"), "human", "random", "random", "random").host.choose("Pass")
    assert "North and South win together." in host.part("dock") and "Ended by Dusk" in host.part("felt")
    assert re.search(r"East random bot (\w+ )?with West out of the game", text_of(host.part("top")))


def test_the_studios_number_of_players_is_not_that_of_the_rulings(serve, write):
    write_lanterns(write)
    write(
        "lanterns/all.rulings",
        "Ruling: Two\n  Given: It is the Turn.\n  Do: Pass.\n  Then: There are exactly 2 players.",
    )
    studio = serve("lanterns", edition=Edition(players=3))
    assert "Player 3" in studio.get("/play").text
    assert "1 of 1" in text_of(studio.finished("/rulings/run")["html"])


def test_between_two_people_the_screen_shows_no_hand_until_it_is_taken(studio):
    dealt = Dealt(studio, "human", "human")
    host = dealt.host
    assert ("Pass the screen to Player 1" in host.part("dock"), shown(host), host.choices) == (True, set(), {})
    assert dealt.ask("take", seat=2) == {"taken": False}
    assert host.post("move", asked=0, choice=0).json == {"taken": False}
    dealt.ask("take", seat=1)
    assert shown(host.wait()) == held(dealt, 1)
    played = first_play(host)
    host.choose(played)
    assert ("Pass the screen to Player 2" in host.part("dock"), shown(host)) == (True, {played.removeprefix("Play ")})
    dealt.ask("take", seat=2)
    assert shown(host.wait()) == held(dealt, 2) | {played.removeprefix("Play ")}
    dealt.ask("undo")
    assert ("Pass the screen to Player 1" in host.wait().part("dock"), shown(host)) == (True, set())


def test_a_second_click_makes_no_move_and_undo_goes_back(studio):
    dealt = Dealt(studio, "human", "random")
    host, before = dealt.host, dealt.host.view
    host.choose("Pass")
    steps = len(dealt.table.session.history.steps)
    assert host.post("move", asked=before["asked"], choice=0).json == {"taken": False}
    assert len(dealt.table.session.history.steps) == steps
    assert dealt.ask("undo") == {"undone": True}
    host.wait()
    assert [host.part(name) for name in ("felt", "dock")] == [before["parts"][name] for name in ("felt", "dock")]
    assert "not one of the choices" in host.post("move", asked=host.view["asked"], choice=99).json["message"]


def test_games_outlast_a_deal_a_restart_and_another_game_and_play_can_resume_them(serve, write, orchard, cardlang):
    studio = serve()
    studio.post("/start/open", {"name": write_lanterns(write)})
    games = [Dealt(studio, "human", "random", seed=seed) for seed in (1, 2)]
    views = [one.host.play(Random(1), 2).view for one in games]
    assert studio.get("/play").text.count(">Go on<") == 2
    studio.post("/start/open", {"name": orchard})
    assert games[0].host.look().view == views[0]
    studio.close()
    again = serve()
    assert [Dealt(again, table=one.id).host.view for one in games] == views
    resumed = cardlang("play", "--resume", f"lanterns/.cardlang/tables/{games[0].id}/save.json", typed="")
    assert (resumed.stderr, all(label in resumed.stdout for label in games[0].host.choices)) == ("", True)


def test_games_go_with_a_bundled_game_into_its_copy_and_can_be_deleted(serve):
    studio = serve("shedding")
    dealt = Dealt(studio, "human", "random")
    view = dealt.host.play(Random(1), 1).view
    studio.post("/start/copy")
    assert (dealt.host.look().view, [one.id for one in records_of(Path("my-shedding"))]) == (view, [dealt.id])
    studio.post("/play/delete", {"table": dealt.id})
    assert (dealt.host.post("view").status, records_of(Path("my-shedding"))) == (404, [])


def test_a_damaged_save_is_named_and_left_alone(studio, serve):
    table = Dealt(studio, "human", "random").id
    studio.close()
    (save := Path(f"lanterns/.cardlang/tables/{table}/save.json")).write_text("{")
    assert "This save is damaged" in serve("lanterns").get(f"/table/{table}/").text
    assert save.read_text() == "{"


def test_an_edited_card_is_shown_as_it_is_played_until_she_takes_the_new_one(studio, serve, write):
    dealt = Dealt(studio, "human", "random")
    name = first_play(dealt.host).removeprefix("Play ")
    glow = re.search(rf"{name}\n.*\n  Glow: (\d)", CARDS)
    light = f"light {glow[1]}"
    picture = dealt.host.choose(f"Play {name}").get(f"face?card={name.replace(' ', '+')}").body
    assert dealt.ask("cards")["html"].strip() == ""
    write("lanterns/all.cards", CARDS.replace(glow[0], glow[0][:-1] + "9"))
    assert f"You have changed {name}" in dealt.ask("cards")["html"]
    assert "Keep the old" not in dealt.ask("cards", answer="old")["html"]
    studio.close()
    dealt = Dealt(serve("lanterns"), table=dealt.id)
    assert light in text_of(dealt.host.part("top"))
    assert dealt.host.get(f"face?card={name.replace(' ', '+')}").body == picture
    assert dealt.ask("cards", answer="new")["html"].strip() == ""
    assert "light 9" in text_of(dealt.host.wait().part("top"))
    assert dealt.host.get(f"face?card={name.replace(' ', '+')}").body != picture


def test_a_thinking_bot_holds_up_no_page_and_the_move_before_it_is_saved(studio, monkeypatch):
    thinking, done = threading.Event(), threading.Event()
    monkeypatch.setattr(sessions, "bot_called", lambda *_: lambda *_: thinking.set() or done.wait() - 1)
    dealt = Dealt(studio, "human", "random")
    try:
        dealt.host.post("move", asked=0, choice=dealt.host.choices["Pass"])
        assert thinking.wait(60)
        assert {studio.get(path).status for path in ("/", "/play", "/edit?card=Gust+Ax", dealt.host.path)} == {200}
        steps = json.loads((dealt.table.folder / "save.json").read_text())["steps"]
        assert ["decision", "Player 1", "pass"] in steps
    finally:
        done.set()
    assert dealt.host.wait().choices


def test_undo_stops_a_bot_that_goes_round_without_end(studio, write):
    loop = (
        "Rule: Fidget\n  Text: At the start of each Turn, if the Turn number is 2, repeat until the Turn number is 0:\n"
    )
    write("lanterns/game.rules", f"{RULES}\n{loop}      Choose one:\n        - Roll 1d4.\n        - Roll 1d6.\n")
    dealt = Dealt(studio, "human", "random")
    host, choices = dealt.host, dealt.host.choices
    host.post("move", asked=0, choice=choices["Pass"])
    host.view = host.post("view", seen=host.view["mark"]).json
    assert "The bots are playing" in host.part("dock") and "Player 2 rolls" in host.part("log")
    assert dealt.ask("undo") == {"undone": True}
    assert host.wait().choices == choices


def test_a_ruling_is_of_the_moment_picked_and_waits_while_it_would_tell_secrets(studio, write, cardlang):
    write("lanterns/all.cards", CARDS.replace("Card: Lamp ", 'Card: "Old" Lamp '))
    dealt = Dealt(studio, "human", "random")
    host = dealt.host.choose(played := first_play(dealt.host))
    moment = next(moment for moment, words in host.lines if words.startswith('Player 1 plays "Old" Lamp'))
    assert "still hidden" in dealt.ask("ruling", moment=moment)["html"]
    assert not Path("lanterns/recorded.rulings").exists()
    assert "Write 1 ruling" in host.play(Random(1)).part("dock")
    assert "Recorded play 1" in dealt.ask("rulings")["said"]
    ruling = Path("lanterns/recorded.rulings").read_text()
    assert f"Player 1 plays {played.removeprefix('Play ')}" in ruling and "The Turn number is 1." in ruling
    assert cardlang("test", "lanterns", "--json").data["passed"] == 1
    assert dealt.ask("ruling", moment=host.lines[-1][0])["html"] == ""


def test_the_page_sets_the_number_of_players_and_the_rulings_keep_theirs(studio, write):
    write(
        "lanterns/a.rulings",
        "Ruling: Two deal six\n  When: The Set-up ends.\n  Then: There are exactly 16 cards in the Stock.\n",
    )
    assert studio.get("/play?players=4").text.count('name="seats"') == 4
    assert "Player 4" in Dealt(studio, "human", *["random"] * 3).host.part("top")
    assert len(studio.studio.workshop.current().design.words().players) == 2
    assert "is for 2 to 4 players" in studio.post("/play/start", {"seats": ["human"] * 5}).json["message"]


def test_a_finished_game_has_its_scores_and_is_in_the_report_which_is_kept(studio, serve):
    host = Dealt(studio, "human", "random", seed=4).host
    host.post("name", text="<b>Ada</b>")
    while not host.look().is_over:
        host.choose(next(iter(host.choices)))
    final = text_of(host.part("felt").partition("</section>")[0])
    total, parts = re.search(r"Player 1 \(<b>Ada</b>\) (\d+) (.*?) Player 2", final).groups()
    assert int(total) == sum(map(int, re.findall(r"x (\d)", parts))) > 0
    assert "the player with the highest light wins" in final
    studio.finished("/playtest/run", {"games": 2, "seed": 1, "bots": ["random"] * 3})
    studio.close()
    again = serve("lanterns")
    report = again.get(re.search(r'href="(/playtest/report[^"]+)"', again.get("/playtest").text)[1]).text
    assert "A playtest of 2 games" in report and "Player 3" in report
    assert "Player 1 (&lt;b&gt;Ada&lt;/b&gt;)" in report.partition('<h2 id="people">')[2]


def test_a_note_is_read_beside_its_card_and_the_game_is_replayed_from_there(studio):
    dealt = Dealt(studio, "human", "random")
    host = dealt.host.play(Random(1), 1)
    card, then = min(held(dealt, 1)), host.view["parts"]
    assert "pinned" in host.post("note", card=card, text="Too <i>strong</i>").json["said"]
    host.post("note", moment=host.lines[0][0], text="A slow start")
    dealt.ask("undo")
    page = studio.get(f"/edit?card={card.replace(' ', '+')}").text
    assert "Too &lt;i&gt;strong&lt;/i&gt;" in page.partition("may give hidden cards away")[2]
    assert "A slow start" not in page and "A slow start" in studio.get("/play").text
    again = Dealt(studio, table=dealt.ask("replay", note=1)["table"]).host
    assert (again.part("felt"), again.part("dock")) == (then["felt"], then["dock"])
    assert Dealt(studio, table=dealt.ask("replay", note=2)["table"]).host.part("dock") == host.wait().part("dock")


def test_a_manual_card_is_resolved_by_typed_instructions(studio, write):
    write(
        "lanterns/all.cards",
        f"{CARDS}Card: Riddle\n  Types: Lamp\n  Copies: 200\n  Manual: yes\n  Text: Do as you please.\n",
    )
    host = Dealt(studio, "human", "random").host.choose("Play Riddle")
    assert "Resolve this card by hand" in host.part("dock")
    assert "not a word" in host.post("move", asked=host.view["asked"], text="Frolic.").json["message"]
    host.post("move", asked=host.view["asked"], text="Roll 1d6.")
    assert "Player 1 rolls" in host.wait().part("log")


def test_a_replay_from_inside_a_turn_offers_the_move_that_came_next(serve):
    dealt = Dealt(serve("masquerade"), "human", "random")
    offered = dealt.host.choices
    moment = [moment for moment, words in dealt.host.lines if words.startswith("Player 1 draws")][-1]
    dealt.host.play(Random(1), 3)
    assert dealt.host.choices != offered
    assert Dealt(dealt.studio, table=dealt.ask("replay", moment=moment)["table"]).host.choices == offered
