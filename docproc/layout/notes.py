"""Footnotes, notes in the margin, and list items."""

import re

from docproc.layout.columns import Column
from docproc.layout.page import Body, Passage, same_size
from docproc.layout.passages import level_rules
from docproc.layout.references import REFERENCES_HEADING
from docproc.layout.rows import MARKER
from docproc.layout.units import Unit

MAX_NOTE_SIZE = 0.95
"""As a share of the body's size."""
MAX_RULE_GAP_EM = 2.0
MAX_FLOAT_GAP_EM = 2.0
MAX_MARGIN_NOTE_WIDTH = 0.62
"""As a share of a column's width."""
MIN_FOOT_DEPTH_SHARE = 0.6
MAX_OPENING_NOTE_WORDS = 45

_NOTE_MARK = re.compile(r"[*∗†‡§¶#]|\[(?:\*+|[a-z+])\]")


def _opens_with_mark(passage: Passage) -> bool:
    word = passage.lines[0].words[0]
    isotope = re.match(r"\d+(?:H|C|N|F|P|B|Si)\b", word.text)
    return (word.scripts[0] == "sup" and not isotope) or bool(_NOTE_MARK.match(word.text))


def _is_low(unit: Unit) -> bool:
    area = unit.page.sketch.box
    return unit.box.y0 > area.y0 + MIN_FOOT_DEPTH_SHARE * area.height


def _is_note(unit: Unit, passage: Passage, others: list[Unit], body: Body, columns: list[Column]) -> bool:
    box, em = unit.box, passage.size
    if columns and box.width < MAX_MARGIN_NOTE_WIDTH * body.width:
        beside_text = any(other.box.y_overlap(box) > 0 and other.box.width > 0.8 * body.width for other in others)
        if beside_text and not any(column.left < box.centre[0] < column.right for column in columns):
            return True
    in_column = [other for other in others if other is not unit and other.box.x_overlap(box) > 0]
    above = max((o for o in in_column if o.box.centre[1] < box.y0), key=lambda o: o.box.y1, default=None)
    if above and box.y0 - above.box.y1 < MAX_FLOAT_GAP_EM * em:
        same_note = above.kind == "footnote" and above.passage is not None and same_size(above.passage.size, em)
        # On the first page, the abstract may follow the journal's small print.
        same_note = same_note and (unit.page.number > 1 or passage.word_count < MAX_OPENING_NOTE_WORDS or _is_low(unit))
        if same_note or (above.float is not None and (_opens_with_mark(passage) or len(passage.lines) < 3)):
            return True
    main_text = [
        o for o in in_column if o.passage and o.kind == "paragraph" and o.passage.size > MAX_NOTE_SIZE * body.face.size
    ]
    if not _is_low(unit) or any(other.box.y0 > box.y0 for other in main_text):
        return False
    ruled = any(
        0 <= box.y0 - rule.y1 < MAX_RULE_GAP_EM * em and rule.x_overlap(box) > 0
        for rule in level_rules(unit.page.sketch)
    )
    return _opens_with_mark(passage) or (above is not None and above in main_text and (ruled or unit.page.number == 1))


def mark_footnotes(units: list[Unit], body: Body, columns: list[Column]) -> None:
    """`units` are those of one Page."""
    for unit in sorted(units, key=lambda unit: unit.box.y0):
        passage = unit.passage
        if not passage or unit.kind != "paragraph" or passage.size > MAX_NOTE_SIZE * body.face.size:
            continue
        if not REFERENCES_HEADING.fullmatch(passage.text) and _is_note(unit, passage, units, body, columns):
            unit.kind = "footnote"


def mark_list_items(units: list[Unit]) -> None:
    for unit in units:
        if unit.kind == "paragraph" and unit.passage and len(unit.passage.lines[0].words) > 1:
            word = unit.passage.lines[0].words[0]
            initial = re.fullmatch(r"[A-Z]\.|\d+(?:\.\d+)+", word.text)
            if MARKER.fullmatch(word.text) and not initial and not word.scripts[0]:
                unit.kind = "list_item"
