"""Says why a sentence has no meaning, or has two."""

from collections.abc import Callable

from attrs import evolve

from cardlang.compiler.scope import Mistake, Scope
from cardlang.diagnostics import InputError, error
from cardlang.spelling import closest
from cardlang.syntax.atoms import Atom
from cardlang.syntax.layout import Sentence
from cardlang.syntax.lexer import lattice
from cardlang.syntax.parser import Parses


def ambiguity(sentence: Sentence, scope: Scope, first: object, second: object) -> InputError:
    from cardlang.compiler.english import English

    english = English(scope.vocabulary)
    readings = "".join(f"  {n}. {english.anything(meaning)}\n" for n, meaning in enumerate((first, second), 1))
    hint = f"It could mean:\n{readings}Reword it, split it in two, or put a card's name in quotation marks."
    at = sentence.passage.locate(sentence.atoms[0].start, sentence.atoms[-1].end)
    return error("ambiguous", "This can be read in two ways", at, hint)


def failure(
    sentence: Sentence,
    scope: Scope,
    parses: Parses,
    mistakes: list[Mistake],
    compiles: Callable[[Sentence], bool],
) -> InputError:
    passage, atoms = sentence.passage, sentence.atoms
    if mistakes:
        mistake = max(mistakes, key=lambda found: (not found.weak, found.span[0]))
        return error(mistake.code, mistake.message, passage.locate(*mistake.span), mistake.hint)
    if parses.too_many:
        at = passage.locate(atoms[0].start, atoms[-1].end)
        return error("too-complex", "This sentence is too tangled to read", at, "Split it into shorter ones.")
    if unknown := _unknown_words(sentence, scope):
        return _unknown_word(sentence, scope, unknown, compiles)
    index = min(parses.reached, len(atoms) - 1)
    word, at = _spelt(sentence, atoms[index]), passage.locate(*atoms[index][1:])
    if parses.reached >= len(atoms):
        return error("syntax", f'This sentence stops short after "{word}"', at, "Finish it, or take the last word out.")
    so_far = " ".join(passage.text[atoms[0].start : atoms[index].start].split())
    message = f'"{word}" cannot follow "{so_far}"' if so_far else f'A sentence cannot start with "{word}"'
    fix = _fix(sentence, scope, [index], compiles)
    return error("syntax", message, at, fix and f'Did you mean "{fix}"?')


def _spelt(sentence: Sentence, atom: Atom) -> str:
    return sentence.passage.text[atom.start : atom.end]


def _unknown_words(sentence: Sentence, scope: Scope) -> list[int]:
    """The atoms that no phrase covers. Those that are part of no phrase at all come first."""
    edges = lattice(sentence, scope.lexicon)
    covered = {index for start, here in enumerate(edges) for edge in here for index in range(start, edge.end)}
    uncovered = [index for index in range(len(sentence.atoms)) if index not in covered]
    spellings = scope.lexicon.spellings()
    foreign = [index for index in uncovered if sentence.atoms[index].key not in spellings]
    return [index for index in foreign if sentence.atoms[index].key != '"'] or uncovered


def _unknown_word(
    sentence: Sentence, scope: Scope, unknown: list[int], compiles: Callable[[Sentence], bool]
) -> InputError:
    atom = sentence.atoms[unknown[0]]
    word, at = _spelt(sentence, atom), sentence.passage.locate(atom.start, atom.end)
    if atom.key == '"':
        return error("unknown-word", "This quotation mark is never closed", at)
    fix = _fix(sentence, scope, unknown, compiles)
    hint = "Take it out, or define it in a .rules file: as a Type, a Verb, a Term or a Keyword."
    message = f'"{word}" is not a word in {scope.vocabulary.title}'
    return error("unknown-word", message, at, f'Did you mean "{fix}"?' if fix else hint)


def _fix(sentence: Sentence, scope: Scope, wrong: list[int], compiles: Callable[[Sentence], bool]) -> str | None:
    """A respelling of the first wrong word with which the sentence compiles, given the best for the others."""
    spellings, atoms = scope.lexicon.spellings(), list(sentence.atoms)
    for index in wrong[1:]:
        for key in closest(atoms[index].key, spellings, 1):
            atoms[index] = atoms[index]._replace(key=key)
    original = atoms[wrong[0]]
    for key in closest(original.key, spellings, 6):
        atoms[wrong[0]] = original._replace(key=key)
        if compiles(evolve(sentence, atoms=tuple(atoms))):
            fix = spellings[key]
            return fix[0].upper() + fix[1:] if _spelt(sentence, original)[0].isupper() else fix
    return None
