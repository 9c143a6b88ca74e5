import io

import pytest
from PIL import Image

from docproc.errors import InputError
from docproc.options import Options
from docproc.pdf import PdfFile
from docproc.pipeline.read import read_document
from tests.typeset import Sheet, pdf_of, prose, texts


def page(opening):
    sheet = Sheet()
    sheet.paragraph(50, 200, prose(opening))
    return sheet


@pytest.fixture(scope="module")
def paper(samples):
    return (samples / "biaryl-coupling.pdf").read_bytes()


def test_a_sample_paper_is_split_into_its_parts(paper):
    document = read_document(paper, "paper.pdf")
    assert document.source.doi == "10.5555/docproc.2026.001"
    assert [(figure.label, figure.kind) for figure in document.figures] == [
        ("Scheme 1", "reaction_scheme"),
        ("Figure 1", "molecules"),
        ("Figure 2", "chart"),
    ]
    assert [table.label for table in document.tables] == ["Table 1"]
    assert "2. Results and Discussion" in texts(document, "heading")
    assert len(texts(document, "reference")) == 4
    assert document.warnings == []
    items = [*document.figures, *document.tables, *document.molecules]
    assert {item.image for item in items} <= set(document.images)


def test_only_what_is_asked_for_is_returned(paper):
    document = read_document(paper, "paper.pdf", Options(only=frozenset({"tables"})))
    assert (len(document.tables), document.blocks, document.figures, document.molecules) == (1, [], [], [])


def test_pages_keep_their_numbers_when_some_are_left_out():
    data = pdf_of(page("One"), page("Two"))
    document = read_document(data, "a.pdf", Options(pages=((2, None),)))
    assert [(block.page, block.text) for block in document.blocks] == [(2, prose("Two"))]
    with pytest.raises(InputError, match=r"a\.pdf: it has 2 page"):
        read_document(data, "a.pdf", Options(pages=((3, 4),)))


def test_a_page_that_fails_costs_only_itself(monkeypatch):
    sketch = PdfFile.sketch
    monkeypatch.setattr(PdfFile, "sketch", lambda pdf, number: sketch(pdf, number) if number != 3 else 1 / 0)
    document = read_document(pdf_of(page("One"), page("Two"), page("Three")), "a.pdf")
    assert texts(document, "paragraph") == [prose("One"), prose("Two")]
    assert [(warning.code, warning.page) for warning in document.warnings] == [("step-failed", 3)]


def test_an_image_file_is_one_figure_measured_in_pixels():
    file = io.BytesIO()
    Image.radial_gradient("L").resize((300, 200)).save(file, "PNG")
    (figure,) = read_document(file.getvalue(), "picture.png").figures
    assert figure.bbox == (0, 0, 300, 200)


def test_a_mark_that_fails_is_not_lost_in_silence(monkeypatch):
    monkeypatch.setattr("docproc.pdf.paths.outline_of", lambda *_: 1 / 0)
    document = read_document(pdf_of(page("One").drawing(50, 300, 200, 400)), "a.pdf")
    assert texts(document, "paragraph") == [prose("One")]
    assert [(warning.code, warning.page) for warning in document.warnings] == [("step-failed", 1)]
