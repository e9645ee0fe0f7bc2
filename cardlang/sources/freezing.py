"""Keeps a game as it stands, as a new edition in its own folder."""

import datetime
from pathlib import Path

from attrs import evolve

from cardlang.diagnostics import Location, error
from cardlang.sources.blocks import Block
from cardlang.sources.editions import BASE, FrozenEdition, edition_text, editions_of, place_for
from cardlang.sources.files import require_portable, shown, write_together
from cardlang.sources.folders import find_game
from cardlang.sources.games import STANDARD, Sources

_LEFT_OUT = ("Ruling", "Question")


def freeze_edition(sources: Sources, game: str, name: str) -> Path:
    """An edition is a record of what was printed, so it is never written over."""
    if find_game(game) != Path(game):
        hint = "Copy its folder, and freeze the copy."
        raise error("bundled-game", f'"{game}" comes with cardlang, so it cannot keep an edition of yours', None, hint)
    path = place_for(name, Path(game))
    require_portable(path)
    if any(one.name.casefold() == path.name.casefold() for one in editions_of(Path(game))):
        hint = "Choose another name, or delete that file first."
        raise error("edition-exists", f'There is already an edition "{name}"', Location(shown(path)), hint)
    blocks = [*sources.bases, *filter(None, [sources.header]), *sources.blocks]
    kept = [block for block in blocks if block.layer != STANDARD or _is_corrected(block, sources)]
    kept = [evolve(b, layer="" if sources.owns(b) else BASE) for b in kept if b.kind not in _LEFT_OUT]
    uncorrected = tuple(correction.before for correction in sources.corrections)
    now = datetime.datetime.now().astimezone().replace(microsecond=0)
    write_together({path: edition_text(FrozenEdition(name, sources.name, now, tuple(kept), uncorrected)).encode()})
    return path


def _is_corrected(block: Block, sources: Sources) -> bool:
    return any(correction.after is block for correction in sources.corrections)
