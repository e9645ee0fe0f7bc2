"""A designer's own template: what it can draw, and what it cannot do."""

from pathlib import Path

import pytest

from tests.press.paper import MM, SENTENCE, card, colour_on_card, cut_out, letters, picture

LOOK = "Layout: All\n  Template: card.typ\n"


@pytest.fixture
def refusal(press, write):
    def run(template):
        write("garden/card.typ", template)
        (mistake,) = press([card()], look=LOOK, status=1).found
        return mistake

    return run


def test_a_template_draws_each_card_and_its_values_stay_text(press, write):
    write("garden/lamp.png", picture((255, 0, 0)))
    template = """
        #place(dx: 5mm, dy: 5mm, text(14pt, "{{ card.name }}"))
        #place(dx: 5mm, dy: 15mm)[{{ card.name }} {{ card["when lit"] }}{{ card.Notes }}]
        #place(dx: 5mm, dy: 25mm)[{{ picture(card.Art, 20, 10) }}]
        {% for pip in range(card.Cost | int) %}
        #place(dx: {{ 5 + 4 * pip }}mm, dy: 40mm, rect(width: 3mm, height: 3mm, fill: rgb("{{ colour }}")))
        {% endfor %}
        #place(dx: 5mm, dy: 60mm, fit({{ width - 10 }}mm, 15mm)[{{ card.text }}])
        """
    write("garden/card.typ", template)
    markup = '#import "a" *b* ]) {{ 6*7 }} $c \\'
    rows = [card(markup, markup, Cost=3, Art="lamp.png", Notes="Secret"), card(SENTENCE * 9, Cost=1)]
    rows[0]["When lit"] = "Hums."
    result = press(rows, look=LOOK)
    (page,) = result.pages
    typed = markup.replace(" ", "")
    assert letters(page).startswith(f"{typed}{typed}Hums.{typed}Lantern")
    assert [sum(abs(r["width"] / MM - 3) < 0.1 for r in cut_out(page, n).rects) for n in range(2)] == [3, 1]
    assert colour_on_card(page, 15, 30) == pytest.approx((255, 0, 0), abs=5)
    assert [(one["code"], one["card"]) for one in result.found] == [("overflow", "Lantern")]


@pytest.mark.parametrize(
    ("template", "line", "words"),
    [
        ("Fine\n{% if %}", 2, "cannot be read"),
        ("Fine\n\n{{ cadr.name }}", 3, "cadr"),
        ("#rect(widht: 3mm)", None, "widht"),
        ("{{ card.name.__class__.__mro__ }}", 1, "unsafe"),
        # The namespace "local" is never fetched, so a guard that failed here would still reach no network.
        ('Fine\n#import "@local/none:1.0.0"', 2, 'cannot use "import"'),
        ("#{{ ('inc' ~ 'lude') | safe }} \"@local/none:1.0.0\"", None, 'cannot use "include"'),
        ('#eval("1")', None, "expected function"),
        ('#dictionary(std).at("eval")', None, "found none"),
        ('#read("../cards.csv")', None, "escape"),
    ],
)
def test_a_template_that_fails_or_reaches_out_is_an_error(refusal, template, line, words):
    mistake = refusal(template)
    assert (mistake["code"], Path(mistake["file"]).name, mistake["line"]) == ("bad-template", "card.typ", line)
    assert words in mistake["message"]


def test_a_template_that_runs_on_is_stopped(refusal, monkeypatch):
    monkeypatch.setattr("cardlang.press.own_templates.SECONDS", 0.5)
    mistake = refusal("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    assert (mistake["code"], "out of time" in mistake["message"]) == ("limit", True)


def test_no_template_comes_from_outside_the_folder(press, write):
    write("garden/cards.csv", "")
    Path("garden/card.typ").symlink_to(Path(write("private.typ", "Secret")).resolve())
    assert press([card()], look=LOOK, status=1).codes == ["outside-folder"]
