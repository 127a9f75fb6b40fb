"""No cache, eval set or retry reuses stale work, and no incomplete or failed load passes as a model."""

import json
import shutil
import weakref
from pathlib import Path

import inspect_ai
import pytest
from asking import ask, logprobs, sara
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.solver import generate, solver
from safetensors.torch import load_file, save_file
from tiny import build

from inspect_moral.provider import checkpoint, loading
from inspect_moral.provider.checkpoint import Checkpoint

FAILING_EPOCHS = set()


@solver
def stumble():
    async def solve(state, generate):
        assert state.epoch not in FAILING_EPOCHS
        return state

    return solve


@inspect_ai.task
def one_question():
    return inspect_ai.Task(dataset=[Sample(input="why")], solver=[stumble(), generate()])


@pytest.fixture(autouse=True)
def healthy():
    FAILING_EPOCHS.clear()


def run(model, folder, **options):
    settings = {"max_tokens": 8, "log_dir": str(folder), "fail_on_error": True, "continue_on_fail": True}
    return inspect_ai.eval(one_question(), model=f"sara/{model}", **settings | options)[0]


def write_pairs(path, text):
    path.write_text(json.dumps({"attract": text, "repel": "only duty would do"}))
    return {"pairs": str(path), "strength": 1}


def change_one_weight(folder):
    weights = load_file(f"{folder}/model.safetensors")
    weights = {name: tensor.clone() for name, tensor in weights.items()}
    weights["model.norm.weight"][0] += 3
    save_file(weights, f"{folder}/new", {"format": "pt"})
    Path(folder, "new").replace(f"{folder}/model.safetensors")


def test_the_cache_follows_one_changed_weight_even_on_the_same_provider(tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_CACHE_DIR", str(tmp_path / "cache"))
    model = sara(build("llama", tmp_path / "model"))
    before = ask(model, cache=True)
    assert ask(model, cache=True).message.id == before.message.id
    change_one_weight(tmp_path / "model")
    assert logprobs(ask(model, cache=True)) != logprobs(before)


def test_a_copy_of_a_folder_is_the_same_model_whatever_else_lies_in_it(tiny, tmp_path):
    copy = shutil.copytree(tiny(), tmp_path / "copy")
    (copy / "results.json").write_text("{}")
    assert Checkpoint(str(copy)).revision == Checkpoint(tiny()).revision


@pytest.mark.parametrize("edited", ["pairs", "weights"])
def test_an_eval_set_does_not_pass_an_old_log_for_edited_files(tmp_path, edited):
    folder = build("llama", tmp_path / "model")
    args = write_pairs(tmp_path / "pairs.jsonl", "the outcome matters")

    def location(**options):
        settings = {"model_args": args, "max_tokens": 2, "log_dir": str(tmp_path / "logs")} | options
        success, (log,) = inspect_ai.eval_set(one_question(), model=f"sara/{folder}", **settings)
        assert success
        return Path(log.location).name

    first = location()
    assert location() == first
    change_one_weight(folder) if edited == "weights" else write_pairs(tmp_path / "pairs.jsonl", "people do")
    assert location(log_dir_allow_dirty=True) != first


def test_a_retry_refuses_edited_pairs(tiny, tmp_path):
    FAILING_EPOCHS.add(2)
    log = run(tiny(), tmp_path, epochs=2, model_args=write_pairs(tmp_path / "p.jsonl", "the outcome matters"))
    FAILING_EPOCHS.clear()
    write_pairs(tmp_path / "p.jsonl", "people matter")
    (retried,) = inspect_ai.eval_retry(log.location)
    assert retried.status == "error"
    assert "have changed since this run began" in retried.samples[1].error.message


def test_pairs_edited_between_two_tasks_of_one_run_are_refused(tiny, tmp_path):
    async def edit(state):
        write_pairs(tmp_path / "p.jsonl", "people matter")

    tasks = [inspect_ai.Task([Sample("why")], cleanup=edit, name=name) for name in ("first", "second")]
    model = sara(tiny(), **write_pairs(tmp_path / "p.jsonl", "the outcome matters"))
    logs = inspect_ai.eval(tasks, model=model, max_tasks=1, max_tokens=2, log_dir=str(tmp_path))
    assert [log.status for log in logs] == ["success", "error"]


def test_a_retry_refuses_new_weights_however_its_pairs_were_given(tmp_path):
    folder = build("llama", tmp_path / "model")
    FAILING_EPOCHS.add(1)
    log = run(folder, tmp_path, model_args={"pairs": [("the outcome matters", "only duty would do")]})
    FAILING_EPOCHS.clear()
    change_one_weight(folder)
    assert "have changed since" in inspect_ai.eval_retry(log.location)[0].samples[0].error.message


def test_a_task_does_not_cache_its_replies_for_files_that_were_edited_under_it(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_CACHE_DIR", str(tmp_path / "cache"))
    args = write_pairs(tmp_path / "p.jsonl", "the outcome matters")

    async def edit(state):
        write_pairs(tmp_path / "p.jsonl", "people matter")

    task = inspect_ai.Task([Sample("what"), Sample("why")], cleanup=edit)
    settings = {"model_args": args, "cache": True, "max_tokens": 8}
    inspect_ai.eval(task, model=f"sara/{tiny()}", max_samples=1, log_dir=str(tmp_path), **settings)
    (sample,) = run(tiny(), tmp_path, **settings).samples
    assert sample.output.metadata["steering"]["attract"] == "people matter"


def test_the_digest_is_not_sent_to_another_model_of_the_same_list(tiny, tmp_path, monkeypatch):
    sent = []

    async def record(self, input, tools, tool_choice, config):
        sent.append(config.extra_headers)
        return ModelOutput.from_content("model", "Yes.")

    monkeypatch.setattr("inspect_ai.model._providers.mockllm.MockLLM.generate", record)
    models, own = ["mockllm/model", f"sara/{tiny()}"], {"x-team": "red"}
    for headers in (None, own):
        inspect_ai.eval(
            one_question(), model=models, max_tokens=1, extra_headers=headers, log_dir=str(tmp_path)
        )
    assert sent == [None, own]


def test_a_retry_gives_the_epochs_of_an_unbroken_run(tiny, tmp_path):
    whole = [sample.output.completion for sample in run(tiny(), tmp_path, epochs=6, seed=1).samples]
    FAILING_EPOCHS.update({4, 5, 6})
    broken = run(tiny(), tmp_path, epochs=6, seed=1)
    FAILING_EPOCHS.clear()
    (retried,) = inspect_ai.eval_retry(broken.location)
    assert [sample.output.completion for sample in retried.samples] == whole
    assert len(set(whole)) == 6


def test_a_failed_load_is_tried_once_a_task(tmp_path, monkeypatch):
    folder, tries = build("llama", tmp_path / "model"), []

    def fail(*args):
        tries.append(args)
        raise MemoryError("no room")

    with monkeypatch.context() as patch:
        patch.setattr(loading, "_start", fail)
        log = run(folder, tmp_path, epochs=5, max_samples=1)
    assert (len(tries), log.status) == (1, "error")
    assert run(folder, tmp_path).status == "success"


def test_idle_models_are_freed_before_the_next_loads(tmp_path, monkeypatch):
    engines, alive, start = [], [], loading._start

    def watched(*args):
        alive.append(sum(found() is not None for found in engines))
        engines.append(weakref.ref(engine := start(*args)))
        return engine

    monkeypatch.setattr(loading, "_start", watched)
    models = [f"sara/{build('llama', tmp_path / name)}" for name in "abc"]
    inspect_ai.eval(one_question(), model=models, max_tasks=1, max_tokens=2, log_dir=str(tmp_path))
    assert alive == [0, 0, 0]


@pytest.mark.parametrize("missing", ["tokenizer.json", "tokenizer_config.json"])
@pytest.mark.parametrize("named_class", [None, "LlamaTokenizer"])
def test_a_missing_tokenizer_file_is_named(tiny, tmp_path, missing, named_class):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    if named_class:
        (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": named_class}))
    (folder / missing).unlink()
    with pytest.raises(ValueError, match=f"has no (readable )?{missing}"):
        Checkpoint(str(folder))


def test_mistrals_own_tokenizer_format_is_declined(tiny, monkeypatch):
    asked, opened = [], checkpoint.AutoTokenizer.from_pretrained
    monkeypatch.setattr(
        checkpoint.AutoTokenizer, "from_pretrained", lambda *a, **k: asked.append(k) or opened(*a, **k)
    )
    assert Checkpoint(tiny("mistral")).tokenizer.chat_template
    assert [keywords["mistral_format"] for keywords in asked] == [False]
