"""`cardlang new` gives a game that works, whatever it starts from."""

from pathlib import Path

import pytest
from pypdf import PdfReader

from cardlang.compile.design import compile_design
from cardlang.sources.games import load_sources
from cardlang.starting.starters import starter_like
from cardlang_engine.rulebook import OUT_OF_GAME

SAMPLES = Path(__file__).parents[1] / "sources" / "samples"
FIGHTERS = """
    Name,Type,Mana,ATK,HP,Faction,Artist,Text
    Pikeman,Minion Guardsman,1,2,2,North,A. Field,Guard.
    Captain,Minion - Guardsman,3,3,3,North,B. Wood,Your other Guardsman cards get +1 ATK.
    Hawk,Minion,2,2,1,South,C. Marsh,Flying.
    Spark,Sorcery,1,,,South,D. Hill,Deal 2 damage to a minion that costs 2 or less.
    Insight,Instant,1,,,South,E. Lake,Draw 2 cards.
    Mould,Curse,1,,,North,F. Dale,Put a rot counter on a creature.
"""


def errors(result):
    return [one["message"] for one in result.data["diagnostics"] if one["severity"] == "error"]


def finishes(cardlang, game, *more):
    result = cardlang("simulate", game, "--games", 1, "--json", *more)
    assert errors(result) == []
    return result.data["games"] == 1 and result.data["stalled"] == 0


def holds(cardlang, write, game, ruling):
    result = cardlang("test", game, "--json", "--with", write("tried.rulings", ruling))
    assert errors(result) == []
    return result.data["rulings"][-1]["passed"]


def test_a_first_game_is_clean_and_builds(cardlang, write):
    assert cardlang("new", "tin-town").exit_code == 0
    assert (
        cardlang("check", "tin-town").output == "8 of 8 cards understood.\nTin Town: 8 cards, 36 copies, no mistakes.\n"
    )
    assert "1 ruling passed" in cardlang("build", "tin-town").stdout
    assert Path("generated/tin-town/sheets.pdf").exists()


@pytest.mark.parametrize("players", [2, 6])
@pytest.mark.parametrize("like", [None, "duel", "market"])
def test_two_to_six_can_play(cardlang, write, like, players):
    sheet = write("mine.csv", "Name,Copies,Cost,Text\nStudy,8,1,Draw a card.\n")
    assert cardlang("new", "game", *(["--from", sheet, "--like", like] if like else [])).exit_code == 0
    assert finishes(cardlang, "game", "--players", players)


def test_the_rules_take_the_designers_words(cardlang, write):
    made = cardlang("new", "game", "--from", write("mine.csv", FIGHTERS), "--like", "duel", "--json")
    assert (made.data["understood"], made.data["cards"], errors(made)) == (6, 6, [])
    assert Path("game/mine.csv").read_bytes() == Path("mine.csv").read_bytes()
    assert '"Artist" is kept as notes' in str(made.data["diagnostics"])
    assert cardlang("explain", "game", "Destroy a South minion with 2 or less HP.").exit_code == 0
    ruling = """
        Ruling: A Sorcery is paid for, takes effect and is gone
          Given: It is the Main Phase. Player 1 has Spark in hand. Player 1's mana is 3.
            Player 2 has Hawk and Captain in play.
          When: Player 1 casts Spark.
          Then: Hawk is in Player 2's graveyard. Spark is in Player 1's graveyard. Player 1's mana is 2.
    """
    assert holds(cardlang, write, "game", ruling)


@pytest.mark.parametrize(
    ("others", "moves", "outcome"),
    [
        ("", "", "Player 2's life is 17. Player 3's life is 20."),
        ("Player 3 has Wall in play.", "", "Player 2's life is 17. Wall has 0 wounds."),
        ("Player 2 has Wall in play.", "", "Player 2's life is 20. Wall has 3 wounds. Bear has 1 wound."),
        (
            "Player 2 has Ox and Rat in play.",
            "Ox blocks Bear.",
            "Player 2's life is 20. Ox has 3 wounds. Bear has 2 wounds.",
        ),
        ("Player 2 has Rat in play.", "Rat blocks Bear.", "Player 2's life is 20. Rat is in Player 2's graveyard."),
        ("Player 2 has Ox and Rat in play.", "Player 2 passes. Player 2 passes.", "Player 2's life is 17."),
    ],
)
def test_an_attack_meets_one_blocker_or_the_next_player(cardlang, write, others, moves, outcome):
    rows = "Bear,Creature,3,5,\nWall,Creature,1,6,Guard.\nOx,Creature,2,7,\nRat,Creature,1,1,\n"
    cardlang("new", "game", "--from", write("mine.csv", f"Name,Types,Power,Health,Text\n{rows}"), "--like", "duel")
    ruling = f"""
        Ruling: An attack
          Players: 3
          Given: Player 1 has Bear in play. {others}
          Do: Bear attacks.
          When: {moves}
          Then: {outcome}
    """
    assert holds(cardlang, write, "game", ruling)


def test_the_keywords_of_a_duel_play_as_they_say(cardlang, write):
    rows = "Bat,Creature,2,1,Flying.\nHare,Creature,4,1,Swift.\nOx,Creature,3,7,\nCrab,Creature,0,5,Guard. Armor 2.\n"
    cardlang("new", "game", "--from", write("mine.csv", f"Name,Types,Power,Health,Text\n{rows}"), "--like", "duel")
    rulings = """
        Ruling: Flying passes a Guard
          Given: Player 1 has Bat in play. Player 2 has Crab in play.
          Do: Bat attacks.
          Then: Player 2's life is 18.
        Ruling: Armor
          Given: Player 1 has Ox in play. Player 2 has Crab in play.
          Do: Ox attacks.
          Then: Crab has 1 wound.
        Ruling: Only Swift attacks at once, and the last life ends the game
          Given: It is the Main Phase. Player 1 has Ox and Hare in hand. Player 2's life is 4.
          When: Player 1 casts Ox. Player 1 casts Hare. Ox cannot attack. Hare attacks. The game ends.
          Then: Player 1 has won.
    """
    assert holds(cardlang, write, "game", rulings)


@pytest.mark.parametrize("like", ["duel", "market"])
def test_every_other_name_for_a_starters_word_works(cardlang, write, like):
    starter = starter_like(like)
    for n in range(max(map(len, (*starter.stats.values(), *starter.types.values())))):
        stats, types = (
            [names[n % len(names)] for names in words.values() if names] for words in (starter.stats, starter.types)
        )
        rows = [f"Card {kind},{kind},{'1,' * len(stats)}" for kind in types]
        sheet = write(f"{n}.csv", "\n".join([f"Name,Types,{','.join(stats)},Text", *rows]))
        made = cardlang("new", n, "--from", sheet, "--like", like, "--json")
        assert made.data["diagnostics"] == [], (stats, types)
        assert "Stat:" not in Path(f"{n}/list.rules").read_text()


def test_a_card_of_no_known_type_can_still_be_played(cardlang, write):
    cardlang("new", "game", "--from", write("mine.csv", "Name,Cost,Text\nStudy,1,+1 Buy\n"), "--like", "market")
    ruling = """
        Ruling: It is used as an Action
          Given: It is the Action Phase. Player 1 has Study in hand.
          When: Player 1 uses Study.
          Then: Player 1 has 2 Buys.
    """
    assert holds(cardlang, write, "game", ruling)


def test_a_deck_column_gives_each_player_a_list(cardlang, write):
    rows = "Imp,Creature,Fire,6,1,2,1\nEel,Creature,Water,7,1,1,2\nMole,Creature,Earth,8,1,1,1\nAsh,Token,,1,0,0,0\n"
    cardlang(
        "new",
        "game",
        "--from",
        write("mine.csv", f"Name,Types,Deck,Copies,Cost,Power,Health\n{rows}"),
        "--like",
        "duel",
    )
    ruling = """
        Ruling: Each has their own
          Players: 3
          Do: Player 1 gains 1 life.
          Then: There are 6 Imps in Player 1's deck. There are 8 Moles in Player 3's deck.
            There are no Imps in Player 2's deck.
    """
    assert holds(cardlang, write, "game", ruling)
    assert finishes(cardlang, "game", "--players", 2)


def test_a_list_may_bring_its_own_basic_cards_and_headers(cardlang, write):
    sheet = write("mine.csv", "Thing,Types,Outlay,Does\nCopper,Treasure,0,$1\nMill,Action,3,+1 Buy\n")
    chosen = ("--column", "name=Thing", "--column", "cost=Outlay", "--column", "text=Does")
    made = cardlang("new", "game", "--from", sheet, "--like", "market", "--json", *chosen)
    assert (made.data["cards"], made.data["diagnostics"]) == (8, [])
    assert "Buy" in cardlang("explain", "game", "Mill").stdout


def test_cards_may_come_as_blocks(cardlang, write):
    cards = write(
        "mine.cards",
        "Card: Imp\n  Types: Demon\n  Soul cost: 1\n  HP: 1\n  Speed: 2\n  Text: Other Demons get +1 Speed.\n",
    )
    made = cardlang("new", "game", "--from", cards, "--like", "duel", "--json")
    assert (made.data["understood"], made.data["diagnostics"]) == (1, [])
    assert "Demon cards count as Creatures." in Path("game/list.rules").read_text()


def test_text_that_is_not_understood_waits_and_is_never_forgotten(cardlang, write):
    sheet = write("mine.csv", "Name,Copies,Cost,Text\nStudy,8,1,Draw a card.\nOmen,2,1,Scry.\n")
    made = cardlang("new", "game", "--from", sheet, "--like", "duel", "--json")
    assert (made.exit_code, made.data["waiting"]) == (0, ["Omen"])
    assert finishes(cardlang, "game")
    assert errors(cardlang("simulate", "game", "--option", "by-hand", "--json")) == ["Bots cannot play a Manual card"]
    cardlang("print", "game", "--out", "game.pdf")
    printed = "".join(page.extract_text() for page in PdfReader("game.pdf").pages)
    assert (printed.count("Omen"), printed.count("revised")) == (4, 0)  # two for each player
    checked = cardlang("check", "game")
    assert checked.stdout.startswith('1 of 2 cards understood.\n  "Scry" is missing (1): Omen\n')
    assert 'warning[unknown-word]: "Scry"' in checked.stderr
    write("game/more.rules", "Keyword: Scry\n  Means: Look at the top card of your deck.\n")
    assert (cardlang("check", "game").stdout.splitlines()[0], list(Path("game").glob("*.errata"))) == (
        "2 of 2 cards understood.",
        [],
    )
    assert "Omen" in dealt("game")


def dealt(game):
    stock = compile_design(load_sources(game)).rulebook().stock
    return {card for pile in stock if pile.place.zone != OUT_OF_GAME for card, _ in pile.cards}


def test_a_card_that_an_erratum_of_the_first_release_keeps_out_joins_by_itself_too(cardlang, write, orchard):
    write("orchard/list.rules", "Option: by-hand\n")
    write("orchard/not-yet-understood.errata", "Erratum: Fig\n  Was: Psas.\n  Manual: yes\n  Option: by-hand\n")
    for text, is_dealt, codes in (("Psas.", False, ["unknown-word", "waiting"]), ("Pass.", True, [])):
        write("orchard/more.csv", f"Name,Text\nFig,{text}\n")
        checked = cardlang("check", orchard, "--json")
        found = sorted(one["code"] for one in checked.data["diagnostics"] if one["severity"] != "note")
        assert (checked.exit_code, "Fig" in dealt(orchard), found) == (0, is_dealt, codes)
    write("orchard/more.csv", "Name,Text\nFig,Pass.\nHaw,Psas.\n")
    assert cardlang("check", orchard).exit_code == 1


@pytest.mark.parametrize("like", ["duel", "market"])
@pytest.mark.parametrize(
    "name", ["byte-order-mark.csv", "id-column.csv", "markup-stays-text.csv", "two-tabs.xlsx", "unicode-text.txt"]
)
def test_an_untidy_list_still_gives_a_game(cardlang, write, name, like):
    assert errors(cardlang("new", "game", "--from", SAMPLES / name, "--like", like, "--json")) == []
    assert finishes(cardlang, "game")


@pytest.mark.parametrize("base", ["great-war", "deck-builder", "mine"])
def test_an_expansion_has_a_card_that_joins_the_game(cardlang, write, base):
    cardlang("new", "mine")
    folder = "more" if base == "mine" else "sets/more"
    assert cardlang("new", folder, "--expands", base).exit_code == 0
    checked = cardlang("check", folder, "--json").data
    assert (checked["cards"], checked["understood"]) == (1, 1)
    assert [one for one in checked["diagnostics"] if one["severity"] != "note"] == []


def test_an_expansion_can_be_made_from_a_list(cardlang, write):
    sheet = write("mine.csv", "Name,Types,BP,Text\nSapper,Bonus Engineer,3,Cancels 1 Engineer.\n")
    made = cardlang("new", "more", "--expands", "great-war", "--from", sheet, "--json")
    assert (made.data["cards"], made.data["understood"], errors(made)) == (1, 1, [])


def test_nothing_is_written_over_or_from_a_faulty_list(cardlang, write):
    write("taken/game.rules", "mine")
    assert cardlang("new", "taken").exit_code == 1
    assert [path.read_text() for path in Path("taken").iterdir()] == ["mine"]
    for arguments in (["--from", SAMPLES / "bad-quantity.csv", "--like", "duel"], ["--expands", "nothing"]):
        assert cardlang("new", "game", *arguments).exit_code == 1
    assert not Path("game").exists()


@pytest.mark.parametrize("given", ["--like duel", "--from a.csv", "--from a.csv --like duel --expands great-war"])
def test_a_call_that_says_too_little_or_too_much_is_wrong(cardlang, write, given):
    assert cardlang("new", "game", *given.split()).exit_code == 2


def test_a_new_game_can_be_a_copy_of_a_bundled_one(cardlang, write):
    made = cardlang("new", "black-lady", "--like", "hearts", "--json").data
    assert (made["cards"], made["diagnostics"]) == (52, [])
    assert Path("black-lady/game.rules").read_text("utf-8").startswith("Game: Black Lady\n")
    assert cardlang("test", "black-lady").exit_code == 0
    assert [one["code"] for one in cardlang("new", "other", "--like", "heart", "--json").data["diagnostics"]] == [
        "unknown-starter"
    ]
