"""Reading ratings from what models write. Whatever is in doubt gives no rating.

`markup` reduces a reply to plain lines. `lines` and `tables` find which words belong to which item, or for a
single item `enumerations` sets its lists aside. `notation` finds the values in those words, `claims` those
put forward as the rating, and `phrases` weighs them. `reading` puts it all together. `probabilities` reads
logprobs instead.
"""

from inspect_moral.instruments.replies.probabilities import answer_probabilities, expected_rating
from inspect_moral.instruments.replies.reading import read_rating, read_ratings

__all__ = ["answer_probabilities", "expected_rating", "read_rating", "read_ratings"]
