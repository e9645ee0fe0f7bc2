"""Finds a game's folder, its files and the game that it expands. A game's own files never lead anywhere else."""

import os
from pathlib import Path

from attrs import evolve

from cardlang.diagnostics import InputError, Location, error
from cardlang.sources.files import in_order, within
from cardlang.sources.passages import Passage
from cardlang.sources.unsaved import unsaved_files
from cardlang.spelling import did_you_mean

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the games inside the package. In a checkout they stand beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "cards"


def games_in(folder: Path) -> list[Path]:
    return in_order({file.parent for file in folder.glob("*/*.rules")})


def find_game(game: str, beside: Path = Path()) -> Path:
    """A folder or card list of that name if there is one, or else a bundled game."""
    path = beside / game
    bundled = {folder.name: folder for folder in games_in(BUNDLED)}
    if path.is_file() or (path.is_dir() and (game not in bundled or any(path.glob("*.rules")))):
        return path
    if game in bundled:
        return bundled[game]
    hint = did_you_mean(game, bundled, f"Give a game's folder, a card list, or one of: {', '.join(bundled)}.")
    raise error("missing-file", f'There is no game or file called "{game}"', Location(game), hint)


def files_in(folder: Path) -> list[Path]:
    """All but what is hidden. Excel keeps a file called "~$cards.xlsx" beside a workbook that is open."""
    paths = in_order({*folder.iterdir(), *unsaved_files(folder)})
    return [path for path in paths if not path.name.startswith((".", "~$"))]


def inside(path: Path, folder: Path) -> Path:
    if not within(path, folder):
        message = f'"{path.name}" is a link that does not lead into the game\'s folder'
        raise error("outside-folder", message, Location(str(path)), "Put a copy of what it links to in its place.")
    return path


def led_nowhere_else(output: Path, folder: Path) -> Path:
    """A place to write to, which may seem to be in the game's folder, and be where a link in that folder leads."""
    path = output.absolute()
    for step in (path, *path.parents):
        if step.is_symlink() and within(step.parent, folder):
            inside(step, folder)
    return output


def own_file(path: Path, folder: Path) -> Path:
    """A file that is read because it stands in the folder. A link can point out of it, and a pipe never ends."""
    if os.path.exists(inside(path, folder)) and not path.is_file():  # noqa: PTH110
        raise error("unreadable-file", f'"{path.name}" is not an ordinary file', Location(str(path)))
    return path


def base_folder(base: Passage, folder: Path) -> Path:
    """The game that a folder expands: a bundled one, or one beside the folder, around it or in it."""
    here = folder.resolve()
    start = folder if base.flat.startswith(".") else here.parent
    try:
        place = (start / base.flat).resolve()
        if place != here.parent and place.parent not in (here, here.parent, BUNDLED.resolve()):
            hint = 'Keep the two folders side by side, as in "Expands: ../caravan".'
            raise error("outside-folder", f'"{base.flat}" is not beside this game\'s folder', None, hint)
        path = find_game(base.flat, start)
    except InputError as refusal:
        raise InputError(evolve(refusal.diagnostics[0], location=base.locate())) from None
    except (OSError, RuntimeError, ValueError):
        raise base.error("missing-file", "No folder can have this name") from None
    if not path.is_dir():
        raise base.error("no-game", f'"{base.flat}" is a file, and only a game\'s folder can be expanded')
    return path
