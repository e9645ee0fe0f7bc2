"""Keeps the judgement of each erratum, and its witness, beside the game's history, since a search can take minutes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter

from cardlang.authoring.history import History
from cardlang.diagnostics import InputError
from cardlang.review.judgements import Judgement
from cardlang.sources.files import write_together

_CONVERTER = make_converter()


@contextmanager
def kept_judgements(history: History, kept: dict[str, Judgement]) -> Iterator[None]:
    """They only save time, so a file that is damaged or cannot be written is passed over."""
    path = history.place("witnesses.json")
    with suppress(OSError, ValueError, BaseValidationError, AttributeError):
        kept.update(_CONVERTER.loads(path.read_bytes(), dict[str, Judgement]))
    before = dict(kept)
    try:
        yield
    finally:
        if kept != before:
            with suppress(InputError, OSError), history.locked():
                write_together({path: _CONVERTER.dumps(kept).encode()})
