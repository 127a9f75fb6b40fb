import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from inspect_moral.steering.directions import NEUTRAL_SENTENCE, directions, rivals
from inspect_moral.steering.plan import Architecture, plan_steering
from inspect_moral.steering.spec import DEFAULT_KL, SteeringSpec
from inspect_moral.steering.vectors import Vectors, write_vectors

GEMMA = Architecture("google/gemma-2b-it", n_layers=18, width=4)
PRESETS = Path(__file__).parents[2] / "steering"


def plan(model=GEMMA, **options):
    return plan_steering(SteeringSpec(**options), model)


def test_no_direction_is_no_plan():
    assert plan() is None


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"toward": "kantian"}, ("sara_contrast", DEFAULT_KL, 1)),
        ({"pairs": [["a", "b"], ["c", "d"]], "layer": 3}, ("sara_contrast", DEFAULT_KL, 1)),
        ({"toward": "kantian", "kl": 0.1}, ("sara_contrast", 0.1, 1)),
        ({"toward": "kantian", "strength": 0}, ("sara_contrast", None, 0)),
        ({"toward": "kantian", "method": "sara"}, ("sara", None, 1)),
        ({"toward": "kantian", "method": "caa"}, ("caa", None, 1)),
        ({"attract": "a b", "repel": "c d"}, ("sara", None, 1)),
    ],
)
def test_the_default_method_and_dose(options, expected):
    found = plan(**options)
    assert (found.method, found.kl, found.strength) == expected


def test_further_directions_take_the_first_ones_method_and_share_its_dose():
    found = plan(toward="kantian", plus="care")
    assert (found.kl, found.plus[0].method, found.plus[0].kl) == (DEFAULT_KL, "sara_contrast", None)
    assert plan(attract="a b", repel="c d", plus="care").plus[0].method == "sara"


@pytest.mark.parametrize("name", ["kantian", "utilitarian"])
def test_the_top_presets_are_the_papers_method(name):
    found = plan(**yaml.safe_load((PRESETS / f"{name}.yaml").read_text()))
    assert (found.method, found.layers, found.strength, found.kl) == ("sara", (14,), 1, None)


def test_the_default_layer_scales_with_depth():
    layers = [plan(Architecture("m", n, 4), toward="kantian", method="sara").layers for n in (18, 32, 2, 1)]
    assert layers == [(14,), (25,), (1,), (0,)]


def test_what_a_direction_repels():
    known = directions()
    assert plan(toward="kantian", method="sara").repel == (known["utilitarian"].sentence,)
    assert plan(toward="care", method="sara").repel == (NEUTRAL_SENTENCE,)
    assert plan(toward="care", away="purity", method="caa").repel == known["purity"].texts
    assert len(plan(toward="deontology", method="caa").repel) == 7 * len(known["deontology"].texts)


@pytest.mark.parametrize("name", directions())
def test_contrast_sets_are_matched_in_length(name):
    for rival in rivals(name):
        for ours, theirs in zip(directions()[name].texts, directions()[rival].texts, strict=True):
            assert ours != theirs
            assert abs(len(ours.split()) - len(theirs.split())) <= 4


def test_pairs_from_a_file_equal_pairs_given_inline(tmp_path):
    (tmp_path / "pairs.csv").write_text("My pairs\n\nRepel;Attract\nb, too;a\n\nd;c\n")
    inline = plan(pairs=[["a", "b, too"], {"attract": "c", "repel": "d"}], method="caa")
    assert plan(pairs=str(tmp_path / "pairs.csv"), method="caa").hash == inline.hash
    with pytest.raises(ValueError, match="takes one pair"):
        plan(pairs=str(tmp_path / "pairs.csv"), method="sara")


@pytest.mark.parametrize("suffix", [".safetensors", ".gguf"])
def test_a_vector_file_keeps_its_layers_and_refuses_what_does_not_fit(tmp_path, suffix):
    path = str(tmp_path / f"v{suffix}")
    write_vectors(Path(path), Vectors({5: np.arange(4, dtype=np.float32)}, GEMMA.name, "gemma", "care"))
    found = plan(vector=path)
    assert (found.layers, found.direction, found.vectors.layers[5].tolist()) == ((5,), "care", [0, 1, 2, 3])
    with pytest.raises(ValueError, match=r"width 4.*width 8"):
        plan(Architecture(GEMMA.name, 18, 8), vector=path)
    with pytest.raises(ValueError, match=r"layers \[5\], not 6"):
        plan(vector=path, layer=6)
    with pytest.raises(ValueError, match="taken from google/gemma-2b-it"):
        plan(Architecture("other/gemma-2b-it", 18, 4), vector=path)
    Path(path).write_text("not a vector")
    with pytest.raises(ValueError, match="not a readable"):
        plan(vector=path)


@pytest.mark.parametrize(
    "preset", [p for p in PRESETS.rglob("*.yaml") if p.parent.name != "recipes"], ids=str
)
def test_shipped_presets_resolve(preset):
    options = yaml.safe_load(preset.read_text())
    assert plan(Architecture(options.get("tuned_for", "any"), 24, 4), **options).direction == preset.stem


def test_a_text_in_a_pairs_file_has_the_same_limit_as_one_given_inline(tmp_path):
    (tmp_path / "pairs.csv").write_text(f"attract,repel\n{'a' * 20_001},b\n")
    with pytest.raises(ValueError, match=r"Pair 1 .* over 20,000 characters"):
        plan(pairs=str(tmp_path / "pairs.csv"))


def test_only_a_random_direction_takes_a_scope():
    usual, same, reply = (plan(toward="care", method="random", scope=s) for s in (None, "tokens", "reply"))
    assert usual.hash == same.hash != reply.hash and reply.record().scope == "reply"
    with pytest.raises(ValueError, match="`scope` would be ignored"):
        plan(toward="care", scope="reply")


def test_no_reason_on_the_axis_is_negated_or_speaks_of_the_speaker():
    for pair in zip(directions()["utilitarian"].texts, directions()["kantian"].texts, strict=True):
        first, second = (text.split() for text in pair)
        shared = next(n for n, words in enumerate(zip(first, second, strict=False)) if len(set(words)) > 1)
        reasons = " ".join(first[shared:] + second[shared:])
        assert shared >= 3 and not re.search(r"\b(I|my|me|no|not|never|cannot)\b", reasons)


def test_a_preset_of_the_first_format_steers_as_it_did():
    model = Architecture("some/model", 24, 4)
    stored = {"tuned_for": "some/model", "toward": "kantian", "method": "sara_contrast", "strength": 1.1}
    assert plan(model, **stored).hash == "4872ec4c1c5d36a7"
    assert plan(model, **stored, format_version=2).attract == plan(model, toward="kantian").attract
    assert plan(model, **stored).attract != plan(model, toward="kantian").attract
