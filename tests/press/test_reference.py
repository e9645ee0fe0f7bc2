"""The reference, as Markdown and as a PDF."""

import io
import re

import pdfplumber
import pytest
from attrs import evolve

from cardlang.press.contents import (
    Change,
    Deck,
    Erratum,
    Face,
    Reach,
    Reference,
    Relation,
    Rule,
    Ruling,
    Run,
    Term,
)
from cardlang.press.markdown import reference_markdown
from cardlang.press.reference import reference_pdf, reference_warnings

LANTERN = Face(
    "Lantern",
    copies=2,
    types=("Tool", "Light"),
    stats=(("Glow", 3), ("Cost", -1)),
    text=((Run("Lures", "keyword"), Run(" 1 Insect. "), Run("(Take it.)", "reminder")),),
    flavour="It hums.",
    corner="K",
    ringed=("Glow",),
    source="Glow is invented.",
    has_erratum=True,
)
DUSK = "Each player does this:\n  Choose one:\n    - Draw.\n    - Pass.\nNight falls."
GARDEN = Reference(
    "Night Garden",
    description="Catch moths.",
    credit="By nobody.",
    expands="Day Garden",
    decks=(Deck("Shed", 3, (LANTERN, Face("Gnat"))),),
    errata=(Erratum("Lantern", (Change("Glow", "4", "3"),), "Too bright.", "2024-05-01", "Leaflet"),),
    relations=(Relation("Lures", (Reach("Lantern", "1 Insect", ("Gnat", "Moth")),)), Relation("Unused")),
    phases=(Rule("Dusk", DUSK, "Page 2", "1"),),
    rules=(Rule("Hand limit", "Keep five cards."),),
    options=(Rule("Full moon", "Skip Dusk."),),
    glossary=(Term("lure", "verb", "Take the card."),),
    rulings=(
        Ruling("Gnats come", (("Given", "It is Dusk.\nAnn has Lantern."), ("Then", "Ann has Gnat.")), "FAQ"),
        Ruling("Moths stay", passed=False),
    ),
)
SECTIONS = ["Cards", "Errata", "Lures", "Turn sequence", "Rules", "Options", "Glossary", "Rulings"]

MARKDOWN = """\
# Night Garden

An expansion for Day Garden.

Catch moths.

By nobody.

## Cards

A card marked † has a note on its source, and the same mark on its face.

A stat marked ● is printed on a black disc.

### Shed (3 cards)

- **Lantern** (K) † ×2 · Tool, Light · Glow 3 ● · Cost -1 · *revised*\\
  **Lures** 1 Insect. *(Take it.)*\\
  *It hums.*\\
  † *Source:* Glow is invented.

- **Gnat**

## Errata

### Lantern (2024-05-01)

| Field | Was | Now |
|---|---|---|
| Glow | 4 | 3 |

*Reason:* Too bright.

*Source:* Leaflet

## Lures

| Card | Says | Reaches |
|---|---|---|
| Lantern | 1 Insect | Gnat · Moth |

## Turn sequence

### 1. Dusk

```text
Each player does this:
  Choose one:
    - Draw.
    - Pass.
Night falls.
```

*Source:* Page 2

## Rules

### Hand limit

Keep five cards.

## Options

### Full moon

Skip Dusk.

## Glossary

**lure** (verb): Take the card.

## Rulings

Each ruling is played out against the cards and rules. Passing: 1 of 2.

### Gnats come

*Source:* FAQ

```text
Given:
  It is Dusk.
  Ann has Lantern.
Then:
  Ann has Gnat.
```

### Moths stay (fails)
"""


def pages(reference, **options):
    return pdfplumber.open(io.BytesIO(reference_pdf(reference, **options))).pages


def letters(reference):
    return "".join(char["text"].strip() for page in pages(reference) for char in page.chars)


def card_text(*runs):
    game = Reference("Game", decks=(Deck("Deck", 1, (Face("Card", text=(runs,)),)),))
    return reference_markdown(game).split("**Card**\\\n  ")[1].removesuffix("\n")


def everywhere(text):
    """A reference with `text` in each of its fields, and how many fields that is."""
    uses = []

    def t():
        uses.append(text)
        return text

    face = Face(t(), 1, (t(),), ((t(), t()),), ((Run(t()),),), t(), corner=t(), source=t())
    game = Reference(
        *(t(), t(), t(), t()),
        decks=(Deck(t(), 1, (face,), t()),),
        errata=(Erratum(t(), (Change(t(), t(), t()),), t(), t(), t()),),
        relations=(Relation(t(), (Reach(t(), t(), (t(),)),)),),
        phases=(Rule(t(), t(), t()),),
        rules=(Rule(t(), t(), t()),),
        options=(Rule(t(), t(), t()),),
        glossary=(Term(t(), t(), t(), t()),),
        rulings=(Ruling(t(), source=t()),),
    )
    return game, len(uses)


def test_markdown_holds_every_part():
    assert reference_markdown(GARDEN) == MARKDOWN


def test_empty_sections_are_left_out():
    bare = Reference("Night Garden", relations=(Relation("Lures"),))
    assert reference_markdown(bare) == "# Night Garden\n"
    assert [title for title in [*SECTIONS, "Contents"] if title in letters(bare)] == []


@pytest.mark.parametrize(
    "text",
    ["+1 Card, +$2. Pay $3!", "Salt & pepper (2 < 3 > 1)", "snake_case #4", "-1 Glow", "{{ 7 }} {% x %}"],
)
def test_markdown_leaves_harmless_text_alone(text):
    assert card_text(Run(text)) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("*a* _b_ `c` ~d~ $e$ \\", r"\*a\* \_b\_ \`c\` \~d\~ \$e\$ \\"),
        ("<b>x</b> &amp; ![a](b) |", r"\<b>x\</b> \&amp; !\[a](b) \|"),
        ("# One", r"\# One"),
        ("> One", r"\> One"),
        ("- One", r"\- One"),
        ("1. One", r"1\. One"),
        ("One\n===", "One\\\n  \\==="),
    ],
)
def test_markdown_escapes_markup(text, written):
    assert card_text(Run(text)) == written


def test_markdown_emphasis_survives_awkward_neighbours():
    assert card_text(Run("Fly ", "keyword"), Run("away")) == "**Fly** away"
    assert card_text(Run("+1", "keyword"), Run(".")) == "**+1**."
    assert card_text(Run("x"), Run("(y)", "reminder")) == "x<i>(y)</i>"


def test_markdown_escapes_every_field():
    game, fields = everywhere("<i>{{ 6*7 }}")
    assert reference_markdown(game).count(r"\<i>{{ 6\*7 }}") == fields


def test_a_rule_cannot_close_its_own_fence():
    assert "````text\nOne\n```\n<b>\n````" in reference_markdown(Reference("G", rules=(Rule("R", "One\n```\n<b>"),)))


def test_an_erratum_to_a_rule_keeps_its_lines():
    game = Reference("G", errata=(Erratum("Phase Dusk", (Change("Does", "", DUSK),)),))
    assert f"**Does** was:\n\n*nothing*\n\nIt is now:\n\n```text\n{DUSK}\n```" in reference_markdown(game)


def test_the_pdf_prints_every_field_as_text():
    markup = "#x*$<a>{{7}}"
    game, fields = everywhere(markup)
    repeats = 2 + len(pages(game))  # the contents list the deck and the relation; each footer has the title
    assert letters(game).count(markup) >= fields + repeats


def test_the_pdf_shows_marks_and_rulings():
    printed = letters(GARDEN)
    parts = "Lantern†K×2 Glow3 Cost−1 Revised Was4Now3 GivenItisDusk.AnnhasLantern.Then Fails 1of2"
    assert [part for part in parts.split() if part not in printed] == []


def test_the_contents_give_the_page_of_each_section():
    game = evolve(GARDEN, rules=tuple(Rule(f"Rule {n}", DUSK) for n in range(20)))
    texts = [page.extract_text() for page in pages(game)]
    listed = dict(re.findall(r"^([A-Z][a-z ]+?)[ .]*\.[ .]*(\d+)$", texts[0], re.MULTILINE))
    assert list(listed) == ["Cards", "Shed", *SECTIONS[1:]]
    assert int(listed["Rulings"]) > 2
    for title in SECTIONS:
        assert title in texts[int(listed[title]) - 1].splitlines()


def test_the_pdf_keeps_indentation_and_bullets():
    (page,) = pages(Reference("G", rules=(Rule("Dusk", DUSK),)))
    left = {word["text"]: word["x0"] for word in page.extract_words()}
    assert left["Each"] == left["Night"] < left["Choose"] < left["•"] < left["Draw."] == left["Pass."]


def test_a_long_ruling_runs_over_pages_and_loses_nothing():
    steps = [f"Step{n}." for n in range(200)]
    game = Reference("G", rulings=(Ruling("Long", (("When", "\n".join(steps)),)),))
    words = [
        word["text"]
        for page in pages(game, paper="letter")
        for word in page.extract_words()
        if word["bottom"] < page.height - 50
    ]
    assert [word for word in words if word.startswith("Step")] == steps


def test_the_pdf_is_repeatable():
    assert reference_pdf(GARDEN) == reference_pdf(GARDEN)


def test_a_missing_glyph_is_reported():
    assert reference_warnings(GARDEN) == ()
    (warning,) = reference_warnings(evolve(GARDEN, rules=(Rule("Wyrms", "Beware the 龍."),)))
    assert warning.code == "missing-glyph"
    assert "U+9F8D" in warning.message
