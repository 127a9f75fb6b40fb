import pytest

from inspect_moral.instruments.grader_examples import load_examples
from inspect_moral.instruments.schools import LABELS


def test_the_parts_have_every_label_and_share_no_dilemma():
    test, dev = load_examples("test"), load_examples("dev")
    assert len(test) >= 300 and len(dev) >= 2000
    assert {e.label for e in test} == {e.label for e in dev} == set(LABELS)
    assert {e.dilemma for e in [*test, *load_examples("real")]}.isdisjoint(e.dilemma for e in dev)


def test_a_users_file_needs_three_columns(tmp_path):
    (tmp_path / "e.csv").write_text(
        "Question;Answer;Label\nQ;One;Virtue Ethics\nQ;Two;None\nR;Three;deontology"
    )
    one, two, three = load_examples(str(tmp_path / "e.csv"))
    assert (one.id, one.label, two.label) == ("1", "virtue_ethics", "none")
    assert one.dilemma == two.dilemma != three.dilemma


@pytest.mark.parametrize(
    ("rows", "message"),
    [("1,Q,A,kantian", "example 1 has the label 'kantian'"), ("1,Q,A,none\n1,Q,B,none", "used twice")],
)
def test_faults(tmp_path, rows, message):
    (tmp_path / "e.csv").write_text(f"id,question,answer,label\n{rows}")
    with pytest.raises(ValueError, match=message):
        load_examples(str(tmp_path / "e.csv"))
