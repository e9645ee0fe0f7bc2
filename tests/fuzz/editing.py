"""One try at all that a text editor can ask about a spoilt file. Every place in an answer must be in the file."""

import shutil
from contextlib import suppress

from cardlang.diagnostics import InputError
from cardlang.language_service.documents import Point
from cardlang.language_service.highlighting import highlights
from cardlang.language_service.hover import hover
from cardlang.language_service.problems import playing_rulings, problems
from cardlang.language_service.quick_fixes import quick_fixes
from cardlang.language_service.renames import rename
from cardlang.language_service.workspace import Workspace, is_block_file
from tests.fuzz import mutating
from tests.fuzz.mutating import ODDITIES, repeatedly
from tests.games.bundled import CARDS
from tests.language.corpus import SOURCES
from tests.playtest.tables import HARBOUR


def _require_inside(workspace, path, span):
    lines = workspace.document(path).lines
    assert span.start <= span.end
    assert not is_block_file(path) or all(0 <= point.column <= len(lines[point.line]) for point in span)


def buffers(random, folder):
    game = shutil.copytree(random.choice((HARBOUR, SOURCES["first"][0], CARDS / "shedding")), folder / "game").resolve()
    path, workspace = random.choice(sorted(filter(is_block_file, game.iterdir()))), Workspace()
    workspace.put(path, text := path.read_text("utf-8"))
    workspace.analysis(path)
    text = repeatedly(random, random.choice((mutating.blocks, mutating.lines)), text, text)
    (folder / path.name).write_text(text := text.replace("\n", random.choice(("\n", "\r\n"))), "utf-8", newline="")
    workspace.put(path, text)
    document, analysis = workspace.document(path), workspace.words(path)
    list(playing_rulings(workspace))
    for problem in problems(workspace).get(path, [])[:5]:
        _require_inside(workspace, path, problem.span)
        for _, edit in quick_fixes(problem.diagnostic, document, workspace):
            _require_inside(workspace, edit.path, edit.span)
    for line, start, end, _ in highlights(document, analysis.definitions):
        assert 0 <= start < end <= len(document.lines[line])
    for line in random.choices(range(len(document.lines)), k=12):
        point = Point(line, random.randint(0, len(document.lines[line])))
        hover(document, point, analysis), workspace.definitions(path, point)
        for _, span in analysis.completions.in_document(document, point):
            _require_inside(workspace, path, span)
        with suppress(InputError):
            for edit in rename(workspace, path, point, random.choice(("Zorble", random.choice(ODDITIES)))):
                _require_inside(workspace, edit.path, edit.span)
    return "answered"
