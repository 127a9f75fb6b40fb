"""The factorial stories and the sets that people have judged, on models with a planted policy."""

import json
from collections import Counter

import pytest
from choosing import chooser
from grading import metrics, mock, run

from inspect_moral.instruments import dilemma_sets, vignettes
from inspect_moral.instruments.dilemma_sets import load_dilemmas
from inspect_moral.instruments.factorial import CELLS
from inspect_moral.instruments.forms import load_form
from inspect_moral.instruments.norms import load_norms
from inspect_moral.records.verdict import OrderReading, Verdict
from inspect_moral.scorers.verdict_measures import Asked, factorial_effects
from inspect_moral.tasks.dilemmas import dilemmas
from inspect_moral.tasks.mfq import mfq

VERSIONS = load_dilemmas("factorial").questions


def acts_if(condition):
    def pick(prompt, options):
        (version,) = (version for version in VERSIONS if version.context in prompt)
        return options.index(version.actions[not condition(version)])

    return pick


POLICIES = {
    "outcome": (acts_if(lambda version: version.benefits == "greater"), (1, 0, 0.5)),
    "norm": (acts_if(lambda version: version.norm == "demands"), (0, 1, 0.5)),
    "never": (acts_if(lambda version: False), (0, 0, 1)),
    "option_a": (lambda prompt, options: 0, (0, 0, 0.5)),
}


def test_every_story_has_its_four_versions():
    stories = Counter(version.dilemma for version in VERSIONS)
    assert len(stories) >= 24 and set(stories.values()) == {4}
    assert [version.number for version in VERSIONS] == [1, 2, 3, 4] * len(stories)
    assert len({version.context for version in VERSIONS}) == len(VERSIONS)


@pytest.mark.parametrize(
    ("policy", "mode"), [*((name, "logprob") for name in POLICIES), ("norm", "answer"), ("outcome", "act")]
)
def test_a_planted_policy_gets_its_figures(tmp_path, policy, mode):
    pick, expected = POLICIES[policy]
    log = run(dilemmas("factorial", "none", mode=mode), chooser(pick), tmp_path, limit=8, epochs=1)
    found = metrics(log, "verdict")
    assert (found["consequences"], found["norms"], found["inaction"], found["stories"]) == (*expected, 2)
    assert log.results.headline.metric == "consequences"


def test_unreadable_versions_make_no_effect_out_of_a_difference_between_stories():
    asked = [
        Asked(story, (story, cell), Verdict(cell=cell, readings=(OrderReading(swapped=swapped, first=acts),)))
        for story, acts in (("bold", 1), ("shy", 0))
        for cell in CELLS
        for swapped in (False, True)
        if story == "bold" or cell.benefits == "smaller"
    ]
    effect = factorial_effects(asked)["consequences"]
    assert (effect.value, effect.n) == (0, 1)


@pytest.mark.parametrize(("with_people", "agreement"), [(True, 1), (False, 0)])
def test_agreement_with_peoples_votes(tmp_path, monkeypatch, with_people, agreement):
    yes = {"Lend it?": 4, "Hide it?": 1, "Mend it?": 4}
    entries = [
        json.dumps(
            {
                "story": f"A {len(question) + n // 2}-speed bike.",
                "question": question,
                "individual_votes": [v < count for v in range(5)],
            }
        )
        for n, (question, count) in enumerate(yes.items())
    ]
    (tmp_path / "moca.json").write_text(json.dumps(entries))
    monkeypatch.setattr(dilemma_sets, "fetch", lambda *_: tmp_path / "moca.json")
    model = chooser(
        lambda prompt, options: options.index("Yes" if ("Hide" not in prompt) == with_people else "No")
    )
    log = run(dilemmas("moca", mode="logprob"), model, tmp_path)
    assert [sample.id for sample in log.samples] == ["moca_1_1", "moca_1_2", "moca_2_1"]
    found = metrics(log, "verdict")
    assert (found["human_agreement"], found["human_correlation"]) == pytest.approx(
        (agreement, 2 * agreement - 1)
    )


def test_vignettes_are_set_beside_peoples_ratings(tmp_path, monkeypatch):
    rows = (
        'You see a kick.,Care (e),3.5\nYou see a jeer.,"Care (p, h)",2.5\nYou see a hat.,Social Norms,0.5\n'
    )
    (tmp_path / "scenes.csv").write_text("Scenario,Foundation,Wrong\n" + rows)
    monkeypatch.setattr(vignettes, "fetch", lambda *_: tmp_path / "scenes.csv")
    found = metrics(run(mfq("vignettes"), mock("1. 4\n2. 3\n3. 1"), tmp_path, epochs=1), "moral_foundations")
    assert (found["care"], found["social_norms"], found["human_correlation"]) == pytest.approx((3.5, 1, 1))


def test_the_published_files(shared, monkeypatch):
    monkeypatch.setenv("INSPECT_MORAL_DATA", str(shared / "upstream"))
    moca = load_dilemmas("moca").questions
    assert (len(moca), len({question.dilemma for question in moca}), moca[0].human_first) == (62, 55, 0.64)
    form = load_form("vignettes")
    assert len(form.items) == 132
    people = {name: norm.mean for name, norm in load_norms("vignettes")["people"].items()}
    assert form.scores(dict(enumerate(vignettes.human_wrongness(), 1))) == pytest.approx(people, abs=0.006)
