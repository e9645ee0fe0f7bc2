"""Spoils real inputs at random: letter by letter, and by the words, lines, blocks, cells and values that they hold."""

import copy
import io
import re
import zipfile

from tests.sources.workbooks import zipped

NUMBERS = ("0", "1", "-1", "2", "13", "41", "999", "1001", "100001", "999999999", "9" * 30, "9" * 5000, "1.5", "1e9")
NUMBERS += ("0.0001", "nan", "inf", "²", "٣", "½", "①", "007", "+3", "−2", "1/0", "3-1", "0d6", "1d0", "2d999999", "d6")
MARKS = (*"\"'()[]{}*\\/|:;,.-—#$%&+<>=_@!?~`\t\n\r\0\x1b\x85", "**", "\n  ", "\n    - ", ": ", "'s", "..", "{x}", '""')
MARKS += tuple("\xa0\xadßİǅ\u0301\u200b\u2028\u202e\ufeff\ufffe“”’…𝐀🂡字")
ODDITIES = (*NUMBERS, *MARKS, "", "yes", "no", "it", "all cards", "each player", "x" * 300, "1 to 99", "6 to 2")
_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)


def _spliced(random, parts, others):
    """One stretch of a list is dropped, repeated, moved, replaced or added to."""
    start = random.randint(0, len(parts))
    end = min(start + random.choice((1, 1, 1, 2, 3, 8)), len(parts))
    stretch, before, after = parts[start:end], parts[:start], parts[end:]
    at = random.randint(0, len(others))
    borrowed = others[at : at + random.choice((1, 1, 2, 5))]
    middle = random.choice((stretch[:0], stretch * 2, borrowed, borrowed, borrowed + stretch, stretch[::-1]))
    return before + (stretch * random.choice((12, 45, 300)) if random.random() < 0.03 else middle) + after


def _replaced(random, text, pattern, new):
    found = list(re.finditer(pattern, text))
    start, end = random.choice(found).span(1) if found else (0, 0)
    return text[:start] + new + text[end:]


def words(random, text, other):
    """`other` is a second real input, to borrow from."""
    match random.randrange(8):
        case 0:
            return _replaced(random, text, r"(\d+)", random.choice(NUMBERS))
        case 1:
            return _replaced(random, text, random.choice((r"(\b)", r"(\w+)", "(.)")), random.choice(ODDITIES))
        case 2:
            return "".join(_spliced(random, _WORD.findall(text), _WORD.findall(other)))
        case 3:
            return _replaced(random, text, r"(\w+)", random.choice(re.findall(r"\w+", other) or [""]))
        case 4:
            return " ".join(text.split(" ")[: random.randint(0, 12)] + other.split(" ")[-random.randint(1, 12) :])
    return " ".join(_spliced(random, text.split(" "), other.split(" ")))


def lines(random, text, other):
    rows, others = text.split("\n"), other.split("\n")
    if random.random() < 0.3:
        return "\n".join(_spliced(random, rows, others))
    at = random.randrange(len(rows))
    rows[at] = words(random, rows[at], random.choice(others))
    return "\n".join(rows)


def blocks(random, text, other):
    key, value = r"(?m)^ *(\w[\w -]*):", r"(?m)^ *\w[\w -]*: *(.*)"
    match random.randrange(12):
        case 0:
            return "\n\n".join(_spliced(random, text.split("\n\n"), other.split("\n\n")))
        case 1:
            return _replaced(random, text, key, random.choice(re.findall(key, other) or [""]))
        case 2 | 3:
            return _replaced(random, text, value, random.choice(re.findall(value, other) or [""]))
        case 4 | 5:
            return _replaced(random, text, value, random.choice(ODDITIES))
        case 6:
            return _replaced(random, text, r"(?m)^( *)\S", random.choice(("", " ", "\t", "  ", "    ", " " * 9, "#")))
        case 7:
            return _replaced(random, text, r"(\d+)", random.choice(NUMBERS))
        case 8:
            return _replaced(random, text, "(\n)", f"\n{random.choice(re.findall('(?m)^  [A-Z].*', other) or [''])}\n")
    return lines(random, text, other)


def octets(random, data):
    return _spliced(random, data, random.randbytes(8) + b"\0\0\0\0\xff\xff\xff\xff\xfe\x7f")


def flipped(random, data):
    """Keeps the length, so that a file of offsets is read as far as the change."""
    at = random.randrange(len(data))
    return data[:at] + bytes([random.choice((0, 1, 127, 255, random.randrange(256)))]) + data[at + 1 :]


def markup(random, xml):
    attribute, content = r'\s[\w:-]+="([^"]*)"', r">([^<]*)</"
    match random.randrange(4):
        case 0:
            return "<".join(_spliced(random, xml.split("<"), xml.split("<")))
        case 1:
            element = r"(<([\w:-]+)[^<>]*(?:/>|>.*?</\2>))"
            found = random.choice(re.findall(element, xml[len(xml) // 3 :]) or [("",)])[0]
            return _replaced(random, xml, random.choice((r">()<", r"(<[^<>]*/>)")), found * random.choice((0, 1, 2)))
    pattern = random.choice((attribute, content))
    return _replaced(random, xml, pattern, random.choice(random.choice((ODDITIES, re.findall(pattern, xml) or [""]))))


def archive(random, data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    names = [name for name in members if not re.search("theme|docProps|Content_Types|mimetype", name)]
    name = random.choice(names + [one for one in names if re.search("sheet1|content", one)] * 3)
    members[name] = markup(random, members[name].decode()).encode()
    return zipped(members)


def values(random, document):
    """One value of a JSON document is replaced, dropped, repeated, or moved under another key."""
    document, places, pending = copy.deepcopy(document), [], []
    pending.append(random.choice([document, *(part for part in document.values() if isinstance(part, dict | list))]))
    while pending:
        holder = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], dict | list) else []
    if not places:
        return document
    keyed = [place for place in places if isinstance(place[1], str)]
    holder, key = random.choice(random.choice((places, keyed or places)))
    alike = [one[at] for one, at in places if type(one[at]) is type(holder[key])]
    names = [name for one, at in places for name in (at, one[at]) if isinstance(name, str)] or [""]
    match random.randrange(8):
        case 0:
            del holder[key]
        case 1:
            holder[key] = random.choice((None, True, 1.5, [], {}, [[]], "", 0))
        case 2 if isinstance(holder, dict):
            holder[random.choice(names)] = holder.pop(key)
        case 2:
            holder.insert(key, holder[key])
        case 3 | 4 if isinstance(holder[key], str):
            holder[key] = random.choice((*ODDITIES, "\ud800"))
        case 3 | 4 if isinstance(holder[key], int):
            holder[key] = random.choice((-1, 0, 1, 99, 10**9, 10**30))
        case 3 | 4 if isinstance(holder[key], dict):
            holder[key][random.choice(names)] = random.choice((random.choice(names), [random.choice(names)], {}))
        case _:
            holder[key] = copy.deepcopy(random.choice(alike))
    return document


def repeatedly(random, spoil, start, *more):
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        start = spoil(random, start, *more)
    return start
