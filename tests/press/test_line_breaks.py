"""A card's lines stay as the designer broke them, wherever its text is taken."""

import json
from pathlib import Path

import pytest

from cardlang.sources.blocks import read_blocks
from cardlang.sources.rewriting import Form, erratum_for, rewritten
from cardlang.sources.wrapping import unwrapped

LONG = "When this dies, draw a card and gain 1 life for each"
TEXTS = ["Guard\nGain 1 life.", f"{LONG} Ox\nGuard", "Draw a card,\nthen rest\n2 life", "Choose one:\n• Rest\n• Run"]


def block(text):
    (found,) = read_blocks(text, "", [])
    return found


@pytest.mark.parametrize("text", [*TEXTS, "Guard\n\nrest"])
def test_an_edition_keeps_the_lines_of_a_cell(cardlang, write, text):
    cardlang("freeze", write("oak.csv", f'Name,Text\nOak,"{text}"\n'.encode()), "v1")
    printed = cardlang("print", "oak.csv", "--since", "v1", "--out", "new.pdf", "--json").data
    assert (printed["pull"], printed["copies"]) == ([], 0)
    cardlang("export", "oak.editions/v1.edition", "--format", "json", "--out", "oak.json")
    assert json.loads(Path("oak.json").read_bytes())["cards"][0]["text"] == text


@pytest.mark.parametrize("text", TEXTS)
def test_a_form_keeps_the_lines_that_are_typed(text):
    card, new = block("Card: Oak\n  Text: Rest.\n"), Form("Card", "Oak", (("Text", text),))
    for form in (new, erratum_for(card, Form.of(card), new, "Clearer.")):
        written = rewritten(form).text
        assert unwrapped(block(written).get("Text")) == text
        assert rewritten(Form.of(block(written)), written).text == written


def test_a_sentence_that_only_runs_over_is_one_line_and_stays_as_it_was_written():
    written = f"Card: Oak\n  Text: Guard\n    {LONG}\n    Ox.\n"
    form = Form.of(block(written))
    assert form.entries == (("Text", f"Guard\n{LONG} Ox."),)
    assert rewritten(form, written).text == written


def test_an_erratum_may_change_only_a_line_break():
    card = block("Card: Oak\n  Text: Guard Rest.\n")
    erratum = erratum_for(card, Form.of(card), Form("Card", "Oak", (("Text", "Guard\nRest."),)), "")
    assert dict(erratum.entries)["Text"] == "Guard\nRest."


def test_the_terminal_shows_each_line(cardlang, write):
    sheet = write(
        "bats.csv", 'Name,Type,Copies,Cost,HP,Text\nBat,Creature,20,1,1,"Flying\nWhen this dies, draw a card."\n'
    )
    cardlang("new", "game", "--from", sheet, "--like", "duel")
    shown = cardlang("play", "game", "--seed", 1, typed="show Bat\nquit\n").stdout
    assert "Flying\n        When this dies" in shown
    assert "Flying\n  When this dies" in shown
