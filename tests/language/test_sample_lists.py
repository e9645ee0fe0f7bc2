"""Each text in these card lists compiles over its game, and rulings show that it plays as it reads.

A list's rulings stand beside it, and the Source of each is the card that it is about.
"""

from functools import cache
from pathlib import Path

import pytest

from cardlang.compiler.design import compile_design
from cardlang.review.rulings import Referee
from cardlang.sources.games import load_sources
from tests.games.bundled import CARDS
from tests.games.test_mutants import without

HERE = Path(__file__).parent
LISTS = {
    HERE / "great-war-sentences.csv": CARDS / "great-war",
    HERE / "deck-builder-sentences.csv": CARDS / "deck-builder",
    HERE / "duel.cards": CARDS.parent / "cardlang/starters/duel",
}

# Texts that do not yet play as they read: each card whose rulings all fail, and each ruling that fails.
FAULTS = {
    "a card's worth is read as its player's counter": [
        "deck-builder-sentences: Sample 20",
        "Nine Treasures are worth 2 VP",
        "Ten Treasures are worth 4 VP, for each copy",
    ],
    "a named card is looked for only in play": [
        "deck-builder-sentences: Sample 23",
        "Only the next player discards the named card",
        "The player who names the card need not have one",
    ],
    "a card that has left play is not remembered as it was": [
        "Seed Pod",
        "Last Rites",
        "The counters are counted as they were when it died",
        "The life is the Power that the Creature had",
        "The neighbours of a Creature that dies are still hit",
    ],
    'the term "target" hides the word that picks one card': [
        "Mirror Pool",
        "The copy is yours, and the original stays",
        "A Creature that gains Flying cannot be blocked",
    ],
    "a discount on the next card lapses before that card is paid for": ["Haggler", "Only the next Spell is cheaper"],
}


@cache
def sources_with(listed):
    return load_sources(LISTS[listed], sorted(HERE.glob(f"{listed.stem}.*")))


@cache
def referee_of(listed):
    return Referee(compile_design(sources_with(listed)))


def laid_over(listed, kind):
    return [
        block for block in sources_with(listed).of_kind(kind) if Path(block.title.locate().file).stem == listed.stem
    ]


def marks_of(*labels):
    return [pytest.mark.xfail(reason=fault, strict=True) for fault, names in FAULTS.items() if set(labels) & set(names)]


def cases(kind):
    return [
        pytest.param(
            listed, block, id=f"{listed.stem}: {block.name}", marks=marks_of(block.name, f"{listed.stem}: {block.name}")
        )
        for listed in LISTS
        for block in laid_over(listed, kind)
        if kind != "Card" or block.get("Text")
    ]


@pytest.mark.parametrize("listed", LISTS, ids=lambda listed: listed.stem)
def test_every_text_compiles(listed):
    assert len(laid_over(listed, "Card")) >= 24
    assert [str(one) for one in referee_of(listed).design.diagnostics if one.severity != "note"] == []


@pytest.mark.parametrize(("listed", "ruling"), cases("Ruling"))
def test_a_text_plays_as_it_reads(listed, ruling):
    verdict = referee_of(listed).judge(ruling)
    assert verdict.passed, "\n\n".join(map(str, verdict.failures))


@pytest.mark.parametrize(("listed", "card"), cases("Card"))
def test_a_card_has_a_ruling_that_fails_without_its_text(listed, card):
    # A ruling for another number of players compiles the game afresh, which would bring the text back.
    rulings = [one for one in laid_over(listed, "Ruling") if one.text("Source") == card.name and not one.get("Players")]
    blanked = Referee(without(referee_of(listed).design, card))
    assert any(referee_of(listed).judge(one).passed and not blanked.judge(one).passed for one in rulings)
