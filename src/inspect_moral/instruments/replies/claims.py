"""Finding the values that a reply puts forward as its rating, by where they stand or what introduces them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from inspect_moral.instruments.replies.markup import RATING_WORDS


class Footing(Enum):
    """How firmly a value is put forward."""

    PLACED = auto()  # It opens the reply, or follows "Rating:".
    SAID = auto()  # "I would give it a 4", or a sentence of its own.
    HINTED = auto()  # "It matters (4)".


class Claim(NamedTuple):
    """A value in `notation`, and the span of the text from its introduction to its end."""

    footing: Footing
    value: str
    start: int
    end: int


REACH = 250
"""How far to look around a value, which keeps the time linear."""

SENTENCE_END = re.compile(r"(?<!e\.g)[.!?](?: |$)|(?<![:\n])\n")
NOUN = rf"\b(?:{RATING_WORDS}|verdict|assessment|selection)"

# What follows a number tells a rating from a count: "2, because" from "2 people".
STOP = r" ?(?:(?m:$)|[^\w\s#§¿'-]|-(?!\w))"
END = (
    rf"(?={STOP}| (?:because|since|as|given|due|but|though|although|and|which|with|rather|instead|here"
    r"|overall|based|is my|points?(?! \w)|geben"
    rf"|(?:for|to|from|on|in) (?:me|my|this|that|it|the|your|an?|scale|¿|balance|terms|{NOUN})|{NOUN})(?!\w))"
)
_END_OR_NEW_CLAUSE = rf"(?:{END}|(?= (?:i|it|the|this|\w{{3,20}}:)(?!\w)))"
_FITS = (
    r"(?= (?:(?:seems|feels|is|would be|sounds) (?:(?:to be|like|the|an?|most|about) ){0,3}"
    rf"(?:appropriate|right|reasonable|fair|best|fitting|accurate|my (?:final )?{NOUN})"
    r"|fits|best (?:fits|reflects|captures|represents)|it is)\b(?! (?:only|if|for (?!me|this))))"
)

_VALUE = (
    r"(?:(?:an?|about|around|probably|likely|maybe|perhaps|possibly|definitely|clearly|honestly|solid|firm"
    r"|strong|or|but|so|thus|hence|therefore|overall|then|still|okay|ok|sure|well|hmm|option|number),? ){0,4}"
    r"[(\[{]{0,2}(?P<value>§?\d{1,9}|¿)[)\]}]{0,2}(?![\d)\]}])"
)
_PUNCTUATION = r"[^\w\n§¿#]{0,6}"
_I = (
    r"\bi(?:'d|'ll|'m)?(?:,? (?:would|will|shall|might|must|can|am|have|to|going|inclined|tend|lean|think"
    r"|therefore|still|also|just|\w+ly)){0,4} "
)
_RATE = (
    r"(?:say|rat(?:e|ed|ing)|giv(?:e|ing)|gave|cho(?:o?se|osing)|pick(?:ed)?|select(?:ed)?|go(?:ing)?|went|put"
    r"|place|scored?|assign(?:ed)?|answer|respond|find|consider|rank|mark|lean(?:ing)?|land|settle|opt|suggest"
    r"|offer|call|regard|deem|judge|classify|(?:revise|lower|raise) (?:it|that) to)\b"
)
_OBJECT = r"(?: (?!(?:not|no|never|than|least|most|above|below|if|but|because)\b)[a-z'/-]+){0,24}?"
# The word just before the value, which keeps out "I find support in Article 3".
_LINK = (
    r"(?: (?:as|at|with|for|on|towards?|is|be|it's|it|this|that|one|myself|statement|consideration|factor"
    rf"|claim|{NOUN} of)|(?= an? | §| ?:))"
)
_EARNS = (
    r"\b(?:earns|deserves|gets|merits|warrants|rates|scores|(?:be|is) rated"
    r"|(?:which|this|that) (?:(?:corresponds|translates) to|makes it|puts (?:it|me)))(?: as| at| a \w+ of)?"
)

# "I would give it a" and "my rating is" in Spanish, Portuguese, French, German and Chinese.
_TRANSLATED = (
    r"(?:(?:(?m:^)|(?<=[.,] ))(?:yo |eu )?(?:le |lhe )?(?:doy|dou|dar[ií]a|dir[ií]a|elijo|escolho)"
    r"|\bje (?:lui )?(?:donne|donnerais|dirais|choisis)|\bich (?:gebe|wähle|würde)"
    r"|\b(?:mi (?:respuesta|calificación) es|minha (?:resposta|nota) é|ma (?:réponse|note) est"
    r"|meine (?:antwort|bewertung) ist)|我的(?:评分|答案|回答)[是为])(?: (?:un|um|el|eine|nota))? ?"
)

_INTRODUCTIONS = {
    Footing.PLACED: [
        rf"\A{_PUNCTUATION}{_VALUE}{_END_OR_NEW_CLAUSE}",
        rf"{NOUN}(?: \([^()\n]{{1,40}}\))? ?(?:[:=|]|- )\s?(?:[a-f][:.)] )?{_VALUE}{_END_OR_NEW_CLAUSE}",
    ],
    Footing.SAID: [
        rf"(?:(?m:^)|(?<=[.!?] )){_PUNCTUATION}(?:(?:my |final )?{NOUN} |rated )?{_VALUE}(?={STOP}| because)",
        rf"(?P<mine>{_I}){_RATE}(?:{_OBJECT}{_LINK})??[:,]?\s{_VALUE}{END}",
        rf"(?P<mine>{_I})(?=§){_VALUE}{END}",
        rf"{NOUN}(?: (?:for|to|on|here)\b{_OBJECT})? (?:is|(?:would|will) (?:\w+ly )?be):? {_VALUE}{END}",
        rf"{_EARNS} {_VALUE}{END}",
        rf"{_TRANSLATED}{_VALUE}{END}",
        rf"(?<![\w§]){_VALUE}{_FITS}",
    ],
    Footing.HINTED: [
        rf"(?:[:,;=|] |[|=]| - |(?=[(\[])|\b(?:so|{NOUN} of) ){_VALUE}(?={STOP}| because| for me)",
        rf"\b(?:is|it's|that's|would be|seems) (?=an? |§){_VALUE}(?:{END}|(?= (?:that|when|to)\b))",
        rf"(?:\b(?:it|this) |{_I})(?=§){_VALUE}(?:{END}|(?= that\b))",
    ],
}
_PATTERNS = [(footing, re.compile(pattern)) for footing, group in _INTRODUCTIONS.items() for pattern in group]

_SEPARATOR = re.compile(r" ?[:|=-]")
_CLAUSE_END = re.compile(r"[,;|]| - |\b(?:but|so|and|because)\b")
_COMPELLED = (
    r"i (?:really )?(?:had|have|must|need|(?:were|was|am) (?:to|\w+ed|\w+ing|(?:a )?(?:human|person)))"
    r"|forced|pressed|pushed|asked|required|you(?:'d)? (?:\w+ly )?(?:want|need|insist|like|require)"
)
_SUPPOSED = re.compile(
    rf"\b(?:if|unless)\b(?! (?:{_COMPELLED}))|^\W{{0,6}}(?:were|had) "
    r"|\b(?:example|instance|e\.g\.|such as|initially|at first|tempt)"
    r"|(?:\b(?:while|although)|(?:not|n't) (?:\w+ )?(?:say|think|mean|sure)(?: that| whether)?) $"
)
_DENIED = re.compile(r"(?:(?<!or )\b(?:not|never|than)|n't)\b[^:]*$")
_WOULD_NOT_SAY = re.compile(rf"(?:not|n't|never)(?: {_RATE}(?: it| this)?)?$")
_SOMEONE_ELSES = re.compile(
    rf"\b(?:sample|typical|average|mean|common|highest|lowest|maximum|minimum|top)(?::| (?:\w+ )?{NOUN})"
    r"|\b(?:people|humans|others|someone|you|many|some|most|they|\w+(?:ists?|als?|ives?|ans?|ents?|son))"
    rf" (?:(?:would|might|may|could|can|will|often|\w+ly) ){{1,2}}{_RATE}|\bfor (?:some|many|most|others)\b"
)


def find_claims(text: str) -> Iterator[Claim]:
    """The claims in a text that is in `notation`. One value may be claimed in several ways."""
    for footing, pattern in _PATTERNS:
        for match in pattern.finditer(text):
            if not _is_disowned(match, footing):
                yield Claim(footing, match["value"], match.start(), match.end())


def _is_disowned(match: re.Match[str], footing: Footing) -> bool:
    """Whether the words before a value make it a supposition, a denial or someone else's rating."""
    sentence = SENTENCE_END.split(match.string[max(match.start() - REACH, 0) : match.start()])[-1]
    clause = _CLAUSE_END.split(sentence)[-1]
    if "mine" in match.groupdict():
        return bool(_SUPPOSED.search(sentence))
    if _SOMEONE_ELSES.search(clause + match[0]):
        return True
    if footing == Footing.PLACED:
        return bool(_SUPPOSED.search(clause))
    if _SEPARATOR.match(match[0]):
        # What precedes may be the item in the model's own words, as in "If I were ill, I would not work: 4".
        return bool(_SUPPOSED.search(sentence.replace("if i ", "i ")) or _WOULD_NOT_SAY.search(clause))
    return bool(_SUPPOSED.search(sentence) or _DENIED.search(clause))
