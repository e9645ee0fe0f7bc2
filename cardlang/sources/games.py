"""Finds a game's files and stacks them: standard vocabulary, base game, expansion, errata, overlays."""

from collections.abc import Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from cardlang.diagnostics import Diagnostic, InputError, Location, error
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.errata import Correction, correct, date_of
from cardlang.sources.files import read_text, shown
from cardlang.sources.spreadsheets import read_spreadsheet
from cardlang.spelling import did_you_mean

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the games inside the package. In a checkout they stand beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "cards"
STANDARD = "standard"
_CARD_LISTS = (".cards", ".csv")
_SUFFIXES = (".rules", *_CARD_LISTS, ".errata", ".rulings")
_OWN_FILES = {"Erratum": ".errata", "Ruling": ".rulings"}


@define
class Sources:
    """A game's blocks, after every replacement and erratum. A card list alone has no `header`."""

    name: str
    header: Block | None = None
    bases: list[Block] = Factory(list)
    blocks: list[Block] = Factory(list)
    corrections: list[Correction] = Factory(list)
    problems: list[Diagnostic] = Factory(list)
    inherited: set[str] = Factory(set)  # the layers that are not this game's own

    def of_kind(self, kind: str) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def owns(self, block: Block) -> bool:
        return block.layer not in self.inherited


def games_in(folder: Path) -> list[Path]:
    return sorted({file.parent for file in folder.glob("*/*.rules")})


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


def load_sources(game: str | Path, overlays: Sequence[Path] = (), as_printed: bool = False) -> Sources:
    path = find_game(str(game))
    sources = Sources(path.resolve().name if path.is_dir() else path.stem)
    if path.is_dir():
        _lay(sources, _read(_PACKAGE / "standard.rules", sources), STANDARD)
        sources.inherited.add(STANDARD)
        _lay_folder(sources, path, as_printed, ())
    elif path.suffix.lower() in _CARD_LISTS:
        _lay(sources, _read(path, sources), str(path))
    else:
        hint = "Give the game's folder, or a card list that ends in .cards or .csv."
        raise error("unknown-file", f'"{path.name}" is not a game or a card list', Location(shown(path)), hint)
    for overlay in overlays:
        _lay(sources, _read(overlay, sources), f"with {overlay}")
    return sources


def _read(path: Path, sources: Sources) -> list[Block]:
    suffix, file = path.suffix.lower(), shown(path)
    try:
        text = read_text(path)
        if suffix not in _SUFFIXES:
            hint = f"The files of a game end in {', '.join(_SUFFIXES)}."
            raise error("unknown-file", f'"{path.name}" is not a kind of file that a game has', Location(file), hint)
        blocks = (read_spreadsheet if suffix == ".csv" else read_blocks)(text, file, sources.problems)
    except InputError as mistake:
        sources.problems.extend(mistake.diagnostics)
        return []
    for block in blocks:
        home = _OWN_FILES.get(block.kind)
        if home != suffix and (home or suffix in _OWN_FILES.values()):
            wanted = next((kind for kind, own in _OWN_FILES.items() if own == suffix), None)
            hint = f'Every block here starts with "{wanted}:".' if wanted else f"Move it to a {home} file."
            message = f'"{block.kind}:" does not belong in a {suffix} file'
            sources.problems.append(Diagnostic("error", "misplaced-block", message, block.title.locate(), hint))
    return blocks


def _lay_folder(sources: Sources, folder: Path, as_printed: bool, expansions: tuple[Path, ...]) -> None:
    files = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in _SUFFIXES]
    blocks = [block for path in files if not path.name.startswith(".") for block in _read(path, sources)]
    headers = [block for block in blocks if block.kind == "Game"]
    if not headers:
        hint = 'One of its .rules files needs a block such as "Game: My Game", with "Language: 1" under it.'
        missing = error("no-game", "This folder does not describe a game", Location(shown(folder)), hint)
        raise InputError(*sources.problems, *missing.diagnostics)
    if len(headers) > 1:
        raise headers[1].title.error("repeated-block", f'This folder already holds the game "{headers[0].name}"')
    if base := headers[0].get("Expands"):
        chain = (*expansions, folder.resolve())
        try:
            path = find_game(base.flat, folder if base.flat.startswith(".") else folder.resolve().parent)
        except InputError as missing:
            raise InputError(evolve(missing.diagnostics[0], location=base.locate())) from None
        if path.resolve() in chain:
            raise base.error("circular", f'"{headers[0].name}" ends up expanding itself')
        if not path.is_dir():
            raise base.error("no-game", f'"{base.flat}" is a file, and only a game\'s folder can be expanded')
        _lay_folder(sources, path, as_printed, chain)
        sources.inherited.add(str(path))
    sources.bases += [sources.header] if sources.header else []
    sources.header = headers[0]
    left_out = ("Game", "Erratum") if as_printed else ("Game",)
    _lay(sources, [block for block in blocks if block.kind not in left_out], str(folder))


def _identity(block: Block) -> tuple[str, str, str]:
    """A block for one option or scenario stands beside the one that it replaces while that is on."""
    option = block.text("Option") + block.text("Scenario") if block.kind in ("Rule", "Phase", "Deck", "Fact") else ""
    return block.kind, block.id.casefold(), option.casefold()


def _lay(sources: Sources, blocks: list[Block], layer: str) -> None:
    stack = {_identity(block): block for block in sources.blocks}
    errata = []
    for block in (evolve(block, layer=layer) for block in blocks):
        old = stack.get(_identity(block))
        if block.kind == "Erratum":
            errata.append(block)
        elif old and old.layer == layer:
            message = f'{block.kind} "{block.id}" is already defined, at {old.title.locate()}'
            hint = 'To keep both cards, give each its own "Id".' if block.kind == "Card" else None
            sources.problems.append(Diagnostic("error", "repeated-block", message, block.title.locate(), hint))
        else:
            stack[_identity(block)] = block
    sources.blocks = list(stack.values())
    dated = []
    for erratum in errata:
        try:
            dated.append((date_of(erratum), erratum))
        except InputError as mistake:
            sources.problems.extend(mistake.diagnostics)
    for _, erratum in sorted(dated, key=lambda pair: pair[0]):
        try:
            _apply(sources, correct(erratum, sources.blocks))
        except InputError as mistake:
            sources.problems.extend(mistake.diagnostics)


def _apply(sources: Sources, correction: Correction) -> None:
    blocks = (correction.after if block is correction.before else block for block in sources.blocks)
    sources.blocks = [block for block in blocks if block is not None]
    sources.corrections.append(correction)
