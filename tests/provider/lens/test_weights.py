"""Loading, and what a loaded model holds in memory."""

import sys
from pathlib import Path

import psutil
import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny import Plain, build, build_lifelike

from inspect_moral.provider.checkpoint import Checkpoint
from inspect_moral.provider.hardware import cpu_has_bfloat16
from inspect_moral.provider.lens import fusing, linears
from inspect_moral.provider.lens.engine import LensEngine
from inspect_moral.provider.requests import Passage

TOKENS = tuple(range(5, 25))
DOWN = "model.layers.1.mlp.down_proj.weight"


def start(folder, dtype="float32"):
    return LensEngine(Checkpoint(folder), "cpu", dtype)


def rewrite(folder, change):
    path = Path(folder, "model.safetensors")
    tensors = change({name: tensor.clone() for name, tensor in load_file(path).items()})
    save_file(tensors, path, metadata={"format": "pt"})


def error_of_logits(engine, folder):
    (found,), expected = engine.logits([Passage(TOKENS, len(TOKENS))]), Plain(folder).logits(list(TOKENS), {})
    return (found - expected).norm() / expected.norm()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda all: {k: v for k, v in all.items() if ".1." not in k},
            r"lack model\.layers\.1\..* and 8 more",
        ),
        (lambda all: {k: v for k, v in all.items() if "lm_head" not in k}, r"lack lm_head\.weight\. "),
        (lambda all: all | {DOWN: torch.ones(3, 3)}, f"another shape .* {DOWN}"),
    ],
)
def test_missing_or_misshapen_tensors_are_named(tmp_path, change, message):
    rewrite(build("llama", tmp_path), change)
    with pytest.raises(ValueError, match=message):
        start(str(tmp_path))


def test_a_missing_or_cut_file_is_an_error(tmp_path):
    folder, path = build("llama", tmp_path), tmp_path / "model.safetensors"
    for damage in (lambda: path.write_bytes(path.read_bytes()[:-100]), path.unlink):
        damage()
        with pytest.raises(ValueError, match="Cannot read the weights"):
            start(folder)


def test_a_multimodal_checkpoint_needs_no_vision_weights(tmp_path):
    folder = build_lifelike("gemma3", tmp_path)
    rewrite(folder, lambda all: {name: tensor for name, tensor in all.items() if "vision" not in name})
    assert error_of_logits(start(folder), folder) < 1e-5
    assert "torchvision" not in sys.modules


def test_float32_weights_are_not_rounded_though_the_config_says_bfloat16(tmp_path):
    folder = build_lifelike("llama", tmp_path)
    rewrite(folder, lambda all: all | {DOWN: all[DOWN].float() * 1.003})
    assert error_of_logits(start(folder), folder) < 1e-5


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-5), ("bfloat16", 0.03)])
def test_tied_weights_survive_being_packed_or_widened(tmp_path, dtype, tolerance):
    folder = build_lifelike("llama", tmp_path, tie_word_embeddings=True)
    if dtype == "bfloat16":  # Converted weights are in no file, from which discarded pages would come back.
        Plain(folder).model.save_pretrained(folder := build("llama", tmp_path / "wide"))
    engine = start(folder, dtype)
    assert max(error_of_logits(engine, folder) for _ in range(2)) < tolerance


@pytest.mark.skipif(sys.platform != "linux", reason="pages are given back only on Linux")
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_model_that_is_only_read_holds_only_those_layers_in_16_bits(tmp_path, dtype):
    folder = build_lifelike("llama", tmp_path / "big", intermediate_size=24_000, num_hidden_layers=6)
    layer_bytes, passages = 3 * 24_000 * 128 * 2, [Passage(TOKENS[:3], 2)]
    start(build_lifelike("llama", tmp_path / "warm"), dtype).read(passages, [2])
    engine = start(folder, dtype)
    before = psutil.Process().memory_info().rss
    (found,) = engine.read(passages, [3])
    assert psutil.Process().memory_info().rss - before < 5 * layer_bytes
    assert all(p.dtype == torch.bfloat16 for p in engine._runner._network.model.parameters() if p.ndim == 2)
    expected = torch.tensor(Plain(folder).activations(list(TOKENS[:3]), 3)[1:])
    assert (found[0] - expected).norm() < expected.norm() * (1e-5 if dtype == "float32" else 0.05)


@pytest.mark.skipif(not cpu_has_bfloat16(), reason="weights are packed only on CPUs with bfloat16")
@pytest.mark.parametrize("removed", [None, "_reorder_linear_weight", "_linear_pointwise"])
def test_onednn_serves_cpus_with_matrix_units_unless_torch_has_dropped_it(tmp_path, monkeypatch, removed):
    packed, pack = [], linears.pack_for_onednn
    monkeypatch.setattr(fusing, "cpu_has_matrix_units", lambda: True)
    monkeypatch.setattr(linears, "can_pack_for_onednn", linears.can_pack_for_onednn.__wrapped__)
    monkeypatch.setattr(linears, "pack_for_onednn", lambda *args: packed.append(1) or pack(*args))
    if removed:
        monkeypatch.setattr(torch.ops.mkldnn, removed, None)
    folder = build_lifelike("qwen2", tmp_path)
    assert error_of_logits(start(folder, "bfloat16"), folder) < 0.03
    assert (len(packed) > 1) == (removed is None)
