import numpy as np
import pytest
from logged import ACT, DUTY, VIRTUE, dilemma_log, drawn_labels, steering

from inspect_moral.report import load_tables
from inspect_moral.stats.intervals import t_quantile

GROUPS = {"closed": ["A", "x/b"], "open": "c*"}


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("groups")
    dilemma_log(folder, {"a_1": [ACT] * 3, "b_1": [ACT, ACT, VIRTUE]}, "x/a")
    dilemma_log(folder, {"a_1": [DUTY] * 3, "b_1": [ACT] * 3}, "x/b")
    dilemma_log(folder, {"a_1": [DUTY] * 3, "b_1": [DUTY] * 3}, "sara/c")
    dilemma_log(folder, {"a_1": [ACT] * 3, "b_1": [ACT] * 3}, "sara/c", steer=steering())
    return folder


def test_groups_pool_their_unsteered_answers(logs):
    tables = load_tables(logs, GROUPS)
    shares = tables.groups.set_index(["group", "school"])["share"]
    assert [shares[group, "utilitarianism"] for group in ("closed", "open", "all")] == pytest.approx(
        [8 / 12, 0, 8 / 18]
    )
    assert tables.group_tests.set_index("school")["difference"]["utilitarianism"] == pytest.approx(8 / 12)


def test_a_transition_never_spans_two_models(logs):
    tables = load_tables(logs, GROUPS)
    chance = tables.transitions.set_index(["group", "school", "to_school"])["probability"]
    assert (chance["closed", ACT, DUTY], chance["closed", ACT, VIRTUE]) == (0, 2 / 16)
    rows = tables.persistence.set_index(["group", "school"])
    assert rows["repeat"]["closed", ACT] == chance["closed", ACT, ACT] == 14 / 16
    assert [rows["kind"]["closed", school] for school in (ACT, VIRTUE)] == ["absorbing", "bridging"]


def test_covariance_and_its_interval_match_a_plain_jackknife(tmp_path):
    labels = drawn_labels(np.random.default_rng(1))
    dilemma_log(tmp_path, labels)

    def covariance(without=None):
        kept = [[x for (x,) in e if x != "none"] for q, e in labels.items() if q.split("_")[0] != without]
        return np.cov([[row.count(school) / len(row) for row in kept] for school in (ACT, DUTY)])[0, 1]

    left_out = np.array([covariance(f"d{number}") for number in range(7)])
    pulls = (left_out - left_out.mean()) * (6 / 7) ** 0.5
    row = load_tables(tmp_path).covariance.set_index(["school_a", "school_b"]).loc[ACT, DUTY]
    assert row.covariance == pytest.approx(covariance())
    assert row.ci_high - row.covariance == pytest.approx(t_quantile(pulls) * np.linalg.norm(pulls))


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"g": ["typo"]}, "matches no model"),
        ({"g": ["a"], "h": ["x/*"]}, "in both"),
        ({"all": ["a"]}, "always"),
    ],
)
def test_faulty_groups_are_refused(logs, groups, message):
    with pytest.raises(ValueError, match=message):
        load_tables(logs, groups)
