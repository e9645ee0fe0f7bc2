"""What XLSX and ODS have in common: each is a zip file of XML."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from cardlang.diagnostics import InputError, Location, error
from cardlang.sources.limits import MOST_ELEMENTS, MOST_UNPACKED_BYTES
from cardlang.sources.spreadsheets.grid import too_large, too_much


def damaged(file: str) -> InputError:
    hint = "Open it in a spreadsheet program, and save it again as XLSX, ODS or CSV, with no password."
    message = "This workbook cannot be read: it is damaged, has a password, or is of another kind"
    return error("bad-workbook", message, Location(file), hint)


@contextmanager
def unpacking(file: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, ParseError, LookupError, ValueError, EOFError, RuntimeError, OSError):
        raise damaged(file) from None


class Archive:
    """A part's name counts in any letter case, and with its strokes either way, as some programs write them."""

    def __init__(self, data: bytes, file: str) -> None:
        self.file, self._zip = file, ZipFile(io.BytesIO(data))
        self._members = {_key(member.filename): member for member in self._zip.infolist()}
        self._bytes = self._elements = 0
        if sum(member.file_size for member in self._zip.infolist()) > MOST_UNPACKED_BYTES:
            raise too_large(file)

    def has(self, name: str) -> bool:
        return _key(name) in self._members

    def part(self, name: str) -> bytes:
        """No more than the size that the archive states. A part counts each time, since many tabs can name one."""
        member = self._members[_key(name)]
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("no workbook is packed in another way, and those are unpacked with no bound")
        self._bytes += member.file_size
        if self._bytes > MOST_UNPACKED_BYTES:
            raise too_large(self.file)
        with self._zip.open(member) as packed:
            xml = packed.read(member.file_size)
        self._elements += xml.count(b"<") - xml.count(b"</")
        if self._elements > MOST_ELEMENTS:
            raise too_much(self.file, f"{MOST_ELEMENTS:,} rows, cells and values, filled or not")
        return xml


def _key(name: str) -> str:
    return name.replace("\\", "/").lower()


def elements(xml: bytes, *names: str) -> Iterator[Element]:
    """Each element of these names, in any namespace. It is emptied afterwards to keep memory flat."""
    if any("<!DOCTYPE".encode(encoding) in xml for encoding in ("utf-8", "utf-16-le")):
        raise ParseError("no workbook declares entities or defaults, which can expand far past the limit")
    for _, element in iterparse(io.BytesIO(xml)):
        if local(element.tag) in names:
            yield element
            element.clear()


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {local(name): value for name, value in element.attrib.items()}
