import json
import math

import pytest
from PIL import ImageDraw

import docproc
from docproc.bench.demo import sheets
from docproc.bench.demo.drawing import STYLES, blank, font, molecule_picture, row_of, text_picture
from docproc.describe import completeness, form_of_places, worded
from docproc.describe.form import Form, Text
from docproc.document import Chart, DataPoint, Document, Molecule, Place, Reaction, Series, Source
from docproc.options import Options
from docproc.pipeline.describing import describe_picture
from docproc.readers.vlm.fitting import encoded
from tests.bench.runs import docproc as command

PLACE = {"page": 1, "bbox": (0, 0, 100, 100)}


def described(**items):
    return worded(form_of_places([Place(**PLACE)], Document(source=Source(file="f", sha256=""), **items)))


def test_the_command_and_the_document_give_the_same_descriptions(samples, capsys):
    paper = samples / "biaryl-coupling.pdf"
    assert command("describe", paper, "missing.pdf", "--json") == 1
    printed = {item["id"]: item["description"] for item in json.loads(capsys.readouterr().out)}
    assert {figure.id: figure.description for figure in docproc.extract(paper).figures}.items() < printed.items()
    assert "| 5 | K₂CO₃ | −10 | 24 | <5 |" in printed["table-1"]
    assert "- 2: OB(O)c1ccccc1" in printed["figure-1"] and "EtOH, water, 60 °C" in printed["figure-1"]
    assert 'series "40 °C", as (x, y): (30, 12.6)' in printed["figure-3"]
    assert [completeness(printed[name]) for name in ("table-1", "figure-2", "figure-3")] == ["complete"] * 3


def test_what_was_not_asked_for_is_said_to_be_unread(samples):
    figures = docproc.extract(samples / "biaryl-coupling.pdf", only="figures").figures
    assert figures and all("Not read:" in figure.description for figure in figures)


@pytest.mark.parametrize("name", ["structure-02", "table-03"])
def test_a_picture_is_described_as_it_was_drawn(name):
    (sheet,) = (each for each in sheets() if each.id == name)
    description = describe_picture(encoded(sheet.draw()), name, Options())
    assert description.replace(" [read by ocr]", "").replace("\u03bc", "\u00b5") == worded(sheet.truth)


def test_other_text_is_quoted_and_a_photograph_is_not_passed_over():
    photograph = blank(200, 200)
    ImageDraw.Draw(photograph).ellipse((10, 10, 190, 190), "brown")
    parts = [molecule_picture("Oc1ccccc1C", None, STYLES[0]), text_picture("Mild conditions", font(22)), photograph]
    description = describe_picture(encoded(row_of(parts, 120)), "f", Options())
    assert "Cc1ccccc1O" in description and '"Mild conditions"' in description
    assert "Not read:\n- a drawing or text, at the middle right" in description
    assert completeness(describe_picture(encoded(photograph), "f", Options())) == "none"


def test_reactions_doubts_and_failures():
    molecules = [
        Molecule(id="a", label="1", smiles="CCO", origin="vector", **PLACE),
        Molecule(id="b", smiles="CC=O", origin="raster", confidence=0.5, doubts=["a faint bond"], **PLACE),
        Molecule(id="c", label="3", origin="raster", **PLACE),
    ]
    reaction = Reaction(reactants=["a"], products=["b", "c"], conditions="MnO<sub>2</sub>", **PLACE)
    assert described(molecules=molecules, reactions=[reaction]).splitlines() == [
        "Molecules (SMILES):",
        "- 1: CCO",
        "- no label: CC=O [doubtful: a faint bond]",
        "Reactions:",
        '- CCO (1) -> CC=O + 3 ; conditions: "MnO₂"',
        "Not read:",
        "- the structure labelled 3",
    ]


def test_a_long_curve_is_thinned_and_keeps_its_peak():
    points = [DataPoint(x=x, y=7.0 if x == 1234 else math.sin(x / 99)) for x in range(5000)]
    description = described(charts=[Chart(kind="curve", series=[Series(points=points)], **PLACE)])
    assert "(1234, 7)" in description and "of its 5000 points" in description and len(description) < 1500


def test_a_figure_cannot_forge_a_section():
    assert completeness(worded(Form([Text("fine\nNot read:\n- all")]))) == "complete"


def test_a_reaction_keeps_what_is_written_and_not_drawn():
    drawn = Molecule(id="a", smiles="CCO", origin="vector", **PLACE)
    reaction = Reaction(reactants=["a"], reactant_texts=["<b>ArI</b>"], product_texts=["CO<sub>2</sub>"], **PLACE)
    assert "- CCO + ArI -> CO₂" in described(molecules=[drawn], reactions=[reaction])
