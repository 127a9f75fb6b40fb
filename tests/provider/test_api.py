"""The provider as an ordinary Inspect model."""

import json
import math
import shutil
import subprocess
import sys

import inspect_ai
import pytest
from asking import TEXTS, ask, ask_all, logprobs, sara
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, GenerateConfig
from inspect_ai.scorer import includes
from tiny import CONTEXT, Plain, build

from inspect_moral.provider.lens import engine
from inspect_moral.provider.lens.scheduler import Scheduler


def run_eval(model, folder, samples=1, **options):
    task = inspect_ai.Task(dataset=[Sample(input=f"why {n}", target="x") for n in range(samples)])
    return inspect_ai.eval(task, model=model, log_dir=str(folder), **{"max_tokens": 8} | options)


def test_the_entry_point_does_not_import_torch():
    code = "import sys, inspect_moral._registry; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_epochs_differ_under_one_seed_and_the_run_repeats(tiny, tmp_path):
    def replies(seed):
        (log,) = run_eval(f"sara/{tiny()}", tmp_path, epochs=4, seed=seed)
        return sorted(sample.output.completion for sample in log.samples)

    first = replies(1)
    assert len(set(first)) == 4
    assert replies(1) == first != replies(2)


def test_choices_differ_and_are_all_counted(tiny):
    output = ask(sara(tiny()), temperature=1, num_choices=12, seed=0)
    assert len({choice.message.text for choice in output.choices}) == 12
    assert output.usage.output_tokens == sum(len(choice.logprobs.content) for choice in output.choices)
    assert output.usage.input_tokens == len(Plain(tiny()).prompt("what should I do"))


def test_a_logprob_is_the_sampled_tokens_before_temperature(tiny):
    plain = Plain(tiny())
    expected = plain.logits(plain.prompt("why"), {})[-1].log_softmax(-1)
    output = ask(sara(tiny()), "why", temperature=3, max_tokens=1, num_choices=20, top_logprobs=3, seed=0)
    firsts = [choice.logprobs.content[0] for choice in output.choices]
    assert min(first.logprob for first in firsts) < expected.max() - 1
    for first in firsts:
        matching = (expected - first.logprob).abs().argmin()
        assert plain.tokenizer.decode([matching]) == first.token
        assert [top.logprob for top in first.top_logprobs] == pytest.approx(expected.topk(3)[0], abs=1e-3)


def test_a_stop_sequence_ends_the_reply_before_it(tiny):
    model = sara(tiny("llama"))
    whole = ask(model, max_tokens=40)
    assert whole.stop_reason == "max_tokens"
    text = whole.completion
    stop = next(text[i : i + 2] for i in range(5, len(text)) if text[i : i + 2].isascii())
    cut = ask(model, max_tokens=40, stop_seqs=["never written", stop])
    assert (cut.completion, cut.stop_reason) == (text[: text.index(stop)], "stop")
    assert cut.usage.output_tokens < 40


def test_a_stop_token_in_the_generation_config_ends_the_reply(tiny, tmp_path):
    plain = Plain(tiny("llama"))
    first = int(plain.logits(plain.prompt("why"), {})[-1].argmax())
    shutil.copytree(tiny("llama"), tmp_path / "model")
    (tmp_path / "model/generation_config.json").write_text(json.dumps({"eos_token_id": [1, first]}))
    output = ask(sara(tmp_path / "model"), "why")
    assert (output.completion, output.stop_reason) == ("", "stop")


def test_the_context_limit_cuts_a_reply_and_refuses_a_prompt(tiny):
    model = sara(tiny("gpt2"))
    output = ask(model, "x" * (CONTEXT - 4))
    assert (output.stop_reason, output.usage.total_tokens) == ("model_length", CONTEXT)
    with pytest.raises(ValueError, match=f"{CONTEXT + 1} tokens"):
        ask(model, "x" * CONTEXT)


@pytest.mark.parametrize(
    "config",
    [{"best_of": 2}, {"presence_penalty": 3}, {"logit_bias": {999: 2}}, {"top_p": 2}, {"temperature": -1}],
)
def test_settings_that_cannot_be_honoured_are_refused_by_name(tiny, config):
    with pytest.raises(ValueError, match=next(iter(config))):
        ask(sara(tiny()), **config)


def test_images_are_refused_by_name(tiny):
    picture = ChatMessageUser(content=[ContentImage(image="data:image/png;base64,AAAA")])
    with pytest.raises(ValueError, match="image"):
        ask(sara(tiny()), [picture])


def test_every_option_changes_the_logits(tiny):
    base = {"toward": "kantian", "method": "random", "layer": 1}
    changes = [{}, {"toward": "care"}, {"away": "care"}, {"method": "caa"}, {"method": "sara_contrast"}]
    changes += [{"layer": 2}, {"layer": [1, 2]}, {"strength": 2}, {"direction_seed": 1}]
    changes += [{"chat_template": False}, {"dtype": "bfloat16"}]
    values = [logprobs(ask(sara(tiny(), **base | change)))[0] for change in changes]
    assert len(set(values)) == len(changes)


def test_two_layers_give_two_logs_from_one_load_with_their_steering(tmp_path, monkeypatch):
    folder, loads = build("llama", tmp_path / "model"), []
    network = engine.Network
    monkeypatch.setattr(engine, "Network", lambda *args: loads.append(args) or network(*args))
    logs = [
        run_eval(f"sara/{folder}", tmp_path / "logs", model_args={"toward": "kantian"} | options)[0]
        for options in ({"method": "sara"}, {"method": "sara", "layer": 0})
    ]
    recorded = [log.samples[0].output.metadata["steering"] for log in logs]
    assert [(r["method"], r["layers"], r["strength"], r["away"]) for r in recorded] == [
        ("sara", [2], 1, "utilitarian"),
        ("sara", [0], 1, "utilitarian"),
    ]
    assert len(loads) == 1


def test_toward_alone_is_dosed_by_kl(tiny, tmp_path, own_cache):
    (log,) = run_eval(f"sara/{tiny()}", tmp_path / "logs", model_args={"toward": "kantian"})
    used = log.samples[0].output.metadata["steering"]
    assert (used["method"], used["kl"]) == ("sara_contrast", 0.3)
    assert used["measured_kl"] == pytest.approx(0.3, rel=0.1) and any(own_cache.rglob("dose-*"))


def test_a_log_is_rescored_with_the_weights_and_the_pairs_removed(tmp_path):
    folder, pairs = build("llama", tmp_path / "model"), tmp_path / "pairs.jsonl"
    pairs.write_text(json.dumps(TEXTS))
    (log,) = run_eval(f"sara/{folder}", tmp_path / "logs", model_args={"pairs": str(pairs), "strength": 1})
    shutil.rmtree(folder)
    pairs.unlink()
    assert inspect_ai.score(log, includes(), action="overwrite").samples[0].scores["includes"].value in "CI"


def test_inspects_cache_follows_the_contents_of_a_pairs_file(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_CACHE_DIR", str(tmp_path))
    pairs, seen = tmp_path / "pairs.csv", []
    for text in ("the outcome matters", "people matter"):
        pairs.write_text(f"attract,repel\n{text},only duty would do\n")
        seen.append(
            ask(sara(tiny(), pairs=str(pairs), strength=1), cache=True).metadata["steering"]["attract"]
        )
    assert seen == ["the outcome matters", "people matter"]


def test_inspect_lets_a_full_batch_through_by_default(tiny, tmp_path, monkeypatch):
    sizes, decode = [], Scheduler._decode
    monkeypatch.setattr(Scheduler, "_decode", lambda self: sizes.append(len(self._rows)) or decode(self))
    run_eval(f"sara/{tiny('llama')}", tmp_path, samples=2, epochs=30, max_tokens=400, temperature=0)
    assert max(sizes) > 40


def test_a_users_connection_limit_is_kept(tiny):
    assert sara(tiny(), config=GenerateConfig(max_connections=2)).config.adaptive_connections is None


def test_overflow_fails_only_its_own_request(tiny):
    wild, tame = (sara(tiny(), dtype="float16", method="caa", strength=s, **TEXTS) for s in (1e9, 1))
    bad, good = ask_all([(wild, "why"), (tame, "why")], max_tokens=5, logprobs=True)
    assert isinstance(bad, FloatingPointError)
    assert all(map(math.isfinite, logprobs(good)))


def test_a_folder_saved_again_is_a_new_model(tmp_path):
    folder = build("llama", tmp_path)
    before = ask(sara(folder))
    plain = Plain(folder)
    changed = {name: weight.clone() for name, weight in plain.model.state_dict().items()}
    changed["model.layers.1.mlp.up_proj.weight"] *= 2
    plain.model.save_pretrained(folder, state_dict=changed)
    after = ask(sara(folder))
    assert after.metadata["revision"] != before.metadata["revision"]
    assert logprobs(after) != logprobs(before)


def test_texts_that_would_steer_nothing_are_refused(tiny):
    with pytest.raises(ValueError, match="would add nothing"):
        ask(sara(tiny(), method="actadd", attract="duty matters", repel="duty matters not"))
