"""Says what a text means, from its effect objects alone, in sentences that compile back to the same meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from attrs import evolve

from cardlang.explain.instructions import Lines, indented, sentence, uncapital
from cardlang.explain.sequences import SequenceEnglish
from cardlang.explain.terms import fit
from cardlang.explain.wordings import MOST_TRIED, Draft, Ways, faithful
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Meaning, Replacement, StateRule, Trigger


def _this_or_another(abilities: list[Ability]) -> Trigger | None:
    """ "When this or another Beast is ..." compiles to a trigger for each."""
    match abilities:
        case [
            Trigger(e.Pattern(objects=(e.Role(e.Among(e.THIS)),)) as own) as first,
            Trigger(e.Pattern() as other),
            *_,
        ]:
            test = other.objects[0].test if other.objects else None
            if test and evolve(first, event=evolve(own, objects=other.objects)) == abilities[1]:
                either = e.Role(e.Among(e.Group((e.THIS, e.Select(test)))))
                return evolve(first, event=evolve(own, objects=(either,)))
    return None


class English(SequenceEnglish):
    def meaning(self, meaning: Meaning, runs_on: str | None = None) -> str:
        """The keywords, a paragraph for each ability, and then the instructions, under what sets them off."""
        lines, steps = self._paragraphs(meaning)
        if steps and runs_on:
            steps = [f"When this card is {self.past(runs_on)}:", *indented(steps)]
        return "\n".join([*lines, *steps])

    def whole_text(self, found: object) -> str:
        """What a card, a rule or a procedure does, as a text of that kind."""
        return self.meaning(found if isinstance(found, Meaning) else Meaning(found))  # type: ignore[arg-type]

    def settle(
        self, found: object, read: Callable[[str], object], wanted: object = None, most: int = MOST_TRIED
    ) -> bool:
        """Fixes on a wording of `found` that `read` takes to be it, or to be `wanted`. False if there is none."""
        drafts: dict[str, Ways] = {}

        def write(ways: Ways) -> Draft:
            self.taken, self.offered = ways, {}
            drafts[text := self.whole_text(found)] = ways
            return Draft(text, self.offered)

        text = faithful(found if wanted is None else wanted, write, read, most)
        self.taken, self.offered = drafts[text] if text is not None else {}, {}
        return text is not None

    def _paragraphs(self, meaning: Meaning) -> tuple[Lines, Lines]:
        abilities, steps = list(meaning.abilities), i.steps_of(meaning.instructions)
        unsaid, lines, first = list(meaning.keywords), list[str](), list[str]()
        for name, printed, own in self._keywords(unsaid):
            opening = i.steps_of(own.instructions)
            if name in unsaid and not own.abilities and fit(opening, steps[: len(opening)]) is not None:
                (first if opening else lines).append(sentence(printed))
                steps, unsaid = steps[len(opening) :], [one for one in unsaid if one not in (name, *own.keywords)]
        while abilities:
            for name, printed, own in self._keywords(unsaid):
                count = len(own.abilities)
                if count and all(fit(*pair) is not None for pair in zip(own.abilities, abilities, strict=False)):
                    said, unsaid = [sentence(printed)], [one for one in unsaid if one not in (name, *own.keywords)]
                    break
            else:
                count, said = self._twice(abilities[0], partial(self._abilities, abilities))
            abilities, lines = abilities[count:], lines + said
        rest = i.sequence(steps) if first else meaning.instructions
        said = self._twice(rest, lambda: (0, self.lines(rest)))[1]
        return [*(f"This card counts as {name}." for name in unsaid), *lines], first + said

    def _keywords(self, names: list[str]) -> Iterator[tuple[str, str, Meaning]]:
        return ((name, *one) for name in names for one in self.terms.keyword(name) if self.prefers("keyword", name))

    def _twice(self, part: object, write: Callable[[], tuple[int, Lines]]) -> tuple[int, Lines]:
        """The first time finds what must be named, so that "it" is never in doubt."""
        self.start(part)
        said = write()
        if self._names:
            self.start(part, keep_names=True)
            said = write()
        return said

    def _abilities(self, abilities: list[Ability]) -> tuple[int, Lines]:
        if (both := _this_or_another(abilities)) and self.prefers("this or another", both):
            return 2, self.triggered(both)
        if isinstance(abilities[0], Trigger | Replacement | StateRule):
            return 1, self.triggered(abilities[0])
        count, said = self.standing(abilities)
        return count, [sentence(said)]

    def paragraph(self, part: Ability | i.Instruction) -> Lines:
        return self._twice(
            part, lambda: self._abilities([part]) if isinstance(part, Ability) else (0, self.lines(part))
        )[1]

    def anything(self, found: object) -> str:
        """Whatever a reading of a sentence or a phrase has come to, on one line."""
        if isinstance(found, tuple) and hasattr(found, "_fields"):  # a description, or a term for a number
            parts = (getattr(found, name, None) for name in ("parts", "description", "things", "amount"))
            return next((self.anything(part) for part in parts if part is not None), "")
        if isinstance(found, tuple | list):
            return " ".join(map(self.anything, found))
        if isinstance(found, Ability | i.Instruction):
            return " ".join(line.strip() for line in self.paragraph(found))
        if isinstance(found, e.Test):
            return sentence(self.test(found))
        if isinstance(found, e.Value):
            return self.value(found)
        if isinstance(found, e.Pattern) and found.verbs:
            return sentence(self.event(found))
        parts = (getattr(found, name, None) for name in ("body", "things", "amount", "pattern", "test"))
        return next((self.anything(part) for part in parts if part is not None), "")

    def phrase(self, instruction: i.Instruction) -> str:
        """An instruction as part of a sentence, as in a list of choices."""
        lines = [uncapital(line.strip()).removesuffix(".") for line in self.paragraph(instruction)]
        return "".join(line + (" " if line.endswith(":") else "; ") for line in lines).removesuffix("; ")

    def text(self, ability: Ability) -> str:
        inner = English(self.vocabulary)
        inner.quotes_names, inner.taken, inner.offered = False, self.taken, getattr(self, "offered", {})
        return " ".join(line.strip() for line in inner.paragraph(ability))
