"""Tells the log in sentences: the game's own verbs, and the dice, counters and states that they touch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing, with_article
from cardlang.lexicon.inflection import possessive, singular, with_s
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Pick
from cardlang_engine.rulebook import TURN
from cardlang_engine.rules.logbook import APPLIES
from cardlang_engine.state.position import BECOME, CHANGE, ROLL, TEST
from cardlang_engine.views import HIDDEN, SECRET, Happening, Viewer

_NOBODY = "nobody"


@frozen
class Line:
    """A phase's heading, or a sentence with the card or rule that caused it and any task that it sets the people."""

    text: str
    cause: str = ""
    depth: int = 0
    heading: bool = False
    task: str = ""


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def counted(names: Sequence[str]) -> list[str]:
    """Each name once, with its number where it comes again."""
    return [
        name if count == 1 else f"{count} hidden cards" if name == HIDDEN else f"{count} × {name}"
        for name, count in Counter(names).items()
    ]


class Chronicle:
    def __init__(self, viewer: Viewer, english: English) -> None:
        self.viewer, self.english, self.program = viewer, english, viewer.game.program

    def lines(self, since: int) -> list[Line]:
        """A phase in which nothing happens has no heading, and a phase is not named as a cause."""
        lines: list[Line] = []
        log, phases = self.viewer.s.log or [], self.program.phases
        turn = self.viewer.game.turn - sum(entry.verb == "begin" and entry.cause == TURN for entry in log[since:])
        heading = None
        # The heading of a phase that had only just begun is still owed.
        owed = since > 0 and log[since - 1].verb == "begin" and log[since - 1].cause != TURN
        for told, firsts in self._runs(self.viewer.log(since - owed)):
            if told.verb == "begin" and told.cause == TURN:
                turn, heading = turn + 1, None
                taken_in_turn = phases[TURN].rotates and len(self.program.layout.players) > 1
                lines.append(Line(f"{TURN} {turn}" + f": {told.actor}" * taken_in_turn, heading=True))
            elif told.verb == "begin":  # one that a verb begins is part of that verb
                heading = heading if told.depth else Line(told.cause, depth=1, heading=True)
            else:
                lines += [heading] if heading else []
                heading, cause = None, "" if told.cause in (*phases, told.actor) else told.cause
                verb = self.program.verbs.get(told.verb or "")
                words = capital(self._deed(told, firsts) if verb else self._outcome(told, firsts))
                task = verb.tell if verb else ""
                if task and lines and lines[-1].task == task:  # once is enough for several in a row
                    lines[-1] = evolve(lines[-1], task="")
                lines.append(Line(words + "." * (words[-1] not in ".!?"), cause, told.depth, task=task))
        return lines

    def _runs(self, log: Sequence[Happening]) -> Iterator[tuple[Happening, list[str]]]:
        """What is worth telling, with the same thing done to several cards in a row as one line."""

        def kind(numbered: tuple[int, Happening]) -> object:
            number, told = numbered
            verb = self.program.verbs.get(told.verb or "")
            if verb and verb.parameters and verb.parameters[0].kind in ("card", "player"):
                return evolve(told, objects=told.objects[1:])
            return evolve(told, actor="") if told.verb == BECOME else number

        worth = (
            told for told in log if not told.implied and told.verb not in ("affect", APPLIES) and not self._is_nil(told)
        )
        for _, group in groupby(enumerate(worth), kind):
            run = [told for _, told in group]
            yield run[0], [told.actor if told.verb == BECOME else told.objects[0] for told in run if told.objects]

    def _is_nil(self, told: Happening) -> bool:
        """Such as "suffers 0 hits"."""
        verb = self.program.verbs.get(told.verb or "")
        return bool(verb and told.objects == ("0",) and verb.parameters[0].kind == "number")

    def _deed(self, told: Happening, firsts: Sequence[str]) -> str:
        verb, english, first = told.verb or "", self.english, listing(counted(firsts), "and")
        be = "are" if len(firsts) > 1 else "is"
        if first and self._is_by_chance(told):
            return f"{first} {be} chosen at random"
        if told.actor == _NOBODY and first:
            return f"{first} {be} {english.past(verb)}{english.objects(verb, [None, *told.objects[1:]])}"
        rest = list(told.objects[1:])
        parameters = self.program.verbs[verb].parameters
        if (
            first == "1" and rest and parameters[1].levels and not parameters[1].preposition
        ):  # the level is what is counted
            rest[0] = singular(rest[0]) or rest[0]
        objects = english.objects(verb, [self._turned_on(told.actor, words) for words in (first, *rest)])
        return english.agree(told.actor, verb.removesuffix(" player")) + objects

    def _is_by_chance(self, told: Happening) -> bool:
        """The log does not say how a choice was made, so this holds only where its cause could make no other sort."""
        if not (told.verb or "").startswith("choose"):
            return False
        book, name = self.program.rulebook, told.cause.partition(" #")[0]
        causes = tuple(one for some in (book.phases, book.rules, book.faces) for one in some if one.name == name)
        acts = [act for act in find((causes, tuple(verb.body for verb in book.verbs)), Act) if act.verb == told.verb]
        return bool(causes and acts) and all(isinstance(pick := act.objects[0], Pick) and pick.random for act in acts)

    def _turned_on(self, actor: str, words: str) -> str:
        """An object that is the actor, or a place of theirs. Any other card of that name would have a number."""
        is_player = actor in self.english.vocabulary.players
        if words == actor != HIDDEN and not is_player:
            return "itself"
        owner = f"{possessive(actor)} "
        return ("their " if is_player else "its ") + words.removeprefix(owner) if words.startswith(owner) else words

    def _outcome(self, told: Happening, subjects: Sequence[str]) -> str:
        english, name, values = self.english, told.name or "", told.objects
        if told.verb == ROLL:
            rolls = "the dice show" if told.actor == _NOBODY else english.agree(told.actor, "roll")
            return f"{rolls} {'in secret' if SECRET in values else listing(values, 'and')}"
        if told.verb == TEST:
            results = [f"{value.lstrip('-')} {'fails' if value.startswith('-') else 'passes'}" for value in values]
            tests = with_article(name) if len(values) == 1 else f"{len(values)} {with_s(name)}"
            return f"{english.agree(told.actor, 'take')} {tests}: {', '.join(results)}"
        if told.verb == CHANGE:
            whose = "" if told.actor == _NOBODY else f"{possessive(told.actor)} "
            return f"{whose}{name}: " + (SECRET if SECRET in values else f"{values[1]} (was {values[0]})")
        opposite = english.vocabulary.states[name].items("Opposite") or [f"no longer {name}"]
        who = listing(counted(subjects), "and")
        are = f"{who} are" if len(subjects) > 1 else english.agree(who, "be")
        return f"{are} now {name if values == ('1',) else opposite[0]}".replace(" now no longer ", " no longer ")
