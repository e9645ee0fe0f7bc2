"""What `cardlang print` costs beside Typst alone on the same pages, and how that grows with cards and pictures."""

import csv
import json
import random
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.benchmarks.measuring import CARDLANG, ENVIRONMENT, call, command, measure, report

WORDS = ["draw", "two", "cards", "then", "each", "player", "moves", "one", "lantern", "towards", "the", "pond"]
BARE_TYPST = """
import pathlib, sys, typst
root = pathlib.Path(sys.argv[1])
inputs = {"data": (root / "data.json").read_text()}
typst.compile(root / "main.typ", root / "out.pdf", ignore_system_fonts=True, sys_inputs=inputs, pdf_tags=False)
"""


def card_list(path, count, art=False):
    """Distinct cards, with 5 to 70 words each."""
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", "Types", "Cost", "Power", "Guard", "Text", "Art"])
        for number in range(count):
            text = " ".join(chance.choices(WORDS, k=chance.randint(5, 70))).capitalize() + "."
            stats = [chance.randint(0, 9) for _ in range(3)]
            rows.writerow([f"Moth {number}", f"Kind {number % 5}", *stats, text, f"{number}.jpg" if art else ""])
    return path


def paint(folder, count):
    """JPEG files 3,000 pixels wide, no two alike."""
    from PIL import Image

    size = (3000, 2250)
    bands = [Image.effect_mandelbrot(size, (-2, -1, 1, 1), 40), Image.effect_noise(size, 12)]
    picture = Image.merge("RGB", [*bands, Image.linear_gradient("L").resize(size)])
    for number in range(count):
        picture.paste((number, 0, 0), (0, 0, 300, 300))
        picture.save(folder / f"{number}.jpg", quality=85)


def keep_pages(cards, folder):
    """Keeps what the press hands to Typst: the source, its data and the scaled pictures."""
    from cardlang.press.imposition import Imposition
    from cardlang.press.sheets import sheets_pdf
    from cardlang.press.typesetting import Document

    typeset = Document.pdf

    def keeping(document, **options):
        pdf = typeset(document, **options)
        shutil.copytree(document.root, folder)
        (folder / "data.json").write_text(json.dumps(document.data))
        return pdf

    with patch.object(Document, "pdf", keeping):
        sheets_pdf(*load(cards), Imposition())


def load(cards):
    from cardlang.compiler.design import compile_design
    from cardlang.press.deck_list import faces_of
    from cardlang.press.look_blocks import look_of
    from cardlang.sources.games import load_sources

    design = compile_design(load_sources(cards))
    return faces_of(design), look_of(design)


def prepare(folder):
    folder = Path(folder)
    paint(folder, 200)
    card_list(folder / "2000.csv", 2000)
    keep_pages(card_list(folder / "200.csv", 200), folder / "pages")
    keep_pages(card_list(folder / "art.csv", 200, art=True), folder / "art-pages")


def keystrokes(cards):
    """Jobs that draw one face, with other text each time."""
    from cardlang.press.images import face_picture

    faces, look = load(cards)
    remaining = iter(faces)
    return {
        f"One face as {kind.upper()}": call(lambda kind=kind: face_picture(next(remaining), look, kind))
        for kind in ("svg", "png")
    }


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        ENVIRONMENT["XDG_CACHE_HOME"] = str(cache := folder / "cache")
        # A child's peak memory starts from its parent's, so the parent does no heavy work until the end.
        command(sys.executable, "-m", __spec__.name, folder)()

        def printing(cards):
            return command(*CARDLANG, "print", folder / cards, "--out", folder / "out.pdf")

        def first_time():
            shutil.rmtree(cache)
            return printing("art.csv")()

        jobs = {
            "Typst alone, 200 cards": command(sys.executable, "-c", BARE_TYPST, folder / "pages"),
            "`print`, 200 cards": printing("200.csv"),
            "`print`, 2,000 cards": printing("2000.csv"),
        }
        report(measure(jobs, rounds=3))
        jobs = {
            "Typst alone, 200 scaled pictures": command(sys.executable, "-c", BARE_TYPST, folder / "art-pages"),
            "`print`, 200 pictures, the first time": first_time,
            "`print`, 200 pictures, again": printing("art.csv"),
        }
        report(measure(jobs, rounds=3))
        report(measure(keystrokes(folder / "200.csv"), rounds=21))


if __name__ == "__main__":
    prepare(sys.argv[1]) if sys.argv[1:] else main()
