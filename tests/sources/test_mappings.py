"""Lists in a game: `--with`, `--column`, the `Spreadsheet:` block, and a sheet's own markup."""

from pathlib import Path

import pytest

from cardlang.sources.games import load_sources
from cardlang.sources.markup import pieces
from tests.sources.workbooks import cards, said, xlsx


@pytest.mark.parametrize(
    "cell", ["Fruit - Pest", "fruit/PEST", "Fruit; Pest", "Fruit — Pest.", "Fruit Pest", "Fruit-Pest"]
)
def test_types_split_over_a_game(cell, orchard, write):
    file = write("new.csv", f"Name,Type\nGall,{cell}")
    assert cards(orchard, [Path(file)])["Gall"] == {"Types": "Fruit, Pest"}
    assert cards(file)["Gall"] == {"Types": cell}


def test_a_games_own_words_outrank_guesses(orchard, write):
    write("orchard/more.rules", "Type: Stone/Pip\nType: Wind-fall\nStat: Count")
    write("orchard/more.tsv", "Name\tType\tcount\tWorth\nPlum\tStone/Pip, Wind-fall / Fruit\t$4.0\t-")
    write("orchard/~$more.xlsx", "a lock")
    write("orchard/memo.txt", "not a list")
    assert cards(orchard)["Plum"] == {"Count": "4", "Types": "Stone/Pip, Wind-fall, Fruit"}


def test_no_copies_takes_a_card_out_of_a_game(orchard, write, cardlang):
    result = cardlang("check", orchard, "--with", write("cut.csv", "Name,Qty\nApple,0"), "--json")
    assert result.data["copies"] == 5


def test_an_undeclared_column_is_one_error_until_it_is_mapped(orchard, write, cardlang):
    check = ("check", orchard, "--json", "--with", write("new.csv", "Name,Type,Owner\nFig,Fruit,1\nSloe,Fruit,2"))
    [found] = cardlang(*check).data["diagnostics"]
    assert (found["code"], found["line"], found["column"]) == ("unknown-key", 1, 3)
    assert cardlang(*check, "--column", "notes=owner").exit_code == 0
    assert cards(orchard, [Path("new.csv")], columns=[("worth", "Owner")])["Sloe"]["Worth"] == "2"


def test_column_outranks_what_a_header_says(write):
    file = write("list.csv", "Name,Thing,Stock,Text,Does\nx,Ox,2,old,new")
    found = cards(file, columns=[("name", "thing"), ("copies", "Stock"), ("text", "Does")])
    assert found == {"Ox": {"Copies": "2", "Text": "new", "Name (column A)": "x", "Text (column D)": "old"}}


@pytest.mark.parametrize(
    ("column", "status", "words"),
    [("name", 2, "ROLE=HEADER"), ("nmae=Name", 2, 'mean "name"'), ("text=Efect", 1, 'mean "Effect"')],
)
def test_a_wrong_column(column, status, words, write, cardlang):
    result = cardlang("check", write("list.csv", "Name,Effect\nOx,Pull."), "--column", column)
    assert result.exit_code == status
    assert words in result.stderr


def test_one_column_holds_the_names(write, cardlang):
    result = cardlang("check", write("list.csv", "A,B\nOx,Ass"), "--column", "name=A", "--column", "name=B")
    assert (result.exit_code, "given twice" in result.stderr) == (2, True)


def test_a_mapping_saved_in_the_game(orchard, write, cardlang):
    tabs = {
        "Fruit": [["Was", "Kind", "Also", "Points", "Who, when"], ["Fig", "Fruit", "Pest", 2, "me"]],
        "Pests": [["Bug", "First", "Then"], ["Moth", "<b>Roll</b> 1d6.", "Discard 1 [Fruit] card<br>in play."]],
        "Ideas": [["Name", "Qty"], ["Dragon", 1]],
    }
    write("orchard/data/cards.xlsx", xlsx(tabs))
    mapping = """
        Spreadsheet: data/cards.xlsx
          Tabs: Fruit
          Name: Was
          Type: Kind, Also
          Worth: Points
          Notes: "Who, when"

        Spreadsheet: data/cards.xlsx
          Tabs: Pests
          Name: Bug
          Text: First, Then
          Line break: <br>
          Bold: <b>...</b>
          Icons: [...]
        """
    write("orchard/lists.rules", mapping)
    found = cards(orchard)
    assert found["Fig"] == {"Types": "Fruit, Pest", "Worth": "2", "Notes": "me"}
    assert found["Moth"] == {"Text": "**Roll** 1d6.\nDiscard 1 {Fruit} card\nin play."}
    assert "Dragon" not in found
    marked, plain = (
        cardlang("explain", orchard, text, "--json").data["effects"]
        for text in ("Moth", "Roll 1d6. Discard 1 Fruit card in play.")
    )
    assert marked == plain != []


def test_a_mistake_in_marked_text_is_underlined(orchard, write, cardlang):
    write("orchard/lists.rules", "Spreadsheet: *\n  Bold: <b>...</b>")
    result = cardlang(
        "check", orchard, "--with", write("new.csv", "Name,Text\nMoth,<b>Discard</b> 1 <b>Friut</b> card.")
    )
    assert "2 | **Discard** 1 **Friut** card.\n    |                 ^^^^^\n" in result.stderr


@pytest.mark.parametrize(
    ("settings", "cell", "expected"),
    [
        ("Line break: \\n, <br>", "a\\nb <BR> c **d**", [("a\nb\nc **d**", "plain")]),
        ("Bold: <b>...</b>", "<b>a</b><b>b</b> *c* {d} <i>e <b>f", [("ab", "bold"), (" *c* {d} <i>e <b>f", "plain")]),
        ("Bold: *...*", "2 * 3 * *a*", [("2 * 3 * ", "plain"), ("a", "bold")]),
        ("Bold: **...**\n  Italic: *...*", "***a*** *b*", [("a", "bold-italic"), (" ", "plain"), ("b", "italic")]),
        ("Bold: <b>...</b>\n  Italic: _..._", "_a_<b>b</b>", [("a", "italic"), ("b", "bold")]),
        ("Icons: :...:", "Pay: 2:sun::ox:", [("Pay: 2", "plain"), ("sun", "icon"), ("ox", "icon")]),
        ("Icons: @ is sun, E is energy", "@ Eat 2E", [("sun", "icon"), (" Eat 2", "plain"), ("energy", "icon")]),
    ],
)
def test_markup_is_normalised_and_the_rest_stays_text(settings, cell, expected, write):
    mapping = write("look/look.rules", f"Spreadsheet: list.csv\n  {settings}".encode())
    [card] = load_sources(write("list.csv", f"Name,Text\nOx,{cell}"), [Path(mapping)]).blocks
    letters = [
        (letter, piece.style)
        for piece in pieces(card.need("Text").text, card.need("Text").marked)
        for letter in piece.text
    ]
    assert letters == [(letter, style) for text, style in expected for letter in text]


@pytest.mark.parametrize(
    ("block", "code", "line"),
    [
        ("Spreadsheet: list.csv\n  Notes: Secrets", "unknown-column", 2),
        ("Spreadsheet: list.csv\n  Tabs: Cards", "unknown-tab", 2),
        ("Spreadsheet: list.csv\n  Bold: <b>", "bad-value", 2),
        ("Spreadsheet: list.csv\nSpreadsheet: list.csv", "repeated-block", 2),
        ("Spreadsheet: lists.csv", "missing-file", 1),
        ("Spreadsheet: ../outside.csv", "outside-folder", 1),
        ("Spreadsheet: game.rules", "unknown-file", 1),
    ],
)
def test_a_mistake_in_a_mapping(block, code, line, orchard, write):
    write("outside.csv", "Name\nOx")
    write("orchard/list.csv", "Name\nOx")
    write("orchard/lists.rules", block)
    assert said(orchard) == [("error", code, line)]


def test_an_overlay_brings_its_list_into_a_game(orchard, write):
    write("extra/extra.csv", "Thing\nFig")
    overlay = write("extra/extra.rules", "Spreadsheet: extra.csv\n  Name: Thing")
    assert "Fig" in cards(orchard, [Path(overlay)])


@pytest.mark.parametrize(
    ("block", "code"), [("Spreadsheet: other.csv", "unknown-file"), ("Stat: X", "misplaced-block")]
)
def test_a_list_alone_takes_only_what_applies_to_it(block, code, write):
    assert said(write("list.csv", "Name\nOx"), [Path(write("look.rules", block))]) == [("error", code, 1)]
