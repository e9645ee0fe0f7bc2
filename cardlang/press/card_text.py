"""Sets a card's text in runs: keywords and opening verbs in bold, reminders in italics."""

from itertools import groupby

from cardlang.compiler.vocabulary import Form, Vocabulary
from cardlang.press.contents import Paragraph, Run, Style
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import divide, reminders


def unwrapped(passage: Passage) -> str:
    """The text with the line breaks that it means. In a block file, a sentence may simply run over."""
    lines = passage.text.split("\n")
    text = lines[0]
    for line in lines[1:]:
        runs_over = passage.cell is None and not text.endswith(tuple(".:!)")) and line.lstrip()[:1] not in "+-*•"
        text += f" {line.strip()}" if runs_over else f"\n{line}"
    return text


def paragraphs(passage: Passage | None, vocabulary: Vocabulary | None) -> tuple[Paragraph, ...]:
    if passage is None:
        return ()
    passage = Passage.of(unwrapped(passage))
    letters: list[tuple[str, Style]] = [(letter, "plain") for letter in passage.text]
    if vocabulary is not None:
        for start, end in reminders(passage, vocabulary.lexicon):
            letters[start:end] = [(letter, "reminder") for letter, _ in letters[start:end]]
        for start, end, reminder in reversed(_keywords(passage, vocabulary)):
            letters[start:end] = [(letter, "keyword") for letter, _ in letters[start:end]]
            after = end + passage.text.startswith(".", end)
            letters[after:after] = [(letter, "reminder") for letter in (f" ({reminder})" if reminder else "")]
    lines = (list(line) for is_break, line in groupby(letters, lambda pair: pair[0] == "\n") if not is_break)
    return tuple(
        tuple(Run("".join(letter for letter, _ in run), style) for style, run in groupby(line, lambda pair: pair[1]))
        for line in lines
    )


def _keywords(passage: Passage, vocabulary: Vocabulary) -> list[tuple[int, int, str]]:
    """Where a sentence opens with a keyword or one of the game's verbs, and the keyword's reminder."""
    found = []
    for sentence in divide(passage, vocabulary.lexicon):
        for end, readings in reversed(list(vocabulary.lexicon.matches(sentence.atoms, 0))):
            keyword = next((vocabulary.keywords[str(r.meaning)] for r in readings if r.terminal == "KEYWORD"), None)
            verbs = (vocabulary.verbs[r.meaning.verb] for r in readings if isinstance(r.meaning, Form))
            if keyword or any(verb.block for verb in verbs):
                reminder = keyword.text("Reminder") if keyword else ""
                found.append((sentence.atoms[0].start, sentence.atoms[end - 1].end, reminder))
                break
    return found
