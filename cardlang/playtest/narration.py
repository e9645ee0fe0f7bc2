"""Tells a game in progress in the game's own words, as far as one player may know it."""

from cardlang.compiler.english import English
from cardlang.compiler.vocabulary import Vocabulary
from cardlang_engine.game import Game
from cardlang_engine.views import Viewer
from cardlang_engine.waiting import PASS, Option, Question


class Narrator:
    """Speaks to one player or, with none, to a referee who sees everything."""

    def __init__(self, game: Game, vocabulary: Vocabulary, player: int = 0) -> None:
        self.viewer = Viewer(game, player)
        self.english = English(vocabulary)

    def option(self, option: Option) -> str:
        choice = option[0]
        if choice is PASS or choice.instruction is None:
            return "pass"
        told = self.viewer.option(option)
        if told.verb is None or not told.objects:
            return self.english.phrase(choice.instruction)
        return told.verb.removesuffix(" player") + self.english.objects(told.verb, told.objects)

    def question(self, question: Question) -> str:
        about = f"{self.viewer.name(question.about)}: " if question.about else ""
        return about + question.fact.question
