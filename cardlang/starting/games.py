"""Writes a new game's folder. Nothing that is already there is changed."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import frozen

from cardlang.compile.design import Design, compile_design
from cardlang.diagnostics import Diagnostic, InputError, Location, error, has_errors
from cardlang.lexicon.declarations import LANGUAGE
from cardlang.review.understanding import understanding
from cardlang.sources.files import read_bytes, require_portable, shown, write_together
from cardlang.sources.folders import BUNDLED, find_game
from cardlang.sources.games import load_sources
from cardlang.sources.rewriting import Form, rewritten
from cardlang.sources.waiting import BY_HAND, KEY
from cardlang.sources.wrapping import unwrapped
from cardlang.starting.drafting import draft, is_role
from cardlang.starting.pictures import pictures_of
from cardlang.starting.starters import Starter, copy_of, first_game, starter_like

_WAITING = f"""
# A card that is listed here stays out of the decks for as long as its text or a stat is not understood, and then joins
# them by itself. It is still printed. "cardlang check" and the studio say what each one lacks.
Option: {BY_HAND}
  About: Play the cards that are not understood yet, and do what they say yourselves.
  {KEY}:
"""


@frozen
class Started:
    """`waiting` are the cards that are not understood. They are set aside, so that the rest can be played."""

    design: Design
    files: tuple[Path, ...]
    waiting: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


def start_game(
    folder: Path,
    expands: str | None = None,
    sheet: Path | None = None,
    like: str | None = None,
    columns: Sequence[tuple[str, str]] = (),
    title: str = "",
) -> Started:
    """A `sheet` needs either `like` or `expands`. `columns` are (role, header) pairs for it."""
    _require_room(folder, sheet)
    if sheet and not (like or expands):
        raise error("unknown-starter", "A card list needs a kind of game to be fitted to", Location(shown(sheet)))
    if expands:
        starter = _expansion(expands, folder, sheet is None)
    else:
        starter = (starter_like if sheet else copy_of)(like) if like else first_game()
    named = " ".join(word[0].upper() + word[1:] for word in _words(folder.resolve().name))
    starter.retitle(" ".join(title.split()) or named or "My Game")
    remarks = _take_list(starter, sheet, columns) if sheet else []
    with _all_or_nothing(folder, starter):
        files = _write(folder, starter)
        design = compile_design(load_sources(folder))
        waiting = [
            lack.card.block for lack in understanding(design).lacking if lack.is_in(("Text", *design.words().stats))
        ]
        if sheet and waiting:
            starter.texts["list.rules"] += _WAITING + "".join(f"    - {card.id}\n" for card in waiting)
            files = _write(folder, starter)
            design = compile_design(load_sources(folder))
    return Started(design, files, tuple(card.name for card in waiting), (*remarks, *design.diagnostics))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['’][^\W_]+)?", name)


def _require_room(folder: Path, sheet: Path | None) -> None:
    """The folder may already hold the list itself, and hidden files."""
    for part in (folder, *folder.parents):
        if not part.exists():
            require_portable(part)
    if folder.exists() and not folder.is_dir():
        raise error("not-empty", f'"{shown(folder)}" is a file', hint="Give the name of a folder for the new game.")
    held = (path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    if any(sheet is None or path.resolve() != sheet.resolve() for path in held):
        hint = "Give the name of a new folder. Nothing has been changed."
        raise error("not-empty", f'"{shown(folder)}" already has files in it', hint=hint)


def _take_list(starter: Starter, sheet: Path, columns: Sequence[tuple[str, str]]) -> list[Diagnostic]:
    if not sheet.is_file():
        raise error("missing-file", f'There is no card list called "{shown(sheet)}"', Location(shown(sheet)))
    sources = load_sources(
        sheet, columns=[(role, header) for role, header in columns if is_role(role)], for_a_game=True
    )
    cards = sources.of_kind("Card")
    if has_errors(sources.problems):
        raise InputError(*sources.problems)
    if not cards or sources.header:
        raise error("no-cards", f'"{sheet.name}" is not a list of cards', Location(shown(sheet)))
    # A name that a game's folder would pass over, or that one of the starter's files has, is changed.
    usable = re.fullmatch(r"\w[^*\\]*", sheet.name) and sheet.name not in starter.texts
    name = sheet.name if usable else f"my-cards{sheet.suffix}"
    starter.others[name] = read_bytes(sheet)
    remarks = draft(starter, cards, None if sheet.suffix.lower() == ".cards" else name, columns)
    starter.others |= pictures_of(cards, sheet.parent, remarks)
    # Once a column is mapped as notes, nothing else says that it may be the copies.
    noted = {(one.location.tab, one.location.column) for one in remarks if one.code == "drafted"}
    doubts = (one for one in sources.problems if (one.severity, one.code) == ("warning", "guessed-column"))
    return [*remarks, *(one for one in doubts if (one.location.tab, one.location.column) in noted)]


def _expansion(game: str, folder: Path, with_example: bool) -> Starter:
    path = find_game(game)
    base = compile_design(load_sources(path))
    if not path.is_dir():
        raise error("no-game", f'"{game}" is a file, and only a game\'s folder can be expanded', Location(game))
    base.require_sound()
    relative = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    beside = relative if relative.startswith(".") else f"./{relative}"
    link = path.name if path.resolve().parent == BUNDLED.resolve() else beside
    rules = (
        f"Game: Expansion\n  Language: {LANGUAGE}\n  Expands: {link}\n\n"
        f"# Every word, rule and card of {base.title} is here already. Add your own below.\n"
        "# A block with the name of one of its blocks takes that one's place.\n"
    )
    return Starter(path, {"game.rules": rules} | ({"new.cards": _example(base)} if with_example else {}))


def _example(base: Design) -> str:
    """A twin of one of the base game's cards, which joins the same deck by its types where a deck allows that."""
    lists = {deck.block.name: deck.block.text("Holds") for deck in base.decks}
    joining = {card.name for deck in base.decks for card, _ in deck.cards if card.name not in lists[deck.block.name]}
    plain = [card for card in base.cards if not (card.face.manual or card.block.get("Option"))]
    best = max(plain, key=lambda card: (card.name in joining, bool(card.block.get("Text"))), default=None)
    if best is None:
        return "Card: New Card\n"
    entries = tuple((key, unwrapped(best.block.get(key))) for key in ("Types", *best.face.stats, "Text"))
    card = rewritten(Form("Card", "New Card", entries)).text
    return f"# This plays like {best.name}. Make it your own, and add more.\n\n{card}"


def _write(folder: Path, starter: Starter) -> tuple[Path, ...]:
    contents = {name: (text.rstrip() + "\n").encode() for name, text in starter.texts.items()} | starter.others
    wanted = (name for name in contents if name in starter.texts or not (folder / name).exists())
    write_together({folder / name: contents[name] for name in wanted})
    return tuple(folder / name for name in sorted(contents))


@contextmanager
def _all_or_nothing(folder: Path, starter: Starter) -> Iterator[None]:
    """Part of a game would stand in the way of the next try."""
    names = map(Path, (*starter.texts, *starter.others))
    fresh = {folder / part for name in names for part in (name, *name.parents) if not (folder / part).exists()}
    try:
        yield
    except BaseException:
        for path in sorted(fresh, reverse=True):
            with suppress(OSError):
                (path.rmdir if path.is_dir() else path.unlink)()
        raise
