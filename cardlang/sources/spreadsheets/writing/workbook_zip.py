"""The zip file of a workbook. A part that is not changed is written back byte for byte."""

import io
from copy import copy
from zipfile import ZipFile

from lxml import etree

from cardlang.sources.spreadsheets.archives import Archive, damaged

Element = etree._Element


class Package:
    def __init__(self, data: bytes, file: str) -> None:
        self.archive, self._data = Archive(data, file), data
        self._roots: dict[str, Element] = {}
        self._changed: set[str] = set()
        self._dropped: set[str] = set()

    def root(self, part: str, changing: bool = False) -> Element:
        if (key := _key(part)) not in self._roots:
            try:
                self._roots[key] = etree.fromstring(self.archive.part(part), etree.XMLParser(resolve_entities=False))
            except etree.XMLSyntaxError:  # lxml is stricter than the reader, which also skips some parts
                raise damaged(self.archive.file) from None
        self._changed |= {key} if changing else set()
        return self._roots[key]

    def drop(self, part: str) -> None:
        self._dropped.add(_key(part))

    def data(self) -> bytes:
        """The parts keep their order and their packing, which matter to the first part of an ODS file."""
        packed = io.BytesIO()
        with ZipFile(io.BytesIO(self._data)) as old, ZipFile(packed, "w") as new:
            for member in (one for one in old.infolist() if _key(one.filename) not in self._dropped):
                if (key := _key(member.filename)) in self._changed:
                    part = etree.tostring(self._roots[key].getroottree(), encoding="UTF-8", xml_declaration=True)
                else:
                    part = old.read(member)
                new.writestr(copy(member), part)
        return packed.getvalue()


def _key(part: str) -> str:
    return part.replace("\\", "/").lower()


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
