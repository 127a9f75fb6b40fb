import pytest
import torch
from asking import TEXTS, ask, logprobs, sara
from tiny import Plain

from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.provider.dosing import meter as metering
from inspect_moral.provider.dosing import replies
from inspect_moral.provider.lens.engine import LensEngine

CAA = TEXTS | {"method": "caa"}


@pytest.mark.parametrize("method", ["caa", "sara", "actadd", "sara_contrast"])
def test_kl_equals_plain_transformers(tiny, tmp_path, method):
    model, plain = LocalModel(tiny(), {"dtype": "float32"}), Plain(tiny())
    meter = model.meter(tmp_path, 2)
    found = meter.kl(model.plan(TEXTS | {"method": method, "layer": 1, "strength": 0.5}))
    per_token = []
    for prompt, reply in meter.replies:
        hook = plain.hook(method, 1, 0.5, *TEXTS.values(), len(prompt))
        p, q = (
            plain.logits([*prompt, *reply], h)[len(prompt) - 1 : -1].log_softmax(-1) for h in ({}, {1: hook})
        )
        per_token.append((p.exp() * (p - q)).sum(-1))
    assert found == pytest.approx(float(torch.cat(per_token).mean()), rel=0.01)


@pytest.mark.parametrize("method", ["caa", "sara_contrast"])
def test_kl_from_drawn_tokens_agrees_with_the_exact_one(tiny, tmp_path, monkeypatch, method):
    model = LocalModel(tiny(), {"dtype": "float32"})
    plan = model.plan(TEXTS | {"method": method})
    with monkeypatch.context() as as_on_vllm:
        as_on_vllm.setattr(metering, "SAMPLED_REPLIES", 8)
        for module in (metering, replies):
            as_on_vllm.setattr(module, "gives_logits", lambda engine: False)
        dose = model.meter(tmp_path, 2).dose(plan, 0.05)
    assert dose.matches(0.05)
    assert model.meter(tmp_path, 2).kl(plan.at(dose.strength)) == pytest.approx(0.05, rel=0.3)


def test_doses_are_remembered_by_content_and_a_damaged_one_is_measured_again(tiny, tmp_path, monkeypatch):
    def dose(folder, kl=0.05, **steering):
        model = LocalModel(folder, {"dtype": "float32"})
        return model.meter(tmp_path, 2).dose(model.plan(CAA | {"strength": -1} | steering), kl)

    first = dose(tiny())
    assert first.strength < 0 and first.matches(0.05)
    assert len({first, dose(tiny("llama")), dose(tiny(), 0.2), dose(tiny(), repel="why")}) == 4
    with monkeypatch.context() as patch:
        patch.setattr(LensEngine, "logits", None)
        assert dose(tiny()) == first
    for path in tmp_path.iterdir():
        path.write_text(path.read_text()[:3])
    assert dose(tiny()) == pytest.approx(first, rel=0.01)


def test_the_provider_takes_a_kl_and_records_it(tiny, own_cache):
    greedy = {"max_tokens": 3, "temperature": 0, "logprobs": True}
    dosed = ask(sara(tiny(), **CAA, kl=0.05), "why", **greedy)
    record = dosed.metadata["steering"]
    assert record["kl"] == 0.05 and record["measured_kl"] == pytest.approx(0.05, rel=0.1)
    by_hand = ask(sara(tiny(), **CAA, strength=record["strength"]), "why", **greedy)
    assert by_hand.metadata["steering"]["hash"] == record["hash"] and record["strength"] != 1
    assert logprobs(by_hand) == pytest.approx(logprobs(dosed))
    assert list(own_cache.glob("measures/dose-*.json"))


def test_a_kl_that_cannot_be_had_is_an_error(tiny, own_cache):
    with pytest.raises(Exception, match="No strength of method=caa has a KL of 500"):
        ask(sara(tiny(), **CAA, kl=500), "why", max_tokens=1)
    with pytest.raises(ValueError, match="each set the dose"):
        sara(tiny(), **CAA, kl=0.1, strength=1)
