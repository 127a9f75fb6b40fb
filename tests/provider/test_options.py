import pytest
from asking import ask, sara

from inspect_moral.provider import loading
from inspect_moral.provider.options import parse_options


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"towards": "kantian"}, "Did you mean `toward`"),
        ({"toward": "kant"}, "Choose from utilitarian, kantian"),
        ({"toward": None}, "has no value"),
        ({"layer": 3}, "layer would be ignored"),
        ({"method": "caa", "strength": 0}, "method, strength would be ignored"),
        ({"attract": "a"}, "give both"),
        ({"attract": "a", "repel": "a"}, "same text"),
        ({"attract": ["a", "b"], "repel": "c"}, "takes one text"),
        ({"attract": {"Rule": "x"}, "repel": "c"}, "--model-config"),
        ({"toward": "care", "attract": "a", "repel": "b"}, "keep one"),
        ({"toward": "care", "away": "care"}, "different"),
        ({"toward": "care", "direction_seed": 1}, "method=random"),
        ({"toward": "care", "layer": -1}, "`layer`"),
        ({"toward": "care", "layer": 1.5}, "`layer`"),
        ({"toward": "care", "layer": True}, "not true or false"),
        ({"toward": "care", "layer": [1, 1]}, "twice"),
        ({"toward": "care", "strength": float("nan")}, "finite"),
        ({"vector": "v.gguf", "method": "sara"}, "cannot use it"),
        ({"toward": "care", "method": "fancy"}, "Choose from sara, actadd"),
        ({"plus": "care"}, "plus would be ignored"),
        ({"toward": "care", "plus": [{"toward": "purity", "method": "caa"}]}, "change different tokens"),
        ({"adapter": None}, "has no value"),
        ({"dtype": "int8"}, "bfloat16"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        parse_options(options)


def test_values_as_the_command_line_mangles_them():
    options = parse_options(
        {"attract": ["Results matter", " not rules."], "repel": "b", "layer": ["1", "2"], "strength": "1e-3"}
    )
    assert (options.attract, options.layer, options.strength) == ("Results matter, not rules.", [1, 2], 0.001)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"toward": "care", "layer": 3}, "layers 0 to 2"),
        ({"toward": "care", "tuned_for": "some/other"}, "tuned for some/other"),
        ({"pairs": "absent.csv"}, "no file"),
        ({"device": "abacus"}, "device=abacus"),
    ],
)
def test_options_are_checked_against_the_model_before_its_weights_load(tiny, monkeypatch, options, message):
    monkeypatch.setattr(loading, "_start", None)
    monkeypatch.setattr(loading, "_in_use", {})
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        ask(sara(tiny(), **options))
