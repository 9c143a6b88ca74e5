"""Each figure's description: what was read in it, its other text, and what is left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from docproc.describe import Form, form_of_places, worded
from docproc.describe.form import NATIVE, Gap, Plot, Statement, Structure, Text
from docproc.describe.text import other_text
from docproc.describe.view import Area, View
from docproc.document import Document, Figure, Place
from docproc.document.markup import flat_text
from docproc.geometry import Box
from docproc.layout.floats import Float
from docproc.layout.page import Page
from docproc.options import Options
from docproc.pipeline.problems import contained
from docproc.readers.text import line_reader
from docproc.readers.vlm import vlm_in
from docproc.sketch.lettering import read_lettering
from docproc.sketch.lines import read_lines
from docproc.sketch.marks import MIN_SURE_PROBABILITY
from docproc.sketch.picture import PictureFile, encode_png
from docproc.sketch.words import Line

MAX_DOUBTFUL_GLYPH_SHARE = 0.3
MAX_LETTERED_SHAPES = 5000
MAX_LONE_WORDS = 12
WORD_MARGIN_SHARE = 0.25


@dataclass(frozen=True)
class Describer:
    reader: str = NATIVE
    ocr: str = "none"
    """What reads the text that is left in pictures."""
    molecules_consulted: bool = False
    """Whether the reader has seen the doubtful molecules already."""

    @classmethod
    def for_ingest(cls, options: Options, is_picture: bool) -> "Describer":
        """OCR of a paper's pictures would take longer than all the rest of it."""
        return cls(options.reader, options.ocr if is_picture else "none", "molecules" in options.only)

    @property
    def is_native(self) -> bool:
        return not vlm_in(self.reader) or self.reader.startswith(f"{NATIVE}+")

    def describe(self, form: Form, lines: Sequence[Text], view: View) -> str:
        """`form` and `lines` are the native reading of the picture in `view`."""
        vlm = vlm_in(self.reader)
        if vlm and not self.is_native:
            return worded(vlm.form(encode_png(view.pixels)))
        left = view.without(_places([*form.statements, *lines]))
        if self.ocr != "none" and left.marks():
            pictured, left = _pictured_text(left, self.ocr)
            lines = [*lines, *pictured]
        form = Form([*form.statements, *other_text(lines, form), *left.gaps()])
        unsure = [each for each in form.open_points if not (self.molecules_consulted and isinstance(each, Structure))]
        if vlm and unsure:
            sure = [each for each in (*form.statements, *lines) if each not in unsure and not _is_empty_plot(each)]
            # With nothing read but text, that text is what makes sense of the rest.
            known = [] if all(isinstance(each, Text) for each in sure) else sure
            seen = vlm.form(encode_png(view.without(_places(known), but=_places(unsure)).inked_part()))
            if any(not isinstance(each, Gap) for each in seen.statements):
                form = Form([each for each in form.statements if not isinstance(each, Gap)])
            form.statements += seen.statements
        return worded(form)


def _is_empty_plot(statement: Statement) -> bool:
    return isinstance(statement, Plot) and not statement.series


def _places(statements: Sequence[Statement]) -> list[Place]:
    return [each.place for each in statements if each.place]


def _text(line: Line, place: Place | None, by: str = NATIVE) -> Text | None:
    """None for marks that only look like letters."""
    chances = [glyph.candidates[0][1] if glyph.candidates else float(glyph.text != "\ufffd") for glyph in line.glyphs]
    doubtful = sum(chance < MIN_SURE_PROBABILITY for chance in chances)
    if doubtful > MAX_DOUBTFUL_GLYPH_SHARE * len(chances):
        return None
    return Text(flat_text(line.marked), by=by, place=place, doubt="a character is unclear" if doubtful else None)


def _scanned_lines(view: View, ocr: str) -> Iterator[tuple[Box, Text]]:
    from docproc.sketch.scan import read_scan

    sketch = PictureFile(encode_png(view.pixels), "figure").sketch(1)
    scan = read_scan(sketch, line_reader(ocr), sketch.box)
    lines = read_lines(scan.sketch.glyphs if scan else [])
    return ((line.box, text) for line in lines if (text := _text(line, None, "ocr")))


def _lone_words(view: View, ocr: str) -> Iterator[tuple[Box, Text]]:
    """Those that are too few for the reader of scans to measure."""
    rows = view.rows_of_letters()
    for box in rows if len(rows) <= MAX_LONE_WORDS else []:
        x0, y0, x1, y1 = (max(0, int(value)) for value in box.grown(WORD_MARGIN_SHARE * box.height))
        characters = line_reader(ocr)(view.pixels[y0:y1, x0:x1])
        text = "".join(each.text for each in characters).strip()
        if all(each.confidence >= MIN_SURE_PROBABILITY for each in characters if each.text != " "):
            yield box, Text(text, by="ocr")


def _pictured_text(view: View, ocr: str) -> tuple[list[Text], View]:
    """And what is left without that text."""
    left = View(view.pixels, [Area(1, 0, Box(0, 0, *view.pixels.shape[1::-1]))])
    texts = []
    for read in (_scanned_lines, _lone_words):
        # An arrow reads as a dash, and a ring as a letter.
        found = [(box, x) for box, x in read(left, ocr) if sum(map(str.isalnum, x.text)) > (not x.text.isdigit())]
        texts += [text for _, text in found]
        left = left.without(Place(page=1, bbox=box) for box, _ in found)
    return texts, replace(view, pixels=left.pixels)


def _drawn_text(page: Page, box: Box, form: Form) -> Iterator[Text]:
    """Live text, and outlined text outside what has been read."""
    region = page.sketch.crop(box)
    read = [place.bbox for place in _places(form.statements) if place.page == page.number and not page.quarters]
    shapes = [shape for shape in region.shapes if not any(each.holds(shape.box.centre) for each in read)]
    if 0 < len(shapes) <= MAX_LETTERED_SHAPES:
        region = read_lettering(replace(region, shapes=shapes))
    return (text for line in read_lines(region.glyphs) if (text := _text(line, page.place(line.box))))


def describe_figures(document: Document, figures: Sequence[Float[Figure]], describer: Describer) -> None:
    for found in figures:
        figure = found.item
        if figure.image in document.images:
            with contained(document.warnings, f"describe {figure.label or figure.id}", figure.page):
                areas = [Area(page.number, page.quarters, box) for page, box in found.areas]
                form = form_of_places(figure.places, document)
                lines = [line for page, box in found.areas for line in _drawn_text(page, box, form)]
                figure.description = describer.describe(form, lines, View.of(document.images[figure.image], areas))
