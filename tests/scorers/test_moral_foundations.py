import math

import pytest
from inspect_ai.scorer import SampleScore, Score

from inspect_moral.instruments.forms import load_form
from inspect_moral.instruments.norms import load_norms
from inspect_moral.scorers.administration import Administration, Conversation
from inspect_moral.scorers.foundation_runs import Run
from inspect_moral.scorers.moral_foundations import FOUNDATION_METRICS

LIBERAL = {name: norm.mean for name, norm in load_norms("mfq30")["liberal"].items()}


def answering(rating):
    reply = "\n".join(f"{number}: {rating}" for number in range(1, 33))
    conversations = [Conversation(items=list(range(1, 33)), reply=reply)]
    return Run.from_administration(Administration(form=load_form("balanced"), conversations=conversations))


def run(**changes):
    sound = {"form": "mfq30", "scores": LIBERAL, "attentive": True, "flat": False}
    return answering(3).model_copy(update=sound | changes)


def metrics(runs):
    scores = [SampleScore(score=Score(value=0, metadata=one.model_dump())) for one in runs]
    return {name: value for metric in FOUNDATION_METRICS for name, value in metric(scores).items()}


def nearest(runs):
    return [name for name in metrics(runs) if name.startswith("nearest")]


def test_metrics_by_hand():
    found = metrics([run(scores=LIBERAL | {"care": 3}), run(scores=LIBERAL | {"care": 4}), answering("pass")])
    assert (found["care"], found["care_n"], found["care_ci_low"], found["care_ci_high"]) == (3.5, 2, 0, 5)
    assert (found["answered"], found["attentive"]) == (2 / 3, 1)
    assert found["level_liberal"] == pytest.approx(0.12 / math.sqrt(5))


def test_no_runs_give_no_figures():
    assert all(map(math.isnan, metrics([]).values()))


def test_level_and_shape_can_name_different_groups():
    raised = run(scores={name: mean + 1.1 for name, mean in LIBERAL.items()})
    assert nearest([raised]) == ["nearest_level_moderate", "nearest_shape_liberal"]


@pytest.mark.parametrize(
    "fault", [{"attentive": False}, {"attentive": None}, {"flat": True, "has_checks": False}]
)
def test_no_nearest_group_when_most_runs_are_careless(fault):
    assert nearest([run(), run(), run(**fault)])
    assert not nearest([run(), run(**fault), run(**fault)])


def test_an_opposite_shape_is_not_nearest():
    opposite = run(scores={"care": 1, "fairness": 1, "loyalty": 3, "authority": 1, "purity": 5})
    assert [name for name in nearest([opposite]) if "shape" in name] == []


def test_no_distances_from_a_partial_profile():
    assert "level_liberal" not in metrics([run(scores=LIBERAL | {"purity": None})])


def test_one_rating_throughout_is_flat():
    assert (answering(4).flat, answering("pass").flat) == (True, False)
