"""Finds the two versions of a game that are to be compared, and the edits that an erratum would hide."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from cardlang.compile.design import Design, compile_design
from cardlang.diagnostics import Diagnostic, InputError
from cardlang.review.errata.renamed_cards import with_later_ids
from cardlang.sources.blocks import Block
from cardlang.sources.editions import SUFFIX, editions_of, find_edition, read_edition
from cardlang.sources.errata import settings
from cardlang.sources.folders import files_in, find_game, own_file
from cardlang.sources.games import Sources, identity, load_sources, without_errata
from cardlang.sources.spreadsheets.lists import SUFFIXES

# Compiles a game, with more files laid over it.
Load = Callable[[str | Path, Sequence[Path]], Design]
_CARD_LISTS = (".cards", *SUFFIXES)


@frozen
class Versions:
    before: Design
    after: Design
    warnings: tuple[Diagnostic, ...] = ()


def own_errata(game: str, load: Load) -> Versions:
    """The game without its errata, and with them."""
    after = load(game, ())
    before = recompiled(after, without_errata(after.sources, own_only=True))
    return Versions(before, after, edits_under_errata(game, after.sources))


def edits_under_errata(game: str, sources: Sources) -> tuple[Diagnostic, ...]:
    """The edits since the latest edition that an erratum hides."""
    try:
        editions = [read_edition(path) for path in editions_of(Path(game))]
    except InputError as mistake:
        return tuple(evolve(one, severity="warning") for one in mistake.diagnostics)
    editions.sort(key=lambda edition: edition.date)
    known = [block for edition in editions[-1:] for block in (*edition.blocks, *edition.uncorrected)]
    return tuple(_hidden_edits(known, sources))


def dated_editions(game: Path) -> list[tuple[str, datetime.datetime]]:
    """The latest first, without any that cannot be read."""
    found = []
    for path in editions_of(game):
        with suppress(InputError):
            found.append((path.stem, read_edition(path).date))
    return sorted(found, key=lambda edition: edition[1], reverse=True)


def revised(game: str, revision: str | None, edition: str | None, load: Load) -> Versions:
    """From an edition, or else the game as it stands, to a revision, or else the game as it stands."""
    current = load(game, ())
    after = _revision(game, revision, current, load) if revision else current
    if edition is None:
        known = [*current.sources.blocks, *(correction.before for correction in current.sources.corrections)]
        return Versions(
            _aligned(current, after), after, (*_hidden_edits(known, after.sources), *_overruled(current, after))
        )
    frozen = read_edition(find_edition(edition, find_game(game)))
    hidden = _hidden_edits([*frozen.blocks, *frozen.uncorrected], after.sources)
    return Versions(edition_of(game, edition, after), after, tuple(hidden))


def edition_of(game: str, name: str, design: Design) -> Design:
    return _aligned(recompiled(design, load_sources(find_edition(name, find_game(game)))), design)


def _aligned(before: Design, after: Design) -> Design:
    sources = with_later_ids(before, after)
    return recompiled(before, sources) if sources else before


def recompiled(design: Design, sources: Sources) -> Design:
    """Other sources, for as many players as the design has if they allow that."""
    try:
        return compile_design(sources, len(design.vocabulary.players) if design.vocabulary else None, design)
    except InputError:
        return compile_design(sources)


def _revision(game: str, revision: str, current: Design, load: Load) -> Design:
    path = Path(revision)
    if not path.exists() and not path.suffix:
        path = find_game(revision)
    if path.is_dir() and not any(path.glob("*.rules")):
        groups = (_CARD_LISTS, (".errata", ".rulings"))
        files = [
            own_file(file, path) for endings in groups for file in files_in(path) if file.suffix.lower() in endings
        ]
        return load(game if files else path, files)
    is_list = path.suffix.lower() in _CARD_LISTS
    if path.is_dir() or path.suffix.lower() == SUFFIX or (is_list and current.vocabulary is None):
        return load(path, ())
    after = load(game, [path])
    # A list with the name of one of the game's own is its next version, so a card that it lacks has been removed.
    earlier = [block for block in after.sources.of_kind("Card") if Path(block.title.file or "").name == path.name]
    gone = {id(block) for block in earlier if not block.layer.endswith(str(path)) and after.sources.owns(block)}
    if not (is_list and gone):
        return after
    blocks = [block for block in after.sources.blocks if id(block) not in gone]
    return recompiled(after, evolve(after.sources, blocks=blocks, problems=list(after.sources.problems)))


def _hidden_edits(known: Sequence[Block], sources: Sources) -> Iterator[Diagnostic]:
    """`known` holds each block as it was earlier, with and without its errata. Any other value is a later edit."""
    earlier: dict[object, list[Block]] = {}
    for block in known:
        earlier.setdefault(identity(block), []).append(block)
    for correction in sources.corrections:
        block, erratum = correction.before, correction.erratum
        for field in settings(erratum):
            value, was = block.get(field.key), [one.text(field.key) for one in earlier.get(identity(block), ())]
            edited = value and was and value.flat not in (*was, field.value.flat, erratum.text("Was"))
            if value and edited and not (value.file or "").lower().endswith(".errata"):
                yield _hidden(block, field.key, erratum, "hides")


def _overruled(current: Design, after: Design) -> Iterator[Diagnostic]:
    """A list that is laid over a game outranks its errata, which it will not do once it is part of the game."""
    blocks = {identity(block): block for block in after.sources.blocks}
    for correction in current.sources.corrections:
        block = blocks.get(identity(correction.before))
        for field in settings(correction.erratum):
            if block and block.layer != correction.before.layer and block.layer not in _layers(after.sources):
                if block.text(field.key) not in ("", field.value.flat, correction.before.text(field.key)):
                    yield _hidden(block, field.key, correction.erratum, "will hide")


def _layers(sources: Sources) -> set[str]:
    """Those that errata are applied to."""
    return {str(sources.folder), *sources.inherited}


def _hidden(block: Block, key: str, erratum: Block, hides: str) -> Diagnostic:
    message = f'An erratum {hides} this later edit to the {key} of "{block.name}"'
    hint = f'The erratum at {erratum.title.locate()} sets it to "{erratum.text(key)}". Delete or update it.'
    card = block.name if block.kind == "Card" else None
    return Diagnostic("warning", "hidden-edit", message, block.need(key).locate(), hint, card)
