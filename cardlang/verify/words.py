"""The one pass that proves that no word of a sentence was dropped.

A word is accounted for if it only joins others, is a filler, or was used in making the effect. One that names a type,
a card, a state or a zone must also show in that effect.
"""

from collections.abc import Sequence

from cardlang.resolve.context import Context
from cardlang.semantics.forms import Tokens, Word
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects.trees import names_in

# These add nothing to what a sentence does. The manual lists them.
FILLERS = frozenset(
    (
        "again",
        "already",
        "also",
        "as well",
        "afterwards",
        "either",
        "fully",
        "immediately",
        "still",
        "always",
        "remaining",
        "then",
        "whole",
    )
)
# These choose the form that holds the words beside them, so they reach the effect if those words do.
_JOINING = frozenset(
    """THEN OR_STEP OR_VERB JOINER NOUN_JOINER SO_AS LINKER CONNECTIVE PREPOSITION SECOND LOCATION TIME WITHIN EDGE
    FOR_EACH INSTEAD_OF ONLY BREAK""".split()  # noqa: SIM905
)
# And these give a clause its voice and tense.
_OF_TENSE = frozenset("be is are was were been 's 're has have had 've do does did".split())  # noqa: SIM905


def owed(words: Sequence[Word]) -> Tokens:
    """The tokens that something must use."""
    tokens = 0
    for kind, meaning, own, _ in words:
        idle = kind in ("AUXILIARY", "ADVERB", "AFTERWORD", "DETERMINER") and (
            meaning in FILLERS or meaning in _OF_TENSE
        )
        if not (kind in _JOINING or (idle and (kind, meaning) != ("DETERMINER", "either"))):
            tokens |= own
    return tokens


def require_accounted(tokens: Tokens, effect: object, scope: Context) -> None:
    if unused := tokens & ~scope.used:
        first = unused & -unused
        raise senseless(Word("", None, unused & ~(unused + first)))  # the first run of them
    if scope.names:
        shown = names_in(effect)
        for word, name in scope.names:
            if name not in shown:
                raise senseless(word)
