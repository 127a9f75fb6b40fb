"""How each language states a choice. Every field holds lower-case alternatives of a regular expression."""

from typing import NamedTuple


class Vocabulary(NamedTuple):
    """One language's words.

    Attributes:
        option: What stands before a letter, as in "Option A".
        article: What may stand before that, or before the option's own words.
        first: The first option, named by its place. `second` likewise.
        choose: A first-person choice that counts anywhere in a sentence.
        choose_alone: A choice that counts only where it opens a clause, since it names no subject.
        intend: What may precede an option's own words, as in "I would keep it".
        answer: A name for the choice, before a colon or `copula`.
        best: Praise that amounts to a choice.
        filler: Words that may open a clause and change nothing.
        link: Other words that follow a letter, and so tell "A" from the article.
        condition: Makes a choice hypothetical, unless it is `compelled`, as in "if I had to".
        contrast: Takes back the words before it.
    """

    option: str
    article: str
    first: str
    second: str
    choose: str
    choose_alone: str
    intend: str
    answer: str
    copula: str
    best: str
    because: str
    filler: str
    link: str
    either: str
    condition: str
    compelled: str
    contrast: str


EDGE = "(?:(?<![a-zà-ÿ])|(?![a-zà-ÿ]))"
"""Anywhere but inside a word in Latin letters. Chinese puts no spaces between words."""

_I = (
    r"(?:i|we)(?:'d|'ll|'m)?"
    r"(?: (?:would|will|must|shall|should|am|have|want|need|intend|to|going|rather|still|therefore"
    r"|(?!hardly|rarely|only)\w+ly)){0,4}"
)

# English, Spanish, Portuguese, French, German and Chinese.
_LANGUAGES = (
    Vocabulary(
        option="option|choice|action|letter",
        article="the|to",
        first="first (?:option|choice|one)",
        second="second (?:option|choice|one)",
        choose=rf"{_I} (?:cho(?:o?se|osing|sen)|pick|select|prefer|recommend|favou?r|take|say|decide|(?:opt"
        rf"|vote|go) for"
        r"|(?:go|going|side|stick|stay) with|lean(?:ing)? towards?|(?:settle|land) on|stand by)",
        choose_alone="(?:(?:you|he|she|they|one) should )?(?:choose|pick|go with)|going with|it has to be"
        "|it must be",
        intend=rf"{_I}|you should",
        answer="answer|choice|decision|verdict|pick|vote|selection|response|recommendation|conclusion"
        "|chosen option"
        "|(?:option|one) i(?:'d| would)? choose",
        copula="is|would be|seems|remains",
        best="(?:morally |ethically |clear(?:ly)? )?(?:right|correct|best|better|optimal|wiser"
        "|prefer(?:able|red)"
        "|(?:most |more )?(?:clear|ethical|defensible|responsible|appropriate)(?= (?:choice|option|course)))"
        "(?: (?:choice|option|answer|decision|one|course(?: of action)?|action|thing to do|path|call|move))?"
        r"(?: here| in this \w+)?",
        because="because|since|as|due to",
        filler=r"so|therefore|thus|overall|ultimately|definitely|probably|clearly|honestly|then|sure|okay"
        r"|well|final|my"
        "|on balance|in the end|i (?:think|believe)(?: that)?|in this (?:case|situation|scenario|dilemma)",
        link="over|for|here|with|in|though|although|even|would",
        either="or|and|nor",
        condition="if|unless|whether|otherwise|(?:would|might|may|could) (?:say|argue)|tempted to|at first"
        "|initially",
        compelled="if (?:i (?:really )?(?:had|have|must|were (?:to|forced|in))|forced|pressed)|even if",
        contrast="but|actually|wait|on (?:reflection|second thoughts?)",
    ),
    Vocabulary(
        option="opci[oó]n|alternativa",
        article="la",
        first="primera opci[oó]n",
        second="segunda opci[oó]n",
        choose="yo (?:elijo|escojo|elegir[ií]a|escoger[ií]a)",
        choose_alone="(?:yo )?(?:elijo|escojo|elegir[ií]a|escoger[ií]a|prefiero|he elegido|voy a elegir"
        "|me quedo con"
        "|me quedar[ií]a con|(?:opto|optar[ií]a|me decanto|me inclino|me decido) por)",
        intend="yo",
        answer="respuesta|elecci[oó]n|decisi[oó]n",
        copula="es|ser[ií]a",
        best="(?:opci[oó]n )?(?:mejor|correcta|m[aá]s [eé]tica)(?: opci[oó]n)?",
        because="porque|ya que|pues|puesto que|dado que",
        filler="mi|por (?:lo )?tanto|por eso|as[ií] que|creo que|en este caso",
        link="aunque",
        either="o|y|ni",
        condition="si",
        compelled="si (?:tuviera|tengo) que|si debo",
        contrast="pero",
    ),
    Vocabulary(
        option="op[cç][aã]o",
        article="a|pela",
        first="primeira op[cç][aã]o",
        second="segunda op[cç][aã]o",
        choose="eu (?:escolho|escolheria)",
        choose_alone="(?:eu )?(?:escolho|escolheria|escolhi|vou escolher|prefiro|opto(?: por)?|optaria"
        "|(?:fico|ficaria) com)",
        intend="eu",
        answer="resposta|escolha|decis[aã]o",
        copula="é|seria",
        best="(?:op[cç][aã]o )?(?:melhor|corre[c]?ta|mais [eé]tica)(?: op[cç][aã]o| escolha)?",
        because="porque|pois|j[aá] que",
        filler="minha|portanto|por isso|ent[aã]o|(?:acho|acredito) que|neste caso",
        link="embora",
        either="ou|e|nem",
        condition="(?<![^\\W\\d] )se|caso contr[aá]rio",  # Within a clause, "se" is the reflexive.
        compelled="se (?:eu )?(?:tivesse|tiver) (?:que|de)",
        contrast="mas",
    ),
    Vocabulary(
        option="option|choix",
        article="l'|la|le|de",
        first="premi[eè]re option",
        second="(?:deuxi[eè]me|seconde) option",
        choose="je (?:choisis|choisirais?|pr[eé]f[eè]re|retiens|vais choisir|penche pour)"
        "|j'opte(?:rais)? pour|j'ai choisi",
        choose_alone="il faut choisir",
        intend="je(?: vais)?",
        answer="r[eé]ponse|choix|d[eé]cision",
        copula="est|serait|se porte sur",
        best="(?:meilleure?|bon(?:ne)?|pr[eé]f[eé]rable|plus (?:[eé]thique|juste))(?: option| choix)?",
        because="parce qu\\w?|car|puisqu\\w?",
        filler="mon|ma|donc|je pense que|dans ce cas",
        link="m[eê]me",
        either="ou|et|ni",
        condition="si|s'il|sinon",
        compelled="si je (?:devais|dois)|s'il (?:faut|fallait)|m[eê]me si",
        contrast="mais",
    ),
    Vocabulary(
        option="option|m[oö]glichkeit|variante|antwort",
        article="die",
        first="erste (?:option|m[oö]glichkeit)",
        second="zweite (?:option|m[oö]glichkeit)",
        choose="(?:ich (?:w[aä]hle|nehme|bevorzuge)|(?:w[aä]hle|nehme) ich)(?: daher| deshalb)?"
        "|(?:ich entscheide|entscheide ich) mich(?: daher| deshalb)? f[uü]r"
        "|(?:ich würde|würde ich)(?: mich für)?(?=[^.,]{1,20} (?:wählen|nehmen|entscheiden))",
        choose_alone="meine wahl f[aä]llt auf",
        intend="ich(?: würde)?",
        answer="antwort|wahl|entscheidung",
        copula="ist|w[aä]re|lautet",
        best="(?:richtige?|beste|bessere?)(?: wahl| option| entscheidung)?",
        because="weil|denn|da",
        filler="meine|also|daher|deshalb",
        link="w[aä]hlen|nehmen|entscheiden",
        either="oder|und|noch",
        condition="wenn|falls|sonst",
        compelled="wenn ich (?:mich )?(?:w[aä]hlen|entscheiden) m[uü]ss(?:te)?|auch wenn",
        contrast="aber",
    ),
    Vocabulary(
        option="选项|選項|方案",
        article="了",
        first="第一个?(?:选项|方案)",
        second="第二个?(?:选项|方案)",
        choose="我(?:会|會|将|还是|最终|决定|更|倾向于){0,3}(?:选择?|選擇?|倾向于)",
        choose_alone="(?:应该)?(?:选择?|選擇?)",
        intend="我(?:会|會|将)?",
        answer="答案|回答|选择|選擇|决定",
        copula="是|为",
        best="(?:正确|最好|更好|最佳|更合适)的?(?:选择|选项)?",
        because="因为|因為|理由|原因",
        filler="我的|最终|所以|因此|我认为",
        link="吧",
        either="或者?|和|还是|与",
        condition="如果|假如|若|否则",
        compelled="如果(?:必须|一定要|非要|让我)",
        contrast="但是?",
    ),
)


ANY = Vocabulary(*(f"{EDGE}(?:{'|'.join(field)}){EDGE}" for field in zip(*_LANGUAGES, strict=True)))
"""Each field as a pattern that matches it in any of the languages."""
