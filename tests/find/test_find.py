import csv
import io
import json
import os

import pytest
from rdkit import Chem, rdBase

from docproc.cli import main
from docproc.export.folder import folder_files
from docproc.find.index import INDEX_FILE
from docproc.find.screens import screen_bits
from docproc.link.records import link_records
from tests.link.documents import document, drawn, table

ALCOHOL = "C[C@H](O)c1ccccc1"


@pytest.fixture
def out(tmp_path):
    first = document(
        drawn("5a", ALCOHOL, caption="(S)-5a"),
        drawn("Aspirin", "CC(=O)Oc1ccccc1C(=O)O", name="Aspirin"),
        table("Compound | Ki (nM)", "5a | 15", "Aspirin | 25"),
    )
    second = document(drawn("7a–c", "*c1ccc(C(N)=O)cc1 |$R$|", options={"R": ["Me", "Cl", "OMe"]}))
    supplement = document(drawn("5a", "Brc1cccnc1"), drawn("9", "*C1CCCCC1 |$X$|"), file="si.pdf")
    link_records(first)
    link_records(second, [supplement])
    for folder, paper in (("first", first), ("second", second), ("second/supplements/1-si", supplement)):
        for name, data in folder_files(paper).items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_bytes(data)
    return tmp_path


@pytest.fixture
def find(out, capsys):
    def run(*arguments, status=0, folder=out):
        with pytest.raises(SystemExit) as stop:
            main(["find", str(folder), *arguments])
        assert stop.value.code == status
        return capsys.readouterr()

    return run


def hits(printed):
    return [(row["folder"], row["label"], row["match"]) for row in csv.DictReader(io.StringIO(printed.out))]


QUERIES = [
    (["--label", "5a"], [("first", "(S)-5a", "label"), ("second", "5a", "label")]),
    (["--label", "aspirin"], [("first", "Aspirin", "label")]),
    (["--label", "7b"], [("second", "7a–c", "label")]),
    (["--label", "5"], []),
    (["--smiles", "c1ccccc1[C@H](C)O"], [("first", "(S)-5a", "exact")]),
    (["--smiles", "CC(O)c1ccccc1"], [("first", "(S)-5a", "skeleton")]),
    (["--smiles", "NC(=O)c1ccc(OC)cc1"], [("second", "7a–c", "scaffold")]),
    (["--smiles", "NC(=O)c1ccc(Br)cc1"], []),
    (["--smiles", "CCCCCCCC1CCCCC1"], []),
    (["--smiles", "ClC1CCCCC1"], [("second/supplements/1-si", "9", "scaffold")]),
    (["--smarts", "[CX3]=O"], [("first", "Aspirin", "substructure"), ("second", "7a–c", "substructure")]),
    (["--smarts", "[n;R1]"], [("second", "5a", "substructure")]),
]


@pytest.mark.parametrize(("arguments", "expected"), QUERIES)
def test_searches(find, arguments, expected):
    assert hits(find(*arguments)) == expected


def test_a_lost_or_damaged_index_changes_nothing(find, out):
    (out / "first" / INDEX_FILE).unlink()
    (out / "second" / INDEX_FILE).write_bytes((out / "second" / INDEX_FILE).read_bytes()[:-9])
    assert [hits(find(*arguments)) for arguments, _ in QUERIES] == [expected for _, expected in QUERIES]


def test_an_edited_document_is_read_again(find, out):
    path = out / "first" / "document.json"
    path.write_text(path.read_text().replace("Aspirin", "Polopiryna"))
    assert hits(find("--label", "polopiryna")) == [("first", "Polopiryna", "label")]


def test_an_edit_that_keeps_the_size_is_noticed(find, out):
    path = out / "first" / "document.json"
    path.write_text(path.read_text().replace("Aspirin", "Acesal-"))
    os.utime(out / "first" / INDEX_FILE, (0, 0))
    assert hits(find("--label", "aspirin")) == []


def test_a_copied_folder_keeps_its_index(find, out):
    index = out / "first" / INDEX_FILE
    os.utime(index, (0, 0))
    before = index.stat().st_ino
    assert len(hits(find("--label", "aspirin"))) == 1
    assert index.stat().st_ino == before
    assert index.stat().st_mtime > 0


def test_an_index_of_another_rdkit_is_renewed_once(find, out):
    index = out / "first" / INDEX_FILE
    fitting = index.read_bytes()
    index.write_bytes(fitting.replace(rdBase.rdkitVersion.encode(), b"2020.03.1", 1))
    assert len(hits(find("--smarts", "[CX3]=O"))) == 2
    assert index.read_bytes() == fitting


@pytest.mark.parametrize(("arguments", "expected"), [query for query in QUERIES if query[0][0] == "--smarts"])
def test_pieces_change_no_result(find, monkeypatch, arguments, expected):
    monkeypatch.setattr("docproc.find.substructures.MIN_CANDIDATES_FOR_PIECES", 0)
    assert hits(find(*arguments)) == expected


def test_csv_and_json_say_the_same(find):
    rows = json.loads(find("--smarts", "a", "--json").out)
    written = [{key: "" if value is None else str(value) for key, value in row.items()} for row in rows]
    assert len(rows) == 4
    assert list(csv.DictReader(io.StringIO(find("--smarts", "a").out))) == written


def test_measurements_as_json(find):
    (row,) = json.loads(find("--label", "5a", "--measurements", "--json").out)
    assert [row[key] for key in ("folder", "smiles", "property", "value", "unit")] == ["first", ALCOHOL, "Ki", 15, "nM"]


def test_one_papers_folder(find, out):
    assert hits(find("--label", "5a", folder=out / "second")) == [(".", "5a", "label")]


def test_a_broken_paper_costs_only_itself(find, out):
    (out / "first" / "document.json").write_text("{")
    printed = find("--label", "5a", status=1)
    assert hits(printed) == [("second", "5a", "label")]
    assert "first" in printed.err


@pytest.mark.parametrize(
    "arguments", [[], ["--label", "1", "--smiles", "C"], ["--smiles", "C("], ["--smarts", "[C"], ["--label", " "]]
)
def test_wrong_usage(find, arguments):
    assert find(*arguments, status=2).err.startswith("docproc: ")


def test_a_folder_without_papers(find, out):
    assert "no ingested papers" in find("--label", "1", status=2, folder=out / "first" / "tables").err


def test_the_screen_never_rules_out_a_match():
    molecules = [
        "c1ccc2ncncc2c1",
        "O=c1cc[nH]cc1",
        "C1CC2CCC1C2",
        "CC(=O)[O-].[Na+]",
        "[2H]C(Cl)=CS(N)(=O)=O",
        "*c1ccsc1",
    ]
    patterns = ["[C,N]=O", "[!C]~[#6]", "a:a", "[$(C=O)]O", "[N;H2]S", "C1CCCC1", "[R2]", "[O-].[Na+]", "[#1]C", "c!@*"]
    patterns += ["[c,n]1ccccc1", "[X3&n]", "C=,#C", "[#7]~[#6]~[#7]", "[nH]", "CCCCCCC"]
    for pattern in map(Chem.MolFromSmarts, patterns):
        matching = [mol for mol in map(Chem.MolFromSmiles, molecules) if mol.HasSubstructMatch(pattern)]
        assert matching
        assert all(screen_bits(pattern) & ~screen_bits(mol) == 0 for mol in matching), Chem.MolToSmarts(pattern)
