"""Lists what a game is made from: the files that were read, and the pictures, fonts and templates that they name."""

from contextlib import suppress
from pathlib import Path

from cardlang.compile.design import Design
from cardlang.diagnostics import InputError
from cardlang.press.assets import PICTURES, Asset, listing
from cardlang.press.deck_list import folder_of
from cardlang.press.images import exported_to
from cardlang.sources.games import OVERLAY
from cardlang.sources.protected_files import Originals

_USUAL_FOLDERS = {"template": "templates", "font": "fonts", "title font": "fonts"}
_NAMING = ("Card", "Layout", "Box", "Icon")


def originals_of(design: Design) -> Originals:
    sources = design.sources
    blocks = [*sources.bases, *filter(None, [sources.header]), *sources.blocks]
    blocks += [block for one in sources.corrections for block in (one.erratum, one.before)]
    folders = {layer: folder_of(layer, design) for layer in {block.layer for block in blocks}}
    pictured = {
        "art",
        "back",
        *(box.text(key).casefold() for box in sources.of_kind("Box") for key in ("Picture", "Icon")),
    }
    named = {
        (field.value.text, folders[block.layer], _USUAL_FOLDERS.get(key, "art")): field.value
        for block in blocks
        for field in (block.fields if block.kind in _NAMING else ())
        if (key := field.key.casefold()) in (*pictured, *_USUAL_FOLDERS) or field.value.text.lower().endswith(PICTURES)
    }
    files = {Path(block.title.file) for block in blocks if block.title.file}
    files |= {Path(layer.removeprefix(OVERLAY)) for layer in folders} | set(sources.lists)
    for (_, folder, usual), passage in named.items():
        with suppress(InputError):
            files.add(Asset(passage, folder).find("file", usual))
    files |= {path for folder in set(folders.values()) for path in _art_in(folder)}
    return Originals(tuple(files), (sources.folder,) if sources.header else ())


def _art_in(folder: Path) -> set[Path]:
    """A picture that no card names may be one that a template draws, or one whose card is still to be written."""
    pictures = (folder / "art" / name for name in listing(folder / "art", folder) if name.lower().endswith(PICTURES))
    return set(pictures) - exported_to(folder / "art")
