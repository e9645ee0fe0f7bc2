"""Puts each answer that a game is given into the sentence that scripts it in a ruling."""

from collections.abc import Sequence

from attrs import evolve, frozen

from cardlang.compiler.english import English
from cardlang.compiler.vocabulary import Vocabulary
from cardlang.compiler.wording import listing
from cardlang.playtest.chronicle import capital
from cardlang.playtest.history import unlogged
from cardlang.playtest.positions import Position
from cardlang_engine import probes
from cardlang_engine.game import Game
from cardlang_engine.rulebook import TURN
from cardlang_engine.waiting import PASS, ByHand, Chance, Decision, Milestone, Option, Over, Question

_ANY_VERB = "choose"


@frozen
class Beat:
    """One stop of a game, with its sentence: `opening`, then any `item`, which can join a list of its like.

    One that is not `needed` is scripted only if it `hears` what the next sentence `says`, and so would take that
    sentence for its own. A ruling can start or stop only at a beat that has a `game`.
    """

    turn: int
    opening: str
    item: str = ""
    needed: bool = True
    says: object = None
    hears: frozenset[object] = frozenset()
    game: Game | None = None
    starts_turn: bool = False
    by_hand: bool = False

    @property
    def words(self) -> str:
        return capital(f"{self.opening} {self.item}".rstrip() + ".")


class Prompter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.english = English(vocabulary)
        self.beats: list[Beat] = []
        self._drawing = False  # the last move takes a card that chance has yet to name

    def witness(self, game: Game, option: int) -> None:
        waiting, words, turn = game.waiting, Position(game, self.english), game.turn
        drawing, self._drawing = self._drawing, False
        match waiting:
            case Milestone(phase, end):
                opening = f"{self.english.phase(phase)} {'ends' if end else 'begins'}"
                starts = not end and game.position.phases == (TURN,)
                beat = Beat(turn, opening, "", False, opening, frozenset([opening]), unlogged(game), starts)
            case Chance("die", faces, actor):
                beat = Beat(turn, self._does(words, actor, "roll"), str(faces[option]))
            case Chance(_, cards, _, _) if drawing:
                beat = evolve(self.beats.pop(), item=words.name(cards[option]), needed=True)
            case Chance(_, cards, actor, verb):
                verb, side = (
                    (verb or _ANY_VERB).removesuffix(" player"),
                    game.position.player(actor or game.position.active),
                )
                beat = Beat(turn, self._does(words, actor, verb), words.card(cards[option], cards), says=(side, verb))
            case Question(fact, about, answers):
                beat = Beat(turn, words.fact(fact.name, about, answers[option]).removesuffix("."))
            case Decision():
                beat = self._decision(words, waiting, waiting.options[option])
            case _:
                beat = Beat(turn, "", by_hand=isinstance(waiting, ByHand))
        self.beats.append(beat)

    def finish(self, game: Game) -> None:
        if isinstance(game.waiting, Over) and not game.waiting.stall:
            self.beats.append(Beat(game.turn, "the game ends", game=game))

    def _does(self, words: Position, actor: int, verb: str) -> str:
        return self.english.agree(words.name(actor or words.s.active), verb)

    def _decision(self, words: Position, decision: Decision, option: Option) -> Beat:
        game, (choice, actor, objects) = words.game, option
        side, forced = words.s.player(actor), len(decision.options) == 1
        passing = "decline" if decision.response else "pass"
        hears = frozenset(
            (words.s.player(who), (verb or _ANY_VERB).removesuffix(" player"))
            for one, who, _ in decision.options
            for verb in ((passing,) if one is PASS else (one.verb, _ANY_VERB))
        )

        def beat(verb: str, item: str = "", rest: str = "") -> Beat:
            needed = not forced and verb != "decline"
            return Beat(game.turn, self._does(words, actor, verb) + rest, item, needed, (side, verb), hears)

        if choice is PASS:
            silent = forced and decision.response  # no sentence is ever taken for this
            return evolve(beat(passing), hears=frozenset()) if silent else beat(passing)
        verb = (choice.verb or _ANY_VERB).removesuffix(" player")
        if cards := probes.could_take(game, option):
            self._drawing = True
            return beat(verb, words.name(cards[-1]))
        rivals = [other for other in decision.options if other[0].verb == choice.verb]
        parameters = game.program.verbs[choice.verb].parameters if choice.verb else ()
        nameable = [p.kind in ("card", "player") for p in parameters]
        alike = [
            o
            for o in rivals
            if o[1] == actor and all(a == b or not n for a, b, n in zip(o[2], objects, nameable, strict=False))
        ]
        if choice.verb is None or (len(alike) > 1 and sum(o[0] is choice for o in decision.options) == 1):
            return beat(_ANY_VERB, rest=f" option {choice.branch + 1}")
        named = [
            words.card(x, [other[2][n] for other in rivals if other[2]]) if nameable[n] else None
            for n, x in enumerate(objects)
        ]
        if len(named) == 1 and named[0]:
            return beat(verb, named[0])
        return beat(verb, rest=self.english.objects(choice.verb, named))


def script(beats: Sequence[Beat]) -> list[str]:
    """The sentences for these beats, ending with the last."""
    kept = [beats[-1]]
    passes: set[object] = set()  # a pass is matched against all the passes that follow it
    for beat in reversed(beats[:-1]):
        if beat.needed or kept[-1].says in beat.hears or passes & beat.hears:
            kept.append(beat)
            passes = {*passes, beat.says} if isinstance(beat.says, tuple) and beat.says[1] == "pass" else set()
    runs: list[list[Beat]] = []
    for beat in reversed(kept):
        if runs and _joins(runs[-1], beat):
            runs[-1].append(beat)
        else:
            runs.append([beat])
    return [evolve(run[0], item=listing((beat.item for beat in run), "and")).words for run in runs]


def _joins(run: Sequence[Beat], beat: Beat) -> bool:
    """Dice, and different cards that need no more than their names."""
    items = [one.item for one in (*run, beat)]
    names = all(item.startswith('"') for item in items) and len(set(items)) == len(items)
    return run[0].opening == beat.opening and (names or all(map(str.isdigit, items)))
