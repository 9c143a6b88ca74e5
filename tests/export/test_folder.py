import pytest

import docproc
from docproc.document import (
    Block,
    Cell,
    Compound,
    Document,
    Figure,
    MeasuredValue,
    Notice,
    Quantity,
    Reaction,
    Source,
    Table,
)
from docproc.export.folder import folder_files

PLACE = {"page": 1, "bbox": (0, 0, 9, 9)}


@pytest.fixture
def document():
    cells = [["Entry", "Yield"], ["a|b", "-1.5"]]
    document = Document(
        source=Source(file="<img src=x>.pdf", sha256="0", title="On &lt;script>", doi='10.5555/"><u>'),
        blocks=[
            Block(id="b1", kind="furniture", text="Running head", **PLACE),
            Block(id="b2", kind="heading", level=1, text="1. Results", **PLACE),
            Block(id="b3", kind="paragraph", text="H<sub>2</sub>O &lt;script>", **PLACE),
            Block(id="b4", kind="caption", text="Table 1. Yields.", of="table-1", **PLACE),
            Block(id="b5", kind="caption", text="Figure 1. A plot.", of="figure-1", **PLACE),
            Block(id="b6", kind="line_number", text="4711", **PLACE),
            Block(id="b7", kind="list_item", text="• Last", **PLACE),
        ],
        figures=[
            Figure(id="figure-1", label="Figure 1", caption="A plot.", image="figures/1.png", after="b3", **PLACE)
        ],
        tables=[
            Table(
                id="table-1",
                label="Table 1",
                caption="Yields.",
                after="b3",
                cells=[
                    Cell(row=row, col=col, text=text, header=row == 0, **PLACE)
                    for row, texts in enumerate(cells)
                    for col, text in enumerate(texts)
                ],
                **PLACE,
            )
        ],
        warnings=[Notice(code="test", message="odd <u>", page=1)],
    )
    document.images["figures/1.png"] = b"pixels"
    return document


def save(document, folder):
    for name, data in folder_files(document).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


@pytest.mark.parametrize("name", ["document.md", "index.html"])
def test_tables_and_figures_stand_in_place_with_one_caption(document, name):
    text = folder_files(document)[name].decode()
    order = ["1. Results", "H<sub>2</sub>O", "Yields.", "-1.5", "figures/1.png", "A plot.", "Last"]
    assert sorted(order, key=text.index) == order
    assert (text.count("Yields."), text.count("A plot.")) == (1, 1)
    assert not any(unwanted in text for unwanted in ("Running head", "4711", "<script", "<u>", "<img src=x"))


def test_floats_are_shown_without_the_text_and_captions_without_their_floats(document):
    assert b"figures/1.png" in folder_files(document.model_copy(update={"blocks": []}))["document.md"]
    assert b"Figure 1. A plot." in folder_files(document.model_copy(update={"figures": []}))["document.md"]


def test_load_gives_back_what_was_written(document, tmp_path):
    save(document, tmp_path)
    assert b"a|b,-1.5" in (tmp_path / "tables" / "table-1.csv").read_bytes()
    assert docproc.load(tmp_path) == docproc.load(str(tmp_path / "document.json")) == document
    assert docproc.load(tmp_path).images == {"figures/1.png": b"pixels"}


def test_load_reads_nothing_outside_the_folder(document, tmp_path):
    (tmp_path / "outside.png").write_bytes(b"private")
    document.figures[0].image = "../outside.png"
    save(document, tmp_path / "paper")
    assert docproc.load(tmp_path / "paper").images == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "does not exist"),
        ("{", "is not JSON"),
        ("[]", "not a docproc document"),
        ('{"format": 2}', "newer docproc"),
    ],
)
def test_load_explains_what_it_cannot_read(tmp_path, text, cause):
    if text:
        (tmp_path / "document.json").write_text(text)
    with pytest.raises(docproc.InputError, match=cause):
        docproc.load(tmp_path)


@pytest.mark.parametrize("name", ["document.md", "index.html"])
def test_a_retraction_is_shown(document, name):
    assert b"retracted" not in folder_files(document)[name]
    document.source.retracted = True
    assert b"This paper has been retracted." in folder_files(document)[name]


def test_a_power_in_the_conditions_of_a_reaction_stays_raised(document):
    document.reactions = [Reaction(conditions="H<sub>2</sub>\n10<sup>5</sup> Pa, 80 <sup>o</sup>C", **PLACE)]
    assert "H2; 10⁵ Pa, 80 oC" in folder_files(document)["reactions.csv"].decode()


@pytest.mark.parametrize(
    ("name", "shown"),
    [("k at 310 K", "k at 310 K = 2.5 × 1000 Hz\n"), ("k (10<sup>3</sup> Hz)", "k (10<sup>3</sup> Hz) = 2.5\n")],
)
def test_a_value_is_listed_with_the_power_of_its_heading(document, name, shown):
    quantity = Quantity(value=2500, factor=1000, unit="Hz", printed_unit="Hz", unit_from="column")
    where = {"file": document.source.file, "item": "table-1", "source": "Table 1", **PLACE}
    document.compounds = [Compound(id="c", label="1")]
    document.measurements = [
        MeasuredValue(compound="c", subject="1", property=name, text="2.5", quantity=quantity, **where)
    ]
    assert shown in folder_files(document)["document.md"].decode()
