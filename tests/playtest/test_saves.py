"""Saving and resuming: by replay, from a snapshot when the game has changed, and never from a damaged file."""

import json
from random import Random

import pytest
from attrs import evolve

from cardlang.diagnostics import InputError
from cardlang.playtest.history import History
from cardlang.playtest.saves import read_save
from cardlang_engine.state.position import Memory, Position
from tests.games.bundled import GAMES, design_of
from tests.playtest.tables import choose, dealt, giving, harbour, sit, wander, whole


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game_resumes_as_it_was(tmp_path, name):
    path, design = tmp_path / "save.json", design_of(name)
    session = sit(design, "human", simulated=False)
    list(wander(session, answers=60))
    session.path = path
    session.save()
    resumed = sit(design, "human", save=read_save(path), simulated=False)
    assert (resumed.notes, whole(resumed)) == ([], whole(session))


@pytest.mark.parametrize(("name", "seed"), [*((name, 1) for name in GAMES), *((None, seed) for seed in range(8))])
def test_a_game_set_up_from_the_start_of_a_turn_plays_on_to_the_same_end(name, seed):
    first = sit(design_of(name) if name else harbour(), "random", seed=seed).history
    for turn in Random(seed).sample(first.turns, min(2 if name else 8, len(first.turns))):
        snapshot = first.camera.take(turn.game)
        second = History(first.rulebook, first.vocabulary, snapshot)
        assert second.origin == snapshot
        assert all(map(second.repeat, first.steps[turn.steps :]))
        assert (second.camera.take(second.game), second.game.waiting) == (
            first.camera.take(first.game),
            first.game.waiting,
        )


def test_a_snapshot_accounts_for_every_part_of_a_position():
    """A new part belongs in the snapshot unless, like these others, it is worked out again, or passes with a Turn."""
    kept = "active asked counts earlier flags hints hosts lasting loose memory next records seen skipped where zones"
    worked_out = "borne borrowed firsts live looks met players"
    passing = "around busy departed gaps jump last_turn layout limit log luck now phases playout reply result rolls"
    passing += " stack steps waiting watched"
    assert {*Position.__slots__, *Memory._fields} == {*kept.split(), *worked_out.split(), *passing.split()}


HANDS = giving(North=["Toll", "Salt", "Net"], South=["Embargo", "Wave", "Spyglass"])


@pytest.fixture
def saved(tmp_path):
    """North is to move in Turn 3, under an Embargo, after a Toll that has rusted Tern."""
    session = dealt(tmp_path, HANDS, path=tmp_path / "save.json")
    choose(session, "Play Toll", "Choose Tern", "Play Embargo")
    return session


def resumed(saved, tmp_path, changes, hands=HANDS):
    return dealt(tmp_path, hands, changes, save=read_save(saved.path), path=tmp_path / "again.json")


def position(session):
    return whole(session)[0]


def test_a_save_names_its_moves(saved):
    data = json.loads(saved.path.read_text())
    assert data["cardlang save"] == 1
    assert ["decision", "North", "play Toll"] in data["steps"]
    assert data["turn_start"]["zones"]["hand of North"]["over"] == ["Salt", "Net"]
    assert [(one["kind"], one["text"], one["ordinal"]) for one in data["turn_start"]["lasting"]] == [
        ("card", "Embargo", 1)
    ]


def test_a_change_that_play_never_touched_makes_no_difference(saved, tmp_path):
    again = resumed(saved, tmp_path, "Card: Gold\n  Types: Cargo\n  Copies: 2\n  Text: Draw 2 cards.\n")
    assert (again.notes, again.history.steps) == ([], saved.history.steps)


@pytest.mark.parametrize(
    ("changes", "where"),
    [
        ("Rule: No tolls\n  Text: You cannot play Toll.\n", "after 0 of its decisions, in Turn 1, Market"),
        (
            "Rule: Fees\n  Text: When you play Toll, add 1 to your coins.\n",
            "Turn 3: there is a difference in the counters",
        ),
    ],
    ids=["a move is refused", "a move does something else"],
)
def test_a_replay_that_diverges_says_where_and_goes_on_from_the_start_of_the_turn(saved, tmp_path, changes, where):
    again = resumed(saved, tmp_path, changes)
    (note,) = again.notes
    assert where in note.message and note.hint == "Play goes on from the start of Turn 3."
    assert position(again) == position(saved)
    assert "Embargo" in again.inquiries().why("play salt")
    choose(again, "Play Net")
    third = dealt(tmp_path, HANDS, changes, save=read_save(again.path))
    assert (third.notes, position(third)) == ([], position(again))


def test_what_has_gone_from_the_game_is_named(saved, tmp_path):
    changes = "Card: Embargo\n  Types: Trick\n  Copies: 2\nCard: Fish\n  Copies: 0\nCard: Crab\n  Types: Cargo\n"
    again = resumed(saved, tmp_path, changes)
    said = {note.code: note.message for note in again.notes}
    assert said["save-loses"] == 'The game no longer has the card "Fish" or the lasting effect of the card "Embargo"'
    assert said["save-gains"] == "The game has gained Crab"
    assert "Play Salt" in again.prompt().answers


def test_a_lasting_effect_keeps_what_it_remembers(tmp_path):
    session = dealt(tmp_path, HANDS, path=tmp_path / "save.json")
    choose(session, "Play Toll", "Choose Tern")
    assert position(session).counters["rust"]["Tern"]
    again = resumed(session, tmp_path, "Rule: No tolls\n  Text: You cannot play Toll.\n")
    assert again.history.origin.lasting and "rust" not in again.history.origin.counters
    assert position(again) == position(session)


@pytest.mark.parametrize("changes", ["", "Rule: None\n  Text: You cannot play Bargain.\n"], ids=["replayed", "set up"])
def test_typed_instructions_are_saved(tmp_path, changes):
    bargain, hands = "Card: Bargain\n  Types: Trick\n  Manual: yes\n", giving(North=["Bargain"], South=["Salt"])
    session = dealt(tmp_path, hands, bargain, path=tmp_path / "save.json")
    choose(session, "Play Bargain")
    session.instruct("Your opponent cannot stow cards until the start of your next Turn.")
    choose(session, "done")
    again = resumed(session, tmp_path, bargain + changes, hands)
    assert again.prompt().answers == ["Play Salt", "Pass"]
    assert len(again.notes) == bool(changes)


def damaged(data, random):
    """The document with one part, anywhere in it, gone or of another kind."""
    holder = data
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.85):
            break
        holder = holder[key]
    holder[key] = random.choice([None, -1, 2.5, "", "North", "Salt", [], {}, ["Gull"], {"Tern": "x"}, True])
    if random.random() < 0.2:
        del holder[key]
    return data


def test_any_damage_is_refused_or_played_through_and_never_a_crash(saved, tmp_path):
    text, random, refused = saved.path.read_text(), Random(1), 0
    for _ in range(150):
        saved.path.write_text(json.dumps(damaged(json.loads(text), random)))
        try:
            save = read_save(saved.path)
        except InputError as mistake:
            assert mistake.diagnostics[0].code == "damaged-save"
            refused += 1
            continue
        for steps in (save.steps, save.steps[1:]):
            list(wander(sit(saved.design, "human", save=evolve(save, steps=steps)), answers=3))
    assert 30 < refused < 140
