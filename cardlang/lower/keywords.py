"""Lowers a game's own abbreviations: keywords ("Ambush 2") and shorthands ("+2 Cards")."""

from cardlang.lexicon.abbreviations import takes_a_number
from cardlang.lower.scope import Scope
from cardlang.resolve.pronouns import are_players
from cardlang.semantics.forms import Printed, Word
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang.sources.blocks import Block
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, CountsAs

ITSELF = e.Role(e.Among(e.THIS))


def number_for(block: Block, number: int | None, form: object) -> int | None:
    if (number is not None) != takes_a_number(block):
        message = f'"{block.name.removesuffix(" N")}" {"needs a" if number is None else "takes no"} number'
        raise Mistake("missing-words" if number is None else "stray-words", message, form)
    return number


def printed(form: Printed, known: dict[str, Block], scope: Scope) -> tuple[Block, int | None]:
    block = known[scope.use(form.word)]
    return block, number_for(block, scope.use(form.number) if form.number else None, form)


def keyword(form: Printed, scope: Scope) -> list[Ability | i.Instruction]:
    if scope.granting or (scope.topic is not None and scope.topic.known != e.THIS):
        raise senseless(form)  # in "it gains Flying and Swift", both are gained
    found = scope.borrow(scope.compiler.keyword(*printed(form, scope.vocabulary.keywords, scope), scope.vocabulary))
    badge = [CountsAs(ITSELF, name) for name in (form.word.meaning, *found.keywords)]
    if found.instructions != i.NOTHING and not scope.standing:
        badge = []
    return [*found.abilities, *i.steps_of(found.instructions), *badge]


def of_a_label(name: str, form: Printed, scope: Scope) -> list[Ability]:
    """A label that is a keyword too gives its card that keyword, and all that the keyword says."""
    if (block := scope.vocabulary.keywords.get(name)) is None:
        return []
    number = form.number.meaning if form.number and takes_a_number(block) else None
    found = scope.borrow(scope.compiler.keyword(block, number, scope.vocabulary))
    if found.instructions != i.NOTHING:
        raise senseless(form, f'The keyword "{name}" is also a label, so its "Means" can only be standing text.')
    return [*found.abilities, *(CountsAs(ITSELF, one) for one in (name, *found.keywords))]


def shorthand(word: Word, number: e.Amount, holder: e.Things, scope: Scope) -> i.Instruction:
    if not isinstance(number, int) or number <= 0:
        raise senseless(word, "A shorthand can only add.")
    if holder != scope.you and not are_players(holder, scope):
        raise senseless(word)
    found = scope.compiler.keyword(scope.vocabulary.shorthands[word.meaning.name], number, scope.vocabulary)
    return scope.borrow(found.instructions, {e.YOU: holder})
