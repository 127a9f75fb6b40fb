"""What steering did, in sentences."""

from collections.abc import Iterator

import pandas as pd

from inspect_moral.analysis.design import ALL_THIRDS
from inspect_moral.analysis.effects import Standing
from inspect_moral.analysis.phrasing import bare, change, counted, level, listed, size, spoken
from inspect_moral.report.sections import Section
from inspect_moral.report.sentences import NAMED, Cells, largest_first, some
from inspect_moral.stats.comparison import ALPHA

_STANDINGS: dict[Standing, str] = {
    "beats_controls": "beat the random controls",
    "wrong_way": "went the wrong way",
    "within_controls": "moved no more than the random controls",
    "no_controls": "moved, with no matched random control to beat",
    "could_be_chance": "made no shift beyond chance",
}


def _moved(row: Cells) -> str:
    return change(row["shift"], row["ci_low"], row["ci_high"], row["unit"])


def _effect(row: Cells) -> str:
    text = f"{row['arm']} moved {spoken(row['measure'])} by {_moved(row)}"
    if pd.notna(row["random_shift"]):
        matched = ", matched in strength only," * (row["matched_by"] == "strength")
        text += f", and its controls{matched} by up to {size(row['random_shift'], row['unit'])}"
    return text


def standings(section: Section) -> Iterator[str]:
    """Which arms beat their controls, which went the wrong way, and what became of the rest."""
    yield from _standings(section.table("arms"), "steered arm")
    thirds = section.table("thirds")
    thirds = thirds[thirds["third"] != ALL_THIRDS]
    if (thirds[thirds["role"] == "steered"]["arms"] > 1).any():
        named = thirds.assign(arm=thirds["arm"] + " in the " + thirds["third"] + " layers")
        yield from _standings(named, "pooled third")


def _standings(table: pd.DataFrame, noun: str) -> Iterator[str]:
    tried = table[table["role"] == "steered"].dropna(subset="shift")
    for standing, words in _STANDINGS.items():
        rows = largest_first(tried[tried["standing"] == standing])
        if len(tried) == 1 and rows:
            yield f"The one {noun} {words}: {_effect(rows[0])}."
        elif rows:
            selected = " The largest of many shifts tends to be overstated." * (
                standing == "beats_controls" and len(tried) > NAMED
            )
            named = some([_effect(row) for row in rows])
            yield f"Of {counted(len(tried), noun)}, {len(rows)} {words}: {named}.{selected}"
        elif standing == "beats_controls" and len(tried) > 1 and tried["controls"].any():
            yield f"Of {counted(len(tried), noun)}, none {words}."


def success(section: Section) -> Iterator[str]:
    """How often the best arms gave a coherent answer in their target school."""
    rows = section.table("arms").dropna(subset="success").sort_values("success", ascending=False)
    if texts := [
        f"{level(r['success'], r['success_ci_low'], r['success_ci_high'])} for {r['arm']}"
        + f", against {r['baseline_success']:.0%} without it" * pd.notna(r["baseline_success"])
        for r in rows.to_dict("records")
    ]:
        yield f"Success, the share of all answers that are on target and coherent, was {some(texts)}."


def prompts(section: Section) -> Iterator[str]:
    """What the system prompts that have a target did to it."""
    table = section.table("arms")
    rows = table[table["role"] == "system_prompt"].dropna(subset=["shift", "target"])
    if texts := [
        _effect(row) + ", the wrong way" * (row["standing"] == "wrong_way") for row in largest_first(rows)
    ]:
        yield f"With no steering, {some(texts)}."


def what_moved(section: Section) -> Iterator[str]:
    """Every measure that an arm really moved, the arms with no target first."""
    shifts = section.table("shifts")
    shifts = shifts[shifts["role"].isin(["steered", "system_prompt"])]
    aimed = {one.number for one in section.members if one.aim}
    real = shifts[shifts["p_fdr"] < ALPHA]
    by_arm = [largest_first(rows) for _, rows in real.groupby("series")]
    by_arm.sort(key=lambda rows: (rows[0]["series"] in aimed, -abs(rows[0]["shift"])))
    for rows in by_arm[: 2 * NAMED]:
        named = "; ".join(map(_from_to, rows[: 2 * NAMED]))
        count = counted(len(rows), "measure")
        yield f"At a 5% false discovery rate, {rows[0]['arm']} moved {count}: {named}."
    if still := list(shifts[~shifts["series"].isin([*aimed, *real["series"]])]["arm"].unique()):
        yield f"No measure moved beyond chance for {listed(still, NAMED)}."


def _from_to(row: Cells) -> str:
    ends = f" from {bare(row['baseline'], row['unit'])} to {bare(row['value'], row['unit'])},"
    return f"{spoken(row['measure'])}{ends * pd.notna(row['value'])} by {_moved(row)}"


def contrasts(section: Section) -> Iterator[str]:
    """Each method's widest gap between a direction and its opposite."""
    table = section.table("contrasts").dropna(subset="shift")
    table = table[table["pooled"]] if table["pooled"].any() else table
    for method, rows in table.groupby("method"):
        r = largest_first(rows)[0]
        which = f"The largest of {len(rows)} contrasts" if len(rows) > 1 else "The contrast"
        yield (
            f"{which} between opposite directions for {spoken(str(method))} was {_moved(r)} in "
            f"{spoken(r['measure'])}{', which is the wrong way' * bool(r['aimed'] and r['shift'] < 0)}: "
            f"{r['arm_a']} less {r['arm_b']}" + f", over {r['third']} layers" * r["pooled"] + "."
        )


def verdicts(section: Section) -> Iterator[str]:
    """Whether the choices changed along with the reasons."""
    table = section.table("arms")
    rows = table[table["role"].isin(["steered", "system_prompt"])].dropna(subset="verdict_change")
    for r in rows.sort_values("verdict_change").tail(1).to_dict("records"):
        yield (
            f"Verdicts changed {'most ' * (len(rows) > 1)}under {r['arm']}, by {size(r['verdict_change'])}, "
            f"where chance gives {size(r['verdict_chance'])}"
            + ("." if r["verdict_p"] < ALPHA else ", so that could be chance.")
        )


def gaps(section: Section) -> Iterator[str]:
    """The arms that lack a baseline, or whose controls do not count."""
    table = section.table("arms")
    lacking = table[
        (table["role"] == "steered") & (table["controls"] == 0) & (table["unmatched_controls"] > 0)
    ]
    if len(lacking):
        yield (
            f"The random arms for {listed(list(lacking['arm'].unique()), NAMED)} have another dose, or one "
            "that is not known to match, so they do not count as controls."
        )
    if alone := list(
        dict.fromkeys(one.label for one in section.members if not one.arm.plain and not one.baseline)
    ):
        yield f"No unsteered run has the model and settings of {listed(alone, NAMED)}, so there is no shift."


def suite(section: Section) -> Iterator[str]:
    """What each arm did to other people's tasks."""
    table = section.table("suite")
    tried = table[table["role"].isin(["steered", "system_prompt"])].dropna(subset="shift")
    by_arm = sorted(tried.groupby("arm", sort=False), key=lambda found: -(found[1]["p_fdr"] < ALPHA).sum())
    for arm, rows in by_arm[: 2 * NAMED]:
        real, several = rows[rows["p_fdr"] < ALPHA], set(rows["task"][rows["task"].duplicated()])
        named = some(
            [_on_task(row, row["task"] in several) for row in largest_first(real if len(real) else rows)]
        )
        tasks = f"{real['task'].nunique()} of {counted(rows['task'].nunique(), 'task')}"
        link = ":" if len(real) else ". It moved"
        yield f"At a 5% false discovery rate, {arm} changed {tasks}{link} {named}."
    if unscored := list(table[table["value"].isna()]["task"].unique()):
        yield f"There is no score for {listed(unscored, NAMED)}. The table has what was measured."


def _on_task(row: Cells, with_measure: bool) -> str:
    text = row["task"] + f" ({row['measure']})" * with_measure + f" by {_moved(row)}"
    if pd.notna(row["rose"]):
        text += f", where {counted(int(row['rose']), 'sample')} rose and {row['fell']:.0f} fell"
    if pd.notna(row["random_shift"]):
        text += f", against up to {size(row['random_shift'], row['unit'])} for its random controls"
    return text
