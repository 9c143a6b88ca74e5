"""Text as definitions are parsed from it: one string, with each character's weight and place."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docproc.chemistry.labels.tokens import RAISED_DIGITS
from docproc.document.markup import TAG, unescape
from docproc.geometry import Box, enclose
from docproc.sketch.words import Word

SURE_LETTER = 0.9
_ALIKE = str.maketrans("’′´−–—‐‑＝═\n\u00a0\u2009", "'''-----==   ")


class Letter(NamedTuple):
    text: str
    script: str = ""
    bold: bool = False
    box: Box | None = None
    unsure: bool = False


class Text:
    """Subscripts are plain, raised digits are ¹²³, all dashes are hyphens, and footnote marks are gone."""

    def __init__(self, letters: Iterable[Letter]) -> None:
        self._letters = list(_spaced(_without_marks(list(letters))))
        self.string = "".join(each.text for each in self._letters).translate(_ALIKE)

    @classmethod
    def of_words(cls, words: Sequence[Word]) -> "Text":
        letters = []
        for word in words:
            letters.append(Letter(" "))
            for glyph, script in zip(word.glyphs, word.scripts, strict=True):
                rival = sum(chance for text, chance in glyph.candidates if _shape(text) != _shape(glyph.text))
                letters += [Letter(each, script, glyph.bold, glyph.box, rival > 1 - SURE_LETTER) for each in glyph.text]
        return cls(letters[1:])

    @classmethod
    def of_markup(cls, marked: str) -> "Text":
        letters: list[Letter] = []
        tags: set[str] = set()
        for piece in re.split(f"({TAG.pattern})", marked):
            if TAG.fullmatch(piece):
                tags ^= {piece.strip("</>")}
            else:
                script = "sup" if "sup" in tags else "sub" if "sub" in tags else ""
                letters += [Letter(each, script, "b" in tags) for each in unescape(piece)]
        return cls(letters)

    def is_bold(self, start: int, end: int) -> bool:
        return all(each.bold for each in self._letters[start:end] if each.text.isalnum())

    def is_unsure(self, start: int, end: int) -> bool:
        return any(each.unsure for each in self._letters[start:end] if each.text.isalnum())

    def box(self, start: int, end: int) -> Box | None:
        boxes = [each.box for each in self._letters[start:end] if each.box]
        return enclose(boxes) if boxes else None


def _shape(character: str) -> str:
    """The same for letters that only their context tells apart."""
    return {"0": "o", "1": "l", "i": "l", "|": "l"}.get(character.lower(), character.lower())


def _without_marks(letters: list[Letter]) -> Iterator[Letter]:
    whole = "".join(each.text if each.script != "sup" else "\0" for each in letters)
    raised = {match.start(): match.end() for match in re.finditer("\0+", whole)}
    index = 0
    while index < len(letters):
        end = raised.get(index, index + 1)
        run = letters[index:end]
        if index not in raised:
            yield run[0]
        elif _is_meant("".join(each.text for each in run), whole[:index], whole[end:]):
            yield from (each._replace(text=each.text.translate(RAISED_DIGITS)) for each in run)
        index = end


def _is_meant(raised: str, before: str, after: str) -> bool:
    """Whether a superscript is part of a name, as in R¹, Rᵃ, ᵗBu and Prⁱ, or a charge."""
    if re.fullmatch(r"\d{1,3}[a-z]?['′’]*|['′’″]+|[+−–-]", raised):
        return True
    if raised in list("tinscomp") and (after[:1].isupper() or (before.endswith(("Pr", "Bu")) and raised in "tins")):
        return True
    return raised in list("abcdef") and bool(re.search(r"(?<![A-Za-z])R$", before)) and after.lstrip()[:1] == "="


def _spaced(letters: Iterable[Letter]) -> Iterator[Letter]:
    """In a picture, the space after a bold number is easily lost."""
    last = Letter(" ")
    for each in letters:
        if last.bold and not each.bold and last.text.isalnum() and each.text in "RXYZ":
            yield Letter(" ")
        yield (last := each)
