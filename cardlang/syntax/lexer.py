"""Lists every word that can start at each point of a sentence. The parser's state chooses among them."""

import re
from collections.abc import Iterator
from functools import cache

from cardlang.lexicon.function_words import aliases
from cardlang.lexicon.phrases import BUILT_IN, CARD_NAME, GAME, Lexicon, Reading
from cardlang.syntax.edges import SECOND_SENSE_RANK, Edge
from cardlang.syntax.layout import Sentence
from cardlang.syntax.marks import OPENS_A_PHRASE, marks, might_be_marked
from cardlang.syntax.numerals import compounds, read_symbol

_NUMBER = re.compile(r"[-+]?[0-9][0-9,]{0,11}")
_DICE = re.compile(r"([0-9]{0,30})d([0-9]{1,30})")
_SET_PHRASES = {
    "THEN": {(",", "then"), ("and", "then"), (",", "and"), (",", "but")},
    "DETERMINER": {("any", "number"), ("any", "amount"), ("more", "than"), ("less", "than")},
    "ADVERB": {("each", "player"), ("each", "other")},
    "AFTERWORD": {("more", "than"), ("less", "than"), ("fewer", "than")},
    "PREPOSITION": {("for", "each"), ("for", "every")},
}
_MOST_REMEMBERED = 2_000
_BEFORE_ONE = ("this", "that", "the", "new", "each", "different", "other", "random", "only")
_GUARDED = {
    "VERB",
    "NOUN",
    "STAT",
    "_LABEL",
    "_PAID_IN",
    "_USE_ONLY",
    "OR_LESS",
    "JOINER",
    "NOUN_JOINER",
    "AUXILIARY",
    *_SET_PHRASES,
}
_RIVALS = {"PARTICIPLE": "VERB", "GERUND": "VERB"} | dict.fromkeys(
    ("STAT", "PAIR", "STATE", "ZONE", "PHASE", "DETERMINER", "SHORTHAND"), "NOUN"
)


def words_of(sentence: Sentence, lexicon: Lexicon) -> list[list[Edge]]:
    keys, known, found = [atom.key for atom in sentence.atoms], lexicon.looked_up, []
    for start, key in enumerate(keys):
        if lexicon.outer or key in '"+':
            found.append(list(_edges(sentence, start, lexicon)))
            continue
        words = (start, keys[start - 1][0] == "+", lexicon.reach(keys, start))
        if words not in known:
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            known[words] = tuple(_edges(sentence, start, lexicon))
        found.append(list(known[words]))
    return [*found, []]


def says_that_many(sentence: Sentence) -> bool:
    """In any spelling, and in the lines under it too."""
    if any(says_that_many(line) for lines in sentence.block for line in lines):
        return True
    words = " ".join([atom.key for atom in sentence.atoms])
    return any(phrase in words for phrase in _that_many())


@cache
def _that_many() -> tuple[str, ...]:
    return ("that many", *(alias.written for alias in aliases() if alias.word == "that many"))


def without_shadowed_names(edges: list[list[Edge]]) -> list[list[Edge]]:
    """Leaves out each card's name that could also be read as other words."""
    if not any(edge.bare_name for here in edges for edge in here):
        return edges
    plain = {n for at, here in enumerate(edges) for edge in here if not edge.bare_name for n in range(at, edge.end)}
    return [
        [edge for edge in here if not (edge.bare_name and plain.issuperset(range(at, edge.end)))]
        for at, here in enumerate(edges)
    ]


def lattice(sentence: Sentence, lexicon: Lexicon, words: list[list[Edge]] | None = None) -> list[list[Edge]]:
    edges = words or words_of(sentence, lexicon)
    keys = [atom.key for atom in sentence.atoms]
    for start in reversed([at for at, here in enumerate(edges) for edge in here if edge.terminal == "SYMBOL"]):
        read_symbol(sentence, edges, start)
    for start in range(len(keys)):
        edges[start] = [
            one for one in edges[start] if one.terminal not in _GUARDED or _fits(one, start, sentence, edges)
        ]
    for start, marked in enumerate(might_be_marked(sentence, keys)):
        for edge in edges[start]:
            if edge.terminal == "NUMBER":
                for first, longer in compounds(sentence, keys, edges, start, edge):
                    edges[first] = [*edges[first], longer]
            elif edge.terminal == "SHORTHAND":
                edges[start] = [one._replace(terminal="NOUN") if one is edge else one for one in edges[start]]
            elif (
                edge.terminal == "AFTERWORD"
                and str(edge.meaning).startswith("to ")
                and start
                and keys[start - 1] == "player"
            ):
                edges[start] = [*edges[start], edge._replace(terminal="SEAT")]
            elif edge.terminal == "GERUND" and start and has(edges[start - 1], "PARTICIPLE"):  # "is scattered raiding"
                edges[start] = [*edges[start], Edge("_WHILE", None, start)]
            elif edge.terminal == "LABEL" and keys[edge.end : edge.end + 1] == [":"] and start in (0, *sentence.breaks):
                edges[start] = [one for one in edges[start] if one.terminal == "LABEL" or one.end > edge.end]
        if keys[start : start + 4] == [",", "other", "than", "in"]:  # it goes with the words before it
            edges[start] = [one for one in edges[start] if one.end > start + 1]
        elif keys[start] in ("+", ","):
            edges[start] += list(_with_a_mark(keys, edges, start))
        elif keys[start] == "and" and (end := _joins_places(keys, edges, start)):
            edges[start] = [*edges[start], Edge("_OR_PLACE", None, end, 1)]
        elif keys[start] in ("in", "from") and _is_where_cards_are(keys, edges, start):
            priced = _follows_a_price(keys, start)  # which is nowhere, so the place is that of the cards before it
            edges[start] = [
                one._replace(rank=int(one.terminal == "PREPOSITION"), closes=priced and one.terminal == "LOCATION")
                if one.terminal in ("PREPOSITION", "LOCATION")
                else one
                for one in edges[start]
            ]
        if marked:
            edges[start] += list(marks(sentence, keys, edges, start))
    if sentence.block:
        edges[-1].append(Edge("BLOCK", sentence, len(edges)))
        edges.append([])
    return edges


def _is_where_cards_are(keys: list[str], edges: list[list[Edge]], start: int) -> bool:
    """In "a Beast from your hand" and "you have a Beast in play", the place goes with the noun if it can."""
    place = start + 1 + (keys[start + 1 : start + 2] in (["your"], ["the"], ["their"]))
    if not (start and has(edges[place], "ZONE")):
        return False
    if keys[start] == "from":
        return True
    for earlier in reversed(range(start)):  # any other verb might put the cards there
        if keys[earlier] in ("have", "has", "there"):
            return True
        if has(edges[earlier], "VERB"):
            return False
    return False


def _joins_places(keys: list[str], edges: list[list[Edge]], start: int) -> int | None:
    """ "All Beasts in your hand and deck" are those in either."""
    end = start + 1 + (keys[start + 1 : start + 2] in (["from"], ["in"]))
    place = end + (keys[end : end + 1] in (["your"], ["the"], ["their"]))
    every = not {"all", "each", "every"}.isdisjoint(keys[:start])
    return end if every and place < len(keys) and has(edges[place], "ZONE") else None


def _follows_a_price(keys: list[str], start: int) -> bool:
    end = start - 2 * (keys[start - 2 : start] in (["or", "more"], ["or", "less"]))
    return end > 2 and keys[end - 1].isdigit() and not keys[end - 2].isalnum() and keys[end - 2] not in ",:;/-"


def _with_a_mark(keys: list[str], edges: list[list[Edge]], start: int) -> Iterator[Edge]:
    """ "+Might equal to ...", "put it into play, tired", and a comma before a quoted text."""
    for edge in edges[start + 1]:
        if keys[start] == "+" and edge.terminal in ("NOUN", "SHORTHAND") and keys[edge.end : edge.end + 1] == ["equal"]:
            yield edge._replace(terminal="NOUN")
        elif (keys[start] == "," and edge.terminal == "STATE" and edge.end == len(keys)) or (
            keys[start] == "," and edge.terminal == "QUOTE"
        ):
            yield edge


def has(edges: list[Edge], terminal: str) -> bool:
    for edge in edges:  # noqa: SIM110
        if edge.terminal == terminal:
            return True
    return False


def _fits(edge: Edge, start: int, sentence: Sentence, edges: list[list[Edge]]) -> bool:
    """Whether a word that can stand only beside certain others does so."""
    if edge.terminal == "VERB":  # not in "+1 Buy" or "costing 3"
        bonus = start > 0 and sentence.atoms[start - 1].key[0] == "+" and has(edges[start], "STAT")
        return not (bonus or (edge.meaning.tenses == {"ing"} and has(edges[start], "VALUED")))
    if edge.terminal == "DETERMINER" and edge.meaning == "this" and start == 0:  # "This Turn, ..."
        after = (one.end for one in edges[1] if one.terminal == "PHASE")
        return not any(atom.key == "," for end in after for atom in sentence.atoms[end : end + 1])
    if edge.terminal == "_PAID_IN":
        return start > 0 and has(edges[start - 1], "STAT")
    if edge.meaning == ("word", "one", False):  # by itself, it is a number
        return start > 0 and sentence.atoms[start - 1].key in _BEFORE_ONE
    if edge.terminal in ("NOUN", "STAT"):
        return len(edges[start]) < 3 or not _is_the_other_homonym(edge, start, sentence, edges)
    if edge.meaning == "any number of" and sentence.atoms[edge.end - 1].key != "of":
        goes_on = edge.end < len(sentence.atoms) and sentence.atoms[edge.end].key == "of"
        if goes_on and not _opens_a_phrase(edges[edge.end + 1]):
            return False
    if (edge.terminal, edge.meaning) == ("AFTERWORD", "remaining"):  # "no cards left"
        counted = any(atom.key in ("no", "any", "one") or atom.key.isdigit() for atom in sentence.atoms[:start])
        return counted and sentence.passage.text[sentence.atoms[start].start].islower()
    if edge.terminal == "_LABEL":  # after a comma comes a price
        return edge.meaning != "," or any(atom.key == ":" for atom in sentence.atoms[start:])
    if edge.terminal == "_USE_ONLY":
        return has(edges[edge.end], "TIMES") or has(edges[edge.end], "NUMBER")
    if edge.terminal == "JOINER":  # between bare nouns, "and" and "or" join the nouns and not whole phrases
        after_a_pair = start > 2 and sentence.atoms[start - 2].key == "/"  # "+1/+1 and Flying"
        before_a_quote = [atom.key for atom in sentence.atoms[edge.end : edge.end + 2]] == [",", '"']
        if not (_opens_a_phrase(edges[edge.end]) or after_a_pair or before_a_quote):
            return False
    return not _is_a_fragment(edge, start, sentence)


def _is_the_other_homonym(edge: Edge, start: int, sentence: Sentence, edges: list[list[Edge]]) -> bool:
    """A word that is both a type and a counter is the type before "card", and the counter in a bonus such as "+1"."""
    kinds = {one.meaning.kind for one in edges[start] if one.terminal == "NOUN" and one.end == edge.end}
    if not ("type" in kinds and "measure" in kinds):
        return False
    atoms, after = sentence.atoms, edge.end
    while after + 1 < len(atoms) and atoms[after].key == "or" and has(edges[after + 1], "NOUN"):
        after += 2
    if after < len(atoms) and atoms[after].key in ("card", "cards"):
        return bool(edge.meaning.kind == "measure")
    return (
        edge.meaning.kind == "type" and start > 0 and atoms[start - 1].key[0] in "+-" and len(atoms[start - 1].key) > 1
    )


def _is_a_fragment(edge: Edge, start: int, sentence: Sentence) -> bool:
    """Whether it is only the first part of a set phrase, such as the "or" of "3 or more"."""
    atoms = sentence.atoms
    after_a_number = start > 0 and atoms[start - 1].key[-1].isdigit()
    if edge.terminal == "OR_LESS":  # straight after a plain number, it is OR_MORE
        return after_a_number and (start < 2 or atoms[start - 2].key.isalpha())
    if edge.end >= len(atoms) or edge.bare_name:
        return False
    words = (atoms[edge.end - 1].key, atoms[edge.end].key)
    if edge.terminal in ("JOINER", "NOUN_JOINER"):
        return after_a_number and words[0] == "or" and words[1] in ("more", "less", "fewer")
    if edge.terminal == "AUXILIARY" and start > 0:
        return (atoms[start - 1].key, words[0]) == ("for", "each")
    return words in _SET_PHRASES.get(edge.terminal, ())


def _opens_a_phrase(edges: list[Edge]) -> bool:
    """Whether a determiner or a number stands here, and not as the first word of a name."""
    longest = max((edge.end for edge in edges if edge.terminal == "NOUN"), default=0)
    opening = (edge for edge in edges if edge.terminal in OPENS_A_PHRASE or edge.terminal in ("SYMBOL", "WHOEVER"))
    numbered = has(edges, "KEYWORD") and has(edges, "STAT")  # "Flying and Armor 2"
    return numbered or any(edge.end >= longest for edge in opening)


def _edges(sentence: Sentence, start: int, lexicon: Lexicon) -> Iterator[Edge]:
    atoms = sentence.atoms
    key = atoms[start].key
    if key == '"':
        yield from _quoted(sentence, start, lexicon)
    elif _NUMBER.fullmatch(key):
        yield Edge("NUMBER", int(key.replace(",", "")), start + 1)
    elif dice := _DICE.fullmatch(key):
        yield Edge("DICE", (int(dice[1] or 1), int(dice[2])), start + 1)
    elif key == "+" and start and atoms[start - 1].end == atoms[start].start:
        yield Edge("OR_MORE", "or more", start + 1)
    by_end: dict[int, list[Reading]] = {}
    for end, readings in lexicon.matches(atoms, start):
        by_end[end] = by_end.get(end, []) + readings
    after_a_plus = start > 0 and atoms[start - 1].key[0] == "+"
    names = (end for end, found in by_end.items() if any(one[::2] == ("NOUN", GAME) for one in found))
    longest = max(names, default=0) if len(by_end) > 1 else 0  # a name of the game's is read whole, where it can be
    for end, found in by_end.items():
        readings = [reading for reading in found if reading.terminal != "SHORTHAND" or after_a_plus]
        mixed = any(reading.origin != BUILT_IN for reading in readings)
        for reading in readings:
            outranked = mixed and any(_outranks(other, reading) for other in readings)
            in_a_name = end < longest and reading.terminal in ("NOUN", "STAT", "SHORTHAND")
            rank = SECOND_SENSE_RANK if outranked else int(in_a_name or reading.terminal in ("_HEADS", "_AND_LABEL"))
            yield Edge(reading.terminal, reading.meaning, end, rank, reading.origin == CARD_NAME)


def _outranks(one: Reading, other: Reading) -> bool:
    """Any word outranks a card's name. Otherwise only a closer word of the same family does."""
    return one.origin < other.origin and (
        other.origin == CARD_NAME
        or _RIVALS.get(one.terminal, one.terminal) == _RIVALS.get(other.terminal, other.terminal)
    )


def _quoted(sentence: Sentence, start: int, lexicon: Lexicon) -> Iterator[Edge]:
    """Quotation marks force a card's name. What is no name is a text of its own."""
    atoms = sentence.atoms
    marks = [index for index, atom in enumerate(atoms) if atom.key == '"']
    close = dict(zip(marks[::2], marks[1::2], strict=False)).get(start)
    if close is None or close == start + 1:
        return
    readings = (reading for end, found in lexicon.matches(atoms, start + 1) if end == close for reading in found)
    names = [Edge(reading.terminal, reading.meaning, close + 1) for reading in readings if reading.origin == CARD_NAME]
    yield from names or [Edge("QUOTE", sentence.passage.part(atoms[start].end, atoms[close].start), close + 1)]
