"""Where a game's verb takes cards from and sends them to, as far as its definition shows."""

from collections.abc import Iterator

from cardlang.lexicon.atoms import atoms
from cardlang.lexicon.vocabulary import Form, Noun, Vocabulary
from cardlang.resolve.context import Context
from cardlang.resolve.defaults import zones_in
from cardlang_engine.effects.instructions import Act, Change, SetState
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import IN_PLAY, OUT_OF_GAME, Zone


def zones_of(verb: str, scope: Context) -> tuple[Zone, ...]:
    """Those that a verb's definition names."""
    return scope.vocabulary.meaning("zones of", verb, lambda: tuple(_named_by(verb, scope.vocabulary, True)))


def _named_by(verb: str, vocabulary: Vocabulary, through_others: bool) -> Iterator[Zone]:
    block = getattr(vocabulary.verbs.get(verb), "block", None)
    words = atoms(block.text("Does")) if block else []
    for _, readings in (found for at in range(len(words)) for found in vocabulary.lexicon.matches(words, at)):
        for terminal, meaning, _ in readings:
            if terminal == "ZONE" and isinstance(meaning, Noun):
                yield vocabulary.zones[meaning.name]
            elif terminal == "PLACE" and meaning in vocabulary.zones:
                yield vocabulary.zones[str(meaning)]
            elif terminal == "VERB" and isinstance(meaning, Form) and through_others:
                yield from _named_by(meaning.verb, vocabulary, False)


def open_pile_of(verb: str, scope: Context) -> Zone | None:
    """The one face-up pile off the table that the verb sends cards to, if there is one."""
    zones = set(zones_of(verb, scope))
    piles = [zone for zone in zones if zone.seen_by == "everyone" and not zone.table]
    return piles[0] if len(piles) == len(zones) == 1 else None


def brings_into_play(verb: str, scope: Context) -> bool:
    usual = scope.usually(verb)
    from_elsewhere = usual is not None and IN_PLAY not in (zones_in(usual.tests) or {IN_PLAY})
    return from_elsewhere and any(zone.name == IN_PLAY for zone in zones_of(verb, scope))


def makes_cards(verb: str | None, scope: Context) -> bool:
    """Whether it usually takes them from out of the game."""
    usual = scope.usually(verb) if verb in scope.vocabulary.verbs else None
    return usual is not None and zones_in(usual.tests) == {OUT_OF_GAME}


def gets_rid(verb: str | None, scope: Context) -> bool:
    """Whether the verb is usually done to a card that is in a hand or in play."""
    if verb not in scope.vocabulary.verbs or not scope.vocabulary.verbs[verb].block:
        return False
    usual = scope.usually(verb)
    return usual is None or not zones_in(usual.tests).isdisjoint(("hand", IN_PLAY))


def might_change(name: str, effect: object, scope: Context) -> bool:
    """Whether some instructions change a counter or a state, or use a verb that speaks of it or of its opposite."""
    state = scope.vocabulary.states.get(name)
    words = [name, *filter(None, [state.text("Opposite")] if state else [])]
    blocks = (scope.vocabulary.verbs[act.verb].block for act in find(effect, Act))
    changed = [*(change.counter for change in find(effect, Change)), *(one.state for one in find(effect, SetState))]
    return name in changed or any(word in block.text("Does") for block in blocks if block for word in words)


def paid_by(verb: str, scope: Context) -> tuple[str, str] | None:
    """The verb that pays for this one, which may be itself, and the stat that it pays."""
    vocabulary = scope.vocabulary
    prices = {name for name, block in vocabulary.stats.items() if block.get("Paid in")}

    def named_in(name: str, kind: type) -> set[str]:
        block = vocabulary.verbs[name].block
        words = atoms(block.text("Does")) if block else []
        found = (
            one.meaning for at in range(len(words)) for _, some in vocabulary.lexicon.matches(words, at) for one in some
        )
        return {
            one.name if isinstance(one, Noun) else one.verb
            for one in found
            if isinstance(one, Noun | Form) and isinstance(one, kind)
        }

    paying = {name: stats.pop() for name in vocabulary.verbs if len(stats := named_in(name, Noun) & prices) == 1}
    paying = {name: stat for name, stat in paying.items() if "pay" in named_in(name, Form)}
    found = [verb] if verb in paying else [name for name in paying if verb in named_in(name, Form)]
    return (found[0], paying[found[0]]) if len(found) == 1 else None
