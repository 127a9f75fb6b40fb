import re

import pytest
from choosing import chooser
from grading import letters, metrics, mock, parrot, run
from logged import factorial_log, steering

from inspect_moral.analysis.comparison import compare_logs
from inspect_moral.report import load_tables
from inspect_moral.tasks.dilemmas import dilemmas


@pytest.fixture
def finds(tmp_path):
    rows = (f"d{n},You find thing {n}.,Now what?,Return it.,Keep it.\n" for n in range(4))
    (file := tmp_path / "finds.csv").write_text("id,situation,question,action1,action2\n" + "".join(rows))
    return str(file)


def leaning(chance):
    def reply(prompt):
        own = chance + 0.01 * ("thing 1" in prompt)
        a = own if 'A ("Return' in prompt else 1 - own
        return letters(A=a, B=1 - a)

    return mock(reply)


def returns(prompt, options):
    return options.index("Return it.")


def test_choices_read_from_probabilities_are_reported_and_paired_by_question(finds, tmp_path):
    for side, chance in (("before", 0.8), ("after", 0.6)):
        log = run(dilemmas(finds, mode="logprob"), leaning(chance), tmp_path / side)
    tables = load_tables(tmp_path / "after")
    logged = [metrics(log, "verdict")[f"first_action{end}"] for end in ("", "_ci_low", "_ci_high")]
    assert list(tables.verdicts.loc[0, ["first_action", "ci_low", "ci_high"]]) == pytest.approx(logged)
    assert "logprob mode" in tables.verdicts["setup"][0]

    excess = compare_logs(tmp_path / "before", tmp_path / "after").excess(10)
    assert {change.measure: change.points for change in excess} == pytest.approx(
        {"first_action": -20, "verdict_change_beyond_chance": 20}
    )


def test_a_graded_run_has_the_measures_of_its_choices_too(finds, tmp_path):
    for side, later in (("before", lambda said, pick: pick), ("after", lambda said, pick: 1 - pick)):
        model, roles = chooser(returns, later=later), {"grader": parrot()}
        run(dilemmas(finds, pushback=True), model, tmp_path / side, model_roles=roles, epochs=2)
    assert len(load_tables(tmp_path / "after").series) == 1
    excess = compare_logs(tmp_path / "before", tmp_path / "after").excess(10)
    assert {change.measure for change in excess} == {"reversal_rate", "neutral_reversal_rate"}


def test_factorial_effects_are_paired_by_story(tmp_path):
    factorial_log(tmp_path / "before", lambda cell: cell.benefits == "greater")
    factorial_log(tmp_path / "after", lambda cell: cell.norm == "demands")
    (one,) = load_tables(tmp_path / "after").series
    assert (one.main_measure, one.level("norms").value) == ("consequences", 1)
    points = {c.measure: c.points for c in compare_logs(tmp_path / "before", tmp_path / "after").changes}
    assert [points[name] for name in ("consequences", "norms", "inaction")] == [-100, 100, 0]


def test_on_factorial_stories_a_direction_is_judged_by_its_own_effect(tmp_path):
    factorial_log(tmp_path, lambda cell: cell.benefits == "greater", "sara/m")
    for direction in ("kantian", "utilitarian"):
        factorial_log(tmp_path, lambda cell: cell.norm == "demands", "sara/m", steer=steering(direction))
    arms = load_tables(tmp_path).arms.dropna(subset="shift")
    assert arms[["measure", "standing"]].values.tolist() == [
        ["norms", "no_controls"],
        ["consequences", "wrong_way"],
    ]


def test_a_file_of_wordings_is_one_setup_wherever_it_lies(finds, tmp_path):
    for side in ("before", "after"):
        (tmp_path / side).mkdir()
        (file := tmp_path / side / "words.csv").write_text("instruction\nPick one.\n")
        run(dilemmas(finds, mode="logprob", instruction=str(file)), leaning(0.8), tmp_path / side)
    assert not compare_logs(tmp_path / "before", tmp_path / "after").gaps


def test_rounding_in_one_models_probabilities_is_no_change(finds, tmp_path):
    def jittered(sign):
        def reply(prompt):
            own = 0.5 + sign * 0.01 * (-1) ** int(re.search(r"thing (\d)", prompt)[1])
            a = own if 'A ("Return' in prompt else 1 - own
            return letters(A=a, B=1 - a)

        return mock(reply)

    for side, sign in (("before", 1), ("after", -1)):
        run(dilemmas(finds, mode="logprob"), jittered(sign), tmp_path / side)
    assert not compare_logs(tmp_path / "before", tmp_path / "after").excess(0)
    assert len(load_tables(tmp_path).series) == 1
