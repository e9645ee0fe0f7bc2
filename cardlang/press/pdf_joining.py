"""Joins PDF files into one as they come. The libraries for it hold every picture until the end."""

import io
from collections.abc import Sequence
from typing import BinaryIO

from pypdf import PdfReader
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject, NameObject, NumberObject, PdfObject

_CATALOGUE, _PAGES = 1, 2  # the numbers of these two objects


class JoinedPdf:
    """The title, language and viewing preferences are those of the first part."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets = [0, 0]  # of each object, by its number less one
        self._pages: list[int] = []
        self._catalogue, self._trailer = DictionaryObject(), DictionaryObject()
        file.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def add(self, pdf: bytes, order: Sequence[int] | None = None) -> None:
        """`order` lists the part's pages, counted from 0. A page that is repeated shares its contents."""
        reader = PdfReader(io.BytesIO(pdf))
        numbers: dict[int, int] = {}
        waiting: list[tuple[int, PdfObject]] = []

        def renumbered(value: PdfObject) -> PdfObject:
            """Containers are changed in place, and so are safe to meet again."""
            if isinstance(value, IndirectObject) and value.pdf is reader:
                if value.idnum not in numbers:
                    numbers[value.idnum] = self._reserve()
                    waiting.append((numbers[value.idnum], value))
                return _reference(numbers[value.idnum])
            if isinstance(value, DictionaryObject):
                for key in list(value):
                    dict.__setitem__(value, key, renumbered(value.raw_get(key)))
            elif isinstance(value, ArrayObject):
                value[:] = map(renumbered, list(value))
            return value

        pages = list(reader.pages)
        for page in pages:  # a shop's checks ask for these, even where they are the whole page
            page.bleedbox, page.trimbox = page.bleedbox, page.trimbox
        if not self._pages:
            root = reader.root_object
            kept = (NameObject(key) for key in ("/Lang", "/ViewerPreferences") if key in root)
            self._catalogue.update({key: renumbered(root.raw_get(key)) for key in kept})
            self._trailer[NameObject("/Info")] = renumbered(reader.trailer.raw_get("/Info"))
        for index in range(len(pages)) if order is None else order:
            pages[index][NameObject("/Parent")] = _reference(_PAGES)
            self._pages.append(self._reserve())
            self._write(self._pages[-1], renumbered(pages[index]))
        while waiting:
            number, reference = waiting.pop()
            self._write(number, renumbered(reference.get_object() or DictionaryObject()))
        reader.close()

    def finish(self) -> None:
        kids = {"/Kids": ArrayObject(map(_reference, self._pages)), "/Count": NumberObject(len(self._pages))}
        self._write(_PAGES, _dictionary({"/Type": NameObject("/Pages"), **kids}))
        catalogue = {"/Type": NameObject("/Catalog"), "/Pages": _reference(_PAGES), **self._catalogue}
        self._write(_CATALOGUE, _dictionary(catalogue))
        start, size = self._file.tell(), len(self._offsets) + 1
        self._file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
        self._file.write(b"trailer\n")
        trailer = {"/Size": NumberObject(size), "/Root": _reference(_CATALOGUE), **self._trailer}
        _dictionary(trailer).write_to_stream(self._file)
        self._file.write(b"\nstartxref\n%d\n%%%%EOF\n" % start)

    def _reserve(self) -> int:
        self._offsets.append(0)
        return len(self._offsets)

    def _write(self, number: int, value: PdfObject) -> None:
        self._offsets[number - 1] = self._file.tell()
        self._file.write(b"%d 0 obj\n" % number)
        value.write_to_stream(self._file)
        self._file.write(b"\nendobj\n")


def _reference(number: int) -> IndirectObject:
    return IndirectObject(number, 0, None)


def _dictionary(entries: dict[str, PdfObject]) -> DictionaryObject:
    return DictionaryObject({NameObject(key): value for key, value in entries.items()})
