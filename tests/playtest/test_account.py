"""The account of play: passes, forced moves, roles, scores and credit, and being asked with nothing to choose."""

from functools import cache

import pytest

from cardlang.compile.design import compile_design
from cardlang.compile.loading import Edition
from cardlang.playtest.saves import Setup, read_save
from cardlang.playtest.session import Session
from cardlang.review.transcripts import transcript
from cardlang.sources.games import load_sources
from cardlang_engine.views import EVERYONE
from tests.games.bundled import design_of
from tests.playtest.tables import HARBOUR, choose, dealt, giving, sit, wander


@pytest.fixture(scope="module")
def war():
    session = sit(design_of("war-of-the-worlds"), "human", "random", seed=3)
    list(wander(session, 1))
    return session


def test_a_battle_is_told_with_its_roles_its_passes_and_the_scores_that_decided_it(war):
    lines = [line for line in war.narrator().log() if line.turn == 10]
    texts = [line.text for line in lines]
    defender = texts[0].removeprefix("Turn 10: ")
    assert texts[1].startswith(f"Defender: {defender}. Attacker: ") and "Central Powers pass." in texts
    at = texts.index("Battle Resolution Phase")
    before = next(text for text in reversed(texts[:at]) if text.startswith("Score: ")).removeprefix("Score: ")
    allies, others = (int(part.split()[-1]) for part in before[:-1].split(", "))
    victor = "nobody" if allies == others else "Allies" if allies > others else "Central Powers"
    assert texts[at + 1] == f"Score compared: {before} Victor: {victor}."
    assert "The Random Event deck is shuffled." in texts


def test_only_she_learns_that_a_move_was_her_only_one(war):
    own, others = ([line.text for line in war.narrator(player).log() if line.forced] for player in (1, EVERYONE))
    assert "Allies pass." in own and all(text.startswith("Allies") for text in own)
    assert others == []


def test_the_final_score_is_the_sum_of_its_parts(war):
    (count,) = war.final_counts()
    hauls = [int(dict(player.counters)["haul"]) for player in war.view().players]
    assert (count.name, [score.total for score in count.scores]) == ("haul", hauls)
    assert [sum(value for _, value in score.parts) for score in count.scores] == hauls != [0, 0]


def test_a_tie_break_follows_the_score():
    session = sit(design_of("deck-builder"), "random")
    assert [count.name for count in session.final_counts()] == ["score", "turns taken"]


def test_just_after_a_battle_the_ruling_is_of_that_turn():
    session = sit(design_of("war-of-the-worlds"), "human", "random", seed=3)
    next(one for one in wander(session, 1) if one.game.turn == 2)
    assert transcript(session).span == "from the start of Turn 1 until the Turn ends"


def test_a_term_that_reads_a_secret_counter_is_not_told(tmp_path):
    more = "Counter: grudge\n  Of: each player\n  Seen by: its owner\n"
    more += "Term: a player's might\n  Means: their grudge plus the total Worth of their cards in play\n"
    session = dealt(tmp_path, f"Add 7 to North's grudge. {giving(North=['Gold'], South=['Salt'])}", more)
    assert "might" not in repr((session.narrator(2).log(), session.narrator(2).viewer.view())).lower()


BUOY = "Card: Buoy\n  Types: Trick\n"
HECKLING = f"{BUOY}Rule: Heckling\n  Text: When a player plays a Net, their opponent"
RESPONSES = {
    "its own text": f"{BUOY}  Text: When an opponent would play a card, you may discard this card from your hand.\n",
    "instead": f"{BUOY}  Text: If an opponent would play a Net, you may discard this card from your hand instead.\n",
    "a rule": f"{HECKLING} may discard a Buoy from their hand.\n",
    "any number": f"{HECKLING} discards any number of Buoy cards from their hand.\n",
}


@cache
def holding(tmp_path, blocks, card):
    """North holds a Net, and South this card."""
    deal = giving(North=["Net", "Salt"], South=[card, "Salt"])
    (file := tmp_path / "test.rules").write_text(f"Phase: Set-up\n  Does: {deal}\nPhase: Morning\n{blocks}")
    return compile_design(load_sources(HARBOUR, [file]))


def among_people(tmp_path, blocks, card, save=None):
    design = holding(tmp_path, blocks, card)
    session = Session(design, (), Setup("test", design.title, Edition(), ("human",) * 2, True, 1), save, bluffs=True)
    session.path = tmp_path / "save.json"
    session.advance()
    return session


def as_north_sees_it(session):
    narrator = session.narrator(1)
    return session.player, [line for line in narrator.log() if line.turn], narrator.viewer.view(narrator.place.lines)


@pytest.mark.parametrize("blocks", RESPONSES.values(), ids=RESPONSES)
def test_being_asked_does_not_tell_who_has_a_response(tmp_path, blocks):
    seen, answers = [], []
    for card in ("Buoy", "Wave"):
        session = among_people(tmp_path, blocks, card)
        choose(session, "Play Net")
        asked = as_north_sees_it(session)
        answers.append(session.prompt().answers)
        assert as_north_sees_it(among_people(tmp_path, blocks, card, read_save(session.path))) == asked
        choose(session, "Pass")
        seen.append((asked, after := as_north_sees_it(session)))
        assert as_north_sees_it(among_people(tmp_path, blocks, card, read_save(session.path))) == after
        assert session.undo() and as_north_sees_it(session) == asked
    assert seen[0] == seen[1] and (asked[0], after[2].turn) == (2, 2)
    assert answers == [["Discard Buoy", "Pass"], ["Pass"]]


def test_nobody_is_asked_about_a_response_that_everyone_can_see_is_gone(tmp_path):
    blocks = (
        RESPONSES["its own text"]
        + "Deck: Beacons\n  Holds: 1 Buoy\n  Starts in: North's play area\nDeck: Sea\n  Holds: 4 Salt, 3 Net, 2 Wave\n"
    )
    session = among_people(tmp_path, blocks, "Wave")
    choose(session, "Play Net")
    assert session.prompt().text == "South to choose (Market):"


def test_bluffs_change_nothing_in_the_game_that_people_and_a_searching_bot_play():
    design, games = design_of("deck-builder", 3), []
    for bluffs in (False, True):
        setup = Setup("test", design.title, Edition(), ("human", "human", "search:2"), True, 1)
        session = Session(design, (), setup, bluffs=bluffs)
        session.unwatched = session.people
        session.advance()
        list(wander(session, answers=8))
        games.append(session.history.steps)
    assert games[0] == games[1] and any(step[:2] == ("decision", "Player 3") for step in games[0])
