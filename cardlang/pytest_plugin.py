"""Has pytest collect `.rulings` files. Every run of pytest loads this, so it imports nothing until it meets one."""

from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Like a game, it passes over the hidden copies that editors and macOS leave.
    if file_path.suffix.lower() != ".rulings" or file_path.name.startswith((".", "~$")):
        return None
    from cardlang.api.collecting import RulingsFile

    return RulingsFile.from_parent(parent, path=file_path)
