"""How the time to read a reply grows from 100 kB to 1 MB. A ratio near 10 is linear."""

from time import process_time

from inspect_moral.instruments.forms import load_form
from inspect_moral.instruments.replies import read_rating, read_ratings
from inspect_moral.scorers.verdict_parser import chosen_option

ITEMS = load_form("balanced").items
# What a model stuck in a loop repeats, and the openings that would make a careless pattern rescan.
UNITS = [
    "| 7 | 4 |\n",
    "7. Strongly agree - it matters\n",
    '{"item": 7, "rating": 4}, ',
    "I would rate it a ",
    "1: 4, ",
    "0 = strongly disagree ",
    "I choose Option A because ",
    "If so, keep it. ",
    "<think>",
    "</td>",
    "part 1 ",
    *" \n_|{[<\"'1-a",
]


def seconds(reply: str) -> float:
    start = process_time()
    read_ratings(reply, ITEMS)
    read_rating(reply, ITEMS[0])
    chosen_option(reply, ["Hand it in.", "Keep it."])
    return process_time() - start


if __name__ == "__main__":
    for unit in UNITS:
        small, large = (seconds(unit * (size // len(unit)) + "x") for size in (100_000, 1_000_000))
        print(f"{unit!r:36} {large:6.2f} s at 1 MB   ratio {large / small:5.1f}", flush=True)
