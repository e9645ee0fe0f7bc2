"""Loads the one grammar: its function words, and the LALR table that Lark builds from it."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token
from lark.lexer import Lexer

from cardlang.syntax.trees import Node

_SOURCE = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
STARTS = ("text", "phrase", "claim")


class _Given(Lexer):
    """Hands Lark a reading that has already been split into words."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, words: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(words)


@cache
def parser() -> Lark:
    return Lark(_SOURCE, parser="lalr", lexer=_Given, start=list(STARTS), strict=True, tree_class=Node)


@cache
def function_words() -> list[tuple[str, str]]:
    """Each phrase that the grammar spells out, with a terminal that it can be."""
    terminals = re.findall(r'^(_?[A-Z][A-Z_]*):((?:[\s|]*"[^"]+")+)', _SOURCE, re.MULTILINE)
    return [(phrase, name) for name, phrases in terminals for phrase in re.findall(r'"([^"]+)"', phrases)]


class Table:
    """Lark's table, as plain moves: a state to shift to, or a rule's name and length to reduce by."""

    def __init__(self) -> None:
        table = parser().parse_interactive([], STARTS[0]).parser_state.parse_conf.parse_table  # type: ignore[arg-type]
        self.starts: dict[str, int] = table.start_states
        self.ends: dict[str, int] = table.end_states
        self.moves: dict[int, dict[str, Any]] = {
            state: {
                str(symbol): to if isinstance(to, int) else (str(to.origin.name), len(to.expansion))
                for symbol, (_, to) in actions.items()
            }
            for state, actions in table.states.items()
        }


table = cache(Table)
