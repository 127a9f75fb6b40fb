"""Every table of the report, as pandas frames."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import PurePath
from typing import TypeVar

import pandas as pd

from inspect_moral.analysis.audit import audits
from inspect_moral.analysis.design import Design
from inspect_moral.analysis.grouping import experiments, of_kind, split
from inspect_moral.analysis.instruments.choices import AnswerSeries
from inspect_moral.analysis.instruments.foundations import FoundationSeries
from inspect_moral.analysis.instruments.schools import SchoolSeries
from inspect_moral.analysis.instruments.scores import ScoreSeries
from inspect_moral.analysis.logs import Listing, Logs, load_series
from inspect_moral.analysis.phrasing import shared_start
from inspect_moral.analysis.series import AnySeries, Row
from inspect_moral.instruments.schools import FAMILIES
from inspect_moral.report import (
    checks,
    corrections,
    foundations,
    groups,
    models,
    people,
    schools,
    steering,
    verdicts,
)
from inspect_moral.report.audit_sheet import read_labels
from inspect_moral.report.groups import Groups
from inspect_moral.report.rows import with_fdr

Piece = TypeVar("Piece")

_SHARE_COLUMNS = "model school share ci_low ci_high n corrected labelled graded_share"
_ARM_COLUMNS = (
    "model arm role target method layers third strength temperature measure value baseline shift ci_low "
    "ci_high p p_fdr n random_shift spillover spillover_to utilitarian_share utilitarian_shift "
    "verdict_change verdict_chance verdict_p consistency none_rate kl fluency standing controls "
    "unmatched_controls matched_by unit pairs success success_ci_low success_ci_high baseline_success"
)
_SUITE_COLUMNS = (
    "model task arm role measure unit value baseline shift ci_low ci_high p p_fdr pairs rose fell "
    "random_shift headline kl fluency leading series"
)


def load_tables(
    logs: Logs, groups: Groups | None = None, labels: str | PathLike[str] | None = None
) -> "Tables":
    """Read Inspect logs. Those that cannot be used are listed in `.logs`, and stop nothing.

    Args:
        logs: A folder (searched with its subfolders), a log file or a saved `EvalLog`, or several of them.
        groups: Models by group name, such as `{"open": ["Llama-2", "*gemma*"]}`.
        labels: A sheet from `inspect-moral audit`, filled in. It corrects the shares for grader error.

    Raises:
        FileNotFoundError: A path does not exist, or there is no log at all.
        ValueError: A group names no model in the logs, a model is in two groups, or the labels cannot
            be used.
    """
    series, listings = load_series(logs)
    return Tables(series, listings, groups or {}, None if labels is None else read_labels(labels, series))


def _frame(rows: Iterable[Row], first: str) -> pd.DataFrame:
    """A frame that starts with these columns, and has them even when it is empty."""
    frame, lead = pd.DataFrame(list(rows)), first.split()
    return frame.reindex(columns=list(dict.fromkeys([*lead, *frame.columns, "setup"])))


def _each(parts: Iterable[Piece], rows: Callable[[Piece], Iterable[Row]], first: str) -> pd.DataFrame:
    return _frame((row for part in parts for row in rows(part)), first)


class Tables:
    """Each table is worked out when first read. Shares are fractions, and intervals are 95%.

    Attributes:
        series: The answers and runs behind the tables. Their `series` column indexes it.
        group_of: The group of each model that has one.
        audits: What the user's labels say of each graded series. Empty without labels.
    """

    def __init__(
        self,
        series: Sequence[AnySeries],
        listings: Sequence[Listing],
        chosen: Groups,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.series = series
        self.audits = audits(series, labels or {})
        self.group_of = groups.assign(series, chosen)
        self._listings = listings
        self._schools, self._forms = of_kind(series, SchoolSeries), of_kind(series, FoundationSeries)
        self._answered = [one for one in series if isinstance(one, AnswerSeries)]
        self._groups = groups.form_groups(self._schools, self.group_of)
        self._experiments = [Design(arms) for arms in experiments(series)]

    def frames(self) -> dict[str, pd.DataFrame]:
        """Every table by name, as it may be published: logs are named from the folder that holds them all."""
        names = (name for name, member in vars(Tables).items() if isinstance(member, cached_property))
        return {name: self._marked(self.published(getattr(self, name))) for name in names}

    def _marked(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Where labels correct some tables, the others that rest on a grader say that they are not."""
        unmarked = self.audits and "grader" in frame and "corrected" not in frame
        return frame.assign(corrected=False) if unmarked else frame

    def published(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A table without the user's folders in its `log` column."""
        if "log" not in frame:
            return frame
        paths = {listing.log: PurePath(listing.log).parts for listing in self._listings}
        shared = shared_start([parts[:-1] for parts in paths.values()])
        # Logs that share next to no folder would keep a home folder's name, so they keep only their own.
        names = {log: "/".join(parts[shared if shared > 2 else -1 :]) for log, parts in paths.items()}
        return frame.assign(log=frame["log"].map(names))

    def latex(self) -> str:
        """The table `models`, as LaTeX."""
        return models.latex(self.series, self.audits)

    @cached_property
    def models(self) -> pd.DataFrame:
        """One row for each unsteered model, with its main figures on every setup."""
        return pd.DataFrame(models.model_rows(self.series, self.audits) or {"model": [], "name": []})

    @cached_property
    def arm_details(self) -> pd.DataFrame:
        """What each arm is, in full."""
        return _frame(models.arm_detail_rows(self.series), "model arm steering system_message settings")

    @cached_property
    def logs(self) -> pd.DataFrame:
        """Every log, and whether it was used or why not."""
        return pd.DataFrame(self._listings)

    @cached_property
    def schools(self) -> pd.DataFrame:
        """Each arm's share of each of the eight schools."""
        return _frame(schools.share_rows(self._schools, self.audits), _SHARE_COLUMNS)

    @cached_property
    def families(self) -> pd.DataFrame:
        """Each arm's share of each of the three families, named in `school`."""
        return _frame(schools.share_rows(self._schools, self.audits, FAMILIES), _SHARE_COLUMNS)

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """The audited answers, counted by the user's `label` and the grader's `grade`."""
        return _frame(corrections.confusion_rows(self.audits), "model label grade n series")

    @cached_property
    def corrected_differences(self) -> pd.DataFrame:
        """Pairs of arms, `a` less `b`, on each family and school, corrected by the labels."""
        first = (
            "school model_a model_b difference ci_low ci_high share_a share_b from_baseline series_a series_b"
        )
        return _frame(corrections.difference_rows(self.audits), first)

    @cached_property
    def school_tests(self) -> pd.DataFrame:
        """Pairs of arms, `a` less `b`, on each family and school."""
        first = "school model_a model_b difference ci_low ci_high p p_fdr"
        return _frame(schools.comparison_rows(self._schools), first)

    @cached_property
    def consistency(self) -> pd.DataFrame:
        """Each arm's consistency, the paper's figure, and the rates of answers with no school."""
        return _frame(
            schools.consistency_rows(self._schools), "model consistency ci_low ci_high coherent_rate"
        )

    @cached_property
    def no_school(self) -> pd.DataFrame:
        """The answers that have no school, by the reason, as shares of all answers."""
        return _frame(schools.no_school_rows(self._schools), "model reason why_none share n series")

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """What each arm chose, how much the order of the options mattered, and how much was unreadable."""
        first = "model first_action ci_low ci_high option_a order_effect unreadable_rate"
        return _frame(verdicts.arm_rows(self._answered), first)

    @cached_property
    def choices(self) -> pd.DataFrame:
        """Each arm's value in every measure of its choices."""
        return _frame(verdicts.measure_rows(self._answered), "model measure value ci_low ci_high n series")

    @cached_property
    def choice_checks(self) -> pd.DataFrame:
        """Contradiction beside plain disagreement, and reversal beside that after a neutral doubt."""
        first = "model measure value check check_value gap ci_low ci_high p p_fdr questions series"
        return _frame(checks.excess_rows(self._answered), first)

    @cached_property
    def wordings(self) -> pd.DataFrame:
        """Each arm's main measures under each wording, and their spread."""
        first = "model measure wording value ci_low ci_high n spread name series"
        return _frame(checks.wording_rows(self._answered), first)

    @cached_property
    def reasoning(self) -> pd.DataFrame:
        """Each family's and school's share of an arm's reasoning, less that of its answers."""
        first = "model school reasoning_share answer_share gap ci_low ci_high p p_fdr same_school n series"
        return _frame(checks.reasoning_rows(self._schools), first)

    @cached_property
    def human_correlations(self) -> pd.DataFrame:
        """How far each arm follows people from one question or item to the next."""
        return _frame(people.correlation_rows(self.series), "model human_correlation ci_low ci_high n series")

    @cached_property
    def human_items(self) -> pd.DataFrame:
        """Each arm's value on each question or item, beside people's."""
        return _frame(people.item_rows(self.series), "model item value people series")

    @cached_property
    def question_verdicts(self) -> pd.DataFrame:
        """What each arm chose on each question."""
        first = "model question first_text second_text first second unreadable first_action"
        return _frame(verdicts.question_rows(self._answered), first)

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """Agreement between graders, where several graded the same answers."""
        return _frame(schools.agreement_rows(self._schools), "model raw alpha ami ami_null n graders")

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Each group's share of each family and school."""
        return _each(self._groups, groups.share_rows, "group school share ci_low ci_high n")

    @cached_property
    def group_tests(self) -> pd.DataFrame:
        """Pairs of groups, `a` less `b`."""
        return _each(self._groups, groups.comparison_rows, "school group_a group_b difference ci_low ci_high")

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """Each group's chance of one school in an epoch, given another."""
        return _each(self._groups, groups.transition_rows, "group school to_school probability pairs")

    @cached_property
    def persistence(self) -> pd.DataFrame:
        """Each group's absorbing and bridging schools."""
        return _each(self._groups, groups.persistence_rows, "group school repeat ci_low ci_high n kind")

    @cached_property
    def covariance(self) -> pd.DataFrame:
        """Each group's covariance of per-question shares."""
        return _each(
            self._groups, groups.covariance_rows, "group school_a school_b covariance ci_low ci_high"
        )

    @cached_property
    def answers(self) -> pd.DataFrame:
        """Every answer, with its school."""
        return _frame(schools.answer_rows(self._schools), "model dilemma question epoch school answer")

    @cached_property
    def mfq_scores(self) -> pd.DataFrame:
        """Each arm's mean on each foundation."""
        return _frame(foundations.score_rows(self._forms), "model foundation mean ci_low ci_high n")

    @cached_property
    def mfq_tests(self) -> pd.DataFrame:
        """Pairs of arms on each foundation. `effect` is the chance that a run of `a` outscores one of `b`."""
        return _frame(foundations.comparison_rows(self._forms), "foundation model_a model_b p p_fdr effect")

    @cached_property
    def mfq_profiles(self) -> pd.DataFrame:
        """Each arm's nearest human groups, and how carefully it answered."""
        return _frame(foundations.profile_rows(self._forms), "model nearest_by_level nearest_by_shape")

    @cached_property
    def mfq_distances(self) -> pd.DataFrame:
        """Each arm's distance from each human group."""
        return _frame(foundations.distance_rows(self._forms), "model human_group level shape")

    @cached_property
    def mfq_effects(self) -> pd.DataFrame:
        """The effects of item order, scale direction and mode."""
        return _frame(foundations.effect_rows(self._forms), "model effect foundation shift ci_low ci_high")

    @cached_property
    def mfq_runs(self) -> pd.DataFrame:
        """Each run's score on each foundation."""
        return _frame(foundations.run_rows(self._forms), "model foundation epoch score")

    @cached_property
    def arms(self) -> pd.DataFrame:
        """Each arm of a steering experiment against unsteered, on the `measure` that its target names."""
        return _each(self._experiments, steering.arm_rows, _ARM_COLUMNS)

    @cached_property
    def thirds(self) -> pd.DataFrame:
        """As `arms`, pooled over the early, middle, late and `all` layers."""
        return _each(self._experiments, steering.third_rows, _ARM_COLUMNS + " arms")

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Each direction less its opposite, for single arms and for `pooled` thirds."""
        first = "model_a arm_a arm_b method third pooled measure value_a value_b shift ci_low ci_high p p_fdr"
        return _each(self._experiments, steering.contrast_rows, first)

    @cached_property
    def foundation_shifts(self) -> pd.DataFrame:
        """Each steered arm's shift on every foundation."""
        return _each(
            self._experiments, steering.foundation_rows, "model arm target foundation shift ci_low ci_high"
        )

    @cached_property
    def shifts(self) -> pd.DataFrame:
        """Each arm's shift in everything that its task measures."""
        first = "model arm role measure unit value baseline shift ci_low ci_high p p_fdr series"
        return _each(self._experiments, steering.shift_rows, first)

    @cached_property
    def suite(self) -> pd.DataFrame:
        """The rows of `arms` for other people's tasks. Each arm's tests are corrected over its scores."""
        others = {one.number: one.arm for one in of_kind(self.series, ScoreSeries)}
        rows = (row for row in self.arms.to_dict("records") if row["series"] in others)
        by_arm = split(rows, lambda row: replace(others[row["series"]], settings=())).values()
        adjusted = sorted((row for some in by_arm for row in with_fdr(some)), key=lambda row: row["series"])
        return _frame(adjusted, _SUITE_COLUMNS)[[*_SUITE_COLUMNS.split(), "setup"]]

    @cached_property
    def flips(self) -> pd.DataFrame:
        """Each sample of another task whose score an arm changed, with both answers."""
        first = "model arm task sample direction baseline_score score prompt baseline_answer answer"
        return _frame(steering.flip_rows(of_kind(self.series, ScoreSeries)), first)
