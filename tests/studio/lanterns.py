"""A short game for two to four, with a target, a response, a face-down card and a score."""

import re

RULES = """
Game: Lanterns
  Language: 1
  Players: 2 to 4

Stat: Glow
Type: Lamp
Type: Gust
Type: Shade

State: covered
  Hides the card: yes

Deck: Stock
  Holds: all cards

Term: Lamplighter
  Means: the active player

Term: Watcher
  Means: a player who is not the Lamplighter

Term: a player's light
  Means: the total Glow of their cards in play

Verb: blow a card at a lamp
  Does: Discard the card. Snuff the lamp.

Verb: snuff a lamp
  Does: Put the lamp into its controller's discard pile.

Phase: Set-up
  Does: Each player draws the top 3 cards of the Stock.

Phase: Turn
  Taken by: each player in turn
  Does:
    Draw the top card of the Stock.
    Choose one:
      - Play a Lamp card from your hand.
      - Blow a Gust card from your hand at an enemy Lamp card in play.
      - Pass.

Rule: Dawn
  Text: At the end of each Turn, if the Turn number is 6, the player with the highest light wins.
"""
SHADE = "When an opponent would snuff one of your Lamp cards, you may discard this card from your hand."
CARDS = "".join(
    [
        *(f"Card: Lamp {letter}x\n  Types: Lamp\n  Glow: {n % 4 + 1}\n" for n, letter in enumerate("ABCDEFGHIJ")),
        *(f"Card: Gust {letter}x\n  Types: Gust\n" for letter in "ABCDEFG"),
        *(f"Card: Shade {letter}x\n  Types: Shade\n  Text: {SHADE}\n" for letter in "ABCDE"),
    ]
)


def write_lanterns(write):
    write("lanterns/game.rules", RULES)
    write("lanterns/all.cards", CARDS)
    return "lanterns"


def held(dealt, seat):
    zones = dealt.table.session.narrator(seat).viewer.view().zones
    return {
        card.name for zone in zones if (zone.zone, zone.holder) == ("hand", f"Player {seat}") for card in zone.cards
    }


def shown(screen):
    return set(re.findall(r"(?:Lamp|Gust|Shade) [A-J]x", screen.whole))
