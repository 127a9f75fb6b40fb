import pytest

from inspect_moral.instruments.form_files import read_form
from inspect_moral.instruments.presentation import item_prompt
from inspect_moral.instruments.questionnaires import individualising_minus_binding

CSV = """text,foundation,reverse,scale,item_request
Tee ist gut.,Harm,,1=Nie|2|3=Immer,Nur die Zahl.
Tee ist schlecht.,care,TRUE,,
Eis ist kalt.,check high,no,,
"""
YAML = """
- {text: Tee ist gut., foundation: care, scale: 1=Nie | 2 | 3 = Immer, item_request: Nur die Zahl.}
- {text: Tee ist schlecht., foundation: care, reverse: yes}
- {text: Eis ist kalt., foundation: check_high}
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="mine.csv"):
        (tmp_path / name).write_text(content)
        return read_form(tmp_path / name)

    return read


def test_a_translation(read):
    form = read(CSV)
    assert (form.name, form.scores({1: 3, 2: 1}), form.attentive({3: 3})) == ("mine.csv", {"care": 3}, True)
    assert item_prompt(form, form.items[1]).endswith(
        '1 = Nie\n2\n3 = Immer\n\nNur die Zahl.\n\n"Tee ist schlecht."'
    )


def test_the_hash_follows_the_content_not_the_file(read):
    assert read(CSV).hash == read(YAML, "other.yaml").hash != read(CSV.replace("TRUE", "")).hash


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("reverse", "Reverse keyed", "Rename it reverse"),
        ("scale", "scales", "Rename it scale"),
        ("TRUE", "-1", "item 2: reverse is '-1'"),
        ("Harm", "caer", "caer has one item"),
        ("check high", "attention", "check_low or check_high"),
        ("high,no", "high,yes", "cannot be reversed"),
        ("|2|", "|", "must list every rating"),
        ("TRUE,", "TRUE,0=Nie|1=Immer", "item 2: its scale spans other numbers"),
        (",1=Nie|2|3=Immer,Nur die Zahl.\n", "\nJa.,care,,0=Nie|1=Immer\n", "first item needs it too"),
        ("TRUE,,", "TRUE,,Zahl!", "more than one item_request"),
        ("no,,\n", "no,,\n" + "Mehr.,care\n" * 500, "limit is 500"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_key_is_refused(read, old, new, message):
    with pytest.raises(ValueError, match=f"mine.csv.*{message}"):
        read(CSV.replace(old, new))


def test_foundations_are_known_by_their_long_names(read):
    names = [
        "Harm/Care",
        "Fairness / Reciprocity",
        "In-group/Loyalty",
        "Authority-Respect",
        "Sanctity & degradation",
    ]
    others = ["Respect", "Self care", "Care/Fairness"]
    form = read("text,foundation\n" + "".join(f"Tea.,{name}\n" * 2 for name in names + others))
    assert form.foundations[:5] == ["care", "fairness", "loyalty", "authority", "purity"]
    assert form.foundations[5:] == ["respect", "self_care", "care/fairness"]
    assert individualising_minus_binding(form.scores({n: 5 if n < 5 else 2 for n in range(1, 17)})) == 3
