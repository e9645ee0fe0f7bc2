"""Says what the name or the block under the cursor means."""

from cardlang.language_service.analysis import Analysis
from cardlang.language_service.documents import Document, Point, Span
from cardlang.sources.blocks import Block
from cardlang.sources.games import corrections_of, identity
from cardlang.sources.rewriting import Form, rewritten
from cardlang.suggest.failures import plainly

_WITH_A_MEANING = ("Card", "Erratum", "Rule", "Verb", "Phase", "Term", "Keyword", "Label", "Shorthand", "Ruling")
_MOST_SENSES = 3


def hover(document: Document, point: Point, analysis: Analysis) -> tuple[str, Span] | None:
    """A name gives its own meaning, and any other part of a block gives the block's."""
    block = document.block_at(point.line)
    if block is None or document.lines[point.line].strip()[:1] in ("", "#"):
        return None
    if name := analysis.definitions.at(document, point):
        return "\n\n".join(described(one, analysis) for one in name.blocks[:_MOST_SENSES]), name.span
    if block.kind not in _WITH_A_MEANING:
        return None
    return described(analysis.definitions.in_force(block), analysis), Span(point, point)


def described(block: Block, analysis: Analysis) -> str:
    """A block that has no meaning of its own, or that has a mistake, is shown as it is written."""
    form = Form.of(block)
    written = rewritten(form).text.rstrip()
    head, meaning, notes = written.partition("\n")[0], "", list[str]()
    if block.kind in _WITH_A_MEANING and analysis.design.vocabulary:

        def is_itself(other: Block) -> bool:
            return identity(other) == identity(block) and other.title.locate() == block.title.locate()

        with plainly():
            found = analysis.proofreader.read(written, is_itself, any(one.value.marked for one in block.fields))
            meaning, notes = found.explained()
    notes += ["This is with its errata."] * bool(corrections_of(block, analysis.design.sources))
    return "\n\n".join(filter(None, (f"{head}\n{meaning}" if meaning else written, "\n".join(notes))))
