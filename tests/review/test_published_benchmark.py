"""Our rules for the published games still compile, and the benchmark counts rightly. The cards here are our own."""

import pytest

from tests.benchmarks.published.building import HERE, build

LISTS = {
    "dominion": [
        ("Copper", "Basic, Treasure"),
        *((name, "Basic") for name in ("Silver", "Gold", "Estate", "Province", "Curse")),
    ],
    "hearthstone": [("Sage", "Hero, Character")],
    "keyforge": [("Ox", "Creature")],
}


@pytest.mark.parametrize("game", LISTS)
def test_a_card_is_counted_as_unedited_or_refused(game, tmp_path):
    rows = [{"Name": name, "Types": types, "Text": ""} for name, types in LISTS[game]]
    rows += [{**rows[0], "Name": "Plain", "Text": "Draw 2 cards."}, {**rows[0], "Name": "Odd", "Text": "Frob a card."}]
    built = build(game, rows, [path for path in (HERE / game).glob("*.rules") if path.stem != "readings"], tmp_path)
    assert (len(built.texts), built.unedited, list(built.refused)) == (2, 1, ["Odd"])
    assert "Frob" not in (tmp_path / f"{game}-playable/cards.csv").read_text()
