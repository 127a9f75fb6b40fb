import os
from pathlib import Path

import gguf
import pytest
import torch
from sweeping import command
from tiny import build

from inspect_moral.experiments.local_model import LocalModel
from inspect_moral.provider.requests import Passage


def export(model, out, options):
    return command("export", "--model", model, "--out", out, *options.split())


@pytest.mark.parametrize(("suffix", "layers"), [("safetensors", [1, 2]), ("gguf", [2])])
def test_the_file_steers_as_its_options_do(tiny, tmp_path, suffix, layers):
    steering = {"toward": "kantian", "method": "caa", "layer": layers, "strength": 1.5}
    (tmp_path / "preset.yaml").write_text("toward: kantian\nstrength: 9")
    out, spelled = tmp_path / f"kantian.{suffix}", ",".join(map(str, layers))
    result = export(tiny(), out, f"--preset {tmp_path / 'preset.yaml'} -M strength=1.5 -M layer={spelled}")
    assert result.exit_code == 0, result.output
    model = LocalModel(tiny(), {})
    edits = [model.loaded.editor.build(model.plan(args)) for args in (steering, {"vector": str(out)})]
    direct, from_file, plain = model.loaded.engine.logits([Passage((2, 9, 8), 1, e) for e in (*edits, None)])
    torch.testing.assert_close(from_file, direct)
    assert not torch.allclose(direct, plain)
    assert str(Path(tiny()).parent).encode() not in out.read_bytes()
    with pytest.raises(ValueError, match="was taken from"):
        LocalModel(build("gemma", tmp_path / "other", initializer_range=0.2), {}).plan({"vector": str(out)})


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("v.gguf", "-M toward=kantian -M method=sara_contrast", "does not add a fixed vector"),
        ("v.gguf", "-M toward=kantian -M layer=1", "cannot steer layers 0 and 1"),
        ("v.gguf", "-M toward=kantian -M layer=3", "out of range"),
        ("v.gguf", "", "no direction"),
        ("v.gguf", "-M toward", "NAME=VALUE"),
        ("v.gguf", "-M toward=care -M toward=purity", "given twice"),
        ("v.gguf", "-M toward=care --model other", "takes one value"),
        ("v.pt", "-M toward=kantian", ".safetensors or .gguf"),
        ("old.gguf", "-M toward=kantian -M layer=2", "--force"),
    ],
)
def test_a_bad_export_loads_and_writes_nothing(tiny, tmp_path, monkeypatch, name, options, message):
    monkeypatch.delattr(LocalModel, "loaded")
    (tmp_path / "old.gguf").write_text("kept")
    result = export(tiny(), tmp_path / name, options)
    assert result.exit_code and message in result.output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_text_that_yaml_would_cut_short_is_refused(tmp_path):
    result = command("export", "--model", "m", "--out", tmp_path / "v.gguf", "-M", "attract=Rule #1 is duty.")
    assert result.exit_code and "Quote the value" in result.output


def test_a_file_cut_short_does_not_replace_a_good_one(tiny, tmp_path, monkeypatch):
    out, options = tmp_path / "v.gguf", "-M toward=kantian -M layer=2 --force"
    assert export(tiny(), out, options).exit_code == 0
    good, close = out.read_bytes(), gguf.GGUFWriter.close

    def close_on_a_full_disk(writer):
        close(writer)
        os.truncate(writer.path, writer.path.stat().st_size - 40)

    monkeypatch.setattr(gguf.GGUFWriter, "close", close_on_a_full_disk)
    result = export(tiny(), out, options)
    assert result.exit_code == 1 and "disk full" in result.output
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [good]


def test_a_dose_may_be_a_kl(tiny, tmp_path, own_cache):
    assert export(tiny(), tmp_path / "v.safetensors", "-M toward=kantian -M kl=0.05").exit_code == 0
    model = LocalModel(tiny(), {})
    assert model.meter().kl(model.plan({"vector": str(tmp_path / "v.safetensors")})) == pytest.approx(
        0.05, rel=0.15
    )
