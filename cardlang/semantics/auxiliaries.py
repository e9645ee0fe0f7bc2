"""Works out a clause's mood, voice and tense from the small words before its verb."""

import re
from functools import cache

from cardlang.semantics.forms import Argument, Clause, Value, Word
from cardlang.semantics.mistakes import senseless

_PLAIN = {
    "cannot": "can not",
    "never": "not",
    "may first": "may",
    **dict.fromkeys(("is", "are", "was", "were", "been", "'s", "'re"), "be"),
    **dict.fromkeys(("has", "had", "'ve"), "have"),
    **dict.fromkeys(("does", "did"), "do"),
}
_ADVERBS = (
    "also",
    "each",
    "either",
    "permanently",
    "randomly",
    "makes you",
    "then",
    "already",
    "fully",
    "immediately",
    "still",
    "always",
)
_ORDER = re.compile(
    r"(only )?((?P<modal>may|can|must|would|do) )?(not )?"
    r"(only |instead )?(secretly )?(have )?(not )?(be )?(not )?(only )?"
)


def _words(said: str) -> list[str]:
    return _PLAIN[said].split() if said in _PLAIN else [said]


@cache
def _mood(said: tuple[str, ...]) -> tuple[tuple[str, ...], str | None, str | None] | None:
    """The helpers, the modal among them, and the tense that they need of the verb. None if they are out of order."""
    helpers = tuple(one for word in said if word not in _ADVERBS for one in _words(word))
    found = _ORDER.fullmatch("".join(f"{helper} " for helper in helpers))
    if not found or helpers.count("not") > 1 or len(set(said)) < len(said):
        return None
    return helpers, found["modal"], "past" if {"be", "have"} & set(helpers) else "base" if found["modal"] else None


def clause_of(
    subject: Value | None,
    said: tuple[Word, ...],
    verbs: tuple[Word, ...],
    direct: Value | None,
    arguments: tuple[Argument, ...],
) -> Clause:
    """`verbs` has the words that join them too."""
    joiners, verbs = [word.meaning for word in verbs[1::2]], verbs[::2]
    if joiners[-1:] == [","] or len({word.meaning.verb for word in verbs}) < len(verbs):
        raise senseless(verbs)
    if not said:
        return Clause(subject, verbs, direct, arguments, both="and/or" in joiners)
    meanings = tuple([word.meaning for word in said])
    mood = _mood(meanings)
    going_on = mood and mood[0][:1] == ("be",) and [word.meaning.tenses for word in verbs] == [{"ing"}]
    if mood is None or (mood[2] and any(mood[2] not in word.meaning.tenses for word in verbs) and not going_on):
        raise senseless((said, verbs))
    if not (verbs or mood[0]) or (subject is None and meanings[0] == "then"):
        raise senseless((said, verbs))
    plain = tuple(word._replace(meaning=one) for word in said for one in _words(word.meaning))
    past = not {"was", "were", "did", "had"}.isdisjoint(meanings)
    return Clause(subject, verbs, direct, arguments, plain, mood[0], mood[1], past, "and/or" in joiners)
