"""Checks a designer's pictures, and scales each down to the size at which it prints, once."""

import base64
import hashlib
import io
import re
import time
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from attrs import frozen

from cardlang.diagnostics import InputError
from cardlang.press.assets import Asset
from cardlang.press.bleed import NO_MARGINS, Margins, extended
from cardlang.press.sizes import INCH, Size
from cardlang.sources.files import Drafts

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 50_000_000
MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,")
_ORIENTATION, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)
_SPARE = 1.25  # up to this many times too wide, a picture costs more to resample than to print as it is
_KEPT_SECONDS = 30 * 24 * 3600


@frozen
class Photograph:
    """A picture made of pixels, of which only the header has been read."""

    asset: Asset
    path: Path
    width: int
    height: int

    @classmethod
    def inspect(cls, asset: Asset, path: Path) -> "Photograph":
        with _opened(path, asset) as image:
            # A PNG file's orientation can come after its pixels, and is too rare to decode them for.
            turned = image.format != "PNG" and image.getexif().get(_ORIENTATION) in _ON_ITS_SIDE
            return cls(asset, path, *(image.size[::-1] if turned else image.size))

    def dpi(self, area: Size) -> float:
        """Its resolution when it covers the area."""
        return INCH * min(self.width / area.width, self.height / area.height)

    def pixels(self, area: Size, dpi: float) -> float:
        """Once it is scaled."""
        return self.width * self.height * min(dpi / self.dpi(area), 1) ** 2

    def scaled(self, area: Size, dpi: float, margins: Margins = NO_MARGINS) -> bytes:
        """A PNG or JPEG file that covers the area at `dpi` or a little more, or at its own if that is less."""
        from platformdirs import user_cache_path

        scale, stat = min(dpi / self.dpi(area), 1), self.path.stat()
        key = f"{self.path} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {scale:.5f}"
        key += f" {area!r} {margins}" * any(margins)
        kept = user_cache_path("cardlang") / "pictures" / hashlib.sha256(key.encode(errors="replace")).hexdigest()
        with suppress(OSError):
            return kept.read_bytes()
        data = self._encoded(scale, area, margins)
        # The cache only saves time, so a machine that cannot keep one still prints.
        with suppress(OSError, InputError):
            if kept.name.startswith("0"):  # one new entry in sixteen clears out the old ones
                _forget_old(kept.parent)
            with Drafts(tidying=False) as drafts:
                drafts.write(kept, data)
        return data

    def _encoded(self, scale: float, area: Size, margins: Margins) -> bytes:
        from PIL import ImageOps

        with _opened(self.path, self.asset) as source:
            size = (max(round(source.width * scale), 1), max(round(source.height * scale), 1))
            lossy = source.format == "JPEG" or scale < 1
            profile = source.info.get("icc_profile") if source.mode in ("RGB", "RGBA") else None
            try:
                source.draft(None, size)  # a JPEG file can be read at a half, a quarter or an eighth of its size
                image = _shrunk(_in_colour(source), size)
                if source.format != "PNG":
                    ImageOps.exif_transpose(image, in_place=True)
            except (OSError, ValueError, SyntaxError):
                raise _unreadable(self.asset) from None
            image = extended(image, area, margins) if any(margins) else image
            file = io.BytesIO()
            if lossy and (image.mode == "RGB" or image.getchannel("A").getextrema() == (255, 255)):
                image.convert("RGB").save(file, "JPEG", quality=90, subsampling=0, icc_profile=profile, comment=b"")
            else:
                image.save(file, "PNG", compress_level=1, icc_profile=profile, exif=None)
        return file.getvalue()


def _in_colour(image: "Image") -> "Image":
    """As RGB or RGBA, and with no copy made of what is so already."""
    image.load()
    if image.mode.startswith("I;16"):
        image = image.point(lambda level: level / 257)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _shrunk(image: "Image", size: tuple[int, int]) -> "Image":
    from PIL.Image import Resampling

    if image.width <= size[0] * _SPARE and image.height <= size[1] * _SPARE:
        return image
    if image.mode == "RGBA":  # Pillow would multiply the colours by alpha itself, and then ignore `reducing_gap`
        return _shrunk(image.convert("RGBa"), size).convert("RGBA")
    return image.resize(size, Resampling.LANCZOS, reducing_gap=2)


def drawing(asset: Asset, path: Path) -> bytes:
    """An SVG file, unless it links to another file, which Typst would then read."""
    try:
        root = ElementTree.fromstring(path.read_bytes())
        ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
        written: bytes = ElementTree.tostring(root, encoding="utf-8")
    except (ElementTree.ParseError, OSError, ValueError, LookupError, RecursionError):
        raise _unreadable(asset) from None
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise _unreadable(asset)
    linking = [element for element in root.iter() if not element.tag.endswith("}a")]
    for link in (value for element in linking for key, value in element.items() if key.endswith("href")):
        if embedded := _EMBEDDED.match(link):
            try:
                _opened(io.BytesIO(base64.b64decode(link[embedded.end() :])), asset).close()
            except ValueError:
                raise _unreadable(asset) from None
        elif not link.startswith("#"):
            hint = "Save it again with its pictures embedded."
            raise asset.passage.error("outside-folder", f'The picture "{asset.name}" links to another file', hint)
    return written


def words_in(svg: bytes) -> str:
    texts = (element for element in ElementTree.fromstring(svg).iter() if element.tag.endswith("}text"))
    return " ".join("".join(text.itertext()) for text in texts)


def has_web_content(svg: bytes) -> bool:
    """Typst leaves out HTML inside a drawing. In a `switch`, the drawing has something to stand in for it."""
    parents = (element for element in ElementTree.fromstring(svg).iter() if not element.tag.endswith("}switch"))
    return any(child.tag.endswith("}foreignObject") for parent in parents for child in parent)


def _opened(file: Path | io.BytesIO, asset: Asset) -> "Image":
    from PIL import Image

    message = f'The picture "{asset.name}" is over the limit of {MOST_PIXELS // 1_000_000} million pixels'
    too_large = asset.passage.error("limit", message, "Scale it down: 1,500 pixels across is plenty for a card.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise _unreadable(asset) from None
    if image.width * image.height > MOST_PIXELS:
        image.close()
        raise too_large
    return image


def _unreadable(asset: Asset) -> InputError:
    hint = "Save it again as PNG, JPEG or SVG."
    return asset.passage.error("unreadable-art", f'"{asset.name}" cannot be read as a picture', hint)


def _forget_old(cache: Path) -> None:
    for file in cache.glob("*"):
        if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
            file.unlink()
