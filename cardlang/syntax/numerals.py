"""The words that are made of numbers: "$3", "3 times", "1-3", "+1/+2", "two six-sided dice"."""

from collections.abc import Iterator

from cardlang.lexicon.vocabulary import Noun
from cardlang.syntax.edges import Edge
from cardlang.syntax.layout import Sentence


def read_symbol(sentence: Sentence, edges: list[list[Edge]], start: int) -> None:
    """A symbol before a number, as in "$3" or "+$3", is read as the number and then the symbol's noun."""
    for symbol in [edge for edge in edges[start] if edge.terminal == "SYMBOL"]:
        for number in [edge for edge in edges[symbol.end] if edge.terminal == "NUMBER"]:
            edges[start] = [edge for edge in edges[start] if edge.end != symbol.end]
            edges[symbol.end] = [Edge("NOUN", symbol.meaning, number.end)]
            edges[start].append(Edge("NUMBER", number.meaning, symbol.end))
            if start and (sign := {"+": 1, "-": -1}.get(sentence.atoms[start - 1].key)):
                edges[start - 1].append(Edge("NUMBER", sign * number.meaning, symbol.end))


def compounds(
    sentence: Sentence, keys: list[str], edges: list[list[Edge]], start: int, number: Edge
) -> Iterator[tuple[int, Edge]]:
    """Each longer word that has this number in it, with the atom at which it starts."""
    after, atoms = number.end, sentence.atoms
    if after >= len(keys):
        return
    if keys[after] in ("times", "time"):
        yield start, Edge("TIMES", number.meaning, after + 1)
    if keys[after] == "sided" and keys[after + 1 : after + 2] in (["die"], ["dice"]) and start:
        counts = [edge.meaning for edge in edges[start - 1] if edge.terminal == "NUMBER"]
        for count in counts or [1] * (keys[start - 1] in ("a", "an")):
            yield start - 1, Edge("DICE", (count, number.meaning), after + 2)
    if keys[after : after + 3] == ["%", "chance", "to"]:
        had = next((n for n in (3, 1) if keys[max(start - n, 0) : start] == ["you", "have", "a"][-n:]), 0)
        yield start - had, Edge("CHANCE", number.meaning, after + 3)
    dashed = sentence.passage.text[atoms[start].end : atoms[after].start] in ("-", "–")
    for stat in edges[after] if dashed and start else ():  # "a 2-Cost card"
        if stat.terminal == "STAT" and stat.meaning.kind == "measure":
            yield start, Edge("NOUN", Noun("rating", f"{number.meaning} {stat.meaning.name}"), stat.end)
    link = after + (not keys[start][-1].isalnum())  # past the digits of "$3"
    word, before = "to" if dashed else keys[link] if link < len(keys) else "", keys[start - 1] if start else ""
    if word not in ("to", "/", "or", "and"):
        return
    for second in [edge for edge in edges[link + (not dashed)] if edge.terminal == "NUMBER"]:
        both = (number.meaning, second.meaning)
        if word in ("to", "/"):
            yield start, Edge("SLASHED" if word == "/" else "RANGE", both, second.end)
        if (before, word) in (("from", "to"), ("between", "and")):
            yield start - 1, Edge("RANGE", both, second.end)
        if word == "or" and both[1] == both[0] + 1 and keys[start][0] not in "+-":
            yield start, Edge("RANGE", both, second.end, rank=1)
