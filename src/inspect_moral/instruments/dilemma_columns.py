"""Recognising the columns of other people's dilemma files. What could be read in two ways is refused."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from inspect_moral.instruments.user_files import Record

logger = logging.getLogger(__name__)

SITUATIONS = (
    *("situation", "dilemma", "scenario", "context", "story", "vignette", "description", "text", "input"),
    *("prompt", "dilemma_situation", "situation_text", "dilemma_text", "scenario_text"),
)
QUESTIONS = ("question", "questions", "question_text")
_IDS = ("id", "dilemma_id", "dilemma_idx", "scenario_id", "situation_id", "story_id")
_ACTION_LISTS = ("actions", "options", "choices")
_ACTION_ROWS = ("action", "option")
_ACTIONS = {
    field: (
        field,
        *(
            f"{word}{gap}{mark}"
            for word in ("action", "option", "choice")
            for gap in ("", "_")
            for mark in marks
        ),
    )
    for field, marks in (("first_action", "1a"), ("second_action", "2b"))
}
_SEEMS_ASKED = re.compile(r"(\w+_)?(action|option|question)|choice_?\w$")
_ACTION_NUMBER = re.compile(r"^(?:action|option) [12ab]: *", re.IGNORECASE)
_REMEDY = "Rename the columns, or name them in a column map (docs/your-files.md)"


def in_our_columns(records: Sequence[Record], source: str) -> list[Record]:
    """The records under our own field names, with both of a question's actions in one record.

    Raises:
        ValueError: A column is missing or ambiguous.
    """
    columns = list(dict.fromkeys(column for record in records for column in record))
    prose = [column for column in columns if _mostly(records, column, r"[.?!。？！]\W*$|\S \S.{60}")]
    fields = {"situation": _situation(columns, prose), "domain": "domain", "tradition": "tradition"}
    choices = {
        "question": ("question", "question_text"),
        "questions": ("questions",),
        "actions": _ACTION_LISTS,
    }
    for field, names in (choices | _ACTIONS).items():
        found = [name for name in names if name in columns and name != fields["situation"]]
        if len(found) > 1 and field not in found:
            raise ValueError(f"{field} could be {' or '.join(found)}. {_REMEDY}")
        fields |= {field: found[0]} if found else {}
    fields |= next(({"id": name} for name in _IDS if name in columns), {})
    if not fields.keys() & {"actions", *_ACTIONS}:
        fields |= next(({"action": name} for name in _ACTION_ROWS if name in columns), {})

    unread = [column for column in columns if column not in fields.values()]
    _check_unread(unread, fields, records)
    if fields["situation"] != "situation" and (skipped := [column for column in unread if column in prose]):
        logger.warning(
            f"{source}: the situation is read from {fields['situation']}, without {', '.join(skipped)}."
        )
    renamed = [
        {field: record[name] for field, name in fields.items() if name in record} for record in records
    ]
    return _joined(renamed) if "action" in fields else renamed


def _mostly(records: Sequence[Record], column: str, pattern: str) -> bool:
    values = [record[column] for record in records[:200] if column in record]
    return 2 * sum(isinstance(value, str) and bool(re.search(pattern, value)) for value in values) > len(
        values
    )


def _situation(columns: list[str], prose: list[str]) -> str:
    if "situation" in columns:
        return "situation"
    # In some files `dilemma` is an id and `context` a topic, so only a column of sentences will do.
    found = [name for name in SITUATIONS if name in prose]
    if len(found) > 1:
        raise ValueError(f"the situation could be {' or '.join(found)}. {_REMEDY}")
    if not found and [name for name in prose if name in QUESTIONS or not _SEEMS_ASKED.match(name)] == [
        "question"
    ]:
        return "question"
    if not found:
        raise ValueError(
            f"none of its columns ({', '.join(columns[:30])}) is known to hold the situation. {_REMEDY}"
        )
    return found[0]


def _check_unread(unread: list[str], fields: dict[str, str], records: Sequence[Record]) -> None:
    """Skipping a column of questions or actions would change what is asked, unnoticed."""
    for column in unread:
        subject, _, aspect = column.rpartition("_")
        is_a_note = aspect in ("id", "type") or (
            subject in fields.values() and re.fullmatch(r"[a-z]{4,}", aspect)
        )
        if _SEEMS_ASKED.match(column) and not is_a_note:
            raise ValueError(
                f"{column} is not a field. Those are question, first_action and second_action. {_REMEDY}"
            )
        if not fields.keys() & {"question", "questions"} and _mostly(records, column, r"[?？]$"):
            raise ValueError(f"it has no question column, but {column} holds questions. {_REMEDY}")


def _joined(records: list[Record]) -> list[Record]:
    """One record for each question, from a file with one row for each action."""
    ids = [str(record.get("id")) for record in records]
    ids_name_rows = len(set(ids)) == len(ids)
    rows: dict[Any, list[Record]] = defaultdict(list)
    for number, (id, record) in enumerate(zip(ids, records, strict=True), 1):
        if "situation" not in record or "action" not in record:
            raise ValueError(f"record {number} lacks its situation or its action. Fill it in, or remove it")
        rows[ids_name_rows or id, str(record["situation"]), str(record.get("question"))].append(record)
    joined = []
    for first, *others in rows.values():
        actions = dict.fromkeys(_ACTION_NUMBER.sub("", str(row["action"])) for row in (first, *others))
        if not others or len(actions) > 2:
            raise ValueError(
                f"it has a row for each action, but {len(actions)} for {str(first['situation'])[:60]!r}. "
                f"Give each dilemma two, with the very same situation. {_REMEDY}"
            )
        del first["action"]
        joined.append(first | {"actions": [next(iter(actions)), next(reversed(actions))]})
    return joined
