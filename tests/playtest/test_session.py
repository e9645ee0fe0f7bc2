"""A session: who is asked what, undo, chance, Manual cards, and the log."""

import pytest

from cardlang.diagnostics import InputError
from cardlang.playtest.bots import random_bot
from cardlang.playtest.chronicle import Line
from cardlang.playtest.simulation import play_out, program_for
from tests.games.bundled import GAMES, design_of
from tests.playtest.tables import choose, dealt, giving, harbour, sit, wander, whole

BARGAIN = "Card: Bargain\n  Types: Trick\n  Manual: yes\n  Text: Haggle until you are both content.\n"


@pytest.mark.parametrize("name", GAMES)
def test_bots_alone_play_the_game_that_simulate_plays(name):
    design = design_of(name)
    session = sit(design, "random", seed=7)
    outcome = play_out(program_for(design, ()), [random_bot] * len(design.words().players), 7, 1)
    history = session.history
    assert (history.game.waiting, history.game.turn) == (outcome.result, outcome.turns)
    assert history.decisions == outcome.decisions


@pytest.mark.parametrize("seats", [("human",), ("human", "random"), ("random", "human")])
def test_undo_walks_back_through_every_position_that_a_person_saw(seats):
    session = sit(harbour(), *seats, simulated=False)
    seen = [whole(one) for one in wander(session)]
    assert len(seen) > 8
    for before in reversed(seen):
        assert session.undo()
        assert whole(session) == before
    assert not session.undo()


@pytest.mark.parametrize("seed", range(5))
def test_undo_gives_no_second_chance_at_a_draw(tmp_path, seed):
    """The draw comes after a roll on one path, and after none on the other."""
    more = "Rule: No gold on the first day\n  Text: At the end of each Turn, draw 1 card.\n"
    session = dealt(tmp_path, giving(North=["Gold"], South=["Salt"]), more, seed=seed)
    drawn = []
    for move in ("Play Gold", "Pass"):
        choose(session, move)
        drawn += [step.answer for step in session.history.steps if step.kind == "pick"][:1]
        session.undo()
    assert drawn[0] == drawn[1]


def test_the_seed_decides_the_deal():
    deals = [whole(sit(harbour(), "human", seed=seed)) for seed in (1, 1, 2)]
    assert deals[0] == deals[1] != deals[2]


def test_facts_go_to_a_person_unless_the_table_is_simulated():
    prompt = sit(harbour(), "random", "human", simulated=False).prompt()
    assert (prompt.text, prompt.answers) == ("How is the wind?", ["calm", "gusty"])
    assert "to choose" in sit(harbour(), "random", "human").prompt().text


def test_the_log_tells_the_games_verbs_with_their_causes(tmp_path):
    session = dealt(tmp_path, giving(North=["Net", "Wave"], South=["Salt"]))
    session.news()
    choose(session, "Lash Net to Gull", "Pass", "Play Wave", "Choose Tern")
    lines = session.narrator().log()
    start = lines.index(Line("North lashes Net to Gull."))
    assert lines[start + 1 : start + 3] == [Line("North plays Net.", depth=1), Line("Turn 2: South", heading=True)]
    assert Line("North chooses Tern.", "Wave", 1) in lines
    assert not [line for line in lines[start:] if " moves " in line.text or " attaches " in line.text]


def test_news_in_instalments_is_the_whole_log():
    session = sit(harbour(), "human", "random", simulated=False)
    told = [line for one in wander(session) for line in one.news()] + session.news()
    assert told == session.narrator().log()


def test_a_hidden_card_is_not_named_as_a_cause(tmp_path):
    text = "While this card is in your hand, when your opponent plays a card, roll 1d6 and they discard 1 card."
    mole = f"Card: Mole\n  Types: Trick\n  Text: {text}\n"
    session = dealt(tmp_path, giving(North=["Salt", "Net", "Wave"], South=["Mole"]), mole)
    choose(session, "Play Salt")
    assert session.prompt().text == "North to choose (a hidden card):"
    assert "a hidden card" in {line.cause for line in session.narrator(1).log()}
    assert "Mole" not in repr((session.narrator(1).log(), session.view(), session.inquiries().why("")))
    assert "Mole" in {line.cause for line in session.narrator(2).log()}


def test_a_view_has_counters_states_and_the_zones_of_cards(tmp_path):
    session = dealt(tmp_path, giving(North=["Salt", "Salt", "Wave"], South=["Salt", "Net"]))
    choose(session, "Play Salt", "Stow Salt in Tern", "Play Wave", "Choose Gull")
    mine, theirs = session.view(), session.narrator(1).viewer.view()
    zones = {(zone.zone, zone.holder): zone for zone in mine.zones}
    assert mine.player == "South" and ("tide", "low") in mine.counters
    assert mine.players[0].counters == (("coins", "1"),)
    marked = [(card.name, card.states, card.counters) for card in zones["in play", "North"].cards]
    assert marked[:2] == [("Gull", ("damp",), ()), ("Salt", (), (("rust", "1"),))]
    assert [card.name for card in zones["hold", "Tern"].cards] == ["Salt"]
    assert [(zone.cards, zone.unknown) for zone in theirs.zones if zone.holder == "Tern"] == [((), 1)]


def test_like_cards_are_told_apart_among_the_choices(tmp_path):
    wreck = "Card: Wreck\n  Types: Trick\n  Text: Discard 1 Salt in play.\n"
    session = dealt(tmp_path, giving(North=["Salt", "Wreck"], South=["Salt"]), wreck)
    choose(session, "Play Salt", "Play Salt", "Play Wreck")
    assert session.prompt().answers == [f"Discard Salt – {side}'s play area, rust 1" for side in ("North", "South")]


def test_a_price_is_put_to_whoever_would_pay_it(tmp_path):
    toll = "Counter: fares\n  Of: each player\n  Starts at: 3\nCard: Toll\n  Types: Trick\n"
    toll += "  Text: Your opponent discards 1 card unless they pay 2 fares.\n"
    session = dealt(tmp_path, giving(North=["Toll", "Salt"], South=["Salt"]), toll)
    choose(session, "Play Toll")
    assert session.prompt().answers == ["Lose 2 fares", "Pass"]


@pytest.fixture
def haggling(tmp_path):
    session = dealt(tmp_path, giving(North=["Bargain", "Salt", "Net"], South=["Salt", "Net"]), BARGAIN)
    choose(session, "Play Bargain")
    return session


def instruct(session, *texts):
    for text in texts:
        session.instruct(text)
        session.advance()


def test_a_manual_card_is_resolved_by_typing_instructions(haggling):
    assert haggling.prompt().by_hand and "Haggle until" in haggling.prompt().text
    instruct(haggling, "Add 3 to your coins.", "Discard 1 card.")
    choose(haggling, "Discard Net")
    assert haggling.prompt().by_hand
    choose(haggling, "done")
    assert haggling.view().players[0].counters == (("coins", "3"),)
    assert Line("North discards Net.", "Bargain", 1) in haggling.narrator().log()
    assert haggling.prompt().text.startswith("South")


def test_typed_text_can_forbid_what_nothing_else_in_the_game_does(haggling):
    instruct(haggling, "Your opponent cannot stow cards until the start of your next Turn.")
    choose(haggling, "done")
    assert "Stow Salt in Tern" not in haggling.prompt().answers
    assert 'card "Bargain" forbids it' in haggling.inquiries().why("stow")
    assert haggling.undo() and haggling.undo()
    choose(haggling, "done")
    assert "Stow Salt in Tern" in haggling.prompt().answers


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Drw 2 cards.", "Drw"),
        ("You cannot play cards.", "For how long"),
        ("(Nothing.)", "anything"),
        ("x " * 3000, "limit"),
    ],
)
def test_a_typed_mistake_changes_nothing(haggling, text, said):
    before = whole(haggling)
    with pytest.raises(InputError, match=said):
        haggling.instruct(text)
    assert whole(haggling) == before


def test_bots_alone_refuse_a_manual_card(tmp_path):
    with pytest.raises(InputError, match="Bots cannot play a Manual card"):
        dealt(tmp_path, giving(North=["Bargain"]), BARGAIN, "random")


def test_an_endless_run_of_forced_choices_is_a_stall(tmp_path, monkeypatch):
    monkeypatch.setattr("cardlang.playtest.history.MOST_STEPS", 50)
    session = dealt(tmp_path, "\n    Repeat until the tide is high:\n      Choose a Gull card.")
    assert session.prompt().text == (
        "The game cannot go on: play goes round without end, in Set-up, "
        "over the limit of 50 steps between two decisions."
    )


def test_a_players_own_numbers_are_shown_unless_they_count_hidden_cards(tmp_path):
    terms = (
        "Term: a player's wealth\n  Means: the total Worth of their cards in play\n"
        "Term: a player's savings\n  Means: the total Worth of the cards in their hand\n"
        "Card: Forgery\n  Types: Trick\n  Text: While this card is in your hand, your Salt cards get +9 Worth.\n"
    )
    session = dealt(tmp_path, giving(North=["Salt", "Forgery"], South=["Salt"]), terms)
    choose(session, "Play Salt")
    assert session.view().players[0].counters == (("coins", "1"), ("wealth", "1"))
    choose(session, "Pass")
    assert session.view().players[0].counters == (("coins", "1"), ("wealth", "10"))


def test_twins_that_own_zones_are_numbered_and_changed_stats_are_shown(tmp_path):
    more = "Deck: North fleet\n  Holds: 2 Gull\n  Starts in: North's play area\n"
    more += "Rule: Freight\n  Text: Each Boat gets +2 Worth for each card in its hold.\n"
    session = dealt(tmp_path, giving(North=["Salt", "Salt"]), more)
    choose(session, "Stow Salt in Gull #2")
    (boats,) = (zone.cards for zone in session.view().zones if (zone.zone, zone.holder) == ("in play", "North"))
    assert [(boat.name, boat.counters) for boat in boats] == [("Gull #1", ()), ("Gull #2", (("Worth", "2"),))]
