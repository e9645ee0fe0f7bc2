"""What the built-in styles put on a card, how they fit it, and what they report."""

import pytest
from PIL import ImageStat

from tests.press.paper import MM, SENTENCE, STYLES, card, chars_of, colour_on_card, cut_out, letters

styles = pytest.mark.parametrize("style", STYLES)


@styles
@pytest.mark.parametrize("size", ["poker", "mini", "tarot"])
def test_every_public_column_prints_inside_the_safe_zone(press, style, size):
    stats = {"Glow": "-3", "Reach": "Far", "Oil": "007", "Wick": "+1"}
    row = card("Éclaire la forêt.", Types="Tool, Light", Flavour="Żółć.", Deck="Shed", Notes="Secret", **stats)
    row |= {"When dropped": "It goes out for good.", "Source": "Second printing"}
    result = press([row], "--style", style, "--size", size)
    piece = cut_out(result.pages[0])
    parts = "Lantern Tool Light −3Glow FarReach 007Oil +1Wick Éclairelaforêt. Żółć. Shed Whendropped:Itgoesoutforgood."
    assert result.found == []
    assert [part for part in [*parts.split(), "Secondprinting"] if part not in letters(piece)] == []
    assert "Secret" not in letters(result.pages[0])
    left, top, right, bottom = piece.bbox
    # A letter's box is taller than its ink, so its baseline stands for it.
    for x, y in ((char["matrix"][4], piece.root_page.height - char["matrix"][5]) for char in piece.chars):
        assert min(x - left, y - top, right - x, bottom - y) / MM > 2.95


@styles
def test_text_shrinks_to_fit_and_stays_whole_and_readable(press, style):
    counts = (1, 2, 3, 4, 6, 8)
    result = press([card(SENTENCE * count, f"Moth {count}") for count in counts], "--style", style)
    pieces = [cut_out(result.pages[0], index) for index in range(len(counts))]
    sizes = [chars_of(piece, "W")[0]["size"] for piece in pieces]

    assert result.found == []
    assert sizes[0] > 10
    assert 6 <= sizes[-1] < 9
    for piece, count in zip(pieces, counts, strict=True):
        assert SENTENCE.replace(" ", "") * count in letters(piece)


@styles
def test_one_long_word_shrinks_the_text_and_the_name(press, style):
    word = "Nachtfalterlaternenputzerverein"
    result = press([card(f"Join the {word}.", word, Cost=1)], "--style", style)
    assert result.found == []
    assert letters(cut_out(result.pages[0])).count(word) == (3 if style == "spine" else 2)


@styles
@pytest.mark.parametrize("count", [12, 40])
def test_many_stats_all_print(press, style, count):
    stats = {f"Stat {chr(97 + n // 26)}{chr(97 + n % 26)}": 100 + n for n in range(count)}
    result = press([card(**stats)], "--style", style)
    assert result.found == []
    assert [value for value in stats.values() if str(value) not in letters(cut_out(result.pages[0]))] == []


@styles
def test_overflow_is_a_warning_that_names_the_card_and_the_part(press, style):
    rows = {
        "The text of": card(SENTENCE * 50, "Long"),
        "A word in": card("m" * 60, "Wide"),
        "The name of": card(name="Lantern " * 30 + "lit"),
        "The types of": card(name="Mixed", Types=", ".join(f"Light {n}" for n in range(40))),
        "The name of the deck": card(name="Stored", Deck="Garden shed " * 12),
    }
    found = press([row | {"Copies": 2} for row in (card(), *rows.values())], "--style", style).found
    assert {(one["severity"], one["code"]) for one in found} == {("warning", "overflow")}
    assert [(one["card"], one["line"]) for one in found] == [(row["Name"], n) for n, row in enumerate(rows.values(), 3)]
    assert all(one["message"].startswith(start) for one, start in zip(found, rows, strict=True))


def test_a_fanned_hand_shows_the_corner_stat_and_the_name(press):
    piece = cut_out(press([card(Glow=7, Cost=2)], "--style", "spine").pages[0])
    left, top, _, bottom = piece.bbox
    assert letters(piece.within_bbox((left, top, left + 14 * MM, bottom))) == "7GlowLantern"


def test_a_card_with_only_a_name_says_it_large(press):
    question = "What did the lighthouse keeper whisper to the passing ships?"
    (page,) = press([{"Name": "Kite"}, {"Name": question}]).pages
    assert chars_of(cut_out(page), "K")[0]["size"] > 20
    assert letters(cut_out(page, 1)) == question.replace(" ", "")


def test_a_text_that_is_only_a_value_is_set_large(press):
    assert chars_of(cut_out(press([card("+7")]).pages[0]), "7")[0]["size"] > 30


def test_low_ink_uses_a_small_part_of_the_ink(press):
    def ink(style):
        (page,) = press([card(SENTENCE, Types="Tool", Cost=2)], "--style", style).pages
        return (
            1
            - ImageStat.Stat(cut_out(page).to_image(resolution=100, antialias=True).original.convert("L")).mean[0] / 255
        )

    assert ink("low-ink") < 0.06
    assert ink("low-ink") < ink("banner") / 5


def test_a_colour_that_a_card_names_is_its_colour(press):
    rows = [card(Types="Green"), card(name="Gnat", Types="Pest", Colour="#102030"), card(name="Eel", Types="Red")]
    (page,) = press(rows).pages
    colours = [colour_on_card(page, 1.5, 40, index) for index in range(3)]
    assert colours == [(0x2F, 0x84, 0x46), (0x10, 0x20, 0x30), (0xC0, 0x30, 0x2B)]
    assert "#102030" not in letters(page)


def test_a_list_with_no_types_is_coloured_by_its_groups_and_shows_its_ids(press):
    homes = ["Pond", "Shed", "Pond", "Shed"]
    (page,) = press([card(name=f"Moth {n}", Id=f"M-{n}", Cost=n % 2, Home=home) for n, home in enumerate(homes)]).pages
    pond, shed, *again = (colour_on_card(page, 1.5, 40, index) for index in range(4))
    assert again == [pond, shed] != [shed, pond]
    assert letters(cut_out(page, 3)).endswith("M-3")


def test_compiled_text_has_bold_keywords_reminders_and_icons_for_stats(press, write, orchard):
    rules = (
        "Keyword: Zesty\n  Means: This card gets +1 Worth.\n  Reminder: Quite ripe.\n\nIcon: Worth\n  Picture: coin\n"
    )
    more = write("more.rules", rules + "\nCard: Lime\n  Types: Fruit\n  Text: Zesty.\n    Pest cards get -1 Worth.\n")
    options = ("--card", "Lime", "--style", "low-ink", "--with", more)
    piece = cut_out(press(orchard, *options).pages[0])
    assert "Zesty.(Quiteripe.)Pestcardsget-1Worth." in letters(piece)
    for letter, font in (("Z", "Bold"), ("Q", "Italic"), ("W", "Regular")):
        assert font in chars_of(piece, letter)[0]["fontname"]
    one, word = chars_of(piece, "1")[0], chars_of(piece, "W")[0]
    assert [curve for curve in piece.curves if one["x1"] < curve["x0"] < curve["x1"] < word["x0"]]


def test_a_sheets_own_markup_gives_bold_italics_and_icons(press):
    look = "Spreadsheet: cards.csv\n  Bold: <b>...</b>\n  Italic: _..._\n  Icons: [...]\n"
    result = press([card("<b>X</b> Y _Z_ [heart] [hart]")], "--style", "low-ink", look=look)
    piece = cut_out(result.pages[0])
    for letter, font in (("X", "Bold"), ("Y", "Regular"), ("Z", "Italic")):
        assert font in chars_of(piece, letter)[0]["fontname"]
    assert letters(piece) == "LanternXYZhart"
    assert [(one["code"], one["card"], one["hint"]) for one in result.found] == [
        ("unknown-icon", "Lantern", 'Did you mean "heart"?')
    ]


def test_a_missing_glyph_is_a_warning_that_names_the_card_and_the_character(press):
    (wyrm,) = press([card("Ærø, Жук, λ, e\u0301 ♠ → ★"), card("A 龍 or a 龍." + "龍" * 60, "Wyrm")]).found
    assert (wyrm["severity"], wyrm["code"], wyrm["card"]) == ("warning", "missing-glyph", "Wyrm")
    assert wyrm["message"].endswith(': "龍" (U+9F8D)')


@styles
def test_markup_stays_text(press, style):
    marks = ["#panic()", "*a* _b_ $c$", '"]) // \\ @d', "{{ 6*7 }}", "<b>--</b>", "=1+1"]
    rows = [card(mark, mark, Types=mark, Flavour=mark, Deck=mark, More=mark) for mark in marks]
    (page,) = press(rows, "--style", style).pages
    for index, mark in enumerate(marks):
        assert letters(cut_out(page, index)).count(mark.replace(" ", "")) == (7 if style == "spine" else 6)
