"""Works out which encoding a designer's file is in, and says so where that had to be guessed."""

import re

from cardlang.diagnostics import Diagnostic, Location, Severity, error
from cardlang.sources.limits import MOST_BYTES

# What editors and spreadsheet programs save. Among every encoding there is, a short text fits too many.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_OLDER = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
_ODD = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|^\xef\xbb\xbf")
_MOST_EXAMPLES = 6
_LONGEST_WORD = 40


def encoding_of(data: bytes, file: str) -> str:
    if data and not _ODD.search(data) and data.decode(errors="replace").encode() == data:
        return "ascii" if data.isascii() else "utf-8"  # most files, which need not wait for the detector to load
    import chardet

    encoding = chardet.detect(
        data, max_bytes=MOST_BYTES, include_encodings=(*_UNICODE, *_OLDER), compat_names=False, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        hint = 'Save it again as UTF-8. In a spreadsheet program that is "CSV UTF-8".'
        raise error("bad-encoding", "This file cannot be read as text", Location(file), hint)
    return encoding


def decoded(data: bytes, file: str, problems: list[Diagnostic]) -> str:
    encoding = encoding_of(data, file)
    text = data.decode(encoding, "replace")
    if encoding not in _UNICODE and (first := re.search(r"[^\x00-\x7f]", text)):
        severity: Severity = "note" if encoding == "cp1252" else "warning"
        message = f"This file is not UTF-8, so it is read as {_OLDER.get(encoding, encoding)}"
        words = ", ".join(f'"{word}"' for word in _unusual_words(text))
        hint = f'If you did not type {words}, save it again as UTF-8, or from a spreadsheet as "CSV UTF-8".'
        at = Location(file, text.count("\n", 0, first.start()) + 1)
        problems.append(Diagnostic(severity, "guessed-encoding", message, at, hint))
    return text


def _unusual_words(text: str) -> list[str]:
    """A word for each character that is not ASCII, since a wrong encoding can still get most of them right."""
    words: list[str] = []
    for at in sorted(text.find(one) for one in set(text) if not one.isascii()):
        if len(words) < _MOST_EXAMPLES and text[at] not in "".join(words):
            before, after = text[max(at - _LONGEST_WORD, 0) : at], text[at + 1 : at + _LONGEST_WORD]
            start = re.split(r"\W", before)[-1]
            word = start * (start not in words) + text[at] + re.split(r"\W", after)[0]
            words.append(word)
    return words
