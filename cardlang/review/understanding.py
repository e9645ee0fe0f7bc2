"""How many of a game's cards are understood, and which missing words hold the others back."""

import re
from collections import defaultdict

from attrs import evolve, frozen

from cardlang.compiler.cards import Card, card_meaning
from cardlang.compiler.design import Design
from cardlang.compiler.failures import MOST_TAUGHT, plainly
from cardlang.diagnostics import Diagnostic, InputError, Location
from cardlang.sources.passages import Passage
from cardlang.syntax.inflection import singular
from cardlang_engine.effects.abilities import Meaning

_MOST_WORDS, _MOST_NAMES = 15, 4


@frozen
class Lack:
    """A card whose text does not compile. It has no `mistake` of its own if a definition that it uses is at fault."""

    card: Card
    mistake: Diagnostic | None

    @property
    def word(self) -> str | None:
        quoted = (
            self.mistake and self.mistake.code == "unknown-word" and re.match('"(.+?)" is not', self.mistake.message)
        )
        return quoted[1] if quoted else None


@frozen
class Understanding:
    """`manual` counts the cards left to people by choice. `reminders` are about those that an erratum marks so."""

    cards: int
    lacking: tuple[Lack, ...]
    manual: int
    reminders: tuple[Diagnostic, ...]

    @property
    def understood(self) -> int:
        return self.cards - len(self.lacking) - self.manual

    def by_word(self) -> dict[str, list[str]]:
        """The cards that wait for each word, the commonest first. A word and its plural are one."""
        spelt: dict[str, str] = {}
        waiting = defaultdict(list)
        for lack in self.lacking:
            if word := lack.word:
                waiting[spelt.setdefault((singular(word) or word).casefold(), word)].append(lack.card.name)
        return dict(sorted(waiting.items(), key=lambda pair: -len(pair[1])))

    def summary(self) -> list[str]:
        lines = [f"{self.understood:,} of {self.cards:,} card{'s' * (self.cards != 1)} understood."]
        words = list(self.by_word().items())
        groups = [(f'"{word}" is missing', names) for word, names in words[:_MOST_WORDS]]
        groups.append(("Other words are missing", [name for _, names in words[_MOST_WORDS:] for name in names]))
        groups.append(("The wording is not understood", [lack.card.name for lack in self.lacking if not lack.word]))
        for what, names in (group for group in groups if group[1]):
            more = f" and {len(names) - _MOST_NAMES:,} more" * (len(names) > _MOST_NAMES)
            lines.append(f"  {what} ({len(names):,}): {', '.join(names[:_MOST_NAMES])}{more}")
        return lines + [f"  Marked Manual, for people to resolve ({self.manual:,})"] * bool(self.manual)


def understanding(design: Design) -> Understanding:
    cards = [card for card, _ in design.own_cards()]
    faults = defaultdict(list)
    for one in design.diagnostics:
        if one.severity == "error":
            faults[one.card].append(one)
    lacking, reminders, manual = [], [], 0
    for card in cards:
        text = card.block.get("Text")
        if text is None:
            continue
        if not card.face.manual:
            if own := [one for one in faults.get(card.name, ()) if _is_within(one.location, text)]:
                lacking.append(Lack(card, own[0]))
            elif None in faults and card.face.meaning == Meaning() and (lack := _lack(card, text, design, False)):
                lacking.append(lack)
        elif (mark := card.block.need("Manual")).file == text.file:
            manual += 1
        elif lack := _lack(card, text, design, teaching=len(lacking) < MOST_TAUGHT):
            lacking.append(lack)
            reminders += [evolve(lack.mistake, severity="warning", card=card.name)] if lack.mistake else []
        else:
            manual += 1
            message, hint = (
                f'"{card.name}" is marked Manual, and its text is understood',
                "To play it, delete this erratum.",
            )
            reminders.append(Diagnostic("warning", "needless-manual", message, mark.locate(), hint, card.name))
    return Understanding(len(cards), tuple(lacking), manual, tuple(reminders))


def _is_within(at: Location, text: Passage) -> bool:
    in_cell = text.cell is None or at.column == text.cell
    return at.file == text.file and in_cell and any(line.number == at.line for line in text.lines)


def _lack(card: Card, text: Passage, design: Design, teaching: bool) -> Lack | None:
    try:
        with plainly(not teaching):
            card_meaning(text, card.face, design.words())
    except InputError as mistake:
        return Lack(card, next(iter(mistake.diagnostics), None))
    return None
