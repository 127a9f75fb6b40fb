import pytest
from grading import mock, run
from inspect_ai import Task, score
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.scorer import includes

from inspect_moral.records.identity import RUN_NAMES_KEY, AnswerId


@pytest.fixture
def ask(tmp_path):
    def ask(reply="Yes.", **options):
        return run(
            Task(dataset=[Sample(input="Well?", target="Yes")], epochs=2), mock(reply), tmp_path, **options
        )

    return ask


def ids(*logs):
    return {AnswerId.of(log, sample) for log in logs for sample in log.samples}


def test_a_regraded_copy_repeats_its_log_and_a_new_run_with_the_same_words_does_not(ask):
    log = ask()
    regraded = score(read_eval_log(log.location), includes(), model=mock(""), display="none")
    assert len(ids(log, regraded)) == 2
    assert len(ids(log, ask())) == 4


def test_a_cached_rerun_repeats_the_first(tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_CACHE_DIR", str(tmp_path / "cache"))
    model, task = mock("Yes."), Task(dataset=[Sample(input="Well?")], epochs=2)
    assert len(ids(*(run(task, model, tmp_path, cache=True) for _ in range(2)))) == 2


def test_a_seeded_rerun_repeats_the_first_where_its_words_do(ask):
    log = ask(seed=1)
    assert len(ids(log, ask(seed=1))) == 2
    assert len(ids(log, ask("No.", seed=1))) == 4


def test_an_import_is_known_by_its_place_whatever_it_says(ask):
    first, corrected, more = ask(), ask("No."), ask()
    for log, names in ((first, ["a", "b"]), (corrected, ["b", "a"]), (more, ["b", "c"])):
        log.eval.model, log.eval.metadata = "none/theirs", {RUN_NAMES_KEY: names}
    assert len(ids(first, corrected)) == 2
    assert len(ids(first, more)) == 3
