"""Shows a workbook's number as its format does, so that 7 stays "007" and 1 stays "+1".

A number that its format hides is given all the same, since an empty cell can mean something else than a 0 does.
"""

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

# The formats that a workbook refers to by number alone, where they change what is shown. Currencies vary by country.
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 12: "# ?/?", 13: "# ??/??"}
BUILT_IN |= dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0") | dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00")
BUILT_IN |= {14: "m/d/yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm"}
BUILT_IN |= {18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss"}
# The dates of East Asian and Thai editions. What each shows depends on the country, and it may have been typed as 1/2.
BUILT_IN |= dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "m/d")

_CODE = r"(?i:General|AM/PM|\[(?:h+|m+|s+)\]|h+|m+|s+)|\.?[#0?][#0?,.]*"
_TOKEN = re.compile(rf'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|({_CODE})|\[[^\]]*\]|[_*].|(.)')
_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;"\\])*+);')
_MOST_CHARACTERS = 255  # in a format, as in a spreadsheet program
_DATE_DOUBT = "The spreadsheet has made this cell a date. If you typed something like 1/2, format it as text"

_Tokens = list[tuple[str, bool]]  # each part of a format, and whether it is a code rather than quoted text


def displayed(value: float, code: str, from_1904: bool) -> tuple[str, str | None]:
    """The text, and why it may not be what was typed."""
    general = f"{value:.15g}"
    if code in ("", "General") or len(code) > _MOST_CHARACTERS:
        return general, None
    sections = _SECTION.findall(f"{code};") or [""]
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = _tokens(sections[index])
    codes = "".join(text for text, is_code in tokens if is_code).lower().replace("general", "#")
    if not abs(value) < 1e15 or not tokens or re.search(r"@|e[-+]", codes) or re.search(r"\[[<>=]", code):
        return general, None
    if re.search("[dymhs]", codes):
        return _moment(value, tokens, codes, from_1904) if 0 <= value < 2_900_000 else (general, None)
    if "/" in codes:
        return "-" * (value < 0) + _fraction(abs(value), codes), None
    return "-" * (value < 0 and index == 0) + _number(abs(value) * (100 if "%" in codes else 1), tokens), None


@lru_cache(maxsize=256)
def _tokens(section: str) -> _Tokens:
    return [("".join(found), any(found[3:])) for found in _TOKEN.findall(section) if any(found)]


def _fraction(size: float, codes: str) -> str:
    if fixed := re.search("/([1-9][0-9]{0,3})", codes):
        below = int(fixed[1])
    else:
        below = Fraction(size).limit_denominator(99).denominator
    above = round(size * below)
    whole, above = divmod(above, below) if re.search("[#0?] +[#0?]+/", codes) else (0, above)
    return " ".join([str(whole)] * bool(whole) + [f"{above}/{below}"] * bool(above)) or "0"


def _number(size: float, tokens: _Tokens) -> str:
    """Where text stands between the places for digits, as in "00-000", they are filled from the right."""
    texts = [text for text, _ in tokens]
    places = [at for at, (text, is_code) in enumerate(tokens) if is_code and re.match(r"(?i)\.?[#0?]|general", text)]
    if len(places) > 1 and not re.fullmatch("[#0?]+", "".join(texts[at] for at in places)):
        return f"{size:.15g}"
    digits = _digits(size, "".join(texts[at] for at in places)) if places else ""
    for at in reversed(places):
        start = max(len(digits) - len(texts[at]), 0) if at != places[0] else 0
        digits, texts[at] = digits[:start], digits[start:]
    return "".join(texts)


def _digits(size: float, pattern: str) -> str:
    if pattern[0] in "Gg":
        return f"{size:.15g}"
    if size == 0 and not pattern.strip("?"):
        return ""  # only padding, as in the dash that accounts show for nothing
    thousands = len(pattern) - len(pattern := pattern.rstrip(","))
    whole, _, decimals = pattern.partition(".")
    exact = Decimal(f"{size:.15g}").scaleb(-3 * thousands)
    rounded = exact.quantize(Decimal(10) ** -min(len(decimals), 10), ROUND_HALF_UP)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return (before.lstrip("0").zfill(whole.count("0")) + (f".{after}" if after else "")) or "0"


def _moment(days: float, tokens: _Tokens, codes: str, from_1904: bool) -> tuple[str, str | None]:
    """A date is given as year, month and day, since how it is shown depends on the country."""
    seconds = round(days * 86_400)
    if not re.search("[dy]|mmm", codes) and re.search(r"[hs\[]", codes):
        return "".join(_clock(seconds, text, "am/pm" in codes) if is_code else text for text, is_code in tokens), None
    start = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
    moment = start + datetime.timedelta(seconds=seconds)
    time = f" {moment.hour}:{moment:%M}" + (f":{moment:%S}" if "s" in codes else "") if re.search("[hs]", codes) else ""
    return moment.date().isoformat() + time, None if "y" in codes else _DATE_DOUBT


def _clock(seconds: int, code: str, twelve_hours: bool) -> str:
    """A unit in square brackets runs on, so that 25:00 stays so."""
    unit = code.lower().strip("[]")
    if unit == "am/pm":
        return "AM" if seconds % 86_400 < 43_200 else "PM"
    if not re.fullmatch("h+|m+|s+", unit):
        return code
    length, most = {"h": (3600, 24), "m": (60, 60), "s": (1, 60)}[unit[0]]
    count = seconds // length if code[0] == "[" else seconds // length % most
    return str((count % 12 or 12) if twelve_hours and unit[0] == "h" else count).zfill(len(unit))
