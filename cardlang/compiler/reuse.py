"""Spares compiling a card again when neither it nor any word of the game has changed."""

from collections.abc import Callable, Container, Sequence

from cardlang.compiler.cards import Card
from cardlang.compiler.vocabulary import Vocabulary
from cardlang.sources.blocks import Block
from cardlang.sources.games import Sources


def _wording(block: Block, left_out: Container[str] = ()) -> tuple[object, ...]:
    values = ((field.key.casefold(), field.value) for field in block.fields if field.value.text)
    lines = ((key, one.text, one.marked, one.inline and "\n" in one.text) for key, one in values if key not in left_out)
    return block.kind, block.name, *lines


def words_of(sources: Sources, vocabulary: Vocabulary) -> object:
    """All that a vocabulary is made from, which is everything but the text and the numbers on the cards."""
    own = {"text", "flavour", *map(str.casefold, vocabulary.stats)}
    blocks = (*sources.bases, *filter(None, [sources.header]), *sorted(sources.blocks, key=lambda block: block.kind))
    kept = (block for block in blocks if block.kind not in ("Ruling", "Question"))
    return vocabulary.players, [_wording(block, own if block.kind == "Card" else ()) for block in kept]


def reuser(known: Sequence[Card]) -> Callable[[Block], Card | None]:
    """Gives a block's card, if it reads just as one of these does."""
    earlier = {_wording(card.block): card for card in known}

    def reused(block: Block) -> Card | None:
        card = earlier.get(_wording(block)) if earlier else None
        return card and Card(block, card.face, card.copies)

    return reused
