"""Explains a card, a verb, a rule or another of a game's blocks, or any text as if it were on a card of the game."""

from collections.abc import Callable, Iterator
from functools import partial

from attrs import evolve, frozen

from cardlang.compile import texts
from cardlang.compile.cards import card_text, timed
from cardlang.compile.design import Design
from cardlang.compile.rewording import faithful_english
from cardlang.compile.verbs_and_phases import verb_scope
from cardlang.diagnostics import InputError
from cardlang.explain import definitions
from cardlang.explain.english import English
from cardlang.explain.notes import Notes, notes_on
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.abbreviations import takes_a_number
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.lower import adjuncts
from cardlang.lower.commands import command
from cardlang.lower.joining import Part
from cardlang.lower.names import with_plain_names
from cardlang.lower.scope import Scope
from cardlang.sources.blocks import Block
from cardlang.sources.passages import Passage
from cardlang.spelling import folded
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.trees import as_json, replace
from cardlang_engine.effects.values import Ref
from cardlang_engine.rulebook import Face, Phase, Verb

Names = tuple[Ref, ...]
_NO_EFFECT = "This has no effect on play."


@frozen
class Explanation:
    """`meaning` is for people to read. `text` would do in place of what was explained, and is None if nothing would."""

    kind: str
    name: str | None
    meaning: str
    text: str | None
    effects: list[object]
    notes: Notes = Notes()


def meaning_of(face: Face, english: English) -> str:
    nothing = "The players resolve this card themselves." if face.manual else _NO_EFFECT
    return english.meaning(face.meaning, face.runs_on) or nothing


def explanation(design: Design, asked: str) -> Explanation:
    """Mistakes on other cards do not stand in the way. Where several blocks have the name, it is of them all."""
    vocabulary, wanted = design.words(), _plain(asked)
    cards = [card for card in design.cards if wanted in (_plain(card.name), _plain(card.face.id))]
    names = {None, *(card.name for card in cards)}
    if mistakes := [one for one in design.diagnostics if one.severity == "error" and one.card in names]:
        raise InputError(*mistakes)
    found = [of_card(card.face, card.block, vocabulary) for card in cards] or list(_of_blocks(design, wanted))
    if not found:
        return of_text(Passage.of(asked, row=1), timed(Face("", ""), None, vocabulary), vocabulary)
    if not found[1:]:
        return found[0]
    headed = (f"{one.name if cards else f'{one.kind.capitalize()} {one.name}'}:\n{one.meaning}" for one in found)
    agreed = {one.text for one in found}
    effects = [effect for one in found for effect in one.effects]
    notes = Notes.together([one.notes for one in found])
    return Explanation(found[0].kind, found[0].name, "\n".join(headed), _only(agreed), effects, notes)


def _only(texts: set[str | None]) -> str | None:
    return next(iter(texts)) if len(texts) == 1 else None


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()


def _effects(meaning: Meaning) -> list[object]:
    return [as_json(part) for part in (*meaning.abilities, *i.steps_of(meaning.instructions))]


def of_card(face: Face, block: Block, vocabulary: Vocabulary) -> Explanation:
    text = block.get("Text")
    if text is None or face.manual:
        return Explanation("card", face.id, meaning_of(face, English(vocabulary)), None if face.manual else "", [])
    reading = block.get("Reading") or vocabulary.readings.get(folded(face.name))
    return evolve(of_text(text, face, vocabulary, reading), kind="card", name=face.id)


def of_text(text: Passage, face: Face, vocabulary: Vocabulary, reading: Passage | None = None) -> Explanation:
    def read(passage: Passage) -> Meaning:
        return card_text(passage, face, vocabulary, None)[0]

    meaning, scope = card_text(text, face, vocabulary, reading)
    english, faithful = faithful_english(meaning, vocabulary, read)
    picked = reading if scope.answers else None  # a text with one reading leaves it nothing to pick
    said, words = meaning_of(evolve(face, meaning=meaning), english), english.whole_text(meaning)
    return Explanation("text", None, said, words if faithful else None, _effects(meaning), notes_on(scope, picked))


def of_rule(name: str, text: Passage | None, meaning: Meaning, vocabulary: Vocabulary) -> Explanation:
    english, faithful = faithful_english(meaning, vocabulary, lambda text: texts.meaning(text, vocabulary, "rule"))
    words = english.whole_text(meaning)
    notes = notes_on(texts.understood(texts.scope_for(text, vocabulary))[1]) if text else Notes()
    return Explanation("rule", name, words or _NO_EFFECT, words if faithful else None, _effects(meaning), notes)


def _of_procedure(
    block: Block, body: i.Instruction, scope_of: Callable[[Passage], Scope], english: English, given: Names = ()
) -> Explanation:
    """`given` has the names of a verb's objects, which must keep their places whether or not the text uses them."""

    def plain(instruction: i.Instruction) -> tuple[object, object, i.Instruction]:
        return with_plain_names((given, given, instruction))

    def read(passage: Passage) -> object:
        return plain(texts.procedure(scope_of(passage)))

    wanted = plain(body)
    english, faithful = faithful_english(body := wanted[2], english, read, wanted)
    words, notes = english.whole_text(body), Notes()
    if does := block.get("Does"):
        texts.procedure(scope := scope_of(does))
        notes = notes_on(scope)
    effects = _effects(Meaning(body))
    return Explanation(block.kind.lower(), block.name, words, words if faithful else None, effects, notes)


def of_verb(verb: Verb, vocabulary: Vocabulary) -> Explanation:
    signature = vocabulary.verbs[verb.name]
    assert signature.block is not None
    english, given = English(vocabulary, signature.doer), tuple(one.name for one in signature.parameters)
    # A term can leave its own label on an object.
    body, only_if = replace((verb.body or i.NOTHING, verb.only_if), {name: name for name in given})
    verb = evolve(verb, only_if=only_if)
    scope_of = partial(verb_scope, signature, vocabulary)
    found = _of_procedure(signature.block, body, scope_of, english, given)
    return evolve(found, meaning=definitions.verb(verb, found.meaning, English(vocabulary, signature.doer)))


def of_phase(block: Block, phase: Phase, vocabulary: Vocabulary) -> Explanation:
    scope_of = partial(texts.scope_for, vocabulary=vocabulary, home="phase")
    found = _of_procedure(block, phase.body, scope_of, English(vocabulary))
    lines = [f"It is taken by {block.text('Taken by')}."] * phase.rotates + found.meaning.splitlines()
    lines += [f"It is played again and again until {English(vocabulary).test(phase.until)}."] if phase.until else []
    lines += [f"Its steps are: {listing(phase.steps, 'and')}."] * bool(phase.steps)
    return evolve(found, meaning="\n".join(lines) or "Nothing happens in it, except by other rules and cards.")


def of_keyword(block: Block, vocabulary: Vocabulary) -> Explanation:
    """One that takes a number is explained with 1 for it."""
    number = 1 if takes_a_number(block) else None
    meaning = texts.COMPILER.keyword(block, number, vocabulary)
    english = English(vocabulary, unnamed=block.name)
    english, faithful = faithful_english(meaning, english, lambda text: texts.meaning(text, vocabulary, "card"))
    words = english.whole_text(meaning)
    said = words or "It does nothing by itself. Other texts can ask whether a card has it."
    said = f"Where N is 1:\n{said}" if number else said
    return Explanation(block.kind.lower(), block.name, said, words if faithful else None, _effects(meaning))


def _of_label(block: Block, vocabulary: Vocabulary) -> Explanation:
    """A label is the opening of a sentence, so it is explained as that of one which does next to nothing."""
    opening, parts = texts.COMPILER.label(block, 1 if takes_a_number(block) else None, vocabulary), list[Part]()
    if opening is not None:
        scope = texts.scope_for(block.need("Means"), vocabulary, "card")
        adjuncts.foresee(opening, scope)
        parts = adjuncts.adjunct(opening, scope, command)([i.Pass()])
    said = definitions.label(parts, English(vocabulary))
    return Explanation("label", block.name, "Where N is 1:\n" * takes_a_number(block) + said, None, [])


def of_term(name: str, block: Block, vocabulary: Vocabulary) -> Explanation:
    term = texts.term(name, vocabulary)
    said, effect = definitions.term(name, term, English(vocabulary, unnamed=name))
    return Explanation("term", block.name, said, None, [as_json(effect)])


def _of_blocks(design: Design, wanted: str) -> Iterator[Explanation]:
    vocabulary = design.words()

    def is_called(block: Block, *others: str) -> bool:
        names = map(_plain, (block.name, block.name.removesuffix(" N"), *block.items("Also"), *others))
        return wanted.removeprefix(f"{block.kind.casefold()}: ") in names

    for verb in design.verbs:
        signature = vocabulary.verbs[verb.name]
        if signature.block and is_called(signature.block, signature.name, signature.word):
            yield of_verb(verb, vocabulary)
    for block, rule in design.rules:
        if is_called(block):
            yield of_rule(block.name, block.get("Text"), rule.meaning, vocabulary)
    sequence = design.sequence()
    for block, phase in design.phases:
        if is_called(block):
            yield of_phase(block, evolve(phase, steps=sequence[phase.name].steps or phase.steps), vocabulary)
    yield from (of_term(name, block, vocabulary) for name, block in vocabulary.terms.items() if is_called(block, name))
    for block in (*vocabulary.keywords.values(), *vocabulary.shorthands.values()):
        if is_called(block):
            yield of_keyword(block, vocabulary)
    yield from (_of_label(block, vocabulary) for block in vocabulary.labels.values() if is_called(block))
