"""Puts a translation's words on the cards."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from attrs import evolve, frozen

from cardlang.compile.design import Design
from cardlang.diagnostics import Diagnostic, Location, error, reporting
from cardlang.press.card_text import paragraphs, plain
from cardlang.press.contents import Face, Reference
from cardlang.press.looks import Look
from cardlang.press.translation.comparing import Translation, compared
from cardlang.press.translation.keywords import with_keywords
from cardlang.press.translation.wordings import KEYWORD, WORD, keywords_on
from cardlang.sources.command_lines import argument
from cardlang.sources.files import shown
from cardlang.sources.translation_lists import find_translation, language_of_file, translation_files
from cardlang.spelling import folded


@frozen(slots=False)
class TranslatedEdition:
    translation: Translation
    is_compiled: bool  # in a game, and not in a list alone, keywords are bold and reminders italic

    def face(self, face: Face) -> Face:
        entry = self.translation.entries.get(face.id)
        own = {part.casefold(): passage for part, passage in entry.standing.items()} if entry else {}
        text = paragraphs(own["text"]) if "text" in own else face.text
        keywords = (self._keywords[key] for key in sorted(keywords_on(face) & self._keywords.keys()))
        return evolve(
            face,
            name=own["name"].flat if "name" in own else face.name,
            text=with_keywords(text, keywords) if "text" in own and self.is_compiled else text,
            flavour=plain(paragraphs(own["flavour"])) if "flavour" in own else face.flavour,
            stats=tuple(
                (key, own[key.casefold()].flat if key.casefold() in own else value) for key, value in face.stats
            ),
            details=tuple((key, paragraphs(own.get(key.casefold())) or value) for key, value in face.details),
            cells=tuple((key, own.get(key.casefold(), value)) for key, value in face.cells),
            original=face,
            words=self._words,
        )

    def look(self, look: Look) -> Look:
        """An icon that stands before a word in the English stands before its translation too."""
        say = Face("", words=self._words).say
        icons = tuple(
            evolve(icon, words=tuple(dict.fromkeys([*icon.words, *map(say, icon.words)]))) for icon in look.icons
        )
        return evolve(
            look,
            title=say(look.title),
            back_title=say(look.back_title),
            icons=icons,
            language=self.translation.language,
        )

    def reference(self, reference: Reference) -> Reference:
        """Its cards are translated. Its rules stay in English."""
        say = Face("", words=self._words).say

        def listed(face: Face) -> Face:
            stats = tuple((say(label), value) for label, value in face.stats)
            return evolve(
                face,
                types=tuple(map(say, face.types)),
                ringed=tuple(map(say, face.ringed)),
                stats=stats,
            )

        decks = (
            evolve(deck, name=say(deck.name), faces=tuple(listed(self.face(one)) for one in deck.faces))
            for deck in reference.decks
        )
        return evolve(reference, title=say(reference.title), decks=tuple(decks))

    def diagnostics(self, faces: Sequence[Face]) -> list[Diagnostic]:
        return self.translation.diagnostics(face.id for face in faces)

    @cached_property
    def _words(self) -> dict[str, str]:
        words = (one for one in self.translation.entries.values() if one.wording.kind == WORD and one.standing)
        return {folded(one.wording.name): one.standing["Name"].flat for one in words}

    @cached_property
    def _keywords(self) -> dict[str, tuple[str, str]]:
        """The name and the reminder of each, in English where there is no other."""
        found = (one for one in self.translation.entries.values() if one.wording.kind == KEYWORD)
        parts = {folded(one.wording.name): one.wording.parts | one.standing for one in found}
        return {key: (one["Name"].flat, one["Text"].flat if "Text" in one else "") for key, one in parts.items()}


def translated_edition(design: Design, given: str | None) -> TranslatedEdition | None:
    """`given` is a language's code, or a list. None is the game in its own English."""
    if given is None:
        return None
    language, path = find_translation(given, design.sources)
    if not path.exists() and path != Path(given):
        if language == "en":
            return None
        known = ", ".join(filter(None, map(language_of_file, translation_files(design.sources))))
        hint = f"It has: {known}. " * bool(known) + f"To start one: cardlang translate GAME {argument(language)}"
        raise error(
            "unknown-language", f'{design.title} has no translation into "{language}"', Location(shown(path)), hint
        )
    return TranslatedEdition(compared(design, language, path), design.vocabulary is not None)


def translation_findings(design: Design) -> list[Diagnostic]:
    """About each of the game's translations."""
    found: list[Diagnostic] = []
    for path in translation_files(design.sources):
        with reporting(found):
            if language := language_of_file(path):
                found += compared(design, *find_translation(language, design.sources)).diagnostics()
            else:
                hint = 'Name a translation after its language\'s code, as in "de.csv" or "pt-BR.xlsx".'
                found.append(
                    Diagnostic("warning", "unread-file", f'"{path.name}" is not read', Location(shown(path)), hint)
                )
    return found
