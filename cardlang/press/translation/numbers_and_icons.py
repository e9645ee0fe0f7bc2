"""Compares the numbers and the icons of a text with those of its translation."""

import re
import unicodedata
from collections import Counter

# From one to ten. Where a number has several forms, a stroke is between them.
_NUMBER_WORDS = {
    "en": "one/a/an/once two/twice three/thrice four five six seven eight nine ten",
    "de": "ein/eine/einen/einem/einer/eines/einmal zwei/zweimal drei/dreimal vier fünf sechs sieben acht neun zehn",
    "fr": "un/une deux trois quatre cinq six sept huit neuf dix",
    "es": "un/una/uno dos tres cuatro cinco seis siete ocho nueve diez",
    "it": "un/una/uno due tre quattro cinque sei sette otto nove dieci",
    "pt": "um/uma dois/duas três quatro cinco seis sete oito nove dez",
    "nl": "een/één twee drie vier vijf zes zeven acht negen tien",
    "pl": "jeden/jedna/jedną/jedno dwa/dwie/dwóch trzy/trzech cztery pięć sześć siedem osiem dziewięć dziesięć",
    "ru": "один/одна/одну/одно два/две/двух три/трёх четыре пять шесть семь восемь девять десять",
    "zh": "一 二/两/兩 三 四 五 六 七 八 九 十",
    "ja": "一 二 三 四 五 六 七 八 九 十",
}
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_NUMERAL = re.compile(r"((?<![^\W\u3040-\ud7af])[-−–+])?(\d{1,3}(?:[,.\u202f]\d{3})+(?!\d)|\d{1,30})")
_ICON = re.compile(r"(?<!\\)\{[^{}\n]+\}")


def numbers_differ(english: str, translated: str, language: str) -> bool:
    """A number may be in digits on one side and a word on the other, where the language's words are known."""
    ours, theirs = _numerals(english), _numerals(translated)
    our_words, their_words = _spelt_out(english, "en"), _spelt_out(translated, language)
    sizes = [Counter(size for _, size in side) for side in (ours, theirs)]
    if sizes[0] - sizes[1] - their_words or sizes[1] - sizes[0] - our_words:
        return True
    if Counter(size for is_minus, size in ours if is_minus) != Counter(size for is_minus, size in theirs if is_minus):
        return True
    # A word for one is also an article, and another may be put as "both": only one word for another is a mistake.
    lost, gained = sizes[0] + our_words - sizes[1] - their_words, sizes[1] + their_words - sizes[0] - our_words
    return max(lost, default=0) > 1 and max(gained, default=0) > 1


def icons_in(text: str) -> Counter[str]:
    """Those in braces, and symbols and emoji."""
    symbols = [one for one in unicodedata.normalize("NFC", text) if unicodedata.category(one) in ("So", "Sc")]
    return Counter([*map(str.casefold, _ICON.findall(text)), *symbols])


def _numerals(text: str) -> list[tuple[bool, int]]:
    found = _NUMERAL.findall(_ICON.sub(" ", text).replace("－", "-"))
    return [(sign not in ("", "+"), int(re.sub(r"\D", "", digits))) for sign, digits in found]


def _spelt_out(text: str, language: str) -> Counter[int]:
    numbers = _NUMBER_WORDS.get(language.partition("-")[0], "").split()
    known = {word: number for number, forms in enumerate(numbers, 1) for word in forms.split("/")}
    return Counter(known[word] for word in _WORD.findall(text.casefold()) if word in known)
