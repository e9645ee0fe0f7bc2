"""Regular English endings. A game gives irregular ones itself."""

import re


def with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|z|ch|sh|[dg]o)$", word) else "s")


def singular(word: str) -> str | None:
    """The singular of a name that looks like a plural."""
    for candidate in (word[:-3] + "y", word[:-1], word[:-2]):
        if candidate and with_s(candidate) == word:
            return candidate
    return None


def with_ed(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ied"
    return _stem(word) + "ed"


def with_ing(word: str) -> str:
    return _stem(word) + "ing"


def _stem(word: str) -> str:
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", word):
        return word + word[-1]
    return word.removesuffix("e")
