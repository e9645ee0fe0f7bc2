"""Watches a game from the public's side, and makes the asides: who passed, who has which role, and who is ahead."""

from collections.abc import Iterator, Sequence

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.asides import Aside
from cardlang.playtest.chronicle import capital
from cardlang.playtest.figures import by_player
from cardlang.playtest.perspective import Perspective
from cardlang.playtest.rankings import rankings_in
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game
from cardlang_engine.rulebook import TURN, Rulebook
from cardlang_engine.views import EVERYONE
from cardlang_engine.waiting import PASS, Decision, Milestone


class Commentator:
    """It speaks only where the game would have stopped whatever cards were hidden, so its timing tells nothing."""

    def __init__(self, rulebook: Rulebook, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.english = vocabulary, English(vocabulary)
        texts = (rulebook.phases, rulebook.verbs, rulebook.rules, tuple(face.meaning for face in rulebook.faces))
        self._secret = [offer for loop in find(texts, i.ForEach) if loop.secret for offer in find(loop.body, i.Offer)]
        # The engine's log has those of later steps, and the final count has those that decide the game.
        openings = {one.name: i.steps_of(one.body)[:1] for one in rulebook.phases}
        self._compared = {
            name: [] if find(step, i.Finish) else rankings_in(step, vocabulary) for name, step in openings.items()
        }
        self._phases = {phase.name for phase in rulebook.phases}

    def is_open(self, waiting: object) -> bool:
        """Whether everyone knows that the game stops here."""
        if not isinstance(waiting, Decision):
            return isinstance(waiting, Milestone)
        offer = waiting.origin and waiting.origin.instruction
        return isinstance(offer, i.Offer) and bool(offer.options) and not waiting.response and offer not in self._secret

    def __call__(self, game: Game, option: int, earlier: Sequence[Aside]) -> Iterator[Aside]:
        """Just before the game is given this answer."""
        waiting, line = game.waiting, len(game.position.log or ())
        public = Perspective(game, EVERYONE, self.vocabulary)
        if isinstance(waiting, Milestone) and not waiting.end:
            yield from self._opening(public, waiting.phase, line)
        elif self.is_open(waiting):
            yield from self._standings(public, line, earlier)
        if isinstance(waiting, Decision):
            choice, actor, _ = waiting.options[option]
            forced = len(waiting.options) == 1
            if choice is PASS and self.is_open(waiting):
                cause = "" if waiting.cause in self._phases else public.asker(waiting)
                words = f"{self.english.agree(public.name(actor), 'pass')}."
                yield Aside(line, "pass", capital(words), waiting.player, forced, cause)
            elif choice.verb:
                yield Aside(line, "move", choice.verb, waiting.player, forced)

    def _opening(self, public: Perspective, phase: str, line: int) -> Iterator[Aside]:
        if phase == TURN and len(roles := public.roles()) > 1:  # the heading says whose Turn it is
            told = (f"{capital(role)}: {listing(map(public.name, players), 'and')}." for role, players in roles.items())
            yield Aside(line, "roles", " ".join(told))
        for ranking in self._compared[phase]:
            if found := public.compared(ranking):
                picked = f" {capital(ranking.title)}: {listing(map(public.name, found[1]), 'and') or 'nobody'}."
                figures = f"{capital(ranking.name)} compared: {by_player(public, found[0])}."
                yield Aside(line, "figures", figures + picked * bool(ranking.title))

    def _standings(self, public: Perspective, line: int, earlier: Sequence[Aside]) -> Iterator[Aside]:
        """Each of the players' terms, when it has changed."""
        if line and (public.s.log or [])[-1].verb == "begin" and isinstance(public.game.waiting, Milestone):
            return  # nothing has happened in this phase
        terms = {player: dict(public.terms(player)) for player in public.layout.players}
        for name in terms[1]:
            values = {player: own.get(name, "?") for player, own in terms.items()}
            opening = f"{capital(name)}: "
            said = next((one.text for one in reversed(earlier) if one.text.startswith(opening)), None)
            words = f"{opening}{by_player(public, values)}."
            if words != said and (said or set(values.values()) != {"0"}):
                yield Aside(line, "figures", words)
