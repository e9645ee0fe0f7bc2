"""Translations: the translator's list, what `check` says of it, and the edition that is printed from it."""

import csv
import io
from pathlib import Path

import pytest

from cardlang.press.translation.numbers_and_icons import icons_in, numbers_differ
from tests.press.paper import card, card_list, chars_of, colour_on_card, cut_out, letters
from tests.sources.workbooks import xlsx

LIST = Path("orchard/translations/de.csv")
STING = "Roll 1d6. If the roll is 4 or more, discard 1 enemy Fruit card in play."
STICH = "Wirf 1W6. Bei 4 oder mehr wirf eine gegnerische Frucht ab."
NAMES = {"Apple": "Apfel", "Pear": "Birne", "Wasp": "Wespe", "Orchard": "Obstgarten", "Fruit": "Frucht", "Tree": "Baum"}
NAMES |= {"Pest": "Schädling", "Worth": "Wert", "revised": "geändert"}


def rows(path=LIST):
    return {row["Id"]: row for row in csv.DictReader(io.StringIO(Path(path).read_text("utf-8-sig")))}


def fill(changes, path=LIST):
    Path(path).write_bytes(card_list([row | changes.get(key, {}) for key, row in rows(path).items()]))


@pytest.fixture
def german(cardlang, orchard):
    assert cardlang("translate", orchard, "de").exit_code == 0
    fill({key: {"Name": NAMES[row["Original name"]]} for key, row in rows().items()})
    fill({"Wasp": {"Text": STICH}})
    return lambda: [(one["code"], one["card"]) for one in cardlang("check", orchard, "--json").data["diagnostics"]]


def reword(old, new, file="orchard/tree.cards"):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def test_the_list_has_all_that_is_printed_and_check_names_what_is_missing(cardlang, orchard):
    written = cardlang("translate", orchard, "de", "--json").data
    assert {row["Original name"] for row in rows().values()} == set(NAMES)
    assert (rows()["Wasp"]["Original text"], written["rows"], written["waiting"]) == (STING, 9, list(rows()))
    fill({"Apple": {"Name": "Apfel"}, "Wasp": {"Name": "Wespe"}})
    found = cardlang("check", orchard, "--json").data["diagnostics"]
    assert [(one["message"], one["line"]) for one in found[:2]] == [
        ('"Pear" has no name in "de"', 3),
        ('"Wasp" has no text in "de"', 4),
    ]
    assert (len(found), '"Fruit"' in found[2]["message"]) == (3, True)


def test_an_edition_is_printed_exported_and_built_and_the_english_still_plays(cardlang, press, orchard, german, write):
    write("orchard/look.rules", "Layout: Pests\n  For: Pest\n  Colour: #ff0000\n")
    assert german() == []
    result = press(orchard, "--language", "de", "--only", "Wespe", "--only", "Pear", "--backs", "duplex")
    printed = "".join(map(letters, result.pages)).casefold()
    assert [word for word in (*NAMES, *NAMES.values()) if word.casefold() in printed] == list(NAMES.values())[1:]
    assert (result.found, colour_on_card(result.pages[0], 1, 40, 3)) == ([], (255, 0, 0))
    wasp = cardlang("export", orchard, "--language", "DE", "--format", "json", "--out", "de.json", "--json").data[
        "cards"
    ][2]
    assert [wasp[key] for key in ("id", "name", "types", "text")] == ["Wasp", "Wespe", ["Schädling"], STICH]
    assert "1 ruling passed" in cardlang("build", orchard, "--language", "de").stdout
    assert STICH in Path("generated/orchard-de/reference.md").read_text("utf-8")


def test_a_rewording_leaves_a_translation_standing(cardlang, orchard, german):
    reword("If the roll is 4 or more", "If the roll is at least 4")
    assert german() == []
    assert cardlang("translate", orchard, "de", "--json").data["waiting"] == []
    assert ("at least 4" in rows()["Wasp"]["Original text"], rows()["Wasp"]["Text"]) == (True, STICH)


def test_a_change_of_meaning_is_named_until_the_translator_has_seen_to_it(cardlang, press, orchard, german):
    reword("enemy Fruit", "enemy Pest")
    assert german() == [("stale-translation", "Wasp")]
    result = press(orchard, "--language", "de", "--only", "Wasp")
    assert (result.codes, "enemyPest" in letters(result.pages[0])) == (["stale-translation"], True)
    for _ in range(2):
        assert cardlang("translate", orchard, "de", "--json").data["waiting"] == ["Wasp"]
    assert ([rows()["Wasp"][key] for key in ("Earlier text", "Text")], german()) == (
        [STING, STICH],
        [("stale-translation", "Wasp")],
    )
    fill({"Wasp": {"Text": STICH.replace("Frucht", "Plage"), "Earlier text": ""}})
    assert german() == []


@pytest.mark.parametrize(("text", "code"), [(STICH.replace("4", "5"), "numbers"), (f"{STICH} ★", "icons")])
def test_other_numbers_or_icons_are_named(german, text, code):
    fill({"Wasp": {"Text": text}})
    assert german() == [(f"translation-{code}", "Wasp")]


@pytest.mark.parametrize(
    ("english", "language", "right", "wrong"),
    [
        ("Draw 2 cards.", "de", "Ziehe zwei Karten.", "Ziehe Karten."),
        ("Draw two cards.", "de", "Ziehe 2 Karten.", "Ziehe drei Karten."),
        ("Draw a card.", "fr", "Piochez 1 carte.", "Piochez 2 cartes."),
        ("Gets -1 Worth.", "de", "Erhält −1 Wert.", "Erhält +1 Wert."),
        ("Pay 1,000 for 2-3 cards.", "de", "Zahle 1.000 für 2–3 Karten.", "Zahle 100 für 2–3 Karten."),
        ("Draw 2 cards. -1 Worth.", "zh", "抽两张牌。价值-1。", "抽三张牌。价值-1。"),
        ("Deal 3 damage.", "ar", "ألحق ٣ ضرر.", "ألحق ٤ ضرر."),
    ],
)
def test_numbers_are_compared_however_they_are_written(english, language, right, wrong):
    assert [numbers_differ(english, text, language) for text in (right, wrong)] == [False, True]


def test_icons_are_counted():
    assert icons_in("Pay {Coin}{coin} or $2: 🔥 \\{x}") == {"{coin}": 2, "$": 1, "🔥": 1}


def test_bringing_a_list_up_to_date_loses_nothing(cardlang, orchard, german, write):
    fill({"Apple": {"Remarks": "Or Äpfelchen?"}})
    reword("Card: Apple", "Card: Plum")
    assert german() == [("unused-translation", None), ("missing-translation", "Plum")]
    cardlang("translate", orchard, "de")
    assert (rows()["Apple"]["Name"], rows()["Apple"]["Remarks"], list(rows())[-1]) == ("Apfel", "Or Äpfelchen?", "Plum")


def test_a_keyword_is_bold_and_has_its_reminder(cardlang, press, orchard, write):
    write(
        "orchard/more.rules",
        "Keyword: Ripe\n  Means: Draw a card.\n  Reminder: Draw a card.\nCard: Fig\n  Text: Ripe.\n",
    )
    cardlang("translate", orchard, "de")
    fill({"Fig": {"Name": "Feige", "Text": "Qreif."}, "Keyword: Ripe": {"Name": "Qreif", "Text": "Zieh eine Karte."}})
    piece = cut_out(press(orchard, "--language", "de", "--only", "Fig").pages[0])
    assert "Qreif.(ZieheineKarte.)" in letters(piece)
    assert ("Bold" in chars_of(piece, "Q")[0]["fontname"], "Italic" in chars_of(piece, "Z")[0]["fontname"]) == (
        True,
        True,
    )


def test_a_list_alone_has_its_own_columns_translated_and_its_text_stays_text(cardlang, press, write):
    cards = write("quiz.csv", card_list([card("+1 Card", Id="007", Answer="A lamp of course", Notes="Secret")]))
    file = cardlang("translate", cards, "fr", "--json").data["file"]
    assert (Path(file), "Secret" in Path(file).read_text("utf-8")) == (Path("quiz.translations/fr.csv"), False)
    assert rows(file)["007"]["Original text"] == " +1 Card"
    fill(
        {
            "007": {"Id": "7", "Name": "Lampe", "Text": "+1 *Carte*", "Answer": "Bien sûr"},
            "Word: Answer": {"Name": "Mot"},
        },
        file,
    )
    assert "Lampe+1*Carte*Mot:Biensûr" in letters(cut_out(press(cards, "--language", "fr").pages[0]))
    reword("+1 Card", "+1 Coin", cards)
    assert "stale-translation" in press(cards, "--language", "fr").codes


def test_a_workbook_made_by_hand_is_read_and_never_written_over(cardlang, orchard, write):
    book = xlsx({"Karten": [["Deutsch"], ["Id", "Kartenname", "Kartentext"], ["wasp", "Wespe", STICH]]})
    file = write("de.xlsx", book)
    data = cardlang(
        "export", orchard, "--only", "Wasp", "--language", file, "--format", "json", "--out", "o", "--json"
    ).data
    assert (data["cards"][0]["text"], data["diagnostics"][0]["code"]) == (STICH, "no-original")
    assert (cardlang("translate", orchard, file).exit_code, Path(file).read_bytes()) == (1, book)
    assert cardlang("translate", orchard, file, "--out", "de.csv").exit_code == 0
    assert f"wasp,Wespe,{STICH}," in Path("de.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("print orchard --language fr --out out.pdf", "unknown-language"),
        ("translate orchard ../german", "unknown-language"),
        ("translate orchard de --out orchard/more.csv", "unwritable-file"),
        ("translate orchard fr --out orchard/translations/de.csv", "unwritable-file"),
        ("translate great-war de", "bundled-game"),
        ("print orchard --language twice/it.csv --out out.pdf", "repeated-translation"),
    ],
)
def test_a_refusal(cardlang, german, write, call, code):
    write("twice/it.csv", "Id,Name\nApple,Mela\napple,Pomo\n")
    assert [one["code"] for one in cardlang(*call.split(), "--json").data["diagnostics"]] == [code]
