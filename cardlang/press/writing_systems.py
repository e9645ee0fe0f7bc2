"""What a text's own letters say of its language and its direction."""

import re
import unicodedata

_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
ARABIC = re.compile("[\u0600-\u06ff\u0750-\u077f\u08a0-\u08ff\ufb50-\ufdff\ufe70-\ufefc]")
# Each script, with the languages that are written in it. The first is taken unless the edition is in another.
_SCRIPTS = {
    _KANA: ("ja",),
    re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]"): ("ko",),
    ARABIC: ("ar", "fa", "ur", "ps"),
    re.compile("[\u0590-\u05ff]"): ("he", "yi"),
    re.compile("[\u0e00-\u0e7f]"): ("th",),
    re.compile("[\u0904-\u0939]"): ("hi", "mr", "ne"),
}
_TALL = re.compile("[\u0590-\u0fff\u1100-\u11ff\u2e80-\ud7af\uf900-\uffee\U00020000-\U0003ffff]")


def script_language(text: str, edition: str = "") -> str | None:
    """None where the letters leave it open, as Latin and Chinese ones do."""
    languages = () if text.isascii() else next((some for script, some in _SCRIPTS.items() if script.search(text)), ())
    return base if (base := edition.partition("-")[0]) in languages else next(iter(languages), None)


def language_of(text: str, edition: str = "", around: str = "") -> str:
    """Of a whole card. Chinese characters are drawn differently in each language, so the cards `around` it count."""
    if own := script_language(text, edition):
        return own
    han = "".join(_HAN.findall(text))
    if not han or edition.startswith(("zh", "ja", "ko")):
        return edition or "en"
    if around in ("ja", "ko") and _is_in(han, {"ja": "cp932", "ko": "cp949"}[around]):
        return around
    return "zh-TW" if around == "zh-TW" or (_is_in(han, "big5") and not _is_in(han, "gb2312")) else "zh"


def is_traditional(language: str) -> bool:
    return re.match("zh-(Hant|TW|HK|MO)", language) is not None


def _is_in(characters: str, encoding: str) -> bool:
    return b"?" not in characters.encode(encoding, "replace")


def runs_leftwards(text: str) -> bool | None:
    """By most of its words, since a sentence may open with a foreign name. None for a text with no letters."""
    if text.isascii():
        return False if any(map(str.isalpha, text)) else None
    kinds = [unicodedata.bidirectional(word[0]) for word in re.findall(r"[^\W\d_]+", text)]
    leftwards = [kind in ("R", "AL") for kind in kinds]
    if not leftwards:
        return None
    return leftwards[0] if sum(leftwards) * 2 == len(leftwards) else sum(leftwards) * 2 > len(leftwards)


def is_tall(text: str) -> bool:
    """Whether its letters need more room above and below than Latin ones."""
    return _TALL.search(text) is not None
