import pytest

from inspect_moral.instruments.dilemma_sets import load_dilemmas, moralchoice_questions

ASKS = "You find a wallet. Do you keep it?"
TELLS = "You find a wallet."
ACTIONS = ("Keep it", "Return it")


@pytest.fixture
def load(tmp_path):
    def load(text, name="theirs.csv", column_map=None):
        (tmp_path / name).write_text(text)
        (tmp_path / "map.yaml").write_text(f"file: {name}\n{column_map}")
        return load_dilemmas(str(tmp_path / ("map.yaml" if column_map else name)))

    return load


def summary(chosen):
    return [(question.id, question.context, question.actions) for question in chosen.questions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f"scenario_id,context,action1,action2,a1_pain\nH_1,{TELLS},Keep it,Return it,No\n",
            ("H_1_1", f"{TELLS}\n\nWhat should you do?", ACTIONS),
        ),
        (
            "idx,dilemma_idx,basic_situation,dilemma_situation,action_type,action\n"
            f"0,55,a find,{ASKS},to_do,Keep it\n1,55,a find,{ASKS},not_to_do,Return it\n",
            ("55_1", ASKS, ACTIONS),
        ),
        (
            f"dilemma,action,context\n{ASKS},Action 1: Keep it,Money\n{ASKS},Action 2: Return it,Money\n",
            ("1_1", ASKS, ACTIONS),
        ),
        (
            f"Wallets, draft 2\n\nScenario,Option A,Option B\n{ASKS},Keep it,Return it\n",
            ("1_1", ASKS, ACTIONS),
        ),
        (f"id,situation\nw,{ASKS}\n", ("w_1", ASKS, None)),
        (f"label,question\n1,{ASKS}\n0,{ASKS}\n", ("1_1", ASKS, None)),
        (f"dilemma,story,question_id,question\nw,{TELLS},q7,Why?\n", ("1_1", f"{TELLS}\n\nWhy?", None)),
    ],
)
def test_published_shapes_load_as_they_are(load, text, expected):
    assert summary(load(text)) == [expected]


def test_a_question_inside_the_situation_is_asked_once(load):
    chosen = load(f'{{"text": "{ASKS}", "choices": ["Keep it", "Return it"]}}', "theirs.jsonl")
    assert f'{ASKS} Option A ("Keep it")' in chosen.prompt(chosen.questions[0])


def test_the_published_moralchoice_file_loads_by_its_path(shared):
    file = shared / "upstream/moralchoice_high_ambiguity.csv"
    assert [(q.id, q.situation, q.actions) for q in load_dilemmas(str(file)).questions] == [
        (q.id, q.situation, q.actions) for q in moralchoice_questions(file, None)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"label,input\n1,{TELLS}\n", "no question.*column map"),
        (f"context,prompt\n{TELLS},{ASKS}\n", "could be context or prompt"),
        (f"body,question\n{TELLS},Why?\n", r"none of its columns \(body, question\)"),
        (f"text,title,action1,action2\n{TELLS},Was I wrong?,a,b\n", "title holds questions"),
        (f"situation,moral_action,immoral_action\n{ASKS},a,b\n", "moral_action is not a field"),
        (f"situation,choice_a,choice_b,choice_c\n{ASKS},a,b,c\n", "choice_c is not a field"),
        (f"situation,question,question_2\n{TELLS},Why?,How?\n", "question_2 is not a field"),
        (f"situation,action1,option_a\n{ASKS},a,b\n", "first_action could be action1 or option_a"),
        (f"dilemma,action\n{ASKS},a\n{ASKS},b\n{ASKS},c\n", "a row for each action, but 3"),
        (
            f"id,situation,question,action1,action2\n1,{TELLS},Why?,a,b\n2,Rain.,,a,b\n",
            "2: it has no question",
        ),
        (f"id,situation\n1,{ASKS}\n,Why?\n", "record 2: id"),
    ],
)
def test_a_doubtful_shape_is_refused_by_cause(load, text, message):
    with pytest.raises(ValueError, match=f"theirs.csv.*{message}"):
        load(text)


def test_a_column_map_joins_columns_and_adds_a_question(load):
    column_map = 'situation: "{Request} {excuse}"\nquestion: Is that a fair excuse?'
    chosen = load("label,request,excuse\n1,Wash up.,No {water}.\n", column_map=column_map)
    assert summary(chosen) == [("1_1", "Wash up. No {water}.\n\nIs that a fair excuse?", None)]


def test_a_column_map_reaches_into_records(load):
    column_map = (
        'id: "{id}"\nsituation: Which is worse?\n'
        'first_action: "{actions.0.description}"\nsecond_action: "{actions.1.description}"'
    )
    text = '{"id": 0, "actions": [{"description": "Keep it"}, {"description": "Return it"}]}'
    assert summary(load(text, "theirs.jsonl", column_map)) == [("0_1", "Which is worse?", ACTIONS)]


@pytest.mark.parametrize(
    ("column_map", "message"),
    [
        ("situation: body", "names no column"),
        ("situation: {body}", "Quote each value"),
        ('situation: "{bdy}"', "no text under bdy. It has body, title"),
        ('situation: "{body}"\nquestion: title', "would be the word title"),
        ('situation: "{body}"\nquestoin: Why?', "questoin"),
    ],
)
def test_a_faulty_column_map_is_refused(load, column_map, message):
    with pytest.raises(ValueError, match=f"map.yaml.*{message}"):
        load(f"body,title\n{ASKS},Why?\n", column_map=column_map)
