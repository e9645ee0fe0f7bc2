"""One try at saving cards into a spreadsheet. It is refused, or else reads back as typed with the rest unchanged."""

import io
import re
import zipfile
from xml.sax.saxutils import quoteattr

import openpyxl
from lxml import etree

from cardlang.diagnostics import InputError, has_errors
from cardlang.sources.games import load_sources
from cardlang.sources.rewriting import Form
from cardlang.sources.spreadsheets.grid import UNSEEN
from cardlang.sources.spreadsheets.writing.card_rows import CardEdit, edited
from tests.fuzz import mutating
from tests.fuzz.mutating import ODDITIES, repeatedly
from tests.fuzz.readers import sample_lists
from tests.sources import workbooks

_TYPED = (
    *ODDITIES,
    "=1+1",
    "@sum",
    "-2 Cards",
    "+1 Card\n+$2",
    "TRUE",
    "1/2",
    "15-Mar",
    "50%",
    "$3",
    "x4",
    "1,000",
    "_x000A_",
)
_TYPED += (
    "<b>bold</b>",
    "**bold**",
    "a  b",
    "a\tb",
    "&amp;",
    "]]>",
    "#REF!",
    "Total",
    "Name",
    "sep=;",
    "\ud83d",
    "1e400",
)
_REFERENCE = re.compile(r"\b[A-F][0-9](:[A-F][0-9])?\b")
_KEYS = ("Text", "Text", "Copies", "Cost", "Types", "Flavour", "Notes", "Art", "Id", "Power")
_FORMULAS = (
    "B2*C2",
    "SUM(B2:B4)",
    "C2/C3",
    "C2^C3",
    'A2&" "&D2',
    "IF(C2>1,C3,A2)",
    "ROUND(C2/3,C3)",
    "LEN(D2)",
    "-C2%",
)
_FORMULAS += (
    'SUMIF(C2:C4,">1",B2:B4)',
    "SUMPRODUCT(B2:B4,C2:C4)",
    "AVERAGE(C:C)",
    "COUNTIF(A2:A4,A2)",
    "MAX(C2:C4)",
    "E2",
)
_FORMULAS += (
    "F2+1",
    "VLOOKUP(A2,A2:C4,3)",
    "CONCAT(A2:C2)",
    "ABS(C2)*C2*C2",
    "COUNTA(A:A)",
    "Cards!$C$2",
    "MIN(D2:D4)",
)


def _with_formulas(random):
    rows = [["Name", "Qty", "Cost", "Text"], ["Otter", 3, 1, "Swim."], ["Heron", 2, 4, "Fly."], ["Pike", 1, 2, "Bite."]]
    formulas = [random.choice(_FORMULAS) for _ in rows[1:]]
    formulas = [mutating.words(random, one, formulas[0]) if random.random() < 0.3 else one for one in formulas]
    formulas = ["".join(filter(str.isprintable, one))[:200] for one in formulas]
    rows[0].append(random.choice(("Notes", "Worth")))
    if random.random() < 0.5:
        data = workbooks.xlsx(
            {"Cards": [rows[0], *([*row, f"={one}"] for row, one in zip(rows[1:], formulas, strict=True))]}
        )
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        return "sums.xlsx", workbooks.zipped(
            {n: part.replace(b"<v />", b"<v>1</v>").replace(b"<v></v>", b"<v>1</v>") for n, part in parts.items()}
        )
    body = ""
    for row, formula in zip(rows, [None, *formulas], strict=True):
        cells = [f"<table:table-cell{_stored(cell)}><text:p>{cell}</text:p></table:table-cell>" for cell in row]
        if formula:
            said = quoteattr(
                "of:=" + _REFERENCE.sub(lambda cells: f"[.{cells[0].replace(':', ':.')}]", formula).replace(",", ";")
            )
            cells.append(f"<table:table-cell table:formula={said}{_stored(1)}><text:p>1</text:p></table:table-cell>")
        body += f"<table:table-row>{''.join(cells)}</table:table-row>"
    return "sums.ods", workbooks.ods_of(f'<table:table table:name="Cards">{body}</table:table>')


def _stored(cell):
    return f' office:value-type="float" office:value="{cell}"' * isinstance(cell, int)


def _spreadsheet(random):
    if random.random() < 0.3:
        return _with_formulas(random)
    name, data = random.choice(list(sample_lists().items()))
    if random.random() < 0.6 or name.endswith(".xls"):
        return name, data
    if name.endswith((".xlsx", ".ods")):
        return name, mutating.archive(random, data)
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8", "replace")
    return name, repeatedly(random, mutating.lines, text, text).encode(
        random.choice(("utf-8", "utf-16", "cp1252")), "replace"
    )


def _typed(random, plain):
    odd = random.choice(_TYPED)
    return random.choice((plain, plain, odd, odd, f"{plain}{odd}", f"{odd}{plain}", f"{plain} {odd} more"))


def _edit(random, card, tabs):
    if card and random.random() < 0.15:
        return CardEdit(card, None)
    keys = dict.fromkeys(random.choices(_KEYS, k=random.randint(1, 3)))
    plain = {
        key: str(random.randint(0, 9)) if key in ("Copies", "Cost", "Power") else f"Tale {random.randint(1, 99)}"
        for key in keys
    }
    name = card.name if card and random.random() < 0.7 else _typed(random, f"Newt {random.randint(1, 999)}")
    form = Form(
        "Card", " ".join(name.split()) or "Newt", tuple((key, _typed(random, one)) for key, one in plain.items())
    )
    return CardEdit(card, form, random.choice(tabs))


def _said(card):
    return card.name, {field.key: field.value.text for field in card.fields if field.value.text and field.key != "Id"}


def _opens_elsewhere(name, data):
    if name.endswith((".xlsx", ".ods")):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for part in (one for one in archive.namelist() if one.endswith(".xml")):
                etree.fromstring(archive.read(part))
    if name.endswith(".xlsx"):
        openpyxl.load_workbook(io.BytesIO(data))


def spreadsheets(random, folder):
    name, data = _spreadsheet(random)
    (path := folder / name).write_bytes(data)
    before = load_sources(path)
    cards = before.of_kind("Card")
    if not cards or has_errors(before.problems):
        return "unreadable"
    chosen = random.sample([*cards, None, None], random.randint(1, 3))
    edits = [_edit(random, card, [card.title.tab for card in cards]) for card in chosen]
    (folder / "edits.txt").write_text("\n".join(ascii((one.card and one.card.name, one.form)) for one in edits))
    ((file, read),) = before.list_settings.items()
    (saved := folder / f"saved-{name}").write_bytes(written := edited(data, file, read.mappings, read.terms, edits))
    try:
        _opens_elsewhere(name, data)
    except Exception:
        return "saved into a damaged file"
    _opens_elsewhere(name, written)
    try:
        after = [_said(card) for card in load_sources(saved).of_kind("Card")]
    except InputError as refusal:
        raise AssertionError(f"what was saved cannot be read: {refusal}") from None
    names = [one.form.name for one in edits if one.form] + [card.name for card in chosen if card]
    for card in cards if not name.startswith("sums") else ():
        assert card.name in names or card.title.stand_in or _said(card) in after, f"{card.name} has changed"
    for form in (one.form for one in edits if one.form and dict(one.form.entries).get("Copies", "1").isdigit()):
        typed = dict(form.entries)
        if UNSEEN.sub("", typed.get("Text", "")).strip() and int(
            typed.get("Copies", "1")[:9].encode("ascii", "ignore") or 0
        ):
            texts = [keys.get("Text", "").split() for own, keys in after]
            assert UNSEEN.sub("", typed["Text"]).split() in texts, f"{typed['Text']!a} is not in {texts!a}"
    return "saved"
