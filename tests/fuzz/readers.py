"""One try at each reader: it writes a spoilt input into a folder, reads it as a command would, and says how it went."""

import csv
import io
import json
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from cardlang.compile.cards import card_meaning
from cardlang.compile.design import compile_design
from cardlang.diagnostics import InputError, has_errors
from cardlang.explain.english import English
from cardlang.playtest.saves import read_save
from cardlang.playtest.session import Session
from cardlang.press.deck_list import faces_of
from cardlang.press.images import face_picture
from cardlang.press.look_blocks import look_of
from cardlang.press.markdown import reference_markdown
from cardlang.press.print_checks import warnings_for_print
from cardlang.press.reference_contents import reference_of
from cardlang.review.checks import design_checks
from cardlang.review.rulings import Referee
from cardlang.review.understanding import understanding
from cardlang.sources.freezing import freeze_edition
from cardlang.sources.games import load_sources
from cardlang.sources.passages import Passage
from cardlang.syntax.completion import Completer
from tests.fuzz import mutating
from tests.fuzz.mutating import repeatedly
from tests.fuzz.random_cards import play, sentences_of, varied
from tests.games.bundled import CARDS, GAMES, design_of
from tests.playtest.tables import HARBOUR, harbour, sit, wander
from tests.sources import workbooks

TESTS = Path(__file__).parents[1]
_BLOCK_FILES = (".rules", ".cards", ".errata", ".rulings")
_MAPPING = "Spreadsheet: *\n  Name: Name\n  Text: Text\n  Notes: Cost\n  Tabs: Cards\n  Bold: <b>...</b>\n"


@cache
def _files(folder=CARDS, pattern="*"):
    return {path: path.read_text("utf-8") for path in sorted(folder.rglob(pattern)) if path.suffix in _BLOCK_FILES}


def _some_blocks(random, files, count):
    parts = random.choice(list(files.values())).split("\n\n")
    start = random.randrange(len(parts))
    return "\n\n".join(parts[start : start + count])


def _encoded(random, text):
    data = text.encode(random.choice(("utf-8",) * 12 + ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")), "replace")
    return mutating.octets(random, data) if random.random() < 0.05 else data


def _checked(path, overlays=()):
    """Raises what `print` would refuse, so that every diagnostic is put into words."""
    design = compile_design(load_sources(path, overlays))
    str(InputError(*design.diagnostics, *design_checks(design)))
    if design.vocabulary:
        understanding(design).summary()
    warnings_for_print(design)
    faces_of(design)
    return design


def blocks(random, folder):
    """A few blocks alone, which is quick, or one file of a whole game, which is then judged and played."""
    other = _some_blocks(random, _files(), 30)
    if random.random() < 0.8:
        text = repeatedly(random, mutating.blocks, _some_blocks(random, _files(CARDS, "*.cards"), 5), other)
        (folder / "list.cards").write_bytes(_encoded(random, text))
        _checked(folder / "list.cards")
        return "read alone"
    game = random.choice([HARBOUR, CARDS / "shedding"] * 4 + [CARDS / name for name in GAMES])
    shutil.copytree(game, folder / "game")
    path, text = random.choice(list(_files(game).items()))
    spoilt = repeatedly(random, mutating.blocks, text, random.choice((text, other)))
    (folder / "game" / path.name).write_text(spoilt, "utf-8")
    design = _checked(folder / "game")
    design.require_sound()
    referee = Referee(design)
    changed = [part for part in spoilt.split("\n\n") if part not in text]
    rulings = [block for block in referee.own_rulings() if any(block.name in part for part in changed)]
    for block in rulings or random.sample(referee.own_rulings(), min(len(referee.own_rulings()), 3)):
        str(InputError(*referee.judge(block).failures))
    reference_markdown(reference_of(design, []))
    return play(random, design.rulebook(), 60)


@cache
def _completer(game):
    return Completer(design_of(game).words().lexicon)


def sentences(random, folder):
    game = random.choice(GAMES)
    design, text = design_of(game), random.choice(sentences_of(game))
    text = repeatedly(random, varied, text, game)
    if random.random() < 0.4:
        text = repeatedly(random, mutating.lines, text, random.choice(sentences_of(game)))
    (folder / f"{game}.txt").write_text(text, "utf-8")
    _completer(game).following(text[: random.randint(0, len(text))])
    face = random.choice(design.cards).face
    English(design.words()).meaning(card_meaning(Passage.of(text, row=1), face, design.words()), face.runs_on)
    return "understood"


@cache
def sample_lists():
    rows = [["Name", "Copies", "Types", "Cost", "Text", "Art"]]
    for card in design_of("deck-builder").cards[:8]:
        cost = (card.face.stats.get("Cost", 0), '"$"0', "$1")
        rows.append([card.name, card.copies, card.block.text("Types"), cost, card.block.text("Text"), None])
    rows += [["Dated", (1, "0.00", "1.00"), "Action", (45000, "d-mmm", "15-Mar"), "<b>+1</b> Card."], ["Total", 9]]
    tabs = {"Cards": rows, "Notes": [["Ideas"], ["More attacks"]]}
    found = {f"list.{write.__name__}": write(tabs, [(2, 3, 3, 3)]) for write in (workbooks.xlsx, workbooks.xls)}
    found["list.ods"] = workbooks.ods(tabs, [(2, 3, 3, 3)])
    for separator in ",;\t":
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(
            [cell[0] if isinstance(cell, tuple) else cell for cell in row] for row in rows
        )
        found[f"list-{ord(separator)}.csv"] = text.getvalue().encode()
    samples = sorted(path for path in (TESTS / "sources/samples").iterdir() if path.suffix != ".json")
    return found | {path.name: path.read_bytes() for path in samples}


def lists(random, folder):
    workbook = random.random() < 0.5
    name, data = random.choice(
        [pair for pair in sample_lists().items() if pair[0].endswith(("csv", "txt")) != workbook]
    )
    if name.endswith(".xls") or (workbook and random.random() < 0.1):
        data = repeatedly(random, mutating.flipped, data)
    elif workbook:
        data = repeatedly(random, mutating.archive, data)
    else:
        text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8", "replace")
        data = _encoded(random, repeatedly(random, mutating.lines, text, sample_lists()["list-44.csv"].decode()))
    (path := folder / name).write_bytes(data)
    overlays = [folder / "columns.rules"] * (random.random() < 0.2)
    for overlay in overlays:
        overlay.write_text(repeatedly(random, mutating.blocks, _MAPPING, _MAPPING), "utf-8")
    _checked(*((HARBOUR, [path, *overlays]) if random.random() < 0.02 else (path, overlays)))
    return "read"


def layouts(random, folder):
    """A bundled game's look is laid over a few of its cards, and one of them is drawn."""
    looks = _files(CARDS, "look.rules")
    path, text = random.choice(list(looks.items()))
    if (art := path.with_name("art")).is_dir():
        shutil.copytree(art, folder / "art")
    manual = (TESTS.parent / "docs/layouts.md").read_text("utf-8").split("```")[1::2]
    shown = "\n".join(part for part in manual if part.startswith("\n"))
    text = random.choice((text, text, shown))
    text = repeatedly(random, mutating.blocks, text, random.choice([shown, *looks.values()]))
    (folder / "look.rules").write_text(text, "utf-8")
    (folder / "list.cards").write_text(_some_blocks(random, _files(path.parent, "*.cards"), 4), "utf-8")
    design = _checked(folder / "list.cards", [folder / "look.rules"])
    look = look_of(design)
    for face in faces_of(design)[:1]:
        str(InputError(*face_picture(face, look, "png", 30, back=random.random() < 0.3).diagnostics))
    return "drawn"


@cache
def _saved(game, answers):
    design = design_of(game) if game else harbour()
    session = sit(design, "human", seed=answers)
    list(wander(session, answers, answers))
    with TemporaryDirectory() as folder:
        session.path = Path(folder, "save.json")
        session.save()
        return design, json.loads(session.path.read_text("utf-8"))


def saves(random, folder):
    game = random.choice([None] * 2 * len(GAMES) + GAMES)
    design, document = _saved(game, random.choice((3, 12) if game else (1, 4, 6, 9, 14)))
    if random.random() < 0.4:  # play then goes on from a position, and not by replay
        document = document | {"origin": document["turn_start"], "steps": []}
    text = json.dumps(repeatedly(random, mutating.values, document), indent=0)
    (path := folder / "save.json").write_text(mutating.lines(random, text, text) if random.random() < 0.1 else text)
    save = read_save(path)
    session = Session(design, (), save.setup, save)
    session.path = folder / "again.json"
    session.advance()
    for _ in wander(session, answers=3):
        session.view(), session.news()
    return "resumed with changes" if session.notes else "resumed"


@cache
def _frozen():
    with TemporaryDirectory() as folder:
        game = shutil.copytree(HARBOUR, Path(folder, "harbour"))
        return freeze_edition(load_sources(game), str(game), "first").read_text("utf-8")


def editions(random, folder):
    (path := folder / "first.edition").write_text(repeatedly(random, mutating.lines, _frozen(), _frozen()), "utf-8")
    return "read with mistakes" if has_errors(_checked(path).diagnostics) else "read"


def attempt(reader, seed, folder):
    """How the input with this seed fares. Anything that is raised is a fault."""
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    try:
        return reader(Random(seed), folder)
    except InputError as refusal:
        assert has_errors(refusal.diagnostics), "a refusal gives a reason"
        str(refusal).encode(errors="backslashreplace")
        return "refused"
