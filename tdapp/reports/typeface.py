"""The typeface that PDFs carry with them, and the room that text takes in it."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from tdapp.domain.names import listed
from tdapp.files import RESOURCES


@cache
def font(bold: bool) -> TTFont:
    name = "DejaVuSans-Bold" if bold else "DejaVuSans"
    registerFont(loaded := TTFont(name, RESOURCES / "fonts" / f"{name}.ttf"))
    return loaded


@lru_cache(maxsize=20_000)
def regular(text: str) -> float:
    return font(False).stringWidth(text, 1)


@lru_cache(maxsize=2_000)
def bold(text: str) -> float:
    return font(True).stringWidth(text, 1)


def warnings_for(texts: Iterable[str]) -> list[str]:
    """Say which words have letters that the typeface lacks, or that belong to a script written from right to left."""
    known = font(False).face.charToGlyph
    words = dict.fromkeys(word.strip("(),.;:") for text in texts if not text.isascii() for word in text.split())
    spoilt = [
        f"“{word}”"
        for word in words
        if any(ord(letter) not in known or unicodedata.bidirectional(letter) in ("R", "AL") for letter in word)
    ]
    advice = "Excel and web pages show every letter."
    return [f"Some letters of {listed(spoilt)} cannot be printed properly. {advice}"] if spoilt else []
