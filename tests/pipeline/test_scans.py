import io
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from reportlab.lib.utils import ImageReader

import docproc
from docproc.document import Chart, DataPoint, Document, Series, Source
from docproc.errors import DocprocError, UsageError
from docproc.geometry import Box
from docproc.pipeline import scans
from docproc.pipeline.ocr_doubts import DOUBTFUL_TABLE_CONFIDENCE
from docproc.pipeline.poses import put_back
from docproc.sketch.ocr import read_line
from docproc.sketch.scan import Pose
from tests.scanning import PROSE, ROWS, SIZE, grey_of, page_of, png, scanned_pdf, table, tilted, write

CAPTION = "<b>Table 1.</b> Yields of the three samples"


def article(canvas):
    write(canvas, PROSE, 36)
    write(canvas, CAPTION, 112)
    table(canvas, 132)


def grid_of(found):
    return [[cell.text for cell in row] for row in found.grid()]


def codes(document):
    return [notice.code for notice in document.warnings]


@pytest.fixture(scope="module")
def page():
    return grey_of(page_of(article))


def test_a_scan_gives_what_the_born_digital_page_gives(page):
    scan, original = docproc.extract(scanned_pdf(page)), docproc.extract(page_of(article))
    assert [(block.kind, block.text) for block in scan.blocks] == [(x.kind, x.text) for x in original.blocks]
    assert grid_of(scan.tables[0]) == ROWS
    assert scan.blocks[0].bbox == pytest.approx(original.blocks[0].bbox, abs=1)
    assert (scan.blocks[0].producer, scan.tables[0].producer, original.blocks[0].producer) == ("ocr", "ocr", "native")
    assert codes(scan) == ["ocr"] and not scan.figures


def test_boxes_lie_on_the_page_as_displayed(page):
    def shown(grey):
        return np.ascontiguousarray(np.rot90(tilted(grey, 2)))

    document = docproc.extract(png(shown(page)))
    assert (document.pages[0].height, document.pages[0].width) == shown(page).shape
    assert grid_of(document.tables[0]) == ROWS
    marked = np.full_like(page, 255)
    marked[int(187 * 300 / 72) : int(190 * 300 / 72), int(96 * 300 / 72) : int(104 * 300 / 72)] = 0
    rows, columns = np.nonzero(shown(marked) < 128)
    assert [cell.text for cell in document.tables[0].cells if cell.bbox.holds((columns.mean(), rows.mean()))] == ["90"]


def test_a_charts_points_are_put_back_with_its_box():
    series = Series(points=[DataPoint(x=1, y=2, at=(20, 30))])
    chart = Chart(page=1, bbox=Box(10, 10, 50, 50), kind="scatter", series=[series])
    put_back(Document(source=Source(file="a.pdf", sha256=""), charts=[chart]), {1: Pose(Box(0, 0, 200, 300), 2)})
    assert (chart.bbox, chart.series[0].points[0].at) == ((150, 250, 190, 290), (180, 270))


def test_a_live_stamp_is_not_read_twice(page):
    document = docproc.extract(scanned_pdf(page, stamp="Downloaded from the library"))
    assert " ".join(block.text for block in document.blocks).count("Downloaded from the library") == 1


@pytest.mark.parametrize("sideways", [False, True])
def test_a_table_that_is_a_picture_is_read(page, sideways):
    picture = page[int(126 * 300 / 72) : int(202 * 300 / 72)]

    def draw(canvas):
        if sideways:
            canvas.translate(SIZE[1], 0)
            canvas.rotate(90)
        write(canvas, PROSE, 36)
        write(canvas, CAPTION, 112)
        canvas.drawImage(ImageReader(io.BytesIO(png(picture))), 0, SIZE[1] - 204, SIZE[0], 76)

    document = docproc.extract(page_of(draw, SIZE[::-1] if sideways else SIZE))
    (found,) = document.tables
    assert (found.label, grid_of(found), found.producer) == ("Table 1", ROWS, "ocr")
    assert codes(document) == ["ocr"] and not document.figures
    assert {block.producer for block in document.blocks} == {"native"}


def test_born_digital_text_is_never_ocred(monkeypatch, samples):
    monkeypatch.setattr(scans, "line_reader", lambda _: pytest.fail("OCR was started"))
    assert docproc.extract(samples / "oxide-electrodes.pdf", only="text,tables").tables


def test_a_doubtful_number_is_warned_of(page):
    blotted = page.copy()
    top, left = int(153.5 * 300 / 72), int(163 * 300 / 72)
    blotted[top + 2 : top + 24, left : left + 16] = np.random.default_rng(1).integers(0, 2, (22, 16)) * 255
    document = docproc.extract(scanned_pdf(blotted))
    (found,) = document.tables
    (notice,) = [notice for notice in document.warnings if notice.code == "doubtful-numbers"]
    assert f'"{grid_of(found)[1][2]}"' in notice.message and "0.38" not in notice.message
    assert found.confidence <= DOUBTFUL_TABLE_CONFIDENCE and "OCR is unsure" in found.doubts[-1]


def test_ocr_can_be_turned_off(page):
    document = docproc.extract(scanned_pdf(page), ocr="none")
    assert not document.blocks and codes(document) == ["no-text-layer"]


def test_the_users_own_model_is_used(page, tmp_path):
    (shipped,) = Path(find_spec("rapidocr").origin).parent.glob("models/*_rec_*.onnx")
    # The same network with 7 and 8 swapped in its list of characters.
    (tmp_path / "rec.onnx").write_bytes(shipped.read_bytes().replace(b"\n6\n7\n8\n9\n", b"\n6\n8\n7\n9\n"))
    line = page[int(150 * 300 / 72) : int(163 * 300 / 72), int(92 * 300 / 72) : int(110 * 300 / 72)]
    assert [x.text for x in read_line(line, file=tmp_path / "rec.onnx")] == ["7", "5"]
    document = docproc.extract(scanned_pdf(page), ocr=tmp_path)
    assert grid_of(document.tables[0])[1][1] == "75"
    assert "doubtful-numbers" in codes(document)  # The digit's shape says otherwise.


def test_a_wrong_model_folder_is_refused(page, tmp_path):
    with pytest.raises(UsageError, match="neither a folder of models nor one of rapidocr"):
        docproc.extract(scanned_pdf(page), ocr="tesseract")
    with pytest.raises(UsageError, match="must hold one PP-OCR recogniser"):
        docproc.ingest([], tmp_path / "out", ocr=tmp_path)
    (tmp_path / "rec.onnx").write_text("<html>Not found</html>")
    with pytest.raises(DocprocError, match=r"rec\.onnx is not an ONNX model"):
        docproc.extract(scanned_pdf(page), ocr=tmp_path)
    shutil.copy(Path(docproc.__file__).parent / "sketch/recognise/glyphs.onnx", tmp_path / "rec.onnx")
    with pytest.raises(DocprocError, match="is no PP-OCR recogniser"):
        docproc.extract(scanned_pdf(page), ocr=tmp_path)
