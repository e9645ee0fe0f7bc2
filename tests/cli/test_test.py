"""`cardlang test`."""

import pytest


def test_it_lists_each_ruling_with_its_source(cardlang, orchard):
    result = cardlang("test", orchard, "--json")
    assert (result.exit_code, result.data["passed"], result.data["failed"]) == (0, 1, 0)
    assert result.data["rulings"] == [{"name": "A Pear is worth three", "source": "Second printing", "passed": True}]


@pytest.mark.parametrize("edition", [("--as-printed",), ("--option", "frost")], ids=" ".join)
def test_a_failure_says_what_was_so_instead(cardlang, orchard, edition):
    result = cardlang("test", orchard, *edition)
    assert result.exit_code == 1
    assert "Failed: A Pear is worth three" in result.stdout
    assert "faq.rulings:8:5" in result.stderr
    assert "is 2." in result.stderr


@pytest.mark.parametrize(
    ("game", "card", "change", "ruling"),
    [
        ("great-war", "Field Telephone", "BP: 6", "The example Turn"),
        ("great-war", "Submarine Blockade", "Text: Cancels 1 Infantry.", "The example Turn"),
        ("great-war", "Barbed Wire", "Text: Links to Tank.", "The example Turn"),
        ("war-of-the-worlds", "Heavier than Air", "TP: 14", "8 and 5 meet TP 12"),
    ],
)
def test_the_text_is_what_runs(cardlang, write, game, card, change, ruling):
    result = cardlang("test", game, "--json", "--with", write("trial.errata", f"Erratum: {card}\n  {change}"))
    failed = [one["name"] for one in result.data["rulings"] if not one["passed"]]
    assert result.exit_code == 1
    assert any(name.startswith(ruling) for name in failed)
    assert result.data["passed"] > result.data["failed"] == len(failed)
