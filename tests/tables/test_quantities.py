import re
from decimal import Decimal

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docproc.tables.quantities import Style, read_quantity
from docproc.tables.units import UNITS, has_loose_power, heading_unit, read_unit
from tests.tables.test_reuse import table_of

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
        ("1.234e5", {"value": 123400}),
        ("2.5·10<sup>3</sup>", {"value": 2500}),
        ("2·5·10<sup>3</sup>", {"value": 2500}),
        ("1.5∙10<sup>3</sup>", {"value": 1500}),
        ("about 5", {"kind": "approximate", "value": 5}),
        ("＞5", {"kind": "bound", "relation": ">", "low": 5}),
        ("6 N", {"value": 6}),
        ("98.6 F", {"value": 98.6}),
        ("45 deg C", {"value": 45, "unit": "°C"}),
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
    "|1.2 × 10<sup>3</sup> ± 0.1|1.2E-3 ± 0.1|1,234E-3|2<sup>nd</sup>|-5 -3|5 –7|3ha"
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


def marked(text):
    return re.sub(r"_\{(.*?)\}", r"<sub>\1</sub>", re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", text))


HEADINGS = {
    "W/m/K": "κ (W/mK)|κ (W/(mK))|κ (W mK^{−1})|κ (Wm^{−1}K^{−1})|κ (W m^{−1} K^{−1})",
    "µW/m/K^2": "PF (µW/mK^{2})",
    "M^-1*s^-1": "k (M^{−1} s^{−1})",
    "mg/kg/d": "Dose (mg/kg per day)",
    "µg/kg": "Dose, mcg/kg",
    "mAh/g": "Capacity (mAhg^{−1})",
    "kg/m^2": "BMI (kg/m2)",
    "L^-1": "WBC (×10^{9}/L)",
    "mmHg": "BP (mm Hg)",
    "°C": "T (oC)|T (^{0}C)|T (deg C)",
    "K": "T_{g}/K|Tc (K)|Temperature, K|m.p. (K)|T (°K)",
    "V": "E_{pa} (V)|Voc (V)|Potential/V",
    "Å": "d/Å|a/Å",
    "Å^3": "V/Å^{3}",
    "Hz": "J/Hz|J (Hz)",
    "ppm": "δ_{H} (ppm, J in Hz)",
    "g": "m/g|Mass/g|BW (g)|Yield (g)",
    "s": "Time(s)|τ (s)|t/s",
    "m": "Height (m)|L (m)",
    "%": "N (%)|Sb(V) removal (%)",
}
NO_UNIT = (
    "Potassium (K)|Rate constant (K)|Cr(V)|Volume (V)|Width (W)|Sex (M)|Age (M ± SD)|Molality (m)|Time (m)|δ_{H} (m)"
    "|Type(s)|NaCl (s)|CO_{2}(g)|ΔH_{f} (g)|Speed (g)|Hill slope (h)|Heritability (h^{2})|Average (d)|Viral load (N)"
    "|Range (min, max)|M/F|Sex (M/F)|S/N|V/V|Na/K|TiO_{2}/W|1/T|Cases/year|Copies/mL|Cost, $/kg|Yield t/ha"
    "|TPC mg GAE/g|Drug 5mg/kg|Fe 10 wt%|n (%)|Male, N (%)|% inhibition (µM)|δ_{H} (J in Hz)|δ_{H} (J/Hz)"
)
ONLY_PRINTED = (
    "H (kJ/mol^{−1})|S (J/mol K^{−1})|v (ms^{−1})|V (A^{3})|k (m^{−1} s^{−1})|AUC (ng/mL·h)|Rate (kg N/ha)|Hb (g%)"
    "|Rate (µmol/min mg protein)|k (min)^{−1}|Intake (g) per day|1/T (K)|lnk (s^{−1})|pGI_{50} (M)|pMIC (µM)"
    "|sqrt(t) (s)|LD_{50} (μm)|[S] (mm)"
)


@pytest.mark.parametrize(
    ("heading", "expression"), [(text, unit) for unit, texts in HEADINGS.items() for text in texts.split("|")]
)
def test_units_as_papers_spell_them(heading, expression):
    assert heading_unit(marked(heading)).expression == expression


@pytest.mark.parametrize("heading", NO_UNIT.split("|"))
def test_what_only_looks_like_a_unit(heading):
    assert heading_unit(marked(heading)) is None


@pytest.mark.parametrize("heading", ONLY_PRINTED.split("|"))
def test_a_unit_with_two_readings_is_only_kept_as_printed(heading):
    assert heading_unit(marked(heading)).expression is None


@pytest.mark.parametrize(
    "heading", ["k (10-3 s-1)", "k × 103", "k (1e-3)", "k*1000", "k (10^3 s^-1)", "k (10⁻³)", "Cost (millions)"]
)
def test_a_factor_in_another_spelling_is_noticed(heading):
    assert has_loose_power(heading)


def column(headings, cells, label="A", caption=None):
    rows = [["Name", marked(text)] for text in headings] + [[label, marked(text)] for text in cells]
    found = [cell.quantity for cell in table_of(rows, len(headings), caption=caption).cells if cell.col == 1]
    return [quantity and (quantity.value, quantity.unit) for quantity in found[len(headings) :]]


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        (["Mean (SD)"], ["1.234(5)"], [None]),
        (["Mean (SD) or n (%)"], ["45 (12)"], [None]),
        (["% (n)"], ["45.5(12)"], [None]),
        (["Yield (%) (ee)"], ["85.5(92)"], [None]),
        (["δ_{H} (J in Hz)"], ["7.26", "7.26(8)", "3.5 dm"], [(7.26, None), None, None]),
        (["N (%)"], ["45", "4.52"], [(45, None), (4.52, "%")]),
        (["Yield (%)"], ["85 d"], [None]),
        (["Firmness"], ["12.1 d", "13.2 a"], [None, None]),
        (["Time (h)"], ["2 d", "30 min"], [(2, "d"), (30, "min")]),
        (["Size"], ["120 ± 5%"], [None]),
        (["k (10^{3} s^{−1})"], ["1.2 × 10^{3}", "5 s^{−1}"], [None, None]),
        (["Mass"], ["1,234", "12,5 mg", "3,25 mg"], [(1.234, None), (12.5, "mg"), (3.25, "mg")]),
        (["Mass"], ["1.234,5", "1.234", "12,500"], [(1234.5, None), None, (12.5, None)]),
        (["Literature"], ["12–14"], [None]),
        (["Time (h)", "24"], ["55"], [(55, None)]),
        (["IC_{50} (µM)", "24"], ["55"], [(55, "µM")]),
        (["IC_{50} (µM)", "SI"], ["5"], [(5, None)]),
        (["Content (%)", "Si"], ["5"], [(5, "%")]),
        (["log k", "(s^{−1})"], ["2"], [(2, None)]),
        (["Ash", "g/100 g DB"], ["2"], [(2, "g/hg")]),
    ],
)
def test_cells_under_their_headings(headings, cells, expected):
    assert column(headings, cells) == expected


@pytest.mark.parametrize("headings", [["OR"], ["HR (95% CI)"], ["β"], ["p for trend"], ["log K"], ["P", "Diet"]])
def test_a_statistic_does_not_take_the_unit_of_its_row(headings):
    assert column(headings, ["0.5"], "Age (years)") == [(0.5, None)]


def test_a_row_says_what_its_brackets_hold():
    assert column(["Treated"], ["41.5 (16.1)"], "Age, mean (SD)") == [(41.5, None)]
    assert column(["Mean (SD)"], ["45 (12)"], "Male, n (%)") == [None]


@pytest.mark.parametrize(
    "caption",
    [
        "Bond lengths (Å) and angles",
        "Yields at various temperatures (K)",
        "Effect of concentration (mM) on growth",
        "NMR data (500 MHz, J in Hz)",
        "Sorption of As(V)",
        "Values of log k (min)",
    ],
)
def test_a_unit_in_the_caption_that_is_not_for_all_values(caption):
    assert column(["Value"], ["5"], caption=caption) == [(5, None)]


def test_only_a_power_inside_the_unit_is_applied():
    assert heading_unit("k (10<sup>8</sup> s<sup>−1</sup>)").power == 8
    assert not has_loose_power("k (10<sup>8</sup> s<sup>−1</sup>)")
    assert has_loose_power("k × 10<sup>3</sup> (s<sup>−1</sup>)")
