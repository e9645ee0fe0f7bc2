"""`cardlang play`, through a pipe and through a real pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.playtest.tables import HARBOUR, giving

PLAY = (sys.executable, "-m", "cardlang", "play")
AGAINST_A_BOT = (HARBOUR, "--bots", "random", "--seed", "4")
PROMPT = "\n> "


def answers_in(path):
    steps = json.loads(Path(path).read_text())["steps"]
    return [step for step in steps if step[0] == "fact" or step[:2] == ["decision", "North"]]


class Session:
    """The command in a process of its own, with a terminal or with pipes."""

    def __init__(self, kind, arguments):
        pty = pytest.importorskip("pty")
        if kind == "terminal":
            self.read, theirs = pty.openpty()
            self.write, ends = os.dup(self.read), (theirs, os.dup(theirs))
        else:
            (stdin, self.write), (self.read, stdout) = os.pipe(), os.pipe()
            ends = (stdin, stdout)
        environment = os.environ | {"CARDLANG_TRACEBACK": "1", "COLUMNS": "200", "TERM": "dumb"}
        self.process = subprocess.Popen(
            [*PLAY, *map(str, arguments)], stdin=ends[0], stdout=ends[1], stderr=ends[1], env=environment
        )
        for end in ends:
            os.close(end)
        self.screen = self.listen()

    def listen(self):
        """What is printed up to the next prompt, or the end."""
        printed = b""
        while not (b"\n" + printed).endswith(PROMPT.encode()):
            assert select.select([self.read], [], [], 60)[0], printed
            try:
                more = os.read(self.read, 65536)
            except OSError:  # a terminal whose other end has closed
                break
            if not more:
                break
            printed += more
        return printed.decode().replace("\r", "")

    def type(self, line):
        os.write(self.write, f"{line}\n".encode())
        self.screen = self.listen()
        return self.screen

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.read)
        os.close(self.write)


@pytest.fixture
def start(write):
    sessions = []

    def started(kind, *arguments):
        sessions.append(Session(kind, arguments))
        return sessions[-1]

    yield started
    for session in sessions:
        session.close()


both_ways = pytest.mark.parametrize("kind", ["terminal", "pipe"])


@both_ways
def test_a_whole_solo_game(start, kind):
    session = start(kind, "power-of-three", "--seed", 1, "--save", "game.json")
    printed, replies = "", {"win this scenario": "3", "number from 2": "4", "Allies: How many Victory": "0"}
    for _ in range(60):
        printed += session.screen
        if re.search(r"(French|Allies) wins?\.|ends in a tie", session.screen):
            break
        session.type(next((reply for asked, reply in replies.items() if asked in session.screen), "1"))
    assert "Turn 3: French" in printed and "Turn 4" not in printed
    assert "On your table:" in printed and "Pass to" not in printed
    assert "French win" in session.screen
    if kind == "terminal":
        assert "The game is over" in session.type("1")
        session.type("")
    assert session.process.wait() == 0


def test_within_a_turn_only_what_has_changed_is_drawn_again(cardlang, write):
    printed = cardlang("play", *AGAINST_A_BOT, "--save", "game.json", typed="gusty\nshow\n").stdout
    _, changed, whole = printed.split(PROMPT)[:3]
    assert "what has changed" in changed and "coins 1" in changed and "Tern" not in changed
    assert "Tern" in whole


@both_ways
def test_a_bad_answer_is_asked_again_and_undo_goes_back(start, kind):
    session = start(kind, *AGAINST_A_BOT, "--save", "game.json")
    assert "How is the wind?" in session.screen
    for bad in ("0", "3", "-1", "breezy", "1 2", "²"):
        assert "is not one of the choices. Type a number from 1 to 2" in session.type(bad)
    assert "nothing to take back" in session.type("undo")
    assert answers_in("game.json") == []
    assert "North to choose (Market):" in session.type("gusty")
    assert "How is the wind?" in session.type("undo")
    session.type("1")
    assert answers_in("game.json") == [["fact", "wind", "calm"]]


@both_ways
def test_a_kill_in_mid_game_loses_no_decision(start, kind):
    session = start(kind, *AGAINST_A_BOT, "--save", "game.json")
    for _ in range(6):
        session.type("1")
    table = session.type("show").partition("\n")[2]
    session.process.kill()
    session.process.wait()
    assert len(answers_in("game.json")) == 6
    again = start(kind, "--resume", "game.json")
    assert again.type("show").partition("\n")[2] == table
    again.type("1")
    assert len(answers_in("game.json")) == 7


@both_ways
def test_ctrl_c_saves_even_with_no_file_named(start, kind):
    session = start(kind, *AGAINST_A_BOT)
    session.type("1")
    for _ in range(30):  # Python can miss a signal that comes just as it starts to wait for a line
        session.process.send_signal(signal.SIGINT)
        if select.select([session.read], [], [], 2)[0]:
            break
    assert "cardlang play --resume harbour-save.json" in session.listen()
    assert session.process.wait() == 0
    assert len(answers_in("harbour-save.json")) == 1


def test_between_people_the_screen_is_cleared_and_waits(start, write):
    deal = giving(North=["Gold", "Salt"], South=["Wave"])
    write("deal.rules", f"Phase: Set-up\n  Does: {deal}\nPhase: Morning\n")
    session = start("terminal", HARBOUR, "--with", "deal.rules")
    assert "Pass to North" in session.screen and "Gold" not in session.screen
    assert "Gold" in session.type("") and "Wave" not in session.screen
    assert "Press Enter to hide your cards" in session.type("stow salt") and "stows Salt" in session.screen
    cleared = session.type("").partition("\033[2J\033[3J")[2]
    assert "Pass to South" in cleared and "Wave" not in cleared and "Salt" not in cleared
    assert "Press Enter alone" in session.type("1")
    assert "Wave" in session.type("") and "North stows a hidden card in Gull" in session.screen
    assert "Gold" not in session.screen and "Salt" not in session.screen
    taken_back = session.type("undo")
    assert "Pass to North" in taken_back and "Salt" not in taken_back
    assert "Stow Salt in Gull" in session.type("")


def test_a_solo_game_has_no_hand_over_but_keeps_each_side_to_its_own_view(cardlang, write):
    for file in HARBOUR.iterdir():
        write(f"solo/{file.name}", file.read_text().replace("Language: 1", "Language: 1\n  Solo: yes"))
    printed = cardlang("play", "solo", "--seed", 4, typed="1\n" * 4).stdout
    assert "South to choose" in printed and "North draws 3 hidden cards" not in printed
    assert "Pass to" not in printed and "South draws 3 hidden cards" in printed


def test_the_end_of_input_saves_beside_any_earlier_save(cardlang, write):
    write("harbour-save.json", "mine")
    result = cardlang("play", *AGAINST_A_BOT, typed="1\n1\n")
    assert (result.exit_code, len(answers_in("harbour-save-2.json"))) == (0, 2)
    assert Path("harbour-save.json").read_text() == "mine"


def test_questions_at_the_prompt_leave_the_game_alone(cardlang, write):
    typed = "1\n?\nhelp\n\nwhy\nshow toll\nlog\nruling\nruling a.txt\nruling my play.rulings 0-1\nquit\n1\n"
    printed = cardlang("play", *AGAINST_A_BOT, "--save", "game.json", typed=typed).stdout
    for said in ("take back the last answer", "You cannot lash", "Toll (Trick)", "Name a file", "ends in .rulings"):
        assert said in printed
    assert len(answers_in("game.json")) == 1
    assert cardlang("test", HARBOUR, "--with", "my play.rulings", "--json").data["passed"] == 1


def test_a_manual_card_takes_instructions_until_done(cardlang, write):
    deal = "Phase: Set-up\n  Does: Put 1 Bargain from the Sea into North's hand.\nPhase: Morning\n"
    write("deal.rules", f"{deal}Card: Bargain\n  Types: Trick\n  Manual: yes\n  Text: Haggle.\n")
    typed = "play bargain\nDraw 2 crds.\nDraw 2 cards.\ndone\n"
    printed = cardlang("play", *AGAINST_A_BOT, "--with", "deal.rules", "--save", "game.json", typed=typed).stdout
    assert 'Did you mean "cards"?' in printed and "[Bargain]" in printed
    assert '["by hand", "Bargain", "Draw 2 cards."]' in Path("game.json").read_text()
    again = cardlang("play", "--resume", "game.json", typed="log\n")
    assert "[Bargain]" in again.stdout and not again.stderr


def test_a_game_of_a_simulation_can_be_watched_and_written_as_a_ruling(cardlang, write):
    wins = [cardlang("simulate", HARBOUR, "--seed", 5, "--games", n, "--json").data["wins"] for n in (2, 3)]
    (winner,) = (player for player in wins[0] if wins[1][player] > wins[0][player])
    printed = cardlang("play", HARBOUR, "--seed", 5, "--game", 3, "--ruling", "third.rulings").stdout
    assert f"\n{winner} wins.\n" in printed
    assert cardlang("test", HARBOUR, "--with", "third.rulings", "--json").data["passed"] == 1


def test_cards_that_are_left_out_stay_out_of_a_replay_and_of_a_resumed_game(cardlang, write, orchard):
    odd = write("odd.cards", "Card: Song\n  Manual: yes\n  Text: Sing.\n\nCard: Typo\n  Text: Drwa a card.")
    watched = cardlang("play", orchard, "--with", odd, "--leave-out", "--game", 2)
    assert watched.stdout == cardlang("play", orchard, "--game", 2).stdout
    cardlang("play", orchard, "--with", odd, "--leave-out", "--save", "game.json", typed="")
    again = cardlang("play", "--resume", "game.json", typed="")
    assert (again.exit_code, again.stderr.strip()) == (0, "warning[left-out]: These cards are left out: Song, Typo")


def test_a_save_and_a_ruling_keep_the_edition(cardlang, write, orchard):
    rules = Path("orchard/game.rules")
    rules.write_text(rules.read_text().replace("North, South", "2 to 4"))
    Path("orchard/faq.rulings").unlink()
    edition = ("--players", 3, "--as-printed", "--option", "frost")
    cardlang("play", orchard, *edition, "--bots", "random", "--seed", 1, "--save", "game.json", typed="")
    again = cardlang("play", "--resume", "game.json", "--ruling", "all.rulings", typed="1\n" * 9)
    assert "Player 3: random" in again.stdout and "Worth 3" not in again.stdout and not again.stderr
    assert "  Option: frost\n  Players: 3\n  As printed: yes\n" in Path("all.rulings").read_text()
    assert cardlang("test", orchard, "--with", "all.rulings", "--json").data["passed"] == 1


def test_a_save_moves_with_its_game_and_says_what_it_cannot_find(cardlang, write, orchard):
    plum = write("plum.cards", "Card: Plum\n  Types: Fruit")
    cardlang("play", orchard, "--with", plum, "--seed", 1, "--save", "saves/game.json", typed="")
    Path("moved").mkdir()
    for name in (orchard, plum, "saves"):
        Path(name).rename(f"moved/{name}")
    resume = ("--resume", "moved/saves/game.json")
    assert cardlang("play", *resume, typed="").stderr == ""
    Path("moved/orchard").rename("grove")
    assert "Orchard is no longer where it was" in cardlang("play", *resume, typed="").stderr
    Path("moved", plum).unlink()
    again = cardlang("play", "grove", *resume, typed="")
    assert again.exit_code == 0
    assert "is no longer there" in again.stderr and 'no longer has the card "Plum"' in again.stderr
    assert "plum.cards" in Path("moved/saves/game-old.json").read_text()


def test_after_a_change_the_old_save_is_kept(cardlang, write):
    cardlang("play", *AGAINST_A_BOT, "--save", "game.json", typed="1\n" * 5)
    old = Path("game.json").read_text()
    write("more.rules", "Phase: Set-up\n  Does: Each player draws 4 cards.\n")
    result = cardlang("play", "--resume", "game.json", "--with", "more.rules", typed="")
    assert "no longer plays the same after 0 of its decisions, in Set-up" in result.stderr
    assert Path("game-old.json").read_text() == old != Path("game.json").read_text()
    assert not cardlang("play", "--resume", "game.json", typed="").stderr


@pytest.mark.parametrize(
    ("spoil", "arguments", "said"),
    [
        (lambda text: text[: len(text) // 2], ["--resume"], "This save is damaged: it is cut short"),
        (lambda text: "", ["--resume"], "This save is damaged"),
        (lambda text: "[" * 100_000, ["--resume"], "This save is damaged"),
        (lambda text: "[1]", ["--resume"], "it does not say that it is a cardlang save"),
        (lambda text: text.replace('"seed": 4', '"seed": "4"'), ["--resume"], '"setup.seed" is missing or wrong'),
        (lambda text: text.replace('"as_printed"', '"x"'), ["--resume"], "This save is damaged"),
        (lambda text: text.replace('save": 1', 'save": 2'), ["--resume"], "Install a newer cardlang"),
        (str, ["great-war", "--resume"], "This is a save of Harbour, and not of The Great War"),
        (str, [HARBOUR, "--save"], "To go on with the game in it, use --resume game.json"),
    ],
)
def test_a_save_that_cannot_be_used_is_left_alone(cardlang, write, spoil, arguments, said):
    cardlang("play", *AGAINST_A_BOT, "--save", "game.json", typed="1\n")
    text = spoil(Path("game.json").read_text())
    Path("game.json").write_text(text)
    result = cardlang("play", *arguments, "game.json", typed="1\n")
    assert (result.exit_code, Path("game.json").read_text()) == (1, text)
    assert said in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([HARBOUR], 0, "North: human, South: human"),
        ([HARBOUR, "--bots", "random"], 0, "North: human, South: random"),
        ([HARBOUR, "--bots", "random, human"], 0, "North: random, South: human"),
        ([HARBOUR, "--bots", "random", "--table", "simulated"], 0, "to choose"),
        ([HARBOUR, "--bots", "radnom"], 1, 'Did you mean "random"?'),
        ([HARBOUR, "--bots", "random,random,random"], 2, "Harbour has 2 players"),
        ([HARBOUR, "--bots", "human", "--game", 2], 2, "among bots alone"),
        ([HARBOUR, "--save", "harbour.txt/game.json"], 1, "cannot be written"),
        (["--resume", "none.json"], 1, 'There is no file "none.json"'),
        ([HARBOUR, "--ruling", "game.txt"], 2, "ends in .rulings"),
        ([], 2, "Name a GAME"),
    ],
)
def test_seats_and_wrong_calls(cardlang, write, arguments, status, said):
    write("harbour.txt", "")
    result = cardlang("play", *arguments, typed="")
    assert (result.exit_code, said in result.output) == (status, True), result.output
    assert [path.name for path in Path().iterdir()] == ["harbour.txt"]


def test_the_screen_is_handed_over_whether_or_not_there_is_a_response(start, write):
    buoy = "Card: Buoy\n  Types: Trick\n"
    buoy += "  Text: When an opponent would play a Net, you may discard this card from your hand.\n"
    handed, asked = [], []
    for card in ("Buoy", "Wave"):
        write("deal.rules", f"Phase: Set-up\n  Does: {giving(North=['Net'], South=[card])}\nPhase: Morning\n{buoy}")
        session = start("terminal", HARBOUR, "--with", "deal.rules", "--seed", 1)
        session.type("")
        handed.append(session.type("play net"))
        asked.append(session.type(""))
    assert handed[0] == handed[1] and "Pass to South" in handed[0] and "plays Net" not in handed[0]
    assert "Discard Buoy" in asked[0] and "You have nothing to play here" in asked[1]
    assert "still hidden" in session.type("ruling a.rulings") and "Nothing is written" in session.type("")
    assert not Path("a.rulings").exists()
