"""Open a PDF or an image file, and read its pages into Sketches and lines."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from docproc.document import Notice
from docproc.errors import InputError
from docproc.identity import Identity
from docproc.layout.prepare import is_scan
from docproc.options import Options
from docproc.pdf import PdfFile, open_pdf
from docproc.pdf.identity import PAGES_READ, identity_of
from docproc.pipeline.ocr_doubts import ocr_notices
from docproc.pipeline.problems import contained
from docproc.pipeline.scans import read_scanned_page
from docproc.sketch import Sketch
from docproc.sketch.lines import read_lines
from docproc.sketch.marks import is_unsure
from docproc.sketch.picture import PictureFile, is_picture
from docproc.sketch.words import Line

if TYPE_CHECKING:
    from docproc.sketch.scan import Pose

MIN_OUTLINED_PAGE_SHAPES = 800
MAX_OUTLINED_PAGE_GLYPHS = 20
MAX_EXAMPLES = 3


class OpenFile:
    """The pages that have been read so far, by their numbers."""

    def __init__(self, file: PdfFile | PictureFile, name: str, options: Options) -> None:
        self._file, self._name, self._ocr = file, name, options.ocr
        self.is_picture = isinstance(file, PictureFile)
        self.wanted = _wanted_pages(file.page_count, name, options)
        self.sketches: dict[int, Sketch] = {}
        self.lines: dict[int, list[Line]] = {}
        self.poses: dict[int, Pose] = {}
        """Of the pages that were OCRed, whose Sketches are upright."""
        self.warnings: list[Notice] = []
        self._tried: set[int] = set()
        if isinstance(file, PdfFile) and file.repaired:
            message = "the PDF was damaged and has been rebuilt; parts may be missing"
            self.warnings.append(Notice(code="repaired", message=message))

    def read(self, numbers: Iterable[int]) -> None:
        """Pages must be asked for in order."""
        for number in (number for number in numbers if number not in self._tried):
            self._tried.add(number)
            with contained(self.warnings, "read the page", number):
                self._read_page(number)

    def _read_page(self, number: int) -> None:
        sketch, pose = self._file.sketch(number), None
        for cause in self._file.left_out[number] if isinstance(self._file, PdfFile) else []:
            self.warnings.append(Notice(code="over-limit", message=f"only the text was read: {cause}", page=number))
        if isinstance(self._file, PdfFile) and (failed := self._file.failed_marks[number]):
            message = f"could not read {failed:,} of the page's marks, so text or drawings may be missing"
            self.warnings.append(Notice(code="step-failed", message=message, page=number))
        with contained(self.warnings, "read the scan", number):
            sketch, pose = read_scanned_page(sketch, self._ocr, self.is_picture)
        self.lines[number] = read_lines(sketch.glyphs)
        self.sketches[number] = sketch
        if pose:
            self.poses[number] = pose
            self.warnings += ocr_notices(number, self.lines[number], whole_page=True)
        elif not self.is_picture:
            self.warnings += _text_warnings(number, sketch, self.lines[number])

    def check_not_empty(self) -> None:
        """A file that gives nothing but a warning has failed."""
        if not self.sketches:
            raise InputError(self._name, f"the file is damaged: {self.warnings[-1].message}")
        causes = (
            [cause for each in self._file.left_out.values() for cause in each]
            if isinstance(self._file, PdfFile)
            else []
        )
        if causes and not any(each.glyphs or each.shapes or each.images for each in self.sketches.values()):
            raise InputError(self._name, causes[0])

    def identity(self) -> Identity | None:
        if isinstance(pdf := self._file, PdfFile):
            with contained(self.warnings, "identify the paper"):
                first = range(1, min(PAGES_READ, pdf.page_count) + 1)
                lines = [self.lines[n] if n in self.lines else read_lines(pdf.sketch(n).glyphs) for n in first]
                return identity_of(pdf, lines)
        return None


def _text_warnings(number: int, sketch: Sketch, lines: list[Line]) -> list[Notice]:
    if any(glyph.origin == "ocr" for glyph in sketch.glyphs):
        message = "the page is a scan, and its text is the file's own OCR layer, which may hold misreadings"
        return [Notice(code="ocr-layer", message=message, page=number)]
    outlined = len(sketch.shapes) > MIN_OUTLINED_PAGE_SHAPES and len(sketch.glyphs) < MAX_OUTLINED_PAGE_GLYPHS
    if is_scan(sketch) or outlined:
        return [Notice(code="no-text-layer", message="the page has no text layer, and no text was read", page=number)]
    doubtful = {glyph for glyph in sketch.glyphs if is_unsure(glyph)}
    if not doubtful:
        return []
    words = dict.fromkeys(word.text for line in lines for word in line.words if not doubtful.isdisjoint(word.glyphs))
    examples = ", ".join(f'"{word}"' for word in list(words)[:MAX_EXAMPLES])
    message = f"{len(doubtful)} character(s) have no usable Unicode value and no sure shape, as in {examples}"
    return [Notice(code="doubtful-characters", message=message, page=number)]


def _wanted_pages(count: int, name: str, options: Options) -> list[int]:
    numbers = [number for number in range(1, count + 1) if options.wants_page(number)]
    if not numbers:
        raise InputError(name, f"it has {count} page(s), and none is among those asked for")
    if len(numbers) > options.limits.pages:
        raise InputError(name, options.limits.past("pages", f"it has {len(numbers):,} pages to read"))
    return numbers


@contextmanager
def open_file(data: bytes, name: str, options: Options) -> Iterator[OpenFile]:
    """The Sketches can give pixels until the block ends."""
    if cause := options.limits.too_many_bytes(len(data)):
        raise InputError(name, cause)
    if is_picture(data):
        yield OpenFile(PictureFile(data, name, options.limits), name, options)
        return
    with open_pdf(data, name, options.limits) as pdf:
        yield OpenFile(pdf, name, options)
