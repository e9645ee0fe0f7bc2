"""Card sheets and references, made from the records in `contents`. Nothing here writes a file."""

from cardlang.press.markdown import reference_markdown
from cardlang.press.reference import reference_pdf, reference_warnings
from cardlang.press.sheets import Sheets, face_png, sheets_pdf

__all__ = ["Sheets", "face_png", "reference_markdown", "reference_pdf", "reference_warnings", "sheets_pdf"]
