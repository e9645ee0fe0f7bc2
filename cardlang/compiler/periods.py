"""Compiles phrases of time: "during your turn", "this Turn", "at the end of the next round"."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from cardlang.compiler import references
from cardlang.compiler.phrases import POSSESSIVES, Head, head_of
from cardlang.compiler.scope import Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Moment

Use = Literal["during", "until", "at", "each"]
_THE_GAME, _THIS_PHASE = "game", "phase"
_USES: dict[str, tuple[Use, bool]] = {
    **dict.fromkeys(("during", "in", "on", "during each of", "next"), ("during", False)),
    **dict.fromkeys(("this", "until the end of", "until end of", "for the rest of"), ("until", True)),
    **dict.fromkeys(("until", "until the start of"), ("until", False)),
    **{f"at the {word} of{each}": ("at", False) for word in ("start", "beginning") for each in ("", " each of")},
    **dict.fromkeys(("at the end of", "at end of", "at the end of each of"), ("at", True)),
    **dict.fromkeys(("each", "per", "a"), ("each", False)),
    "at": ("at", False),
}


@frozen
class Period:
    """`moment` is None for the whole game. `once` is for "the next" of something."""

    use: Use
    moment: Moment | None
    once: bool = False
    unowned: bool = False  # "next turn", which is the next of whoever the text is about
    through: bool = False  # "until the end of the next ...", which does not end with this one

    @property
    def condition(self) -> e.Test:
        """That it is now this period."""
        moment = self.moment
        if moment is None or moment.phase is None:
            return e.ALWAYS
        whose = [] if moment.whose is None else [e.Matches(e.ACTIVE_PLAYER, e.Among(moment.whose))]
        return e.all_of([e.During(moment.phase), *whose])


def phase_of(head: Head, scope: Scope, end: bool = False) -> tuple[Moment | None, bool]:
    """The phase that a head names, and whether it is one particular occasion of it."""
    head.only(scope, "the", "this", "a", "any", "each", "every", "next", *POSSESSIVES)
    noun = head.last
    is_phase = noun is not None and (noun.kind == "phase" or head.is_word(_THE_GAME, _THIS_PHASE))
    if noun is None or not is_phase:
        raise scope.misfit(head.node, "a phase of the game", weak=True)
    once = "next" in head.marks or "this" in head.marks
    if head.is_word(_THE_GAME):
        return None, once
    whose = None if scope.vocabulary.turns_are_shared and "next" in head.marks else references.owner(head, scope)
    return Moment(noun.name if noun.kind == "phase" else None, end, whose), once


def period(node: Node, scope: Scope) -> Period:
    word, *heads = node.children
    head, *outer = (head_of(one, scope) for one in heads)
    use, end = _USES[word.meaning]
    if word.meaning in ("this", "each", "per", "a") and (head.marks or head.owner):
        raise scope.stray(node)
    if use == "during" and "this" in head.marks:
        use, end = "until", True
    moment, once = phase_of(head, scope, end)
    for enclosing in outer:  # "of any Turn" adds nothing, and "of your Turn" says whose
        around, particular = phase_of(enclosing, scope)
        if around is None or moment is None or moment.whose or (particular and use == "during"):
            raise scope.stray(node)
        once |= particular
        moment = Moment(moment.phase, end, around.whose)
    unnamed = moment is None or moment.phase is None
    if (unnamed and use == "at") or (unnamed and use == "until" and not end):
        raise scope.misfit(head.node, "the name of a phase")
    once |= word.meaning == "next"
    if use == "during" and once and unnamed:
        raise scope.misfit(head.node, "the name of a phase")
    through = use == "until" and end and any("next" in one.marks for one in (head, *outer))
    return Period(use, moment, once, word.meaning == "next", through)


def is_duration(node: object) -> bool:
    """Whether text with this period lasts for a time: from now, or through the next of some phase."""
    if not isinstance(node, Node) or node.data != "period":
        return False
    use, marks = (
        _USES[node.children[0].meaning][0],
        [getattr(word, "meaning", None) for word in node.children[1].children],
    )
    return use == "until" or (use == "during" and ("next" in marks or node.children[0].meaning == "next"))


def is_a_moment(node: Node) -> bool:
    return node.data == "period" and _USES[node.children[0].meaning][0] == "at"


def recurs(node: Node, scope: Scope) -> bool:
    """ "Each Turn", "per Turn", "in each Turn"."""
    if node.data != "period":
        return False
    use, marks = _USES[node.children[0].meaning][0], head_of(node.children[1], scope).marks
    return use == "each" or (use == "during" and marks in (("each",), ("every",), ("a",), ("an",)))


def so_far(node: Node, scope: Scope) -> str | None:
    """The phase that a question about the past looks back over, or None for the whole game."""
    found = period(node, scope)
    moment = found.moment
    looks_back = node.children[0].meaning in ("this", "each", "per", "a", "during", "in")
    if not looks_back or (moment is not None and (moment.phase is None or moment.whose is not None)):
        raise scope.stray(node, 'To look back, name a phase or the game, as in "this Turn".')
    return moment.phase if moment else None
