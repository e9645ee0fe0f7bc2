"""A card is saved into its own spreadsheet, and nothing else in the file changes."""

import io
import re
import zipfile
from pathlib import Path
from xml.sax.saxutils import unescape

import openpyxl
import pytest
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from cardlang.diagnostics import InputError
from cardlang.sources.spreadsheets.writing.books import Cell, Formula
from cardlang.sources.spreadsheets.writing.formulas import dependents
from tests.sources.workbooks import cards, ods, ods_of, xls, xlsx, zipped

ROWS = [["Name", "Qty", "Cost", "Text"], ["Otter", 3, 1, "Swim."], ["Heron", 2, 4, "Fly."], ["Pike", 1, 2, "Bite."]]
LIST = 'Pond, by Zoë\n\nName;Qty;Cost;Text\n"Otter";x3;$1;"Swim; then dive, très vite."\nHéron ;2;4;"Fly.\nLand."\n'
LIST += "Bête à cornes;1;2;Règle spéciale: dès que ça vous plaît, piochez une carte où vous voulez.\n"
TOTAL = "Total;6;;\n"


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {(one.filename, one.compress_type): archive.read(one) for one in archive.infolist()}


def refusal(change, file):
    before = Path(file).read_bytes()
    with pytest.raises(InputError) as refused:
        change()
    assert Path(file).read_bytes() == before
    return str(refused.value)


def with_parts(data, change):
    return zipped({name: change(name, part.decode()) for (name, _), part in parts(data).items()})


@pytest.mark.parametrize(
    ("encoding", "newline", "separator"),
    [("utf-8", "\n", ";"), ("utf-8-sig", "\r\n", ";"), ("cp1252", "\r\n", ";"), ("utf-16", "\r\n", "\t")],
)
def test_a_text_list_keeps_every_other_byte(desk, write, encoding, newline, separator):
    def saved(text):
        return text.replace("\n", newline).replace(";", separator).encode(encoding)

    pond = desk(file := write("pond.csv", saved(LIST + TOTAL)))
    pond.save("Otter", Copies="4")
    pond.save("Héron", "Grèbe", Cost="5")
    pond.add(file, "Pike", Copies="1", Text='Say "bite".')
    expected = LIST.replace("x3", "x4").replace("Héron ;2;4", "Grèbe;2;5") + 'Pike;1;;"Say ""bite""."\n' + TOTAL
    assert Path(file).read_bytes() == saved(expected)
    pond.delete("Grèbe")
    assert Path(file).read_bytes() == saved(expected.replace('Grèbe;2;5;"Fly.\nLand."\n', ""))


@pytest.mark.parametrize("text", ["sep=|\nName|Cost\nOtter|1", "Name,Cost\rOtter,1\r"])
def test_a_row_and_a_column_are_added_to_any_text_list(desk, write, text):
    pond = desk(file := write("pond.csv", text.encode()))
    pond.add(file, "Eel, electric", Flavour="Long.")
    assert cards(file)["Eel, electric"] == {"Flavour": "Long."}
    assert "Otter" in cards(file)


def test_a_list_of_names_alone_stays_one(desk, write):
    desk(file := write("pond.csv", "Name\nOtter\nPike, the old\n")).add(file, "Eel, electric")
    assert Path(file).read_text() == "Name\nOtter\nPike, the old\nEel, electric\n"


def test_a_letter_that_an_old_encoding_lacks_is_not_lost(desk, write):
    pond = desk(file := write("pond.csv", LIST.encode("cp1252")))
    assert 'has no "水"' in refusal(lambda: pond.save("Otter", Text="水"), file)


@pytest.mark.parametrize("text", ["=1+1", "+1 Card", "@home", "-2 Cost"])
def test_text_is_never_left_to_be_run_as_a_formula(desk, write, text):
    for file in (write("a.csv", "Name,Text\nOtter,Swim.\n"), write("b.xlsx", xlsx({"Cards": ROWS}))):
        desk(file).save("Otter", Text=text)
        assert cards(file)["Otter"]["Text"] == text
    assert Path("a.csv").read_text().endswith(f'Otter," {text}"\n')
    assert openpyxl.load_workbook("b.xlsx").active["D2"].data_type == "s"


@pytest.fixture
def dressed(write):
    """A workbook with all that a designer adds to her cards."""
    book = openpyxl.Workbook()
    tab, sums = book.active, book.create_sheet("Sums")
    for row in ROWS:
        tab.append(row)
    for row in range(2, 5):
        tab[f"A{row}"].font, tab[f"C{row}"].number_format = Font(bold=True), "+0;-0"
        tab[f"D{row}"].fill = PatternFill("solid", fgColor="FFFF00")
    tab["D2"] = CellRichText(TextBlock(InlineFont(color="FFFF0000"), "Swim"), " to the bnak.")
    tab["D2"].comment, tab.column_dimensions["D"].width, tab.freeze_panes = Comment("Too good?", "Zoë"), 60, "A2"
    tab.add_data_validation(DataValidation(type="whole", sqref="B2:B9"))
    tab.add_table(Table(displayName="Cards", ref="A1:D4"))
    sums["A1"] = "=SUM(Sheet!B2:B9)"
    book.save(saved := io.BytesIO())

    def calculated(name, xml):
        return re.sub(r"</f><v ?/?>(</v>)?", "</f><v>6</v>", xml).replace(' fullCalcOnLoad="1"', "")

    return write("pond.xlsx", with_parts(saved.getvalue(), calculated))


def test_a_workbook_changes_only_in_the_cell_part_by_part(desk, dressed):
    before = parts(Path(dressed).read_bytes())
    desk(dressed).save("Otter", Text="Swim to the bank.", Cost="+2")
    after = parts(Path(dressed).read_bytes())
    assert list(after) == list(before)
    (sheet,) = [key for key in before if before[key] != after[key]]
    trees = [etree.fromstring(some[sheet]) for some in (before, after)]
    for cell in (cell for tree in trees for cell in tree.iter("{*}c") if cell.get("r") in ("C2", "D2")):
        cell[:], cell.attrib["t"] = [], ""
    assert etree.tostring(trees[0], method="c14n") == etree.tostring(trees[1], method="c14n")
    tab = openpyxl.load_workbook(dressed, rich_text=True).active
    red, rest = tab["D2"].value
    assert (tab["C2"].value, red.text, red.font.color.rgb, rest) == (2, "Swim", "FFFF0000", " to the bank.")


def test_words_that_are_struck_out_stay_in_their_cell(desk, write):
    cell = CellRichText("Draw ", TextBlock(InlineFont(strike=True), "3"), " 2 crads.")
    desk(file := write("pond.xlsx", xlsx({"Cards": [["Name", "Text"], ["Otter", cell]]}))).save(
        "Otter", Text="Draw 4 cards."
    )
    runs = openpyxl.load_workbook(file, rich_text=True).active["B2"].value
    assert ([str(run) for run in runs], runs[1].font.strike) == (["Draw ", "3", " 4 cards."], True)


def test_a_new_row_looks_like_the_last_and_joins_its_table(desk, dressed):
    desk(dressed).add(dressed, "Eel", Copies="2", Cost="3", Text="Slip.")
    book = openpyxl.load_workbook(dressed)
    tab = book.active
    assert [cell.value for cell in tab[5]] == ["Eel", 2, 3, "Slip."]
    assert [cell._style for cell in tab[5]] == [cell._style for cell in tab[4]]
    assert (tab.tables["Cards"].ref, book["Sums"]["A1"].value) == ("A1:D5", "=SUM(Sheet!B2:B9)")
    assert openpyxl.load_workbook(dressed, data_only=True)["Sums"]["A1"].value == 8


@pytest.mark.parametrize("kind", [xlsx, ods])
def test_cards_are_changed_added_and_deleted_on_their_own_tabs(desk, write, kind):
    tabs = {"Beasts": [["Pond"], [], *ROWS, ["Total", 6]], "Spells": [["Name", "Effect"], ["Rain", "Wet."]]}
    pond, before = desk(file := write(f"pond.{kind.__name__}", kind(tabs))), parts(Path(file).read_bytes())
    pond.save("Heron", "Crane", Cost="", Text="Fly.\nLand,  <softly> & _x000D_.")
    pond.add(file, "Eel", "Beasts", Copies="2", Flavour="Long.")
    pond.delete("Otter")
    assert cards(file) == {
        "Crane": {"Copies": "2", "Text": "Fly.\nLand,  <softly> & _x000D_."},
        "Pike": {"Copies": "1", "Cost": "2", "Text": "Bite."},
        "Eel": {"Copies": "2", "Flavour": "Long."},
        "Rain": {"Text": "Wet."},
    }
    after = parts(Path(file).read_bytes())
    assert (list(after), sum(before[key] != after[key] for key in before)) == (list(before), 1)


def ods_with(write, rows):
    header = "".join(
        f"<table:table-cell><text:p>{name}</text:p></table:table-cell>" for name in ("Name", "Cost", "Power")
    )
    tab = f'<table:table table:name="Cards"><table:table-row>{header}</table:table-row>{rows}</table:table>'
    return write("pond.ods", ods_of(tab))


def test_a_run_of_equal_cells_or_rows_is_split(desk, write):
    name = '<table:table-cell office:value-type="string"><text:p>Otter</text:p></table:table-cell>'
    twos = '<table:table-cell table:style-name="ce1" table:number-columns-repeated="2" office:value-type="float" office:value="2"><text:p>2</text:p></table:table-cell>'  # noqa: E501
    blank = '<table:table-row table:number-rows-repeated="1048574"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>'  # noqa: E501
    pond = desk(file := ods_with(write, f"<table:table-row>{name}{twos}</table:table-row>{blank}"))
    pond.save("Otter", Power="5")
    pond.add(file, "Eel", Power="1")
    assert cards(file) == {"Otter": {"Cost": "2", "Power": "5"}, "Eel": {"Power": "1"}}
    content = zipfile.ZipFile(file).read("content.xml").decode()
    assert (content.count('style-name="ce1"'), 'rows-repeated="1048573"' in content) == (4, True)


def with_formula(write, header, formula="POWER(B2,2)"):
    rows = [["Name", "Cost", header, "Text"], ["Otter", 2, 777, "Swim."], ["Pike", 1, 2, "Bite."]]
    return write(
        "pond.xlsx", with_parts(xlsx({"Cards": rows}), lambda _, x: x.replace("<v>777", f"<f>{formula}</f><v>4"))
    )


def test_a_formula_is_edited_in_the_spreadsheet_and_is_never_left_out_of_date(desk, write):
    pond = desk(file := with_formula(write, "Power"))
    assert 'the formula in C2 of the tab "Cards"' in refusal(lambda: pond.save("Otter", Power="5"), file)
    assert 'the Power of "Otter"' in refusal(lambda: pond.save("Otter", Cost="5"), file)
    pond.save("Otter", Text="Dive.")
    pond.save("Pike", Cost="3")
    assert openpyxl.load_workbook(file).active["C2"].value == "=POWER(B2,2)"
    pond.delete("Otter")
    assert list(cards(file)) == ["Pike"]
    desk(with_formula(write, "Notes")).save("Otter", Cost="5")
    book = openpyxl.load_workbook(file)
    assert (book.active["C2"].value, book.calculation.calcId) == ("=POWER(B2,2)", 0)


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("B2*2", "10"),
        ("SUM(B:B)+1", "7"),
        ("-(1-B2)*MAX(B2:B3,4)", "20"),
        ('IF(B2&gt;3,"Deal "&amp;B2/2,4)', "Deal 2.5"),
        ('SUMIF(A2:A3,"otter",B2:B3)*COUNTA(A2:A9)', "10"),
        ("ROUND(SUMPRODUCT(B2:B3,B2:B3)*0.75,0)", "20"),
    ],
)
def test_an_everyday_formula_has_its_new_result(desk, write, formula, result):
    desk(file := with_formula(write, "Power", formula)).save("Otter", Cost="5")
    assert cards(file)["Otter"]["Power"] == result
    assert openpyxl.load_workbook(file).active["C2"].value == f"={unescape(formula)}"


def test_a_formula_whose_saved_result_is_not_ours_is_left_to_its_program(desk, write):
    pond = desk(file := with_formula(write, "Power", "B2*3"))
    assert 'the Power of "Otter"' in refusal(lambda: pond.save("Otter", Cost="5"), file)


def test_a_formula_of_an_ods_file_has_its_new_result(desk, write):
    cell = '<table:table-cell {0} office:value-type="float" office:value="{1}"><text:p>{1}</text:p></table:table-cell>'
    cells = cell.format("", 1) + cell.format("", 2) + cell.format('table:formula="of:=SUM([.B2:.$B$2];2)-2"', 2)
    desk(file := ods_with(write, f"<table:table-row>{cells}</table:table-row>")).save("1", Cost="5")
    assert cards(file)["1"] == {"Cost": "5", "Power": "5"}


def test_a_sum_that_is_typed_under_the_copies_does_not_become_a_card(desk, write):
    desk(file := write("pond.csv", "Name,Qty\nOtter,3\nPike,2\n,5\n")).save("Otter", Copies="4")
    assert Path(file).read_text() == "Name,Qty\nOtter,4\nPike,2\n,6\n"


@pytest.mark.parametrize(
    ("formula", "reads"),
    [
        ("SUM(B:B)", True),
        ("SUM(2:2)", False),
        ("B2+1", True),  # written for the row above, and filled down
        ("B$2+1", False),
        ("Other!B2", False),
        ("'my cards'!$A$1:$C$9", True),
        ('"B2"&LOG10(5)', False),
        ("Cards[[#This Row],[Cost]]*2", True),
        ("Cards[[#This Row],[Power]]*2", False),
        ('INDIRECT("B"&3)', True),
        ("Z$9", True),  # through another formula
    ],
)
def test_the_formulas_that_read_a_cell_are_found(formula, reads):
    changed, own, other = Cell("My cards", 3, 2), Cell("My cards", 3, 5), Cell("My cards", 9, 26)
    formulas = [Formula(own, formula.replace("2:2", "$2:$2"), own._replace(row=2)), Formula(other, "B3", other)]
    assert (own in dependents(formulas, {changed}, {changed._replace(row=1): "Cost"})) == reads


def test_a_number_that_its_format_would_garble_is_stored_as_text(desk, write):
    pond = desk(
        file := write("pond.xlsx", xlsx({"Cards": [["Name", "Odds", "Code"], ["Otter", (0.25, "0%"), (7, "000")]]}))
    )
    pond.save("Otter", Odds="50%")
    assert openpyxl.load_workbook(file).active["B2"].value == 0.5
    pond.save("Otter", Code="8")
    pond.save("Otter", Odds="3")
    assert cards(file)["Otter"] == {"Odds": "3", "Code": "008"}


def test_joined_columns_and_markup_are_written_as_the_sheet_has_them(desk, write, orchard):
    write("orchard/list.rules", "Spreadsheet: a.csv\n  Types: Kind, Vice\n  Bold: <b>...</b>\n  Line break: <br>\n")
    head, other = "Name,Kind,Vice,Ability 1,Ability 2\n", "Gnat,,Pest,,\n"
    write("orchard/a.csv", f"{head}Fig,fruit,,<b>Pass.</b><br>Pass.,Roll 1d6.\n{other}")
    desk(orchard).save("Fig", Types="Fruit, Pest", Text="**Pass.**\nRoll 2d6.\nRoll 1d6.")
    assert Path("orchard/a.csv").read_text() == f"{head}Fig,fruit,Pest,<b>Pass.</b><br>Roll 2d6.,Roll 1d6.\n{other}"


def test_rows_that_add_up_and_namesakes_are_told_apart(desk, write):
    pond = desk(file := write("pond.csv", "Name,Qty,Text\nOtter,2,Swim.\nOtter,1,Dive.\nOtter,3,Swim.\n"))
    pond.save("Otter", Text="Float.", Copies="7")
    pond.save("Otter (2)", Text="Sink.")
    assert Path(file).read_text() == "Name,Qty,Text\nOtter,4,Float.\nOtter,1,Sink.\nOtter,3,Float.\n"
    pond.delete("Otter")
    assert Path(file).read_text() == "Name,Qty,Text\nOtter,1,Sink.\n"


def test_a_merged_cell_is_not_changed_for_the_other_cards_too(desk, write):
    rows = [["Name", "Type", "Cost"], ["Otter", "Beast", 1], ["Pike", None, 2]]
    pond = desk(file := write("pond.xlsx", xlsx({"Cards": rows}, [(2, 2, 3, 2)])))
    for card in ("Otter", "Pike"):
        assert "merged" in refusal(lambda: pond.save(card, Types="Fish"), file)  # noqa: B023


@pytest.mark.parametrize("mark", ["~$pond.xlsx", ".~lock.pond.xlsx#"])
def test_a_file_that_is_open_elsewhere_is_left_alone(desk, write, mark):
    pond = desk(file := write("pond.xlsx", xlsx({"Cards": ROWS})))
    write(mark, "Zoë")
    assert "is open in a spreadsheet program" in refusal(lambda: pond.save("Otter", Cost="2"), file)


def test_an_old_workbook_and_a_google_sheet_say_where_to_edit(desk, write):
    pond = desk(file := write("old.xls", xls({"Cards": ROWS})))
    assert "save it there as XLSX" in refusal(lambda: pond.save("Otter", Cost="2"), file)
    link = "https://docs.google.com/spreadsheets/d/1234567890abc/edit"
    write("pond/pond.rules", f"Spreadsheet: pond.xlsx\n  Link: {link}\n")
    file = write("pond/pond.xlsx", xlsx({"Cards": ROWS}))
    assert f"Edit the sheet itself, at {link}" in refusal(lambda: desk("pond").save("Otter", Cost="2"), file)


def test_a_value_over_the_limit_is_not_written_since_the_list_could_not_be_opened_again(desk, write):
    pond = desk(file := write("pond.xlsx", xlsx({"Cards": ROWS})))
    assert "over the limit of 5,000 characters" in refusal(lambda: pond.save("Otter", Text="Swim. " * 1000), file)


def test_characters_that_nobody_can_see_are_not_written(desk, write):
    desk(file := write("pond.csv", "Name,Text\nOtter,Swim.\n")).save("Otter", Text="\x00Dive 2\u200b")
    assert Path(file).read_bytes() == b"Name,Text\nOtter,Dive 2\n"


def test_a_workbook_that_can_be_read_but_not_rewritten_is_refused(desk, write):
    data = with_parts(xlsx({"Cards": ROWS}), lambda _, part: part.replace("<worksheet ", '<worksheet xmlns:x="İ" '))
    pond = desk(file := write("pond.xlsx", data))
    assert "error[bad-workbook]" in refusal(lambda: pond.save("Otter", Cost="2"), file)


def test_a_short_text_with_a_number_is_read_back_whole(desk, write):
    """With its last accent gone, this file would be taken for another encoding, and the space for a letter."""
    pond = desk(file := write("pond.csv", "Name;Qty;Text\r\nÉclaireur;2;Piochez.\r\n".encode("cp1252")))
    told = refusal(lambda: pond.save("Éclaireur", "Scout", Text="Tale 82 \xa0 more"), file)
    assert "would not read as you typed it" in told
