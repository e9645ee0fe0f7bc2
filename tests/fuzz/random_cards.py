"""Makes well-typed cards for any game out of its own sentences, and has bots play them."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache

from attrs import evolve

from cardlang.compile.cards import card_meaning
from cardlang.diagnostics import InputError
from cardlang.explain.english import English
from cardlang.lexicon.atoms import atoms
from cardlang.playtest.bots import simulated_answer
from cardlang.sources.passages import Passage
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.waiting import Over, Question
from tests.fuzz import mutating
from tests.games.bundled import GAMES, design_of, ways_to_play

_TEXTS = ("Text", "Does", "Do", "Means", "Set-up")


@cache
def sentences_of(game):
    """Each whole text of the game, and each of its sentences."""
    texts = [block.get(key).text for block in design_of(game).sources.blocks for key in _TEXTS if block.get(key)]
    lines = (line.strip(" -") for text in texts for line in re.split(r"(?<=[.:])\s+", text))
    return sorted({*texts, *(" ".join(line.split()) for line in lines if line.endswith("."))})


def _role(reading):
    return reading.terminal, getattr(reading.meaning, "kind", None), getattr(reading.meaning, "tenses", None)


@cache
def _phrases_by_role(game):
    lexicon, found = design_of(game).words().lexicon, defaultdict(list)
    for phrase in dict.fromkeys(lexicon.phrases):
        for reading in lexicon.readings(phrase):
            found[_role(reading)].append(phrase)
    return found


def _swapped(random, text, game):
    """One phrase gives way to another that the grammar takes in the same place."""
    lexicon, words = design_of(game).words().lexicon, atoms(text, False)
    found = [(at, *match) for at in range(len(words)) for match in lexicon.matches(words, at)]
    if not found:
        return text
    start, end, readings = random.choice(found)
    phrase = random.choice(_phrases_by_role(game).get(_role(random.choice(readings)), [""]))
    return text[: words[start].start] + phrase + text[words[end - 1].end :]


def varied(random, text, game):
    """The text with one change that often leaves it well-typed. Other games lend their shapes of sentence."""
    other = random.choice(sentences_of(game if random.random() < 0.8 else random.choice(GAMES)))
    lower = other[0].lower() + other[1:]
    match random.randrange(10):
        case 0:
            return text + random.choice((" ", "\n")) + other
        case 1:
            return f"{text.rstrip('.')}{random.choice((', then', ', or', '. If you do,', '. Otherwise,'))} {lower}"
        case 2:
            return f"{other.partition(', ')[0]}, {text.split(', ', random.randrange(2))[-1]}"
        case 3:
            return re.sub(r"\b(\d+|an?)\b", random.choice(("0", "2", "7", "30", "all", "up to 3")), text, count=1)
        case 4 | 5:
            return mutating.words(random, text, other)
    return _swapped(random, text, game)


def random_face(random, game, face):
    """The face with a text that compiles, and that text."""
    text, vocabulary = random.choice(sentences_of(game)), design_of(game).words()
    kept = face, ""
    for _ in range(10):
        tried = varied(random, text, game)
        with suppress(InputError):
            kept = evolve(face, meaning=card_meaning(Passage.of(tried), face, vocabulary), manual=False), tried
            text = tried
        text = text if kept[1] else random.choice(sentences_of(game))
    return kept


def play(random, rulebook, decisions=400):
    """Random play, with or without a log, since the engine runs differently under each."""
    game = Game.boxed(Program(rulebook), logged=random.random() < 0.5)
    waiting = game.run(random.randrange)
    for _ in range(decisions):
        if isinstance(waiting, Over):
            return "stalled" if waiting.stall else "played to the end"
        simulated = isinstance(waiting, Question)
        option = simulated_answer(game, waiting, random) if simulated else random.randrange(len(waiting.options))
        waiting = game.answer(option, random.randrange)
    return "played in part"


def cards(random, folder, game=None):
    """Three new texts go onto several cards each, so that they are likely to be met."""
    game = game or random.choice(GAMES)
    design = design_of(game)
    way = random.choice([way for way in ways_to_play(game) if not way.players])
    rulebook = design.rulebook(way.options)
    faces = list(rulebook.faces)
    for _ in range(3):
        model = random.choice(faces)
        face, text = random_face(random, game, model)
        alike = [at for at, one in enumerate(faces) if one.types == model.types]
        for at in random.sample(alike, min(len(alike), 4)) if text else ():
            faces[at] = evolve(faces[at], meaning=face.meaning, manual=False)
            with (folder / f"{way}.errata").open("a", encoding="utf-8") as file:
                file.write(f"Erratum: {faces[at].id}\n  Text: " + text.replace("\n", "\n    ") + "\n")
        English(design.words()).meaning(face.meaning, face.runs_on)
    return play(random, evolve(rulebook, faces=tuple(faces)))
