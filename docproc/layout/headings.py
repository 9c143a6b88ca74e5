"""Headings and their levels."""

import re

from docproc.layout.page import Body, Face, Passage, same_size
from docproc.layout.passages import ends_sentence
from docproc.layout.units import Unit

MAX_LINES = 4
MAX_WORDS = 26
MAX_WORDS_WITH_FULL_STOP = 8
MIN_LARGER_SIZE = 1.08
MIN_PLAINLY_LARGER_SIZE = 1.15
MIN_SIZE = 0.72
MIN_STYLED_SHARE = 0.7
MAX_LEVEL = 4

Prominence = tuple[float, bool, bool, bool]

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})\.?\s+(?=[\w(\[])")
_NO_HEADING = re.compile(r"^(?i:key\s?words?)\b.{10}|DOI:|@|://|[,;]$")
_RUN_IN = re.compile(r"(?::| [−–—]) \w")
"""A bold lead-in with its text after it is a paragraph."""
_ROMAN = re.compile(r"[IVX]{1,4}\.\s+[A-Z]")
_MAIN_SECTION = re.compile(
    r"[\W\d]*(?:introduction|background|results?(?: and discussions?)?|discussion|conclusions?"
    r"|(?:materials and )?methods|experimental(?: section| procedures)?|references(?: and notes)?"
    r"|acknowledge?ments?|abstract)\W*",
    re.IGNORECASE,
)


def _styled_share(passage: Passage, around: Face) -> float:
    other = sum(
        count
        for face, count in passage.faces.items()
        if (face.bold, face.italic) != (around.bold, around.italic) or face.font != around.font
    )
    return other / passage.faces.total()


def _could_be_heading(passage: Passage, body: Body) -> bool:
    """By its length and its words."""
    text = passage.text
    if len(passage.lines) > MAX_LINES or passage.word_count > MAX_WORDS or passage.size < MIN_SIZE * body.face.size:
        return False
    if sum(map(str.isalpha, text)) < max(3, 0.4 * len(text)) or _NO_HEADING.search(text):
        return False
    if text[0].islower() and passage.lines[0].words[0].text.isalpha():
        return False
    if _RUN_IN.search(text) and len({face.bold for face in passage.faces}) > 1:
        return False
    return text[-1] != "." or passage.word_count <= MAX_WORDS_WITH_FULL_STOP or bool(_NUMBER.match(text))


def _is_larger(passage: Passage, following: Passage | None, body: Body) -> bool:
    around = max(body.face.size, following.size if following and following.word_count > MAX_WORDS else 0)
    marked = passage.face.bold or passage.word_count < MAX_WORDS_WITH_FULL_STOP
    measured = passage.lines[0].words[0].glyphs[0].origin != "ocr"
    return measured and passage.size > (MIN_LARGER_SIZE if marked else MIN_PLAINLY_LARGER_SIZE) * around


def _is_heading(passage: Passage, following: Passage | None, body: Body) -> bool:
    if not _could_be_heading(passage, body):
        return False
    text, numbered = passage.text, _NUMBER.match(passage.text)
    if _MAIN_SECTION.fullmatch(text) or _is_larger(passage, following, body) or (text.isupper() and len(text) > 5):
        return True
    styled = _styled_share(passage, body.face) >= MIN_STYLED_SHARE
    if numbered and not ends_sentence(passage.lines[-1]) and ("." in numbered[1] or (styled and passage.face.bold)):
        return True
    if following is None or following.size > MIN_PLAINLY_LARGER_SIZE * passage.size or not styled:
        return False
    return following.face != passage.face and _styled_share(passage, following.face) >= MIN_STYLED_SHARE


def _prominence(passage: Passage) -> Prominence:
    return round(2 * passage.size), passage.text.isupper(), passage.face.bold, not passage.face.italic


def _stated_level(passage: Passage) -> int | None:
    if numbered := _NUMBER.match(passage.text):
        return numbered[1].count(".") + 1
    return 1 if _ROMAN.match(passage.text) else None


def _assign_levels(headings: list[tuple[Unit, Passage]]) -> None:
    """Numbers say the level. Otherwise a heading is one below the last more prominent one."""
    by_style = {_prominence(p): level for _, p in reversed(headings) if (level := _stated_level(p))}
    main = [_prominence(passage) for _, passage in headings if _MAIN_SECTION.fullmatch(passage.text)]
    top = max(main, key=lambda style: (main.count(style), style)) if main else None
    open_sections: list[tuple[Prominence, int]] = []
    for unit, passage in headings:
        style = _prominence(passage)
        while open_sections and open_sections[-1][0] <= style:
            open_sections.pop()
        nested = 1 if not open_sections or (top and style >= top) else min(open_sections[-1][1] + 1, MAX_LEVEL)
        unit.level = _stated_level(passage) or by_style.get(style) or nested
        open_sections.append((style, unit.level))


def mark_headings(units: list[Unit], body: Body) -> None:
    texts = [(unit, unit.passage) for unit in units if unit.kind == "paragraph" and unit.passage]
    headings = []
    for index, (unit, passage) in enumerate(texts):
        following = texts[index + 1][1] if index + 1 < len(texts) else None
        previous = texts[index - 1] if index else None
        # The tail of a paragraph at the top of a column can be all in italics or capitals.
        is_tail = (
            previous is not None
            and previous[0].kind == "paragraph"
            and len(previous[1].lines) > 1
            and not ends_sentence(previous[1].lines[-1])
            and previous[1].lines[-1].box.x1 > previous[1].right - passage.size
            and same_size(previous[1].size, passage.size)
            and passage.text[-1] == "."
        )
        if not is_tail and _is_heading(passage, following, body):
            unit.kind = "heading"
            headings.append((unit, passage))
    _assign_levels(headings)
