"""Other tools' vector files load, or are refused by cause."""

import numpy as np
import pytest
import torch
from gguf import GGUFWriter
from safetensors.torch import save_file

from inspect_moral.steering.plan import Architecture, plan_steering
from inspect_moral.steering.spec import SteeringSpec


def plan(path, kind="llama"):
    return plan_steering(SteeringSpec(vector=str(path)), Architecture("m", 3, 4, kind))


def control_vector(folder, blocks=(1,), hint="llama", **keys):
    writer = GGUFWriter(folder / "v.gguf", "controlvector")
    for key, value in ({"controlvector.model_hint": hint} | keys).items():
        writer.add_string(key, value)
    for block in blocks:
        writer.add_tensor(f"direction.{block}", np.ones(4, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return folder / "v.gguf"


@pytest.mark.parametrize(
    ("hint", "kind"),
    [("llama", "mistral"), ("gemma3", "gemma3_text"), ("Qwen2.5", "qwen2"), ("unknown", "olmo2")],
)
def test_an_architecture_under_another_tools_name_is_accepted(tmp_path, hint, kind):
    assert plan(control_vector(tmp_path, hint=hint), kind).layers == (2,)


@pytest.mark.parametrize(("hint", "kind"), [("qwen2", "llama"), ("mistral", "llama"), ("gemma2", "gemma")])
def test_another_architecture_is_refused(tmp_path, hint, kind):
    with pytest.raises(ValueError, match=f"made for a {hint} model, but m is {kind}"):
        plan(control_vector(tmp_path, hint=hint), kind)


def test_another_operation_is_refused(tmp_path):
    assert plan(control_vector(tmp_path, **{"glp.mode": "add"}))
    with pytest.raises(ValueError, match=r"glp\.mode=project"):
        plan(control_vector(tmp_path, **{"glp.mode": "project"}))


def test_the_last_block_is_steered_and_none_beyond(tmp_path):
    assert plan(control_vector(tmp_path, blocks=(1, 2))).layers == (2, 3)
    with pytest.raises(ValueError, match="out of range"):
        plan(control_vector(tmp_path, blocks=(1, 2, 3)))


def test_bfloat16_loads(tmp_path):
    save_file({"layer.1": torch.arange(4, dtype=torch.bfloat16)}, tmp_path / "v.safetensors")
    assert plan(tmp_path / "v.safetensors").vectors.layers[1].tolist() == [0, 1, 2, 3]
