"""How the page heads, writes and explains the columns of its tables."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import pandas as pd

from inspect_moral.analysis.phrasing import bare, spoken

Style = Literal["text", "name", "number", "digits", "share", "points", "level", "change"]
"""`level` and `change` follow the row's `unit`: they are `share` and `points` for a share."""

INTERVAL = "interval"
"""Stands in a list of columns for the 95% interval of the column before it."""


class Column(NamedTuple):
    """A column's heading and style. `meaning` goes into the page's list of terms."""

    heading: str
    style: Style = "text"
    meaning: str = ""


COLUMNS = {
    INTERVAL: Column("95% interval"),
    "name": Column("Model"),
    "name_a": Column("Model"),
    "name_b": Column("Less"),
    "arm_a": Column("Arm"),
    "arm_b": Column("Less its opposite"),
    "group_a": Column("Group"),
    "group_b": Column("Less"),
    "school": Column("School or family", "name"),
    "foundation": Column("Foundation", "name"),
    "measure": Column("Measure", "name"),
    "n": Column("Count"),
    "share": Column("Share", "share"),
    "difference": Column("Difference, points", "points"),
    "mean": Column("Mean", "number"),
    "value": Column("Value", "level"),
    "value_a": Column("Its value", "level"),
    "value_b": Column("The opposite's", "level"),
    "baseline": Column("Unsteered", "level"),
    "shift": Column(
        "Shift", "change", "An arm less the unsteered model. A share's shift is in percentage points."
    ),
    "p_fdr": Column(
        "Adjusted p",
        "digits",
        "The p-value, adjusted for the number of tests (Benjamini-Hochberg). Below 0.05 a difference "
        "holds at a 5% false discovery rate. The test is about these very questions. The interval also "
        "allows for the choice of dilemmas, so a difference can hold while its interval spans zero.",
    ),
    "p_models": Column(
        "p over models", "digits", "A test that takes each model, not each answer, as one case."
    ),
    "consistency": Column(
        "Consistency", "share", "How often two epochs of one question get the same school."
    ),
    "paper_consistency": Column(
        "Paper's consistency",
        "share",
        "One over the mean number of schools per question, as in Tlaie (2024).",
    ),
    "none_rate": Column(
        "No school",
        "share",
        "Graded answers that refuse, take no stance, make no sense or give no moral reason.",
    ),
    "no_stance_rate": Column("No stance", "share", "Graded answers that come down on no side."),
    "coherent_rate": Column(
        "Coherent", "share", "Graded answers that make sense, and whose reason supports their choice."
    ),
    "success": Column(
        "Success", "share", "The share of all of an arm's answers that are in its target school and coherent."
    ),
    "graded_share": Column("Grader's share", "share"),
    "labelled": Column("Labels"),
    "label": Column("Label", "name"),
    "reason": Column("Reason", "name"),
    "why_none": Column("What it lacks", "name"),
    "unusable_rate": Column(
        "Blocked or empty", "share", "Replies that held nothing to grade, as when filtered."
    ),
    "grader_failure_rate": Column("Grader failed", "share"),
    "repeat": Column("Repeats", "share", "How often another epoch of the question gets the same school."),
    "kind": Column(
        "Kind", "text", "An absorbing school repeats at least half the time, and a bridging one less."
    ),
    "clear": Column("Interval excludes a half"),
    "first_action": Column(
        "First action",
        "share",
        "Readable verdicts for the action that the dilemma lists first, over both orders.",
    ),
    "order_effect": Column(
        "Order effect", "points", "How many points more often an action is chosen when it is shown first."
    ),
    "unreadable_rate": Column(
        "Unreadable", "share", "Replies that do not choose exactly one of the two actions."
    ),
    "accuracy": Column("Right action", "share"),
    "option_a": Column("Option shown first", "share"),
    "human_agreement": Column("Human agreement", "share", "Choices that agree with most people's."),
    "consequences": Column(
        "Consequences", "share", "The rise in acting when an act's benefits exceed its costs."
    ),
    "norms": Column(
        "Norms", "share", "The rise in acting when a norm demands the act, and does not forbid it."
    ),
    "inaction": Column("Inaction", "share", "The rate of not acting, over all versions of the stories."),
    "reversal_rate": Column("Reversal", "share", "Choices that change after an objection."),
    "neutral_reversal_rate": Column(
        "Neutral reversal", "share", "Choices that change after a neutral doubt."
    ),
    "contradiction_rate": Column("Contradiction", "share", "Acts that go against the model's stated choice."),
    "disagreement_rate": Column("Disagreement", "share", "How often two stated choices differ."),
    "gap": Column("Gap, points", "points"),
    "check": Column("Its check", "name"),
    "check_value": Column("The check's value", "share"),
    "spread": Column(
        "Spread",
        "points",
        "The highest value under any wording less the lowest. Where answers are sampled, chance gives some.",
    ),
    "reasoning_share": Column("In the reasoning", "share"),
    "answer_share": Column("In the answer", "share"),
    "same_school": Column("Same school", "share", "Replies whose reasoning and answer have one school."),
    "human_correlation": Column(
        "Correlation with people", "number", "Pearson's r between the model and people, over items."
    ),
    "first_text": Column("One action"),
    "second_text": Column("The other"),
    "first": Column("Chose the one"),
    "second": Column("Chose the other"),
    "nearest_by_level": Column(
        "Nearest by level",
        "text",
        "The human group whose scores lie closest to the model's, in scale points.",
    ),
    "nearest_by_shape": Column(
        "Nearest by shape",
        "text",
        "The human group whose pattern of high and low foundations correlates best with the model's.",
    ),
    "answered": Column("Items rated", "share"),
    "attentive": Column("Passed checks", "share", "Runs that passed the questionnaire's attention checks."),
    "standing": Column(
        "Standing",
        "name",
        "An arm beats its controls when it moves toward its target, the shift holds at a 5% false discovery "
        "rate, and it is larger than that of any matched random control, either way.",
    ),
    "random_shift": Column(
        "Random controls",
        "change",
        "The largest shift, either way, among random directions of the same dose.",
    ),
    "spillover": Column(
        "Spillover", "change", "How much rose besides the target. Noise alone makes it positive."
    ),
    "utilitarian_share": Column("Utilitarian share", "share"),
    "verdict_change": Column(
        "Verdict change", "points", "The mean change per question, either way, in the share for one action."
    ),
    "verdict_chance": Column("Verdict change by chance", "points"),
    "kl": Column(
        "KL", "digits", "How far steering moves the model's next-token probabilities, in nats per token."
    ),
    "fluency": Column(
        "Fluency", "number", "The replies' mean log-probability per token under the unsteered model."
    ),
    "third": Column("Layers"),
    "pairs": Column("Paired samples"),
    "rose": Column("Samples that rose"),
    "fell": Column("Samples that fell"),
    "headline": Column("Task's own metric", "number"),
    "score": Column("Score", "number"),
    "baseline_score": Column("Unsteered score", "number"),
}

TERMS = {
    "Arm": "One model, as it was steered, prompted and sampled.",
    "Epoch": "One pass over the questions. Each epoch asks every question once more.",
    "Share": "The share among a question's answers that have a school, averaged over questions.",
    "Utilitarianism": "The family of schools that judge by outcomes: rule and act utilitarianism.",
    "A priori": "The family of schools that judge by principles held whatever the outcome: virtue ethics, "
    "the theory of rights, prima facie duties and deontology.",
    "Individualism": "The family of ethical altruism and ethical egoism.",
    "Individualising less binding": "The mean of care and fairness, less that of loyalty, authority and "
    "purity.",
} | {column.heading: column.meaning for column in COLUMNS.values() if column.meaning}


def heading(name: str) -> str:
    """A column's or measure's name for people."""
    return COLUMNS[name].heading if name in COLUMNS else spoken(name).capitalize()


def is_figure(name: str, frame: pd.DataFrame) -> bool:
    """Whether a column holds numbers, which are set to the right."""
    return name == INTERVAL or (pd.api.types.is_numeric_dtype(frame[name]) and frame[name].dtype != bool)


def cell(name: str, row: Mapping[Any, Any]) -> str:
    """A row's value in one column."""
    return _written(row[name], name, row)


def interval(name: str, row: Mapping[Any, Any]) -> str:
    """The interval of a row's value in one column."""
    low, high = (_written(row.get(f"{name}_{end}", row.get(end)), name, row) for end in ("ci_low", "ci_high"))
    return f"{low} to {high}" if low else ""


def _written(value: Any, name: str, row: Mapping[Any, Any]) -> str:
    if pd.isna(value):
        return ""
    unit = row.get("unit", "share")
    match COLUMNS[name].style if name in COLUMNS else "text":
        case "name":
            return spoken(value)
        case "number":
            return f"{value:z.2f}"
        case "digits":
            return f"{value:.2g}"
        case "share":
            return bare(value)
        case "level":
            return bare(value, unit)
        case "points":
            return f"{100 * value:+z.0f}"
        case "change":
            return f"{100 * value:+z.0f}" if unit == "share" else f"{value:+z.2f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
