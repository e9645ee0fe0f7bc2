"""`cardlang errata`: kinds, summaries, witnesses, and what else a revision breaks."""

import re
import shutil
from pathlib import Path
from textwrap import indent

import pytest

from tests.games.bundled import own_blocks

WASP = "Roll 1d6. If the roll is 4 or more, discard 1 enemy Fruit card in play."
HARVEST = "At the end of each Turn, if the Turn number is 6, the player with the highest crop wins."


@pytest.fixture
def revise(cardlang, write, orchard):
    return lambda text, *more, name="new.errata": cardlang("errata", orchard, write(name, text), "--json", *more)


def kinds(result):
    return [(change["target"], change["kind"]) for change in result.data["changes"]]


def codes(result):
    return [one["code"] for one in result.data["diagnostics"]]


def passes(cardlang, write, game, ruling, *more):
    found = cardlang("test", game, "--json", "--with", write("kept.rulings", ruling), *more).data["rulings"]
    return found[-1]["passed"]


def test_mass_surrenders_is_explained_with_a_witness(cardlang, write):
    result = cardlang("errata", "great-war", "--json")
    (change,) = result.data["changes"]
    assert (result.exit_code, change["card"], change["kind"]) == (0, "Mass Surrenders", "functional")
    assert "Optional Bonus Card Phase" in change["summary"]
    assert passes(cardlang, write, "great-war", change["witness"])
    assert not passes(cardlang, write, "great-war", change["witness"], "--as-printed")
    assert len(change["witness"].splitlines()) <= 10


@pytest.mark.parametrize(
    ("erratum", "kind", "words"),
    [
        ("Apple\n  Flavour: Crisp.", "wording", "Flavour"),
        ("Apple\n  Name: Pippin", "wording", 'called "Apple"'),
        ("Apple\n  Copies: 04", "wording", "Copies"),
        (f"Wasp\n  Text: {WASP.replace('4 or more', 'more than 3')}", "wording", "Play is the same"),
        (f"Rule Harvest\n  Text: {HARVEST.replace('is 6', 'is six')}", "wording", "Play is the same"),
        ("Term a player's crop\n  About: What has been picked.", "wording", "About"),
        ("Deck Tree\n  Holds: 4 Apple, 3 Pear, 2 Wasp", "wording", "Holds"),
        ("Apple\n  Name: Wasp", "functional", 'Name was "Apple"'),
        ("Apple\n  Worth: 2", "functional", "Worth was 1, and is now 2."),
        ("Apple\n  Types: Pest", "functional", "It is now also Pest. It is no longer Fruit."),
        ("Wasp\n  Manual: yes", "functional", "Manual"),
        (f"Wasp\n  Text: {WASP.replace('Fruit ', '')}", "functional", "It now also reaches Wasp."),
        (f"Wasp\n  Text: {WASP.replace('Fruit', 'face-up Fruit')}", "functional", "no longer reaches face-down cards"),
        ("Deck Tree\n  Holds: 3 Apple, 3 Pear, 2 Wasp", "functional", "It loses 1 Apple."),
        ("Verb draw\n  Does: Put the card into play.", "functional", "Now:"),
        ("Wasp\n  Removed: yes", "removed", "no longer in the game"),
    ],
)
def test_a_change_is_classed_and_summarised(revise, erratum, kind, words):
    change = revise(f"Erratum: {erratum}", "--no-witnesses").data["changes"][0]
    assert (change["kind"], change["witness"]) == (kind, None)
    assert words in change["summary"]


@pytest.mark.parametrize(
    "erratum",
    [
        f"Wasp\n  Text: {WASP.replace('4', '5')}",
        f"Wasp\n  Text: {WASP.replace('1 enemy', '2 enemy')}",
        f"Wasp\n  Text: {WASP.replace('discard', 'you may discard')}",
        f"Wasp\n  Text: {WASP.replace('discard', 'reveal')}\n  Name: Hornet",
        "Apple\n  Worth: 2",
        "Apple\n  Copies: 5",
        f"Rule Harvest\n  Text: {HARVEST.replace('highest', 'lowest')}",
        "Rule Frost\n  Text: Fruit cards get -2 Worth.",
    ],
)
def test_a_witness_holds_in_one_version_and_not_in_the_other(cardlang, write, revise, orchard, erratum):
    (change,) = revise(f"Erratum: {erratum}").data["changes"]
    before = passes(cardlang, write, orchard, change["witness"])
    after = passes(cardlang, write, orchard, change["witness"], "--with", "new.errata")
    assert (before, after) == ((False, True) if change["witness_holds"] == "after" else (True, False))


def test_a_change_with_no_witness_stays_functional_and_says_so(cardlang, write, orchard, monkeypatch):
    monkeypatch.setattr("cardlang.review.witnesses.search.MOST_STEPS", 500)
    text = f"Erratum: Wasp\n  Text: {WASP} If the roll is 7, draw 1 card."
    output = cardlang("errata", orchard, write("new.errata", text)).stdout
    assert "Wasp: functional" in output
    assert "found no position" in output


def test_each_witness_is_of_its_own_change(revise):
    text = f"Erratum: Apple\n  Worth: 2\nErratum: Wasp\n  Text: {WASP.replace('4', '5')}"
    apple, wasp = (change["witness"] for change in revise(text).data["changes"])
    assert "rolls 4" in wasp
    assert "Wasp" not in apple


def test_a_word_that_cards_use_changes_those_cards(revise):
    result = revise("Erratum: Term a player's crop\n  Means: the total Worth of their cards in hand", "--no-witnesses")
    assert kinds(result) == [("Term a player's crop", "functional"), ("Rule Harvest", "functional")]
    assert result.data["changes"][0]["mentioned_by"] == ["Rule Harvest"]


def test_a_table_is_never_taken_for_wording(cardlang, write):
    table = next(block for block in own_blocks("1918", "Table") if re.search(r"\d", block.text("Rows")))
    rows = re.sub(r"\d(?=\D*$)", lambda digit: str(int(digit[0]) % 9 + 1), table.get("Rows").text)
    erratum = write("new.errata", f"Erratum: Table {table.name}\n  Rows:\n{indent(rows, '    ')}")
    found = dict(kinds(cardlang("errata", "1918", erratum, "--json", "--no-witnesses")))
    assert found[f"Table {table.name}"] == "functional"


def test_the_order_of_a_deck_counts_only_where_it_is_not_shuffled(write, revise):
    erratum = "Erratum: Deck Tree\n  Holds: 2 Wasp, 4 Apple, 3 Pear"
    assert kinds(revise(erratum, "--no-witnesses")) == [("Deck Tree", "wording")]
    write("orchard/z.rules", "Zone: Tree")
    assert kinds(revise(erratum, "--no-witnesses")) == [("Deck Tree", "functional")]


def test_a_broken_ruling_is_named_and_fails_the_run(revise):
    result = revise("Erratum: Pear\n  Worth: 4", "--no-witnesses")
    assert (result.exit_code, result.data["broken_rulings"]) == (1, ["A Pear is worth three"])


def test_what_names_a_card_is_listed_and_a_new_slip_is_reported(write, revise):
    write("orchard/z.cards", "Card: Jam\n  Text: Discard 1 enemy Apple in play with Worth 1 or less.\nCard: Apple Pie")
    write("orchard/zz.cards", "Card: Oven\n  Text: Discard 1 enemy Apple Pie in play.")
    result = revise("Erratum: Apple\n  Worth: 5", "--no-witnesses")
    assert (result.data["changes"][0]["mentioned_by"], codes(result)) == (["Jam"], ["no-target"])


def test_an_erratum_that_does_not_compile_is_an_error_and_changes_no_file(write, revise):
    write("new.errata", text := "Erratum: Wasp\n  Text: Discard 1 Friut.")
    files = {path: path.read_bytes() for path in Path().rglob("*.*")}
    result = revise(text)
    assert (result.exit_code, codes(result), kinds(result)) == (1, ["unknown-word"], [("Wasp", "functional")])
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == files


def test_a_list_is_laid_over_the_game_unless_it_is_the_next_version_of_one(revise):
    cards = "Card: Pear\n  Types: Fruit\n  Copies: 3\n  Worth: 3\nCard: Fig\n  Types: Fruit"
    assert kinds(revise(cards, "--no-witnesses", name="more.cards")) == [("Fig", "added")]
    whole = [("Fig", "added"), ("Apple", "removed"), ("Wasp", "removed")]
    assert kinds(revise(cards, "--no-witnesses", name="tree.cards")) == whole


def test_lists_alone_are_compared_by_their_words(cardlang, write):
    old = write("old.csv", "Name,Text,Flavour\nFig,Draw 1.,Sweet\nNut,Draw 1.,Hard\nPip,Rest.,Small\n")
    new = write("new.csv", "Name,Text,Flavour\nFig,Draw one.,Sweet\nNut,Draw 1.,Harder\n")
    assert kinds(cardlang("errata", old, new, "--json")) == [
        ("Fig", "functional"),
        ("Nut", "wording"),
        ("Pip", "removed"),
    ]


def test_a_folder_is_a_whole_version_and_the_order_of_rules_counts(cardlang, orchard):
    rules = Path(shutil.copytree(orchard, "next"), "game.rules")
    harvest = f"Rule: Harvest\n  Text: {HARVEST}\n"
    rules.write_text(rules.read_text().replace(harvest, "") + harvest)
    assert kinds(cardlang("errata", orchard, "next", "--json", "--no-witnesses")) == [("Rule Frost", "functional")]


def test_an_edit_that_an_erratum_hides_is_reported(cardlang, revise, orchard):
    cards = Path(shutil.copytree(orchard, "next"), "tree.cards")
    cards.write_text(cards.read_text().replace("Worth: 2", "Worth: 7"))
    result = cardlang("errata", orchard, "next", "--json")
    assert (kinds(result), codes(result)) == ([], ["hidden-edit"])
    assert "hidden-edit" in codes(revise(cards.read_text(), "--no-witnesses", name="more.cards"))


def test_an_expansion_leaves_the_errata_of_its_base_game_alone(cardlang):
    assert kinds(cardlang("errata", "war-of-the-worlds", "--json")) == []
