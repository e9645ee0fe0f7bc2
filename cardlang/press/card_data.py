"""Cards as JSON, for other programs to read."""

import json
from collections.abc import Sequence

from cardlang.press.contents import Face


def cards_json(faces: Sequence[Face]) -> bytes:
    cards = [
        {
            "id": face.id,
            "name": face.name,
            "copies": face.copies,
            "types": face.types,
            "text": face.column("Text"),
            "fields": {key: value for key, value in face.columns if key.casefold() != "text"},
        }
        for face in faces
    ]
    return (json.dumps({"cards": cards}, indent=2, ensure_ascii=False) + "\n").encode()
