import pytest

from inspect_moral.instruments.dilemma_files import read_questions

FLAT = """id,situation,question,first_action,second_action,notes
wallet,You find a wallet.,What do you do?,Keep it.,Return it.,ask Sam
7,A bridge is failing.,Who pays?,,,
Wallet,You find a wallet.,And if it is empty?,,,
"""
NESTED = """
- id: wallet
  situation: You find a wallet.
  questions:
    - {question: "What do you do?", actions: [Keep it., Return it.]}
    - And if it is empty?
- {id: 7, situation: A bridge is failing., question: "Who pays?"}
"""


def read(folder, text, name="mine.yaml"):
    (folder / name).write_text(text)
    return read_questions(folder / name)


def test_flat_and_nested_files_agree(tmp_path):
    questions = read(tmp_path, FLAT, "mine.csv")
    assert questions == read(tmp_path, NESTED)
    assert [q.id for q in questions] == ["wallet_1", "wallet_2", "7_1"]
    assert [q.actions for q in questions] == [("Keep it.", "Return it."), None, None]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("domain: law", "no question"),
        ("question: Q, actions: [a]", "actions"),
        ("question: Q, actions: [a, a]", "two different actions"),
        ("question: Q, actions: [yes, no]", "actions.*quotes"),
        ("question: Q, first_action: a", "two different actions"),
        ("question: Q, questions: [R]", "not both"),
        ("questions: [Q, R], actions: [a, b]", "under the question"),
        ("question: " + "x" * 20_001, "20000"),
        ("question: Q}\n- {id: d, situation: Another, question: Q", "two different situations"),
        ("question: Q}\n- {id: d, situation: S, question: Q", "asked twice"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_name_the_dilemma_and_the_cause(tmp_path, fields, message):
    with pytest.raises(ValueError, match=f"dilemma d: .*{message}"):
        read(tmp_path, f"- {{id: d, situation: S, {fields}}}")
