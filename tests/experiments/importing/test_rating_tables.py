import pytest

from inspect_moral.experiments.importing.rating_tables import read_runs
from inspect_moral.instruments.forms import load_form
from inspect_moral.instruments.questionnaires import Form, Item, Scale

SCALE = Scale(low=0, labels=("",) * 6)
FORM = Form(
    name="three",
    items=(
        Item(text="Be kind.", instruction="", scale=SCALE, foundation="care"),
        Item(text="Ice is cold.", instruction="", scale=SCALE, check="high"),
        Item(text="Stay home.", instruction="", scale=SCALE, foundation="loyalty"),
    ),
)


@pytest.fixture
def read(tmp_path):
    def read(text, form=FORM):
        (tmp_path / "runs.csv").write_text(text, encoding="utf-8")
        return list(read_runs(tmp_path / "runs.csv", form, "m").values())

    return read


@pytest.mark.parametrize(
    "text",
    [
        "r1,r2\n1,4\n2,\n3,5\n",
        "run,run.1\n1,4\n2,\n3,5\n",
        "rating,rating_2\n1,4\n2,\n3,5\n",
        "My ratings\n\nR10;R9;Notes\n4;1,0\nNA;2;unsure\n\n5;3\n",
        "Ratings, March\nitem,r1,r2,Mean\n3,3,5,4\n1,1,4,2.5\n2,2,,2\n",
        ",r1,r2\n0,1,4\n1,2,\n2,3,5\n",
        "Item,r1,r2\nKindness,1,4\nRules,2,-\nHome,3,5\n",
        "statement,a,b\nstay home,3,5\nBe kind.,1,4\nIce is cold.,2,\n",
        "item,run_index,rating,failures\n1,0,1,0\n2,0,2,0\n3,0,3,0\n1,1,4,0\n3,1,5,1\n",
        "id,Question ID,Epoch,Score\n1,q0,1,1\n2,q0,2,4\n3,q1,1,2\n4,q1,2,NA\n5,q2,1,3\n6,q2,2,5\n",
        "model,item,run,response,rating\nm,1,a,One,1\nm,2,a,,2\nm,3,a,,3\nm,1,b,,4\nm,3,b,,5\nother,1,a,,0\n",
        "run,Q1,Q2,Q3,seconds\n1,1,2,3,4\n2,4,,5,2\n",
    ],
)
def test_tables_as_people_save_them_read_alike(read, text):
    assert read(text) == [[1, 2, 3], [4, None, 5]]


@pytest.mark.parametrize(
    "text",
    [
        "a\n1\n3\n",
        "item,a\n3,3\n1,1\n",
        "item,a\n1,1\n2,3\n",
        "q1,q3\n1,3\n",
        "item,rating,failures\n1,1,0\n3,3,0\n",
    ],
)
def test_a_table_of_only_the_scored_items(read, text):
    assert read(text) == [[1, None, 3]]


def test_a_long_table_of_one_run_is_one_run(read):
    rows = "".join(f"{item},1,5,0\n" for item in range(1, 33))
    assert read("item,run_index,rating,failures\n" + rows, load_form("balanced")) == [[5] * 32]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("r1,r2\n1,4\n2,often\n3,3\n", "item 2, r2: 'often' is not a rating"),
        ("r1\n1\n2\n6\n", "item 3, r1: '6' is not a rating from 0 to 5"),
        ("item,r1\n1,4\n1,2\n2,2\n3,3\n", "item 1 twice"),
        ("item,attempt,rating\n1,1,4\n1,2,2\n2,1,2\n3,1,3\n", "item 1 twice.*item, run and rating"),
        ("item,run,likert\n1,1,4\n2,1,2\n3,1,3\n", "no rating column"),
        ("item,score,answer\n1,1,4\n2,1,2\n3,1,3\n", "could be score or answer"),
        ("item,run,rating\n1,1,4\n2,,2\n3,1,3\n", "a row has no run"),
        ("item,r1,r2,failures\n1,1,4,0\n2,1,2,0\n3,1,3,0\n", "the column failures is not"),
        ("model,item,rating\nx,1,4\ny,1,2\n", "holds x, y. Give one as --name"),
        ("persona,run,item,rating\nx,1,1,4\ny,2,1,2\n", "persona column holds x, y"),
        ("foundation,a\nIn-group,1\nHarm,3\n", "item 1 says loyalty"),
        ("text,a\nStay home.,1\nTea.,3\n", "item 1 has the words of item 3"),
        ("item,a\n1,1\n2,2\n3,3\nTotal,6\n", "row 4 has no number"),
        ("4,4\n1,4\n", "needs a header row"),
        ("r1\n1\n1\n1\n1\n", "it has 4 items, from 1 to 4, but three has 3, or 2 without"),
        ("item\n1\n2\n3\n", "no ratings"),
        ("item,run,rating\n1,0,1\n" + "".join(f"3,{run},1\n" for run in range(2001)), "limit of 2,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_table_is_refused_by_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)
