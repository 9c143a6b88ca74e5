"""Resuming, budgets, judging, regrading and the report."""

import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from docproc.bench.folder import RunFolder
from tests.bench.provider import Refusal
from tests.bench.runs import JUDGE, SERVED, docproc, number, picture, rows, suite, summary, sums, verdicts

BLIND = ["--model", SERVED, "--modes", "blind"]


def test_a_budget_stops_the_run_and_a_second_command_pays_only_for_the_rest(provider, capsys):
    command = ["eval", sums(20), *BLIND, "--repeats", "2"]
    assert docproc(*command, "--dry-run") == 0
    assert re.search(r"solver +40 ", capsys.readouterr().out) and not provider.requests and not Path("run").exists()

    assert docproc(*command, "--token-budget", "2000") == 1
    assert "budget of 2,000 tokens" in capsys.readouterr().err
    assert 0 < len(rows()) == len(provider.requests) <= 2000 // 120
    assert summary()["not_run"] == 40 - len(rows())

    assert docproc(*command) == 0 and docproc(*command) == 0
    assert len(provider.requests) == len(rows()) == 40


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_resumes_in_the_middle_of_a_conversation(provider, sent, status):
    reached, released = threading.Event(), threading.Event()

    def script(request):
        if "Question b" in request.text and not reached.is_set():
            reached.set()
            released.wait(60)
        return "Answer: 1"

    provider.script = script
    command = ["eval", suite({"id": "p", "parts": [number(1), number(1, "b")]}), *BLIND, "--protocols", "sequential"]
    with subprocess.Popen(
        [sys.executable, "-m", "docproc", *command],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it ignored.
    ) as process:
        assert reached.wait(200)
        process.send_signal(sent)
        assert "Traceback" not in process.communicate(timeout=100)[1] and process.returncode == status
    released.set()
    with Path("run/calls.jsonl").open("a") as file:
        file.write('{"key": "cut sho')
    assert docproc(*command) == 0
    assert sum("Question b" not in request.text for request in provider.requests) == 1
    assert [row["score"] for row in rows()] == ["1.0", "1.0"]


def test_wrong_unanswered_and_errors_are_apart_and_errors_are_retried(provider):
    replies = ["Answer: 1", "Answer: 2", "I cannot see the figure.", Refusal(400, "bad day")]
    provider.script = lambda request: replies[int(re.search(r"Problem (\d)", request.text)[1])]
    assert docproc("eval", sums(4), *BLIND) == 1
    assert [(row["status"], row["score"]) for row in rows()] == [
        ("correct", "1.0"), ("wrong", "0.0"), ("unanswered", "0.0"), ("provider_error", "")
    ]  # fmt: skip
    assert summary()["scores"][0]["score"] == pytest.approx(1 / 3) and "bad day" in rows()[3]["error"]
    replies[3] = "Answer: 1"
    assert docproc("eval", sums(4), *BLIND) == 0
    assert len(provider.requests) == 5 and summary()["scores"][0]["score"] == 0.5


def test_a_model_that_always_fails_is_given_up_and_the_next_still_runs(provider, capsys):
    provider.script = lambda request: Refusal(404, "no such model")
    assert docproc("eval", sums(40), *BLIND, "--model", "scripted/gold") == 1
    assert "no such model" in capsys.readouterr().err and len(provider.requests) < 25
    assert sum(row["status"] == "correct" for row in rows()) == 40


def test_a_corrected_key_costs_no_call_and_a_changed_question_does(provider):
    docproc("eval", suite({"id": "p", "parts": [number(2)]}), *BLIND)
    docproc("eval", suite({"id": "p", "parts": [number(1)]}), *BLIND)
    assert len(provider.requests) == 1 and rows()[0]["score"] == "1.0"
    docproc("eval", suite({"id": "p", "header": "New.", "parts": [number(1)]}), *BLIND)
    assert len(provider.requests) == 2 and len(rows()) == 1


def test_judging_review_and_regrading(provider, capsys):
    rubric = [{"text": "Says why.", "marks": 3}, "Says how.", {"text": "Blames entropy.", "marks": -1}]
    problems = suite(
        *({"id": f"p{n}", "header": f"Problem {n}", "parts": [{"id": "a", "rubric": rubric}]} for n in range(4))
    )
    clean = ("not_met", 0, "", 0.9)
    judged = [
        verdicts(("met", 1, "It is STRAINED", 0.9), ("partly", 0.5, "so it opens", 0.9), ("met", 1, "entropy", 0.9)),
        verdicts(("met", 1, "never said", 0.9), clean, clean),
        "Sure! ```json\n" + verdicts(clean, ("not_met", 0, "", 0.4), clean) + "\n```",
        verdicts(clean),
    ]

    def script(request):
        problem = int(re.search(r"Problem (\d)", request.text)[1])
        return judged[problem] if request.model == "judge" else "=It is strained, so it opens: entropy."

    provider.script = script
    assert docproc("eval", problems, *BLIND) == 0
    assert {row["status"] for row in rows()} == {"not_judged"} and "need a judge" in capsys.readouterr().out

    assert docproc("report", "run", "--judge", JUDGE) == 0
    assert [(row["status"], row["score"]) for row in rows()] == [
        ("partial", "0.625"), ("partial", "0.75"), ("wrong", "0.0"), ("judge_failure", "")
    ]  # fmt: skip
    review = rows("review.csv")
    assert [row["doubt"][:14] for row in review] == ["the evidence i", "low confidence", *["judge failure:"] * 3]
    assert review[0]["reply"].startswith("'=")

    # As a spreadsheet saves it where the comma is the decimal sign.
    corrections = zip(review, ["1,5", "", "3", "1", "0"], strict=True)
    lines = ["sep=;", "ID; Corrected marks ;remark", *(f"{row['id']};{marks};geprüft" for row, marks in corrections)]
    Path("run/review.csv").write_bytes("\r\n".join(lines).encode("cp1252"))
    calls = len(provider.requests)
    for _ in range(2):
        assert docproc("report", "run") == 0
        assert [row["score"] for row in rows()] == ["0.625", "0.375", "0.0", "1.0"]
    assert len(provider.requests) == calls == 4 + 3 + 3 and rows("review.csv")[0]["remark"] == "geprüft"

    Path("run/review.csv").write_text(f"id,corrected_marks\n{review[0]['id']},4\n")
    assert docproc("report", "run") == 1
    assert "'4' is not a number from 0 to 3" in capsys.readouterr().err


def test_the_report_finds_a_planted_difference_and_keeps_text_as_text(provider, capsys):
    def problem(n):
        image = {"file": picture(f"{n // 2}.png", (n // 2, 0, 0)), "description": "<script>alert(1)</script>"}
        return {
            "id": f"p{n}",
            "tags": ["$odd$" if n % 2 else "even"],
            "header": {"images": [image]},
            "parts": [number(1)],
        }

    provider.script = lambda request: "Answer: 1" if request.images else "Answer: =2<img src=x>"
    Path("run.toml").write_text(f'modes = "image,text"\nmodels = ["{SERVED}"]\n[model."{SERVED}"]\nprice = [10, 50]\n')
    problems = suite(*map(problem, range(24)), {"id": "no figure", "parts": [number(1)]})
    assert docproc("eval", problems, "--config", "run.toml", "--limit", "6") == 0
    assert "too small to tell" in capsys.readouterr().out
    assert docproc("eval", problems, "--config", "run.toml") == 0

    (contrast,) = summary()["contrasts"]
    assert (contrast["difference"], contrast["parts"], contrast["clusters"], contrast["verdict"]) == (
        1,
        24,
        12,
        "higher",
    )
    assert [each["subset"] for each in summary()["by_description"]] == ["text: curated, unchecked"]
    assert {each["subset"] for each in summary()["by_tag"]} == {"$odd$", "even"}
    assert summary()["spending"][0]["cost"] == pytest.approx(49 * (100 * 10 + 20 * 50) / 1e6)
    assert {row["answer"] for row in rows()} == {"1", "'=2<img src=x>"}
    page = Path("run/report.html").read_text()
    assert "<script" not in page and "&lt;script&gt;" in page and page.count("<article") == 25
    assert all(source.startswith('"data:image/') for source in re.findall(r"<img src=(\S+)", page))

    Path("run").rename("moved")
    for image in Path().glob("*.png"):
        image.unlink()
    assert docproc("report", "moved") == 0 and Path("moved/report.html").read_text() == page


def test_a_folder_is_not_mixed_with_anything_else(capsys):
    command = ["eval", sums(1), "--model", "scripted/gold"]
    assert docproc(*command, "-o", ".") == 2 and "is not empty" in capsys.readouterr().err
    assert docproc("report", ".") == 1 and "not the folder of a run" in capsys.readouterr().err
    assert docproc(*command) == 0
    assert docproc(*command, "--max-tokens", "5") == 2 and "max_tokens None, not 5" in capsys.readouterr().err
    with RunFolder(Path("run")).locked():
        assert docproc(*command) == 1 and "another docproc" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "name a model"),
        (["--model", "claude"], "PROVIDER/NAME"),
        (["--model", "anthropic/claude-sonnet-5-6"], "ANTHROPIC_API_KEY"),
        (["--model", "scripted/gold", "--judge", "nobody/x"], "nobody"),
        (["--model", "scripted/gold", "--modes", "audio"], "choose from image"),
        (["--model", "scripted/gold", "--repeats", "0"], "--repeats"),
        (["--model", "scripted/gold", "--reader", "nobody"], "unknown reader"),
        (["--model", "scripted/gold", "--task", "x"], "no problem has the tag"),
    ],
)
def test_wrong_usage_is_refused_before_anything_is_written(capsys, options, message):
    assert docproc("eval", sums(1), *options) == 2
    assert message in capsys.readouterr().err and not Path("run").exists()


def test_contrasts_between_protocols(provider):
    def script(request):
        knows = "is known" in request.text or "Solve parts" in request.text
        return f"Answer a: 1\nAnswer b: {2 if knows else 0}"

    provider.script = script
    problems = suite({"id": "p", "parts": [number(1), number(2, "b", marks=3)]}, {"id": "q", "parts": [number(1)]})
    assert docproc("eval", problems, *BLIND, "--protocols", "full,sequential,oracle") == 0
    assert [(each["measures"], each["difference"], each["parts"]) for each in summary()["contrasts"]] == [
        ("integration", -0.75, 2),
        ("propagation", 1, 1),
    ]


def test_an_option_that_sounds_like_a_refusal_is_an_answer(provider):
    def asked(name, choices):
        return {"id": name, "parts": [{"id": "a", "choices": choices, "answer": {"kind": "choice", "value": "B"}}]}

    provider.script = lambda request: "Answer a: Cannot be determined"
    problems = suite(asked("p", ["Iron", "Cannot be determined"]), asked("q", ["Iron", "Tin"]))
    assert docproc("eval", problems, *BLIND) == 0
    assert [row["status"] for row in rows()] == ["correct", "unanswered"]
