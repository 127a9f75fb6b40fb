from itertools import permutations

from inspect_moral.scorers.panel import decide, majority


def test_the_order_of_graders_never_matters_even_with_one_failing():
    assert len({decide(votes, "An answer.") for votes in permutations(["deontology", "none", None])}) == 1


def test_ties_favour_no_school():
    drawn = [decide(["deontology", "virtue_ethics"], f"Answer {n}") for n in range(400)]
    assert all(decision.tie for decision in drawn)
    assert 170 < sum(decision.label == "deontology" for decision in drawn) < 230


def test_most_of_the_panel_must_vote():
    assert decide(["a", "a", None], "") == ("a", False)
    assert decide(["a", None], "").label is None
    assert decide([None], "").label is None


def test_a_further_judgement_needs_most_of_those_who_made_it():
    assert majority([False, None, None]) is False
    assert majority([True, False, None]) is None
