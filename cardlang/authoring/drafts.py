"""Reads text that is still being typed against a game that is already loaded, and compiles no more than it must."""

import re
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, partial

from attrs import Factory, define, evolve

from cardlang.compile import texts
from cardlang.compile import verbs_and_phases as procedures
from cardlang.compile.cards import Card, card_meaning, compile_card
from cardlang.compile.decks import compile_deck
from cardlang.compile.design import Design
from cardlang.compile.explanation import (
    Explanation,
    explanation,
    meaning_of,
    of_card,
    of_keyword,
    of_phase,
    of_rule,
    of_term,
    of_verb,
)
from cardlang.diagnostics import Diagnostic, InputError, has_errors, reporting
from cardlang.explain.english import English
from cardlang.lexicon.abbreviations import takes_a_number
from cardlang.lexicon.declarations import declare, term_name
from cardlang.lexicon.schema import unknown_keys
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.press.print_checks import look_mistakes
from cardlang.review.errata.revisions import recompiled
from cardlang.review.rulings import Referee
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.errata import apply_errata
from cardlang.sources.games import Sources, identity, without_errata
from cardlang.sources.spreadsheets.mapping import KIND as MAPPING
from cardlang_engine.rulebook import Face, Phase

DRAFT = "draft"  # the file that a draft's mistakes are in
_NOT_DECLARING = ("does", "means", "holds", "only if", "tell", "reminder", "size", "about", "source")
_WITH_A_BODY = ("Rule", "Verb", "Phase", "Term", "Keyword", "Deck")
_EXPLAINED = ("Verb", "Phase", "Term", "Keyword", "Shorthand", "Label")
LOOK_KINDS = ("Layout", "Box", "Icon")
Replaced = Callable[[Block], bool]


@define
class Proofread:
    """`card` is the card that the draft is, or that it corrects. `look` is the game as a layout leaves it.

    `meaning` is a first wording, which is quick. `explain` gives what the command does, if the draft has no errors.
    """

    blocks: list[Block] = Factory(list)
    diagnostics: list[Diagnostic] = Factory(list)
    meaning: str = ""
    card: Card | None = None
    look: Design | None = None
    explain: Callable[[], Explanation] | None = None

    def explained(self) -> tuple[str, list[str]]:
        """The meaning and its notes. Where a mistake elsewhere stands in the way, the first wording stays."""
        if self.explain:
            with suppress(InputError):
                explained = self.explain()
                return explained.meaning, list(explained.notes.lines())
        return self.meaning, []


def redrafted(sources: Sources, replaced: Replaced, blocks: Sequence[Block]) -> Sources:
    """The sources with some blocks and errata in the place of others."""
    plain = without_errata(sources, own_only=True)
    errata = [one.erratum for one in sources.corrections if sources.owns(one.erratum) and not replaced(one.erratum)]
    stack = {identity(block): block for block in plain.blocks}
    kept = {identity(block) for block in blocks}
    stack = {key: block for key, block in stack.items() if key in kept or not replaced(block)}
    for block in blocks:
        if block.kind == "Erratum":
            errata.append(block)
        elif block.kind == "Game":
            plain.header = block
        elif block.kind != MAPPING:
            stack[identity(block)] = block
    plain.blocks, corrections = apply_errata(errata, list(stack.values()), plain.problems)
    plain.corrections += corrections
    return plain


class Proofreader:
    def __init__(self, design: Design, options: Sequence[str] = ()) -> None:
        self.design, self.options = design, options
        self._renamed: dict[tuple[str, str], Vocabulary] = {}

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.design, self.options)

    def read(self, text: str, replaced: Replaced, marked: bool = False) -> Proofread:
        """`replaced` picks the blocks that the text stands in for. `marked` is for a spreadsheet's markup."""
        found = Proofread()
        found.blocks = read_blocks(text, DRAFT, found.diagnostics)
        block = found.blocks[0] if len(found.blocks) == 1 else None
        if block and marked:
            block = evolve(block, fields=tuple(evolve(f, value=evolve(f.value, marked=True)) for f in block.fields))
        with reporting(found.diagnostics):
            if block and block.kind == "Erratum":
                block = self._corrected(block, replaced, found)
            if block and block.kind == "Card":
                self._card(block, found, answered=found.blocks[0].kind != "Card")
            elif block and self._keeps_its_words(block):
                self._procedure(block, found)
            elif block and block.kind in LOOK_KINDS:
                found.look = evolve(self.design, sources=redrafted(self.design.sources, replaced, [block]))
                found.diagnostics += [one for one in look_mistakes(found.look) if one.location.file == DRAFT]
            elif found.blocks and all(one.kind == "Ruling" for one in found.blocks):
                self._rulings(found)
            elif found.blocks and not has_errors(found.diagnostics):
                self._whole(block, replaced, found)
        found.diagnostics = list(dict.fromkeys(found.diagnostics))
        if has_errors(found.diagnostics):
            found.meaning, found.explain = "", None
        return found

    def card(self, block: Block) -> Card:
        """As far as it compiles."""
        self._card(block, found := Proofread())
        assert found.card is not None
        return found.card

    def _corrected(self, erratum: Block, replaced: Replaced, found: Proofread) -> Block | None:
        """What the erratum makes of its target, as that was when the erratum's turn came."""
        sources = self.design.sources
        earlier = [one.before for one in sources.corrections if replaced(one.erratum)]
        targets = [
            block for block in earlier if erratum.name.casefold() in (block.id.casefold(), block.name.casefold())
        ]
        if earlier and not targets:
            sources = redrafted(sources, replaced, ())
        _, corrections = apply_errata([erratum], targets or sources.blocks, found.diagnostics)
        return corrections[0].after if corrections else None

    def _words_for(self, card: Block) -> Vocabulary:
        """A card may name itself, and a new name is not yet a word of the game."""
        vocabulary = self.design.words()
        named = re.search(rf"(?i)(?<!\w){re.escape(card.name)}(e?s)?(?!\w)", card.text("Text"))
        if not named or card.name in vocabulary.card_types:
            return vocabulary
        if (naming := (card.name, card.text("Types"))) not in self._renamed:
            sources = evolve(self.design.sources, blocks=[*self.design.sources.blocks, card], problems=[])
            self._renamed = {naming: declare(sources, len(vocabulary.players))}
        return self._renamed[naming]

    def _card(self, block: Block, found: Proofread, answered: bool = True) -> None:
        """What keeps a Manual card's text from being played is no mistake, and is only noted.

        Unless it is `answered` by the game's saved readings, it has only the one that it gives itself.
        """
        if self.design.vocabulary is None:
            found.card = Card(block, Face(block.id, block.name), 1)
            return
        vocabulary = copy(self._words_for(block))
        vocabulary.problems, vocabulary.readings = found.diagnostics, vocabulary.readings if answered else {}
        found.diagnostics += unknown_keys(block, vocabulary.stats)
        found.card = compile_card(block, vocabulary)
        found.meaning = meaning_of(found.card.face, English(vocabulary))
        found.explain = partial(of_card, found.card.face, block, _quiet(vocabulary))
        if found.card.face.manual and (text := block.get("Text")):
            lacking: list[Diagnostic] = []
            with reporting(lacking):
                card_meaning(text, found.card.face, vocabulary)
            found.diagnostics += [evolve(one, severity="note") for one in lacking]

    def _keeps_its_words(self, block: Block) -> bool:
        """Whether it is a rule, or a definition of which only what it does, means or holds has changed."""
        if self.design.vocabulary is None or block.kind not in _WITH_A_BODY:
            return False
        return block.kind == "Rule" or _declared(block) in map(_declared, self.design.sources.of_kind(block.kind))

    def _procedure(self, block: Block, found: Proofread) -> None:
        vocabulary = evolve(self.design.words(), problems=found.diagnostics)
        found.diagnostics += unknown_keys(block, ())
        if block.kind == "Rule":
            meaning = texts.meaning(text := block.need("Text"), vocabulary, "rule")
            found.meaning = English(vocabulary).meaning(meaning)
            found.explain = partial(of_rule, block.name, text, meaning, _quiet(vocabulary))
        elif block.kind == "Phase":
            phase = procedures.compile_phase(block, [one.name for one, _ in self.design.phases], vocabulary)
            found.meaning = "\n".join(English(vocabulary).paragraph(phase.body))
            found.explain = partial(self._of_phase, block, phase, _quiet(vocabulary))
        elif block.kind == "Deck":
            compile_deck(block, self.design.cards, vocabulary)
        elif block.kind in ("Term", "Keyword"):
            found.explain = _define(block, vocabulary)
        for name, signature in vocabulary.verbs.items():
            if signature.block and identity(signature.block) == identity(block):
                verb = procedures.compile_verb(drafted := evolve(signature, block=block), vocabulary)
                found.meaning = "\n".join(English(vocabulary).paragraph(verb.body)) if verb.body else ""
                words = evolve(vocabulary, verbs=vocabulary.verbs | {name: drafted}, problems=[])
                found.explain = partial(of_verb, verb, words)

    def _of_phase(self, block: Block, phase: Phase, vocabulary: Vocabulary) -> Explanation:
        """Other phases may put themselves among its steps."""
        phases = [(block, phase) if other.name == phase.name else (own, other) for own, other in self.design.phases]
        steps = procedures.in_sequence(phases).get(phase.name, phase).steps
        return of_phase(block, evolve(phase, steps=steps), vocabulary)

    def _rulings(self, found: Proofread) -> None:
        for block in found.blocks:
            found.diagnostics += [*unknown_keys(block, ()), *self.referee.judge(block).failures]
        found.meaning = "The game plays just as this says."

    def _whole(self, block: Block | None, replaced: Replaced, found: Proofread) -> None:
        """A definition bears on every other. The texts of other cards do not bear on it, and are left out."""
        sources = redrafted(self.design.sources, replaced, found.blocks)
        sources.blocks = [_textless(one) if one.kind == "Card" else one for one in sources.blocks]
        design = recompiled(self.design, sources)
        found.diagnostics += [one for one in design.diagnostics if one.location.file == DRAFT]
        if block and block.kind in _EXPLAINED:
            found.explain = partial(explanation, design, f"{block.kind}: {block.name}")


def _quiet(vocabulary: Vocabulary) -> Vocabulary:
    """Explaining reads a text again, and must not report its warnings twice."""
    quiet = copy(vocabulary)
    quiet.problems = []
    return quiet


def _define(block: Block, vocabulary: Vocabulary) -> Callable[[], Explanation]:
    """Other definitions are read afresh as it needs them, so that a circle through them is found."""
    if block.kind == "Term":
        name = term_name(block)[1]
        fresh = evolve(vocabulary, terms=vocabulary.terms | {name: block}, meanings={}, sentences=OrderedDict())
        texts.term(name, fresh)
        return partial(of_term, name, block, _quiet(fresh))
    own = {name: block if old.name == block.name else old for name, old in vocabulary.keywords.items()}
    fresh = evolve(vocabulary, keywords=own, meanings={}, sentences=OrderedDict())
    texts.COMPILER.keyword(block, 1 if takes_a_number(block) else None, fresh)
    return partial(of_keyword, block, _quiet(fresh))


def _declared(block: Block) -> object:
    return block.name, [(f.key, f.value.flat) for f in block.fields if f.key.casefold() not in _NOT_DECLARING]


def _textless(card: Block) -> Block:
    return evolve(card, fields=tuple(f for f in card.fields if f.key.casefold() != "text" or f.at.file == DRAFT))
