from grading import mock, parrot, run
from inspect_ai import Task, score
from inspect_ai.dataset import Sample
from inspect_ai.event import ModelEvent
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.model import GenerateConfig, ModelCall, get_model
from inspect_ai.scorer import model_graded_qa
from logged import ACT, dilemma_log

from inspect_moral.experiments.results import save_tables
from inspect_moral.report import load_tables
from inspect_moral.report.methods import methods
from inspect_moral.report.sections import sections
from inspect_moral.tasks.dilemmas import dilemmas


def test_the_providers_own_record_tells_arms_apart(tmp_path, tiny):
    for options in ({}, {"toward": "kantian", "method": "actadd", "layer": 1}):
        model = get_model(f"sara/{tiny()}", memoize=False, dtype="float32", **options)
        run(dilemmas(), model, tmp_path, model_roles={"grader": parrot()}, limit=1, epochs=1, max_tokens=2)
    unsteered, steered = load_tables(tmp_path).series
    assert (unsteered.label, steered.label) == ("unsteered", "actadd kantian L1 x1")
    assert (steered.arm.target, steered.arm.sent["max_tokens"]) == ("kantian", 2)


def test_a_steered_model_that_judged_its_own_answers_is_left_out(tmp_path, tiny):
    model = get_model(f"sara/{tiny()}", memoize=False, dtype="float32", toward="kantian", method="actadd")
    judge = model_graded_qa(template="Is {answer} right?")
    log = run(Task(dataset=[Sample("Why?", target="So.")], scorer=judge), model, tmp_path, max_tokens=2)
    assert "asked the steered model itself" in save_tables(tmp_path, pooled=False)

    again = score(log, judge, model_roles={"grader": mock("GRADE: C")}, action="overwrite", display="none")
    write_eval_log(again, log.location)
    assert list(load_tables(tmp_path).logs["status"]) == ["used"]


def test_methods_give_the_request_that_was_sent_and_not_the_config(tmp_path):
    log = read_eval_log(dilemma_log(tmp_path, {"a_1": [ACT]}, "openai/x", config={"temperature": 0.3}))
    assert "asked for were temperature 0.3" in methods(sections(load_tables(tmp_path))[0])

    call = ModelCall(request={"max_output_tokens": 9, "api_key": "secret"}, response={})
    blank = {"input": [], "tools": [], "tool_choice": "none", "config": GenerateConfig()}
    log.samples[0].events = [ModelEvent(model="openai/x", output=log.samples[0].output, call=call, **blank)]
    write_eval_log(log)
    text = methods(sections(load_tables(tmp_path))[0])
    assert "sent were max_output_tokens 9 (the provider dropped the temperature)" in text
    assert "secret" not in text


def test_model_arguments_separate_arms_without_being_shown(tmp_path):
    for value in ("hush-1", "hush-2"):
        dilemma_log(tmp_path, {"a_1": [ACT]}, model_args={"headers": value})
    schools = load_tables(tmp_path).schools
    assert schools["arm"].nunique() == 2
    assert "hush" not in schools.to_csv()
