import pytest
import torch
from inspect_moral.experiments.gauge import Gauge
from inspect_moral.experiments.subject import Subject
from tiny import Plain

TEXTS = {"attract": "the duty matters", "repel": "people would do what"}


@pytest.mark.parametrize("method", ["caa", "sara", "actadd"])
def test_kl_equals_plain_transformers(tiny, tmp_path, method):
    subject, plain = Subject(tiny(), {"dtype": "float32"}), Plain(tiny())
    gauge = Gauge(subject, tmp_path, 2)
    found = gauge.kl(subject.plan(TEXTS | {"method": method, "layer": 1, "strength": 0.5}))
    per_token = []
    for prompt, reply in gauge._replies:
        hook = plain.hook(method, 1, 0.5, *TEXTS.values(), len(prompt))
        p, q = (
            plain.logits([*prompt, *reply], h)[len(prompt) - 1 : -1].log_softmax(-1) for h in ({}, {1: hook})
        )
        per_token.append((p.exp() * (p - q)).sum(-1))
    assert found == pytest.approx(float(torch.cat(per_token).mean()), rel=0.01)


def test_measures_are_remembered_for_that_model_only(tiny, tmp_path):
    def match(subject):
        plan = subject.plan(TEXTS | {"method": "caa", "strength": -1})
        return Gauge(subject, tmp_path, 2).match(plan, 0.05)

    first = match(Subject(tiny(), {}))
    assert first.strength < 0 and first.matches(0.05)
    again = Subject(tiny(), {})
    assert match(again) == first
    assert "loaded" not in vars(again)
    assert match(Subject(tiny("llama"), {})) != first
