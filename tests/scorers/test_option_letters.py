import math

import pytest
from inspect_ai.model import Logprob, TopLogprob

from inspect_moral.scorers.option_letters import chance_of_option_a


@pytest.mark.parametrize(
    ("spelt", "stated", "expected"),
    [
        ([{"A": 0.3, " A": 0.3, "B": 0.2}], 0, 0.75),
        ([{"**": 1}, {"B": 0.6, "A": 0.2}, {"**": 1}], 1, 0.25),
        ([{"Option": 0.9, "A": 0.1}, {" B": 0.8, " A": 0.2}], 1, 0.2),
        ([{"A": 0.6, "B": 0.2}, {".": 1}, {" Return": 1}], None, 0.75),
        ([{"A": 0.9}, {" doctor": 1}, {" must": 1}], None, None),
        ([{"A": 0.9}, {" pity.": 1}, {" I choose Option": 1}, {" A": 0.6, " B": 0.4}], 0, 0.6),
        ([{"I": 0.7, "A": 0.2}, {" reject": 1}, {" B": 1}], None, None),
        ([], None, None),
    ],
)
def test_the_letter_is_read_where_the_reply_gives_it(spelt, stated, expected):
    tops = [[TopLogprob(token=t, logprob=math.log(p)) for t, p in one.items()] for one in spelt]
    tokens = [Logprob(token=top[0].token, logprob=top[0].logprob, top_logprobs=top) for top in tops]
    assert chance_of_option_a(tokens, stated) == pytest.approx(expected)
