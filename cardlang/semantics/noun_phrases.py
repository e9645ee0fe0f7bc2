"""Sorts the words of a noun phrase, and spells out the constructions that stand for longer ones."""

from cardlang.lexicon.vocabulary import Noun, Vocabulary
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Bounded,
    Listed,
    Measured,
    Of,
    Phrase,
    Value,
    Word,
    is_qualifier,
    plain,
    tokens_of,
)
from cardlang.semantics.mistakes import Mistake, senseless

_PERSONS = {
    "everyone": ("each", "player"),
    "everyone else": ("each", "other player"),
    "someone": ("a", "player"),
    "someone else": ("another", "player"),
    "anyone": ("any", "player"),
    "nobody": ("no", "player"),
    "anything": ("a", "card"),
}
_GRADED = {
    "cheapest": ("cost", "lowest"),
    "most expensive": ("cost", "highest"),
    "strongest": ("strength", "highest"),
    "weakest": ("strength", "lowest"),
}
_PARTITIVE = (("none",), ("any",), ("either",), ("both",), ("those",), ("all",))
_NUMERALS = frozenset(("NUMBER", "DICE", "THAT_MANY", "RANGE", "SLASHED"))
_NOUNS = frozenset(("NOUN", "ZONE", "PHASE", "PAIR"))
_OF_THINGS = ("type", "card", "term", "word")


def joiner_of(joiners: list[Word]) -> str:
    """Whether a list is joined by "and" or by "or". Commas alone mean "and"."""
    said = {word.meaning.removeprefix(",").removeprefix("and/").strip() for word in joiners} - {""}
    if len(said) > 1:
        raise senseless(joiners, 'One list cannot mix "and" with "or".')
    return said.pop() if said else "and"


def phrase_of(words: tuple[Word, ...], owner: Phrase | None) -> Phrase:
    marks: list[Word] = []
    nouns: list[tuple[Word, ...]] = []
    run: list[Word] = []
    joiners, number, or_more, pair = [], None, None, None
    for word in words:
        kind = word.kind
        if kind in _NOUNS and not (run and word.meaning[:2] in [one.meaning[:2] for one in run if one.key != "non"]):
            run.append(word)
        elif kind == "DETERMINER" and word.meaning not in [mark.meaning for mark in marks]:
            marks.append(word)
        elif kind in _NUMERALS and number is None:
            number = word
        elif kind == "SLASHED" and pair is None:
            pair = word
        elif kind == "NOUN_JOINER":
            joiners.append(word)
            nouns.append(tuple(run))
            run = []
        elif kind == "OR_MORE" and number is not None and or_more is None:
            or_more = word
        elif kind == "PRONOUN":
            return person(word) if word.meaning in _PERSONS else Phrase(pronoun=word)
        elif kind == "QUOTE":
            raise Mistake("unknown-word", "What stands in these quotation marks is not the name of a card", word)
        else:
            raise senseless(word)
    alternatives = (*nouns, tuple(run)) if run else ()
    said = tuple([mark for mark in marks if mark.meaning != "whole"])
    return Phrase(said, alternatives, number, (), owner, None, or_more, joiner_of(joiners) if joiners else "or", pair)


def person(word: Word) -> Phrase:
    mark, nouns = _PERSONS[word.meaning]
    return so.phrase(mark, *(so.noun(name, tokens=word.tokens) for name in nouns.split()))


def spelt_out(phrase: Phrase, vocabulary: Vocabulary) -> Value:
    if phrase.posts:
        phrase = _with_its_afterwords(phrase)
    if phrase.is_word("stats") and not phrase.words[1:] and (pair := vocabulary.paired_stats):
        nouns = tuple((so.noun(name, "measure", tokens=phrase.words[0].tokens),) for name in pair)
        phrase = phrase._replace(nouns=nouns, joiner="and")
    if (whole := phrase.whole) is not None:
        return _of(phrase, whole, vocabulary)
    if not phrase.determiners:
        return phrase
    marks = phrase.marks
    if marks == ("the",) and [word.meaning for word in phrase.words] == [Noun("word", "enemy")] and not phrase.posts:
        return phrase._replace(nouns=((so.noun("opponent", tokens=phrase.words[0].tokens),),))
    if marks[0] == "all" and len(phrase.words) > 1 and phrase.words[0].meaning[:2] == ("word", "remaining"):
        every = phrase.determiners[0]._replace(tokens=phrase.determiners[0].tokens | phrase.words[0].tokens)
        phrase = phrase._replace(
            determiners=(every, *phrase.determiners[1:]), nouns=(phrase.nouns[0][1:], *phrase.nouns[1:])
        )
    if not phrase.nouns:
        return _partitive(phrase) if marks in _PARTITIVE and not (phrase.number or phrase.owner) else phrase
    if ("top" in marks or "bottom" in marks) and phrase.words[0].meaning.kind == "zone" and phrase.words[1:]:
        pile, *rest = phrase.words  # "the top Event deck card"
        return phrase._replace(nouns=(tuple(rest),), posts=(Of(so.phrase("the", pile)), *phrase.posts))
    return _graded(phrase, vocabulary)


def _with_its_afterwords(phrase: Phrase) -> Phrase:
    for post in [post for post in phrase.posts if isinstance(post, Word)]:
        others = tuple(one for one in phrase.posts if one is not post)
        if post.meaning == "here":
            here = so.THIS_CARD._replace(determiners=(Word("DETERMINER", "this", post.tokens),))
            phrase = phrase._replace(posts=(*others, so.qualifier("NEAR", here, "on")))
        elif post.meaning == "as you like" and phrase.marks == ("as many",):
            any_number = Word("DETERMINER", "any number of", post.tokens | phrase.determiners[0].tokens)
            phrase = phrase._replace(determiners=(any_number,), posts=others)
        elif post.meaning == "remaining":
            phrase = phrase._replace(posts=others)
    return phrase


def _partitive(phrase: Phrase) -> Phrase:
    """ "Any that cost 2" is "any of them that cost 2"."""
    if phrase.marks == ("those",):
        phrase = phrase._replace(determiners=(phrase.determiners[0]._replace(meaning="all"),))
    return phrase._replace(posts=(Of(Phrase(pronoun=Word("PRONOUN", "those"), posts=phrase.posts)),))


def _graded(phrase: Phrase, vocabulary: Vocabulary) -> Phrase:
    """ "The cheapest card" and "the lowest-Price card" are "the card with the lowest Price"."""
    for word in phrase.determiners:
        nouns, (called, end) = phrase.nouns, _GRADED.get(word.meaning, ("", word.meaning))
        if word.meaning == "cheaper" and "cost" in vocabulary.stat_verbs:
            than = next((post for post in phrase.posts if is_qualifier(post, "THAN", "than")), None)
            other = getattr(than, "value", so.IT)
            less = Bounded(Word("BOUND", "less than", word.tokens | tokens_of(getattr(than, "word", ()))), other)
            posts = (*(post for post in phrase.posts if post is not than), so.qualifier("VALUED", less, "cost"))
            return phrase.without("cheaper")._replace(posts=posts)
        if called and (name := vocabulary.stat_called(called)):
            stat = so.noun(name, "measure")
        elif end in ("highest", "lowest") and nouns[0][0].meaning.kind == "measure" and nouns[0][1:]:
            stat, nouns = nouns[0][0], (nouns[0][1:], *nouns[1:])
        else:
            continue
        best = Phrase((*so.determiners("the"), word._replace(meaning=end)), ((stat,),))
        return phrase.without(word.meaning)._replace(nouns=nouns).followed_by(so.qualifier("WITH", best, "with"))
    return phrase


def _of(phrase: Phrase, whole: Value, vocabulary: Vocabulary) -> Value:
    marks, last = phrase.marks, phrase.last
    if marks == ("each",) and last is None and isinstance(whole, Bounded) and not phrase.number:
        return whole._replace(bound=whole.bound._replace(tokens=whole.bound.tokens | phrase.determiners[0].tokens))
    alike = isinstance(whole, Phrase) and (whole.marks[-1:] in (("same",), ("equal",)) or whole.is_word("name"))
    of_cards = last is not None and last.kind in _OF_THINGS and not phrase.is_word("number", "amount", "roll", "result")
    if of_cards and (alike or isinstance(whole, Measured)):  # "a card of Might 3", "of the same name"
        return spelt_out(phrase._replace(posts=(so.qualifier("WITH", whole, "with"),)), vocabulary)
    return _graded(phrase, vocabulary) if phrase.nouns and marks else phrase


def list_of(items: list[Value], joiners: list[Word]) -> Value:
    first, last = items[0], plain(items[-1])
    if len(items) == 2 and joiners[0].meaning == "or" and isinstance(first, Phrase) and first.nouns:
        one, two = first.marks in (("a",), ("an",)) and not first.number, last and last.number
        if one and last and two and two.meaning == 2 and not (last.nouns or last.determiners):  # "a card or two"
            return first._replace(
                determiners=(), number=Word("RANGE", (1, 2), two.tokens | tokens_of(first.determiners))
            )
    if isinstance(first, Phrase) and first.is_word("set") and first.whole and joiner_of(joiners) == "and":
        if not any(isinstance(item, Phrase) and item.is_word("set", "pair", "run") for item in items[1:]):
            return first._replace(posts=(Of(Listed((first.whole, *items[1:]), "and")),))  # "a set of a Cup and a Plate"
    return Listed(tuple(items), joiner_of(joiners), joiners[-1].meaning.startswith(","))
