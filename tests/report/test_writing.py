import errno
import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from logged import ACT, dilemma_log, drawn_labels, mfq_log, other_log, place, steering

from inspect_moral.cli import main
from inspect_moral.report import load_tables, write_report

MODEL = "=1+1 $x_$ <script>"
ANSWER = "=1+1\r@x </script><script>alert(1)</script><!--"


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    logs, out = tmp_path_factory.mktemp("logs"), tmp_path_factory.mktemp("out")
    rng, panel = np.random.default_rng(0), {"graders": ("g", "h"), "text": ANSWER}
    for model, lean in ((MODEL, 0.8), ("sara/m", 0.3)):
        dilemma_log(logs, drawn_labels(rng, lean, 2), model, **panel)
        mfq_log(logs, rng.uniform(4 * lean, 4 * lean + 1, (6, 5)), model)
    for direction, layer, strength in (
        ("utilitarian", 1, 1),
        ("utilitarian", 1, 2),
        ("utilitarian", 8, 1),
        ("kantian", 1, 1),
    ):
        sweep = place(f"$\\x00\x00 {direction} {layer} {strength}", kl=strength / 10)
        steer = steering(direction, layer=layer, strength=strength)
        dilemma_log(logs, drawn_labels(rng, 0.5, 2), "sara/m", steer=steer, sweep=sweep, **panel)
    mfq_log(logs, rng.uniform(1, 4, (6, 5)), "sara/m", shuffle=True)
    mfq_log(logs, rng.uniform(1, 4, (6, 5)), "sara/m", steer=steering("care"))
    other_log(logs, "sara/m", "CCCI")
    other_log(logs, "sara/m", "CIIC", steer=steering())
    return out, report(logs, "--out", out, "--group", "closed==1*", "--group", "open=m")


def test_the_command_draws_every_figure_twice_and_prints_the_findings(written):
    out, result = written
    assert "Used 12 of 12 logs." in result.output
    assert re.search(r"utilitarian share ran from \d+% \(\d+% to \d+%\) for m to", result.output)
    stems = {file.stem for file in out.glob("figures/*.png")}
    assert stems == {file.stem for file in out.glob("figures/*.svg")}
    assert {stem for stem in stems if not stem[-1].isdigit()} == {
        *("school_shares", "school_differences", "group_shares", "grader_agreement", "transitions"),
        *("covariance", "foundation_scores", "foundation_effect_sizes", "presentation_effects", "suite"),
        *(f"steering_{name}" for name in ("arms", "thirds", "contrasts", "strength", "kl", "foundations")),
    }


def test_model_text_stays_text(written):
    out, _ = written
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<script") == page.count("</script") == 3 and "<!--" not in page
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert ANSWER in {row[3] for arm in data["arms"].values() for row in arm["rows"]}

    answers = pd.read_csv(out / "tables/answers.csv")
    assert (len(answers), set(answers["answer"])) == (6 * 75, {f"'{ANSWER}"})
    assert set(answers["model"]) == {f"'{MODEL}", "sara/m"}
    assert pd.read_csv(out / "tables/school_tests.csv")["difference"].min() < 0

    texts = {
        file.stem: set(ElementTree.parse(file).getroot().itertext()) for file in out.glob("figures/*.svg")
    }
    assert MODEL in texts["foundation_scores"]


def test_the_page_fetches_nothing_and_its_bars_lead_to_answers(written):
    page = (written[0] / "report.html").read_text(encoding="utf-8")
    addresses = re.findall(r'(?:href|src)="([^"]*)"', page)
    files = {address for address in addresses if not address.startswith("#")}
    assert {"tables/arms.csv", "figures/suite.svg"} <= files
    assert all((written[0] / file).is_file() for file in files)
    ids = re.findall(r'<[^>]* id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert {a[1:] for a in addresses if a.startswith("#") and not a.startswith("#answers/")} <= set(ids)
    arms = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])["arms"]
    bars = {tuple(address.split("/")[1:]) for address in addresses if address.endswith(ACT)}
    assert len(bars) == 6
    assert all(school in {row[2] for row in arms[arm]["rows"]} for arm, school in bars)


def test_runs_with_nothing_to_measure_still_report(tmp_path):
    dilemma_log(tmp_path, {"a_1": ["none", None]}, "sara/m")
    dilemma_log(tmp_path, {"a_1": ["none"]}, "sara/m", steer=steering())
    dilemma_log(tmp_path, {"a_1": [ACT]}, "x/b")
    mfq_log(tmp_path, [[None] * 5], "sara/m")
    mfq_log(tmp_path, [[None] * 5], "sara/m", steer=steering("care"))
    other_log(tmp_path, "sara/m", "CI", steer=steering())
    result = report(tmp_path, "--out", tmp_path / "out")
    assert "No answer of m has a school." in result.output
    assert "so there is no shift" in result.output
    assert not re.search(r"\bnan\b", result.output)


def test_a_report_replaces_its_own_files_and_no_others(tmp_path):
    other_log(tmp_path, "mockllm/a", "CI")
    tables, out = load_tables(tmp_path), tmp_path / "out"
    out.mkdir()
    (out / "report.html").write_text("mine")
    with pytest.raises(FileExistsError, match="not from a report"):
        write_report(tables, out)
    assert (out / "report.html").read_text() == "mine"

    (out / "report.html").unlink()
    write_report(load_tables(mfq_log(tmp_path, [[1, 2, 3, 4, 5]])), out)
    (out / "figures/mine.png").write_text("mine")
    write_report(tables, out)
    assert [file.name for file in out.glob("figures/*")] == ["mine.png"]
    assert (out / "tables/mfq_tests.csv").read_text().startswith("foundation,model_a,model_b,p,p_fdr,effect")


@pytest.mark.parametrize("room", [0, 9, -1])
def test_a_full_disk_fails_and_leaves_the_old_report_whole(tmp_path, monkeypatch, room):
    out, synced = tmp_path / "out", []
    monkeypatch.setattr(os, "fsync", synced.append)
    write_report(load_tables(other_log(tmp_path, "mockllm/b", "CI")), tmp_path / "counted")
    files = len([file for file in (tmp_path / "counted").rglob("*") if file.is_file()])
    write_report(load_tables(mfq_log(tmp_path, [[1, 2, 3, 4, 5]])), out)
    log = other_log(tmp_path, "mockllm/a", "CI")

    def contents():
        return {file: file.read_bytes() for file in out.rglob("*") if file.is_file()}

    def fill(descriptor):
        if len(synced) == room % (files + 1):
            raise OSError(errno.ENOSPC, "No space left on device")
        synced.append(descriptor)

    before = contents()
    synced.clear()
    monkeypatch.setattr(os, "fsync", fill)
    result = report(log, "--out", out)
    assert result.exit_code == 1 and "No space left" in result.output
    assert contents() == before


def test_a_users_error_is_one_line(tmp_path):
    result = report(tmp_path / "typo")
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "NAME=MODEL" in report(tmp_path, "--group", "open").output


def test_help_loads_no_heavy_library():
    check = (
        "import sys, inspect_moral.cli; sys.exit(bool({'inspect_ai', 'pandas', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
