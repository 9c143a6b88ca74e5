from decimal import Decimal

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docproc.tables.quantities import Style, read_quantity
from docproc.tables.units import UNITS, has_loose_power, heading_unit, read_unit

seeded = settings(max_examples=200, deadline=None, derandomize=True)


def fields(text, style=None):
    quantity = read_quantity(text, style)
    return quantity and quantity.model_dump(exclude_defaults=True, exclude={"printed_unit", "unit_from"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("−5", {"value": -5}),
        ("12.3 ± 0.4", {"value": 12.3, "uncertainty": 0.4}),
        ("12.3<sup>ab</sup> ± 0.4**", {"value": 12.3, "uncertainty": 0.4}),
        (">100", {"kind": "bound", "relation": ">", "low": 100}),
        ("&lt; 0.001", {"kind": "bound", "relation": "<", "high": 0.001}),
        ("~40", {"kind": "approximate", "value": 40}),
        ("1.2 × 10<sup>−3</sup>", {"value": 0.0012}),
        ("1.2E-03", {"value": 0.0012}),
        ("10<sup>−6</sup>", {"value": 1e-6}),
        ("(7.6 ± 1.3) × 10<sup>−2</sup>", {"value": 0.076, "uncertainty": 0.013}),
        ("5–7", {"kind": "range", "low": 5, "high": 7}),
        ("−5 to −3 °C", {"kind": "range", "low": -5, "high": -3, "unit": "°C"}),
        ("0.36% to 0.40%", {"kind": "range", "low": 0.36, "high": 0.4, "unit": "%"}),
        ("1.234(5)", {"value": 1.234, "uncertainty": 0.005}),
        ("1,200", {"value": 1200}),
        ("150 000", {"value": 150000}),
        ("41·5", {"value": 41.5}),
        ("20 min", {"value": 20, "unit": "min"}),
        ("n.d.", {"kind": "missing"}),
        ("bal.", {"kind": "balance"}),
        ("trace", {"kind": "trace"}),
    ],
)
def test_printed_forms(text, expected):
    assert fields(text) == expected


AMBIGUOUS = (
    "5a|3h|3e2|98:2|100/99|1,2|1,2,3|007|2005–06|45(3)|12.3 (4)|39 (4%)|Nd|Na|1.2.3|12<sup>3</sup>|7.2, s|[24]||±"
    "|5 kittens|1.2 ± 0.1 × 10<sup>3</sup>|1–2 × 10<sup>3</sup>|5 ± −1|>5–7|1.5 −2.5|1234567890123456789|٣"
)


@pytest.mark.parametrize("text", AMBIGUOUS.split("|"))
def test_what_is_ambiguous_stays_text(text):
    assert read_quantity(text) is None


def test_the_rest_of_the_table_settles_some_forms():
    assert fields("1,200", Style(decimal=",")) == {"value": 1.2}
    assert fields("1,200", Style(decimal="unknown")) is None
    assert fields("1.200", Style(decimal=",")) is None
    assert fields("41.5 (16.1)", Style(bracket_is_error=True)) == {"value": 41.5, "uncertainty": 16.1}
    assert fields("7.2 s", Style(letter_units=False)) is None


decimals = st.integers(0, 4).flatmap(lambda places: st.decimals(-(10**7), 10**7, places=places))
minus_signs = st.sampled_from("-−–")


@seeded
@given(decimals, minus_signs, st.sampled_from(["", ","]), st.sampled_from(["", "<sup>a</sup>", " <sup>b,c</sup>", "*"]))
def test_a_number_survives_signs_separators_and_marks(number, minus, separator, mark):
    assert read_quantity(f"{number:{separator}f}".replace("-", minus) + mark).value == float(number)


@seeded
@given(decimals, decimals)
def test_a_decimal_comma_gives_what_a_point_gives(value, error):
    text = f"{value:f} ± {abs(error):f}"
    assert read_quantity(text.replace(".", ","), Style(decimal=",")) == read_quantity(text)
    assert read_quantity(text).uncertainty == float(abs(error))


@seeded
@given(decimals, st.integers(-30, 30))
def test_powers_of_ten_are_exact(number, power):
    text = f"{number:f} × 10<sup>{power}</sup>".replace("-", "−")
    assert read_quantity(text).value == float(number * Decimal(10) ** power)


@seeded
@given(st.lists(decimals, min_size=2, max_size=2, unique=True).map(sorted))
def test_a_range_keeps_both_signs(ends):
    quantity = read_quantity("–".join(f"{end:f}".replace("-", "−") for end in ends))
    assert (quantity.value, quantity.low, quantity.high) == (None, *map(float, ends))


@seeded
@given(st.lists(st.sampled_from([*"0123456789.,·-−–±×()%>~ eEmg/", "10", "<sup>", "</sup>", "&lt;"]), max_size=12))
def test_no_text_raises_or_gives_a_contradiction(pieces):
    text = "".join(pieces)
    heading_unit(text)
    if quantity := read_quantity(text):
        assert (quantity.value is not None) == (quantity.kind in ("value", "approximate"))
        assert quantity.kind != "range" or quantity.low < quantity.high
        assert (quantity.uncertainty or 0) >= 0


def test_pint_reads_every_unit_of_the_vocabulary():
    registry = pint.get_application_registry()
    for expression in filter(None, UNITS.values()):
        registry.Unit(expression)
    assert read_quantity("250 μM").to_pint().to("mol/L").magnitude == pytest.approx(250e-6)
    assert read_quantity("2 mA h g<sup>−1</sup>").to_pint().to("C/g").magnitude == pytest.approx(7.2)
    assert read_quantity("5 mg/100 g").to_pint().to("mg/kg").magnitude == pytest.approx(50)
    assert registry.Unit(read_unit("J/(mol K)").expression) == registry.Unit("J/mol/K")


@pytest.mark.parametrize(
    ("heading", "expression"),
    [
        ("IC<sub>50</sub> (μM)", "µM"),
        ("Conversion [%]", "%"),
        ("T/K", "K"),
        ("Energy, kJ/mol", "kJ/mol"),
        ("Zone of inhibition in mm", "mm"),
        ("yield (3aa, %)", "%"),
        ("% inhibition", "%"),
        ("Cr (wt.%)", "%"),
        ("ν (cm<sup>−1</sup>)", "cm^-1"),
        ("Current (A)", "A"),
        *((text, None) for text in ("Patients (N)", "C/N", "200 μg/mL", "Compound(s)", "h°", "K", "95% CI", "m/z")),
        ("Log dose (μg/mL)", None),
        ("K<sub>m</sub> [μm]", None),
    ],
)
def test_units_of_headings(heading, expression):
    unit = heading_unit(heading)
    assert (unit and unit.expression) == expression


def test_only_a_power_inside_the_unit_is_applied():
    assert heading_unit("k (10<sup>8</sup> s<sup>−1</sup>)").power == 8
    assert not has_loose_power("k (10<sup>8</sup> s<sup>−1</sup>)")
    assert has_loose_power("k × 10<sup>3</sup> (s<sup>−1</sup>)")
