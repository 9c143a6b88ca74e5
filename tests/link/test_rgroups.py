"""Scaffolds with their lists and tables, typeset as papers do it."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docproc
from docproc.export.compounds import compound_files
from docproc.export.markdown import document_markdown
from docproc.link.rgroups.numbers import listed_in, members
from docproc.link.rgroups.parsing import read_definitions
from docproc.link.rgroups.text import Text
from fixtures.generator import journal
from fixtures.generator.inhibitors import SERIES
from tests.link.schemes import arrow, benzamide_with_loose_group, canonical, mol, paper, series, table, words

ONE, TWO = "O=C(N{R})c1ccccc1", "O=C(N{R1})c1ccc({R2})cc1"
PLAIN, METHYL, ETHYL = "NC(=O)c1ccccc1", "CNC(=O)c1ccccc1", "CCNC(=O)c1ccccc1"
METHYL_CL, ETHYL_CL = "CNC(=O)c1ccc(Cl)cc1", "CCNC(=O)c1ccc(Cl)cc1"


def listed(scaffold, *lines, **options):
    return paper(mol(scaffold, 120, 125), words(85, 85, *lines), **options)


def lettered(*smiles):
    return {f"5{letter}": canonical(each) for letter, each in zip("abcd", smiles, strict=False)}


def enumerated(document):
    return [each for each in document.molecules if each.origin == "enumerated"]


def refusals(document):
    return [each.message for each in document.warnings if each.code == "stays-generic"]


@pytest.mark.parametrize(
    "lines",
    [
        ["*5a*: R = Me", "*5b*: R = Et"],
        ["5a R=Me", "5b R=Et"],
        ["*5a* (R = CH_3)", "*5b* (R = –CH_2CH_3)"],
        ["*5 a*, R: methyl", "*5 b*, R: ethyl"],
        ["*5a* = Me", "*5b* = Et"],
        ["*5a*, R = Me; *5b*, R = Et"],
        ["R = Me (*5a*), Et (*5b*)"],
        ["R = Me: *5a*", "      Et: *5b*"],
        ["R = *5a*: Me; *5b*: Et"],
        ["*5a,b*", "R = Me (a), Et (b)"],
        ["*5a–b*", "R = (a) Me, (b) Et"],
        ["*5*", "*a* R = Me", "*b* R = Et"],
        ["*5a* R = Me, IC_5_0 = 12 nM", "*5b* R = Et, rt, 24 h"],
    ],
)
def test_the_ways_to_list_one_variable(lines):
    document = listed(ONE, *lines)
    assert series(document) == lettered(METHYL, ETHYL) and not refusals(document)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["*5a* R^1 = R^2 = H", "*5b* R^1 = Me, R^2 = Cl"], [PLAIN, METHYL_CL]),
        (["*5a* R_1, R_2 = H", "*5b* R_1, R_2 = Me, Cl"], [PLAIN, METHYL_CL]),
        (["R^1/R^2 = Me/H (*5a*)", "R^1/R^2 = Et/Cl (*5b*)"], [METHYL, ETHYL_CL]),
        (["*5a* R^1 = Me,", "      R^2 = H", "*5b* R^1 = Et,", "      R^2 = Cl"], [METHYL, ETHYL_CL]),
        (["R^1 = Me", "*5a* R^2 = H", "*5b* R^2 = Cl"], [METHYL, METHYL_CL]),
        (["*5a* R^2 = H", "*5b* R^2 = Cl", "R^1 = Me"], [METHYL, METHYL_CL]),
        (["R^1 = Me, R^2 = H (*5a*), Cl (*5b*)"], [METHYL, METHYL_CL]),
        (["R^1 = Me", "*5a* R^2 = H", "*5b* R^2 = Cl", "R^1 = Et", "*5c* R^2 = H"], [METHYL, METHYL_CL, ETHYL]),
    ],
)
def test_the_ways_to_list_two_variables(lines, expected):
    assert series(listed(TWO, *lines)) == lettered(*expected)


@pytest.mark.parametrize(
    ("scaffold", "values", "expected"),
    [
        ("O=C(c1ccccc1){Ar}", ["Ar = 4-ClC_6H_4"], ["O=C(c1ccccc1)c1ccc(Cl)cc1"]),
        ("O=C(N)c1cc{X}cc1", ["X = N", "X = CH"], ["NC(=O)c1ccncc1", PLAIN]),
        ("{X}=C(N)c1ccccc1", ["X = O", "X = S"], [PLAIN, "NC(=S)c1ccccc1"]),
        ("O=C(O){(CH_2)_n}c1ccccc1", ["n = 0", "n = 2"], ["OC(=O)c1ccccc1", "OC(=O)CCc1ccccc1"]),
        ("c1ccccc1C1CCC({R1})({R2})CC1", ["R^1 = R^2 = O"], ["O=C1CCC(CC1)c1ccccc1"]),
        (
            "O=C({NR1R2})c1ccccc1",
            ["R^1, R^2 = -(CH_2)_4-", "NR^1R^2 = morpholine"],
            ["O=C(c1ccccc1)N1CCCC1", "O=C(c1ccccc1)N1CCOCC1"],
        ),
    ],
)
def test_kinds_of_variable(scaffold, values, expected):
    lines = [f"*5{letter}* {value}" for letter, value in zip("ab", values, strict=False)]
    assert series(listed(scaffold, *lines)) == lettered(*expected)


def test_a_bond_into_a_ring_needs_a_locant():
    lines = ["*5a* R = H", "*5b* R = 4-Cl", "*5c* R = 3,4-(OMe)_2", "*5d* R = Cl"]
    document = paper(benzamide_with_loose_group(120, 120), words(95, 90, *lines))
    assert series(document) == lettered(PLAIN, "NC(=O)c1ccc(Cl)cc1", "NC(=O)c1ccc(OC)c(OC)c1")
    assert all(each.confidence >= 0.9 and not each.doubts for each in enumerated(document))
    assert refusals(document) == ["no structure for 5d: the position on the ring is not given"]


@pytest.mark.parametrize(
    ("text", "labels", "values"),
    [
        ("3a R = 2-Cl, 4-F", ["3a"], ["2-Cl,4-F"]),
        ("3a R = 4-Cl, 4-F", ["3a"], ["4-Cl", "4-F"]),
        ("3: R = 2-Cl, 4-F", ["3"], ["2-Cl", "4-F"]),
        ("3a/4a R = Me", ["3a", "4a"], ["Me"]),
    ],
)
def test_what_commas_and_slashes_join(text, labels, values):
    (definition,) = read_definitions(Text.of_markup(text))
    assert (definition.labels, definition.values) == (labels, {"R": values})


def test_two_variables_on_one_double_bond_keep_their_sides():
    made = series(listed("{R1}C({R2})=Cc1ccccc1", "*5a* R^1 = H, R^2 = Cl", "*5b* R^1 = Cl, R^2 = H"))
    assert set(made.values()) == {canonical("Cl/C=C/c1ccccc1"), canonical("Cl/C=C\\c1ccccc1")}


def test_a_compound_records_its_scaffold_definition_name_and_results():
    document = listed(ONE, "R = Me, benzamine A (*1*)", "*L2*, R = Et, 70%, 95% ee")
    scaffold, first, second = document.molecules
    assert (first.label, first.name, first.scaffold) == ("1", "benzamine A", scaffold.id)
    assert (second.label, second.definition, second.yield_, second.ee) == ("L2", {"R": "Et"}, "70%", "95%")
    assert scaffold.options == {"R": ["Me", "Et"]}


def test_names_serve_as_labels():
    assert series(listed(ONE, "Benzamine A: R = Me", "Benzamine B: R = Et")) == {
        "Benzamine A": METHYL,
        "Benzamine B": ETHYL,
    }


def test_the_papers_abbreviations_are_used():
    document = listed(ONE, "*5a* R = Qb", "*5b* R = CH_2Qb", caption="Amides. Qb = 4-bromophenyl.")
    assert series(document) == lettered("O=C(Nc1ccc(Br)cc1)c1ccccc1", "O=C(NCc1ccc(Br)cc1)c1ccccc1")


@pytest.mark.parametrize(
    ("scaffold", "text", "reason"),
    [
        (ONE, "*5a* R = Me or Et", "R is given as Me and as Et"),
        (ONE, "*5a* R = Me, hydrochloride", "R is given as Me and as hydrochloride"),
        (ONE, "*5a* R = Zzq", "R = Zzq is not a known group"),
        (TWO, "*5a* R^1 = Me", "no value is given for R2"),
    ],
)
def test_what_is_ambiguous_stays_generic(scaffold, text, reason):
    document = listed(scaffold, text)
    assert not series(document) and reason in refusals(document)[0]


@pytest.mark.parametrize(
    ("lines", "doubt"),
    [(["*5a–b*", "R = Me, Et"], "in the order"), (["*5a* R = α-OH", "*5b* R = β-OMe"], "α or β")],
)
def test_what_is_assumed_is_doubted(lines, doubt):
    made = enumerated(listed(ONE, *lines))
    assert len(made) == 2 and all(each.confidence < 0.9 and doubt in each.doubts[0] for each in made)


def test_a_drawn_group_may_be_followed_by_more():
    group = mol("*C1CCOCC1", 232, 132)
    document = paper(mol(TWO, 120, 125), words(175, 130, "*5a* R^1 ="), group, words(260, 130, ", R^2 = Cl"))
    assert series(document) == lettered("O=C(NC1CCOCC1)c1ccc(Cl)cc1")


@pytest.mark.parametrize(
    ("heading", "numbers", "shift"),
    [
        ("R =", ["*5a*", "*5b*", "*5c*, 80%"], (-8, -28)),
        ("R =", ["*a*", "*b*", "*c*"], (-2, -28)),
        ("R =", ["*5a*:", "*5b*:", "*5c*:"], (-36, -2)),
        ("", ["*5a*", "*5b*", "*5c*"], (-8, -28)),
    ],
)
def test_a_row_of_drawn_groups(heading, numbers, shift):
    groups = ["*C1CCOCC1", "*c1ccco1", "*c1cccnc1"]
    items = [mol(ONE, 60, 125, "5a–c"), words(150, 120, heading)]
    for x, group, number in zip((210, 290, 370), groups, numbers, strict=True):
        items += [mol(group, x, 122), words(x + shift[0], 122 + shift[1], number)]
    document = paper(*items)
    assert series(document) == lettered(*(group.replace("*", "c1ccccc1C(=O)N") for group in groups))
    assert [each.label for each in document.molecules if "*" in each.smiles] == ["5a–c", None, None, None]
    assert all(bool(each.doubts) != bool(heading) for each in enumerated(document))


def synthesis(*numbers):
    scaffolds = (f"O=C({group})c1ccc({{R}})cc1" for group in ("O", "OC", "N"))
    drawn = [mol(*each, 120, number) for *each, number in zip(scaffolds, (60, 225, 400), numbers, strict=True)]
    return [*drawn, arrow(110, 120, 170, 120), arrow(280, 120, 340, 120)]


SIX = {
    f"{number}{letter}": canonical(f"O=C({group})c1ccc({value})cc1")
    for number, group in enumerate(("O", "OC", "N"), 1)
    for letter, value in (("a", "[H]"), ("b", "Cl"))
}


@pytest.mark.parametrize(
    ("ending", "lines", "caption"),
    [
        ("a–b", ["*a*: R = H; *b*: R = Cl"], "Amides."),
        ("a,b", ["*1–3a*: R = H", "*1–3b*: R = Cl"], "Amides."),
        ("", ["*1a*, *2a*, *3a*: R = H", "*1b*, *2b*, *3b*: R = Cl"], "Amides."),
        ("(a-b)", [], "Amides. <b>a</b>: R = H; <b>b</b>: R = Cl. Conditions: (i) MeOH, 2 h."),
    ],
)
def test_one_list_serves_a_whole_scheme(ending, lines, caption):
    document = paper(*synthesis(*(f"{number}{ending}" for number in "123")), words(150, 50, *lines), caption=caption)
    assert series(document) == SIX


def test_a_captions_one_value_reaches_every_step_and_its_reaction():
    document = paper(*synthesis("1", "2", "3"), caption="Synthesis of amide <b>3</b> (R = Cl).")
    assert series(document) == {number: SIX[f"{number}b"] for number in "123"}
    assert [bool(each.doubts) for each in enumerated(document)] == [True, True, False]
    assert document.reactions[1].smiles == f"{SIX['2b']}>>{SIX['3b']}"


@pytest.mark.parametrize("numbers_at", [60, 140])
def test_columns_without_rules(numbers_at):
    columns = (
        words(numbers_at, 80, "", "*5a*", "*5b*"),
        words(85, 80, "R^1", "H", "Me"),
        words(110, 80, "R^2", "H", "Cl"),
    )
    assert series(paper(mol(TWO, 110, 130), *columns)) == lettered(PLAIN, METHYL_CL)


R1, R2 = "R<sup>1</sup>", "R<sup>2</sup>"


@pytest.mark.parametrize(
    ("label", "rows"),
    [
        ("5a–b", [f"Compd|{R1}|{R2}|Ki (nM)", "<b>5a</b>|H|H|12", "<b>5b</b>|Me|Cl|34"]),
        ("", [f"Compd|{R1}|{R2}|Ki (nM)", "benzamine (<b>5a</b>)|H|H|12", "<b>5b</b>|Me|Cl|34"]),
        ("5a–b", ["Compd|<b>5a</b>|<b>5b</b>", f"{R1}|H|Me", f"{R2}|H|Cl", "Ki (nM)|12|34"]),
        ("5", [f"Series|{R1}|{R2}|Yield of <b>5</b> (%)", "a|H|H|12", "b|Me|Cl|34"]),
    ],
)
def test_a_tables_values_get_the_structures_of_its_rows(label, rows):
    document = paper(mol(TWO, 120, 100, label), after=[table(*rows)])
    smiles = {each.id: each.smiles for each in document.compounds}
    found = [(each.text, smiles[each.compound]) for each in document.measurements if each.quantity]
    assert found == [("12", PLAIN), ("34", METHYL_CL)]


@pytest.mark.parametrize(
    ("heading", "cell"), [("<b>1</b> (R)", "<b>1{}</b> ({})"), ("Substrate", "<b>1{}</b>, R = {}")]
)
def test_a_row_defines_its_substrate_and_its_product(heading, cell):
    rows = [f"{cell.format(letter, value)}|<b>3{letter}</b>|50" for letter, value in (("a", "H"), ("b", "Cl"))]
    document = paper(*synthesis("1", "2", "3"), after=[table(f"{heading}|Product|Yield (%)", *rows)])
    assert series(document) == {label: smiles for label, smiles in SIX.items() if label[0] != "2"}


def test_an_empty_cell_is_not_guessed():
    rows = [f"Compd|{R1}|{R2}|Ki (nM)", "<b>5a</b>|Me|H|12", "<b>5b</b>||Cl|34", "<b>5c</b>|Et|–|56"]
    document = paper(mol(TWO, 120, 100, "5a–c"), after=[table(*rows)])
    assert series(document) == lettered(METHYL) and len(refusals(document)) == 2


def test_a_footnote_mark_is_no_part_of_a_variable():
    rows = [["Compd", "R<sup>1a</sup>", R2], ["<b>5a</b>", "Me", "H"], ["<b>5b</b>", "Et", "Cl"]]
    noted = journal.three_line_table("Table 1", "The series.", rows, "<sup>a</sup>From the amine that was used.")
    assert series(paper(mol(TWO, 120, 100, "5a–b"), after=[noted])) == lettered(METHYL, ETHYL_CL)


def test_rows_that_fit_no_drawing_are_reported():
    rows = ["Compd|R|Ki (nM)", "<b>5a</b>|Me|12", "<b>9a</b>|Et|34", "<b>9b</b>|Bn|56"]
    document = paper(mol(ONE, 120, 100, "5"), after=[table(*rows)])
    assert series(document) == lettered(METHYL)
    assert refusals(document) == ["no structure for 9a, 9b: no drawing was found that its groups belong to"]


def test_trials_of_conditions_are_no_series():
    rows = ["Entry|R|Solvent|Yield (%)", "1|Me|THF|12", "2|Me|DMF|34", "3|Me|MeOH|56", "4|Et|THF|56"]
    assert not series(paper(mol(ONE, 120, 100, "5"), after=[table(*rows)]))


def test_each_way_of_making_a_compound_is_a_measurement():
    document = paper(mol("COc1ccccc1", 100, 120), words(75, 90, "*2a*", "X = Cl, 89%", "X = Br, 73%"))
    found = [(each.compound, each.quantity.value, each.context) for each in document.measurements]
    assert found == [("compound-1", 89, ["X = Cl, 89%"]), ("compound-1", 73, ["X = Br, 73%"])]


@pytest.mark.parametrize("name", ["kinase-inhibitors.pdf", "kinase-inhibitors-pictured.pdf"])
def test_the_sample_series_comes_out_whole(samples, name):
    document = docproc.extract(samples.parent / "series" / name)
    rows = list(csv.DictReader(io.StringIO(compound_files(document)["measurements.csv"].decode("utf-8-sig"))))
    found = [(row["label"], row["smiles"], row["property"], row["text"], row["unit"]) for row in rows]
    assert found == [(label, canonical(smiles), "IC50", value, "nM") for label, _, _, value, smiles in SERIES]
    assert (rows[-1]["value"], float(rows[-1]["low"])) == ("", 1000)
    assert all(f"<b>{label}</b>: `{canonical(smiles)}`" in document_markdown(document) for label, *_, smiles in SERIES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3a-c", "3a 3b 3c"),
        ("3y-aa", "3y 3z 3aa"),
        ("1-3a", "1a 2a 3a"),
        ("3a,c-d", "3a 3c 3d"),
        ("5/6", "5 6"),
        ("3a, 85%", ""),
    ],
)
def test_ranges(text, expected):
    assert [each for number in listed_in(text) for each in members(number)] == expected.split()


PIECES = [
    "R",
    "R<sup>1</sup>",
    "n",
    "=",
    " = ",
    ", ",
    "; ",
    ":",
    "(",
    ")",
    " ",
    "<b>5a</b>",
    "a",
    "Me",
    "2",
    "85%",
    "/",
    "-",
]


@given(st.lists(st.sampled_from([*PIECES, "cularine", "a) ", "."]), max_size=14), st.booleans())
def test_any_text_can_be_parsed_and_nothing_is_invented(pieces, prose):
    text = Text.of_markup("".join(pieces))
    for definition in read_definitions(text, prose):
        assert all(word in text.string for values in definition.values.values() for word in " ".join(values).split())
