"""Captions, told apart from sentences that open with "Table 2"."""

import re
from itertools import accumulate

from docproc.layout.page import Body, Caption, Passage, same_size
from docproc.sketch.words import Line

MAX_TITLE_GAP_EM = 1.1
MAX_COLUMN_GAP_EM = 3.5

LABEL = re.compile(
    r"(?P<label>(?:(?i:supplementary|supplemental|supporting|extended data|appendix)\s)?"
    r"(?P<noun>(?i:fig(?:ure|\s?\.)?|scheme|chart|plate|graph|table|tab\.|tabelle|tableau|tabla|abbildung|figura))"
    r"\s?(?:(?:[A-Z][.-]?\s?)?\d{1,3}(?:[.-]\d{1,2}(?![\d.]\d))*(?:[A-Za-z]\b)?|[IVXL]{1,6}\b)"
    r"(?:[—–-]figure supplement \d+)?)(?!\d)"
)
_SEPARATOR = re.compile(r"\s?(?:[.:|│∣]|[—–-]\s|—)\s*")
_CONTINUED = re.compile(r"\W*(?:cont(?:inued|['’]?d|\.|\b)|concluded)", re.IGNORECASE)
_ENDS_CONTINUED = re.compile(r"\((?:cont(?:inued|['’]?d)?|concluded)\.?\)\W*$", re.IGNORECASE)
_SENTENCE_GOES_ON = re.compile(
    r"[,;)\]]|\s?(?:[a-z]{3,}\b|(?:is|we|in|of|to|as)\b|[–-]\s?\w\b|\(?\w\)?(?:,| and)? [a-z]{3,}s\b)"
)
_LEADER = re.compile(r"(?:\.\s?){5,}")


def label_stands_out(line: Line) -> bool:
    """Whether a line's opening label is set apart by weight or capitals."""
    return line.words[0].glyphs[0].bold or line.words[0].text.isupper()


def _label_has_own_font(line: Line) -> bool:
    return line.words[0].glyphs[0].font != line.words[-1].glyphs[0].font


def _caption_of(passage: Passage, body: Body) -> Caption | None:
    line = passage.lines[0]
    match = LABEL.match(line.text)
    if not match or _LEADER.search(passage.text):
        return None
    rest = line.text[match.end() :]
    continued = bool(_CONTINUED.match(rest) or _ENDS_CONTINUED.search(passage.text))
    own_size = not same_size(passage.size, body.face.size)
    styled = label_stands_out(line) or _label_has_own_font(line) or own_size
    if _SEPARATOR.match(rest):
        plausible = (
            styled
            or len(rest) > 2
            or len(passage.lines) > 1
            or passage.box.x0 > passage.left
            or not passage.text.endswith(".")
        )
    else:
        goes_on = _SENTENCE_GOES_ON.match(rest) and not (own_size and label_stands_out(line))
        plausible = not goes_on and (styled or not rest or len(passage.lines) <= 3)
    if not (plausible or continued):
        return None
    of_table = match["noun"].lower().startswith("tab")
    return Caption("table" if of_table else "figure", match["label"], continued, [passage])


def _goes_on_in(caption: Caption, passage: Passage, body: Body) -> bool:
    """A bare label has its title under it, and a figure's caption may have several paragraphs or two columns."""
    last = caption.passages[-1]
    if LABEL.match(passage.text):
        return False
    gap = (passage.box.y0 - last.box.y1) / last.size
    bare = len(caption.passages) == 1 and len(last.text) <= len(caption.label) + 2
    if bare and caption.kind == "table":
        aligned = min(abs(passage.box.x0 - last.box.x0), abs(passage.box.centre[0] - last.box.centre[0])) < last.size
        return 0 <= gap < MAX_TITLE_GAP_EM and aligned and passage.word_count >= 3
    if caption.kind == "table" or caption.continued or abs(passage.size - last.size) > 0.15 * last.size:
        return False
    own_style = not same_size(passage.size, body.face.size) or passage.face.font != body.face.font
    if passage.box.x_overlap(last.box) > 0:
        aligned = abs(passage.box.x0 - last.box.x0) < 1.5 * last.size or bare
        tight = -0.3 < gap < (0.75 if own_style or bare else body.pitch_em - 0.75)
        return (
            tight and aligned and (passage.word_count >= 4 or passage.face.font in {face.font for face in last.faces})
        )
    beside = 0 < passage.box.x0 - last.box.x1 < MAX_COLUMN_GAP_EM * last.size
    level = abs(passage.lines[0].baseline - caption.lines[0].baseline) < 0.3 * last.size
    balanced = len(last.lines) > 1 and abs(len(caption.lines) - len(passage.lines)) <= 1
    return own_style and beside and level and balanced and same_size(passage.size, last.size) and passage.word_count > 5


def split_captions(passages: list[Passage], body: Body) -> tuple[list[Passage], list[Caption]]:
    """The other passages, and the captions."""
    captions = [caption for passage in passages if (caption := _caption_of(passage, body))]
    taken = {caption.passages[0] for caption in captions}
    others = sorted((passage for passage in passages if passage not in taken), key=lambda passage: passage.box.y0)
    for caption in captions:
        while more := next((passage for passage in others if _goes_on_in(caption, passage, body)), None):
            caption.passages.append(more)
            others.remove(more)
    return others, captions


def title_lines(caption: Caption) -> list[Line]:
    """The caption's lines without its label."""
    first, *rest = caption.lines
    separator = _SEPARATOR.match(first.text, len(caption.label))
    to_drop = len(first.text[: separator.end() if separator else len(caption.label)].replace(" ", ""))
    words = []
    for word in first.words:
        count = sum(end <= to_drop for end in accumulate(len(glyph.text) for glyph in word.glyphs))
        to_drop -= len(word.text)
        if count < len(word.glyphs):
            words.append(word.from_glyph(count))
    return [first.part(words), *rest] if words else rest
