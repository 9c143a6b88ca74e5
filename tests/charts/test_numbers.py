import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docproc.charts.numbers import Number, is_arbitrary, parse_multiplier, parse_number, rounded, unit_of
from docproc.charts.scale import Pin, fit_scale
from docproc.geometry import Box
from docproc.sketch import Glyph
from docproc.sketch.words import Word

quick = settings(max_examples=60, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-0.5", -0.5),
        ("1,500", 1500),
        ("1,500k", 1.5e6),
        ("0,25", 0.25),
        ("10^-3", 1e-3),
        ("2.5×10^4", 25000),
        ("1e+05", 1e5),
        ("40%", 40),
    ],
)
def test_numbers(text, value):
    assert parse_number(text)[0] == pytest.approx(value)


@pytest.mark.parametrize("text", ["05", "3a", "1 5", "1.2.3", "-", "", "1e999", "10^999"])
def test_what_is_no_number(text):
    assert parse_number(text) is None


@quick
@given(st.text("0123456789.,-+e^×% ", max_size=12))
def test_any_text_is_a_finite_number_or_none(text):
    assert all(map(math.isfinite, (parse_number(text) or ()) + (parse_multiplier(text) or ())))


@pytest.mark.parametrize(
    ("title", "unit"),
    [
        ("Time (s)", "s"),
        ("j / mA cm<sup>−2</sup>", "mA cm<sup>−2</sup>"),
        ("Yield [%]", "%"),
        ("m/z", None),
        ("pH", None),
        ("ln(C/C<sub>0</sub>)", None),
        ("log<sub>10</sub> [agonist]", None),
        ("log(k) (s)", "s"),
        ("Analog (mV)", "mV"),
        ("Current (mA) (n = 3)", "mA"),
        ("Time (min, n = 3)", "min"),
        ("E(V)", "V"),
        ("Time t/s", "s"),
        ("Temperature T/K", "K"),
        ("Heat flow W/g", "W/g"),
        ("Velocity m/s", "m/s"),
        ("Capacity / mAh/g", "mAh/g"),
        ("Conc., mg/L", "mg/L"),
        ("Dose mg/kg/day", "mg/kg/day"),
        ("Cells/mL", "Cells/mL"),
        ("1000/T / K<sup>−1</sup>", "K<sup>−1</sup>"),
        ("Yield %", "%"),
        *((title, None) for title in ("PC1 (41.7%)", "t[1] 59.7%", "Absorbance (450 nm)", "Odds ratio (95% CI)")),
        *((title, None) for title in ("Score (mean ± SD)", "1/[DMA]", "p(ctr)[1]", "g(r)", "As(V)", "1000/T", "C/N")),
    ],
)
def test_units(title, unit):
    assert unit_of(title) == unit


def test_arbitrary_units():
    assert [is_arbitrary(title) for title in ("I (a.u.)", "Signal (arb. units)", "Au loading")] == [True, True, False]


@quick
@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e3))
def test_rounding_stays_within_the_stated_precision(value, error):
    result, precision = rounded(value, error)
    assert abs(result - value) <= precision
    assert error * 0.999 <= precision <= 2 * error


def pins(texts, confidence=0.99):
    def number(text):
        box = Box(0, 0, 1, 1)
        glyph = Glyph(text, box, (0, 0), 1, 8, origin="ocr", candidates=((text, confidence),))
        return Number(
            *parse_number(text), text, (Word([glyph], [""], box, text, 0, 1),), box, 8, 0, True, confidence > 0.9
        )

    return [Pin(20.0 * index, number(text), True) for index, text in enumerate(texts)]


@quick
@given(st.integers(-20, 20), st.sampled_from([1, 2, 5, 25, -50]), st.integers(3, 12))
def test_even_labels_give_their_scale(first, step, count):
    scale = fit_scale(pins([str((first + index) * step) for index in range(count)]), 0.5)
    assert scale.value(10) == pytest.approx((first + 0.5) * step)


def test_a_lost_point_is_outvoted():
    assert fit_scale(pins(["0.5", "1.0", "15", "2.0", "2.5"]), 0.5).value(40) == pytest.approx(1.5)


def test_an_unsure_label_that_disagrees_leaves_a_doubt():
    assert "80" in fit_scale(pins(["10", "20", "80", "40", "50"], confidence=0.7), 0.5).doubts[0]


@pytest.mark.parametrize("texts", [["0", "1", "2", "3", "5"], ["201", "401", "601", "801"], ["1", "100"]])
def test_labels_that_prove_no_scale(texts):
    assert fit_scale(pins(texts), 0.5, [0, 20]) is None
