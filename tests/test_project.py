"""Promises about the source as a whole."""

import re
from functools import cache
from pathlib import Path

import pytest

from tests.games.bundled import GAMES, sources_of

ROOT = Path(__file__).parents[1]
PACKAGES = (ROOT / "cardlang", ROOT / "engine")
NOT_SOURCE = {"starters", "__pycache__", "node_modules", "package-lock.json", "cardlang.vsix"}

# Words that no tool needs, in any spelling, even inside an identifier.
FOREIGN = "joker|martian|infantry|artillery|cavalry|exterminat|torpedo|bismarck|tactician|veterancy|duchy"
# Names in a game that the tool also needs, in another sense.
ORDINARY = {"Set-up", "Turn", "Round", "Colour", "Central", "French"}


@cache
def source():
    """Code and data alike. The starters are games, and so may have a game's words."""
    files = [path for package in PACKAGES for path in package.rglob("*") if path.is_file()]
    kept = (path.relative_to(ROOT) for path in files if not path.name.startswith("."))
    return {path: (ROOT / path).read_text("utf-8") for path in kept if NOT_SOURCE.isdisjoint(path.parts)}


def lines_with(pattern):
    return "\n".join(
        f"{path}:{len(text[: found.end()].splitlines())}: {found[0]}"
        for path, text in source().items()
        for found in re.finditer(pattern, text)
    )


def test_the_grammar_is_small():
    assert 0 < sum(len(text.splitlines()) for path, text in source().items() if path.suffix == ".lark") <= 400


@pytest.mark.parametrize("game", GAMES)
def test_the_source_uses_no_name_from_a_game(game):
    """An everyday word that opens a sentence, or the name of a class, has its capital for another reason."""
    sources = sources_of(game)
    blocks = [block for block in sources.blocks if sources.owns(block) and block.kind not in ("Ruling", "Rule")]
    names = {block.name for block in blocks} | set(sources.header.items("Players"))
    classes = {name for text in source().values() for name in re.findall(r"^class (\w+)", text, re.MULTILINE)}
    everyday = {word for text in source().values() for word in re.findall(r"\b[a-z]+\b", text)}
    terms = [
        (r"(?<=[a-z,0-9] )" if name.lower() in everyday else r"\b") + re.escape(name)
        for name in names - ORDINARY - classes
        if name[0].isupper() and any(name in text for text in source().values())
    ]
    assert "".join(lines_with(rf"{term}s?\b(?![(\[])") for term in terms) == ""


def test_the_source_uses_no_word_that_only_a_game_needs():
    assert lines_with(f"(?i){FOREIGN}") == ""
