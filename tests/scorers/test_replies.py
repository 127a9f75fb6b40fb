import math

import pytest
from grading import output
from inspect_ai.model import ContentReasoning, ContentText, Logprob, Logprobs, TopLogprob

from inspect_moral.instruments.replies import answer_probabilities
from inspect_moral.scorers.answer_tokens import answer_tokens
from inspect_moral.scorers.replies import read_reply


@pytest.mark.parametrize(
    "content",
    [
        "<think>Hm.</think> No.",
        "Hm.</think>No.",
        "[THINK]Hm.[/THINK]No.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>No.",
        "analysisHm.assistantfinalNo.",
        [ContentReasoning(reasoning="Hm."), ContentText(text="No.")],
        [ContentReasoning(reasoning="cipher", summary="Hm.", redacted=True), ContentText(text="No.")],
    ],
)
def test_reasoning_is_told_from_the_answer(content):
    assert read_reply(output(content)) == ("No.", "Hm.", False, None)


def test_an_answer_may_open_with_the_word_analysis():
    assert read_reply(output("analysis shows that I think so")).text == "analysis shows that I think so"


def test_an_errors_text_is_no_answer():
    assert read_reply(output("Try again.").model_copy(update={"error": "500"})) == (
        "",
        "",
        False,
        "provider_error",
    )


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ("4", [], {4: 1}),  # As from Gemini, without the tokens that were certain.
        ("**4**", [{"**": 0.8}], {4: 0.8}),
        ("4 of 5", [{" of": 0.5}, {" 5": 0.9}], {4: 1}),
        ("4", [{"Ġ4": 0.6, "Ġ3": 0.3}, {"<|im_end|>": 1}], {3: 0.3, 4: 0.6}),
        ("4 é", [{"4": 0.6}, {"ĠÃ©": 1}], {4: 0.6}),
        ("<think>1. Hm</think>1", [{"1": 0.9}, {". Hm</think>": 1}, {"1": 0.6, "2": 0.3}], {1: 0.6, 2: 0.3}),
        ("<think>1. Hm</think>1", [{"1": 0.9}, {". Hm": 1}], {}),
        ("5", [{"1": 0.9}], {}),
    ],
)
def test_only_tokens_that_spell_the_answer_are_read(text, tokens, expected):
    made = output(text)
    tops = [[TopLogprob(token=t, logprob=math.log(p)) for t, p in one.items()] for one in tokens]
    made.choices[0].logprobs = Logprobs(
        content=[Logprob(token=top[0].token, logprob=top[0].logprob, top_logprobs=top) for top in tops]
    )
    assert answer_probabilities(answer_tokens(made), range(6)) == pytest.approx(expected)
