"""Runs a designer's own template in a process of its own, and takes back only a picture of each card.

The template's Typst never shares a document with the sheets, and a template that runs away can be stopped.
"""

import json
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cardlang.diagnostics import Diagnostic, InputError, has_errors
from cardlang.press.assets import Asset
from cardlang.press.proofs import Proofs
from cardlang.press.typesetting import batches
from cardlang.progress import Progress

SECONDS, SECONDS_A_CARD = 20.0, 1.0
_CARDS_AT_ONCE = 50


def run_templates(proofs: Proofs, progress: Progress) -> None:
    """Gives each front that has a template the page that it draws."""
    users: dict[Asset, list[int]] = {}
    for number, (side, face) in enumerate(zip(proofs.sides, proofs.faces, strict=True)):
        if side.get("templated") and (template := proofs.look.layout_for(face).template):
            users.setdefault(template, []).append(number)
    done, total = 0, sum(map(len, users.values()))
    for template, numbers in users.items():
        for batch in batches(numbers, _CARDS_AT_ONCE):
            name = f"template-{batch[0]}.pdf"
            _run(template, batch, proofs, proofs.root / name)
            for page, number in enumerate(batch, 1):
                proofs.sides[number]["drawn"] = (name, page)
            progress("cards", done := done + len(batch), total)


def _run(template: Asset, numbers: list[int], proofs: Proofs, pdf: Path) -> None:
    faces = [proofs.faces[number] for number in numbers]
    # The folder is made here so that it is cleared away even if the process has to be stopped.
    with TemporaryDirectory(prefix="cardlang-") as root:
        job = pickle.dumps((template, faces, Path(root), proofs.look, proofs.bleed, proofs.dpi, pdf))
        try:
            ended = subprocess.run(
                [sys.executable, "-P", "-m", "cardlang.press.sandbox"],
                input=job,
                capture_output=True,
                timeout=SECONDS + SECONDS_A_CARD * len(faces),
                check=True,
            )
        except subprocess.SubprocessError as failure:
            what = "memory" if isinstance(failure, subprocess.CalledProcessError) else "time"
            if isinstance(failure, subprocess.CalledProcessError) and _is_own_fault(failure):
                raise RuntimeError(failure.stderr.decode(errors="replace")) from None
            message = f'The template "{template.name}" was stopped, having run out of {what}'
            raise template.passage.error("limit", message, "Look for a loop that runs on and on.") from None
    from cattrs import structure

    proofs.found += structure(json.loads(ended.stdout), list[Diagnostic])
    if has_errors(proofs.found):
        raise InputError(*proofs.diagnostics)


def _is_own_fault(failure: subprocess.CalledProcessError) -> bool:
    """A process that runs out of memory either says so or is killed by a signal."""
    return failure.returncode > 0 and b"memory" not in failure.stderr.lower()
