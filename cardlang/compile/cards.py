"""Compiles a card: its types and stats, its text, and when that text runs."""

import re
from typing import Any

from attrs import evolve, frozen

from cardlang.compile import texts
from cardlang.compile.reading import read_whole
from cardlang.compile.texts import scope_for
from cardlang.diagnostics import Diagnostic, reporting
from cardlang.lexicon.declared_names import known_name
from cardlang.lexicon.measures import stat_value
from cardlang.lexicon.vocabulary import Form, Vocabulary
from cardlang.lower import conditions
from cardlang.lower.scope import Scope
from cardlang.lower.timing import before_leaving
from cardlang.resolve.context import Bearer
from cardlang.resolve.referents import Referent
from cardlang.sources.blocks import Block
from cardlang.sources.limits import MOST_COPIES
from cardlang.sources.passages import Passage
from cardlang.spelling import folded
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.instructions import NOTHING, Act, Attempt, sequence, steps_of
from cardlang_engine.rulebook import IN_PLAY, Face

EVERY_CARD = "card"


@frozen
class Card:
    block: Block
    face: Face
    copies: int
    waits: bool = False  # out of play, until it is understood

    @property
    def name(self) -> str:
        return self.face.name


def copies_of(block: Block, problems: list[Diagnostic]) -> int:
    with reporting(problems, block.name):
        if re.fullmatch("[1-9][0-9]{9,}", block.text("Copies")):
            raise block.need("Copies").error("limit", f"This is over the limit of {MOST_COPIES:,} copies")
        copies = block.number("Copies")
        if copies is not None and copies < 0:
            raise block.need("Copies").error("bad-value", "Copies cannot be less than 0")
        return 1 if copies is None else copies
    return 1


def compile_card(block: Block, vocabulary: Vocabulary) -> Card:
    problems = vocabulary.problems
    types, stats = [], {}
    for name in block.items("Types"):
        with reporting(problems, block.name):
            types.append(known_name(block.need("Types"), name, vocabulary.types, "type"))
    for stat in vocabulary.stats:
        with reporting([] if block.text("Manual").casefold().rstrip(".") == "yes" else problems, block.name):
            if passage := block.get(stat):
                stats[stat] = stat_value(stat, passage, vocabulary)
    face = Face(block.id, block.name, frozenset(types), stats)
    with reporting(problems, block.name):
        face = timed(face, block, vocabulary)
        if block.flag("Manual"):
            face = evolve(face, manual=True)
        elif text := block.get("Text"):
            face = evolve(
                face, meaning=card_text(text, face, vocabulary, block.get("Reading") or _recorded(block, vocabulary))[0]
            )
    return Card(block, face, copies_of(block, problems))


def _recorded(block: Block, vocabulary: Vocabulary) -> Passage | None:
    """The answer in a block of its own, for a card that lives in a spreadsheet."""
    return vocabulary.readings.get(folded(block.name))


def bearer_of(face: Face) -> Bearer:
    printed = frozenset([name for name, value in face.stats.items() if value])
    return Bearer(face.name, face.types, printed, bool(face.zones))


def card_meaning(text: Passage, face: Face, vocabulary: Vocabulary) -> Meaning:
    return card_text(text, face, vocabulary, vocabulary.readings.get(folded(face.name)))[0]


def card_text(text: Passage, face: Face, vocabulary: Vocabulary, reading: Passage | None) -> tuple[Meaning, Scope]:
    """What it means, and the scope that says how that was arrived at. `reading` picks among the text's own readings."""
    bearer = bearer_of(face)
    answer = texts.meaning(reading, vocabulary, "card", bearer) if reading else None
    meaning, scope = texts.understood(scope_for(text, vocabulary, "card", bearer=bearer), answer)
    if reading and answer != meaning:
        message = "This is not a reading of the card's text as it now stands, so it is not used"
        vocabulary.problems.append(
            Diagnostic("warning", "lapsed-reading", message, reading.locate(), "Take it out.", face.name)
        )
    match steps_of(meaning.instructions):
        case (Attempt(Act(face.runs_on, e.YOU, (e.THIS,)), then, cost=True), *later):  # that is what runs it anyway
            meaning = evolve(meaning, instructions=sequence([then, *later]))
    if IN_PLAY in face.zones and (kind := _from_types(face, None, "Leaves in", vocabulary)):
        phase = leaves_in(kind, vocabulary)
        face = evolve(face, transient=True)
        meaning = evolve(meaning, abilities=tuple(before_leaving(one, phase) for one in meaning.abilities))
    if meaning.instructions != NOTHING and face.runs_on is None:
        hint = 'Give one of its types, or "Type: card", a line such as "Runs: when played".'
        raise text.error("never-runs", "Nothing says when this card's instructions are followed", hint)
    return meaning, scope


def timed(face: Face, block: Block | None, vocabulary: Vocabulary) -> Face:
    """The face with what its types say of when its text runs, where it applies, and whom it acts for."""
    said: dict[str, Any] = {}
    if runs := _from_types(face, block, "Runs", vocabulary):
        said["runs_on"] = runs_on(runs, vocabulary)
    if applies := _from_types(face, block, "Applies", vocabulary):
        said["zones"], said["awake"] = applies_in(applies, vocabulary)
    if controller := _from_types(face, block, "Controller", vocabulary):
        said["ownerless"] = controller.need("Controller").one_of("Controller", ("nobody",)) == "nobody"
    if stacks := _from_types(face, block, "Stacks", vocabulary):
        said["stacks"] = stacks.flag("Stacks")
    return evolve(face, **said)


def _from_types(face: Face, block: Block | None, key: str, vocabulary: Vocabulary) -> Block | None:
    found = [kind for name in sorted(face.types) if (kind := vocabulary.types[name]).get(key)]
    if block and len({kind.text(key).casefold() for kind in found}) > 1:
        message = f'The types {" and ".join(kind.name for kind in found)} disagree about "{key}"'
        raise block.need("Types").error("bad-value", message)
    every = vocabulary.types.get(EVERY_CARD)
    return found[0] if found else every if every and every.get(key) else None


def runs_on(kind: Block, vocabulary: Vocabulary) -> str:
    def work_out() -> str:
        passage = kind.need("Runs")
        participle = re.sub(r"(?i)^when (it is )?|\.$", "", passage.flat)
        for reading in vocabulary.lexicon.readings(participle):
            if isinstance(form := reading.meaning, Form) and "past" in form.tenses:
                if [parameter.kind for parameter in vocabulary.verbs[form.verb].parameters[:1]] == ["card"]:
                    return form.verb
        hint = 'Name a verb that is done to a card, as in "when played" or "when revealed".'
        raise passage.error("bad-value", f'Instructions cannot run "{passage.flat}"', hint)

    return vocabulary.meaning("runs", kind.name, work_out)


def leaves_in(kind: Block, vocabulary: Vocabulary) -> str:
    passage = kind.need("Leaves in")
    return known_name(passage, re.sub(r"(?i)^the |\.$", "", passage.flat), vocabulary.phases, "phase")


def applies_in(kind: Block, vocabulary: Vocabulary) -> tuple[tuple[str, ...], e.Test]:
    """ "While it is in play and is face-up" gives the zones, and the rest as a test of the card."""

    def work_out() -> tuple[tuple[str, ...], e.Test]:
        passage = kind.need("Applies")
        if passage.flat.casefold().rstrip(".") == "never":
            return (), e.ALWAYS
        if not passage.text.lower().startswith("while "):
            raise passage.error("bad-value", 'This must be "never", or start with "while", as in "while it is in play"')
        first, *rest = passage.lines
        claim = evolve(passage, lines=(evolve(first, start=first.start + len("while ")), *rest))
        scope = scope_for(claim, vocabulary, "card", referents=(Referent(e.THIS, "card"),))
        found = read_whole(scope, conditions.claims, "claim")
        parts = [p for one in found for p in (e.conjuncts(one.test) if isinstance(one, e.Matches) else (one,))]
        places = [part.tests if isinstance(part, e.AnyOf) else (part,) for part in parts]
        where = next((tests for tests in places if all(isinstance(test, e.Within) for test in tests)), None)
        if where is None or any(isinstance(one, e.Matches) and one.things != e.THIS for one in found):
            raise passage.error("bad-value", 'This must say where the card is, as in "while it is in play"')
        zones = tuple(test.zone for test in where if isinstance(test, e.Within))
        return zones, e.all_of(part for part, tests in zip(parts, places, strict=True) if tests is not where)

    return vocabulary.meaning("applies", kind.name, work_out)
