"""The sheets, measured from the PDF itself."""

import io
import struct

import pdfplumber
import pytest
from attrs import evolve

from cardlang.diagnostics import InputError, Location
from cardlang.press import face_png, sheets_pdf
from cardlang.press.contents import Face, Run

MM = 72 / 25.4
SENTENCE = "When a moth lands on this card, draw two cards and give one to the player on your left. "


def card(text="", name="Lantern", **parts):
    return Face(name, text=((Run(text),),) if text else (), **parts)


def pages(sheets):
    return pdfplumber.open(io.BytesIO(sheets.pdf)).pages


def cuts(page):
    """The positions that the black cut marks point at, across and down, in points."""
    marks = [line for line in page.lines if line["stroking_color"] in (0, (0,))]
    across = {round(line["x0"], 2) for line in marks if line["width"] < 0.01}
    down = {round(line["top"], 2) for line in marks if line["height"] < 0.01}
    return sorted(across), sorted(down), marks


def cut_out(page, index=0, from_mm=0, to_mm=63):
    across, down, _ = cuts(page)
    x, y = across[index % 3], down[index // 3]
    return page.within_bbox((x + from_mm * MM, y, x + to_mm * MM, y + 88 * MM))


def first_card(face, **span):
    return cut_out(pages(sheets_pdf([face], "Night Garden"))[0], **span)


def letters(region):
    return "".join(char["text"] for char in region.chars).replace(" ", "")


def chars_of(region, letter):
    return [char for char in region.chars if char["text"] == letter and char["upright"]]


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_cut_marks_give_nine_cards_of_63_by_88(paper, size):
    (page,) = pages(sheets_pdf([card("Glows.", copies=9)], "Night Garden", paper))
    across, down, marks = cuts(page)

    assert (page.width / MM, page.height / MM) == pytest.approx(size, abs=0.1)
    assert [(x - across[0]) / MM for x in across] == pytest.approx([0, 63, 126, 189], abs=0.1)
    assert [(y - down[0]) / MM for y in down] == pytest.approx([0, 88, 176, 264], abs=0.1)
    assert len(marks) == 16
    for mark in marks:
        assert min(mark["x0"], mark["top"], page.width - mark["x1"], page.height - mark["bottom"]) > 0
        beside = mark["x1"] < across[0] or mark["x0"] > across[-1]
        assert beside or mark["bottom"] < down[0] or mark["top"] > down[-1]
    for index in range(9):
        piece = cut_out(page, index)
        frame = max(piece.curves, key=lambda curve: curve["width"] * curve["height"])
        assert (frame["x0"] - piece.bbox[0]) / MM == pytest.approx(2.5, abs=0.1)
        assert (piece.bbox[3] - frame["bottom"]) / MM == pytest.approx(2.5, abs=0.1)
        assert (frame["width"] / MM, frame["height"] / MM) == pytest.approx((58, 83), abs=0.1)


def test_every_copy_prints_in_order_with_a_footer():
    faces = [card("Glows.", copies=7), card("Hides.", copies=0), card("Bites.", name="Gnat", copies=4)]
    sheets = sheets_pdf(faces, "Night Garden")
    texts = [page.extract_text() for page in pages(sheets)]

    assert (sheets.pages, sheets.copies, sheets.diagnostics) == (2, 11, ())
    counts = [[text.count(word) for word in ("Glows.", "Hides.", "Bites.")] for text in texts]
    assert counts == [[7, 0, 2], [0, 0, 2]]
    assert "Night Garden" in texts[1]
    assert "Sheet 2 of 2" in texts[1]


def test_every_part_of_a_face_prints():
    stats = (("Glow", -3), ("Reach", "Far away"), ("Cost", 0), ("Oil", "007"), ("Age", 41), ("Wick", "+1"))
    face = card("Éclaire la forêt.", types=("Tool", "Light"), stats=stats, flavour="Żółć.", deck="Shed")
    printed = letters(first_card(evolve(face, corner="IX", source="Invented.", has_erratum=True)))
    parts = "Lantern Tool Light −3Glow FarawayReach 0Cost 007Oil 41Age +1Wick Éclairelaforêt. Żółć. Shed IX"
    assert [part for part in [*parts.split(), "revised", "†"] if part not in printed] == []


def test_a_fanned_hand_shows_the_first_stat_the_corner_mark_and_the_name():
    face = card("Glows.", stats=(("Glow", 7), ("Cost", 2)), corner="K")
    assert letters(first_card(face, to_mm=14)) == "7GlowKLantern"


def test_a_first_stat_too_long_for_the_corner_moves_to_the_others():
    face = card(stats=(("Reach", "The whole garden"),))
    assert "ThewholegardenReach" in letters(first_card(face, from_mm=14))


def test_keywords_are_bold_and_reminders_italic():
    piece = first_card(Face("Lamp", text=((Run("X", "keyword"), Run(" Y "), Run("Z", "reminder")),)))
    for letter, font in (("X", "Bold"), ("Y", "Regular"), ("Z", "Italic")):
        assert font in chars_of(piece, letter)[0]["fontname"]


def test_only_a_ringed_stat_is_white():
    piece = first_card(card(stats=(("Glow", 7), ("Cost", 2), ("Oil", 5)), ringed=("Glow", "Oil")))
    assert [min(chars_of(piece, digit)[0]["non_stroking_color"]) > 0.9 for digit in "725"] == [
        True,
        False,
        True,
    ]


def test_decks_differ_in_colour_and_shape_and_an_expansion_can_match_one():
    faces = [card(deck="Shed"), card(deck="Pond"), card(deck="Hedge", deck_position=0)]
    (page,) = pages(sheets_pdf(faces, "Night Garden"))
    emblems = [min(cut_out(page, i, to_mm=14).curves, key=lambda curve: curve["width"]) for i in range(3)]
    shed, pond, hedge = [(len(shape["pts"]), shape["non_stroking_color"]) for shape in emblems]
    assert shed == hedge
    assert shed[0] != pond[0]
    assert shed[1] != pond[1]


def test_text_shrinks_to_fit_and_stays_whole():
    counts = (1, 2, 3, 4, 6, 8)
    sheets = sheets_pdf([card(SENTENCE * count) for count in counts], "Night Garden")
    (page,) = pages(sheets)
    pieces = [cut_out(page, index, 14, 60.5) for index in range(len(counts))]
    sizes = [chars_of(piece, "W")[0]["size"] for piece in pieces]

    assert sheets.diagnostics == ()
    assert sizes[0] > 10
    assert 6 <= sizes[-1] < sizes[-2] < 9
    for piece, count in zip(pieces, counts, strict=True):
        assert SENTENCE.replace(" ", "") * count in letters(piece)


def test_one_long_word_shrinks_the_text_and_the_name():
    word = "Nachtfalterlaternenputzerverein"
    sheets = sheets_pdf([card(f"Join the {word}.", name=word)], "Night Garden")
    assert sheets.diagnostics == ()
    assert letters(cut_out(pages(sheets)[0], 0, 15.5, 59)).count(word) == 2


@pytest.mark.parametrize(
    ("face", "complaint"),
    [
        (card(SENTENCE * 50), "The text of"),
        (card("Glows.\n" * 200), "The text of"),
        (card(flavour=SENTENCE * 30), "The text of"),
        (card("m" * 60), "A word in"),
        (card(name="Lantern " * 30), "The name of"),
        (card(types=("Light",) * 40), "The types of"),
        (card(stats=tuple((f"Stat {n}", n) for n in range(40))), "The stats of"),
        (card(corner="Grand Marshal"), "The corner mark"),
        (card(deck="Garden shed " * 9), "The name of the deck"),
    ],
)
def test_overflow_is_a_warning_that_names_the_card(face, complaint):
    face = evolve(face, copies=2, location=Location("garden.cards", 12))
    sheets = sheets_pdf([card("Bites.", name="Gnat"), face], "Night Garden")
    (warning,) = sheets.diagnostics

    assert (warning.severity, warning.code) == ("warning", "overflow")
    assert (warning.card, warning.location) == (face.name, face.location)
    assert warning.message.startswith(complaint)
    assert len(pages(sheets)) == sheets.pages == 1


def test_overflow_is_marked_and_does_not_spill_onto_the_card_below():
    (page,) = pages(sheets_pdf([card(SENTENCE * 50)], "Night Garden"))
    assert "textcutoff" in letters(cut_out(page))
    below = cut_out(page, 3).to_image(resolution=50).original.convert("L")
    assert below.getextrema() == (255, 255)


def test_a_missing_glyph_is_a_warning_that_names_the_card_and_the_character():
    faces = [card("Ærø, Жук, λ, e\u0301 ♠ → ★\tfine\n"), card("A 龍 or a 龍.", name="Wyrm", flavour="\x07")]
    wyrm, title = sheets_pdf(faces, "Garden 🌙").diagnostics
    assert (wyrm.severity, wyrm.code, wyrm.card) == ("warning", "missing-glyph", "Wyrm")
    assert wyrm.message.endswith(': "龍" (U+9F8D), U+0007')
    assert "U+1F319" in title.message


@pytest.mark.parametrize("markup", ["#panic()", "*a* _b_ $c$", '"]) // \\ @d', "{{ 6*7 }}", "<b>--</b>"])
def test_markup_stays_text(markup):
    face = card(markup, name=markup, types=(markup,), stats=((markup, 1),), flavour=markup, deck=markup)
    (page,) = pages(sheets_pdf([face], markup))
    assert letters(page).count(markup.replace(" ", "")) == 8  # the name prints twice, and the title once


def test_output_is_repeatable_and_carries_no_clock_time():
    faces = [card("Glows.", copies=3), card(name="Gnat", deck="Pond")]
    pdf = sheets_pdf(faces, "Night Garden").pdf
    assert pdf == sheets_pdf(faces, "Night Garden").pdf
    assert pdfplumber.open(io.BytesIO(pdf)).metadata["CreationDate"].startswith("D:1970")
    assert face_png(faces[0], 50) == face_png(faces[0], 50)


def test_a_picture_is_one_card_at_the_chosen_resolution():
    png = face_png(card("Glows.", copies=3), ppi=254)
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (630, 880)


def test_no_cards_give_a_blank_sheet_and_a_warning():
    sheets = sheets_pdf([], "Night Garden")
    assert [warning.code for warning in sheets.diagnostics] == ["no-cards"]
    assert len(pages(sheets)) == sheets.pages == 1


@pytest.mark.parametrize(
    ("face", "paper", "code"),
    [
        (card(), "a3", "unknown-paper"),
        (card(accent="teal"), "a4", "bad-colour"),
        (card(copies=-1), "a4", "bad-copies"),
        (card(copies=100_001), "a4", "too-many-copies"),
    ],
)
def test_unusable_input_is_refused(face, paper, code):
    with pytest.raises(InputError) as refusal:
        sheets_pdf([face], "Night Garden", paper)
    assert [diagnostic.code for diagnostic in refusal.value.diagnostics] == [code]
