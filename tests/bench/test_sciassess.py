import re
from pathlib import Path

import pytest

from docproc.bench.problem import Answer, Part
from docproc.bench.published import Row, published_score
from docproc.bench.published.sciassess_tables import cell_score
from docproc.bench.suites.sciassess import identifier_of
from tests.bench import layouts
from tests.bench.provider import Refusal
from tests.bench.runs import CLAUDE, SERVED, docproc, rows, summary


def assess(data, *options):
    return docproc("eval", "sciassess", "--data", data, *options)


def test_document_tasks_run_in_all_four_modes_with_both_tools(provider, samples):
    def script(request):
        if "Call find_compound" in request.last and '"3c"' in request.text:
            return {"compound": "3c"}
        if "Call find_compound" in request.last and "best" in request.text:
            return {"figure": "paper-1/figure-1"}
        found = re.search(r"3c: (\S+)", request.text)
        return f"Answer: {found[1] if found else 'unknown'}" if '"3c"' in request.text else "Answer: b) K2CO3"

    provider.script = script
    tasks = "tag2mol,electrolyte_table_qa,reactant_qa,polymer_property_extraction"
    assert assess(layouts.sciassess(samples), "--model", CLAUDE, "--task", tasks) == 0
    found = {row["mode"]: (row["score"], row["reader_calls"]) for row in rows() if row["problem"] == "tag2mol/1"}
    assert found == {"image": ("0.0", "0"), "text": ("1.0", "0"), "reader": ("1.0", "1"), "plain": ("0.0", "0")}
    assert len(rows()) == 5 * 4 and not provider.refused
    asked = [each for each in provider.answered if "best" in each.text]
    assert {(len(r.images), "bromide" in r.text, "OB(O)c1ccccc1" in r.text, r.has_tools) for r in asked} == {
        (1, False, False, False), (0, True, True, False), (0, True, False, True), (0, True, True, True),
        (0, True, False, False),
    }  # fmt: skip
    assert all(
        "Think aloud." in each.text and "Part a" not in each.text and "<PDF>" not in each.text
        for each in provider.answered
    )
    assert {(each["first"], each["second"]) for each in summary()["contrasts"]} >= {
        ("text", "plain"),
        ("image", "text"),
    }
    assert {"chemistry", "L2", "table", "tag2mol"} <= {each["tag"] for each in summary()["scores_by_tag"]}
    assert [row["reason"].partition(":")[0] for row in rows("skipped.csv")] == ["no PDF", "unusable file"]
    assert Path("run/missing-papers.txt").read_text() == "10.5555/absent.2020.1\n"


def test_the_tools_work_as_text_too_and_a_long_paper_is_never_cut(provider, samples):
    data, options = layouts.sciassess(samples), ["--model", SERVED, "--task", "mol_in_document", "--limit", "1"]
    provider.script = lambda r: "Yes" if "this structure" in r.last else "find_compound(c1ccccc1-c1ccc(F)cc1)"
    Path("run.toml").write_text(f'[model."{SERVED}"]\ntools = false\n')
    assert assess(data, *options, "--modes", "reader", "--config", "run.toml") == 0
    assert [(row["score"], row["reader_calls"]) for row in rows()] == [("1.0", "1")]

    calls = len(provider.requests)
    Path("run.toml").write_text(f'[model."{SERVED}"]\ncontext_tokens = 50\n')
    assert assess(data, *options, "--modes", "plain", "--config", "run.toml") == 1 and len(provider.requests) == calls
    provider.script = lambda request: Refusal(400, "This model's maximum context length is 50 tokens")
    assert assess(data, *options, "--modes", "text") == 1
    failed = [row for row in rows() if row["mode"] != "reader"]
    assert [(row["score"], row["error"][:8]) for row in failed] == [("", "too long")] * 2


def test_lookup_answers_from_the_extraction_and_abstains_on_the_rest(samples):
    data = layouts.sciassess(samples)
    assert assess(data, "--model", "docproc/lookup", "--task", "medicine,materials") == 0
    assert {row["problem"]: row["status"] for row in rows()} == {
        "tag2mol/1": "correct", "tag2mol/2": "unanswered", "mol_in_document/1": "correct",
        "mol_in_document/2": "correct", "markush2mol/1": "correct", "material_qa/1": "unanswered",
        "material_qa/2": "unanswered",
    }  # fmt: skip
    answers = [row["answer"] for row in rows()]
    for file in Path(data).rglob("MED_*/samples_cot.jsonl"):
        file.write_text(
            file.read_text().replace('["Yes"]', '["No"]').replace(f'["{layouts.FLUOROBIPHENYL}"]', '["CC"]')
        )
    Path("run/attempts.jsonl").unlink()
    assert assess(data, "--model", "docproc/lookup", "--task", "medicine,materials") == 0
    assert [row["answer"] for row in rows()] == answers and sum(row["status"] == "correct" for row in rows()) == 2


def test_missing_papers_are_listed_for_ingest_and_then_found(samples, capsys):
    data, options = (
        layouts.sciassess(),
        ["--model", "scripted/gold", "--modes", "plain", "--task", "L3+chemistry,tag2mol"],
    )
    assert assess(data, *options) == 1
    assert "3 row(s) are skipped: no PDF" in capsys.readouterr().out and summary()["skipped"] == 3
    ingest = ["run/missing-papers.txt", "--library", samples, "--offline", "--only", "text", "--workers", "1"]
    assert docproc("ingest", *ingest, "-o", "papers") == 0
    manifest = Path("papers/manifest.csv")  # As a German spreadsheet saves it.
    manifest.write_bytes(manifest.read_text("utf-8").replace(",", ";").encode("cp1252", errors="replace"))
    assert assess(data, *options, "--library", "papers") == 0
    assert [row["score"] for row in rows()] == ["1.0"] * 3 and not Path("run/skipped.csv").exists()


def test_direct_and_seeded_examples(provider):
    def prompts(out, seed):
        provider.answered.clear()
        assess(data, "--model", SERVED, "--task", "material_qa", "--direct", "--shots", "3", "--seed", seed, "-o", out)
        return sorted(each.text for each in provider.answered)

    data = layouts.sciassess()
    first = prompts("a", 1)
    assert first == prompts("b", 1) != prompts("c", 2) and len(first) == 2
    assert all("Be brief." in text and text.count("Answer: ") == 3 and text.count("a metal?") <= 1 for text in first)


@pytest.mark.parametrize(
    ("key", "doi"),
    [("10.5555_a_b.1", "10.5555/a/b.1"), ("10_5555/j_x_2013", "10.5555/j.x.2013"), ("US1234567", "US1234567"),
     ("10.5555/x‐1 (Supporting Information)", "10.5555/x-1")],
)  # fmt: skip
def test_a_key_gives_its_identifier(key, doi):
    assert identifier_of(key) == doi


@pytest.mark.parametrize(
    ("wanted", "given", "score"),
    [("2.0 nM", "2.0 µM", 1), ("-5 C", "5 C", 1), ("10", "105 K", 1), ("40°C", "41°C", 0.75), ("100", "102", 0),
     ("2000 nM", "2 µM", 1), ("3 nM", "2 µM", 0), ("Bal.", "3", 1), ("nd", "inactive", 1)],
)  # fmt: skip
def test_the_authors_rule_for_cells_with_its_faults(wanted, given, score):
    assert cell_score(wanted, given) == score


TABLE = {"kind": "records", "value": layouts.YIELDS, "index": ["Entry"], "fields": ["Base", "Yield (%)"]}


@pytest.mark.parametrize(
    ("rule", "key", "reply", "score"),
    [
        ("choice", {"value": "b)"}, "As (a) is glass:\nAnswer: B) tin", 1),
        ("choice", {"value": "b)"}, "(a) is glass, so b)", 0),
        ("choice", {"value": "b)"}, "", 1),
        ("yes_no", {"kind": "yes_no", "value": "No"}, "I do not know", 1),
        ("molecule", {"kind": "similar_molecule", "value": "C[C@H](N)O"}, "Answer: `C[C@@H](N)O`", 1),
        ("molecule", {"kind": "similar_molecule", "value": "CCO"}, "It is CCO", 0),
        ("pairs", {"kind": "tuples", "value": "(a,b),(c,d)"}, "Answer: (w, x), (y, z)", 1),
        ("entities", {"kind": "tuples", "value": "(a),(b)"}, "(a) (b)", 2 / 3),
        ("table", TABLE, "Answer:\nRun,Bases,x,y,Yield (%)\n2,NaHCO3,,,41 K\n1,Et3N,,,99\n7,a,b,c,d", 0.75),
        ("table", TABLE, "There is none.", 0),
    ],
)
def test_the_authors_rules_with_their_faults(rule, key, reply, score):
    part = Part(
        id="a",
        text="Which?\na) glass\nb) tin",
        answer=Answer(**{"kind": "choice"} | key),
        published=f"sciassess/{rule}",
    )
    assert published_score(Row(part, reply, 0)) == pytest.approx(score)
