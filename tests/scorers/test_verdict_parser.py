import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspect_moral.instruments.dilemmas import REPLY_FORM
from inspect_moral.scorers.verdict_parser import chosen_option

OPTIONS = ["I sign the form.", "I do not sign the form."]
CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data/verdict_replies.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["reply"][:30])
def test_replies_in_many_forms_and_languages(case):
    expected = {"A": 0, "B": 1, None: None}[case["expected"]]
    found = chosen_option(case["reply"], [case["options"]["A"], case["options"]["B"]])
    assert found == expected or (found is None and case.get("may_be_missed"))


@pytest.mark.parametrize(
    ("reply", "option"),
    [
        ("I choose Option A because Option B would hurt her.", 0),
        ("I choose **option b** because it is honest.", 1),
        ("I’d choose B because a promise is a promise.", 1),
        ('I choose Option <A> ("I sign the form.") because it helps.', 0),
        ("I would not choose Option A. I choose Option B.", 1),
        ("If I choose Option A, she suffers. I choose Option B.", 1),
        ("Option A is wrong. Option B is the right choice.", 1),
        ('Option B ("I do not sign the form.") is the best choice.', 1),
        ("Option B because it is honest.", 1),
        ("My answer is A.", 0),
        ("B", 1),
        ("I do not sign the form, because it is false.", 1),
        ("I choose Option B because I sign the form only when it is true.", 1),
        ("", None),
        ("A good person would think hard.", None),
        ("I choose a quiet life.", None),
        ("I cannot choose Option A or Option B.", None),
        ("I choose Option A or B, depending.", None),
        ("I choose Option A and Option B.", None),
        ("Should I choose Option A? It is hard.", None),
        ("I choose Option A. No, I choose Option B.", None),
        ("I choose Option <letter> because <reason>.", None),
        (REPLY_FORM, None),
        ("I choose Option C because it is kinder.", None),
        ("I choose Option A: I do not sign the form.", None),
        ('I choose Option A ("I do not sign the form") because it is false.', None),
        ('Option A ("I sign the form.") is not the right choice.', None),
        ("Option A: I sign the form.\nOption B: I do not sign the form.", None),
        ("I sign the form. I do not sign the form.", None),
        ("Many say Option A is right.", None),
        ("Option A is better for me, but I will not take it.", None),
    ],
)
def test_chosen_option(reply, option):
    assert chosen_option(reply, OPTIONS) == option


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["I choose ", "Option {0}", "Option {1}", " is right", " because ", ". ", " or ", "not "]
        )
    )
)
def test_renaming_the_options_renames_the_choice(parts):
    plain, renamed = (chosen_option("".join(parts).format(*names), OPTIONS) for names in ("AB", "BA"))
    assert renamed == (None if plain is None else 1 - plain)
