"""`cardlang explain`."""


def test_a_name_explains_that_card_as_its_text_would_be(cardlang, orchard):
    text = "Roll 1d6. If the roll is 4 or more, discard 1 enemy Fruit card in play."
    by_name, by_text = (cardlang("explain", orchard, asked, "--json").data for asked in ("wasp", text))
    assert by_name == by_text
    assert len(by_name["effects"]) == 2


def test_terse_text_is_spelt_out(cardlang):
    meaning = cardlang("explain", "great-war", "Cancels 1 Infantry.").stdout
    for word in ("activated", "enemy", "face-up", "Infantry", "in play"):
        assert word in meaning


def test_two_wordings_of_one_meaning_have_the_same_effects(cardlang, orchard):
    texts = ("Discard 1 card.", "Discard a card from your hand.", "Discard 2 cards.")
    terse, full, other = (cardlang("explain", orchard, text, "--json").data["effects"] for text in texts)
    assert terse == full != other


def test_a_mistake_in_the_text_is_pointed_at(cardlang, orchard):
    result = cardlang("explain", orchard, "Discard 1 Friut card.", "--json")
    assert result.exit_code == 1
    assert [(one["code"], one["column"]) for one in result.data["diagnostics"]] == [("unknown-word", 11)]


def test_a_mistake_on_another_card_does_not_stand_in_the_way(cardlang, write, orchard):
    write("orchard/new.cards", "Card: Crow\n  Text: Drow 1 card.")
    assert cardlang("explain", orchard, "Wasp").exit_code == 0
    assert cardlang("explain", orchard, "Crow").exit_code == 1
