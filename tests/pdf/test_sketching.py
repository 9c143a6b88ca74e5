"""What a page paints, and what of it shows."""

import io
import math

import numpy as np
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from docproc.errors import InputError
from docproc.geometry import Box
from docproc.pdf import open_pdf
from docproc.pdf.paths import flatten_curve
from tests.typeset import HEIGHT, WIDTH, Sheet, pdf_of, sketch_of


def letters(sheet):
    return "".join(glyph.text for glyph in sketch_of(sheet).glyphs)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def test_a_glyph_has_its_baseline_size_weight_and_colour():
    (glyph,) = sketch_of(Sheet().text(100, 200, "H", 12, "b", state="1 0 0 rg")).glyphs
    assert (glyph.start, glyph.size, glyph.angle, glyph.bold, glyph.colour) == ((100, 200), 12, 0, True, (255, 0, 0))
    assert glyph.box.y1 == pytest.approx(200, abs=0.1)
    assert glyph.box.height == pytest.approx(0.68 * 12, abs=0.3)


def test_a_stroke_has_its_width_dash_and_paint_order():
    sheet = Sheet().rectangle(10, 10, 20, 20).raw(f"2 0 0 2 0 0 cm 1.5 w [3 1] 0 d 50 {HEIGHT / 2} m 60 400 l S")
    square, line = sketch_of(sheet).shapes
    assert square.filled
    assert (line.filled, line.width, line.dash, line.paths[0].points) == (False, 3, (6, 2), ((100, 0), (120, 42)))
    assert line.order > square.order


@pytest.mark.parametrize(
    "hidden",
    [
        Sheet().raw("q 0 0 10 10 re W n").text(100, 100, "gone").raw("Q"),
        Sheet().text(100, 100, "gone", state="3 Tr"),
        Sheet().text(100, 100, "gone", state="1 g"),
        Sheet().text(100, 100, "gone").rectangle(90, 80, 200, 120, colour="1 1 1"),
        Sheet().text(-200, 100, "gone"),
    ],
    ids=["clipped", "invisible", "white", "covered", "off the page"],
)
def test_text_that_does_not_show_is_dropped(hidden):
    assert letters(hidden.text(100, 300, "kept")) == "kept"


def test_white_text_on_a_ground_is_kept():
    assert letters(Sheet().rectangle(90, 80, 200, 120).text(100, 100, "kept", state="1 g")) == "kept"


@pytest.mark.parametrize(("first", "second"), [(100, 100), (100.1, 99.9), (99.9, 100.1)])
def test_overprinted_letters_count_once_but_double_letters_stay(first, second):
    assert letters(Sheet().text(100, first, "fill", 5).text(100.2, second, "fill", 5)) == "fill"


def test_the_invisible_layer_of_a_scan_is_its_text():
    sheet = Sheet().text(100, 100, "scanned", state="3 Tr").picture((0, 0, WIDTH, HEIGHT), png([[255, 250]] * 2))
    assert [(glyph.text, glyph.origin) for glyph in sketch_of(sheet).glyphs] == [(each, "ocr") for each in "scanned"]


def test_a_rotated_page_is_read_as_displayed():
    sheet = Sheet().text(100, 200, "A")
    sheet.rotation = 90
    sketch = sketch_of(sheet)
    assert sketch.box == (0, 0, HEIGHT, WIDTH)
    assert (sketch.glyphs[0].start, sketch.glyphs[0].angle) == ((HEIGHT - 200, 100), 270)
    assert sketch.turned(3).glyphs[0].angle == 0


def test_pictures_and_regions_give_their_pixels():
    colours = [[[255, 0, 0], [0, 0, 255]], [[0, 255, 0], [0, 0, 0]]]
    with open_pdf(pdf_of(Sheet().picture((100, 100, 200, 200), png(colours))), "a.pdf") as pdf:
        sketch = pdf.sketch(1)
        (image,) = sketch.images
        assert image.pixels().tolist() == colours
        assert sketch.pixels(0.5, image.box)[[3, -3], [3, -3]].tolist() == [[255, 0, 0], [0, 0, 0]]
        assert sketch.turned(1).images[0].pixels()[0].tolist() == [[0, 255, 0], [255, 0, 0]]


@given(st.lists(st.tuples(st.floats(0, 30), st.floats(0, 30)), min_size=4, max_size=4))
def test_a_flattened_curve_passes_near_the_curve_s_middle(controls):
    points = np.array([controls[0], *flatten_curve(*controls)])
    middle = np.average(controls, axis=0, weights=[1, 3, 3, 1])
    halfway = (points[(len(points) - 1) // 2] + points[len(points) // 2]) / 2
    assert math.dist(middle, halfway) < 0.15
    assert tuple(points[-1]) == controls[3]


def locked():
    document = pymupdf.open(stream=pdf_of(Sheet().text(100, 100, "secret")))
    return document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="word")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"PK\x03\x04", "not a PDF"),
        (pdf_of(Sheet().text(100, 100, "cut"))[:-200], "truncated"),
        (b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
        (locked(), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_cause(data, cause):
    with pytest.raises(InputError, match=f"paper.pdf: .*{cause}"), open_pdf(data, "paper.pdf"):
        pass


def test_text_items_are_the_same_from_memory_as_through_the_bindings(samples, monkeypatch):
    def glyphs():
        with open_pdf((samples / "biaryl-coupling.pdf").read_bytes(), "a.pdf") as pdf:
            return [(glyph.text, glyph.box, glyph.start) for glyph in pdf.sketch(1).glyphs]

    quick = glyphs()
    monkeypatch.setattr("docproc.pdf.spans.layout_is_known", lambda: False)
    assert quick and glyphs() == quick


def test_a_part_cut_from_one_rendering_looks_like_its_own(monkeypatch):
    sheet, box = Sheet().rectangle(100, 100, 150, 180, colour="1 0 0").drawing(60, 90, 280, 220), Box(80, 80, 200, 200)
    own = sketch_of(sheet).pixels(1.5, box)
    monkeypatch.setattr("docproc.pdf.file.MIN_SLOW_PAGE_SHAPES", 0)
    cut = sketch_of(sheet).pixels(1.5, box)
    assert cut.shape == own.shape and 0 < abs(cut.astype(int) - own).mean() < 4


def test_a_crowded_page_drops_only_the_rims_that_add_nothing(monkeypatch):
    sheet = (
        Sheet().rectangle(50, 50, 54, 54, "B").rectangle(60, 50, 64, 54, "B", "1 0 0").rectangle(70, 50, 170, 99, "B")
    )
    assert len(sketch_of(sheet).shapes) == 6
    monkeypatch.setattr("docproc.pdf.file.MIN_SLOW_PAGE_SHAPES", 0)
    assert [shape.filled for shape in sketch_of(sheet).shapes] == [True, True, False, True, False]
