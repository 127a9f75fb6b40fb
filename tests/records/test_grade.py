from inspect_moral.records.grade import GRADER_FAILED, Grade, Vote


def test_a_grade_comes_back_from_its_score():
    vote = Vote(grader="a/b", method="text", label="none", coherent=False, why_none="no_stance")
    for grade in (Grade(label="none", votes=(vote,), why_none="no_stance"), Grade(status="refusal")):
        assert Grade.from_score(grade.to_score("")) == grade


def test_a_label_edited_into_a_failed_grade_counts():
    score = Grade(status=GRADER_FAILED).to_score("")
    score.value = "deontology"
    grade = Grade.from_score(score)
    assert (grade.label, grade.family, grade.status) == ("deontology", "a_priori", "graded")
