"""How many of a game's cards are understood, and which missing words and open questions hold the others back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from attrs import evolve, frozen

from cardlang.compile.cards import Card, card_meaning
from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, InputError, Location, reporting
from cardlang.lexicon.measures import stat_value
from cardlang.sources.passages import Passage
from cardlang.suggest.failures import MOST_TAUGHT, plainly
from cardlang.suggest.new_words import base_form
from cardlang.syntax.layout import Sentence, divide
from cardlang_engine.effects.abilities import Meaning

_MOST_LISTED, _MOST_NAMES = 15, 4


@frozen
class Lack:
    """A card that does not compile. It has no `mistakes` of its own if a definition that it uses is at fault.

    Compiling stops at the first sentence that fails. `further` are the unknown words of the others.
    """

    card: Card
    mistakes: tuple[Diagnostic, ...]
    further: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return [*_unknown_in(self.mistakes), *self.further]

    @property
    def question(self) -> Diagnostic | None:
        """One that a `Reading` can answer."""
        asked = (one for one in self.mistakes if one.code == "ambiguous" and one.readings[1:])
        return next(asked, None)

    @property
    def has_one_obstacle(self) -> bool:
        stems = {base_form(word.casefold()) for word in self.words}
        return len(stems) + len(self.mistakes) - len(_unknown_in(self.mistakes)) == 1

    def is_in(self, keys: Iterable[str]) -> bool:
        values = filter(None, map(self.card.block.get, keys))
        return any(_is_within(one.location, value) for value in values for one in self.mistakes)


@frozen
class Obstacle:
    """A missing word, or a question that is alike on several cards. It `frees` those that lack nothing else known."""

    name: str
    is_a_question: bool
    lacks: tuple[Lack, ...]

    @property
    def cards(self) -> list[str]:
        return [lack.card.name for lack in self.lacks]

    @property
    def frees(self) -> list[str]:
        return [lack.card.name for lack in self.lacks if lack.has_one_obstacle]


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

    def obstacles(self) -> list[Obstacle]:
        """Those that would free the most cards come first. The forms of a noun or a verb are one word."""
        forms, missing, asked = defaultdict(list), defaultdict(list), defaultdict(list)
        for lack in self.lacking:
            for word in lack.words:
                forms[base_form(word.casefold())].append(word)
            for stem in {base_form(word.casefold()) for word in lack.words}:
                missing[stem].append(lack)
            if question := lack.question:
                asked[_likeness(question)].append((question.message, lack))
        found = [Obstacle(min(forms[stem], key=len), False, tuple(missing[stem])) for stem in forms]
        found += [Obstacle(some[0][0], True, tuple(lack for _, lack in some)) for some in asked.values()]
        return sorted(found, key=lambda one: (-len(one.frees), -len(one.lacks)))

    def as_json(self) -> dict[str, object]:
        obstacles = self.obstacles()
        listed = {
            key: [
                {name: one.name, "cards": one.cards, "frees": one.frees}
                for one in obstacles
                if one.is_a_question == kind
            ]
            for key, name, kind in (("missing", "word", False), ("questions", "question", True))
        }
        return {"understood": self.understood, **listed}

    def summary(self) -> list[str]:
        obstacles = self.obstacles()
        lines = [f"{self.understood:,} of {self.cards:,} cards understood."]
        for one in obstacles[:_MOST_LISTED]:
            what = f"A question: {one.name}" if one.is_a_question else f'"{one.name}" is missing'
            lines.append(_counted(what, list(dict.fromkeys([*one.frees, *one.cards])), len(one.cards) - len(one.frees)))
        for what, kind in (("Other words are missing", False), ("Other questions are open", True)):
            rest = (name for one in obstacles[_MOST_LISTED:] if one.is_a_question == kind for name in one.cards)
            lines += [_counted(what, names)] if (names := list(dict.fromkeys(rest))) else []
        if names := [lack.card.name for lack in self.lacking if not lack.words and not lack.question]:
            lines.append(_counted("Something else is wrong", names))
        return lines + [f"  Marked Manual, for people to resolve ({self.manual:,})"] * bool(self.manual)


def _counted(what: str, names: list[str], held_back: int = 0) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" * (len(names) > _MOST_NAMES)
    freed = f"; would free {len(names) - held_back:,}" * bool(held_back)
    return f"  {what} ({len(names):,}{freed}): {', '.join(names[:_MOST_NAMES])}{more}"


def _likeness(question: Diagnostic) -> tuple[object, ...]:
    """Two questions are alike if their readings differ from one another in the same words, numbers aside."""
    first, *others = (re.findall(r"\w+|\S", re.sub(r"\d+", "0", one.casefold())) for one in question.readings)
    edits = (
        (n, *first[a:b], "/", *other[c:d])
        for n, other in enumerate(others)
        for tag, a, b, c, d in SequenceMatcher(None, first, other, autojunk=False).get_opcodes()
        if tag != "equal"
    )
    return re.sub('".*"', "", question.message), *edits


def understanding(design: Design) -> Understanding:
    cards = [card for card, _ in design.own_cards()]
    faults = defaultdict(list)
    for one in design.diagnostics:
        if one.severity == "error":
            faults[one.card].append(one)
    lacking, reminders, manual = [], [], 0
    lack: Lack | None
    for card in cards:
        text, named = card.block.get("Text"), faults.get(card.name, ())  # Another card may have the same name.
        if own := [one for one in named if any(_is_within(one.location, field.value) for field in card.block.fields)]:
            lacking.append(Lack(card, tuple(own)))
        elif card.face.manual and (unread := _unread_stats(card, design)):
            in_text = _lack(card, text, design, teaching=False) if text else None
            lacking.append(lack := Lack(card, (*unread, *(in_text.mistakes if in_text else ()))))
            reminders += [evolve(one, severity="warning", card=card.name) for one in lack.mistakes]
        elif not card.face.manual:
            if (
                text
                and None in faults
                and card.face.meaning == Meaning()
                and (lack := _lack(card, text, design, False))
            ):
                lacking.append(lack)
        elif (mark := card.block.need("Manual")).file == (text or card.block.title).file and not card.waits:
            manual += text is not None
        elif text and (lack := _lack(card, text, design, teaching=len(lacking) < MOST_TAUGHT)):
            lacking.append(lack)
            reminders += [evolve(one, severity="warning", card=card.name) for one in lack.mistakes]
        elif not card.waits:
            manual += 1
            message = f'"{card.name}" is marked Manual, and its text is understood'
            hint = "To play it, delete this erratum."
            reminders.append(Diagnostic("warning", "needless-manual", message, mark.locate(), hint, card.name))
    lacking = [evolve(lack, further=tuple(_further_words(lack, design))) for lack in lacking]
    return Understanding(len(cards), tuple(lacking), manual, tuple(reminders))


def _unknown_in(mistakes: Iterable[Diagnostic]) -> list[str]:
    unknown = (one.message for one in mistakes if one.code == "unknown-word")
    return [quoted[1] for message in unknown if (quoted := re.match('"(.+?)" is not', message))]


def _further_words(lack: Lack, design: Design) -> Iterator[str]:
    """Each later sentence is compiled alone. A word that came earlier is known, or has been counted."""
    text, sentences = lack.card.block.get("Text"), tuple[Sentence, ...]()
    if text and lack.words:
        with suppress(InputError):
            sentences = divide(text, design.words().lexicon)
    for sentence in (one for one in sentences[1:] if one.atoms):
        earlier = sentence.passage.text[: sentence.atoms[0].start].casefold()
        if any(word.casefold() in earlier for word in lack.words):
            found = _lack(lack.card, Passage.of(sentence.text), design, teaching=False)
            yield from (word for word in (found.words if found else ()) if word.casefold() not in earlier)


def _is_within(at: Location, text: Passage) -> bool:
    in_cell = text.cell is None or at.column == text.cell
    return at.file == text.file and in_cell and any(line.number == at.line for line in text.lines)


def _unread_stats(card: Card, design: Design) -> list[Diagnostic]:
    """A Manual card may have a stat that is no number, such as "X". It is then left to people, as its text is."""
    found: list[Diagnostic] = []
    for stat in design.words().stats:
        with reporting(found):
            if value := card.block.get(stat):
                stat_value(stat, value, design.words())
    hint = "The card is printed with it, and plays as if it had none. To play it by the rules, give it one value."
    return [evolve(one, hint=hint) for one in found]


def _lack(card: Card, text: Passage, design: Design, teaching: bool) -> Lack | None:
    try:
        with plainly(not teaching):
            card_meaning(text, card.face, design.words())
    except InputError as mistake:
        return Lack(card, mistake.diagnostics)
    return None
