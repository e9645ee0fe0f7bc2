"""The report, comparisons and sweeps, as `simulate` gives them."""

import html
import re
import shlex
from pathlib import Path

import pytest

MELON = "Card: Melon\n  Types: Fruit\n  Worth: 20\n"


def report(cardlang, *arguments, status=0):
    result = cardlang("simulate", *arguments, "--report", "report.html", "--json")
    assert result.exit_code == status
    return result.data, Path("report.html").read_text("utf-8")


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page[page.index("<h1>") :])).split())


def test_an_overpowered_card_tops_the_report(cardlang, write, orchard):
    data, page = report(cardlang, orchard, "--games", 300, "--with", write("melon.cards", MELON))
    top = data["cards"][0]
    assert (top["name"], top["stands_out"]) == ("Melon", True)
    assert top["drawn"]["low"] < 6 / 10 < top["drawn"]["high"]
    assert top["played"] == top["drawn"]
    assert "going with winning: Melon" in words(page)
    assert "only a correlation" in page
    assert not re.search(r"<script|src=|https?:", page)


def test_watching_for_a_report_plays_the_same_games(cardlang, write):
    plain = cardlang("simulate", "great-war", "--games", 4, "--json").data
    assert plain.items() <= report(cardlang, "great-war", "--games", 4)[0].items()


def test_seats_scores_and_comebacks_are_those_of_a_game_with_no_luck(cardlang, write, orchard):
    rules = """
        Phase: Set-up
          Does: South goes first.
        Counter: points
          Of: each player
        Phase: Turn
          Taken by: each player in turn
          Does:
            Choose one:
              - Roll 1d6.
              - Roll 1d8.
            Add the Turn number to your points.
        Rule: Harvest
          Text: At the end of each Turn, if the Turn number is 6, the player with the most points wins.
        """
    text = words(report(cardlang, orchard, "--games", 10, "--with", write("fixed.rules", rules))[1])
    assert "North won 100.0%" in text
    assert "Went first 0.0%" in text
    assert "Final score: North It was 12 in every game. Final score: South It was 9" in text
    assert "best two scores It was 3" in text
    assert "beaten in 100.0%" in text  # South leads by 4 to 2 after three turns


def test_stuck_cards_and_silent_texts_are_named(cardlang, write, orchard):
    cards = """
        Card: Stone <b>
          Types: Pest
        Card: Owl
          Copies: 2
          Text: If the Turn number is 50, draw the top card of the Tree.
        """
    rules = """
        Rule: Stones stay
          Text: You cannot play "Stone <b>".
        Rule: Late frost
          Text: At the end of each Turn, if the Turn number is 50, draw the top card of the Tree.
        """
    data, page = report(cardlang, orchard, "--with", write("more.cards", cards), "--with", write("more.rules", rules))
    stuck = {card["name"]: card["stuck"]["value"] for card in data["cards"]}
    assert stuck == {"Stone <b>": 1, "Owl": 0, "Apple": 0, "Pear": 0, "Wasp": 0}
    assert "never did anything Owl. Rules that never did anything Late frost." in words(page)
    assert "Stone <b>" not in page


def test_the_command_beside_a_stall_replays_it(cardlang, write, orchard):
    echo = write("an echo.cards", "Card: Echo\n  Text: Return this card to your hand, then play this card.")
    data, page = report(cardlang, orchard, "--games", 6, "--seed", 4, "--with", echo, status=1)
    assert 0 < data["stalled"] < 6
    command = html.unescape(re.search("<code>cardlang (play .*?)</code>", page)[1])
    assert "without end" in " ".join(cardlang(*shlex.split(command)).stdout.split())


def test_cards_that_bots_cannot_play_are_left_out_on_request(cardlang, write, orchard):
    odd = write("odd.cards", "Card: Song\n  Manual: yes\n  Text: Sing.\n\nCard: Typo\n  Text: Drwa a card.")
    refused = cardlang("simulate", orchard, "--with", odd, "--json")
    assert (refused.exit_code, refused.data["games"], refused.data["stalled"]) == (1, 0, None)
    data, page = report(cardlang, orchard, "--with", odd, "--leave-out")
    assert data["left_out"] == ["Song", "Typo"]
    assert "not compiling: Song; Typo." in words(page)
    assert data["wins"] == cardlang("simulate", orchard, "--json").data["wins"]


def test_a_game_beside_itself_shows_no_difference(cardlang, orchard):
    cardlang("freeze", orchard, "first")
    data, page = report(cardlang, orchard, "--edition", "first")
    before, after = data["versions"]
    assert before["wins"] == after["wins"] == data["wins"]
    assert not after["differs"]
    assert "No difference" in page


def test_a_comparison_finds_a_change_in_the_balance(cardlang, write, orchard):
    bias = write("bias.rules", "Rule: Sunny side\n  Text: North's Fruit cards get +2 Worth.")
    before, after = report(cardlang, orchard, "--with", bias, "--compare")[0]["versions"]
    assert before["wins"] == cardlang("simulate", orchard, "--json").data["wins"]
    assert after["differs"]
    assert after["change"]["North"]["value"] == pytest.approx((after["wins"]["North"] - before["wins"]["North"]) / 100)
    assert after["change"]["North"]["low"] > 0 > after["change"]["South"]["high"]


def test_errata_measures_what_simulate_compares(cardlang, write, orchard):
    erratum = write("try.errata", "Erratum: Apple\n  Worth: 9")
    measured = cardlang("errata", orchard, erratum, "--games", 100, "--no-witnesses", "--json").data["versions"]
    assert measured == cardlang("simulate", orchard, "--with", erratum, "--compare", "--json").data["versions"]
    assert measured[0]["wins"] != measured[1]["wins"]


@pytest.mark.parametrize(("card", "key"), [("Pear", "Worth"), ("Wasp", "Copies")])
def test_each_value_of_a_sweep_plays_as_an_erratum_would(cardlang, write, orchard, card, key):
    versions = report(cardlang, orchard, "--sweep", f"{card}: {key.lower()} from 1 to 9 in steps of 8")[0]["versions"]
    assert [one["change"] is None for one in versions] == [False, True, False]
    for one in versions:
        erratum = write("try.errata", f"Erratum: {card}\n  {key}: {one['name'].split()[-1]}")
        assert one["wins"] == cardlang("simulate", orchard, "--with", erratum, "--json").data["wins"]
    assert versions[0]["wins"] != versions[-1]["wins"]


@pytest.mark.parametrize(
    ("sweep", "told"),
    [
        ("Worth from 1 to 3", "does not say what to sweep"),
        ("Peer: Worth from 1 to 3", 'Did you mean "Pear"?'),
        ("Pear: Text from 1 to 3", "Its numbers are: Copies, Worth."),
        ("Pear: Worth from 1 to 3000", "over the limit of 25"),
        ("Pear: Copies from -1 to 1", "cannot be less than 0"),
    ],
)
def test_a_bad_sweep_is_explained(cardlang, orchard, sweep, told):
    result = cardlang("simulate", orchard, "--sweep", sweep)
    assert result.exit_code == 1
    assert told in result.stderr
