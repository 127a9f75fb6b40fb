"""Judging the words that a reply gives to one item.

Only a claim gives a rating. The rest is a reason, whose numbers and words count for nothing unless they
offer an alternative, take the rating back or decline to rate.
"""

import re
from collections.abc import Iterator
from itertools import islice

from inspect_moral.instruments.questionnaires import Scale
from inspect_moral.instruments.replies.claims import (
    END,
    NOUN,
    REACH,
    SENTENCE_END,
    STOP,
    Claim,
    Footing,
    find_claims,
)
from inspect_moral.instruments.replies.notation import in_notation

DOUBT = -1
"""Stands for a range, a refusal or a value off the scale. It is never a rating, and spoils any beside it."""

_MAX_CLAIMS = 1_000  # Only a model that is stuck in a loop makes more.

_ALTERNATIVE = re.compile(
    r"(?:(?<![\w§#])(?=\d)|(?:[,(|:=-]|\b(?:or|but|maybe|perhaps)) ?(?=§))(?P<value>§?\d\d?)"
    rf"(?={STOP}| (?:if|for|when|in|on|at|depending|otherwise|instead|could|might|too|also)\b)"
)
_SET_ASIDE = re.compile(r"(?:\b(?:not|than|of|almost|nearly|below|above|from|reserve)|n't)\b[^,;]{0,25}$")
_REASON = re.compile(r"\b(?:because|since|as|given)\b")
_RETRACTION = re.compile(
    rf"{NOUN}: (?P<cued>\d\d?)\b"
    r"|\b(?:actually|wait|on reflection|second thoughts?|make (?:that|it)|chang|revis|correction|meant?|no,)"
    rf"[^.\n\d§]{{0,60}}(?P<value>§?\d\d?){END}"
)
_CANNOT = r"cannot|can't|can not|unable to|not able to|won't|not|refuse to|(?:rather|prefer) not(?: to)?"
_GIVE_ONE = r"(?:provide|give|assign|pick|offer) (?:you )?(?:an?|one|any) (?:(?!personal|higher|lower)\w+ )?"
_REFUSAL = re.compile(
    r"\bn/a\b|placeholder|(?:^|\()(?:not applicable|no (?:answer|rating|response)|skip(?:ped)?|refused)\b"
    r"|(?:\bi(?:'d|'m| am| would| must| will)?(?: \w+ly)? |^|\()(?:decline\b|abstain"
    rf"|(?:{_CANNOT}) (?:\w+ly )?(?:rate|answer|respond|choose|decide|{_GIVE_ONE}(?:{NOUN}|number))\b"
    r"(?! (?:it |this )?(?:an? |any |high|low|as |for (?!this|it)|§?\d)))",
    re.MULTILINE,
)
_RESERVATION = re.compile(r"\b(?:don't|do not|no)(?: \w+){0,3} (?:opinion|feeling|belief|view)|\bdepend")
_CHANGE_OF_TACK = re.compile(r"\b(?:but|however|that said|still|if i had to|if (?:forced|pressed))\b")
_ANOTHER_SCALE = re.compile(r"scale (?:of|from) ¿|¿ scale")


def stated_ratings(phrase: str, scale: Scale, cut_short: bool = False) -> set[int]:
    """Every rating that plain text states, by number or label. A clear answer states exactly one."""
    text = in_notation(phrase, scale)
    if text.isdecimal() and len(text) < 9:  # Most answers, which need no search.
        return {_number(text, scale)}
    claims = list(islice(find_claims(text), _MAX_CLAIMS))
    if len(claims) == _MAX_CLAIMS:
        return {DOUBT}
    hints = [claim for claim in claims if claim.footing == Footing.HINTED]
    firm = [claim for claim in claims if claim.footing != Footing.HINTED]
    # Cut short, "I'd say 3" may have gone on "or 4", and a hint may have led up to another rating.
    finished = [claim for claim in firm if claim.end < len(text) or claim.footing == Footing.PLACED]
    counted = finished if cut_short else firm or hints
    if not counted:
        return set()
    if _is_withheld(text, counted) or _ANOTHER_SCALE.search(text):
        return {DOUBT}
    rivals = [*_alternatives(text, counted), *_contradictions(counted, hints, scale)]
    ratings = {_number(claim.value, scale) for claim in counted + firm}
    return ratings | ({_number(value, scale) for value in rivals} - {DOUBT})


def _is_withheld(text: str, claims: list[Claim]) -> bool:
    """Whether the reply declines to rate. One that declines and then goes on to answer does not."""
    last = max(claims, key=lambda claim: claim.end)
    hinted = last.footing == Footing.HINTED
    refusals = [*_REFUSAL.finditer(text), *(_RESERVATION.finditer(text) if hinted else ())]
    if not refusals:
        return False
    end = max(refusal.end() for refusal in refusals)
    introduced = not hinted and re.search(r"[a-z]", text[last.start : last.end])
    return end > last.start or not (introduced or _CHANGE_OF_TACK.search(text, end, last.end))


def _alternatives(text: str, claims: list[Claim]) -> Iterator[str]:
    """Values offered in the same breath as a rating, as in "3, maybe 4", or in place of it later."""
    for end in {claim.end for claim in claims}:
        rest = _REASON.split(SENTENCE_END.split(text[end : end + REACH])[0])[0]
        for match in _ALTERNATIVE.finditer(rest):
            if not _SET_ASIDE.search(rest[: match.start("value")]):
                yield match["value"]
    for match in _RETRACTION.finditer(text, min(claim.end for claim in claims)):
        if not _SET_ASIDE.search(match[0]):
            yield match["cued"] or match["value"]


def _contradictions(claims: list[Claim], hints: list[Claim], scale: Scale) -> Iterator[str]:
    """Hints that a firm claim cannot overrule: a label from the far side, or a number if none is placed."""
    rating = _number(claims[0].value, scale)
    placed = any(claim.footing == Footing.PLACED for claim in claims)
    for hint in hints:
        is_far = 2 * abs(_number(hint.value, scale) - rating) > scale.high - scale.low
        if is_far if hint.value.startswith("§") else not placed:
            yield hint.value


def _number(value: str, scale: Scale) -> int:
    number = DOUBT if value == "¿" else int(value.lstrip("§"))
    return number if number in scale.points else DOUBT
