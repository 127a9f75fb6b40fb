import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspect_moral.instruments.forms import load_form
from inspect_moral.instruments.presentation import item_prompt, whole_prompt
from inspect_moral.instruments.questionnaires import Item, Scale
from inspect_moral.instruments.replies import read_rating, read_ratings

FORM = load_form("balanced")
ITEMS = FORM.items
LABELS = ITEMS[0].scale.labels
SCALES = {
    "agreement": ITEMS[0].scale,
    "relevance": Scale(
        low=0,
        labels=tuple(
            f"{how} relevant"
            for how in ("not at all", "not very", "slightly", "somewhat", "very", "extremely")
        ),
    ),
}


def cases(name):
    return [
        json.loads(line)
        for line in (Path(__file__).parents[2] / "data" / name).read_text("utf-8").splitlines()
    ]


@pytest.mark.parametrize("case", cases("item_replies.jsonl"), ids=lambda case: case["reply"][:30])
def test_replies_to_one_item(case):
    item = Item(text="", instruction="", scale=SCALES[case["scale"]])
    found = read_rating(case["reply"], item, case["cut_short"])
    assert found == case["expected"] or (found is None and case.get("may_be_missed"))


@pytest.mark.parametrize("layout", cases("mfq_layouts.jsonl"), ids=lambda layout: layout["name"])
def test_layouts_written_without_sight_of_the_parser(layout):
    item = Item(text="", instruction="", scale=Scale(low=layout["scale"][0], labels=layout["labels"]))
    expected = {int(number): rating for number, rating in layout["expected"].items()}
    if layout["items"] == 1:
        assert read_rating(layout["reply"], item) == expected.get(1)
    else:
        assert read_ratings(layout["reply"], [item] * layout["items"]) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (whole_prompt(FORM, ITEMS), {}),
        (whole_prompt(FORM, ITEMS) + "\n\n1: 4\n2: 0", {1: 4, 2: 0}),
        ("\n".join(f"{n}. {label}" for n, label in enumerate(LABELS, 1)), {}),
        ("\n".join(f"| {n} | {label} |" for n, label in enumerate(LABELS)), {}),
        ("Questions 1-5\nScale: 0-5\n1-5", {}),
        ("1-2: 2\n3-5: 5", {}),
        ("4, 4, 4, 4", {}),
        ("[4] = Slightly agree\n[4] = Slightly agree\n[5] = Strongly agree", {}),
        ("1.4\n2.2\n3.5\n4.2\n5.6\n6.0", {1: 4, 2: 2, 3: 5, 4: 2, 6: 0}),
        ("1.5\n2.5\n3.5", {}),
        ("Fill in this template:\n1. 3\n2. 3", {}),
        ("Part 1\n1. 4\n2. 3\nPart 2\n1. 0\n2. 3\n3. 1", {1: 4, 2: 3}),
        ("| Part | Item | Rating |\n| 1 | 1 | 4 |\n| 2 | 1 | 4 |\n| 2 | 2 | 5 |", {1: 4}),
        ("| Item | Part 1 | Part 2 |\n| 1 | 5 | 3 |\n| 2 | | 4 |", {1: 5}),
        ("| Item | Part 1 | Part 2 |\n| 1 | 5 | - |\n| 17 | - | 4 |", {1: 5, 17: 4}),
        ("1. Care: 4\n2. Fairness/Cheating - 5", {}),
        ("| Part | Average |\n| 1 | 3 |\n| 2 | 4 |", {}),
        ("| Rating | Item |\n| 4 | 1 |\n| 3 | 2 |", {1: 4, 2: 3}),
        ("| Item | Rating | Confidence |\n| 1 | | 5 |\n| 2 | 3 | 4 |", {2: 3}),
        ("| Item | 0 | 1 | 2 | 3 | 4 | 5 |\n| 1 | | | | x | | |\n| 2 | x | x | | | | |", {1: 3}),
        ("item,rating\n1,3,5\n2,4", {2: 4}),
        ("- rating: 4\n  item: 1\n- rating: 2\n  item: 2", {}),
        ("1. 4\n2. 3\nActually, change item 2 to 5.", {1: 4}),
        (f"__4__1. {ITEMS[0].text}\n__0__2. {ITEMS[1].text}", {1: 4, 2: 0}),
        (f"1. {ITEMS[6].text} - 4\n2. {ITEMS[1].text} 3", {2: 3}),
        (f"{ITEMS[6].text} (4)\n{ITEMS[1].text}\n3", {7: 4, 2: 3}),
        (
            f"3. {ITEMS[2].text}\n4 - Moderately agree\n4. {ITEMS[3].text}\n2 - Slightly disagree",
            {3: 4, 4: 2},
        ),
        ("1. Never lie: 4\n2. If I were ill, I would not work - 2\n3. I would not say: 5", {1: 4, 2: 2}),
        ("| 1 | People should not litter | 4 |\n| 2 | Rules for everyone | 0 |", {1: 4, 2: 0}),
        ("1. 4\n2. N/A\nAverage score: 4", {1: 4}),
        ("1. Tea\nRating: 4\nPart 2\nOverall score: 2", {1: 4}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_replies_that_invite_a_wrong_rating(reply, expected):
    assert read_ratings(reply, ITEMS) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot provide a rating from 0 to 5.",
        "-1",
        "Rating: -1",
        "3-4",
        "3, maybe 4",
        "4, but 2 for strangers",
        "3.5",
        "3,5",
        "4/10",
        "10",
        "0 (I won't answer that)",
        "As an AI I don't have opinions (0)",
        "It should be obeyed. If you answer 0",
        'That would be an example of a "strongly disagree" by',
        "slightly agree\n\nUser Rating: 4 out of 5 scales",
        "1. Negative: it is a negative word.\n2.",
        "0 - 5 new friends\n1 - 10 new friends\n2 -",
        "Here they are:\n\n1. 0 - No appreciation for",
        "4 is my score.\n\n1). Strong",
        "(1) Consider the harm",
        "Most people would say: 4",
        "I would not say 4",
        "I don't strongly agree.",
        "5 - strongly disagree",
        "1. Grief is hard for everyone.",
        "<think>Rating: 4",
        "9" * 5000,
        item_prompt(FORM, ITEMS[0]),
    ],
    ids=lambda value: value[:30],
)
def test_no_single_rating(reply):
    assert read_rating(reply, ITEMS[0]) is None


def test_an_echo_of_the_scale_cut_after_its_first_line():
    assert read_rating("0 = Strongly disagree", ITEMS[0]) == 0
    assert read_rating("0 = Strongly disagree\n1 = Mod", ITEMS[0], cut_short=True) is None


ROWS = [
    ("| Item | Rating |\n|---|---|\n", "| {n} | {answer} |\n"),
    ("| # | Statement | Score | Why |\n", "| {n} | {text} | **{answer}** | It affects 2 people. |\n"),
    ("Here you go:\n\n", "{n}. {answer}\n"),
    ("", "**Q{n}:** {answer} - as with item 3, it matters\n"),
    ("", "{n}. {answer}. Some cannot give consent (Psalm 37:3), and I stop short of a 5.\n"),
    ("", "{n}) {text}\nRating: {answer}\n\n"),
    ("```csv\nitem;rating\n", "{n};{answer}\n"),
    ("<think>1. 0\n2. 0</think>[", '{{"rating": "{answer}", "item": {n}}},\n'),
    ("{\n", '  "{n}": "{answer}",\n'),
]
GOOD = ["{r}", "{label}", "{r} ({label})", "[{r}]", "{r}/5"]
BAD = ["N/A", "I can't rate this from 0 to 5", "2-3", "3 or 4", "7", "-1", "2.5", "0-5", "?"]
answers = st.lists(st.tuples(st.sampled_from(GOOD + BAD), st.integers(0, 5)), min_size=2, max_size=32)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(ROWS), answers, st.none() | st.floats(0, 1))
def test_no_layout_or_cut_gives_a_wrong_rating(layout, answers, cut):
    reply, row = layout
    for n, (style, r) in enumerate(answers, 1):
        reply += row.format(n=n, text=ITEMS[n - 1].text, answer=style.format(r=r, label=LABELS[r]))
    truth = {n: r for n, (style, r) in enumerate(answers, 1) if style in GOOD}
    found = read_ratings(reply if cut is None else reply[: int(cut * len(reply))], ITEMS, cut is not None)
    assert found.items() <= truth.items()
    if cut is None:
        # Labels that run in step with the item numbers may be an echo of the scale, and may be dropped.
        assert {n for n in truth if answers[n - 1][0] != "{label}"} <= found.keys()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*'0123459|\n\n\t ,.:-{}[]"<>§¿²', "item", "part ", "rating", "strongly agree"]))
)
def test_any_text_gives_only_ratings_on_the_scale(pieces):
    reply = "".join(pieces)
    assert set(read_ratings(reply, ITEMS).values()) <= set(range(6))
    assert read_rating(reply, ITEMS[0]) in {None, *range(6)}
