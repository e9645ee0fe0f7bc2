"""Compiles a whole text, sentence by sentence, into its instructions and its standing abilities."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from cardlang.compiler import statements
from cardlang.compiler.joining import Follow, Part, forget, join, refers_into, timely
from cardlang.compiler.reading import read
from cardlang.compiler.scope import Mistake, Scope
from cardlang.compiler.vocabulary import Noun, NounKind, Vocabulary
from cardlang.diagnostics import InputError, error
from cardlang.sources.limits import MOST_CHARACTERS
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import Sentence, divide
from cardlang.syntax.lexicon import LOCAL, Lexicon, Reading
from cardlang.syntax.trees import Span
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Ability, Meaning, Replacement, Trigger
from cardlang_engine.effects.trees import normalise

_NAMEABLE: tuple[NounKind, ...] = ("word", "term", "role")


def scope_for(passage: Passage, vocabulary: Vocabulary, home: str, names: Sequence[str] = ()) -> Scope:
    """A scope in which the text's own names are words: its verb's objects, and any "as the ..."."""
    names = [*names, *re.findall(r"\bas\s+the\s+([^\W\d_]+)\s*[.,:]", passage.text)]
    lexicon = Lexicon(vocabulary.lexicon) if names else vocabulary.lexicon
    for name in names:
        known = [r.meaning for r in vocabulary.lexicon.readings(name) if isinstance(r.meaning, Noun)]
        if not any(noun.kind == "type" or noun in (Noun(kind, name) for kind in _NAMEABLE) for noun in known):
            lexicon.add(name, Reading("NOUN", Noun("local", name), LOCAL))
    return Scope(vocabulary, passage, lexicon, home)  # type: ignore[arg-type]


def _parts(sentence: Sentence, scope: Scope) -> Iterator[tuple[Part, bool]]:
    """Each part, and whether it opens a new line of the text."""
    for index, parts in enumerate(read(sentence, scope, statements.sentences)):
        opens_line = sentence.starts_line if index == 0 else bool(sentence.breaks)
        for position, part in enumerate(parts):
            yield part, opens_line and position == 0 and sentence.atoms[0].key != "then"


def _where(sentence: Sentence) -> Span:
    return Span(sentence.atoms[0].start, sentence.atoms[-1].end)


def _located(mistake: Mistake, scope: Scope) -> InputError:
    return error(mistake.code, mistake.message, scope.passage.locate(*mistake.span), mistake.hint)


def instructions(sentences: Sequence[Sentence], scope: Scope) -> i.Instruction:
    """Sentences that are all to be followed now."""
    whole: i.Instruction = i.NOTHING
    with scope.having(standing=False):
        for sentence in sentences:
            for part, _ in _parts(sentence, scope):
                try:
                    whole = join(whole, timely(part, _where(sentence), scope), scope)
                except Mistake as mistake:
                    raise _located(mistake, scope) from None
    return whole


def procedure(scope: Scope) -> i.Instruction:
    """What a verb or a phase does."""
    return instructions(divide(scope.passage, scope.lexicon), scope)


def by_hand(passage: Passage, vocabulary: Vocabulary) -> i.Instruction:
    """What people do for a Manual card, read as that card's text."""
    return procedure(scope_for(passage, vocabulary, "card"))


def meaning(passage: Passage, vocabulary: Vocabulary, home: str, types: frozenset[str] | None = None) -> Meaning:
    """What a card or a rule says.

    Instructions after a trigger belong to it. On a card, one that opens a new line and does not point
    back is the card's own instead.
    """
    if home == "card" and len(passage.text) > MOST_CHARACTERS:
        raise passage.error("limit", f"This text is over the limit of {MOST_CHARACTERS:,} characters for one card")
    scope = scope_for(passage, vocabulary, home)
    scope.standing, scope.own_types = True, types
    own: i.Instruction = i.NOTHING
    abilities: list[Ability] = []
    current: Trigger | Replacement | None = None
    for sentence in divide(passage, scope.lexicon):
        for part, opens_line in _parts(sentence, scope):
            try:
                if isinstance(part, Ability):
                    abilities.append(part)
                    current = part if isinstance(part, Trigger | Replacement) else None
                    _check_independent(part, (own, *abilities[:-1]), sentence, scope)
                    if current is None:
                        forget(part, scope)
                elif current and (home == "rule" or not opens_line or refers_into(part, current)):
                    abilities[-1] = current = evolve(current, body=join(current.body, part, scope))
                elif home == "rule":
                    hint = 'Say when, as in "At the start of each Turn, ..." or "When a player draws a card, ...".'
                    raise Mistake("no-timing", "A rule must say when this is to be done", _where(sentence), hint)
                else:
                    _check_independent(part, tuple(abilities), sentence, scope)
                    own, current = join(own, part, scope), None
            except Mistake as mistake:
                raise _located(mistake, scope) from None
    return Meaning(normalise(own), tuple(map(normalise, abilities)))


def _check_independent(part: Part, others: object, sentence: Sentence, scope: Scope) -> None:
    if not isinstance(part, Follow) and refers_into(part, others):
        message = "This points back to something in a part of the text that runs at another time"
        raise Mistake(
            "no-referent",
            message,
            _where(sentence),
            'Name it again, or say how long this lasts: "this Turn".',
        )


def keyword(name: str, vocabulary: Vocabulary) -> Meaning:
    block = vocabulary.keywords[name]
    means = block.get("Means")
    return vocabulary.meaning("keyword", name, lambda: meaning(means, vocabulary, "card") if means else Meaning())
