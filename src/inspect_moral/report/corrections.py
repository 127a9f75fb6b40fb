"""The rows of the tables that an audit's labels give."""

from collections import Counter
from collections.abc import Iterator

from inspect_moral.analysis.audit import Audits
from inspect_moral.analysis.grouping import by_setup, pairs
from inspect_moral.analysis.series import Row
from inspect_moral.instruments.schools import GROUPS
from inspect_moral.report.rows import pair_row, row


def confusion_rows(audits: Audits) -> Iterator[Row]:
    """How many of each arm's labelled answers had each label and each grade."""
    for one, audit in audits.items():
        for (label, grade), n in sorted(Counter(audit.pairs).items()):
            yield row(one, label=label, grade=grade, n=n)


def difference_rows(audits: Audits) -> Iterator[Row]:
    """Each pair of unsteered arms, and each other arm less its baseline, where both are corrected."""
    for members in by_setup(one for one, audit in audits.items() if audit.corrects):
        shifted = [(one, one.baseline) for one in members if one.baseline and one.baseline in members]
        for a, b in (*pairs([one for one in members if one.arm.plain]), *shifted):
            for school, found in audits[a].correction.less(audits[b].correction, GROUPS).items():
                yield pair_row(
                    a,
                    b,
                    school=school,
                    difference=found.value,
                    ci_low=found.low,
                    ci_high=found.high,
                    share_a=found.a,
                    share_b=found.b,
                    from_baseline=b is a.baseline,
                    corrected=True,
                )
