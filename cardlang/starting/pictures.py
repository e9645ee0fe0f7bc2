"""Gathers the pictures that a list's cards name, to go with it into a new game."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from cardlang.diagnostics import Diagnostic, InputError
from cardlang.press.assets import PICTURES, Asset
from cardlang.press.pictures import MOST_BYTES
from cardlang.sources.blocks import Block
from cardlang.sources.files import read_bytes


def pictures_of(cards: Sequence[Block], folder: Path, remarks: list[Diagnostic]) -> dict[str, bytes]:
    """By their places in the folder. Nothing outside it is taken, and nothing but a picture."""
    named = (Asset(cell, folder) for card in cards if (cell := card.get("Art")))
    backs = (Asset(cell, folder) for card in cards if (cell := card.get("Back")))
    assets = {asset.name: asset for asset in (*named, *(back for back in backs if back.is_picture))}
    found: dict[str, bytes] = {}
    left: list[Diagnostic] = []
    for asset in assets.values():
        try:
            path = asset.find("picture", "art", MOST_BYTES)
            if path.suffix.casefold() not in PICTURES:
                raise asset.passage.error("unreadable-art", f'"{asset.name}" is not a picture')
            found[path.relative_to(folder.resolve()).as_posix()] = read_bytes(path)
        except InputError as mistake:
            left += mistake.diagnostics
    if left:
        more = f", nor are {len(left) - 1:,} more" if len(left) > 2 else ", nor is 1 more" * (len(left) - 1)
        remarks.append(evolve(left[0], severity="warning", message=f"{left[0].message}, so it is not copied{more}"))
    return found
