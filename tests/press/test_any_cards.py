"""Whatever a card list holds, it prints, and each word is on its card unless a warning names that card."""

import random

import pytest

from tests.press.paper import STYLES, picture

WORDS = ["a", "12", "-3", "+1", "Żółć", "lantern", "Nachtfalterlaterne", "x/y", "•", "\n", "\n- ", "(so)", "½", "…"]
SIZES = ["poker", "mini", "tarot", "square", "poker landscape", "20x20", "30x190", "190x25"]
COLUMNS = ["Types", "Text", "Flavour", "Deck", "Back", "A", "Glow", "Reach of its light at night", *"BCDEFGHIJ"]


def row(chance, number):
    def words(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(0, most))).strip()

    cells = {
        key: f"w{words(chance.choice([0, 0, 0, 1, 3, 40]))}" for key in chance.sample(COLUMNS, chance.randint(0, 9))
    }
    return {
        "Name": f"Moth {number} {words(chance.choice([0, 9]))}",
        "Copies": 1,
        "Art": chance.choice(["", "a.png"]),
    } | cells


@pytest.mark.parametrize("seed", range(len(SIZES)))
def test_any_card_prints_whole_or_with_a_warning(press, write, seed):
    chance = random.Random(seed)
    write("garden/a.png", picture("red", (1200, 1200)))
    rows = [row(chance, number) for number in range(8)]
    style = STYLES[seed % len(STYLES)]
    result = press(rows, "--style", style, "--size", SIZES[seed], "--backs", "duplex", "--bleed", seed % 2)
    assert result.data["copies"] == len(rows)
    printed = "".join(char["text"] for page in result.pages[::2] for char in page.chars)
    warned = {one["line"] for one in result.found if one["code"] == "overflow"}
    for line, one in enumerate(rows, 2):
        values = [value for key, value in one.items() if key not in ("Copies", "Art", "Back")]
        assert line in warned or [value for value in values if letters_in(value) not in letters_in(printed)] == []


def letters_in(text):
    return "".join(letter for letter in text if letter.isalnum())
