"""Sets a translation beside the game as it now stands: what can be printed, and what a translator has to look at."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import Factory, define, evolve

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, Location, Severity
from cardlang.press.translation.numbers_and_icons import icons_in, numbers_differ
from cardlang.press.translation.wordings import WORD, Wording, wordings_of
from cardlang.sources.blocks import Field
from cardlang.sources.passages import Passage
from cardlang.sources.spreadsheets.grid import Row, quoted
from cardlang.sources.translation_lists import EARLIER, ORIGINAL, TranslationList, id_key, read_translation
from cardlang.sources.wrapping import unwrapped
from cardlang.spelling import did_you_mean, folded

_NEVER_RULES = ("Name", "Flavour")
_SPOILT = re.compile(r"#(NAME\?|REF!|VALUE!|ERROR!|N/A)|Err:5[0-9]{2}")  # a text that was taken for a formula


@define
class Entry:
    """One row. `standing` are the parts to print. `changed` has the earlier English of those that are out of date."""

    wording: Wording
    row: Row | None
    standing: dict[str, Passage] = Factory(dict)
    changed: dict[str, Passage] = Factory(dict)
    findings: list[Diagnostic] = Factory(list)

    @property
    def is_done(self) -> bool:
        return self.standing.keys() == self.wording.parts.keys() and not self.changed


@define
class Translation:
    language: str
    listed: TranslationList
    entries: dict[str, Entry]  # by id
    problems: list[Diagnostic]  # with the list as a whole

    def diagnostics(self, cards: Iterable[str] | None = None) -> list[Diagnostic]:
        """About these cards, or else all of them, and about what the cards share."""
        wanted = self.entries.keys() if cards is None else set(cards)
        chosen = [one for one in self.entries.values() if one.wording.kind != "Card" or one.wording.id in wanted]
        found = [*self.problems, *(finding for one in chosen for finding in one.findings)]
        if words := [quoted(one.wording.name) for one in chosen if one.wording.kind == WORD and not one.standing]:
            message = f'These words have no translation into "{self.language}": {", ".join(words)}'
            found.append(
                Diagnostic("warning", "missing-translation", message, self.listed.tab.at(), _fill(self.language))
            )
        return found


def compared(design: Design, language: str, path: Path) -> Translation:
    problems: list[Diagnostic] = []
    listed = read_translation(path, problems)
    entries = {one.id: Entry(one, listed.by_id.get(id_key(one.id))) for one in wordings_of(design)}
    earlier = {
        (entry.wording.id, part): was
        for entry in entries.values()
        for part, english in entry.wording.parts.items()
        if (was := listed.cell(entry.row, f"{EARLIER} {part}") or listed.cell(entry.row, f"{ORIGINAL} {part}"))
        if listed.cell(entry.row, part) and _essence(was) != _essence(english)
    }
    reworded = _only_reworded(design, {key: was for (key, part), was in earlier.items() if part == "Text"})
    for key, entry in entries.items():
        for part in entry.wording.parts:
            if (key, part) in earlier and not (part == "Text" and key in reworded):
                entry.changed[part] = earlier[key, part]
        _judge(entry, listed, language)
    return Translation(language, listed, entries, [*problems, *_about_the_list(listed, entries, design, language)])


def _essence(passage: Passage) -> str:
    return folded(re.sub(r"[.,;:!]+(?!\d)", " ", unwrapped(passage)))


def _only_reworded(design: Design, texts: dict[str, Passage]) -> set[str]:
    """The cards that play just as they would with these texts, judged as an erratum is."""
    if not (texts and design.vocabulary):
        return set()
    from cardlang.review.errata.changes import Version, changes_between
    from cardlang.review.errata.revisions import recompiled

    blocks = [
        block.setting(Field("Text", evolve(was, marked=now.marked, emphasis=""), was.locate()))
        if block.kind == "Card" and (was := texts.get(block.id)) and (now := block.get("Text"))
        else block
        for block in design.sources.blocks
    ]
    before = recompiled(design, evolve(design.sources, blocks=blocks, problems=[]))
    return {
        one.block.id for one in changes_between(Version(before), Version(design)) if one.card and one.kind == "wording"
    }


def _judge(entry: Entry, listed: TranslationList, language: str) -> None:
    wording, missing = entry.wording, []

    def say(severity: Severity, code: str, message: str, at: Location, hint: str) -> None:
        entry.findings.append(
            Diagnostic(severity, code, message, at, hint, wording.name if wording.kind == "Card" else None)
        )

    for part, english in wording.parts.items():
        what = f'{part.lower()} of "{wording.name}"'
        if not (own := listed.cell(entry.row, part)) or _SPOILT.fullmatch(own.flat):
            missing.append(part.lower())
            continue
        if was := entry.changed.get(part):
            hint = f"It was {quoted(was.text)}, and is now {quoted(english.text)}.\n"
            hint += f'Run "cardlang translate", revise this cell, and empty the one under "{EARLIER} {part.lower()}".'
            if part not in _NEVER_RULES:
                message = f'The {what} has changed since it was translated into "{language}", so the English is printed'
                say("warning", "stale-translation", message, own.locate(), hint)
                continue
            message = f'The {what} has been reworded since it was translated into "{language}"'
            say("note", "reworded", message, own.locate(), hint)
        entry.standing[part] = evolve(own, marked=english.marked)
        for kind in () if part in _NEVER_RULES else _differences(english, own, language):
            message = f'In "{language}", the {what} has other {kind} than the English'
            say("warning", f"translation-{kind}", message, own.locate(), f"The English is: {english.flat}")
    if missing and wording.kind != WORD:
        message = f'"{wording.name}" has no {" or ".join(missing)} in "{language}"'
        say(
            "warning",
            "missing-translation",
            message,
            listed.tab.at(entry.row.number if entry.row else None),
            _fill(language),
        )


def _differences(english: Passage, own: Passage, language: str) -> Iterator[str]:
    if numbers_differ(english.text, own.text, language):
        yield "numbers"
    if icons_in(english.text) != icons_in(own.text):
        yield "icons"


def _fill(language: str) -> str:
    return f'The English is printed meanwhile. "cardlang translate GAME {language}" adds any rows that the list lacks.'


def _about_the_list(
    listed: TranslationList, entries: dict[str, Entry], design: Design, language: str
) -> Iterator[Diagnostic]:
    known = set(map(id_key, [*entries, *(card.face.id for card in design.cards)]))
    for key, row in listed.by_id.items():
        if (
            key not in known
            and (cell := listed.cell(row, "Id"))
            and (listed.cell(row, "Name") or listed.cell(row, "Text"))
        ):
            by_name = next(
                (f'That card\'s id is "{one}".' for one, e in entries.items() if folded(e.wording.name) == key), None
            )
            hint = by_name or did_you_mean(cell.flat, entries, "If the card was renamed, put its new id here.")
            message = f'The game has no card or word "{cell.flat}", so this row is not used'
            yield Diagnostic("warning", "unused-translation", message, cell.locate(), hint)
    if any("Text" in one.standing and not listed.cell(one.row, f"{ORIGINAL} text") for one in entries.values()):
        message = "This list does not say what English each text was made from, so a later change would go unnoticed"
        hint = f'"cardlang translate GAME {language}" adds the English as it now stands.'
        yield Diagnostic("note", "no-original", message, listed.tab.at(), hint)
