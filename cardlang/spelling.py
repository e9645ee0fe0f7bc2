"""Finds what a misspelt word was meant to be."""

from collections.abc import Iterable


def closest(word: str, known: Iterable[str], limit: int = 3) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < 6 else 2 if len(word) < 12 else 3
    found = process.extract(
        word, list(known), scorer=OSA.distance, processor=str.casefold, score_cutoff=slips, limit=limit
    )
    return [match for match, _, _ in found]


def did_you_mean(word: str, known: Iterable[str], otherwise: str | None = None) -> str | None:
    found = closest(word, known, 1)
    return f'Did you mean "{found[0]}"?' if found else otherwise
