"""A score for a set or a majority of a card's own copies, which each of those copies then scores again."""

from collections.abc import Iterator

from cardlang.review.catalogue import Catalogue
from cardlang.review.checks.findings import Finding
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Trigger
from cardlang_engine.effects.instructions import Moment
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import GAME_END


def check(catalogue: Catalogue) -> Iterator[Finding]:
    for card, copies in catalogue.survey.design.own_cards():
        texts = [one for one in card.face.meaning.abilities if isinstance(one, Trigger)]
        scoring = tuple(one for one in texts if one.event == Moment(GAME_END, True))
        groups = (*find(scoring, e.Sets), *find(scoring, e.Extreme))
        if copies > 1 and card.face.stacks and e.Named(card.name) in find(groups, e.Named):
            hint = 'To score it once for each player, give one of its types the line "Stacks: no".'
            yield Finding(
                "scored-by-each-copy", f'Every copy of "{card.name}" scores them all', hint, card.block, "Text"
            )
