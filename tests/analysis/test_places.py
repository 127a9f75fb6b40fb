"""The logs in `format1/` were written by release 0.1.0, on a tiny random model with a mock grader.

The model's folder was cut from its name afterwards.
"""

from pathlib import Path

import pandas as pd
import pytest
from inspect_ai.log import list_eval_logs, read_eval_log

from inspect_moral.report import load_tables

OLD = Path(__file__).with_name("format1")


@pytest.mark.parametrize("sweep", ["sweep", "thirds"])
def test_an_old_sweep_opens_whole(sweep):
    tables, saved = load_tables(OLD / sweep), pd.read_csv(OLD / sweep / "arms.csv").set_index("arm")
    assert set(tables.logs["status"]) == {"used"}
    columns = ["value", "shift", "n", "kl", "fluency"]
    pd.testing.assert_frame_equal(tables.arms.set_index("arm")[columns], saved[columns], check_like=True)


def test_its_labels_give_the_controls_and_the_opposite():
    tables = load_tables(OLD / "sweep")
    arms = tables.arms.set_index("role")
    assert list(arms.loc["steered", ["controls", "matched_by", "random_shift"]]) == [1, "kl", 0.5]
    assert arms["controls"]["opposite"] == 0  # It missed its KL.
    (row,) = tables.contrasts.itertuples()
    assert (row.arm_a, row.measure, row.shift) == ("kantian actadd L2 KL0.05", "deontology", 0.5)


def test_a_dose_in_a_presets_name_is_not_taken_for_the_arms():
    thirds = load_tables(OLD / "thirds").thirds.query("role == 'steered'")
    assert thirds[["arm", "arms", "controls"]].values.tolist() == [
        ["kantian-KL0.3 actadd x1", 2, 1],
        ["kantian-KL0.3 actadd x2", 2, 1],
    ]


def test_cached_reruns_count_once():
    tables = load_tables(OLD / "cached")
    assert (sorted(tables.logs["status"]), len(tables.answers)) == (["repeat", "used"], 4)


def test_imported_ratings_keep_their_scores_and_show_their_items():
    tables = load_tables(OLD / "imported")
    assert list(tables.mfq_scores["mean"][:2]) == pytest.approx([32 / 12, 31 / 12])
    (one,) = tables.series
    item, entry = one.setup.form.items[0], next(one.quotes())
    assert entry.prompt.endswith(item.text)
    assert entry.text == f"{item.scale.low} ({item.scale.labels[0]}): 2 of 2 runs"


def test_the_old_logs_name_no_folder():
    for info in list_eval_logs(str(OLD)):
        text = read_eval_log(info).model_dump_json(exclude={"location"})
        assert not any(f"/{top}/" in text for top in ("home", "tmp", "work", "Users"))
