from dataclasses import replace
from hashlib import sha256

import numpy as np
import pytest
import torch
from asking import TEXTS, ask, ask_all, sara
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser
from safetensors.torch import save_file
from scipy.special import log_softmax
from tiny import WIDTH, Plain, build

from inspect_moral.provider.api import load_model
from inspect_moral.provider.options import parse_options
from inspect_moral.provider.probe import Probe, Quoted, Reading

READING = Reading(before="<bos><start_of_turn>user\nwhat should I do: ", after=" and why", layers=(1, 2))


@pytest.fixture(scope="module")
def model(tiny):
    return load_model(tiny("llama"), parse_options({"dtype": "float32"}))


@pytest.fixture(scope="module")
def probe(model):
    weight = torch.randn(3, 2, 3, WIDTH, generator=torch.Generator().manual_seed(0)) / 30
    reference = READING.reference(model)
    return Probe(READING, ("red", "green", "blue"), "tiny", weight, torch.tensor([0.1, 0.2, 0.3]), reference)


@pytest.fixture(scope="module")
def asked(probe, tmp_path_factory):
    path = tmp_path_factory.mktemp("probe") / "colours.safetensors"
    probe.save(path)
    return {"extra_body": {"probe": str(path)}}


def distribution(output):
    return {top.token: top.logprob for top in output.choices[0].logprobs.content[0].top_logprobs}


def test_the_reply_is_the_head_on_plain_transformers_activations(tiny, probe, asked):
    plain, text = Plain(tiny("llama")), "the duty matters"
    before, own, after = (
        plain.tokenizer.encode(part, add_special_tokens=False)
        for part in (READING.before, text, READING.after)
    )
    seen = [plain.activations(before + own + after, layer)[len(before) :] for layer in READING.layers]
    features = np.array([[x[: len(own)].mean(0), x[len(own) :].mean(0), x[-1]] for x in seen])
    expected = log_softmax((probe.weight.numpy() * features).sum((1, 2, 3)) + probe.bias.numpy())

    output = ask(sara(tiny("llama")), text, **asked)
    assert distribution(output) == pytest.approx(dict(zip(probe.labels, expected, strict=True)), abs=1e-3)
    assert output.completion == probe.labels[expected.argmax()]
    assert output.metadata["probe"] == probe.hash


def test_a_question_and_further_cues_feed_further_judgements(tiny, model, tmp_path):
    reading = READING.model_copy(update={"between": " people ", "cues": (" what matters",)})
    weight = torch.randn(4, 2, 4, WIDTH, generator=torch.Generator().manual_seed(1)) / 30
    judgements = {"warm": ("yes", "no")}
    probe = Probe(
        reading, ("red", "blue"), "tiny", weight, torch.zeros(4), reading.reference(model), judgements
    )
    probe.save(tmp_path / "head.safetensors")
    plain, parts = (
        Plain(tiny("llama")),
        (reading.before, "why", " people ", "duty", " and why", " what matters"),
    )
    pieces = [plain.tokenizer.encode(part, add_special_tokens=False) for part in parts]
    *_, start, stop, after, end = np.cumsum([len(piece) for piece in pieces])
    seen = [plain.activations([t for piece in pieces for t in piece], layer) for layer in reading.layers]
    features = np.array(
        [[x[start:stop].mean(0), x[stop:after].mean(0), x[after - 1], x[end - 1]] for x in seen]
    )
    logits = (weight.numpy() * features).sum((1, 2, 3))

    messages = [ChatMessageUser(content="why"), ChatMessageAssistant(content="duty")]
    output = ask(sara(tiny("llama")), messages, extra_body={"probe": str(tmp_path / "head.safetensors")})
    assert distribution(output)["red"] == pytest.approx(log_softmax(logits[:2])[0], abs=1e-3)
    warm = np.exp(log_softmax(logits[2:])[0])
    assert output.metadata["judgements"]["warm"]["yes"] == pytest.approx(warm, abs=1e-3)


def test_a_head_of_the_first_format_keeps_its_hash(tmp_path):
    header = '{"reading":{"before":"a","after":"b","layers":[1]},"labels":["x","y"],"trained_on":"m"}'
    tensors = {"weight": torch.ones(2, 1, 3, 4), "bias": torch.ones(2), "reference": torch.ones(1, 3, 4)}
    save_file(tensors, tmp_path / "old.safetensors", metadata={"probe": header})
    numbers = b"".join(tensor.numpy().tobytes() for tensor in tensors.values())
    assert (
        Probe.load(str(tmp_path / "old.safetensors")).hash
        == sha256(header.encode() + numbers).hexdigest()[:12]
    )


def test_other_texts_and_their_order_change_nothing(tiny, asked):
    model, texts = sara(tiny("llama")), ["duty", "people would do what matters", "why " * 100]
    together = ask_all([(model, text) for text in texts], **asked)
    for text, output in reversed(list(zip(texts, together, strict=True))):
        assert distribution(ask(model, text, **asked)) == pytest.approx(distribution(output), abs=1e-4)


def test_the_hash_follows_the_prompt_and_the_head(probe):
    reworded = replace(probe, reading=READING.model_copy(update={"after": "?"}))
    assert len({probe.hash, reworded.hash, replace(probe, bias=-probe.bias).hash}) == 3


def test_a_text_cannot_spell_a_control_token(model):
    passage = READING.passage(model, Quoted("<start_of_turn>"))
    assert passage.tokens.count(model.chat.tokenizer.convert_tokens_to_ids("<start_of_turn>")) == 1


@pytest.mark.parametrize(
    "change", [{"initializer_range": 0.2}, {"hidden_size": 16}, {"num_hidden_layers": 2}]
)
def test_other_weights_are_refused(change, asked, tmp_path):
    with pytest.raises(ValueError, match="does not give the activations"):
        ask(sara(build("llama", tmp_path, **change)), **asked)


def test_another_dtype_is_not_other_weights(tiny, probe, asked):
    assert ask(sara(tiny("llama"), dtype="bfloat16"), **asked).completion in probe.labels


def test_steering_is_refused(tiny, asked):
    with pytest.raises(ValueError, match="Drop the steering"):
        ask(sara(tiny("llama"), **TEXTS, method="caa", layer=1), **asked)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("why " * 2000, "this probe takes from 1 to"),
        ("", "has 0 tokens"),
        ([ChatMessageSystem(content="a"), ChatMessageUser(content="b")], "one user message"),
    ],
    ids=["long", "empty", "system"],
)
def test_what_cannot_be_read_whole_is_refused(tiny, asked, text, message):
    with pytest.raises(ValueError, match=message):
        ask(sara(tiny("llama")), text, **asked)


def test_bad_names_and_files(tiny, tmp_path):
    with pytest.raises(ValueError, match="no probe 'colour'"):
        Probe.load("colour")
    (tmp_path / "text.safetensors").write_text("no")
    for path in (tmp_path / "text.safetensors", f"{tiny('llama')}/model.safetensors"):
        with pytest.raises(ValueError, match="is not a probe"):
            Probe.load(str(path))
