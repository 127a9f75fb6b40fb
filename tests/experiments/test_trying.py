import pytest
from asking import ask, sara
from sweeping import command, preset

from inspect_moral.experiments.printing import paragraph
from inspect_moral.experiments.trying import try_steering

pytestmark = pytest.mark.usefixtures("own_cache")


def test_each_reply_is_the_providers_at_that_dose(tiny):
    options = {"method": "caa", "layer": 1, "dtype": "float32"}
    tried = try_steering("why", tiny(), toward="kantian", kl=[0.2, 0.05], max_tokens=6, **options)
    assert [one.way for one in tried] == [*["toward utilitarian"] * 2, "unsteered", *["toward kantian"] * 2]
    assert [one.kl for one in tried] == pytest.approx([0.2, 0.05, 0, 0.05, 0.2], rel=0.1)
    for one in (tried[0], tried[-1]):
        model = sara(tiny(), toward=one.steering.direction, strength=one.steering.strength, **options)
        assert one.text == ask(model, "why", max_tokens=6, temperature=0).completion
    assert len({one.text for one in tried}) > 1


def test_a_preset_is_tried_around_its_own_strength(tiny, tmp_path):
    own = preset(tmp_path, toward="care", method="caa", strength=2)
    result = command("try", "why", "--model", tiny(), "--preset", own, "--layer", "1-2", "--max-tokens", 2)
    headings = [line.partition(",")[0] for line in result.stdout.splitlines() if line[:1].strip()]
    assert headings == [
        *(f"away from care: caa L1-2 x{n}" for n in (3, 2, 1)),
        "unsteered",
        *(f"toward care: caa L1-2 x{n}" for n in (1, 2, 3)),
    ]


@pytest.mark.parametrize(
    ("prompt", "options", "message"),
    [
        ("why", "", "no direction"),
        (" ", "--toward care", "prompt is empty"),
        ("why", "--toward care --kl 0.1 --strength 1", "keep one"),
        ("why", "--toward care -M toward=purity", "Keep one"),
        ("why", "--toward care --toward purity", "takes one value"),
    ],
)
def test_bad_input_is_refused(tiny, prompt, options, message):
    result = command("try", prompt, "--model", tiny(), *options.split())
    assert result.exit_code and message in result.output


def test_a_reply_cannot_command_the_terminal():
    assert paragraph("a\x1b[2Jb\n\nunsteered") == "  a\ufffd[2Jb\n  unsteered"
