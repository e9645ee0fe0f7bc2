"""Works out the encoding of a list saved as text. Spreadsheet programs still save in their country's old one."""

import re

from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.sources.files import unicode_form

_SAVE_AGAIN = 'Save it again as UTF-8. In a spreadsheet program that is "CSV UTF-8".'
_LATIN = {
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
_OTHER_SCRIPTS = {
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp932": "Japanese (Windows)",
    "cp949": "Korean (Windows)",
    "gb18030": "Simplified Chinese (Windows)",
    "cp950": "Traditional Chinese (Windows)",
}
_SAMPLE_BYTES = 100_000


def decode(data: bytes, file: str, problems: list[Diagnostic]) -> str:
    encoding = unicode_form(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as failure:
        at = Location(file, data.count(b"\n", 0, failure.start) + 1)
        around = data[max(data.rfind(b"\n", 0, failure.start), 0) :][:_SAMPLE_BYTES]
    guess = _legacy(data, around) if encoding == "utf-8" and not _is_mostly_utf8(data) else None
    if guess is None:
        raise error("bad-encoding", "This line has a character that cannot be read", at, _SAVE_AGAIN)
    text = data.decode(guess)
    example = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", around.decode(guess, "replace"))
    message = f"This file is not UTF-8, so it is read as {(_LATIN | _OTHER_SCRIPTS)[guess]}"
    hint = f'If "{example[0] if example else text[:20]}" is not what you typed, save it again as "CSV UTF-8".'
    problems.append(Diagnostic("note" if guess == "cp1252" else "warning", "guessed-encoding", message, at, hint))
    return text


def _is_mostly_utf8(data: bytes) -> bool:
    """In which case any older encoding would garble the rest."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= max(broken, 2)


def _legacy(data: bytes, sample: bytes) -> str | None:
    """Accents come singly among plain letters, and the letters of other scripts come in runs."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(len(run) for run in runs if len(run) > 2) * 3 > sum(map(len, runs)):
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=list(_OTHER_SCRIPTS)).best()
        if best and best.encoding in _OTHER_SCRIPTS:
            return best.encoding
    # Statistical detectors need more accents than a card list has, and take French for Baltic or Chinese.
    fitting = [encoding for encoding in _LATIN if "\ufffd" not in data.decode(encoding, "replace")]
    return min(fitting, key=lambda encoding: _oddities(sample.decode(encoding)), default=None)


def _oddities(text: str) -> int:
    """How many characters stand where no writer would put them."""
    odd = 0
    for found in re.finditer(r"[^\x00-\x7f]", text):
        before, letter, after = text[found.start() - 1 : found.start()], found[0], text[found.end() : found.end() + 1]
        if letter.isalpha():
            alone = not before.isalpha() and not after.isalpha() and letter not in "àÀéÉèÈåÅ"
            odd += alone or (letter.isupper() and before.islower()) or letter in "ƒˆªº"
        elif letter not in "’–—…´\xa0":
            odd += (before.isalpha() and after.isalpha()) or (letter not in "‘“„«»¡¿•" and after.isalpha())
    return odd
