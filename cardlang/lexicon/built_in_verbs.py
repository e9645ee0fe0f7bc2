"""Declares the verbs that every game has, and those that come with its counters, scales and stats."""

from itertools import permutations

from attrs import evolve

from cardlang.lexicon.inflection import with_ing
from cardlang.lexicon.phrases import BUILT_IN, GAME, Reading
from cardlang.lexicon.vocabulary import Signature, Vocabulary
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.rulebook import EACH_PLAYER, NAME, ROLLED, SWAP, TARGET, TURN_NUMBER, Kind, Parameter, counter_verb

INVOKE = "invoke"  # marks each use of an ability that can be used only so often
BACK = ("back", "back in", "on top", "back on top", "on the bottom")  # of the pile that some cards were found in
SEATS = {"left": "left", "to the left": "left", "right": "right", "to the right": "right", "across": "opposite"}
WORTH, PLAY, REPEAT = "worth", "play", "repeat"
_FIRST = e.Ref(e.THIS.number + 1, "the number")

# Primitives that are events like any game's verb: their parameters, each with its preposition.
_EVENTS: dict[str, tuple[tuple[Kind, str | None], ...]] = {
    "move": (("card", None), ("place", "to")),
    "shuffle": (("place", None),),
    "reveal": (("card", None),),
    "look at": (("card", None),),
    "attach": (("card", None), ("card", "to")),
    "detach": (("card", None),),
    "choose": (("card", None),),
    "choose player": (("player", None),),
    "resolve": (("card", None),),
    "affect": (("player", None),),
    NAME: (("card", None),),
    INVOKE: (("card", None),),
    SWAP: (("card", None), ("card", "with")),
    "put left of": (("card", None), ("card", "to the left of")),
    "put right of": (("card", None), ("card", "to the right of")),
    "choose number": (("number", None),),
    TARGET: (("card", None),),
    ROLLED: (("number", None),),
}
# The words for those whose names no text uses.
_WORDS = {"put left of": "put", "put right of": "put", "choose number": "choose", TARGET: "target", ROLLED: "roll"}
_OTHERS = (
    "turn, become, get, gain, lose, pay, add, subtract, increase, decrease, set, roll, take, re-roll, pass, win, "
    "go first, go next, begin, end, skip, search, prevent, give, flip a coin, steal, note, point out"
)
# These have no instruction of their own. A standing sentence, a condition, a loop or a ruling gives them meaning.
CONTEXTUAL = (
    *("count as", "take turns", "repeat", "decline", "show", "match", "succeed", "fail", "stall"),
    *("control", "own", "contain", "leave", "enter", "share", WORTH),
)
# Each of these is a short way to say something with other verbs, which the logical form spells out.
_SHORT = ("keep", "topdeck", "change", "double", "equal", "hold", "survive")
SYNONYMS = {
    **dict.fromkeys(("put", "place"), "move"),
    **dict.fromkeys(("reduce", "lower"), "decrease"),
    **dict.fromkeys(("pick", "select"), "choose"),
    **dict.fromkeys(("look through", "look in"), "look at"),
    **dict.fromkeys(("remove", "clear"), "subtract"),
    "toss a coin": "flip a coin",
    "raise": "increase",
    "reroll": "re-roll",
    "make": "take",
    "spend": "pay",
    "score": "gain",
    "grant": "give",
    "ignore": "prevent",
    "exchange": SWAP,
    "record": "note",
    "start": "begin",
    "do this": REPEAT,
}


def declare(vocabulary: Vocabulary) -> None:
    """Adds each that the game has not defined for itself."""
    verbs = vocabulary.verbs
    for name in (*_EVENTS, *_OTHERS.split(", "), *CONTEXTUAL, *_SHORT):
        if name not in verbs:
            parameters = (Parameter(e.Ref(n), *rest) for n, rest in enumerate(_EVENTS.get(name, ()), _FIRST.number))
            word = _WORDS.get(name, name.removesuffix(" player"))
            past = {"leave": "left"}.get(name, "")
            verbs[name] = Signature(name, tuple(evolve(one, or_player=name == TARGET) for one in parameters), word=word)
            if name not in ("choose player", INVOKE, *_WORDS) or name == TARGET:
                vocabulary.add_verb(word, name, BUILT_IN, pasts=(past,) if past else ())
    for word, name in SYNONYMS.items():
        vocabulary.add_verb(word, name, BUILT_IN)
    if "push" not in verbs and any(zone.columns for zone in vocabulary.zones.values()):
        vocabulary.add_verb("push", "move", BUILT_IN)
    for word in ("lead first", "lead next") if vocabulary.trick else ():
        vocabulary.add_verb(word, "go next", BUILT_IN, pasts=(word.replace("lead", "led"),))
    _declare_for_hands(vocabulary)
    for phrase in (*BACK, *SEATS):
        vocabulary.lexicon.add(phrase, Reading("PLACE", phrase, BUILT_IN))
    vocabulary.lexicon.add(WORTH, Reading("VALUED", WORTH, BUILT_IN))
    for counter in vocabulary.counters.values():
        for word, sign in (("gain", 1), ("lose", -1)) if counter.name != TURN_NUMBER else ():
            holder = None if counter.of == "game" else e.YOU
            body = i.Change(counter.name, holder, "add", calculate("times", _FIRST, sign))
            name, amount = counter_verb(counter.name, sign > 0), Parameter(_FIRST, "number", unit=counter.name)
            verbs.setdefault(name, Signature(name, (amount,), word=word, body=body))
    has_piles = any(counter.of == "pile" for counter in vocabulary.counters.values())
    for zone in (zone for zone in vocabulary.zones.values() if has_piles and zone.holder is None):
        if not vocabulary.lexicon.readings(f"{zone.name} pile"):
            vocabulary.add_noun(f"{zone.name} pile", "zone", zone.name, BUILT_IN)
    for scale, levels in vocabulary.scales.items():
        level = Parameter(_FIRST, "number", levels=levels)
        verbs.setdefault(f"choose {scale}", Signature(f"choose {scale}", (level,), word="choose", body=i.NOTHING))
    for stat, block in vocabulary.stats.items():
        if (word := block.text("Verb") or "cost" * (stat.casefold() == "cost")) and word not in verbs:
            verbs[word], vocabulary.stat_verbs[word] = Signature(word), stat
            vocabulary.add_verb(word, word, GAME)
            vocabulary.lexicon.add(with_ing(word), Reading("VALUED", word))
            for each in ("each", ", each"):
                vocabulary.lexicon.add(f"{each} {with_ing(word)}", Reading("VALUED", word))


def _declare_for_hands(vocabulary: Vocabulary) -> None:
    if getattr(vocabulary.zones.get("hand"), "holder", None) != EACH_PLAYER:
        return
    if "deal" not in vocabulary.verbs and "deck" in vocabulary.zones and not vocabulary.zones["deck"].holder:
        vocabulary.verbs["deal out"] = Signature("deal out", word="deal")
        vocabulary.add_verb("deal", "deal out", BUILT_IN)
    other = e.Ref(_FIRST.number, "the player")
    pairs = [(one, e.Select(e.all_of([e.Within("hand"), e.HeldBy(two)]))) for one, two in permutations((e.YOU, other))]
    bodies = {
        "swap hands with": i.Together(
            i.sequence(i.Act("move", e.YOU, (cards, e.Place("hand", one))) for one, cards in pairs)
        ),
        "compare hands with": i.sequence(i.Act("look at", one, (cards,)) for one, cards in pairs),
    }
    for name, body in bodies.items():
        if name not in vocabulary.verbs:
            vocabulary.verbs[name] = Signature(name, (Parameter(other, "player"),), body=body)
            vocabulary.add_verb(name, name, BUILT_IN)
