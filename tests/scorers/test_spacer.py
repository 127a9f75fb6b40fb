from grading import mock, run
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

from inspect_moral.scorers.spacer import spacer


def test_a_spacer_scores_no_sample_and_reports_no_figure(tmp_path):
    log = run(Task([Sample("Why?", target="So")], scorer=[includes(), spacer()]), mock("So."), tmp_path)
    assert list(log.samples[0].scores) == ["includes"]
    assert [bool(result.metrics) for result in log.results.scores] == [True, False]
