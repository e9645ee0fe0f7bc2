"""Records all that a guest is sent, and plays the game again with the cards that were hidden from her swapped.

`python -m tests.studio.swapping [SEEDS [GAME...]]` does so for each seat of every bundled game.
"""

import sys
from itertools import groupby
from random import Random
from unittest.mock import patch

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.studio.table import seat_routes
from cardlang_engine.effects.values import Named, Place, Select
from cardlang_engine.rulebook import Stock
from tests.studio.seats import FRIEND, Dealt

_LENGTHS = (4, 30)  # in a game with few different cards, 30 moves name them all, and leave none to swap


def _heard(reply):
    return reply.status, [pair for pair in reply.headers.items() if pair[0] != "date"], reply.body


def _has_parted(first, second, answers):
    """Being asked earlier or later is no parting, as long as the player could pass: that is the leak to look for."""
    shared = min(len(first), len(second))
    return first[:shared] != second[:shared] or (len(first) != len(second) and "Pass" not in answers)


class Recording:
    """It makes the moves of the recording that it is `like`, until the rules force a move that everyone sees."""

    def __init__(self, studio, players, seed, moves, like=None, pictures=()):
        self.dealt = dealt = Dealt(studio, *[FRIEND] * players, seed=seed)
        session, chance = dealt.table.session, Random(seed)
        self.layout, self.script = session.history.program.layout, []
        self.sent = {seat: [[_heard(guest.get())]] for seat, guest in dealt.guests.items()}
        self.seen = [0] * self.layout.size
        self.responses, self.deeds, script = 0, [], like and like.script
        while True:
            dealt.settle()
            prompt, asked = session.prompt(), dealt.guests[session.player].look()
            self.responses += "may respond" in prompt.text
            if session._owed.met and "may respond" in prompt.text:  # a second card, in the same moment
                self._move(asked, prompt.answers.index("Pass"))
                continue
            self.deeds.append([entry.verb for entry in session.history.game.position.log])
            if like and _has_parted(like.deeds[len(self.script)], self.deeds[-1], prompt.answers):
                return
            self.seen = [old | new for old, new in zip(self.seen, session.history.game.position.seen, strict=True)]
            for card, *_ in session.history.game.position.memory.hints:  # all have been told something of it
                self.seen[card] = self.layout.everyone
            for seat, guest in dealt.guests.items():
                self.sent[seat].append([_heard(guest.post("view")), _heard(guest.post("why"))])
            if session.over or len(self.script) == moves:
                break
            seat, label = script[len(self.script)] if script else (session.player, chance.choice(prompt.answers))
            if not script and "may respond" in prompt.text and chance.random() < 0.7:
                label = "Pass"
            if seat != session.player or label not in prompt.answers:
                return
            self.script.append((seat, label))
            self._move(asked, prompt.answers.index(label))
        for seat, guest in dealt.guests.items():
            moments = [moment for moment, _ in guest.look().lines][-12::3]
            replies = [guest.post("log"), *(guest.post("moment", moment=moment) for moment in moments)]
            self.sent[seat].append(
                [*map(_heard, replies), *(_heard(guest.get(f"face?card={one}")) for one in pictures)]
            )

    @staticmethod
    def _move(guest, choice):
        assert guest.post("move", asked=guest.view["asked"], choice=choice).json["taken"]

    def hidden_from(self, seat):
        """The cards that the seat never saw, and that nobody did anything with."""
        history, layout = self.dealt.table.session.history, self.layout
        moves = " ".join(step.answer for step in history.steps if step.kind == "decision")
        moves += " ".join(label for _, label in self.script)
        logged = {
            x
            for one in history.game.position.log
            for x, seen in zip(one.event, one.seen, strict=False)
            if seen > 0 and seen >> seat & 1
        }
        unseen = (card for card in layout.cards if not self.seen[card] >> seat & 1 and card not in logged)
        return {card for card in unseen if layout.name(card) not in moves and card not in layout.holder}


def _swapping(layout, hidden, chance):
    """The same seed then deals the same places in each deck, and other cards lie there."""
    rulebook, stock = Design.rulebook, []
    for zone, pile in ((zone, list(cards)) for zone, cards in groupby(layout.cards, layout.start.__getitem__)):
        places = [card for card in pile if card in hidden]
        others = dict(zip(places, chance.sample(places, len(places)), strict=True))
        owner = Select(Named(layout.name(layout.holder[zone]))) if layout.holder[zone] else None
        cards = tuple((layout.face(others.get(card, card)).id, 1) for card in pile)
        stock.append(Stock(Place(layout.zone_kind[zone].name, owner), cards))
    return patch.object(Design, "rulebook", lambda *given: evolve(rulebook(*given), stock=tuple(stock)))


def compare(studio, players, seed, moves, pictures=()):
    """For each seat: what it was sent, what it was sent after the swap, the cards changed, and the two recordings."""
    with patch.dict(seat_routes.RATES, ask=(10**6, 1)):
        first = Recording(studio, players, seed, moves, pictures=pictures)
        for seat in first.sent:
            with _swapping(first.layout, first.hidden_from(seat), Random(seed)):
                second = Recording(studio, players, seed, len(first.script), first, pictures)
            changed = sum(first.layout.name(card) != second.layout.name(card) for card in first.layout.cards)
            yield first.sent[seat][: len(second.sent[seat])], second.sent[seat], changed, first, second


def main(seeds=3, *games):
    from tests.games.bundled import GAMES
    from tests.studio.serving import private_studio

    print("| Game | Views compared | Cards swapped | Seats that differ |\n|---|--:|--:|--:|")
    failed = False
    for game in games or GAMES:
        with private_studio(game) as studio:
            players = len(studio.studio.workshop.current().design.words().players)
            deals = [(seed, moves) for seed in range(int(seeds)) for moves in _LENGTHS]
            found = [one[:3] for seed, moves in deals for one in compare(studio, players, seed, moves)]
        differing = sum(before != after for before, after, _ in found)
        failed |= bool(differing) or not any(one[2] for one in found)
        print(f"| {game} | {sum(len(one[1]) for one in found)} | {sum(one[2] for one in found)} | {differing} |")
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
