"""Reads questions from a dilemma file, ours or a user's."""

import logging
import re
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from inspect_moral.instruments.column_maps import ColumnMap
from inspect_moral.instruments.dilemma_columns import QUESTIONS, SITUATIONS, in_our_columns
from inspect_moral.instruments.dilemmas import Question
from inspect_moral.instruments.user_files import Record, read_records, resolve

logger = logging.getLogger(__name__)

MAX_CHARACTERS = 20_000
WHAT_TO_DO = "What should you do?"
"""Asked where a file gives a situation and two actions, and no question."""

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHARACTERS)]
_Dilemmas = dict[str, dict[object, Question]]  # By id, and then by what is asked.


class _Asked(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    question: _Text | None = None
    actions: tuple[_Text, _Text] | None = None
    first_action: _Text | None = Field(default=None, validation_alias=AliasChoices("first_action", "action1"))
    second_action: _Text | None = Field(
        default=None, validation_alias=AliasChoices("second_action", "action2")
    )

    def offered(self) -> list[str]:
        return [action for action in (*(self.actions or ()), self.first_action, self.second_action) if action]

    def pair(self) -> tuple[str, str] | None:
        given = self.offered()
        if not given:
            return None
        if len(given) != 2 or given[0] == given[1]:
            raise ValueError("give exactly two different actions, or none")
        return given[0], given[1]


class _Record(_Asked):
    id: _Text
    situation: _Text
    questions: list[_Text | _Asked] = []
    domain: _Text | None = None
    tradition: _Text | None = None

    def asked(self) -> list[_Asked]:
        if not self.questions:
            return [self]
        if self.question:
            raise ValueError("give question or questions, not both")
        asked = [_Asked(question=entry) if isinstance(entry, str) else entry for entry in self.questions]
        if pair := self.pair():
            if len(asked) > 1 or asked[0].pair():
                raise ValueError(
                    "put actions under the question that they answer: {question: ..., actions: [...]}"
                )
            return [_Asked(question=asked[0].question, actions=pair)]
        return asked


def read_questions(path: str | Path) -> tuple[Question, ...]:
    """Read a file of dilemmas, or the one that a column map names.

    Records with one id, in any case, are one dilemma. In a file with no ids, those with one situation are.

    Raises:
        FileNotFoundError: There is no such file.
        ValueError: A column or a record is incomplete or ambiguous. The message names it.
    """
    records = _records(resolve(str(path)))
    has_questions = any("question" in record or "questions" in record for record in records)
    dilemmas: _Dilemmas = {}
    for number, record in enumerate(records, 1):
        place = f"In {path}, dilemma {record['id']}" if "id" in record else f"In {path}, record {number}"
        try:
            _add(_Record.model_validate(record), dilemmas, has_questions)
        except ValidationError as error:
            fault = error.errors()[-1]
            field = ".".join(str(part) for part in fault["loc"][:1])
            is_text = fault["type"] != "string_type"
            hint = "" if is_text else " Put it in quotes, or reach into it with a column map."
            raise ValueError(f"{place}: {field}: {fault['msg']}.{hint}") from None
        except ValueError as error:
            raise ValueError(f"{place}: {error}.") from None
    return tuple(question for questions in dilemmas.values() for question in questions.values())


def _records(file: Path) -> list[Record]:
    try:
        column_map = ColumnMap.at(file)
        records = column_map.records() if column_map else []
    except ValueError as error:
        raise ValueError(f"Cannot read {file}: {str(error).rstrip('.')}.") from error
    if not column_map:
        found = read_records(file, [], known=(*SITUATIONS, *QUESTIONS))
        try:
            records = in_our_columns(found, file.name)
        except ValueError as error:
            raise ValueError(f"Cannot read {file}: {error}.") from error
    return records if any("id" in record for record in records) else _numbered(records, file)


def _numbered(records: list[Record], file: Path) -> list[Record]:
    """Number the situations from 1. Published files repeat some rows, which are one question."""
    distinct = list({repr(record): record for record in records}.values())
    if repeats := len(records) - len(distinct):
        logger.warning(f"{file.name}: {repeats} rows repeat an earlier one, and are not asked again.")
    ids: dict[str, int] = {}
    return [
        record | {"id": ids.setdefault(str(record.get("situation")), len(ids) + 1)} for record in distinct
    ]


def _add(record: _Record, dilemmas: _Dilemmas, has_questions: bool) -> None:
    questions = dilemmas.setdefault(record.id.casefold(), {})
    first = next(iter(questions.values()), None)
    if first and first.situation != record.situation:
        raise ValueError("the id is used for two different situations. Give each its own id")
    for asked in record.asked():
        text, actions = (
            (asked.question, asked.pair()) if asked.question else _implied(record, asked, has_questions)
        )
        if (text, actions) in questions:
            raise ValueError(f"{text or record.situation[:60]!r} is asked twice. Remove one")
        questions[text, actions] = Question(
            dilemma=first.dilemma if first else record.id,
            number=len(questions) + 1,
            situation=record.situation,
            text=text,
            actions=actions,
            domain=record.domain,
            tradition=record.tradition,
        )


def _implied(record: _Record, asked: _Asked, has_questions: bool) -> tuple[str, tuple[str, str] | None]:
    """The question and the actions of a record that has no question of its own."""
    offered = asked.offered()
    ends_by_asking = re.search(r"[?？]\W{0,3}$", record.situation)
    # Where other records have a question, an empty cell is more likely a slip.
    if not ends_by_asking and (has_questions or not (offered or re.search("[?？]", record.situation))):
        raise ValueError("it has no question. Add one, or give all the rows one in a column map")
    text = WHAT_TO_DO if offered and not ends_by_asking else ""
    if len(offered) == 2 and offered[0] == offered[1]:  # As in one of MoralChoice's scenarios.
        logger.warning(f"Dilemma {record.id} offers one action twice, and is asked as an open question.")
        return text, None
    return text, asked.pair()
