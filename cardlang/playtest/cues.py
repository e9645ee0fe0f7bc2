"""Puts each answer that a game is given into the sentence that scripts it in a ruling."""

from collections.abc import Sequence

from attrs import evolve, frozen

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.chronicle import capital
from cardlang.playtest.history import faces_of, unlogged
from cardlang.playtest.narration import Narrator
from cardlang.playtest.positions import Position
from cardlang_engine import probes
from cardlang_engine.game import Game
from cardlang_engine.rulebook import CHOOSE_SPACE, MOVE, TURN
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

    @property
    def words(self) -> str:
        return capital(f"{self.opening} {self.item}".rstrip() + ".")


class Prompter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.english = English(vocabulary)
        self.beats: list[Beat] = []
        self._drawing = False  # the last move takes a card that chance has yet to name

    def witness(self, game: Game, option: int, text: str) -> None:
        waiting, words, turn = game.waiting, Position(game, self.english), game.turn
        drawing, self._drawing = self._drawing, False
        match waiting:
            case Milestone(phase, end):
                opening = f"{self.english.proper(phase)} {'ends' if end else 'begins'}"
                starts = not end and game.position.phases[-1:] == (TURN,)
                beat = Beat(turn, opening, "", False, opening, frozenset([opening]), unlogged(game), starts)
            case Chance("die", _, actor):
                beat = Beat(turn, self._does(words, actor, "roll"), faces_of(game.program, waiting)[option])
            case Chance(_, spaces, actor, verb) if verb == CHOOSE_SPACE:
                move = f"{self._does(words, actor, MOVE)} a card to {game.program.layout.spot(spaces[option])}"
                beat = Beat(turn, move, needed=len(spaces) > 1, says=(actor or game.position.active, MOVE))
            case Chance(_, cards, _, _) if drawing:
                beat = evolve(self.beats.pop(), item=words.name(cards[option]), needed=True)
            case Chance(_, cards, actor, verb):
                verb, side = _verb(verb), game.position.player(actor or game.position.active)
                beat = Beat(turn, self._does(words, actor, verb), words.card(cards[option], cards), says=(side, verb))
            case Question(fact, about, answers, other):
                beat = Beat(turn, words.fact(fact.name, about, other, answers[option]).removesuffix("."))
            case Decision():
                beat = self._decision(words, waiting, option)
            case ByHand(player) if text:
                beat = Beat(turn, f'{self._does(words, player, "resolve")} "{text.removesuffix(".")}"')
            case _:
                return
        self.beats.append(beat)

    def finish(self, game: Game) -> None:
        """Adds the point that the game has reached, if a ruling can stop there."""
        match game.waiting:
            case Over(_, stall):
                self.beats.append(Beat(game.turn, f"the game {'stalls' if stall else 'ends'}", game=game))
            case Decision(player):
                halt = f"{game.program.layout.name(player)} must choose"
                self.beats.append(Beat(game.turn, halt, needed=False, says=(player, _ANY_VERB), game=game))

    def _does(self, words: Position, actor: int, verb: str) -> str:
        return self.english.agree(words.name(actor or words.s.active), verb)

    def _decision(self, words: Position, decision: Decision, index: int) -> Beat:
        """A move goes by its words where they single it out, and otherwise by its place among the choices."""
        options, forced = decision.options, len(decision.options) == 1
        choice, actor, _ = options[index]
        passing = "decline" if decision.response else "pass"
        hears = {(words.s.player(who), passing if one is PASS else _verb(one.verb)) for one, who, _ in options}
        hears |= {(side, _ANY_VERB) for side, verb in hears if verb != passing}
        hears |= set() if forced else {(decision.player, _ANY_VERB)}

        def beat(who: int, verb: str, item: str = "", rest: str = "") -> Beat:
            opening, says = self._does(words, who, verb) + rest, (words.s.player(who), verb)
            silent = forced and verb == "decline"  # no sentence is ever taken for this
            needed = not forced and verb != "decline"
            return Beat(words.game.turn, opening, item, needed, says, frozenset(() if silent else hears))

        if choice is PASS:
            return beat(actor, passing)
        rivals = [option for option in options if option[0].verb == choice.verb]
        told = [(words.name(option[1]), *self._objects(words, option, rivals)) for option in rivals]
        mine = told[rivals.index(options[index])]
        alike = [option for option, other in zip(rivals, told, strict=True) if other == mine]
        narrator = Narrator(words.game, self.english.vocabulary)
        piles = [option for option in rivals if probes.could_take(words.game, option)]
        if choice.verb is None or alike[0] != options[index] or len({*map(narrator.option, alike)}) > 1:
            if forced:
                return beat(actor, _ANY_VERB, rest=f" option {choice.branch + 1}")
            if options[index] not in piles or not _apart(words.game, piles):
                return beat(decision.player, _ANY_VERB, rest=f" choice {index + 1}")
        if cards := probes.could_take(words.game, options[index]):
            self._drawing = len(cards) > 1
            return beat(actor, _verb(choice.verb), words.name(cards[-1]))
        if len(mine) == 2 and mine[1]:
            return beat(actor, _verb(choice.verb), mine[1])
        return beat(actor, _verb(choice.verb), rest=self.english.objects(choice.verb or "", mine[1:]))

    def _objects(self, words: Position, option: Option, rivals: Sequence[Option]) -> list[str | None]:
        """Its cards and players. A move is not known by its places or numbers."""
        verb = words.game.program.verbs.get(option[0].verb or "")
        return [
            words.card(x, [other[2][n] for other in rivals if other[2]])
            if parameter.kind in ("card", "player")
            else None
            for n, (x, parameter) in enumerate(zip(option[2], verb.parameters if verb else (), strict=False))
        ]


def _verb(name: str | None) -> str:
    return (name or _ANY_VERB).removesuffix(" player")


def _apart(game: Game, piles: Sequence[Option]) -> bool:
    """Whether the card that is taken says which of these piles it came from."""
    names = [{*map(game.program.layout.name, probes.could_take(game, option))} for option in piles]
    return sum(map(len, names)) == len(set().union(*names))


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
