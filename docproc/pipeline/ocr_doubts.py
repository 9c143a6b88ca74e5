"""Warnings and doubts about text that was read by OCR."""

from docproc.document import Document, Notice
from docproc.sketch import Glyph
from docproc.sketch.marks import MIN_SURE_PROBABILITY
from docproc.sketch.words import Line, Word

MAX_DOUBTFUL_SHARE = 0.04
MAX_LISTED_NUMBERS = 12
DOUBTFUL_TABLE_CONFIDENCE = 0.7
OCR_TABLE_CONFIDENCE = 0.9


def is_recognised(glyph: Glyph) -> bool:
    """Whether docproc's own OCR read it. A file's OCR layer gives no probabilities."""
    return glyph.origin == "ocr" and bool(glyph.candidates)


def _is_doubtful(glyph: Glyph) -> bool:
    return is_recognised(glyph) and glyph.candidates[0][1] < MIN_SURE_PROBABILITY


def _doubtful_numbers(lines: list[Line]) -> list[Word]:
    """Words with a doubtful character that is, or may be, part of a number."""
    return [
        word
        for line in lines
        for word in line.words
        if any(
            _is_doubtful(glyph)
            and (
                any(text.isdigit() for text, _ in glyph.candidates)
                or (any(map(str.isdigit, word.text)) and glyph.text in ".,-−–±<>OoIlSB")
            )
            for glyph in word.glyphs
        )
    ]


def _listed(words: list[Word]) -> str:
    more = f" and {len(words) - MAX_LISTED_NUMBERS} more" if len(words) > MAX_LISTED_NUMBERS else ""
    return ", ".join(f'"{word.text}"' for word in words[:MAX_LISTED_NUMBERS]) + more


def ocr_notices(number: int, lines: list[Line], whole_page: bool) -> list[Notice]:
    what = "the page is a scan" if whole_page else "a table is a picture"
    notices = [Notice(code="ocr", message=f"{what}, so its text was read by OCR and may hold misreadings", page=number)]
    read = [glyph for line in lines for glyph in line.glyphs if is_recognised(glyph)]
    if (doubtful := sum(map(_is_doubtful, read))) > max(MAX_LISTED_NUMBERS, MAX_DOUBTFUL_SHARE * len(read)):
        message = f"the picture is hard to read: {doubtful} of its {len(read)} characters are doubtful"
        notices.append(Notice(code="poor-scan", message=message, page=number))
    return notices


def doubt_numbers(document: Document, lines: dict[int, list[Line]]) -> None:
    """Warn of the numbers in the text and the tables that OCR is unsure of, and lower those tables' confidence."""
    for number, on_page in lines.items():
        read = [line for line in on_page if is_recognised(line.words[0].glyphs[0])]
        words = _doubtful_numbers(read)
        for table in document.tables:
            boxes = [place.bbox for place in table.places if place.page == number]
            if any(box.holds(line.box.centre) for box in boxes for line in read):
                table.producer, table.confidence = "ocr", min(table.confidence, OCR_TABLE_CONFIDENCE)
                table.doubts += [] if "it was read by OCR" in table.doubts else ["it was read by OCR"]
            if own := [word for word in words if any(box.holds(word.box.centre) for box in boxes)]:
                table.confidence = min(table.confidence, DOUBTFUL_TABLE_CONFIDENCE)
                table.doubts.append(f"OCR is unsure of {_listed(own)} on page {number}")
        items = [*document.blocks, *document.tables]
        given = [place.bbox for item in items for place in item.places if place.page == number] if read else []
        for block in document.blocks:
            if block.page == number and any(block.bbox.holds(line.box.centre) for line in read):
                block.producer = "ocr"
        if shown := [word for word in words if any(box.holds(word.box.centre) for box in given)]:
            message = f"OCR is unsure of these numbers; check them against the page: {_listed(shown)}"
            document.warnings.append(Notice(code="doubtful-numbers", message=message, page=number))
