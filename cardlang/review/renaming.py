"""Works out how the texts of a game read once one of its cards or words has another name."""

import re
from collections.abc import Callable, Iterator

from attrs import frozen

from cardlang.compile.design import Design
from cardlang.lexicon.declarations import term_name
from cardlang.lexicon.inflection import pasts_of, singular, with_ing, with_s
from cardlang.lexicon.phrases import CARD_NAME
from cardlang.sources.blocks import Block
from cardlang.sources.games import printed_card
from cardlang.sources.rewriting import NAME, Form
from cardlang.spelling import folded

# The keys in which a card can be named, and that are read and not only printed.
NAMING_A_CARD = (
    *("text", "reading", "was", "does", "only if", "means", "usually", "holds", "set-up", "replaces", "starts in"),
    *("given", "do", "when", "then", "ask", "sweep", "policy", "priorities", "rows", "for", "waiting"),
)
# And those in which only a word can.
_NAMING_A_WORD = (
    *("types", "steps", "after", "before", "runs", "applies", "leaves in", "of", "belongs to", "refills from", "by"),
    *("paid in", "paired with", "resets", "dice", "needs", "for a player", "simulated", "levels", "deck"),
    *("shows", "corner", "hide", "times"),
)
_WORDS = ("Type", "Keyword", "Label", "Term", "Stat", "State", "Counter", "Zone", "Deck", "Phase", "Die", "Test")
RENAMED_KINDS = ("Card", "Verb", "Fact", *_WORDS)
ABOUT_A_CARD = ("Erratum", "Reading")  # the blocks whose own name is a card's
TITLED = ("Ruling", "Question")  # and those whose name is a sentence, which may have a card's in it


@frozen
class Mention:
    """One value of one block, before and after. Unless it is `sure`, the same words may mean something else there."""

    block: Block
    entry: int
    key: str
    was: str
    now: str
    sure: bool

    @property
    def lines(self) -> list[tuple[str, str, str]]:
        """Only those that change, out of a long value."""
        pairs = list(zip(self.was.splitlines(), self.now.splitlines(), strict=False))
        return [(self.key, was, now) for was, now in pairs if was != now] or [(self.key, self.was, self.now)]

    @property
    def id(self) -> str:
        at = self.block.title.locate()
        return f"{at.file}:{at.tab}:{at.line}:{self.entry}"


def is_read(key: str) -> bool:
    return key.casefold() in NAMING_A_CARD or key.casefold() in _NAMING_A_WORD


def name_in_title(block: Block) -> tuple[int, int]:
    """The part of its title that texts call it by: "bury" in "bury a card", and "score" in "a player's score"."""
    title = block.title.text
    if block.kind == "Verb":
        return 0, len(re.split(r"(?i)\s+an?\s", title)[0])
    if block.kind == "Term":
        return max(title.rfind(term_name(block)[1]), 0), len(title)
    if block.kind == "Shorthand":
        return len(title) - len(title.removeprefix("+N ")), len(title)
    return 0, len(title.removesuffix(" N") if block.kind in ("Keyword", "Label") else title)


def _spoken(block: Block) -> str:
    return " ".join(block.title.text[slice(*name_in_title(block))].split())


def _forms(block: Block, name: str) -> dict[str, str]:
    """What each form of its name becomes."""
    old = _spoken(block)
    if block.kind == "Verb":
        (was, _, rest), (now, _, more) = old.partition(" "), name.partition(" ")
        forms = {f"{end(was)} {rest}": f"{end(now)} {more}".strip() for end in (with_s, with_ing)}
        own = [one for one in block.items("Forms") if not re.search(r"(?i)[eo]r$", one)]
        pasts = [one for one in own if folded(one) not in map(folded, forms)] or pasts_of(old)
        forms |= {pasts[0]: pasts_of(name)[0], pasts[-1]: pasts_of(name)[-1]}
    elif block.kind in ("Counter", "Stat") and (one := singular(old)):
        forms = {one: singular(name) or name}
    else:
        forms = {} if block.get("Plural") else {with_s(old): with_s(name)}
    return {folded(form): new for form, new in (forms | {old: name}).items()}


class Renamer:
    def __init__(self, renamed: Block, name: str, design: Design) -> None:
        self.block, self.design, self.old = renamed, design, _spoken(renamed)
        self.forms, blocks, old = _forms(renamed, name), design.sources.blocks, folded(self.old)
        named = (block for block in blocks if block.kind not in (*TITLED, "Rule"))
        names = [one for block in named for one in _names(block, with_title=renamed.kind == "Card")]
        names += design.vocabulary.players if design.vocabulary else ()
        longer = {one for one in names if folded(one) not in self.forms and any(f in folded(one) for f in self.forms)}
        either = "|".join(map(_loosely, sorted([*longer, *self.forms], key=len, reverse=True)))
        edge = r"[\w-]" if renamed.kind == "Card" else r"\w"  # as in "non-Tool"
        self.pattern = re.compile(rf"(?i)(?<!{edge})(an?\s+)??({either})(?!{edge})")
        readings = design.vocabulary.lexicon.readings(self.old) if design.vocabulary else ()
        namesakes = [one for one in blocks if old in map(folded, (_spoken(one), *one.items("Also")))]
        self.is_shared = renamed.kind == "Card" and sum(one.kind == "Card" for one in namesakes) > 1
        if renamed.kind == "Card":
            self.is_another_word = any(one.kind in _WORDS for one in namesakes) or any(
                one.origin != CARD_NAME for one in readings
            )
        else:
            kinds = {one.kind.replace("Deck", "Zone") for one in namesakes if one.kind in RENAMED_KINDS}
            self.is_another_word = len(kinds) > 1

    def replacements(
        self, text: str, means_it: Callable[[int], bool] = lambda _: True
    ) -> Iterator[tuple[int, int, str]]:
        """Each stretch that changes, and its new words. An article changes with the name.

        `means_it` is asked about the start of each, where the same words can mean something else.
        """
        for found in self.pattern.finditer(text):
            if (name := self.forms.get(folded(found[2]))) is not None and means_it(found.start(2)):
                name = name[0].upper() + name[1:] if self.old[0].islower() and found[2][0].isupper() else name
                if found[1] and (article := found[1][0] + "n" * (name[0].casefold() in "aeiou")) != found[1].strip():
                    yield found.start(), found.start() + len(found[1].strip()), article
                yield *found.span(2), name

    def renamed(self, text: str) -> str:
        for start, end, words in reversed(list(self.replacements(text))):
            text = text[:start] + words + text[end:]
        return text

    def mentions(self, block: Block, form: Form) -> Iterator[Mention]:
        """What would change in one block, which now reads as the form does."""
        found = self._of_a_card if self.block.kind == "Card" else self._of_a_word
        for entry, (key, value) in ((NAME, ("Name", form.name)), *enumerate(form.entries)):
            if (sure := found(block, "" if entry == NAME else key.casefold(), value)) is not None:
                if (now := self.renamed(value)) != value:
                    yield Mention(block, entry, key, value, now, sure)

    def _of_a_card(self, block: Block, key: str, value: str) -> bool | None:
        """Whether the name surely means the card in this value, or None if the value is not one to change."""
        if not key:
            # An erratum that has renamed the card goes on finding it by the name that it was printed with.
            is_about = block.kind in ABOUT_A_CARD and folded(block.name) == folded(self.old)
            sure = not self.is_shared and (is_about or not self.is_another_word)
            return sure if is_about or block.kind in TITLED else None
        if key not in NAMING_A_CARD:
            return None
        is_a_list = key in ("replaces", "waiting") or (block.kind == "Deck" and value[:1].isdigit())
        is_text = self.design.vocabulary is not None or self.old in value
        is_text = is_text or printed_card(self.block, self.design.sources).name in value
        return not self.is_shared and is_text and (is_a_list or not self.is_another_word)

    def _of_a_word(self, block: Block, key: str, _value: str) -> bool | None:
        is_own = block.kind == self.block.kind and _spoken(block) == self.old
        if key:
            changes = is_read(key) or key in ("reminder", "tell") or (is_own and key == "forms")
        elif block.kind == "Erratum":
            changes = folded(block.name).startswith(folded(f"{self.block.kind} {self.old}"))
        else:
            is_twin = {block.kind, self.block.kind} == {"Zone", "Deck"} and folded(block.name) == folded(self.old)
            changes = is_twin or block.kind in ("Verb", "Term", "Shorthand", "Icon")
        return not self.is_another_word if changes else None


def _names(block: Block, with_title: bool) -> tuple[str, ...]:
    """A word's name in the title of a verb or a term is that word, and a card's is not that card."""
    name = block.name if with_title else _spoken(block)
    return name, with_s(name), *block.items("Id"), *block.items("Also")


def _loosely(name: str) -> str:
    return r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in name.split())
