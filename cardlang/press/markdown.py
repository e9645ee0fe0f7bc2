"""A game's reference as Markdown, escaped only where a designer's text would become markup."""

import re
from itertools import groupby
from textwrap import dedent, indent

from cardlang.press.contents import Paragraph, Reference, Ruling, Run
from cardlang.press.typesetting import templates

_INLINE = re.compile(
    r"""[\\`*\[|~]
      | (?<![^\W_])_ | _(?![^\W_])  # inside a word, an underscore is only an underscore
      | <(?!\s)
      | &(?=\#?\w+;)
      | \$(?!\d)                    # a price cannot close a formula
      | (?<!\S)\#(?=\#*\s*$)        # closes a heading
    """,
    re.VERBOSE,
)
# Matches up to the place where a backslash stops a line from opening a heading, quote, list or rule.
_OPENING = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=>|#+\s|[-+]\s|\+$|[-=:\s]+$))")
_EMPHASIS = {"keyword": ("**", "b"), "reminder": ("*", "i"), "both": ("***", "b")}


def reference_markdown(reference: Reference) -> str:
    template = templates().get_template("reference.md.j2")
    writers = (_inline, _prose, _styled, _lines, _multiline, _passage, _script)
    text = template.render({writer.__name__.lstrip("_"): writer for writer in writers}, game=reference)
    return text.rstrip("\n") + "\n"


def _escaped(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def _guarded(line: str) -> str:
    return _OPENING.sub(r"\g<0>\\", line)


def _inline(text: object) -> str:
    """Text for the middle of a line, a heading or a table cell."""
    return _escaped(" ".join(str(text).split()))


def _prose(text: str) -> str:
    """Text that begins a line. Blank lines still divide its paragraphs."""
    return "\n".join(line and _guarded(line) for line in map(_inline, text.strip().splitlines()))


def _styled(text: str, style: str) -> str:
    """Text in one style, to stand between spaces."""
    return _emphasised(" ".join(text.split()), style, "", "")


def _lines(paragraph: Paragraph) -> list[str]:
    """The lines of a paragraph of card text."""
    runs = [
        (style, "".join(run.text for run in group))
        for style, group in groupby((_in_words(run) for run in paragraph if run.text), lambda run: run.style)
    ]
    written = ""
    for index, (style, text) in enumerate(runs):
        if style == "plain":
            written += _escaped(text)
            continue
        following, after = runs[index + 1] if index + 1 < len(runs) else ("plain", "")
        # The run that follows puts its own marker, not its first letter, against this one's.
        after = after[:1] if following == "plain" or after[:1].isspace() else "*"
        written += _emphasised(text, style, written[-1:], after)
    return [_guarded(line.strip()) for line in written.splitlines() if line.strip()]


def _in_words(run: Run) -> Run:
    return Run(f"{{{run.text}}}") if run.style == "icon" else run


def _emphasised(text: str, style: str, before: str, after: str) -> str:
    stars, tag = _EMPHASIS[style]

    def wrap(match: re.Match[str]) -> str:
        words = match[0]
        left = text[: match.start()][-1:] or before
        right = text[match.end() :][:1] or after
        if _stars_work(left, words[0]) and _stars_work(right, words[-1]):
            return f"{stars}{_escaped(words)}{stars}"
        return f"<{tag}>{_escaped(words)}</{tag}>"

    return re.sub(r"\S(?:.*\S)?", wrap, text)


def _stars_work(outside: str, inside: str) -> bool:
    """Markdown ignores stars between a letter and punctuation, and merges stars that touch."""
    return not outside.strip() or outside in ".,:;!?()" or (inside.isalnum() and outside != "*")


def _multiline(text: str) -> bool:
    return "\n" in text.strip()


def _passage(text: str) -> str:
    """A rule's text: prose if it is one line, and otherwise verbatim, since its layout has meaning."""
    return _fenced(dedent(text).strip("\n")) if _multiline(text) else _prose(text)


def _script(ruling: Ruling) -> str:
    steps = (f"{heading}:\n{indent(dedent(text), '  ').rstrip()}".rstrip() for heading, text in ruling.steps)
    return _fenced("\n".join(steps))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
