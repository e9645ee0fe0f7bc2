"""`cardlang odds`, and what `check` says of questions."""

import pytest

from cardlang_engine import odds as enumeration

KNOWN = {
    "An Order with no Pin": {"yes": "1"},
    "An Order with one Pin": {"yes": "5/12", "no": "7/12"},
    "Infantry sprint": {"12": "11/36", "mean": "377/36"},
    "Cavalry sprint": {"18": "17/108", "mean": "443/24"},
    "Reliability": {"yes": "3/4"},
    "Reliability on a Flank Drive": {"yes": "5/9"},
    "Barrage direct hit with 2D6": {"yes": "1/6"},
    "Barrage direct hit with 3D6": {"yes": "1/36"},
    "Wind": {"unchanged": "5/8", "changing": "1/4", "gusts": "1/8"},
    "Pins from six dice": {"0": "1/64", "1": "3/32", "2": "57/64"},
    "Casualties from six dice": {"0": "729/4096", "2": "1215/4096", "mean": "3/2"},
    # Six dice, each hitting on a third and unsaved on a third.
    "Casualties by range and cover (distance: 24, cover: heavy cover)": {"0": "262144/531441", "mean": "2/3"},
}
PLAY = "Question: Crop\n  Given: North has Apple and Pear in hand.\n  Do: Play a card.\n  Ask: North's crop\n"


def test_1918_gives_the_figures_that_can_be_worked_out_by_hand(cardlang):
    questions = cardlang("odds", "1918", "--json").data["questions"]
    found = {one["name"]: one["outcomes"] | {"mean": one["mean"]} for one in questions}
    assert {name: {key: found[name][key] for key in known} for name, known in KNOWN.items()} == KNOWN


def test_three_hits_find_a_magazine(cardlang):
    assert cardlang("odds", "schlachtschiff", "--json").data["questions"][0]["outcomes"]["yes"] == "20/77"


def test_an_erratum_to_a_rule_changes_the_answer(cardlang, write):
    erratum = "Erratum: Rule A Flank Drive strains the engine\n  Text: The flank driver gets -2 to Reliability Tests."
    result = cardlang("odds", "1918", "reliability on a flank drive", "--with", write("x.errata", erratum), "--json")
    assert [one["outcomes"] for one in result.data["questions"]] == [{"yes": "11/36", "no": "25/36"}]


@pytest.fixture
def ask(cardlang, write, orchard):
    def run(question, *more, command="odds"):
        write("orchard/odds.rules", question)
        return cardlang(command, orchard, *more)

    return run


def test_the_chart(ask):
    assert ask("Question: Better of two\n  Ask: the highest of 2d2").stdout.splitlines() == [
        "Better of two",
        "  The highest of 2d2",
        "    1  25.0%  1/4  " + "█" * 10,
        "    2  75.0%  3/4  " + "█" * 30,
        "  Mean: 1.75 (7/4)",
    ]


SWEEP = """
Counter: luck
Question: Luck
  Sweep: The luck is 1 or 2.
  Do: Roll 1d4.
  Ask: whether the roll is at most the luck
"""


def test_a_sweep_is_a_table(ask):
    rows = [line.split() for line in ask(SWEEP).stdout.splitlines()[2:]]
    assert rows == [["luck", "no", "yes"], ["1", "75.0%", "25.0%"], ["2", "50.0%", "50.0%"]]
    assert [one["settings"] for one in ask(SWEEP, "--json").data["questions"]] == [{"luck": "1"}, {"luck": "2"}]


def test_an_estimate_says_that_it_is_one_and_repeats_with_its_seed(ask):
    question = "Question: Die\n  Ask: 1d6"
    assert ask(question, "--json").data["questions"][0]["estimate"] is None
    assert "An estimate from 600 samples" in ask(question, "--samples", 600).stdout
    first, again, other = (ask(question, "--samples", 600, "--seed", n, "--json").data["questions"] for n in (1, 1, 2))
    assert first == again != other
    estimate = first[0]["estimate"]
    assert estimate["samples"] == 600
    assert estimate["mean_interval"][0] < 3.5 < estimate["mean_interval"][1]
    assert set(estimate["intervals"]) == set("123456")


@pytest.mark.parametrize(
    ("how", "expected"),
    [("When: North plays Pear.", {"3": "1"}), ("Policy: random", {"1": "1/2", "3": "1/2"})],
)
def test_a_choice_is_scripted_or_follows_a_policy(ask, how, expected):
    assert ask(f"{PLAY}  {how}", "--json").data["questions"][0]["outcomes"] == expected


@pytest.mark.parametrize(
    ("question", "code", "line", "checked"),
    [
        ("Question: Many\n  Given: North has 9 Pear in play.\n  Ask: 1d6", "cannot-arrange", 2, True),
        ("Question: Huge\n  Ask: 99999999d6", "limit", 2, True),
        ("Question: Slip\n  Ask: North's corp", "unknown-word", 2, True),
        ("Question: Nothing\n  Do: Roll 1d6.", "missing-key", 1, True),
        ("Question: Empty\n  Do: Play a card.\n  Ask: North's crop", "impossible", 2, False),
        (PLAY, "unscripted", 1, False),
        (PLAY + "  When: North plays a Fruit card.", "unscripted", 5, False),
        (PLAY + "  Policy: random\n  When: North plays Wasp.", "unused-move", 6, False),
    ],
)
def test_a_mistake_is_located_and_spares_the_other_questions(ask, question, code, line, checked):
    text = question + "\n\nQuestion: Coin\n  Ask: 1d2"
    result = ask(text, "--json")
    (found,) = result.data["diagnostics"]
    assert (result.exit_code, found["code"], found["file"], found["line"]) == (1, code, "orchard/odds.rules", line)
    assert [one["name"] for one in result.data["questions"]] == ["Coin"]
    assert ask(text, "--json", command="check").data["diagnostics"] == [found] * checked


def test_a_misspelt_name_gets_a_suggestion(ask):
    assert 'Did you mean "Coin"?' in ask("Question: Coin\n  Ask: 1d2", "Cion").stderr


@pytest.mark.parametrize("limit", ["MOST_STATES", "MOST_OUTCOMES", "MOST_AT_ONCE", "MOST_IN_A_ROW"])
def test_past_a_limit_it_offers_an_estimate(ask, monkeypatch, limit):
    monkeypatch.setattr(enumeration, limit, 19)
    question = "Question: Sum\n  Do: " + "Roll 1d6. " * 21 + "\n  Ask: 20d6"
    (found,) = ask(question, "--json").data["diagnostics"]
    assert (found["code"], found["line"]) == ("limit", 1)
    assert " 19 " in found["message"]
    assert "--samples" in found["hint"]
    assert ask(question, "--samples", 100).exit_code == 0
