"""A designer's own look: layouts, boxes, pictures and fonts, and the folder that they may not leave."""

import io
import re
import struct
import zlib
from pathlib import Path

import pytest
from attrs import evolve
from PIL import Image

from cardlang.compile.design import compile_design
from cardlang.press.deck_list import faces_of
from cardlang.press.images import face_picture
from cardlang.press.look_blocks import look_of
from cardlang.press.typst_assets import built_in_icons
from cardlang.sources.games import load_sources
from tests.press.paper import MM, SENTENCE, card, card_list, chars_of, colour_on_card, cut_out, font, letters, picture
from tests.test_docs import ROOT, fenced

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'


def box(name, **keys):
    lines = ({"At": "5, 5", "Size": "30 x 10"} | keys).items()
    return f"Box: {name}\n" + "".join(f"  {key.replace('_', ' ')}: {value}\n" for key, value in lines)


def near(colour):
    return pytest.approx(colour, abs=6)


def test_a_box_is_where_it_says_in_the_type_that_it_asks_for(press):
    look = box("Words", Shows="Text", At="12, 30", Size="40 x 20", Align="top left", Text_size=14, Lettering="bold")
    result = press([card()], look=look + box("Panel", At="10, 60", Size="2 x 1 cm", Fill="#ff0000"))
    piece = cut_out(result.pages[0])
    (first,), (panel,), (left, top, *_) = chars_of(piece, "G"), piece.rects, piece.bbox
    assert (result.found, letters(piece)) == ([], "Glows.")
    assert ((first["x0"] - left) / MM, first["size"]) == pytest.approx((12, 14), abs=0.1)
    assert "Bold" in first["fontname"]
    edges = (panel["x0"] - left, panel["top"] - top, panel["width"], panel["height"])
    assert [edge / MM for edge in edges] == pytest.approx([10, 60, 20, 10], abs=0.1)


def test_boxes_vary_by_type_and_by_column_and_an_empty_one_is_left_out(press):
    look = box("Words", Shows="Text", At="5, 70") + box("Tools", For="Tool", Says="TOOL")
    look += box("Others", For="not Tool, not Eel", Says="OTHER") + box(
        "Rare", For="Find is rare", Says="RARE", At="5, 20"
    )
    look += box("Cost", Says="Pay", Shows="Cost", At="5, 40", Fill="#ff0000")
    rows = [card(Types="Tool", Cost=2), card(name="Gnat", Types="Pest", Find="Rare"), card(name="Eel", Types="Pest")]
    (page,) = press(rows, look=look).pages
    assert [letters(cut_out(page, n)) for n in range(3)] == ["Glows.TOOLPay2", "Glows.OTHERRARE", "Glows."]
    assert [colour_on_card(page, 6, 41, n) for n in range(2)] == [RED, WHITE]


def test_an_icon_repeats_by_a_column_or_is_named_by_one(press):
    look = "Layout: All\n  Hide: Text\n" + box("Lives", Icon="square", Times="Lives")
    look += box("Suit", Icon="Suit", At="5, 40", Size="20 x 20", Colour="#0000ff")
    result = press([card(Lives=7), card(name="Gnat", Lives="many", Suit="circle")], look=look)
    (page,) = result.pages
    assert len(cut_out(page).rects + cut_out(page).curves) == 7
    assert colour_on_card(page, 15, 50, 1) == BLUE
    assert [(one["code"], one["card"]) for one in result.found] == [("bad-value", "Gnat")]


def test_a_layout_for_some_cards_outranks_one_for_all_whatever_their_order(press):
    look = (
        "Layout: Pests\n  For: Pest\n  Colour: #ff0000\n\nLayout: All\n  Colour: #0000ff\n  Corner: Oil\n  Hide: Cost\n"
    )
    (page,) = press([card(Types="Tool", Cost=4, Oil=9), card(name="Gnat", Types="Pest")], look=look).pages
    assert [colour_on_card(page, 1.5, 40, n) for n in range(2)] == [BLUE, RED]
    assert letters(cut_out(page)) == "9OilLanternToolGlows."


def test_boxes_stretch_to_another_size_and_give_way_to_a_style(press):
    look = box("Words", Shows="Text") + box("Half", At="0, 44", Size="63 x 44", Fill="#ff0000")
    (page,) = press([card()], "--size", "tarot", look=look).pages
    assert [colour_on_card(page, 68, y) for y in (58, 62, 118)] == [WHITE, RED, RED]
    assert letters(cut_out(press([card()], "--style", "low-ink", look=look).pages[0])) == "LanternGlows."


def test_what_a_layout_loses_or_risks_is_reported(press):
    look = box("Edge", Shows="Name", At="1, 5") + box("Tiny", Shows="Story", At="5, 20") + box("Slip", Shows="Nmae")
    found = press([card(Story=SENTENCE * 3)], look=look + "Layout: Odd\n  For: Lantren\n").found
    assert {one["code"]: one["card"] or one["line"] for one in found} == {
        "unknown-name": 12,
        "unsafe": 2,
        "not-shown": "Lantern",
        "overflow": "Lantern",
    }
    assert 'the box "Tiny"' in found[-1]["message"]


@pytest.mark.parametrize(
    ("look", "line", "words"),
    [
        ("Layout: A\n  Style: baner", 2, '"banner"'),
        ("Layout: A\n  Colour: gren", 2, '"green"'),
        ("Layout: A\n  Background: frame", 2, "not a colour"),
        ("Layout: A\n  Size: 5 x 5", 2, "inches"),
        ("Layout: A\n  Color: red", 2, '"Colour"'),
        ("Layout: A\n  Font: Futura", 2, '"fonts"'),
        ("Layout: A\n  Font: look.ttf", 2, "no font"),
        ("Box: A\n  Shows: Name\n  Size: 5 x 5", 1, "At:"),
        (box("A", Shows="Name", At="5"), 2, "not a place"),
        (box("A", Shows="Name", Size="0 x 5"), 3, "not a size"),
        (box("A", Shows="Notes"), 4, "private"),
        (box("A", Shows="Name", Align="centr"), 5, '"centre"'),
        (box("A", Shows="Name", Text_size="big"), 5, "points"),
        (box("A"), 1, "nothing in it"),
    ],
)
def test_a_mistake_in_a_look_is_an_error_on_its_line(press, look, line, words):
    (mistake,) = press([card()], look=look, status=1).found
    assert (Path(mistake["file"]).name, mistake["line"]) == ("look.rules", line)
    assert words in f"{mistake['message']} {mistake['hint']}"


def test_a_box_whose_icon_or_picture_names_nothing_is_reported(press):
    found = press([card()], look=box("A", Shows="Text") + box("B", Icon="haert") + box("C", Picture="Atr")).found
    assert [(one["line"], one["hint"]) for one in found] == [(8, 'Did you mean "heart"?'), (12, 'Did you mean "Art"?')]


def test_backgrounds_art_and_backs_print(press, write):
    write("garden/frame.png", picture(BLUE))
    write("garden/art/lamp.jpg", picture(RED, kind="JPEG"))
    write("garden/rear.svg", SVG.format('<rect width="9" height="9" fill="#00ff00"/>'))
    look = "Layout: All\n  Background: frame.png\n  Back: rear.svg\n  Hide: Text\n" + box("Art", Picture="Art")
    rows = [card(Art="lamp.jpg"), card(name="Gnat", Art="art\\lamp.jpg", Back="frame.png"), card(name="Eel")]
    rows.append(card(name="Net", Art="LAMP"))
    result = press(rows, "--backs", "duplex", look=look)
    front, back = result.pages
    assert result.found == []
    assert [colour_on_card(front, 20, 10, n) for n in range(4)] == [near(RED), near(RED), near(BLUE), near(RED)]
    image = back.to_image(resolution=25.4).original.convert("RGB")
    assert [image.getpixel((x, 60)) for x in (168, 105)] == [(0, 255, 0), near(BLUE)]


def test_a_large_picture_is_scaled_once_and_again_when_it_changes(press, write, cache):
    write("garden/lamp.jpg", picture(RED, (3000, 2250), "JPEG"))
    (image,) = press([card(Art="lamp.jpg")]).pages[0].images
    (kept,) = cache.glob("cardlang/pictures/*")
    assert 700 < image["srcsize"][0] < 800
    kept.write_bytes(picture(WHITE, (30, 20)))
    assert press([card(Art="lamp.jpg")]).pages[0].images[0]["srcsize"] == (30, 20)
    write("garden/lamp.jpg", picture(BLUE, (3000, 2250), "JPEG"))
    assert colour_on_card(press([card(Art="lamp.jpg")]).pages[0], 30, 30) == near(BLUE)


@pytest.mark.parametrize(("width", "printed"), [(900, 900), (1000, 744), (1700, 850), (2600, 744)])
def test_a_picture_that_is_only_a_little_too_large_is_not_resampled(press, write, width, printed):
    write("garden/lamp.jpg", picture(RED, (width, width), "JPEG"))
    assert press([card(Art="lamp.jpg")]).pages[0].images[0]["srcsize"] == (printed, printed)


def test_what_cannot_be_seen_in_a_picture_does_not_tint_it_when_it_is_scaled(press, write):
    stripes = bytes([*RED, 255, *BLUE, 0]) * 1500 * 3000
    Image.frombytes("RGBA", (3000, 3000), stripes).save(write("garden/veil.png", b""), compress_level=1)
    page = press([card(Veil="veil.png")], look=box("Veil", Picture="Veil", Fill="white")).pages[0]
    assert colour_on_card(page, 20, 10) == near(tuple((part + 255) // 2 for part in RED))


def test_pictures_of_every_kind_keep_their_colour_and_their_way_up(press, write):
    turned = Image.Exif()
    turned[0x0112] = 6
    files = {
        "a.webp": picture(RED, kind="WEBP", lossless=True),
        "b.gif": picture(RED, kind="GIF"),
        "c.jpg": picture((0, 255, 255, 0), kind="JPEG", mode="CMYK"),
        "d.png": picture((*RED, 255), (1500, 1500), mode="RGBA"),
        "e.tif": picture(32896, kind="TIFF", mode="I;16"),
        "f.jpg": picture(RED, (700, 500), "JPEG", exif=turned),
    }
    result = press([card(name=name, Art=Path(write(f"garden/{name}", data)).name) for name, data in files.items()])
    (page,) = result.pages
    assert result.found == []
    assert [colour_on_card(page, 30, 30, n) for n in range(6)] == [*[near(RED)] * 4, near((128,) * 3), near(RED)]
    assert page.images[-1]["srcsize"] == (500, 700)


def test_art_that_cannot_be_used_is_reported_by_card_and_the_card_prints(press, write):
    write("garden/small.png", picture(RED, (100, 100)))
    write("garden/words.png", b"not a picture")
    write("garden/half.png", picture(RED)[:200])
    write("garden/odd.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="0" height="0"/>')
    arts = ["smal.png", "small.png", "words.png", "half.png", "odd.svg", "A lamp in the mist. " * 30]
    result = press([card(name=f"Moth {number}", Art=art) for number, art in enumerate(arts)])
    assert sorted((one["card"], one["code"]) for one in result.found) == [
        ("Moth 0", "missing-art"),
        ("Moth 1", "low-resolution"),
        ("Moth 2", "unreadable-art"),
        ("Moth 3", "unreadable-art"),
        ("Moth 4", "unreadable-art"),
        ("Moth 5", "missing-art"),
    ]
    assert result.found[0]["hint"] == 'Did you mean "small.png"?'
    assert letters(result.pages[0]).count("Glows.") == 6


@pytest.mark.parametrize("side", [8_000, 60_000])
def test_an_oversized_picture_is_refused_from_its_header(press, write, side):
    png = picture(RED, (1, 1))
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    write("garden/vast.png", png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    (refusal,) = press([card(Art="vast.png")], status=1).found
    assert (refusal["code"], refusal["card"]) == ("limit", "Lantern")
    assert "50 million pixels" in refusal["message"]


@pytest.mark.parametrize(("parent", "codes"), [("g", ["unreadable-art"]), ("switch", [])])
def test_a_part_of_a_drawing_that_cannot_print_is_reported(press, write, parent, codes):
    parts = f'<{parent}><foreignObject width="9" height="9"/><rect width="9" height="9"/></{parent}>'
    write("garden/plan.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{parts}</svg>')
    assert press([card(Art="plan.svg")]).codes == codes


def test_no_picture_comes_from_outside_the_folder(press, write):
    outside = Path(write("private.png", picture(RED))).resolve()
    write("garden/linking.svg", SVG.format('<image href="../private.png" width="9" height="9"/>'))
    Path("garden/link.png").symlink_to(outside)
    Path("garden/up").symlink_to(outside.parent)
    arts = ["../private.png", "..\\private.png", str(outside), "link.png", "up/private.png", "linking.svg", "C:\\a.png"]
    result = press([card(name=f"Moth {number}", Art=art) for number, art in enumerate(arts)])
    assert result.codes == ["outside-folder"] * len(arts)
    assert result.pages[0].images == []


def test_an_expansion_uses_the_pictures_of_its_base_game_and_its_own(press, write, orchard):
    write("orchard/leaf.png", picture(RED))
    write("orchard/look.rules", "Layout: Fruit\n  For: Fruit\n  Art: leaf.png\n")
    write("winter/leaf.png", picture(BLUE))
    cards = "Card: Sloe\n  Types: Fruit\n\nCard: Mite\n  Types: Pest\n  Art: leaf.png\n"
    write("winter/game.rules", f"Game: Winter\n  Language: 1\n  Expands: orchard\n\n{cards}")
    (page,) = press("winter").pages
    assert [colour_on_card(page, 30, 30, n) for n in range(2)] == [near(RED), near(BLUE)]


@pytest.mark.parametrize("called", ["fonts/blocks.ttf", "blocks.ttf", "garden blocks"])
def test_a_font_is_named_by_its_file_or_its_family(press, write, called):
    write("garden/fonts/blocks.ttf", font("Garden Blocks", "Lantern"))
    piece = cut_out(press([card()], look=f"Layout: All\n  Title font: {called}\n  Font: mono\n").pages[0])
    assert "GardenBlocks" in chars_of(piece, "L")[0]["fontname"]
    assert "DejaVuSansMono" in chars_of(piece, "G")[0]["fontname"]


@pytest.mark.parametrize(
    ("cut", "traits"),
    [("Light", {"usWeightClass": 300}), ("Condensed", {"usWidthClass": 3}), ("Italic", {"fsSelection": 1})],
)
def test_a_font_that_is_named_by_its_file_is_that_one_of_its_family(press, write, cut, traits):
    write("garden/fonts/plain.ttf", font("Oak", "LG"))
    write("garden/fonts/other.ttf", font("Oak", "LG", cut, **traits))
    piece = cut_out(press([card()], look="Layout: All\n  Title font: other.ttf\n  Font: plain.ttf\n").pages[0])
    assert [chars_of(piece, letter)[0]["fontname"].split("+")[1] for letter in "LG"] == [f"Oak{cut}", "Oak"]


def test_a_font_in_the_folder_supplies_missing_characters(press, write):
    write("garden/fonts/blocks.ttf", font("Garden Blocks", "龍"))
    result = press([card("A 龍 and a 虎.")])
    assert "GardenBlocks" in chars_of(result.pages[0], "龍")[0]["fontname"]
    assert [one["message"].split(": ")[1] for one in result.found] == ['"虎" (U+864E)']


def test_no_font_comes_from_outside_the_folder(press, write):
    outside = Path(write("private.ttf", font("Private", "L"))).resolve()
    assert press([card()], look="Layout: All\n  Font: ../private.ttf\n", status=1).codes == ["outside-folder"]
    Path("garden/fonts").mkdir()
    Path("garden/fonts/link.ttf").symlink_to(outside)
    assert press([card()], status=1).codes == ["outside-folder"]


def test_an_editor_can_move_a_box_and_draw_one_face(write):
    rules = write("look.rules", box("Dot", Fill="#ff0000") + box("Words", Shows="Text", At="5, 70"))
    design = compile_design(load_sources(write("cards.csv", card_list([card(SENTENCE * 4)])), [Path(rules)]))
    (face,), look = faces_of(design), look_of(design)
    moved = evolve(look, boxes=(evolve(look.boxes[0], y=40), look.boxes[1]))
    before, after = (Image.open(io.BytesIO(face_picture(face, one, dpi=254).data)) for one in (look, moved))
    assert before.size == (630, 880)
    assert [image.convert("RGB").getpixel((100, 450)) for image in (before, after)] == [WHITE, RED]
    drawn = face_picture(face, look, "svg")
    assert drawn.data.startswith(b"<svg")
    assert [warning.code for warning in drawn.diagnostics] == ["overflow"]


@pytest.mark.parametrize("start", ["Layout:", "Box:", "Icon:", "#place"])
def test_the_examples_in_the_manual_print_with_no_warning(press, write, start):
    (example,) = fenced("docs/layouts.md", start)
    write("garden/lamp.png", picture(RED))
    write("garden/card.typ", example)
    look = "Layout: All\n  Template: card.typ\n" if start == "#place" else example
    result = press([card(Types="Pest", Cost=1, Lives=3, Art="lamp.png")], look=look)
    assert (result.found, "Glows." in letters(result.pages[0])) == ([], True)


def test_the_manual_lists_the_built_in_icons():
    listed = re.search(r"Built in: (.*?)\.", (ROOT / "docs/layouts.md").read_text("utf-8"), re.DOTALL)[1]
    assert re.split(r",\s| and ", listed) == sorted(built_in_icons())
