"""Tables, tests and dice in the reference, and the quick play sheet."""

from pathlib import Path

import pdfplumber

from cardlang.press.quick_play import quick_play_pdf
from tests.games.bundled import design_of, own_blocks

WEATHER = """
Test: ripeness test
  Dice: 2d6
  Needs: at least 8
  Always fails on: 2

Die: rain die
  Faces: 0, 0, 1

Verb: shake
  Tell: Rattle the *box* #twice.

Table: Weather
  About: Roll at dawn.
  Rows:
    D6  | Effect
    1-5 |
    6   | Shake.

Scenario: late-summer
  Set-up: Roll on the Weather table.
"""


def text_of(path):
    with pdfplumber.open(path) as pdf:
        return " ".join(word["text"] for page in pdf.pages for word in page.extract_words(use_text_flow=True))


def test_what_is_printed_is_the_corrected_table(cardlang, write, orchard):
    write("orchard/weather.rules", WEATHER)
    erratum = "Erratum: Table Weather\n  Rows:\n    D6 | Effect\n    1-3 |\n    4-6 | Shake."
    assert cardlang("build", orchard, "--with", write("storm.errata", erratum)).exit_code == 0
    markdown = Path("generated/orchard/reference.md").read_text("utf-8")
    assert "Roll at dawn.\n\n| D6 | Effect |\n|---|---|\n| 1-3 |  |\n| 4-6 | Shake. |\n" in markdown
    for part in ("Needs: at least 8", "Faces: 0, 0, 1", "At the table: Rattle", "### late-summer"):
        assert part in markdown
    reference, sheet = (text_of(f"generated/orchard/{name}.pdf") for name in ("reference", "quick-play"))
    for part in ("4-6 Shake.", "at least 8", "Rattle the *box* #twice.", "Roll on the Weather table."):
        assert part in reference
        assert part in sheet
    assert "1-5" not in sheet


def test_1918_fits_on_four_pages_with_every_rule_test_and_table(tmp_path):
    path = tmp_path / "sheet.pdf"
    path.write_bytes(quick_play_pdf(design_of("1918"), "letter"))
    with pdfplumber.open(path) as pdf:
        assert 2 <= len(pdf.pages) <= 4
    text = text_of(path).casefold()
    names = [block.name for kind in ("Rule", "Test", "Table", "Verb") for block in own_blocks("1918", kind)]
    assert [name for name in names if name.casefold() not in text] == []
