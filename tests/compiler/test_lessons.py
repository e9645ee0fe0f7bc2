"""A mistake points at its word, and whatever its hint offers compiles."""

import csv
import re
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from cardlang.compile.design import compile_design
from cardlang.compile.explanation import explanation
from cardlang.diagnostics import InputError
from cardlang.sources.games import load_sources
from cardlang.suggest.failures import MOST_TAUGHT
from cardlang.suggest.new_words import base_form

with Path(__file__).with_name("mistakes.csv").open(encoding="utf-8") as file:
    MISTAKES = list(csv.reader(file))[1:]


@cache
def game():
    return compile_design(load_sources("great-war"))


def mistakes_in(text):
    with pytest.raises(InputError) as raised:
        explanation(game(), text)
    return raised.value.diagnostics


def marked(mistake):
    start, length = mistake.location.mark
    return mistake.location.excerpt[start : start + length]


@pytest.mark.parametrize(("text", "named", "suggested"), MISTAKES)
def test_each_sample_gives_its_message(text, named, suggested):
    (mistake,) = mistakes_in(text)
    assert mistake.hint
    if named:
        assert named in mistake.message
        assert named in marked(mistake)
    if suggested:
        assert mistake.hint == f'Did you mean "{suggested}"?'


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("Cancels 1 Barbed Wier.", "Cancels 1 Barbed Wire."),
        ("Cancels 1 Barbedwire.", "Cancels 1 Barbed Wire."),
        ("Cancels 1 Wire.", "Cancels 1 Barbed Wire."),
        ("Cancels 1 Infan try.", "Cancels 1 Infantry."),
        ("Cancels1 Tank.", "Cancels 1 Tank."),
        ("Cancles 1 Artilery or Tnak.", "Cancels 1 Artillery or Tank."),
        ("Cancels 1 Tank & 1 HMG.", "Cancels 1 Tank and 1 HMG."),
        ("Draw 1 card form the Bonus deck.", "Draw 1 card from the Bonus deck."),
    ],
)
def test_a_slip_in_a_word_is_respelt(text, mended):
    for mistake in mistakes_in(text):
        text = text.replace(marked(mistake), re.match('Did you mean "(.*)"', mistake.hint)[1])
    assert text == mended
    assert explanation(game(), text).effects


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Discard a card from you hand.", "Discard a card from your hand"),
        ("Cancel cancel 1 Tank.", "Cancel 1 Tank"),
        ("Cancels Tank 1.", "Cancels 1 Tank"),
        ("Cancels 1 the Tank.", "Cancels 1 Tank"),
        ("Cancels or 1 Tank.", "Cancels 1 Tank"),
        ("Draw 1 card Bonus deck.", "Draw 1 card from the Bonus deck"),
        ('Cancels 1 "Barbed Wier".', "Cancels 1 Barbed Wire"),
        ("Cancel the discard pile.", "Cancel a card from the discard pile"),
        ("If you are the Attacker.", "If you are the Attacker, draw a card"),
    ],
)
def test_known_words_in_the_wrong_order_are_put_right(text, offered):
    (mistake,) = mistakes_in(text)
    assert f'"{offered}"' in mistake.hint
    assert explanation(game(), offered).effects


NEW_WORDS = {
    "Cancels 2 Dragons.": "Type: Dragon",
    "Exterminate all Land cards.": "Verb: exterminate a card",
    "When a Tank is exiled, draw 1 Bonus card.": "Verb: exile a card",
    "When this card is stunned, draw 1 Bonus card.": "Verb: stun a card",
    "Deal 3 damage to 1 Tank.": "Verb: deal a number of damage to a victim or player",
    "Ambush 2.": "Keyword: Ambush N",
    "Cancels 1 card with Stealth.": "Keyword: Stealth",
    "Last Breath: Draw 1 Bonus card.": "Label: Last Breath",
    "Gain 2 gold.": "Counter: gold",
    "Put a poison counter on 1 Tank.": "Counter: poison counters",
    "Your Tanks get +2 Speed.": "Stat: Speed",
    "Put 1 Tank into the graveyard.": "Zone: graveyard",
    "Cancels 1 frozen Tank.": "State: frozen",
    "At the start of the Harvest Phase, draw 1 Bonus card.": "Phase: Harvest Phase",
}


def test_the_lines_shown_for_a_new_word_define_it(write):
    blocks = [dedent("".join(re.findall(r"(?m)^  .*\n?", mistakes_in(text)[0].hint))).strip() for text in NEW_WORDS]
    assert [block.splitlines()[0] for block in blocks] == list(NEW_WORDS.values())
    taught = compile_design(load_sources("great-war", [Path(write("new.rules", "\n".join(blocks)))]))
    assert all(explanation(taught, text).effects for text in NEW_WORDS)
    assert all(map(mistakes_in, NEW_WORDS)), "trying a definition must leave the game as it was"


def test_each_of_two_new_words_gets_its_own_lines():
    verb, noun = mistakes_in("Destroy 1 Dragon.")
    assert "Verb: destroy a card" in verb.hint
    assert "Type: Dragon" in noun.hint


def test_no_fix_drops_a_word_that_it_does_not_know():
    (mistake,) = mistakes_in("Cancels 1 Infantry quickly.")
    assert mistake.fix is None
    assert mistake.hint.startswith('Understood so far: "Cancels 1 Infantry"\nSay it in other words')


def test_check_opens_with_what_is_missing_commonest_first(cardlang, orchard, write):
    rows = "Moth,Discard a Dragon.\nMite,Prune a Fruit.\nGnat,This card cannot be pruned.\nFlea,Discard it.\n"
    checked = cardlang(
        "check", orchard, "--with", write("more.csv", f"Name,Text\n{rows}Slug,Discard 2 Dragons.\nTick,Prune a card.")
    )
    assert checked.output.splitlines()[:4] == [
        "3 of 9 cards understood.",
        '  "Prune" is missing (3): Mite, Gnat, Tick',
        '  "Dragon" is missing (2): Moth, Slug',
        "  Something else is wrong (1): Flea",
    ]


@pytest.mark.parametrize(
    "forms", ["exile exiles exiled exiling", "stun stuns stunned", "bury buries buried", "box boxes"]
)
def test_the_forms_of_a_word_are_one_word(forms):
    assert {base_form(form) for form in forms.split()} == {forms.split()[0]}


def test_a_card_is_listed_under_each_word_that_it_lacks(cardlang, orchard, write):
    found = cardlang(
        "check", orchard, "--json", "--with", write("more.csv", "Name,Types,Text\nOak,Wood,Prune a Dragon.")
    ).data
    assert found["missing"] == [{"word": word, "cards": ["Oak"], "frees": []} for word in ("Wood", "Prune", "Dragon")]


def test_a_card_is_not_understood_while_its_keyword_is_at_fault(cardlang, orchard, write):
    write("orchard/more.rules", "Keyword: Ripe\n  Means: Frobnicate.\n\nCard: Plum\n  Text: Ripe.\n")
    assert cardlang("check", orchard, "--json").data["understood"] == 3


def test_every_one_of_very_many_mistakes_is_reported(cardlang, orchard, write):
    rows = "".join(f"Bug {n},Discard a Friut.\n" for n in range(MOST_TAUGHT + 5))
    found = cardlang("check", orchard, "--json", "--with", write("more.csv", f"Name,Text\n{rows}")).data["diagnostics"]
    assert [one["hint"] for one in found] == ['Did you mean "Fruit"?'] * MOST_TAUGHT + [None] * 5
