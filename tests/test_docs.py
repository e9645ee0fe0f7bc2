"""The documents show what the product does."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[1]


def fenced(page, start):
    return re.findall(rf"^```\w*\n({re.escape(start)}.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def test_every_link_between_documents_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("cards/*/README.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not (page.parent / link).exists()] == []


def test_the_explanations_shown_are_the_ones_given(cardlang):
    (first,), (second,) = (fenced(page, "$ cardlang explain") for page in ("README.md", "docs/commands.md"))
    for call, output in (example.split("\n", 1) for example in (first, second)):
        assert cardlang(*shlex.split(call)[2:]).stdout == output


def test_the_ruling_shown_passes(cardlang, write):
    (ruling,) = fenced("docs/rulings.md", "Ruling:")
    last = cardlang("test", "great-war", "--json", "--with", write("shown.rulings", ruling)).data["rulings"][-1]
    assert last["passed"]
    assert last["name"] in ruling
