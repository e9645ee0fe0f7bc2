"""A game from a stranger runs no code, and reads and writes nothing outside its folder and the chosen output."""

import ast
import base64
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pdfplumber
import pytest

import cardlang_engine
from cardlang.playtest.bots import random_bot
from cardlang.playtest.simulation import play_out
from cardlang.studio.launchers import launcher
from cardlang_engine.ir import constants
from cardlang_engine.program import Program
from tests.fuzz.random_cards import play
from tests.games.bundled import GAMES, design_of
from tests.press.paper import picture

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="They make links and pipes.")
SECRET = "Card: Hidden treasure\n"


def codes(result):
    assert "Hidden treasure" not in result.output
    return [one["code"] for one in result.data["diagnostics"] if one["severity"] == "error"]


@pytest.mark.parametrize("name", ["more.cards", "more.rules", "more.errata", "more.rulings", "more.csv"])
def test_a_link_out_of_the_folder_is_not_read(cardlang, write, orchard, name):
    Path(orchard, name).symlink_to(Path(write("private", SECRET)).resolve())
    assert codes(cardlang("check", orchard, "--json")) == ["outside-folder"]


def test_a_link_inside_the_folder_is_read(cardlang, write, orchard):
    write("orchard/_kept/plum", "Card: Plum\n  Types: Fruit\n  Worth: 1\n")
    Path("orchard/plum.cards").symlink_to("_kept/plum")
    assert cardlang("check", orchard, "--json").data["cards"] == 4


def test_a_pipe_and_a_circle_of_links_are_not_waited_for(cardlang, orchard):
    os.mkfifo("orchard/pipe.cards")
    Path("orchard/round.cards").symlink_to("round.cards")
    assert len(codes(cardlang("check", orchard, "--json"))) == 2


@pytest.mark.parametrize("name", ["../private.csv", "..\\private.csv", "{here}/private.csv", "up/private.csv"])
def test_a_named_spreadsheet_is_inside_the_folder(cardlang, write, orchard, name):
    write("private.csv", "Name\nHidden treasure\n")
    Path("orchard/up").symlink_to(Path.cwd())
    write("orchard/lists.rules", f"Spreadsheet: {name.format(here=Path.cwd())}\n")
    assert codes(cardlang("check", orchard, "--json")) == ["outside-folder"]


@pytest.mark.parametrize("base", ["../../orchard", "{here}/orchard", "./link", "../link"])
def test_a_base_game_is_beside_its_expansion(cardlang, write, orchard, base):
    write("downloads/winter/game.rules", f"Game: Winter\n  Language: 1\n  Expands: {base.format(here=Path.cwd())}\n")
    for folder in ("downloads", "downloads/winter"):
        Path(folder, "link").symlink_to(Path(orchard).resolve())
    assert codes(cardlang("check", "downloads/winter", "--json")) == ["outside-folder"]


def test_a_folder_that_is_no_game_is_not_quoted(cardlang, write):
    write("notes/diary.cards", "Hidden treasure\n")
    write("winter/game.rules", "Game: Winter\n  Language: 1\n  Expands: ../notes\n")
    assert codes(cardlang("check", "winter", "--json")) == ["no-game"]


def test_an_edition_is_not_written_through_a_link(cardlang, orchard):
    Path("elsewhere").mkdir()
    Path("orchard/editions").symlink_to(Path("elsewhere").resolve())
    assert codes(cardlang("freeze", orchard, "first", "--json")) == ["outside-folder"]
    assert not list(Path("elsewhere").iterdir())


def test_an_edition_does_not_choose_where_it_is_built(cardlang, orchard):
    cardlang("freeze", orchard, "first")
    edition = Path("orchard/editions/first.edition")
    edition.write_text(edition.read_text().replace('game = "orchard"', 'game = "../elsewhere"'))
    assert codes(cardlang("build", edition, "--out", "out", "--json")) == ["damaged-edition"]


def test_the_output_is_not_written_through_a_link(cardlang, write, orchard):
    Path("orchard/cards.json").symlink_to(Path(write("private", SECRET)).resolve())
    assert cardlang("export", orchard, "--format", "json", "--out", "orchard/cards.json").exit_code == 0
    assert Path("private").read_text() == SECRET


@pytest.mark.parametrize("link", ["generated", "generated/orchard"])
def test_building_inside_a_game_does_not_follow_its_links(cardlang, orchard, monkeypatch, link):
    (elsewhere := Path("elsewhere").resolve()).mkdir()
    monkeypatch.chdir(orchard)
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(elsewhere)
    assert codes(cardlang("build", ".", "--json")) == ["outside-folder"]
    assert not list(elsewhere.iterdir())


def test_a_drawing_in_a_template_shows_no_picture_from_outside(cardlang, write):
    def shows(address):
        image = f"<image href='{address}' width='9' height='9'/>"
        svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'>{image}</svg>"
        write("garden/card.typ", f'#image(bytes("{svg}"), format: "svg")')
        result = cardlang("print", "garden/list.cards", "--out", "out.pdf", "--json")
        return not codes(result) and bool(pdfplumber.open(io.BytesIO(Path("out.pdf").read_bytes())).pages[0].images)

    private = Path(write("private.png", picture((255, 0, 0)))).resolve()
    write("garden/list.cards", "Card: Moth\nLayout: All\n  Template: card.typ\n")
    assert shows(f"data:image/png;base64,{base64.b64encode(private.read_bytes()).decode()}")
    assert not any(map(shows, (private, private.as_uri(), "../" * 9 + str(private))))


def test_a_message_gives_the_terminal_no_orders(cardlang, write, orchard):
    write("orchard/\x1b]0;title\x07.cards", "Card: \x1b[2JPlum\n  Worth: \x9b1\n")
    assert not re.search("[\x1b\x07\x9b]", cardlang("check", orchard).output)


def test_the_launcher_imports_nothing_from_the_folder(write):
    write("garden/click.py", "open('../ran', 'w')")
    script = Path(write("garden/open.sh", launcher("--help", sys.executable, sys.platform)[1])).resolve()
    ended = subprocess.run(["sh", script], capture_output=True, text=True, check=True)
    assert "Usage" in ended.stdout
    assert not Path("ran").exists()


def test_the_cache_takes_nothing_from_the_folder(cardlang, orchard, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := Path("cache").resolve()))
    monkeypatch.setattr("cardlang.compile.design_cache.user_cache_path", lambda name: cache / name)
    before = sorted(Path(orchard).rglob("*"))
    shutil.copytree(orchard, "twin/orchard")
    Path("twin/orchard/second-printing.errata").write_text("Erratum: Pear\n  Worth: 4\n")
    for game in (orchard, "twin/orchard", orchard):
        cardlang("play", game, "--bots", "random,random", "--seed", 1)
    kept = [path.name for path in cache.rglob("*") if path.is_file()]
    assert [bool(re.fullmatch("[0-9a-f]{64}", name)) for name in kept] == [True, True]
    assert sorted(Path(orchard).rglob("*")) == before


@pytest.mark.parametrize("game", GAMES)
def test_generated_code_holds_only_numbers_and_the_engines_own_names(game, monkeypatch):
    sources = set()
    compiled = constants.compiled
    monkeypatch.setattr(constants, "compiled", lambda source: sources.add(source) or compiled(source))
    design = design_of(game)
    play(Random(1), design.rulebook(), 200)
    program = Program(design.rulebook())
    play_out(program, [random_bot] * len(design.words().players), 1, 1)
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    assert len(nodes) > 1000
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)}
    assert not texts
    names = {getattr(node, "id", None) or node.attr for node in nodes if isinstance(node, ast.Name | ast.Attribute)}
    engine = " ".join(path.read_text("utf-8") for path in Path(cardlang_engine.__file__).parent.rglob("*.py"))
    assert {name for name in names if not re.fullmatch("[Kxvb][0-9]+", name)} <= set(re.findall(r"\w+", engine))
