"""Laying errata over cards, rules, phases, decks and verbs."""

from pathlib import Path

import pytest

from cardlang.sources.games import load_sources


@pytest.fixture
def corrected(write, orchard):
    return lambda errata: load_sources(orchard, [Path(write("new.errata", errata))])


def block(sources, kind, name):
    (found,) = (one for one in sources.of_kind(kind) if one.name == name)
    return found


def test_only_the_given_keys_change_and_they_point_at_the_erratum(corrected):
    sources = corrected("Erratum: apple\n  Worth: 2\n  Flavour: Crisp.\n  Reason: Too weak.")
    apple = block(sources, "Card", "Apple")
    values = {field.key: field.value.flat for field in apple.fields}
    assert values == {"Types": "Fruit", "Copies": "4", "Worth": "2", "Flavour": "Crisp."}
    assert str(apple.get("Worth").locate()) == "new.errata:2:10"
    assert sources.corrections[-1].before.number("Worth") == 1


def test_a_blank_value_clears_a_key(corrected):
    assert block(corrected("Erratum: Wasp\n  Text:"), "Card", "Wasp").get("Text") is None


def test_errata_apply_by_date_and_the_undated_come_last(corrected):
    dates = {7: "", 6: "Date: 2024-03-01", 5: "Date: 2023-12-31"}
    sources = corrected("".join(f"Erratum: Apple\n  Worth: {worth}\n  {date}\n" for worth, date in dates.items()))
    assert [one.after.number("Worth") for one in sources.corrections[-3:]] == [5, 6, 7]


def test_a_renamed_card_keeps_its_id_and_answers_to_both(corrected):
    sources = corrected("Erratum: Apple\n  Name: Pippin\nErratum: Apple\n  Worth: 8\nErratum: Pippin\n  Copies: 1")
    pippin = block(sources, "Card", "Pippin")
    assert (pippin.id, pippin.number("Worth"), pippin.number("Copies")) == ("Apple", 8, 1)


def test_a_card_can_be_removed(corrected):
    assert [card.name for card in corrected("Erratum: Wasp\n  Removed: yes").of_kind("Card")] == ["Apple", "Pear"]


@pytest.mark.parametrize(
    ("target", "kind", "name", "key"),
    [
        ("Rule Harvest", "Rule", "Harvest", "Text"),
        ("Phase Turn", "Phase", "Turn", "Does"),
        ("Deck Tree", "Deck", "Tree", "Holds"),
        ("Verb draw", "Verb", "draw a card", "Does"),
    ],
)
def test_more_than_cards_can_be_corrected(corrected, target, kind, name, key):
    assert block(corrected(f"Erratum: {target}\n  {key}: new words"), kind, name).text(key) == "new words"


def test_was_ignores_how_the_text_is_wrapped(corrected):
    was = "Roll 1d6.\n    If the roll is 4 or more,  discard 1 enemy Fruit card in play."
    sources = corrected(f"Erratum: Wasp\n  Was: {was}\n  Text: Draw 1 card.")
    assert block(sources, "Card", "Wasp").text("Text") == "Draw 1 card."


@pytest.mark.parametrize(
    ("errata", "code", "line"),
    [
        ("Erratum: Wsap\n  Worth: 1", "unknown-target", 1),
        ("Erratum: Wasp\n  Was: Draw 1 card.\n  Worth: 1", "stale-erratum", 2),
        ("Erratum: Wasp\n  Date: 01/02/2024\n  Worth: 1", "bad-value", 2),
        ("Erratum: Wasp\n  Removed: perhaps\n  Worth: 1", "bad-value", 2),
    ],
)
def test_a_faulty_erratum_is_reported_and_changes_nothing(corrected, errata, code, line):
    sources = corrected(errata)
    assert [(problem.code, problem.location.line) for problem in sources.problems] == [(code, line)]
    assert block(sources, "Card", "Wasp").get("Worth") is None


def test_cards_that_share_a_name_are_corrected_by_id(write, corrected):
    write("orchard/z.cards", "Card: Fig\n  Id: green\nCard: Fig\n  Id: black")
    sources = corrected("Erratum: Fig\n  Worth: 1\nErratum: black\n  Worth: 2")
    assert [(problem.code, problem.hint.endswith("green, black.")) for problem in sources.problems] == [
        ("ambiguous-target", True)
    ]
    assert [card.number("Worth") for card in sources.of_kind("Card")[-2:]] == [None, 2]


@pytest.mark.parametrize(
    ("errata", "code", "line"),
    [
        ("Erratum: Apple\n  Worth: 2\nErratum: Apple\n  Worth: 3", "conflicting-errata", 4),
        ("Erratum: Apple\n  Removed: yes\nErratum: Apple\n  Worth: 3", "conflicting-errata", 3),
        ("Erratum: Apple\n  Reason: Too weak.", "idle-erratum", 1),
        ("Erratum: Apple\n  Was: 0\n  Worth: 1", "idle-erratum", 1),
        ("Erratum: Apple\n  Name: Pear", "shared-name", 2),
        ("Erratum: Apple\n  Removed: yes\n  Txet: x", "unknown-key", 3),
        ("Erratum: Apple\n  Was: 5\n  Worth: 2", "stale-erratum", 2),
    ],
)
def test_an_erratum_that_cannot_do_what_it_says_is_reported(corrected, errata, code, line):
    assert [(problem.code, problem.location.line) for problem in corrected(errata).problems] == [(code, line)]


@pytest.mark.parametrize("order", ["Date: 2024-03-01", "Was: 2"])
def test_a_date_or_the_old_value_puts_two_errata_in_order(corrected, order):
    assert corrected(f"Erratum: Apple\n  Worth: 2\nErratum: Apple\n  Worth: 3\n  {order}").problems == []


def test_a_rule_named_without_its_kind_is_suggested(corrected):
    assert corrected("Erratum: Harvest\n  Text: x").problems[0].hint == 'Did you mean "Rule Harvest"?'


def test_a_misspelt_key_is_compared_with_those_of_an_erratum(cardlang, write, orchard):
    result = cardlang("check", orchard, "--json", "--with", write("new.errata", "Erratum: Apple\n  Wsa: x"))
    assert [one["hint"] for one in result.data["diagnostics"]] == ['Did you mean "Was"?']
