"""A table's footnotes."""

import math
import re
from collections.abc import Collection
from itertools import groupby

from docproc.geometry import Box
from docproc.layout.page import Caption, Passage, same_size
from docproc.layout.rows import as_script
from docproc.sketch.words import Line, Word
from docproc.tables.grid import Grid
from docproc.tables.phrases import Phrase, word_part
from docproc.tables.rules import is_ruling
from docproc.tables.survey import Survey

MAX_FIRST_GAP_EM = 1.7
MAX_UNMARKED_GAP_EM = 1.1
MAX_NEXT_GAP_EM = 0.85

_NOTE_OPENING = re.compile(
    r"(?i:notes?|sources?|abbreviations?|key|legend|footnotes?)\s?[:.—–]|(?:NOTES?|SOURCES?)\b"
    r"|[*†‡§¶#]+\s?\w|\[[a-z]\] ?\w"
)
_RAISED_MARK = re.compile(r"[\[(]?(?:[A-Za-z]|\d{1,2}|[*∗]+|[†‡§¶‖#]+)[\]):.,]?")
_LEVEL_MARK = re.compile(r"[*∗]+|†+|‡+|§+|¶+|‖|#+(?!\d)|\[[a-z]\]|\(?[a-z]\)$")
_ELEMENT = re.compile(r"(?:H|C|N|O|F|P|B|Si|J)(?:[-{.,;].*)?")
_GENERAL = re.compile(r"(?i:notes?|sources?|abbreviations?)\s?[:.]|DOI:")


def opens_note(phrase: Phrase) -> bool:
    if not phrase.line or (len(phrase.words) < 2 and len(phrase.line.text) < 5):
        return False
    first = phrase.words[0]
    lettered = first.scripts[0] == "sup" and not first.glyphs[0].text.isdigit()
    return lettered or bool(_NOTE_OPENING.match(phrase.line.text))


def _lines_under(survey: Survey, box: Box) -> list[tuple[Passage, list[Line]]]:
    """By passage, from the top down. A passage can start in the table, or run on beside it."""
    walls = [caption.box for caption in survey.page.captions] + survey.claimed
    limit = min((wall.y0 for wall in walls if wall.y0 > box.y1 - 1 and wall.x_overlap(box) > 0), default=math.inf)
    found = [
        (
            passage,
            [line for line in passage.lines if box.y1 < line.box.centre[1] < limit and line.box.x_overlap(box) > 0],
        )
        for passage in survey.page.passages
    ]
    return sorted((entry for entry in found if entry[1]), key=lambda entry: (entry[1][0].box.y0, entry[1][0].box.x0))


def note_lines(survey: Survey, grid: Grid) -> list[Line]:
    """The text that follows the grid closely, if it is small print or opens like a note."""
    em = grid.em
    lines: list[Line] = []
    reached = grid.box.y1
    for passage, own in _lines_under(survey, grid.box):
        gap, size = (own[0].box.y0 - reached) / em, own[0].size
        marked = opens_note(Phrase.of(own[0])) or own[0].words[0].scripts[0] == "sup"
        small = size < survey.em and not same_size(size, survey.em) and size < 1.15 * em
        heading = all(word.glyphs[0].bold for word in own[0].words) and not marked and len(own[0].text) > 1
        if marked:
            belongs = gap < MAX_FIRST_GAP_EM
        elif lines:
            belongs = gap < 0 or (small and gap < MAX_NEXT_GAP_EM and size < 1.06 * max(line.size for line in lines))
        else:
            belongs = small and gap < (MAX_FIRST_GAP_EM if size < 1.03 * em else MAX_UNMARKED_GAP_EM)
        flows_round = passage.box.y0 < grid.box.y1 and survey.is_running_text(passage) and not (marked or small)
        if not belongs or heading or flows_round or any(box.holds(own[0].box.centre) for box in survey.drawings):
            break
        lines += own
        reached = max(reached, *(line.box.y1 for line in own))
    return lines


def head_note_lines(survey: Survey, grid: Grid, caption: Caption) -> list[Line]:
    """The text between a caption and its grid, unless it belongs to a scheme."""
    if caption.box.y1 >= grid.box.y0:
        return []
    between = grid.box.union(caption.box)._replace(y0=caption.box.y1, y1=grid.box.y0)
    sketch = survey.page.sketch.crop(between.grown(0, -1))
    if sketch.images or any(not is_ruling(shape, grid.em) for shape in sketch.shapes):
        return []
    lines = [line for line in survey.lines if between.holds(line.box.centre)]
    return sorted(lines, key=lambda line: (round(line.baseline), line.box.x0))


def _opening_mark(word: Word) -> tuple[str, int] | None:
    """The mark that a word starts with, and how many glyphs that takes."""
    raised = next((index for index, script in enumerate(word.scripts) if script != "sup"), len(word.scripts))
    text = "".join(glyph.text for glyph in word.glyphs[:raised]) if raised else word.text
    match = _RAISED_MARK.fullmatch(text) if raised else _LEVEL_MARK.match(text)
    return (match[0].strip("[]():.,").replace("∗", "*"), raised or len(match[0])) if match else None


def _is_new_mark(mark: str, earlier: list[str], used: Collection[str], opens_sentence: bool) -> bool:
    """A raised letter or digit inside a note may be part of ᵗBu or ¹H, or a reference to another note."""
    if mark in earlier:
        return False
    if not mark.isalnum():
        return opens_sentence or mark in used
    last = next((other for other in reversed(earlier) if other.isalnum() and other.isdigit() == mark.isdigit()), None)
    in_sequence = (
        mark in ("a", "A", "1") if last is None else len(last) == len(mark) and ord(mark[-1]) == ord(last[-1]) + 1
    )
    if mark.isdigit() and earlier and last is None and mark not in used:
        return False
    return (opens_sentence and (in_sequence or mark in used)) or (in_sequence and mark in used)


def _detached(lines: list[Line]) -> list[Line]:
    """A mark that stands far from its text is a line of its own, which is no longer seen to be raised."""
    merged: list[Line] = []
    for line in lines:
        before = merged[-1] if merged else None
        if before and len(before.text) < 3 and before.size < 0.9 * line.size and before.box.y_overlap(line.box) > 0:
            mark = as_script(before.words[0], "sup")
            merged[-1] = line.part([mark, *line.words])
        else:
            merged.append(line)
    return merged


def _after_full_stop(word: Word) -> list[Word]:
    """Notes that run on may have no space before the next mark."""
    for index in range(1, len(word.glyphs)):
        if word.scripts[index] == "sup" != word.scripts[index - 1] and word.glyphs[index - 1].text in ".;":
            return [word_part(word, 0, index), word.from_glyph(index)]
    return [word]


def split_notes(lines: list[Line], used: Collection[str]) -> list[tuple[str | None, list[Line]]]:
    """Each note's mark and text. `used` are the marks that the cells and the caption seem to have."""
    notes: list[tuple[str | None, list[tuple[Line, Word]]]] = []
    previous = "."
    for line in _detached(lines):
        for index, word in enumerate(part for whole in line.words for part in _after_full_stop(whole)):
            found = _opening_mark(word)
            earlier = [mark for mark, _ in notes if mark]
            isotope = found and found[0].isdigit() and _ELEMENT.fullmatch(word.text[found[1] :]) is not None
            if found and not isotope and _is_new_mark(found[0], earlier, used, not index or previous[-1] in ".;,"):
                notes.append((found[0], [(line, word.from_glyph(found[1]))] if found[1] < len(word.glyphs) else []))
            else:
                if not notes or (not index and _GENERAL.match(line.text)):
                    notes.append((None, []))
                notes[-1][1].append((line, word))
            previous = word.text
    return [
        (mark, [line.part([word for _, word in group]) for line, group in groupby(words, lambda pair: pair[0])])
        for mark, words in notes
        if words
    ]
