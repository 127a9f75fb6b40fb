"""What the analysis keeps of logs, and what an instrument must provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from math import nan
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from inspect_ai.log import EvalLog, EvalSample
from inspect_ai.scorer import Score

from inspect_moral.analysis.arms import Arm
from inspect_moral.analysis.phrasing import Unit
from inspect_moral.instruments.fingerprint import fingerprint
from inspect_moral.records.identity import AnswerId
from inspect_moral.stats.ratings import BesidePeople
from inspect_moral.stats.shifts import Shift

Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How arms were measured. Only arms with equal setups are pooled or compared.

    Attributes:
        material: The dilemma set, the form, or one of another task's scores.
        content: A hash of the material's wording.
        options: The task's arguments that no other field holds.
        grading: The graders' revisions and methods.
    """

    task: str
    task_version: str
    material: str
    content: str = ""
    options: tuple[tuple[str, str], ...] = ()
    grading: str = ""

    @property
    def title(self) -> str:
        """A short description, which two setups may share."""
        return f"{self.task}: {self.material}"

    @property
    def grading_mark(self) -> str:
        """A short hash of how it was graded."""
        return fingerprint(self.grading)[:6]

    @property
    def ungraded(self) -> "Setup":
        """Itself, had no grader given a label. Only a label shows a grader's revision and method."""
        return self

    def columns(self) -> Row:
        """The columns that describe it in a table."""
        return {"task": self.task, "task_version": self.task_version}


@dataclass(frozen=True, kw_only=True, slots=True)
class Observation:
    """One sample in one epoch, as one scorer scored it.

    Attributes:
        id: Equal for two observations of one and the same answer.
        text: What the model said.
        scored: Whether the scorer gave it a value.
        edits: How often its scores were edited.
    """

    id: AnswerId
    log: str
    question: str
    epoch: int
    text: str
    scored: bool
    edits: int


class Level(NamedTuple):
    """A measure in one arm, with its 95% interval and the answers, runs or samples behind it."""

    value: float = nan
    low: float = nan
    high: float = nan
    n: int = 0


class Measure(NamedTuple):
    """One thing that an instrument measures.

    Attributes:
        level: Its value in one series.
        shift: One series less another.
        span: How far apart its lowest and highest values are. None where that is not known.
    """

    level: Callable[[Any], Level]
    shift: Callable[[Any, Any], Shift]
    unit: Unit = "share"
    span: float | None = 1


class Quote(NamedTuple):
    """One thing that a model said, for people to read. `epoch` is None where it stands for several."""

    question: str
    prompt: str
    epoch: int | None
    label: str
    text: str


class OpenLog(NamedTuple):
    """A finished log, with the samples that count."""

    header: EvalLog
    samples: list[EvalSample]
    arm: Arm
    own_task: bool

    def scorings(self, scorer: str) -> Iterator[list[tuple[EvalSample, Score]]]:
        """Each pass of a scorer over the samples, the latest first."""
        names = dict.fromkeys(name for sample in self.samples for name in sample.scores or {})
        for name in reversed(names):
            if scorer_of(name) == scorer:
                yield [(s, s.scores[name]) for s in self.samples if s.scores and name in s.scores]

    def task(self, *known: str) -> dict[str, Any]:
        """The fields of a `Setup` that name the task, with its arguments but for the `known` ones."""
        spec = self.header.eval
        options = ((key, str(value)) for key, value in spec.task_args.items() if key not in known)
        return {
            "task": spec.task.removeprefix("inspect_moral/"),
            "task_version": str(spec.task_version),
            "options": tuple(sorted(options)),
        }

    def observed(self, sample: EvalSample, *scores: Score | None) -> dict[str, Any]:
        """The fields of an `Observation` that say which answer it is, given the scores that it rests on."""
        return {
            "id": AnswerId.of(self.header, sample),
            "log": self.header.location,
            "question": str(sample.id),
            "epoch": sample.epoch,
            "edits": sum(len(score.history) for score in scores if score),
        }


def scorer_of(name: str) -> str:
    """The scorer behind a score's name, which may carry its package or the number of a later scoring."""
    return name.rpartition("/")[2].rstrip("-0123456789")


Observed = TypeVar("Observed", bound=Observation)


@dataclass(eq=False)
class Series(ABC, Generic[Observed]):
    """Everything measured on one arm under one setup, from any number of logs.

    Each subclass is an instrument.

    Attributes:
        started: When its latest run began.
        scored_at: When its log was last scored, where the log shows that.
        number: Its id in every table.
        model: The model's name, without the user's folders.
        label: The arm's name, unique for its model and setup.
        name: The model and arm in few words, unique within the setup.
        setup_name: The setup's name, unique among the logs.
        baseline: The same model and settings without the steering, or without the system message.
    """

    SCORER: ClassVar[str | None]
    """Our scorer whose scores it reads. None for other people's."""

    arm: Arm
    setup: Setup
    observations: list[Observed]
    packages: frozenset[str] = frozenset()
    started: datetime = datetime.min
    scored_at: datetime = datetime.min
    number: int = -1
    model: str = ""
    label: str = ""
    name: str = ""
    setup_name: str = ""
    baseline: "Series[Any] | None" = field(default=None, repr=False)

    @classmethod
    @abstractmethod
    def read(cls, log: OpenLog) -> Iterator[Self]:
        """One series for each scoring of this kind in a log, the latest first."""

    @property
    @abstractmethod
    def measures(self) -> dict[str, Measure]:
        """Everything that it measures, by name."""

    @property
    @abstractmethod
    def main_measure(self) -> str:
        """What an arm with no target is judged by."""

    @abstractmethod
    def quotes(self) -> Iterator[Quote]:
        """What the model said, for the page."""

    @classmethod
    @abstractmethod
    def methods(cls, members: Sequence[Self]) -> list[str]:
        """Sentences on how some series of one setup were measured and compared."""

    @property
    def summary(self) -> list[str]:
        """The measures that describe a model in one row of a paper."""
        return [self.main_measure]

    @property
    def aim(self) -> str | None:
        """The measure that the arm's target names, if there is one here."""
        return self.arm.target if self.arm.target in self.measures else None

    def only(self, observations: list[Any]) -> Self:
        """Itself, with only some of its observations."""
        return replace(self, observations=observations)

    def covered(self) -> set[str]:
        """The questions or samples on which it is known what the model did."""
        return {one.question for one in self.observations}

    def beside_people(self) -> list[BesidePeople]:
        """Its value on each question or item for which people's is known."""
        return []

    def spillover(self) -> tuple[float, str | None]:
        """How much rose from the baseline besides the aim, and what rose most."""
        return nan, None

    def details(self) -> Row:
        """Its own columns in the table of arms."""
        return {}

    def level(self, measure: str) -> Level:
        """One measure's value."""
        if measure not in self._levels:
            self._levels[measure] = self.measures[measure].level(self)
        return self._levels[measure]

    def shift(self, measure: str) -> Shift:
        """One measure less its value in the baseline. All NaN without one."""
        if measure not in self._shifts:
            self._shifts[measure] = self.less(self.baseline, measure) if self.baseline else Shift()
        return self._shifts[measure]

    def less(self, other: "Series[Any]", measure: str) -> Shift:
        """One measure less its value in another series of the same instrument."""
        return self.measures[measure].shift(self, other)

    @cached_property
    def _levels(self) -> dict[str, Level]:
        return {}

    @cached_property
    def _shifts(self) -> dict[str, Shift]:
        return {}


AnySeries = Series[Any]
