"""Text in any script: the computer's fonts, each text's direction and language, and words inside drawings."""

from pathlib import Path

import pdfplumber
import pytest
import typst

from cardlang.press.writing_systems import language_of, runs_leftwards
from tests.press.paper import MM, card, chars_of, cut_out, font, letters, picture

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def install(installed, write):
    def add(families):
        for family, characters in families.items():
            write(f"computer/{family}.ttf", font(family, characters))
        installed[:] = typst.Fonts(False, False, [Path("computer").resolve()]).fonts()

    return add


def font_of(region, letter):
    return chars_of(region, letter)[0]["fontname"].split("+")[1]


def test_the_computers_fonts_draw_what_ours_lack_and_are_named(press, install, write):
    install({"Hanzi": "龍虎A", "Noto Color Emoji": "🔥❤", "LastResort": "龍虎🔥鳥", "Unused": "語"})
    write("garden/fonts/own.ttf", font("Own", "虎"))
    result = press([card("A 龍, 虎, 🔥, ❤\ufe0f and 鳥.")])
    piece = cut_out(result.pages[0])
    assert [font_of(piece, one) for one in "龍虎🔥"] == ["Hanzi", "Own", "NotoColorEmoji"]
    assert [char["fontname"][7:] for char in piece.chars if "❤" in char["text"]] == ["NotoColorEmoji"]
    assert "Libertinus" in font_of(piece, "A")
    said = {one["code"]: one["message"] for one in result.data["diagnostics"]}
    assert [name for name in ("Hanzi", "Emoji", "Own", "Unused") if name in said["system-font"]] == ["Hanzi", "Emoji"]
    assert said["missing-glyph"].endswith(': "鳥" (U+9CE5)')


def test_a_character_has_the_shape_of_its_cards_language(press, install):
    install({f"Noto Serif CJK {place}": "直の这這你한" for place in ("SC", "TC", "JP", "KR")})
    page = press([card(f"直{mark}") for mark in ("の", "这", "這你", "한")]).pages[0]
    assert [font_of(cut_out(page, at), "直")[-2:] for at in range(4)] == ["JP", "SC", "TC", "KR"]


@pytest.mark.parametrize("word", ["नमस्ते।", "山の"])
def test_words_are_never_set_in_the_font_for_mathematics(press, install, word):
    assert press([card(word)]).codes == ["missing-glyph"]
    install({"Proper": word})
    result = press([card(f"{word} ⨁", name=word)])
    chars = cut_out(result.pages[0]).chars
    assert {char["fontname"][7:] for char in chars if set(char["text"]) & set(word)} == {"Proper"}
    assert (result.codes, "Math" in font_of(result.pages[0], "⨁")) == ([], True)


def test_the_example_of_a_borrowed_character_is_not_a_plain_digit(press, install):
    install({"Noto Color Emoji": "1🔥"})
    (note,) = (one for one in press([card("1\ufe0f 🔥")]).data["diagnostics"] if one["code"] == "system-font")
    assert '"Noto Color Emoji" for "🔥"' in note["message"]


def test_chinese_characters_alone_follow_the_edition_and_the_other_cards():
    assert [language_of("山猫", *given) for given in [(), ("ja",), ("", "ja"), ("de",)]] == ["zh", "ja", "ja", "zh"]
    assert [language_of("كتاب", edition) for edition in ("", "fa", "de")] == ["ar", "fa", "ar"]
    assert [language_of("पत्ता", edition) for edition in ("", "mr")] == ["hi", "mr"]


def test_direction_is_that_of_most_words():
    texts = ["Dragon يسحب بطاقة", "The שלום card", "+2", "קלף"]
    assert list(map(runs_leftwards, texts)) == [True, False, None, True]


@pytest.mark.parametrize(("first", "second"), ["אב", "دو"])
def test_a_sentence_runs_from_the_right_and_ends_on_the_left(press, install, first, second):
    install({"Naskh": "دو"})
    short, long = f"{first} 7 {second}!", f"{first} {second} " * 120 + "\n" + f"{second}?"
    page = press([card(short), card(long, name="Long")]).pages[0]
    places = [chars_of(cut_out(page), one)[0]["x0"] for one in (first, "7", second, "!")]
    assert places == sorted(places, reverse=True)
    assert cut_out(page, 1).bbox[2] - chars_of(page, "?")[0]["x1"] < 12 * MM
    assert ("Naskh" if first == "د" else "Libertinus") in font_of(page, first)


def test_words_in_a_drawing_get_a_font_or_a_warning(press, install, write):
    install({"Hanzi": "龍"})
    for name, word in {"good": "龍", "bad": "<tspan>鳥</tspan>"}.items():
        text = f'<text x="20" y="30">{word}</text>'
        write(f"garden/{name}.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 60">{text}</svg>')
    result = press([card(Art="good.svg"), card(name="Gnat", Art="bad.svg")])
    assert font_of(cut_out(result.pages[0]), "龍") == "Hanzi"
    assert [(one["code"], one["line"], '"bad.svg"' in one["message"]) for one in result.found] == [
        ("missing-glyph", 3, True)
    ]


def test_the_chinese_sample_prints_whole_on_cards_and_in_the_reference(press, install, cardlang):
    text = (SAMPLES / "chinese.csv").read_text("utf-8")
    install({"Hanzi": {one for one in text if not one.isascii()}})
    result = press(str(SAMPLES / "chinese.csv"))
    assert result.found == []
    assert cardlang("build", SAMPLES / "chinese.csv").exit_code == 0
    with pdfplumber.open("generated/chinese/reference.pdf") as reference:
        for pages in (result.pages, reference.pages):
            assert [
                one for one in ("山猫", "花费（金色）", "抽一张牌。") if one not in "".join(map(letters, pages))
            ] == []
            assert {char["fontname"][7:] for page in pages for char in chars_of(page, "牌")} == {"Hanzi"}


@pytest.mark.parametrize("named", ["été/Éclair.png", "été/éclair", "art/été/Éclair.png"])
def test_art_is_found_however_its_accents_are_stored(press, write, named):
    write("garden/art/e\u0301te\u0301/E\u0301clair.png", picture("red"))
    result = press([card(Art=named)])
    assert (result.found, len(result.pages[0].images)) == ([], 1)
