"""Turns rows into glyphs, and settles by their neighbours the letters that look alike."""

from collections.abc import Iterator
from itertools import takewhile

from docproc.geometry import enclose, runs
from docproc.sketch.lettering.forms import Form, to_page
from docproc.sketch.lettering.rows import Row
from docproc.sketch.marks import Glyph, Shape
from docproc.sketch.recognise import Reading, pen_span, stem_letter

MIN_SPACE_EM = 0.14
LOOK_ALIKES = "lI|O0"
GREEK_LIKE_LATIN = "υνικγρχη"
IN_DOUBT = frozenset(f"{LOOK_ALIKES}{GREEK_LIKE_LATIN}1´")


def spell(rows: list[Row]) -> list[Glyph]:
    by_rank = {piece.rank: form for row in rows for form in row.forms for piece in form.pieces}
    return [glyph for row in rows for glyph in _spell_row(row, by_rank)]


def _spell_row(row: Row, by_rank: dict[int, Form]) -> Iterator[Glyph]:
    readings = [row.reading(form) for form in row.forms]
    spans = [
        pen_span(form.box, each.text, each.italic, row.size) for form, each in zip(row.forms, readings, strict=True)
    ]

    def spaced(before: int, after: int) -> bool:
        # A script may fill the gap, and it is painted just before the next letter.
        script = by_rank.get(row.forms[after].pieces[0].rank - 1)
        between = script and row.forms[before].box.x1 < script.box.x1 < row.forms[after].box.x1
        end = max(spans[before][1], script.box.x1 + 0.04 * row.size) if script and between else spans[before][1]
        return spans[after][0] - end > MIN_SPACE_EM * row.size

    for word in runs(range(len(readings)), spaced):
        texts = [readings[index].text for index in word]
        voters = [readings[index] for index in word if readings[index].text.isalnum()] or [readings[word[0]]]
        bold = 2 * sum(voter.bold for voter in voters) > len(voters)
        for position, index in enumerate(word):
            reading = readings[index]
            if not IN_DOUBT.isdisjoint(text for text, _ in reading.candidates):
                reading = reading.favouring(_preferences(texts[:position], texts[position + 1 :], row.forms[index]))
            yield _glyph(row, row.forms[index], reading, spans[index], bold, position == 0 and index > 0)


def _preferences(before: list[str], after: list[str], form: Form) -> dict[str, float]:
    """Weights for the characters that many fonts draw alike, from the rest of the word."""
    previous, following = (next(iter(side), " ") for side in (before[::-1], after))
    sides = (takewhile(lambda text: text.isalnum() or text in ".,", side) for side in (before[::-1], after))
    others = [text for side in sides for text in side if text not in LOOK_ALIKES and text.isalnum()]
    weights = {"|": 0.02, "´": 0.02}
    if others and all(text.isdigit() for text in others):
        weights |= {"0": 8, "1": 4}
    elif others and all(text.isalpha() for text in others):
        weights |= {"0": 0.2, "1": 0.3}
        if sum(text.isascii() for text in others) > 1:
            weights |= dict.fromkeys(GREEK_LIKE_LATIN, 0.02)
    if not form.plain:
        return weights
    in_word = following.islower() and following != "l"
    if previous.isalpha():
        capitals = previous.isupper() and not in_word and previous not in "CA"
        numeral = previous in "lI" and not others
        small = not capitals and not numeral
    else:
        small = previous.isdigit() or following in "aeiouy"
    if (
        (by_stem := not form.traced and stem_letter(form.box.width / form.box.height))
        and previous != "C"
        and not (in_word and previous.isalpha())
    ):
        small = by_stem == "l"
    return weights | {"I" if small else "l": 0.04}


def _glyph(row: Row, form: Form, reading: Reading, span: tuple[float, float], bold: bool, spaced: bool) -> Glyph:
    source = form.pieces[0].source
    return Glyph(
        reading.text,
        enclose(piece.box for piece in form.pieces),
        to_page((span[0], row.baseline), row.angle),
        span[1] - span[0],
        row.size,
        row.angle,
        bold,
        reading.italic and reading.text.isalnum(),
        colour=form.pieces[0].colour,
        space_before=spaced,
        order=source.order,
        origin="outline" if isinstance(source, Shape) else "bitmap",
        candidates=reading.candidates,
    )
