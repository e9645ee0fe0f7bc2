"""Runs Typst on a template. A designer's words travel beside it as JSON, so they are never markup."""

import json
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from attrs import frozen
from jinja2 import Environment, PackageLoader, StrictUndefined

if TYPE_CHECKING:
    import typst

Json = dict[str, Any]


@cache
def templates() -> Environment:
    return Environment(
        loader=PackageLoader("cardlang.press"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


@frozen
class Document:
    template: str
    settings: Mapping[str, object]  # written into the Typst source: the press's own values only
    data: Json

    def pdf(self, *, tagged: bool) -> bytes:
        pdf = self._compiler().compile(format="pdf", timestamp=0, pdf_tags=tagged)
        assert isinstance(pdf, bytes)
        return pdf

    def png(self, ppi: float) -> bytes:
        """The picture of a document of one page."""
        png = self._compiler().compile(format="png", ppi=ppi)
        assert isinstance(png, bytes)
        return png

    def answer(self) -> Any:
        """The value that the template labels `<answer>`."""
        return json.loads(self._compiler().query("<answer>", field="value", one=True))

    def _compiler(self) -> "typst.Compiler":
        import typst

        source = templates().get_template(self.template).render(self.settings)
        return typst.Compiler(source.encode(), ignore_system_fonts=True, sys_inputs={"data": json.dumps(self.data)})
