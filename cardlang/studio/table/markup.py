"""The table's own templates, which escape all text and are given nothing of the studio."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardlang.playtest.chronicle import capital
from cardlang.playtest.narration import marks
from cardlang.spelling import count
from cardlang_engine.rulebook import TURN, TURN_NUMBER


@cache
def templates() -> Environment:
    loader = PackageLoader("cardlang.studio.table")
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.auto_reload = False
    made.globals |= {"count": count, "marks": marks, "TURN": TURN, "TURN_NUMBER": TURN_NUMBER}
    made.filters |= {"capital": capital}
    return made
