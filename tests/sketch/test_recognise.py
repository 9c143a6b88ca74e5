import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from docproc.sketch.recognise import is_class, metrics, recognise
from docproc.sketch.recognise.bitmap import normalise
from docproc.sketch.recognise.network import classify
from tests.sketch.outlines import ink_of


def read(inks):
    return "".join(reading.text for reading in recognise(inks))


@pytest.mark.parametrize("font", ["helv", "hebo", "tiro", "tiit", "cour"])
def test_letters_and_digits(font):
    text = "ABEFGHMNRabdeghmnrt23456789"
    assert read([ink_of(letter, font) for letter in text]) == text


def test_the_signs_of_science():
    text = "αβδλμπΩ±≤≥≈→∞√∂≠"
    assert read([ink_of(sign, "symb") for sign in text]) == text


def test_small_faint_and_compressed_letters():
    text = "HNRB23"
    worn = (cv2.imencode(".jpg", ink_of(letter, em_px=15) // 2, [cv2.IMWRITE_JPEG_QUALITY, 70])[1] for letter in text)
    assert read([cv2.imdecode(file, cv2.IMREAD_GRAYSCALE) for file in worn]) == text


@pytest.mark.parametrize(("font", "style"), [("tiro", (0, 0)), ("hebo", (1, 0)), ("tiit", (0, 1)), ("hebi", (1, 1))])
def test_bold_and_italic(font, style):
    (reading,) = recognise([ink_of("R", font)])
    assert (reading.bold, reading.italic) == style


def test_a_wedge_and_a_ring_are_not_glyphs():
    wedge, ring = np.zeros((2, 80, 80), np.uint8)
    cv2.fillPoly(wedge, [np.array([(5, 70), (60, 20), (70, 35)])], 255)
    cv2.polylines(ring, [np.array([(40, 4), (71, 22), (71, 58), (40, 76), (9, 58), (9, 22)])], True, 255, 2)
    assert all(reading.not_a_glyph > 0.9 for reading in recognise([wedge, ring]))


def test_two_letters_are_reported_as_touching():
    assert recognise([ink_of("OH")])[0].touching > 0.9


@pytest.mark.parametrize(("drawn", "meant"), [("O", "o"), ("o", "O"), ("o", "°"), ("c", "C"), (".", "·"), (",", "’")])
def test_the_place_on_the_line_settles_look_alikes(drawn, meant):
    typical = metrics(meant)
    assert recognise([ink_of(drawn)])[0].placed(typical.top, typical.bottom, typical.width).text == meant


def test_metrics_are_those_of_ordinary_type():
    assert metrics("H").top == pytest.approx(0.69, abs=0.03)
    assert metrics("p").bottom == pytest.approx(-0.21, abs=0.03)
    assert is_class("μ") and not is_class("中") and not is_class("touching")


def test_a_reading_does_not_depend_on_its_batch():
    pictures = [normalise(ink_of(letter)) for letter in "abcdefg"]
    for picture, together in zip(pictures, classify(pictures), strict=True):
        assert np.array_equal(classify([picture])[0].probabilities, together.probabilities)


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=50)), st.integers(0, 9))
def test_any_picture_is_read_whatever_its_margins(ink, margin):
    bare, framed = recognise([ink, np.pad(ink, margin)])
    assert bare.candidates == framed.candidates
    assert bare.probabilities.sum() == pytest.approx(1)
