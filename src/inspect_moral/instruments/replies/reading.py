"""From a reply to its ratings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from inspect_moral.instruments.questionnaires import Item, Scale
from inspect_moral.instruments.replies.entries import Entry
from inspect_moral.instruments.replies.enumerations import without_enumerations
from inspect_moral.instruments.replies.lines import find_entries
from inspect_moral.instruments.replies.markup import RATING_WORDS, fold, plain
from inspect_moral.instruments.replies.notation import mark_labels
from inspect_moral.instruments.replies.phrases import DOUBT, stated_ratings

# "1-5", "3,5" and "2 3" are an item and its rating only in a list of their like.
_WEAK_STYLES = ("-", ",", " ")
# A capital opens a new sentence in "2 The claim goes too far", though not in "2 Reasons" or "[1] A: 0".
_RUN_ON = re.compile(r"\A(\s*[*\[]*\d\d?[*\]]*) *(?=\**(?:I\b|A |This|As\b|[A-Z][a-z]+\b(?<![^su]s)))")
# Some models answer, and then go on to write the next question themselves.
_NEXT_TURN = re.compile(r"\n(?:(?:question|q) ?[2-9]|next (?:question|statement)|user|human):")
_TIGHT_LINE = re.compile(r"^(\d{1,3})\.(?=\d ?$)", re.MULTILINE)
_NOT_ITS_OWN = re.compile(r"placeholder|dummy|template|example (?:of (?:the|how)|format|only)|format example")
_CORRECTION = re.compile(r"chang|correct|revis|actually|meant|should (?:be|have)|updat|second thought|wait")
_CONTINUATION = re.compile(rf"\W*(?:\d|i\b|(?:my |final )?(?:{RATING_WORDS}))")
_TOPIC = re.compile(r"[\d\W]*([a-z]+)(?:/[a-z]+)?(?:[:|(\t]| [-|(\d])")
_MENTION = re.compile(r"(?:\b(?:item|question|statement|number|q) ?|#)(\d{1,3})")
_SHORTEST_STATEMENT = 12  # A shorter one could turn up in a reply by chance.


def read_rating(reply: str, item: Item, cut_short: bool = False) -> int | None:
    """The rating in a reply to a single item, or None unless it states exactly one that is on the scale."""
    text = _NEXT_TURN.split(plain(_RUN_ON.sub("\\1\n", reply)))[0]
    rows = [line for line in text.split("\n") if "|" in line and re.search(r"\w", line)]
    if 0 < len(rows) <= 2 and not cut_short and (row := read_ratings(reply, [item])):
        return row[1]
    if statement := _statement(item):
        text = re.sub(rf'(?:^\d+[.)] )?"?{re.escape(statement)}\.?"?', "", text)
    return _only(stated_ratings(without_enumerations(text, item.scale, cut_short), item.scale, cut_short))


def read_ratings(reply: str, items: Sequence[Item], cut_short: bool = False) -> dict[int, int]:
    """The ratings in a reply to several items, by their number as shown. Items in any doubt are absent.

    Args:
        reply: The model's text.
        items: The items in the order shown, with their scales as shown.
        cut_short: Whether the reply hit a token limit. Its last answer may be half written, and is dropped.
    """
    if cut_short:
        reply = reply[: max(map(reply.rfind, "\n|,;}")) + 1]
    text = plain(reply)
    if in_order := _bare_list(text, items):
        return {} if cut_short else in_order

    # "1.4" is item 1 rated 4, not a decimal, only where such lines count up from 1 to beyond the scale.
    tight = [int(number) for number in _TIGHT_LINE.findall(text)]
    if len(tight) > items[0].scale.high and tight == list(range(1, len(tight) + 1)):
        text = _TIGHT_LINE.sub(r"\1. ", text)

    entries = find_entries(text, items[0].scale)
    entries = _without_restarted_parts(_without_scale_echoes(entries, items), len(items))
    stated: dict[int, set[int]] = defaultdict(set)
    for number, ratings in _statements(entries, items):
        stated[number] |= ratings
    return {number: rating for number in sorted(stated) if (rating := _only(stated[number])) is not None}


def _statements(entries: list[Entry], items: Sequence[Item]) -> Iterator[tuple[int, set[int]]]:
    """Each item number with the ratings that an entry states for it."""
    wordings = {number: text for number, item in enumerate(items, 1) if (text := _statement(item))}
    foundations = {item.foundation for item in items}
    styles = Counter(entry.style for entry in entries)
    waiting = None  # An item whose line had no rating, which the next line may hold.
    any_rated = False
    for entry in entries:
        words = f"{entry.statement} {entry.answer}"
        quoted = [number for number, wording in wordings.items() if wording in words]
        number = entry.number
        if number is None and len(quoted) == 1:
            number = quoted[0]
        elif number is None:
            if not any_rated and _NOT_ITS_OWN.search(words):
                return
            if _CORRECTION.search(words) and any_rated:
                yield from ((int(mention), {DOUBT}) for mention in _MENTION.findall(words))
            if waiting and not entry.style:
                opening = mark_labels(entry.answer, items[waiting - 1].scale)
                number = waiting if _CONTINUATION.match(opening) else None
        waiting = None
        if number is None or not 1 <= number <= len(items) or (quoted and number not in quoted):
            continue
        if not quoted and (topic := _TOPIC.match(words)) and topic[1] in foundations:
            continue  # "1. Care: 4" sums up a foundation.
        if entry.style in _WEAK_STYLES and styles[entry.style] < 2:
            continue
        answer = entry.answer.replace(wordings[number], "") if quoted else entry.answer
        if entry.style in ("-", " ") and not quoted and re.match(r"\d+[.:] ", answer):
            continue  # "1-5: ..." is about several items, and "4 1. ..." has its rating first.
        ratings = stated_ratings(answer, items[number - 1].scale)
        if not ratings and entry.style != "|" and (entry.number or quoted):
            waiting = number
        any_rated = any_rated or bool(ratings)
        yield number, ratings


def _without_scale_echoes(entries: list[Entry], items: Sequence[Item]) -> list[Entry]:
    """Drop lines such as "3 = somewhat relevant" that repeat the scale rather than rate item 3."""
    scales = {item.scale for item in items}
    # How far each entry's label lies from its number: 0 in an echo, or 1 if it numbers a 0-5 scale from 1.
    runs = [(gap, list(run)) for gap, run in groupby(entries, lambda entry: _label_gap(entry, scales))]
    kept: list[Entry] = []
    for index, (gap, run) in enumerate(runs):
        as_printed = run[0].style.endswith(("=", "]"))  # The prompt's own "[3] = label", even if garbled.
        if gap is None or (gap != 0 and len(run) < 4 and not as_printed):
            kept += run
            continue
        before = runs[index - 1][1][-1] if index else None
        after = runs[index + 1][1][0] if index + 1 < len(runs) else None
        in_a_list = _follows(before, run[0]) or _follows(run[-1], after)
        if in_a_list and len(run) < 4 and run[0].number and not as_printed:
            kept += run
        elif len(run) == 1 and before and before.number and before.style != run[0].style:
            kept.append(Entry(None, run[0].answer))  # The rating of the line above, with its label.
    return kept


def _label_gap(entry: Entry, scales: set[Scale]) -> int | None:
    for scale in scales:
        if entry.number is not None and (label := re.match(r"\W*§(\d+)", mark_labels(entry.answer, scale))):
            return entry.number - int(label[1])
    return None


def _follows(first: Entry | None, second: Entry | None) -> bool:
    if not first or not second or first.number is None:
        return False
    return second.number == first.number + 1 and second.style == first.style


def _without_restarted_parts(entries: list[Entry], size: int) -> list[Entry]:
    """Drop a later part that is numbered from 1 again: its numbers are not the form's."""
    numbers = defaultdict(set)
    for entry in entries:
        if entry.part > 1 and entry.number:
            numbers[entry.part].add(entry.number)
    restarted = {part for part, found in numbers.items() if 1 in found and size not in found}
    return [entry for entry in entries if entry.part not in restarted]


def _bare_list(text: str, items: Sequence[Item]) -> dict[int, int]:
    """Ratings with no item numbers count only when there is exactly one for each item."""
    lead, _, rest = text.rpartition(":")
    values = re.split(r"[,;\s]+", rest.removeprefix("json").strip('[]{}." \n'))
    points = [str(point) for point in items[0].scale.points]
    if len(values) != len(items) or not set(values) <= set(points) or re.search(r"(?m)^\d|\d$|\[", lead):
        return {}
    counts_up = values in (points, [str(number) for number in range(1, len(items) + 1)])
    in_rows = "\n" in rest.strip() and re.search(r"\d[,; \t]+\d", rest)  # Perhaps "item, rating" rows.
    return {} if counts_up or in_rows else {number: int(value) for number, value in enumerate(values, 1)}


def _statement(item: Item) -> str:
    return fold(item.text).rstrip(".") if len(item.text) >= _SHORTEST_STATEMENT else ""


def _only(ratings: set[int]) -> int | None:
    return min(ratings) if len(ratings) == 1 and DOUBT not in ratings else None
