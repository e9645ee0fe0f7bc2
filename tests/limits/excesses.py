"""Inputs that go past a limit: the command that meets each, the words of its refusal, and its files."""

import io
import struct
import zlib
from collections.abc import Callable
from typing import NamedTuple

from tests.sources import workbooks

GAME = """Game: Heap
  Language: 1
Counter: score
Phase: Turn
  Taken by: each player in turn
  Does: {turn}
Deck: Pile
  Holds: {holds}
Card: Pebble
  Copies: 4
"""
FOREVER = "Repeat until the score is 1:\n    "
CHOICE = "Choose one:\n      - Add 2 to the score.\n      - Add 4 to the score."
SIMULATE, ODDS = "simulate heap --games 1 --jobs 1", "odds heap"


class Excess(NamedTuple):
    """A `heavy` one takes seconds to make or to refuse, so only the benchmark tries it."""

    command: str
    refusal: str
    files: Callable[[], dict[str, str | bytes]]
    heavy: bool = False

    def write(self, folder):
        for name, content in self.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def game(more="", turn="Add 1 to the score. If the score is 9, you win.", holds="all cards"):
    return {"heap/game.rules": GAME.format(turn=turn, holds=holds) + more}


def card(text):
    return game(f"Card: Rock\n  Text: {text}\n")


def word(number):
    return "zo" + "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(number))


def chain(block, length, last):
    """Definitions that each use the next."""
    links = [block.format(word(n), word(n + 1)) for n in range(length)]
    return "".join(links) + last.format(word(length))


def verbs(length, does="{1} the card."):
    last = "Verb: {} a card\n  Does: Reveal the card.\n"
    return chain("Verb: {0} a card\n  Does: " + does + "\n", length, last)


def terms(length, means="the {1} plus 1"):
    return chain("Term: {0}\n  Means: " + means + "\n", length, "Term: {}\n  Means: the score\n")


def keywords(length, means="{1}."):
    return chain("Keyword: {0}\n  Means: " + means + "\n", length, "Keyword: {}\n  Means: Draw a card.\n")


def phases(length, steps="{1}"):
    first = f"Phase: Set-up\n  Steps: {word(0)}\n"
    return first + chain("Phase: {0}\n  Steps: " + steps + "\n", length, "Phase: {}\n  Does: Add 1 to the score.\n")


def expansions(length):
    link = "Game: Layer\n  Language: 1\n  Expands: ../{}\n"
    return game() | {f"{word(n)}/game.rules": link.format(word(n - 1) if n else "heap") for n in range(length + 1)}


def nested(depth, opener="If the score is 1:"):
    return "".join(f"\n    {' ' * level}{opener}" for level in range(depth)) + f"\n    {' ' * depth}Draw a card."


def named(count, line="Card: C{}\n"):
    return "".join(map(line.format, range(count)))


def sheet(rows, strings=None):
    """An XLSX file with this XML for its rows, under a header."""
    with workbooks.zipfile.ZipFile(io.BytesIO(workbooks.xlsx({"Cards": [["Name", "Text"]]}))) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    part = "xl/worksheets/sheet1.xml"
    members[part] = members[part].replace(b"</sheetData>", rows.encode() + b"</sheetData>")
    return {"list.xlsx": workbooks.zipped(members)}


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, rows = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0), bytes((width // 8 + 2) * height)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def pictured(name, data):
    return {"list.cards": f"Card: Rock\n  Art: {name}\n", name: data}


def question(ask, do=""):
    return game(f"Question: Big\n  {do and f'Do: {do}'}\n  Ask: {ask}\n")


CHECK, LIST, PRINT = "check heap", "check list.cards", "print list.cards --out cards.pdf"
DEEP, STEPS, ROUNDS = "limit of 40", "limit of 100,000 steps", "limit of 10,000 rounds"
TEXT, OUTCOMES = "limit of 5,000 characters", "limit of 150,000 outcomes"
EXCESSES = {
    "A block file of 21 MB": Excess(LIST, "limit of 20 MB", lambda: {"list.cards": "#" * 21_000_000}),
    "A CSV file of 21 MB": Excess("check list.csv", "limit of 20 MB", lambda: {"list.csv": "a" * 21_000_000}),
    "A save of 21 MB": Excess(
        "play heap --resume s.json", "limit of 20 MB", lambda: game() | {"s.json": " " * 21_000_000}
    ),
    "A workbook that unpacks to 201 MB": Excess(
        "check list.xlsx", "limit of 200 MB", lambda: sheet(" " * 201_000_000), True
    ),
    "A workbook of 49 million empty cells": Excess(
        "check list.xlsx", "limit", lambda: sheet(f"<row>{'<c/>' * 49_000_000}</row>"), True
    ),
    "A workbook of 30 million empty rows": Excess(
        "check list.xlsx", "limit", lambda: sheet("<row/>" * 30_000_000), True
    ),
    "A workbook of nested elements": Excess(
        "check list.xlsx", "limit", lambda: sheet("<a>" * 25_000_000 + "</a>" * 25_000_000), True
    ),
    "A picture of 400 million pixels": Excess(
        PRINT, "limit of 50 million pixels", lambda: pictured("a.png", png(20_000, 20_000))
    ),
    "A picture of 51 MB": Excess(PRINT, "limit of 50 MB", lambda: pictured("a.png", bytes(51_000_000))),
    "50,001 cards in blocks": Excess(LIST, "limit of 50,000", lambda: {"list.cards": named(50_001)}, True),
    "1.4 million cards in blocks": Excess(LIST, "limit of 50,000", lambda: {"list.cards": named(1_400_000)}, True),
    "Ten files of 45,000 cards": Excess(
        CHECK,
        "limit of 50,000",
        lambda: (
            game()
            | {
                f"heap/{n}.cards": named(45_000, f"Card: C{n}-{{}}\n  Copies: 1\n  Text: Draw a card.\n")
                for n in range(10)
            }
        ),
        True,
    ),
    "Ten lists of 45,000 cards": Excess(
        CHECK,
        "limit of 50,000",
        lambda: game() | {f"heap/{n}.csv": "Name,Copies\n" + named(45_000, f"C{n}-{{}},1\n") for n in range(10)},
        True,
    ),
    "1.4 million cards in CSV": Excess(
        "check list.csv", "limit of 50,000", lambda: {"list.csv": "Name,Text\n" + named(1_400_000, "C{},a\n")}, True
    ),
    "200,000 cards in XLSX": Excess(
        "check list.xlsx",
        "limit of 50,000",
        lambda: sheet(named(200_000, '<row><c t="str"><v>C{}</v></c></row>')),
        True,
    ),
    "10 million lines that are no blocks": Excess(LIST, "limit", lambda: {"list.cards": "a\n" * 9_999_999}, True),
    "One card of 4 million lines": Excess(
        LIST, "limit", lambda: {"list.cards": "Card: A\n Text: a\n" + "  a\n" * 4_000_000}, True
    ),
    "One card of a million keys": Excess(
        LIST, "limit", lambda: {"list.cards": "Card: A\n" + named(1_000_000, " K{}: a\n")}, True
    ),
    "A million rules": Excess(CHECK, "limit", lambda: game(named(1_000_000, "Type: T{}\n")), True),
    "Copies of one card": Excess(
        LIST, "limit of 100,000 copies", lambda: {"list.cards": "Card: A\n  Copies: 999999999\n"}
    ),
    "Copies of 30 digits": Excess(
        LIST, "limit of 100,000 copies", lambda: {"list.cards": f"Card: A\n  Copies: {'9' * 30}\n"}
    ),
    "Copies in a game": Excess(CHECK, "limit of 100,000 copies", lambda: game("Card: Rock\n  Copies: 999999999\n")),
    "Copies in a deck's list": Excess(SIMULATE, "limit of 100,000 copies", lambda: game(holds="999999999 Pebble")),
    "Copies as spares": Excess(
        SIMULATE,
        "limit of 100,000 copies",
        lambda: game("Type: Chip\n  Spares: 999999999\nCard: Rock\n  Types: Chip\n"),
    ),
    "Copies in a base game": Excess(
        f"simulate {word(0)} --games 1",
        "limit of 100,000 copies",
        lambda: expansions(0) | game("Card: Rock\n  Copies: 999999999\n"),
    ),
    "Copies in a print run": Excess(
        PRINT, "limit of 100,000 copies", lambda: {"list.cards": "Card: A\n  Copies: 100001\n"}
    ),
    "Text in a game": Excess(CHECK, TEXT, lambda: card("Draw a card. " * 400)),
    "Text in a list alone": Excess(LIST, TEXT, lambda: {"list.cards": f"Card: A\n  Text: {'a ' * 2600}\n"}),
    "Text of 19 MB, to print": Excess(
        PRINT, TEXT, lambda: {"list.cards": f"Card: A\n  Text: {'a ' * 9_500_000}\n"}, True
    ),
    "Text of a Manual card": Excess(CHECK, TEXT, lambda: card("a " * 2600 + "\n  Manual: yes")),
    "Text in a game, to print": Excess("print heap --out cards.pdf", TEXT, lambda: card("Draw a card. " * 400)),
    "Flavour of 2 MB": Excess(PRINT, TEXT, lambda: {"list.cards": f"Card: A\n  Flavour: {'a ' * 1_000_000}\n"}),
    "A name of 2 MB": Excess(
        "print list.csv --out cards.pdf", TEXT, lambda: {"list.csv": f"Name,Cost\n{'a ' * 1_000_000},1\n"}
    ),
    "A rule of 2 MB": Excess(CHECK, "limit of 20,000 characters", lambda: game(turn="Draw a card. " * 150_000)),
    "Nested blocks": Excess(CHECK, DEEP, lambda: card(nested(41))),
    "Nested blocks in a phase": Excess(CHECK, DEEP, lambda: game(turn=nested(100))),
    "Nested clauses": Excess(CHECK, DEEP, lambda: card("If the score is 1, " * 200 + "draw a card.")),
    "Nested phrases": Excess(
        CHECK, "limit", lambda: card("Discard a card" + " that is attached to a card" * 150 + ".")
    ),
    "Nested sums": Excess(CHECK, DEEP, lambda: card("Add 1" + " plus 1" * 600 + " to the score.")),
    "Nested offers": Excess(
        CHECK, DEEP, lambda: card("You may draw a card. " + "If you do, you may draw a card. " * 150)
    ),
    "Nested brackets": Excess(CHECK, DEEP, lambda: card("Draw a card. " + "(" * 2400 + ")" * 2400)),
    "41 verbs that call each other": Excess(CHECK, DEEP, lambda: game(verbs(41))),
    "2,000 verbs that call each other": Excess(
        SIMULATE, DEEP, lambda: game(verbs(2000), f"{word(0)} the top card of the Pile."), True
    ),
    "500 terms in terms": Excess(CHECK, DEEP, lambda: game(terms(500))),
    "500 keywords in keywords": Excess(CHECK, DEEP, lambda: game(keywords(500))),
    "500 phases in phases": Excess(SIMULATE, DEEP, lambda: game(phases(500))),
    "50 expansions of expansions": Excess(f"check {word(50)}", DEEP, lambda: expansions(50)),
    "Terms that double 35 times": Excess(
        SIMULATE, "limit", lambda: game(terms(35, "the {1} plus the {1}"), f"If the {word(0)} is 1, you win.")
    ),
    "Keywords that double 35 times": Excess(
        SIMULATE, "limit", lambda: game(keywords(35, "{1}. {1}.") + f"Card: Rock\n  Text: {word(0)}.\n")
    ),
    "Verbs that double 35 times": Excess(
        SIMULATE, STEPS, lambda: game(verbs(35, "{1} the card. {1} the card."), f"{word(0)} the top card of the Pile.")
    ),
    "Phases that double 35 times": Excess(SIMULATE, STEPS, lambda: game(phases(35, "{1}, {1}"))),
    "1,001 dice": Excess(CHECK, "limit of 1,000 dice", lambda: card("Roll 1001d6.")),
    "1,001 dice, by a count": Excess(
        ODDS, "1,000 dice", lambda: question("the score", "Add 1001 to the score. Roll dice equal to the score.")
    ),
    "1,001 dice in a test": Excess(
        CHECK, "limit of 1,000 dice", lambda: game("Test: nerve test\n  Dice: 1001d6\n  Needs: at least 4\n")
    ),
    "A test on a huge die": Excess(
        SIMULATE,
        "limit",
        lambda: game("Test: nerve test\n  Dice: 999d999999\n  Needs: at least 4\n", "Take a nerve test."),
    ),
    "A die of a billion sides": Excess(ODDS, "limit", lambda: question("1d999999999")),
    "A fact of a billion answers": Excess(
        SIMULATE,
        "limit",
        lambda: game(
            "Fact: reach\n  Question: How far?\n  Answers: 0 to 999999999\n  Simulated: 1d6\n",
            "If the reach is 3, you win.",
        ),
    ),
    "An endless loop": Excess(
        SIMULATE, ROUNDS, lambda: game(turn="Repeat until the score is 1:\n    Add 2 to the score.")
    ),
    "An endless loop, in a ruling": Excess(
        "test heap",
        ROUNDS,
        lambda: (
            game()
            | {"heap/a.rulings": f"Ruling: R\n  Do:\n    {FOREVER}  Add 2 to the score.\n  Then: The score is 1.\n"}
        ),
    ),
    "Loops in loops": Excess(
        SIMULATE,
        STEPS,
        lambda: game(turn=nested(30, "Repeat 9 times:").replace("Draw a card", "Add 1 to the score")),
    ),
    "Lasting effects without end": Excess(
        SIMULATE,
        "limit of 2,000 lasting",
        lambda: game("Stat: Worth\n", f"{FOREVER}Each card gets +1 Worth this Turn."),
    ),
    "A billion repeats": Excess(SIMULATE, STEPS, lambda: game(turn="Repeat 999999999 times:\n    Add 2 to the score.")),
    "A number that squares itself": Excess(
        SIMULATE, "limit", lambda: game(turn="Add 2 to the score. Add the score times the score to the score.")
    ),
    "100 games that each loop": Excess(
        "simulate heap", ROUNDS, lambda: game(turn=f"{FOREVER}Add 2 to the score."), True
    ),
    "Long turns without end": Excess(
        SIMULATE, "limit", lambda: game(turn="Repeat 40000 times:\n    Add 2 to the score."), True
    ),
    "Decisions without end": Excess(
        SIMULATE,
        "200,000 decisions",
        lambda: game(turn=f"{FOREVER}{CHOICE}"),
        True,
    ),
    "Long waits between decisions": Excess(
        SIMULATE,
        "limit",
        lambda: game(turn=f"{FOREVER}{CHOICE}\n    Repeat 40000 times:\n      Add 2 to the score."),
        True,
    ),
    "Odds of 1,000 dice": Excess(ODDS, OUTCOMES, lambda: question("1000d6"), True),
    "Odds of 1,000 large dice": Excess(ODDS, OUTCOMES, lambda: question("1000d1000"), True),
    "Odds of an endless roll": Excess(
        ODDS,
        "limit",
        lambda: question("the score", "Repeat until the score is 1:\n    Add 2 times 1d6 to the score."),
        True,
    ),
}
