import csv
import io
import json
import math

import pytest

import docproc
from docproc.cli import main
from docproc.document import Cell, Document, Molecule, Note, Source, Table
from docproc.export.tables import table_files, table_html, table_markdown
from docproc.link.cells import link_cells
from docproc.tables.meaning import interpret
from tests.tables.pages import RESULTS, STYLES, Sheet, texts


def table_of(rows, header_rows=1, **fields):
    """A text may come with its row and column span."""
    cells = []
    for r, row in enumerate(rows):
        for c, entry in enumerate(row):
            text, down, across = entry if isinstance(entry, tuple) else (entry, 1, 1)
            if text:
                place = {"row": r, "col": c, "page": 1, "bbox": (10 * c, 10 * r, 10 * c + 10, 10 * r + 10)}
                cells.append(Cell(text=text, rowspan=down, colspan=across, header=r < header_rows, **place))
    table = Table(id="table-1", page=1, bbox=(0, 0, 90, 90), cells=cells, **fields)
    interpret(table)
    return table


def document_of(table, **fields):
    return Document(source=Source(file="paper.pdf", sha256="0"), tables=[table], **fields)


def csv_rows(document, name="tables/table-1.csv"):
    return list(csv.reader(io.StringIO(table_files(document)[name].decode("utf-8-sig"))))


def values(table):
    return [item.quantity and (item.quantity.value, item.quantity.unit) for item in table.measurements()]


ACTIVITY = [
    [("Compound", 2, 1), ("IC<sub>50</sub> (µM)", 1, 2), ""],
    ["", "Liver", "Lung"],
    ["1", "12.3 ± 0.4", ">100"],
    ["2", "n.d.", "4.5"],
]


def test_a_frame_has_header_levels_and_loses_no_bound():
    frame = table_of(ACTIVITY, 2).to_pandas()
    potency = "IC₅₀ (µM)"
    assert list(frame.columns) == [("Compound", ""), (potency, "Liver"), (potency, "Liver ±"), (potency, "Lung")]
    assert frame[potency, "Liver"][0] == 12.3
    assert math.isnan(frame[potency, "Liver"][1])
    assert list(frame[potency, "Lung"]) == [">100", "4.5"]
    assert frame.attrs["units"] == {(potency, "Liver"): "µM"}


def test_the_long_form_has_one_measurement_a_row_with_its_place():
    bound = table_of(ACTIVITY, 2).to_pandas(long=True).iloc[1]
    assert (bound.subject, bound.heading, bound.low, bound.unit) == ("1", "IC₅₀ (µM) | Lung", 100, "µM")
    assert (bound.page, bound.x0, bound.y0) == (1, 20, 20)
    assert math.isnan(bound.value)


def test_units_come_from_rows_and_captions_but_not_to_counts():
    rows = [["Property", "Treated", "p"], ["Mass (kg)", "54.8", "0.01"], ["Fat (%)", "12", "0.2"]]
    assert values(table_of(rows)) == [(54.8, "kg"), (0.01, None), (12, "%"), (0.2, None)]
    alloy = table_of([["C", "Cr"], ["0.4", "13"]], caption="Composition (wt.%).")
    assert values(alloy) == [(0.4, "%"), (13, "%")]


def test_powers_in_headings():
    rows = [["Dye", "k (10<sup>3</sup> s<sup>−1</sup>)", "ε × 10<sup>−4</sup>"], ["red", "6.7", "2.1"]]
    table = table_of(rows)
    assert values(table) == [(6700, "s^-1"), None]
    assert csv_rows(document_of(table))[1] == ["red", "6.7", "2.1"]


def test_decimal_commas_are_told_from_the_whole_table():
    assert values(table_of([["Ore", "Mass"], ["A", "1,200"], ["B", "0,85"]])) == [(1.2, None), (0.85, None)]
    assert values(table_of([["Ore", "Mass"], ["A", "1,200"], ["B", "0.85"]])) == [(1200, None), (0.85, None)]
    assert values(table_of([["Ore", "Mass"], ["A", "1,200"], ["B", "0.85"], ["C", "2,5"]]))[0] is None


def test_a_raised_digit_is_a_mark_only_if_a_note_has_it():
    rows = [["Site", "Area (m<sup>2</sup>)"], ["A", "12<sup>2</sup>"], ["B", "15<sup>7</sup>"], ["C", "10<sup>2</sup>"]]
    note = Note(mark="2", text="Estimated.", page=1, bbox=(0, 0, 1, 1))
    assert values(table_of(rows, notes=[note])) == [(12, "m^2"), None, None]


def test_a_folded_table_gives_each_value_its_own_heading():
    table = table_of([["<b>C</b>", "<b>Mn</b>"], ["0.4", "1.3"], ["<b>S</b>", "<b>Cr</b>"], ["0.05", "0.1"]])
    found = {item.heading[0]: item.quantity.value for item in table.measurements()}
    assert found == {"C": 0.4, "Mn": 1.3, "S": 0.05, "Cr": 0.1}


def test_csv_keeps_numbers_as_numbers_and_all_else_as_text():
    cells = ["−5", "1,200", "0.200", ".50", "=SUM(A1)", "-OCH<sub>3</sub>", "98:2", "5-7", "10<sup>3</sup>"]
    rows = csv_rows(document_of(table_of([["Key", "Value"], *(["x", cell] for cell in cells)])))
    assert [row[1] for row in rows[1:]] == [
        "-5",
        "1200",
        "0.200",
        "0.50",
        "'=SUM(A1)",
        "'-OCH₃",
        "'98:2",
        "'5-7",
        "10³",
    ]


def test_both_csv_files_have_the_smiles_of_a_drawn_structure():
    table = table_of([["Structure", "Yield (%)"], ["1a", "45"]])
    table.cells[2].drawing = True
    inside = Molecule(id="molecule-1", page=1, bbox=(1, 11, 9, 19), smiles="CCO", origin="vector")
    document = document_of(table, molecules=[inside, inside.model_copy(update={"id": "molecule-2", "page": 2})])
    link_cells(document)
    assert csv_rows(document)[1] == ["CCO 1a", "45"]
    assert csv_rows(document, "tables/long/table-1.csv")[1][-1] == "CCO"


def test_html_has_spans_and_gaps_and_text_stays_text():
    table = table_of([*ACTIVITY, ["&lt;script>", "", "a|b"]], 2, doubts=["its cells do not line up"])
    html, markdown = (render(table, document_of(table)) for render in (table_html, table_markdown))
    assert '<th rowspan="2">Compound</th><th colspan="2">' in html
    assert "<td>&lt;script&gt;</td><td></td><td>a|b</td>" in html
    assert "| IC<sub>50</sub> (µM) / Lung |" in markdown
    assert r"a\|b" in markdown
    assert all("do not line up" in text for text in (html, markdown))


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "paper.pdf"
    path.write_bytes(Sheet().text().caption().table(RESULTS, STYLES["ruled"]).text().pdf())
    return path


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["tables", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def test_the_command_prints_each_format(paper, capsys):
    assert "| 2 | methanol | 3.5 | 71 |" in run(capsys, paper)[1]
    assert list(csv.reader(run(capsys, paper, "--format", "csv")[1].strip().splitlines())) == RESULTS
    long = list(csv.DictReader(run(capsys, paper, paper, "--format", "long")[1].splitlines()))
    assert [(row["subject"], row["value"], row["unit"]) for row in long[:1]] == [("1 | toluene", "12.0", "h")]
    assert len(long) == 16


def test_the_command_goes_on_after_a_bad_file(paper, capsys):
    status, out, err = run(capsys, paper.with_name("absent.pdf"), paper, "--json")
    assert status == 1
    assert "absent.pdf" in err
    assert [(table["file"], table["label"]) for table in json.loads(out)] == [("paper.pdf", "Table 1")]


def test_an_unknown_engine_is_wrong_usage(paper, capsys):
    status, _, err = run(capsys, paper, "--table-engine", "tabula")
    assert status == 2
    assert "native, camelot, pdfplumber" in err


def test_a_missing_engine_gives_its_install_command(paper, monkeypatch):
    monkeypatch.setattr("docproc.options.find_spec", lambda name: None)
    with pytest.raises(docproc.UsageError, match=r"pip install 'docproc\[tables\]'"):
        docproc.extract(paper, table_engine="camelot")


@pytest.mark.parametrize("engine", ["camelot", "pdfplumber"])
@pytest.mark.parametrize("cropped", [False, True])
def test_other_engines_give_the_same_table(engine, cropped):
    pytest.importorskip(engine)
    sheet = Sheet()
    if cropped:
        sheet.canvas.setCropBox((30, 50, 570, 810))
    (table,) = sheet.text().caption().table(RESULTS, STYLES["ruled"]).read(table_engine=engine).tables
    assert table.producer == engine
    if cropped and engine == "camelot":  # It misses the rules there, and takes in the text above.
        assert [[text for text in row if text] for row in texts(table)[-4:]] == RESULTS[1:]
    else:
        assert texts(table) == RESULTS
        assert (table.label, table.cells[-1].quantity.unit) == ("Table 1", "%")


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Diffusion, D × 10<sup>9</sup> (m<sup>2</sup>/s).", (2.3, None)),
        ("Diffusion (10<sup>−9</sup> m<sup>2</sup>/s).", (2.3e-9, "m^2/s")),
        ("Band width (nm) at 2 × 10<sup>−5</sup> M.", (2.3, "nm")),
    ],
)
def test_a_loose_power_in_the_caption_withholds_its_unit(caption, expected):
    assert values(table_of([["Dye", "Water"], ["red", "2.3"]], caption=caption)) == [expected]
