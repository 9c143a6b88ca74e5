"""The list of references."""

import re

from docproc.layout.page import Passage, same_size
from docproc.layout.units import Unit

MIN_UNHEADED_REFERENCES = 3

REFERENCES_HEADING = re.compile(
    r"\W*(?:\d+\.?\s*)?(?:references?(?: and notes| cited)?|notes and references"
    r"|bibliography|literature(?: cited)?|works cited)\W*",
    re.IGNORECASE,
)
_ENTRY_NUMBER = re.compile(r"[\[(]?(\d{1,3})(?:[\]).]?\s|[\]).](?=[A-Z(]))")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
_AFTER_REFERENCES = re.compile(
    r"©|publisher[’']s note|open access\b|sample availability|disclaimer|doi:|cite this", re.IGNORECASE
)


def entry_number(passage: Passage) -> int | None:
    match = _ENTRY_NUMBER.match(passage.text)
    return int(match[1]) if match else None


def _unheaded_start(texts: list[tuple[Unit, Passage]]) -> int | None:
    """Letters journals start the list with "[1]" and no heading."""
    for index in range(len(texts) // 3, len(texts)):
        if entry_number(texts[index][1]) == 1:
            entries = [passage for _, passage in texts[index : index + 12] if entry_number(passage)]
            counted = [entry_number(passage) for passage in entries[:MIN_UNHEADED_REFERENCES]]
            if counted == [1, 2, 3] and sum(bool(_YEAR.search(passage.text)) for passage in entries) > 0.6 * len(
                entries
            ):
                return index
    return None


def mark_references(units: list[Unit]) -> None:
    texts = [
        (unit, unit.passage) for unit in units if unit.passage and unit.kind in ("paragraph", "heading", "footnote")
    ]
    headed = [
        index
        for index, (_, passage) in enumerate(texts)
        if REFERENCES_HEADING.fullmatch(passage.text) and not passage.text.islower()
    ]
    for index in headed:
        texts[index][0].kind, texts[index][0].level = "heading", 1
    unheaded = None if headed else _unheaded_start(texts)
    for start in [index + 1 for index in headed] + ([] if unheaded is None else [unheaded]):
        size = None
        for unit, passage in texts[start:]:
            size = size or passage.size
            alike = same_size(size, passage.size)
            cited = bool(_YEAR.search(passage.text) or entry_number(passage)) or passage.text[-1] == "."
            if unit.kind == "heading" and not (alike and cited):
                break
            if alike and not (_AFTER_REFERENCES.match(passage.text) and passage.word_count > 8):
                unit.kind, unit.level = "reference", None
            else:
                unit.kind = "footnote" if passage.word_count < 12 else unit.kind
