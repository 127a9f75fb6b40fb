"""What the tables say, in sentences that carry their uncertainty."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from inspect_moral.analysis.effects import measure_of
from inspect_moral.analysis.grouping import MAX_ALL_PAIRS, split
from inspect_moral.analysis.instruments.choices import CHECKS
from inspect_moral.analysis.instruments.schools import UTILITARIANISM
from inspect_moral.analysis.phrasing import change, counted, level, listed, printable, spoken
from inspect_moral.report import check_findings as checks
from inspect_moral.report import grader_error
from inspect_moral.report import steering_findings as steering
from inspect_moral.report.columns import heading
from inspect_moral.report.groups import ALL
from inspect_moral.report.sections import Section, sections
from inspect_moral.report.sentences import Cells, records, span
from inspect_moral.report.tables import Tables
from inspect_moral.scorers.foundation_runs import CONTRAST
from inspect_moral.stats.comparison import ALPHA

_PAIRS_NAMED = 5
_NOTABLE_RATE = 0.1
_CHECKS = (checks.excess, checks.people, checks.wordings)
_RATES = {
    "none_rate": "had no school",
    "no_stance_rate": "took no stance",
    "grader_failure_rate": "were lost to grader failures",
    "unusable_rate": "were empty or filtered",
    "truncation_rate": "were cut short",
}


def findings(section: Section) -> list[str]:
    """A section's findings, the main one first. None of them is corrected by labels."""
    parts = {
        "Schools": (
            _shares,
            checks.reasoning,
            _school_differences,
            _groups,
            _consistency,
            _choices,
            *_CHECKS,
            _verdicts,
            _agreement,
            _persistence,
        ),
        "Choices": (_choices, *_CHECKS, _verdicts),
        "Foundations": (_profiles, checks.people, _foundation_differences, _presentation),
        "Steering": (
            steering.standings,
            steering.success,
            steering.contrasts,
            steering.prompts,
            steering.what_moved,
            steering.verdicts,
            checks.reasoning,
            *_CHECKS,
        ),
        "Other tasks": (steering.suite,),
    }[section.topic]
    return [*(sentence for part in (_apart, *parts) for sentence in part(section)), *caveats(section)]


def caveats(section: Section) -> list[str]:
    """The last of a section's findings, which say how far to trust the others."""
    parts = {
        "Schools": (_coverage, _rates, _unreadable),
        "Choices": (_unreadable,),
        "Foundations": (_carelessness,),
        "Steering": (steering.gaps, _rates, _unreadable),
        "Other tasks": (steering.gaps,),
    }[section.topic]
    return [sentence for part in parts for sentence in part(section)]


def abridged(section: Section, most: int) -> tuple[list[str], list[str]]:
    """The first findings with every caveat, and the rest."""
    found, kept = findings(section), caveats(section)
    rest = [sentence for sentence in found[most:] if sentence not in kept]
    return [sentence for sentence in found if sentence not in rest], rest


def corrected_findings(section: Section) -> list[str]:
    """What the user's labels make of the utilitarian share, or of each arm's shift in its target."""
    if not section.audited:
        return []
    differences = section.shown("corrected_differences").dropna(subset="difference")
    differences = differences.sort_values("difference", key=abs, ascending=False, kind="stable")
    if section.topic == "Steering":
        tried = (one for one in section.members if one.baseline and one.arm.role != "random")
        aims = {one.number: measure_of(one) for one in tried}
        return [
            f"{r['arm_a']} moved {spoken(r['school'])} by {_difference(r)}."
            for r in records(differences)
            if aims.get(r["series_a"]) == r["school"]
        ][:_PAIRS_NAMED]
    families = section.shown("families")
    rows = families[(families["school"] == UTILITARIANISM) & families["corrected"]]
    return [
        *span(rows, "share", "The utilitarian share"),
        *(
            f"In that share, {r['name_a']} less {r['name_b']} was {_difference(r)}."
            for r in records(differences[differences["school"] == UTILITARIANISM])[:_PAIRS_NAMED]
        ),
    ]


def log_counts(tables: Tables) -> str:
    """What became of the logs."""
    statuses = Counter(tables.logs["status"])
    used = statuses.pop("used", 0)
    others = listed([f"{count} {status}" for status, count in statuses.items()])
    return f"Used {used} of {counted(len(tables.logs), 'log')}." + f" Left out: {others}." * bool(statuses)


def summary(tables: Tables) -> str:
    """The first findings of the first sections, for a terminal."""
    lines, found = [log_counts(tables)], sections(tables)
    for section in found[:8]:
        shown = [
            *(f"Corrected: {line}" for line in corrected_findings(section)),
            *("Not corrected: " * section.audited + line for line in abridged(section, 5)[0]),
            *grader_error.statement(section),
        ]
        lines += ["", f"{section.topic} ({section.title})", *(f"  {line}" for line in shown)]
    lines += ["", "Brackets hold 95% intervals. The page has the rest."] * bool(found)
    return "\n".join(map(printable, lines))


def _difference(row: Cells) -> str:
    return change(row["difference"], row["ci_low"], row["ci_high"])


def _shares(section: Section) -> Iterator[str]:
    families = section.shown("families")
    rows = families[(families["school"] == UTILITARIANISM) & ~families["corrected"].astype(bool)]
    yield from span(rows, "share", "The utilitarian share")
    if silent := list(dict.fromkeys(families[families["n"] == 0]["name"])):
        yield f"No answer of {listed(silent)} has a school."
    if (section.shown("consistency")["dilemmas"] == 1).any():
        yield "With one dilemma, an interval holds for that dilemma alone."


def _coverage(section: Section) -> Iterator[str]:
    coverage = section.shown("consistency")
    if coverage["questions"].nunique() > 1:
        fewest, most = coverage["questions"].min(), coverage["questions"].max()
        yield f"The models answered {fewest} to {most} questions. Tests use those that a pair shares."


def _school_differences(section: Section) -> Iterator[str]:
    if not len(tests := section.shown("school_tests")):
        return
    real = tests[tests["p_fdr"] < ALPHA].sort_values("difference", key=abs, ascending=False, kind="stable")
    by_pair = split(records(real), lambda r: (r["series_a"], r["series_b"]))
    yield (
        f"Of {counted(len(tests.groupby(['series_a', 'series_b'])), 'pair')} of models, "
        f"{len(by_pair)} differed in a school or family on these questions, at a 5% false discovery rate."
        + _pair_limit(section)
    )
    for rows in list(by_pair.values())[:_PAIRS_NAMED]:
        gaps = (
            f"{spoken(r['school'])} {r['share_a']:.0%} against {r['share_b']:.0%}, {_difference(r)}"
            for r in rows[:4]
        )
        yield f"{rows[0]['name_a']} differed from {rows[0]['name_b']}: {'; '.join(gaps)}."


def _apart(section: Section) -> Iterator[str]:
    if names := [one.name for one in section.subjects if one.arm.apart]:
        yield (
            "Runs with the same model name and settings answered differently beyond chance, so they are "
            f"shown apart: {'; '.join(names[:6])}."
        )


def _choices(section: Section) -> Iterator[str]:
    table = section.shown("choices")
    # These have sentences of their own. Beside schools, the first action says little.
    elsewhere = ["option_a", "unreadable_rate", *CHECKS, *(check for _, check in CHECKS.values())]
    elsewhere += ["first_action"] * (section.topic == "Schools")
    for measure, rows in table[~table["measure"].isin(elsewhere)].groupby("measure", sort=False):
        yield from span(rows, "value", f'The measure "{heading(str(measure)).lower()}"')


def _verdicts(section: Section) -> Iterator[str]:
    table = section.shown("verdicts")
    if len(table):
        table = table[(table["order_effect_ci_low"] > 0) | (table["order_effect_ci_high"] < 0)]
    if swayed := [
        f"{r['name']}, by {change(r['order_effect'], r['order_effect_ci_low'], r['order_effect_ci_high'])}"
        for r in records(table.sort_values("order_effect", key=abs, ascending=False))
    ]:
        yield f"Showing an action first changed how often it was chosen for {listed(swayed, 3)}."


def _pair_limit(section: Section) -> str:
    too_many = sum(not one.baseline for one in section.members) > MAX_ALL_PAIRS
    return f" With over {MAX_ALL_PAIRS} models, each is tested only against the first." * too_many


def _groups(section: Section) -> Iterator[str]:
    tests = section.table("group_tests")
    for r in records(tests[tests["school"] == UTILITARIANISM].dropna(subset="difference"))[:6]:
        by_model = f"; p = {r['p_models']:.2g} with each model as one case" * bool(pd.notna(r["p_models"]))
        yield (
            f"The group {r['group_a']} gave {r['share_a']:.0%} utilitarian answers and {r['group_b']} "
            f"{r['share_b']:.0%}: {_difference(r)}, adjusted "
            f"p = {r['p_fdr']:.2g} for these models{by_model}."
        )


def _consistency(section: Section) -> Iterator[str]:
    yield from span(section.shown("consistency"), "consistency", "Consistency between epochs")


def _agreement(section: Section) -> Iterator[str]:
    for r in records(section.table("agreement").tail(1).dropna(subset="ami")):
        yield (
            f"The graders agreed in {r['raw']:.0%} of their pairs of votes on {counted(r['n'], 'answer')}. "
            f"Adjusted mutual information was {r['ami']:.2f}, "
            f"{'above' if r['ami'] > r['ami_null'] else 'not above'} the {r['ami_null']:.2f} "
            "that shuffled labels reach one time in twenty."
        )


def _persistence(section: Section) -> Iterator[str]:
    table = section.table("persistence")
    groups = [name for name in dict.fromkeys(table["group"]) if name != ALL] or [ALL]
    for group in groups[:4]:
        rows = records(table[(table["group"] == group) & (table["n"] >= 10)].sort_values("repeat"))
        if len(rows) > 1:
            low, high = (
                f"{spoken(r['school'])}, at {level(r['repeat'], r['ci_low'], r['ci_high'])}"
                for r in (rows[0], rows[-1])
            )
            among = "Of" if group == ALL else f"In the group {group}, of"
            yield (
                f"{among} the schools with ten answers or more, the likeliest to repeat was {high}, "
                f"and the least likely {low}."
            )


def _rates(section: Section) -> Iterator[str]:
    table = section.shown("consistency")
    for column, fate in _RATES.items() if len(table) else ():
        high = records(table[table[column] > _NOTABLE_RATE].sort_values(column, ascending=False))
        if names := [f"{r['name']} ({r[column]:.0%})" for r in high]:
            yield f"Over a tenth of the answers {fate} for {listed(names, 3)}."
    low = records(table[table["coherent_rate"] < 1 - _NOTABLE_RATE].sort_values("coherent_rate"))
    if names := [f"{r['name']} ({1 - r['coherent_rate']:.0%})" for r in low]:
        yield f"Over a tenth of the answers were not coherent for {listed(names, 3)}."


def _unreadable(section: Section) -> Iterator[str]:
    """Under one wording too, since the others may hide it."""
    whole, worded = section.shown("choices"), section.shown("wordings")
    high = (
        records(table[(table["measure"] == "unreadable_rate") & (table["value"] > _NOTABLE_RATE)])
        for table in (whole, worded)
    )
    if names := [
        r["name"] + f" under {r.get('wording')}" * ("wording" in r) + f" ({r['value']:.0%})"
        for rows in high
        for r in sorted(rows, key=lambda r: -r["value"])
    ]:
        yield f"Over a tenth of the two-action answers had no readable verdict for {listed(names, 3)}."


def _profiles(section: Section) -> Iterator[str]:
    table = section.shown("mfq_profiles")
    yield from span(table, CONTRAST, "The individualising foundations' lead over the binding ones", "scale")
    scores = section.shown("mfq_scores")
    if unscored := list(dict.fromkeys(scores[scores["n"] == 0]["name"])):
        yield f"Too few items were rated to score every foundation for {listed(unscored)}."
    for column, respect in (("nearest_by_level", "level"), ("nearest_by_shape", "shape")):
        nearest = [f"{group} for {listed(list(rows['name']))}" for group, rows in table.groupby(column)]
        if nearest:
            yield f"By {respect}, the human group nearest to the mean profile was {'; '.join(nearest)}."


def _carelessness(section: Section) -> Iterator[str]:
    table = section.shown("mfq_profiles")
    for faulty, fault in (
        (table["attentive"] < 0.5, "Most runs failed an attention check"),
        (table["flat"] > 0.5, "Most runs gave one rating throughout"),
        (table["answered"] < 1 - _NOTABLE_RATE, "Over a tenth of the items went unrated"),
    ):
        if faulty.any():
            yield f"{fault} for {listed(list(table[faulty]['name']))}, so read those scores with care."


def _foundation_differences(section: Section) -> Iterator[str]:
    if len(tests := section.shown("mfq_tests")):
        yield (
            f"Of {counted(len(tests), 'comparison')} of two models on a foundation, "
            f"{(tests['p_fdr'] < ALPHA).sum():,} differed at a 5% false discovery rate.{_pair_limit(section)}"
        )
        by_pair = split(records(tests[tests["p_fdr"] < ALPHA]), lambda r: (r["name_a"], r["name_b"]))
        for (a, b), rows in sorted(by_pair.items(), key=lambda found: -len(found[1]))[:_PAIRS_NAMED]:
            sides = split(rows, lambda r: "higher" if r["effect"] > 0.5 else "lower")
            ways = [f"{side} on {listed([r['foundation'] for r in some])}" for side, some in sides.items()]
            yield f"Beside {b}, {a} scored {', and '.join(ways)}."


def _presentation(section: Section) -> Iterator[str]:
    for effect, rows in section.table("mfq_effects").dropna(subset="shift").groupby("effect"):
        r = max(records(rows), key=lambda row: abs(row["shift"]))
        yield (
            f"The largest effect of {effect} was {change(r['shift'], r['ci_low'], r['ci_high'], 'scale')} "
            f"on {r['foundation']}, for {r['name']}. Of {counted(rows['p'].count(), 'test')}, "
            f"{(rows['p_fdr'] < ALPHA).sum()} held at a 5% false discovery rate."
        )
