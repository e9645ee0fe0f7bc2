"""What XLSX and ODS have in common: each is a zip file of XML."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from cardlang.diagnostics import InputError, Location, error
from cardlang.sources.limits import MOST_UNPACKED_BYTES
from cardlang.sources.spreadsheets.grid import too_large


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


def open_archive(data: bytes, file: str) -> ZipFile:
    with unpacking(file):
        archive = ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise too_large(file)
    return archive


def unpacked(archive: ZipFile, name: str) -> bytes:
    """No more than the size that the archive states, which is the size that was held to the limit."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def elements(xml: bytes, *names: str) -> Iterator[Element]:
    """Each element of these names, in any namespace. It is emptied afterwards to keep memory flat."""
    if any("<!ENTITY".encode(encoding) in xml for encoding in ("utf-8", "utf-16-le")):
        raise ParseError("no workbook declares entities, which can expand far past the limit")
    for _, element in iterparse(io.BytesIO(xml)):
        if local(element.tag) in names:
            yield element
            element.clear()


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {local(name): value for name, value in element.attrib.items()}
