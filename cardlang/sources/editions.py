"""An edition: every card and rule of a game as it went to print, kept in the game as one TOML file.

Each block is a table under its kind. A value of several lines is a list of them, whose first is what follows the key.
A line ends in a line break of its own where it would otherwise be taken to run over into the next.
Later releases must go on reading every format that has been written.
"""

import datetime
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from attrs import evolve, frozen

from cardlang.diagnostics import InputError, Location, error
from cardlang.sources.blocks import Block, Field
from cardlang.sources.files import read_text, shown
from cardlang.sources.folders import inside, own_file
from cardlang.sources.passages import Line, Passage
from cardlang.sources.wrapping import insists, runs_over
from cardlang.spelling import did_you_mean

FORMAT = 1
SUFFIX = ".edition"
BASE = "base game"  # the layer of the blocks from a game that this one expands
_SHELF = "editions"
_ABOUT = "The game as it stood on this date, with its errata applied. cardlang compares later versions with it."
_UNCORRECTED = "before an erratum"
_NAME, _MARKED, _FROM = "_name", "_with_markup", "_from"
_EMPHASIS, _NAMELESS = "_emphasis", "_nameless"


@frozen
class FrozenEdition:
    """`uncorrected` holds what each erratum replaced, by which a later edit under an erratum can be told."""

    name: str
    game: str
    date: datetime.datetime
    blocks: tuple[Block, ...]
    uncorrected: tuple[Block, ...]


def shelf(game: Path) -> Path:
    """Where the editions of a game's folder, or of a card list, are kept."""
    place = game / _SHELF if game.is_dir() else game.with_name(f"{game.stem}.{_SHELF}")
    return inside(place, place.parent)


def home_of(edition: Path) -> Path:
    """The folder that has an edition's pictures: that of its game, or its own if it has been taken off the shelf."""
    on_a_shelf = edition.absolute().parent.name.rpartition(".")[2] == _SHELF
    return edition.parent / ".." if on_a_shelf else edition.parent


def editions_of(game: Path) -> list[Path]:
    return [own_file(path, path.parent) for path in sorted(shelf(game).glob(f"*{SUFFIX}"))]


def place_for(name: str, game: Path) -> Path:
    if not re.fullmatch(r"\w([\w .-]{0,60}\w)?", name):
        hint = 'Use letters, digits, spaces, dots and hyphens, as in "first-printing".'
        raise error("bad-value", f'An edition cannot be called "{name}"', None, hint)
    return shelf(game) / f"{name}{SUFFIX}"


def find_edition(name: str, game: Path) -> Path:
    """The game's edition of this name, or else the edition's own file."""
    known = {path.stem.casefold(): path for path in editions_of(game)}
    if name.casefold() in known:
        return known[name.casefold()]
    if name.lower().endswith(SUFFIX):
        return Path(name)
    names = [path.stem for path in known.values()]
    listing = f"Its editions are: {', '.join(names)}." if names else 'It has none. "cardlang freeze" makes one.'
    raise error("unknown-edition", f'This game has no edition "{name}"', None, did_you_mean(name, names, listing))


def edition_text(edition: FrozenEdition) -> str:
    import tomli_w

    data: dict[str, Any] = {"format": FORMAT, "edition": edition.name, "game": edition.game, "date": edition.date}
    for block in (*edition.blocks, *(evolve(block, layer=_UNCORRECTED) for block in edition.uncorrected)):
        data.setdefault(block.kind, []).append(_table(block))
    return f"# {_ABOUT}\n{tomli_w.dumps(data, indent=2)}"


def _table(block: Block) -> dict[str, object]:
    fields = [field for field in block.fields if field.value.text]
    own = {
        _MARKED: [field.key for field in fields if field.value.marked],
        _EMPHASIS: {field.key: field.value.emphasis for field in fields if field.value.emphasis},
        _NAMELESS: block.title.stand_in,
        _FROM: block.layer,
    }
    # An underscore is doubled, so that a column's heading is never taken for a key of the format's own.
    values = {re.sub("^_", "__", field.key): _lines(field.value) for field in fields}
    return {_NAME: block.name} | values | {key: value for key, value in own.items() if value}


def _lines(value: Passage) -> str | list[str]:
    lines = value.text.split("\n")
    for index in range(1, len(lines)):
        lines[index - 1] += "\n" * (insists(value, index) and runs_over(lines[index - 1], lines[index]))
    return lines[0] if len(lines) == 1 else [""] * (not value.inline) + lines


def read_edition(path: Path) -> FrozenEdition:
    file, text = shown(path), read_text(path)
    # The number is read first, since a later format need not be TOML.
    version = re.search(r"(?m)^format *= *([0-9]{1,9}) *\r?$", text)
    if version and int(version[1]) > FORMAT:
        message = f"This edition is in format {version[1]}, and this cardlang reads up to format {FORMAT}"
        raise error("newer-version", message, Location(file), "Install a newer cardlang.")
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as failure:
        line = re.search(r"at line ([0-9]+)", str(failure))
        raise _damaged(Location(file, int(line[1]) if line else None)) from None
    match data:
        case {"format": 1, "edition": str(name), "game": str(game), "date": datetime.datetime() as date, **kinds}:
            # The game's name becomes that of a folder or a file in the output.
            is_a_name = game.strip(". ") and PureWindowsPath(game).name == game and "\0" not in game
            if is_a_name and date.tzinfo and all(isinstance(tables, list) for tables in kinds.values()):
                blocks = [_block(kind, table, file) for kind, tables in kinds.items() for table in tables]
                kept, replaced = (tuple(b for b in blocks if (b.layer == _UNCORRECTED) == x) for x in (False, True))
                return FrozenEdition(name, game, date, kept, replaced)
    raise _damaged(Location(file))


def _damaged(at: Location) -> InputError:
    hint = 'Put back the file that "cardlang freeze" wrote.'
    return error("damaged-edition", "This edition cannot be read", at, hint)


def _block(kind: str, table: Any, file: str) -> Block:
    if (
        not isinstance(table, dict)
        or not isinstance(table.get(_NAME), str)
        or table.get(_FROM, "") not in ("", BASE, _UNCORRECTED)
    ):
        raise _damaged(Location(file))
    name, marked, layer = table.pop(_NAME), table.pop(_MARKED, []), table.pop(_FROM, "")
    emphasis, is_nameless = table.pop(_EMPHASIS, {}), table.pop(_NAMELESS, False)
    if not _is_emphasis(emphasis) or not isinstance(is_nameless, bool):
        raise _damaged(Location(file))
    fields = []
    for written, value in table.items():
        key, lines = re.sub("^__", "_", written), value if isinstance(value, list) else [value]
        if not isinstance(marked, list) or not all(isinstance(line, str) for line in lines) or not any(lines):
            raise _damaged(Location(file))
        passage = evolve(_passage(lines, file), marked=key in marked, emphasis=emphasis.get(key, ""))
        fields.append(Field(key, passage, Location(file)))
    return Block(kind, evolve(Passage.of(name, file), stand_in=is_nameless), tuple(fields), layer)


def _is_emphasis(table: object) -> bool:
    return isinstance(table, dict) and all(isinstance(one, str) and set(one) <= set("0123") for one in table.values())


def _passage(lines: Sequence[str], file: str) -> Passage:
    inline = bool(lines[0])
    own = [line.removesuffix("\n") for line in lines]
    apart = [False, *(line.endswith("\n") for line in lines)]
    found = [Line(line, None, len(line) - len(line.lstrip()), apart[n]) for n, line in enumerate(own)][not inline :]
    return Passage(file, tuple(found), inline=inline)
