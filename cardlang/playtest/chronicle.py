"""Tells the log in sentences: the game's own verbs, and the dice, counters and states that they touch."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from attrs import evolve, field, frozen

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing, with_article
from cardlang.lexicon.inflection import possessive, singular, with_s
from cardlang.playtest.asides import START, Aside, Bookmark
from cardlang.playtest.figures import compared
from cardlang_engine.effects.instructions import Act, ForEach
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import YOU, Pick, Select
from cardlang_engine.rulebook import MOVE, TURN
from cardlang_engine.rules.logbook import APPLIES
from cardlang_engine.state.position import BECOME, CHANGE, FIGURE, HINT, ROLL, TEST, Entry
from cardlang_engine.views import HIDDEN, SECRET, Happening, Viewer

_NOBODY = "nobody"


@frozen
class Line:
    """A phase's heading, or a sentence with the card or rule that caused it and any task that it sets the people.

    `figures` are scores or roles. A `forced` move was the only one that the reader had. The line ends `at` this place.
    """

    text: str
    cause: str = ""
    depth: int = 0
    heading: bool = False
    task: str = ""
    figures: bool = False
    forced: bool = field(default=False, eq=False)
    turn: int = field(default=0, eq=False)
    at: Bookmark = field(default=START, eq=False)


class _Run(NamedTuple):
    """The same thing done to several cards, by the lines of the log from `start` up to `end`."""

    told: Happening
    firsts: list[str]
    start: int
    end: int


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def counted(names: Sequence[str]) -> list[str]:
    """Each name once, with its number where it comes again."""
    return [
        name if count == 1 else f"{count} hidden cards" if name == HIDDEN else f"{count} × {name}"
        for name, count in Counter(names).items()
    ]


def _pointed_out(player: str, value: str, places: Sequence[str]) -> str:
    several = len(places) > 1
    if not places or "0" in places:
        return f"{len(places) or 'none'} of {possessive(player)} cards {'are' if several else 'is'} {value}"
    return f"{possessive(player)} card{'s' * several} {listing(places, 'and')} {'are' if several else 'is'} {value}"


class Chronicle:
    def __init__(self, viewer: Viewer, english: English, asides: Sequence[Aside] = ()) -> None:
        self.viewer, self.english, self.program, self.asides = viewer, english, viewer.game.program, asides
        self._rules = {rule.name for rule in self.program.rulebook.rules}

    def lines(self, since: Bookmark) -> list[Line]:
        """A phase in which nothing happens has no heading, and a phase is not named as a cause."""
        lines: list[Line] = []
        log, phases = self.viewer.s.log or [], self.program.phases
        turn = self.viewer.game.turn - sum(one.verb == "begin" and one.cause == TURN for one in log[since.lines :])
        heading: Line | None = None
        moves: dict[str | None, Aside] = {}  # by verb, the moves that have been chosen and not yet told
        depth = 0  # of the last of them, beside which a pass or a score is told
        for part in self._story(since):
            if isinstance(part, _Run):
                told, at = part.told, Bookmark(part.end)
                if told.verb == "begin" or told.verb in moves or not told.depth:
                    depth = told.depth
                if told.verb == "begin" and told.cause == TURN:
                    turn, heading, moves = turn + 1, None, {}
                    taken_in_turn = phases[TURN].rotates and len(self.program.layout.players) > 1
                    lines.append(
                        Line(f"{TURN} {turn}" + f": {told.actor}" * taken_in_turn, heading=True, turn=turn, at=at)
                    )
                    continue
                if told.verb == "begin":  # one that a verb begins is part of that verb
                    heading = heading if told.depth else Line(told.cause, depth=1, heading=True, turn=turn, at=at)
                    continue
                if told.verb == FIGURE:
                    words = capital(compared(self.viewer, self.english.vocabulary, part.start))
                    if any(one.line == part.start and one.text.startswith(words) for one in self.asides):
                        continue  # the phase has opened with it
                    line = Line(words, self._cause(told), told.depth, figures=True)
                else:
                    line = self._line(part, moves.pop(told.verb, None))
                if line.task and lines and lines[-1].task == line.task:  # once is enough for several in a row
                    lines[-1] = evolve(lines[-1], task="")
            elif (aside := self.asides[part]).kind == "move":
                moves[aside.text] = aside
                continue
            else:
                at = Bookmark(aside.line, part + 1)
                line = Line(
                    aside.text, aside.cause, depth, figures=aside.kind != "pass", forced=self._was_forced(aside)
                )
            lines += [*filter(None, [heading]), evolve(line, turn=turn, at=at)]
            heading = None
        return lines

    def _was_forced(self, move: Aside | None) -> bool:
        return move is not None and move.forced and move.player == self.viewer.player

    def _cause(self, told: Happening) -> str:
        return "" if told.cause in (*self.program.phases, told.actor) else told.cause

    def _line(self, run: _Run, move: Aside | None) -> Line:
        told, verb = run.told, self.program.verbs.get(run.told.verb or "")
        cause = self._cause(told)
        if verb and not move and self._is_upkeep(run):
            told = evolve(told, actor=_NOBODY)
        elif verb and not move and told.actor in self.english.vocabulary.players and self._is_automatic(told):
            told, cause = evolve(told, actor=told.cause), ""
        words = capital(self._deed(told, run.firsts) if verb else self._outcome(told, run.firsts))
        forced = self._was_forced(move) and run.end == run.start + 1
        return Line(
            words + "." * (words[-1] not in ".!?"), cause, told.depth, task=verb.tell if verb else "", forced=forced
        )

    def _is_upkeep(self, run: _Run) -> bool:
        """Whether a rule or a phase does this to the cards by itself, and the log only names whose Turn it is.

        That is so when it merely moves or shuffles them, or sends them to the pile of a player who is not acting.
        """
        told, s, layout = run.told, self.viewer.s, self.viewer.layout
        log = s.log or []
        end = next((n for n in range(run.end, len(log)) if not log[n].implied), len(log))
        entries = log[run.start : end]
        actor, by_a_phase = entries[0].event[0], told.cause in self.program.phases
        if not (by_a_phase or told.cause in self._rules) or actor not in layout.players or not run.firsts:
            return False
        if told.verb in ("move", "shuffle"):
            return not told.depth
        cards = {entry.event[2] for entry in entries if entry.verb == told.verb}
        places = [entry.event[3] for entry in entries if entry.verb == "move" and entry.event[2] in cards]
        return len({s.player(layout.holder[max(place, ~place)]) for place in places} - {0, actor}) > 0

    def _is_automatic(self, told: Happening) -> bool:
        """Whether the rule or phase only does this as it goes through some cards, with nobody named or choosing."""
        book = self.program.rulebook

        def work_out() -> bool:
            causes = tuple(one for some in (book.phases, book.rules) for one in some if one.name == told.cause)
            loops = (one for one in find(causes, ForEach) if isinstance(one.things, Select) and not one.things.players)
            within = {id(act) for loop in loops for act in find(loop.body, Act)}
            acts = [act for act in find(causes, Act) if act.verb == told.verb]
            return bool(acts) and all(id(act) in within and act.actor == YOU and not find(act, Pick) for act in acts)

        return self.program.once(("automatic", told.verb, told.cause), work_out)

    def _story(self, since: Bookmark) -> Iterator[_Run | int]:
        """The runs, with the number of each aside in its place among them."""
        log = self.viewer.s.log or []
        # The heading of a phase that had only just begun is still owed.
        owed = since.lines > 0 and log[since.lines - 1].verb == "begin" and log[since.lines - 1].cause != TURN
        told = any(one.line == since.lines and one.kind != "move" for one in self.asides[: since.asides][-4:])
        waiting = deque(range(since.asides, len(self.asides)))
        breaks = [self.asides[n].line for n in waiting if self.asides[n].kind == "pass"]
        for run in self._runs(since.lines - (owed and not told), breaks):
            while waiting and self.asides[waiting[0]].line <= run.start:
                yield waiting.popleft()
            while waiting and self.asides[waiting[0]].line < run.end and self.asides[waiting[0]].kind == "move":
                yield waiting.popleft()
            yield run
        yield from waiting

    def _runs(self, since: int, breaks: Sequence[int]) -> Iterator[_Run]:
        """What is worth telling, with the same thing done to several cards in a row as one line."""

        def kind(numbered: tuple[int, Happening]) -> object:
            number, told = numbered
            verb = self.program.verbs.get(told.verb or "")
            if verb and verb.parameters and verb.parameters[0].kind in ("card", "player"):
                return told.verb, told.actor, told.objects[1:], told.cause, told.depth, bisect_right(breaks, number)
            return evolve(told, actor="") if told.verb == BECOME else number

        log: Iterator[tuple[int, Happening]] = enumerate(self.viewer.log(since), since)
        log = ((n, told) for n, told in log if not (told.depth and self._is_clockwork(n)))
        worth = (
            (n, told)
            for n, told in log
            if (not told.implied or self._is_unsaid(n))
            and told.verb not in ("affect", APPLIES)
            and not self._is_nil(told)
        )
        for _, group in groupby(worth, kind):
            numbers, run = zip(*group, strict=True)
            firsts = [told.actor if told.verb == BECOME else told.objects[0] for told in run if told.objects]
            yield _Run(run[0], firsts, numbers[0], numbers[-1] + 1)

    def _is_unsaid(self, line: int) -> bool:
        """Whether a move is news beside its verb: it is to a space, or an amount has done it, as damage may."""
        if (entry := (self.viewer.s.log or [])[line]).verb != MOVE:
            return False
        verb = self.program.verbs.get(self._outer(line).verb)
        return entry.event[3] in self.viewer.layout.coordinates or any(
            one.kind == "number" for one in (verb.parameters[:1] if verb else ())
        )

    def _outer(self, line: int) -> Entry:
        log = self.viewer.s.log or []
        return next((log[n] for n in reversed(range(line)) if log[n].depth < log[line].depth), log[line])

    def _is_clockwork(self, line: int) -> bool:
        """Whether it only repeats a verb that the designer did not write, as a Trick's "play" does its "lead"."""
        log, supplied = self.viewer.s.log or [], self._supplied
        if not supplied or (entry := log[line]).verb not in supplied:
            return False
        return (outer := self._outer(line)).verb in supplied and outer.cause == entry.cause

    @cached_property
    def _supplied(self) -> set[str]:
        return {name for name, verb in self.english.vocabulary.verbs.items() if verb.block and verb.block.generated}

    def _is_nil(self, told: Happening) -> bool:
        """Such as "suffers 0 hits"."""
        if told.name in self.english.vocabulary.untold:
            return True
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
        if told.verb == HINT:
            return _pointed_out(told.actor, values[0], values[1:])
        state = english.vocabulary.states.get(name)  # being out of the game is the engine's own
        opposite = (state and state.items("Opposite")) or [f"no longer {name}"]
        who = listing(counted(subjects), "and")
        are = f"{who} are" if len(subjects) > 1 else english.agree(who, "be")
        return f"{are} now {name if values == ('1',) else opposite[0]}".replace(" now no longer ", " no longer ")
