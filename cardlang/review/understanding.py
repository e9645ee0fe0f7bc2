"""How many of a game's cards are understood, and which missing words hold the others back."""

import re
from collections import defaultdict

from attrs import evolve, frozen

from cardlang.compiler.cards import Card, card_meaning
from cardlang.compiler.design import Design
from cardlang.compiler.failures import MOST_TAUGHT, plainly
from cardlang.compiler.new_words import base_form
from cardlang.diagnostics import Diagnostic, InputError, Location
from cardlang.sources.passages import Passage
from cardlang_engine.effects.abilities import Meaning

_MOST_WORDS, _MOST_NAMES = 15, 4


@frozen
class Lack:
    """A card that does not compile. It has no `mistakes` of its own if a definition that it uses is at fault."""

    card: Card
    mistakes: tuple[Diagnostic, ...]

    @property
    def words(self) -> list[str]:
        unknown = (one.message for one in self.mistakes if one.code == "unknown-word")
        return [quoted[1] for message in unknown if (quoted := re.match('"(.+?)" is not', message))]

    @property
    def in_text(self) -> bool:
        text = self.card.block.get("Text")
        return text is not None and any(_is_within(one.location, text) for one in self.mistakes)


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
        """The cards that wait for each word, the commonest first. The forms of a noun or a verb are one word."""
        forms, names = defaultdict(list), defaultdict(list)
        for lack in self.lacking:
            for word in lack.words:
                forms[base_form(word.casefold())].append(word)
            for stem in {base_form(word.casefold()) for word in lack.words}:
                names[stem].append(lack.card.name)
        return {min(forms[stem], key=len): names[stem] for stem in sorted(forms, key=lambda stem: -len(names[stem]))}

    def summary(self) -> list[str]:
        lines = [f"{self.understood:,} of {self.cards:,} cards understood."]
        words = list(self.by_word().items())
        groups = [(f'"{word}" is missing', names) for word, names in words[:_MOST_WORDS]]
        groups.append(
            ("Other words are missing", list(dict.fromkeys(name for _, names in words[_MOST_WORDS:] for name in names)))
        )
        groups.append(("Something else is wrong", [lack.card.name for lack in self.lacking if not lack.words]))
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
        text, named = card.block.get("Text"), faults.get(card.name, ())  # Another card may have the same name.
        if own := [one for one in named if any(_is_within(one.location, field.value) for field in card.block.fields)]:
            lacking.append(Lack(card, tuple(own)))
        elif text is None:
            continue
        elif not card.face.manual:
            if None in faults and card.face.meaning == Meaning() and (lack := _lack(card, text, design, False)):
                lacking.append(lack)
        elif (mark := card.block.need("Manual")).file == text.file:
            manual += 1
        elif lack := _lack(card, text, design, teaching=len(lacking) < MOST_TAUGHT):
            lacking.append(lack)
            reminders += [evolve(one, severity="warning", card=card.name) for one in lack.mistakes]
        else:
            manual += 1
            message = f'"{card.name}" is marked Manual, and its text is understood'
            hint = "To play it, delete this erratum."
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
        return Lack(card, mistake.diagnostics)
    return None
