"""Shows a workbook's number as its format does, so that 7 stays "007" and 1 stays "+1"."""

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

# The formats that a workbook refers to by number alone, where they change what is shown.
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 12: "# ?/?", 13: "# ??/??"}
BUILT_IN |= {14: "m/d/yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm"}
BUILT_IN |= {18: "h:mm", 19: "h:mm:ss", 45: "mm:ss", 46: "h:mm:ss", 47: "mm:ss"}
# The dates of East Asian and Thai editions. What each shows depends on the country, and it may have been typed as 1/2.
BUILT_IN |= dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "m/d")

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|((?i:General)|[#0?][#0?,.]*|.)')
_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;"\\])*+);')
_MOST_CHARACTERS = 255  # in a format, as in a spreadsheet program
_DATE_DOUBT = "The spreadsheet has made this cell a date. If you typed something like 1/2, format it as text"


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
        return _moment(value, codes, from_1904) if 0 <= value < 2_900_000 else (general, None)
    sign, size = "-" * (value < 0 and index == 0), abs(value) * (100 if "%" in codes else 1)
    if "/" in codes:
        whole, part = divmod(Fraction(size).limit_denominator(99), 1)
        return sign + (" ".join(str(number) for number in (whole, part) if number) or "0"), None
    numeric = [at for at, (text, is_code) in enumerate(tokens) if is_code and text[0] in "#0?Gg"]
    if len(numeric) > 1:
        return general, None
    return sign + "".join(_digits(size, text) if at in numeric else text for at, (text, _) in enumerate(tokens)), None


@lru_cache(maxsize=256)
def _tokens(section: str) -> list[tuple[str, bool]]:
    """Each part of a format, and whether it is a code rather than quoted text."""
    return [("".join(found), bool(found[3])) for found in _TOKEN.findall(section) if any(found)]


def _digits(size: float, pattern: str) -> str:
    if pattern[0] in "Gg":
        return f"{size:.15g}"
    if size == 0 and pattern.startswith("?"):
        return ""  # only padding, as in the dash that accounts show for nothing
    whole, _, decimals = pattern.partition(".")
    places = min(len(decimals), 10)
    rounded = Decimal(f"{size:.15g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _moment(days: float, codes: str, from_1904: bool) -> tuple[str, str | None]:
    start = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
    moment = start + datetime.timedelta(seconds=round(days * 86_400))
    date = moment.date().isoformat() if re.search("[dy]", codes) else ""
    time = f"{moment.hour}:{moment:%M}" + (f":{moment:%S}" if "s" in codes else "") if re.search("[hs]", codes) else ""
    return f"{date} {time}".strip() or moment.date().isoformat(), _DATE_DOUBT if date and "y" not in codes else None
