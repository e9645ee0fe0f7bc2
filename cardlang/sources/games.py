"""Reads a game's files and stacks them: standard vocabulary, base game, expansion, errata, overlays."""

from collections.abc import Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from cardlang.diagnostics import Diagnostic, InputError, Location, error, reporting
from cardlang.sources.block_files import ENDINGS, read_file, read_together
from cardlang.sources.blocks import Block
from cardlang.sources.editions import BASE, SUFFIX, home_of, read_edition
from cardlang.sources.errata import Correction, apply_errata
from cardlang.sources.extents import require_few, require_short
from cardlang.sources.files import in_order, shown
from cardlang.sources.folders import base_folder, files_in, find_game, own_file
from cardlang.sources.generated_cards import with_generated_cards
from cardlang.sources.limits import MOST_NESTING
from cardlang.sources.list_folders import beside, list_in
from cardlang.sources.spreadsheets.lists import SUFFIXES, SUFFIXES_IF_NAMED, Lists, ListSettings
from cardlang.sources.tricks import words_of_tricks
from cardlang.sources.unread_files import strays
from cardlang.sources.waiting import listed_and_not_corrected
from cardlang.spelling import folded

STANDARD_RULES = Path(__file__).parent.parent / "standard.rules"
STANDARD = "standard"
_WITHOUT_A_GAME = ("Card", "Cards", "Erratum", "Layout", "Box", "Icon")
_VARIED = ("Rule", "Phase", "Deck", "Fact", "Table")
OVERLAY = "with "  # how the layer of an overlay begins


@define
class Sources:
    """A game's blocks, after every replacement and erratum. A card list alone has no `header`.

    `folder` is the game's, or the one that a list stands in.
    """

    name: str
    folder: Path = Path()
    header: Block | None = None
    bases: list[Block] = Factory(list)
    blocks: list[Block] = Factory(list)
    corrections: list[Correction] = Factory(list)
    problems: list[Diagnostic] = Factory(list)
    inherited: set[str] = Factory(set)  # the layers that are not this game's own
    lists: list[Path] = Factory(list)  # the spreadsheets that were read, whether or not they gave a card
    list_settings: dict[str, ListSettings] = Factory(dict)  # by the file's name in a location

    def of_kind(self, kind: str) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]

    def owns(self, block: Block) -> bool:
        return block.layer not in self.inherited


def _overlaid(block: Block) -> bool:
    return block.layer.startswith(OVERLAY)


def without_errata(sources: Sources, own_only: bool = False) -> Sources:
    """The game as printed: its errata are taken back, and what was laid over it stays.

    With `own_only`, the errata of a game that it expands stay, and those that were laid over it go.
    """
    blocks, kept = list(sources.blocks), []
    places = {id(block): number for number, block in enumerate(blocks)}
    for correction in reversed(sources.corrections):
        if not sources.owns(correction.erratum) if own_only else _overlaid(correction.erratum):
            kept.append(correction)
        elif correction.after is None:
            places[id(correction.before)] = len(blocks)
            blocks.append(correction.before)
        elif (number := places.get(id(correction.after))) is not None:
            blocks[number], places[id(correction.before)] = correction.before, number
    return evolve(sources, blocks=blocks, corrections=kept[::-1], problems=[])


def corrections_of(card: Block, sources: Sources) -> list[Correction]:
    """Those that have made it what it is, the earliest first."""
    found: list[Correction] = []
    for one in reversed(sources.corrections):
        if one.after is (found[0].before if found else card):
            found.insert(0, one)
    return found


def printed_card(card: Block, sources: Sources) -> Block:
    return next((one.before for one in corrections_of(card, sources)), card)


def load_sources(
    game: str | Path,
    overlays: Sequence[Path] = (),
    as_printed: bool = False,
    columns: Sequence[tuple[str, str]] = (),
    fetch: bool = False,
    for_a_game: bool = False,
) -> Sources:
    """`columns` are (role, header) pairs, for the spreadsheets named here, or if none is, for the game's own.

    `for_a_game` reads a list alone as the game that is to be made from it will.
    """
    if sheet := list_in(Path(game)):
        return load_sources(sheet, [*beside(sheet, not as_printed), *overlays], as_printed, columns, fetch)
    problems: list[Diagnostic] = []
    lists = Lists(problems, columns, fetch, for_a_game)
    first, *overlays = map(lists.local, (game, *overlays))
    # An overlay may say how the lists under it are read, so block files come first, the topmost first of all.
    written = {one: read_file(one, lists, given=True) for one in reversed(overlays) if not _is_spreadsheet(one)}
    path = first if lists.is_linked(first) else find_game(str(game if first == Path(game) else first))
    if path.is_dir():
        sources = Sources(path.resolve().name, path, problems=problems, inherited={STANDARD})
        _lay(sources, _standard(lists), STANDARD)
        _lay_folder(sources, path, lists, as_printed, (), with_columns=not any(map(_is_spreadsheet, overlays)))
    elif path.suffix.lower() == SUFFIX:
        sources = _thawed(path, lists)
    elif _is_spreadsheet(path) or path.suffix.lower() == ".cards":
        sources = Sources(path.stem.strip(".") or "cards", path.parent, problems=problems)
        cards = _read_list(path, lists, None, given=True) if _is_spreadsheet(path) else read_file(path, lists)
        _lay(sources, cards, str(path))
    else:
        hint = f"Give the game's folder, or a card list that ends in .cards, {', '.join(SUFFIXES)}."
        raise error("unknown-file", f'"{path.name}" is not a game or a card list', Location(shown(path)), hint)
    for overlay in overlays:
        words = sources.blocks if sources.header else None
        blocks = written[overlay] if overlay in written else _read_list(overlay, lists, words, given=True)
        if words is None:
            problems.extend(_needing_a_game(block) for block in blocks if block.kind not in _WITHOUT_A_GAME)
        else:
            for named in lists.named_in([overlay], but=overlays):
                blocks = [*blocks, *_read_list(named, lists, [*words, *blocks])]
        _lay(sources, blocks, f"{OVERLAY}{overlay}")
    lists.finish(() if sources.header else overlays)
    sources.lists = lists.files
    sources.list_settings = lists.settings
    return sources


def _standard(lists: Lists) -> list[Block]:
    return read_file(STANDARD_RULES, lists)


def _thawed(path: Path, lists: Lists) -> Sources:
    """A frozen edition holds all but the standard vocabulary."""
    edition = read_edition(path)
    sources = Sources(edition.game, home_of(path), problems=lists.problems, inherited={STANDARD, BASE})
    if headers := [block for block in edition.blocks if block.kind == "Game"]:
        *sources.bases, sources.header = headers
        _lay(sources, _standard(lists), STANDARD)
    for kept, layer in ((BASE, BASE), ("", str(path))):
        _lay(sources, [block for block in edition.blocks if block.layer == kept and block.kind != "Game"], layer)
    # A rule that replaces one of the base game's keeps that one's place.
    order = {identity(block): at for at, block in enumerate(edition.blocks) if block.kind == "Rule"}
    rules = iter(sorted(sources.of_kind("Rule"), key=lambda block: order.get(identity(block), -1)))
    sources.blocks = [next(rules) if block.kind == "Rule" else block for block in sources.blocks]
    return sources


def _is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES_IF_NAMED


def _needing_a_game(block: Block) -> Diagnostic:
    message = f'A card list alone has no use for a "{block.kind}:" block'
    hint = 'It takes "Spreadsheet:" blocks and layouts. For rules, put it in a folder with a "Game:" block.'
    return Diagnostic("error", "misplaced-block", message, block.title.locate(), hint)


def _read_list(
    path: Path, lists: Lists, words: Sequence[Block] | None, given: bool = False, with_columns: bool = False
) -> list[Block]:
    with reporting(lists.problems):
        return lists.read(path, words, given, with_columns or given)
    return []


def _lay_folder(
    sources: Sources, folder: Path, lists: Lists, as_printed: bool, expansions: tuple[Path, ...], with_columns: bool
) -> None:
    sources.problems.extend(strays(folder, files_in(folder), ENDINGS))
    files = []
    for path in files_in(folder):
        with reporting(sources.problems):
            files += [own_file(path, folder)] if path.suffix.lower() in (*ENDINGS, *SUFFIXES) else []
    read = read_together([path for path in files if path.suffix.lower() in ENDINGS], lists)
    blocks = [block for found in read.values() for block in found]
    headers = [block for block in blocks if block.kind == "Game"]
    if not headers:
        hint = 'One of its .rules files needs a block such as "Game: My Game", with "Language: 1" under it.'
        missing = error("no-game", "This folder does not describe a game", Location(shown(folder)), hint)
        # What stands in a folder that is no game is not for the game that names it to show.
        raise InputError(*sources.problems * (not expansions), *missing.diagnostics)
    if len(headers) > 1:
        raise headers[1].title.error("repeated-block", f'This folder already holds the game "{headers[0].name}"')
    if base := headers[0].get("Expands"):
        chain, path = (*expansions, folder.resolve()), base_folder(base, folder)
        if path.resolve() in chain:
            raise base.error("circular", f'"{headers[0].name}" ends up expanding itself')
        if len(chain) > MOST_NESTING:
            raise base.error("limit", f"These expansions are nested more deeply than the limit of {MOST_NESTING}")
        _lay_folder(sources, path, lists, as_printed, chain, with_columns=False)
        sources.inherited.add(str(path))
    sources.bases += [sources.header] if sources.header else []
    sources.header = headers[0]
    beside = [path for path in files if path.suffix.lower() in SUFFIXES]
    for path in dict.fromkeys([*beside, *lists.named_in(list(read), but=beside)]):
        read[path] = _read_list(path, lists, [*sources.blocks, *blocks], with_columns=with_columns)
        require_few(block for found in read.values() for block in found)
    blocks = listed_and_not_corrected([block for path in in_order(read) for block in read[path]])
    left_out = ("Game", "Erratum") if as_printed else ("Game",)
    _lay(sources, [block for block in blocks if block.kind not in left_out], str(folder))


def identity(block: Block) -> tuple[str, str, str]:
    """A block for one option or scenario stands beside the one that it replaces while that is on."""
    option = "/".join(map(block.text, ("Option", "Scenario", "Players"))) if block.kind in _VARIED else ""
    return block.kind, folded(block.id), option.casefold()


def _spelt_like(old: Block, new: Block) -> Block:
    """A word keeps the spelling that the layers below know it by, so "Phase: turn" is still the Turn."""
    if new.name == old.name or folded(new.name) != folded(old.name):
        return new
    line = new.title.lines[0]
    return evolve(new, title=evolve(new.title, lines=(evolve(line, whole=line.whole[: line.start] + old.name),)))


def _lay(sources: Sources, blocks: list[Block], layer: str) -> None:
    blocks = with_generated_cards(blocks, sources.blocks, sources.problems)
    require_short(blocks)
    stack = {identity(block): block for block in sources.blocks}
    errata = []
    for block in (evolve(block, layer=layer) for block in blocks):
        old = stack.get(identity(block))
        if block.kind == "Erratum":
            errata.append(block)
        elif old and old.layer == layer:
            message = f'{block.kind} "{block.id}" is already defined, at {old.title.locate()}'
            hint = 'To keep both cards, give each its own "Id".' if block.kind == "Card" else None
            sources.problems.append(Diagnostic("error", "repeated-block", message, block.title.locate(), hint))
        else:
            stack[identity(block)] = _spelt_like(old, block) if old and block.kind != "Card" else block
    sources.blocks, corrections = apply_errata(errata, list(stack.values()), sources.problems)
    sources.corrections += corrections
    with reporting(sources.problems):
        _lay_tricks(sources)


def _lay_tricks(sources: Sources) -> None:
    """The words of a trick join the standard vocabulary, under whatever the game defines for itself."""
    if words := words_of_tricks(sources.blocks):
        standard = [block for block in sources.blocks if block.layer == STANDARD and not block.generated]
        own = [block for block in sources.blocks if block.layer != STANDARD]
        stack = (*standard, *(evolve(block, layer=STANDARD) for block in words), *own)
        sources.blocks = list({identity(block): block for block in stack}.values())
