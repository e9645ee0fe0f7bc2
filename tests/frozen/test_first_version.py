"""The files in `1/` are in the first version of each format. They are never edited: every release must open them."""

import json
import re
import shutil
from collections import defaultdict, deque
from pathlib import Path

import pdfplumber
import pytest

from cardlang.playtest.history import History
from cardlang.playtest.saves import read_save
from cardlang.playtest.session import Session

EDITION = "caravan/editions/first-printing.edition"


@pytest.fixture(autouse=True)
def moved(tmp_path, monkeypatch):
    """Each test has its own copy, which also shows that the files name no folder outside themselves."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "1", tmp_path / "moved"))


def edit(file, old, new):
    text = Path(file).read_text("utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize("game", ["caravan", EDITION])
def test_it_checks_and_plays(cardlang, game):
    checked = cardlang("check", game, "--json").data
    assert (checked["cards"], checked["copies"], checked["understood"]) == (88, 233, 87)
    assert [one for one in checked["diagnostics"] if one["severity"] == "error"] == []
    played = cardlang("simulate", game, "--leave-out", "--bots", "spicer,random", "--games", 2, "--json").data
    assert (played["games"], played["stalled"]) == (2, 0)


def test_the_game_keeps_its_rulings_and_odds(cardlang):
    tested = cardlang("test", "caravan", "--json").data
    assert (tested["passed"], tested["failed"]) == (8, 0)
    (question,) = cardlang("odds", "caravan", "--json").data["questions"]
    assert question["outcomes"] == {"1": "1/2", "2": "1/2"}


def test_the_game_s_texts_mean_what_they_did(cardlang):
    """The other list says the same, with every default and shorthand spelled out."""
    changes = cardlang("errata", "caravan", "spelled-out.csv", "--no-witnesses", "--json").data["changes"]
    assert [one["kind"] for one in changes] == ["wording"] * 71


def test_the_edition_differs_from_the_game_by_one_card_which_prints(cardlang):
    found = cardlang("errata", "caravan", "--edition", "first-printing", "--no-witnesses", "--json").data
    assert [(one["card"], one["kind"]) for one in found["changes"]] == [("Outrider", "functional")]
    printed = cardlang("print", "caravan", "--since", "first-printing", "--out", "new.pdf", "--json").data
    assert {one["card"] for one in printed["pull"]} == {"Outrider"}
    with pdfplumber.open("new.pdf") as sheets:
        assert sum(page.extract_text().casefold().count("outrider") for page in sheets.pages) == printed["copies"] > 0


def resumed():
    save = read_save(Path("save.json"))
    session = Session(save.setup.edition.load(save.setup.game), save.setup.edition.options, save.setup, save)
    return save, session


def table(snapshot):
    """What the players would notice. Which past events are kept is the engine's own affair."""
    parts = ("turn", "active", "zones", "seen", "states", "attachments", "counters")
    lasting = [(one.text, one.remembers[:2], one.until) for one in snapshot.lasting]
    return {part: getattr(snapshot, part) for part in parts} | {"lasting": lasting}


def test_the_save_replays_to_the_table_that_it_was_made_at():
    save, session = resumed()
    history = session.history
    assert [str(note) for note in session.notes] == []
    assert table(history.turn_start()) == table(save.turn_start)
    assert table(history.camera.take(history.game)) == table(save.now)


def test_a_save_that_cannot_be_replayed_says_so_and_goes_on_from_the_turn_s_start():
    data = json.loads(Path("save.json").read_text("utf-8"))
    Path("save.json").write_text(json.dumps(data | {"steps": data["steps"][::-1]}))
    save, session = resumed()
    assert [note.code for note in session.notes] == ["save-diverges"]
    assert table(session.history.turn_start()) == table(save.turn_start)


def test_the_save_s_steps_lead_to_its_table_in_whatever_order_they_are_asked_for():
    save, session = resumed()
    answers = defaultdict(deque)
    for step in save.steps:
        answers[step.kind, step.about].append(step)
    typed = [step.answer for step in save.steps if step.kind == "by hand"]
    history = History(session.history.rulebook, session.design.words(), typed=typed)
    while waiting := answers[history.subject()]:
        assert history.repeat(waiting.popleft())
    assert history.camera.take(history.game).counters == save.now.counters


def test_the_save_plays_on_to_the_end(cardlang):
    result = cardlang("play", "--resume", "save.json", typed="1\ndone\n" * 100)
    assert result.exit_code == 0
    assert re.search("wins|ends in a tie", result.stdout.strip().splitlines()[-1])


@pytest.mark.parametrize(
    ("file", "version", "call"),
    [
        ("caravan/game.rules", "Language: ", "check caravan"),
        (EDITION, "format = ", "errata caravan --edition first-printing"),
        ("save.json", '"cardlang save": ', "play --resume save.json"),
    ],
)
def test_a_file_from_a_newer_version_says_so_and_nothing_else(cardlang, file, version, call):
    novelty = {".rules": "\n  Novelty: yes\n\nMarvel: Unheard of", ".edition": "\n<not TOML>", ".json": ', "new": 1'}
    edit(file, f"{version}1", f"{version}2{novelty[Path(file).suffix]}")
    before = Path(file).read_bytes()
    result = cardlang(*call.split())
    assert (result.exit_code, result.stderr.count("error["), Path(file).read_bytes()) == (1, 1, before), result.stderr
    assert all(words in result.stderr for words in ("error[newer-version]", Path(file).name, "a newer cardlang"))
