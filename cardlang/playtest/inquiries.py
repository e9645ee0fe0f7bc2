"""Answers what a player asks at the table: what a card or rule says, what a pile holds, why a move is missing."""

import re
from collections.abc import Iterable, Sequence

from cardlang.compile.design import Design
from cardlang.explain.noun_phrases import listing
from cardlang.playtest.bluffing import NO_CHOICE, is_empty
from cardlang.playtest.chronicle import capital, counted
from cardlang.playtest.narration import Narrator
from cardlang.sources.blocks import Block
from cardlang.sources.markup import pieces
from cardlang.sources.wrapping import unwrapped
from cardlang.spelling import did_you_mean
from cardlang_engine.effects import instructions as i
from cardlang_engine.refusals import Refusal, refusals
from cardlang_engine.views import HIDDEN
from cardlang_engine.waiting import Decision, Option

_WORDING = ("Text", "Means", "Only if", "Does", "Question", "About")
_FILLER = {"can", "t", "cannot", "not", "i", "we", "my", "the", "a", "an", "card", "this"}


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def matching(asked: Sequence[str], labels: Iterable[str]) -> list[int]:
    """The labels that are just these words or, failing that, that have a word starting with each."""
    split = list(map(words_of, labels))
    exact = [n for n, words in enumerate(split) if words == list(asked)]
    whole = [n for n, words in enumerate(split) if set(asked) <= set(words)]
    begun = [n for n, words in enumerate(split) if all(any(w.startswith(one) for w in words) for one in asked)]
    return (exact or whole or begun) if asked else []


def printed(block: Block, key: str) -> str:
    """A card keeps its lines. Anything else is given on one."""
    passage = block.get(key)
    text = "".join(piece.text for piece in pieces(unwrapped(passage), passage.marked)) if passage else ""
    lines = text.split("\n") if block.kind == "Card" else [text]
    return "\n  ".join(" ".join(line.split()) for line in lines if line.strip())


def ending(design: Design, options: Sequence[str], name: str) -> str:
    """Says that the rule, phase or card of this name has ended the game, and quotes it."""
    book = design.rulebook(options)
    texts = [(block, "Text") for block, one in design.rules if one.name == name and one in book.rules]
    texts += [(block, "Does") for block, one in design.phases if one.name == name and one in book.phases]
    texts += [(card.block, "Text") for card in design.cards if card.name == name.partition(" #")[0]]
    words = next((printed(block, key) for block, key in texts if block.get(key)), "")
    return name and (f"Ended by {name}: {' '.join(words.split())}" if words else f"Ended by {name}.")


class Inquiries:
    def __init__(self, design: Design, narrator: Narrator) -> None:
        self.design, self.narrator, self.viewer = design, narrator, narrator.viewer

    def _block(self, face: str) -> Block:
        return next(card.block for card in self.design.cards if card.face.id == face)

    def summary(self, face: str) -> str:
        """A card's stats and text. Each further line of the text is indented."""
        block = self._block(face)
        stats = ", ".join(f"{stat} {block.text(stat)}" for stat in self.design.words().stats if block.get(stat))
        return ". ".join(filter(None, [stats, printed(block, "Text")]))

    def card(self, face: str) -> str:
        block = self._block(face)
        types = f" ({', '.join(block.items('Types'))})" if block.get("Types") else ""
        return "\n  ".join(filter(None, [block.name + types, self.summary(face)]))

    def show(self, name: str) -> str:
        """Any card can be read, as from the rulebook: that tells nothing of where it is."""
        found: dict[str, list[str]] = {}
        for card in self.design.cards:
            found.setdefault(card.name, []).append(self.card(card.face.id))
        for zone in range(1, len(self.viewer.s.zones)):
            view = self.viewer.zone(zone)
            held = counted([*(card.name for card in view.cards), *[HIDDEN] * view.unknown])
            if held or view.side:
                found.setdefault(view.zone, []).append(
                    f"{capital(self.viewer.place(zone))}: {', '.join(held) or 'empty'}"
                )
        for block in self.design.sources.blocks:
            if block.kind not in ("Card", "Ruling") and (
                lines := [f"{key}: {printed(block, key)}" for key in _WORDING if block.get(key)]
            ):
                found.setdefault(block.name, []).append("\n  ".join([f"{block.kind}: {block.name}", *lines]))
        names = [list(found)[n] for n in matching(words_of(name), found)]
        if len(names) > 4:
            return f"That could be {listing(names, 'or')}."
        missing = f'Nothing is called "{name}". ' + (did_you_mean(name, found) or "Name a card, a pile or a rule.")
        return "\n".join(text for one in names for text in found[one]) or missing

    # Why not

    def why(self, question: str) -> str:
        """The question is some words of a move: a card's name, a verb, or both. With none, every refusal is told."""
        decision = self.viewer.game.waiting
        if not isinstance(decision, Decision):
            return "Nobody is choosing a move just now."
        if is_empty(decision):
            return NO_CHOICE
        # The reason why a hidden card cannot be taken would tell something of it.
        refused = [one for one in refusals(self.viewer.game) if HIDDEN not in self.viewer.option(one.move).objects]
        offered = self.narrator.listed(decision.options)
        moves = [self.narrator.option(move) for move in (*offered, *(one.move for one in refused))]
        asked, allowed = words_of(question), len(decision.options)
        if not matching(asked, moves):
            asked = [word for word in asked if word not in _FILLER]
        found = matching(asked, moves) if asked else range(allowed, len(moves))
        reasons: dict[str, dict[str, None]] = {}
        for n in found:
            if n >= allowed:
                reasons.setdefault(self._reason(refused[n - allowed]), {})[moves[n]] = None
        lines = [f"You can {moves[n]}: that is choice {n + 1}." for n in found if n < allowed]
        lines += [f"You cannot {_some(list(some))}.\n  {reason}" for reason, some in reasons.items()]
        return "\n".join(lines) or self._not_offered(decision, bool(asked))

    def _not_offered(self, decision: Decision, asked: bool) -> str:
        assert decision.origin is not None
        whole = decision.origin.instruction
        parts = whole.options if isinstance(whole, i.Offer) else (whole,)
        opening = "That is not on offer now." if asked else "No rule forbids anything here."
        told = (self.narrator.addressed(part, decision.options[0][1]) for part in parts)
        offers = "".join(f"\n  - {self.narrator.english.phrase(part)}" for part in told)
        return f"{opening} {capital(self.viewer.asker(decision))} asks you only to:{offers}"

    def _reason(self, refusal: Refusal) -> str:
        name = self.viewer.cause(refusal.name, refusal.card)
        match refusal.ground:
            case "cannot":
                return capital(self._quoted(refusal, "forbids it"))
            case "must":
                return capital(self._quoted(refusal, "calls for another move"))
            case "only if":
                block = self.design.words().verbs[name].block
                condition = printed(block, "Only if") if block else "Its text could do something now."
                return f'The verb "{name}" can be used only if: {condition}'
            case "permission":
                return (
                    f'The verb "{name}" needs a card or rule that allows it, and none allows this, or any more of it.'
                )
            case "aim":
                return f"{capital(name)} is already aimed at another card."
        return f"{capital(name)} offers it only when it can be done in full: {self._instruction(refusal.move)}."

    def _instruction(self, move: Option) -> str:
        return self.narrator.english.phrase(move[0].instruction or i.Pass())

    def _quoted(self, refusal: Refusal, does: str) -> str:
        name, layout = refusal.name, self.viewer.layout
        if refusal.card and name == layout.name(refusal.card):
            if not self.viewer.knows(refusal.card):
                return f"{HIDDEN} {does}."
            return f'the card "{name}" {does}: {printed(self._block(layout.face(refusal.card).id), "Text")}'.rstrip(
                ": "
            )
        in_force = self.viewer.game.program.rulebook.rules
        blocks = [block for block, rule in self.design.rules if rule.name == name and rule in in_force]
        return f'the rule "{name}" {does}: {printed(blocks[0], "Text")}' if blocks else f'"{name}" {does}.'


def _some(moves: Sequence[str], most: int = 4) -> str:
    return listing([*moves[:most], *[f"{len(moves) - most} more like these"] * (len(moves) > most)], "or")
