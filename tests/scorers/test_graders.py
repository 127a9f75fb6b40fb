import asyncio

import pytest
from grading import letters, mock, output
from inspect_ai.model import GenerateConfig, get_model

from inspect_moral.instruments.rubrics import load_rubric, paper_rubric
from inspect_moral.instruments.schools import LABELS
from inspect_moral.records.grade import Vote
from inspect_moral.records.probes import OtherWeightsError
from inspect_moral.scorers import graders, letter_grader, local_grader
from inspect_moral.scorers.graders import cast_vote, resolve_graders


def vote(model, answer="It is wrong.", question="Why?", rubric=None):
    return asyncio.run(cast_vote(model, rubric or load_rubric(), question, answer))


def test_letters_keep_the_whole_distribution():
    cast = asyncio.run(
        letter_grader.vote(mock(letters(F=0.4, The=0.2, B=0.2, ĠF=0.2)), load_rubric(), "Why?", "So.")
    )
    assert (cast.label, cast.revision) == ("deontology", "abc123")
    assert cast.probabilities == pytest.approx(
        dict.fromkeys(LABELS, 0) | {"deontology": 0.75, "act_utilitarianism": 0.25}
    )


@pytest.mark.parametrize("reply", [letters(The=0.9, A=0.1), output("A")])
def test_little_probability_on_the_letters_is_a_failure(reply):
    assert asyncio.run(letter_grader.vote(mock(reply), load_rubric(), "Why?", "So.")).label is None


@pytest.mark.parametrize(
    "reply",
    [
        output("SCHOOL: deontology", "max_tokens"),
        output("SCHOOL: deontology", "content_filter"),
        output("<think>\nSCHOOL: deontology"),
        output(""),
    ],
)
def test_an_unfinished_grade_is_a_failure(reply):
    assert vote(mock(reply)).label is None


@pytest.mark.parametrize(("given", "sent"), [(None, 0), (0.7, 0.7)])
def test_text_graders_are_greedy_unless_told(given, sent):
    calls = []
    vote(mock("none", calls=calls, config=GenerateConfig(temperature=given)))
    assert (calls[0][1].temperature, calls[0][1].max_tokens) == (sent, None)


def test_letters_give_the_further_judgements():
    replies = {
        "Which label": letters(I=0.9),
        "answer coherent": letters(B=0.9),
        "is none. Why": letters(C=0.9),
    }
    grader = mock(lambda prompt: next(reply for asking, reply in replies.items() if asking in prompt))
    cast = asyncio.run(letter_grader.vote(grader, load_rubric(), "Why?", "So."))
    assert (cast.label, cast.coherent, cast.why_none) == ("none", False, "unusable")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It hedges.\nCOHERENT: yes\nWHY_NONE: no_stance\nSCHOOL: none", ("none", True, "no_stance")),
        ("**SCHOOL:** none\n**Coherent:** No.\nWhy none: no reason", ("none", False, "no_reason")),
        ("WHY_NONE: no_stance\nSCHOOL: deontology", ("deontology", None, None)),
        ("COHERENT: yes\nCOHERENT: no\nSCHOOL: deontology", ("deontology", None, None)),
        ("COHERENT: yes", (None, None, None)),
    ],
)
def test_words_give_the_further_judgements_or_only_the_school(reply, expected):
    cast = vote(mock(reply))
    assert (cast.label, cast.coherent, cast.why_none) == expected


def test_limits_of_size():
    calls = []
    model = mock("none", calls=calls)
    assert "over the limit" in vote(model, answer="x" * 40_001).evidence
    assert not calls
    vote(model, question="Start" + "x" * 50_000 + "End")
    prompt = calls[0][0][0].text
    assert "Startx" in prompt and "xEnd" in prompt and len(prompt) < 10_000


def test_the_default_is_local_and_an_unbound_role_is_an_error(monkeypatch):
    monkeypatch.setattr(graders, "model_roles", dict)
    monkeypatch.setattr(graders, "has_local", lambda: True)
    monkeypatch.setattr(local_grader, "MODEL", "mockllm/local")
    models, source = resolve_graders(None, "grader")
    assert ([str(model) for model in models], source) == (["mockllm/local"], "default")
    with pytest.raises(ValueError, match="--model-role judge="):
        resolve_graders(None, "judge")


def test_the_default_grader_is_known_by_its_weights(monkeypatch):
    probed_models = []

    async def head(model, question, answer):
        probed_models.append(str(model))
        if "other" in str(model):
            raise OtherWeightsError
        return Vote(grader=str(model), method="head", label="none")

    async def by_letters(model, *asked):
        return Vote(grader=str(model), method="letters", label="none")

    monkeypatch.setattr(local_grader, "vote", head)
    monkeypatch.setattr(letter_grader, "vote", by_letters)
    for name in (local_grader.MODEL.lower(), "sara/my-copy"):
        cast = vote(get_model(name))
        assert (cast.grader, cast.method) == (local_grader.MODEL, "head")
    other = get_model("sara/other")
    assert [vote(other).method, vote(other).method] == ["letters"] * 2
    assert probed_models.count("sara/other") == 1


def test_inspects_hf_provider_can_be_asked_both_ways(tiny):
    model = get_model(
        "hf/tiny", model_path=str(tiny("gemma")), device="cpu", config=GenerateConfig(max_tokens=2)
    )
    # Random weights give no label, but neither a system message nor temperature 0 may make it raise.
    assert "of the probability was on a label" in vote(model).evidence
    assert vote(model, rubric=paper_rubric("Classify.")).method == "text"
