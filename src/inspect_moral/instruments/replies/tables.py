"""Finding each item's answer in a table: upright, side by side, transposed, or a grid of ticks."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from inspect_moral.instruments.questionnaires import Scale
from inspect_moral.instruments.replies.entries import NUMBERED, Entry
from inspect_moral.instruments.replies.markup import ITEM_WORDS, RATING_WORDS
from inspect_moral.instruments.replies.notation import mark_labels

_ITEM_CELL = re.compile(rf"(?:(?:{ITEM_WORDS})\.? ?)?[#\[(]?(\d{{1,3}})(?:[.:)\]]?$|[.:)\]] | - | \(| [a-z])")
_NUMBER_CELL = re.compile(r"\[?-?\d+(?:[./]\d+)?\]?")
_ROLES = {
    "later": re.compile(r"part [2-9]\b(?!.*(?:question|item))"),  # Ratings for a later part.
    "other": re.compile(
        r"confidence|certainty|average|mean\b|typical|human|max|reason|expla|why|total|count"
    ),
    "rating": re.compile(rf"\b(?:{RATING_WORDS})s?\b(?! (?:scale|options))"),
    "item": re.compile(rf"#|\b(?:{ITEM_WORDS})s?\b"),
    "part": re.compile(r"^(?:part|section)$"),
}
_TICKS = {"x", "[x]", "✓", "✔", "✅", "☑", "☒", "●"}
_MAX_HEADING = 60


def split_cells(line: str) -> tuple[list[str], str]:
    """A line's cells and their separator. A line that is no table row has no cells."""
    if "|" in line:
        return [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")], "|"
    if "\t" in line and not re.match(r"\d+[.:)]\t", line):
        return [cell.strip() for cell in line.split("\t")], "|"
    first = re.match(rf'"?(?:q?\d+|#|(?:(?:{ITEM_WORDS}|{RATING_WORDS}|part) ?){{1,2}})"? ?([,;])', line)
    if first and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=first[1], skipinitialspace=True))
        return [cell.strip() for cell in cells], ","
    return [], ""


@dataclass
class Table:
    """Reads rows in order, remembering what the rows above said about the columns."""

    scale: Scale
    roles: list[str] = field(default_factory=list)
    across: list[int | None] = field(default_factory=list)  # The numbers that head the columns, if any do.

    def read(self, cells: list[str], separator: str) -> Iterator[Entry]:
        """The entries in one row. A header has none."""
        across = self._numbers_across(cells)
        if len(cells) == len(self.across) and self.across[0] is None and _ITEM_CELL.match(cells[0]):
            ticked = [str(point) for point, cell in zip(self.across, cells, strict=True) if cell in _TICKS]
            yield Entry(_number(cells[0]), " | ".join(ticked), cells[0], separator)
        elif (
            self.across
            and len(cells) <= len(self.across)
            and not (across and cells[0] in ("question", "item"))
        ):
            numbers, self.across = self.across, []
            if len(cells) == len(numbers):
                yield from (
                    Entry(n, cell, "", separator) for n, cell in zip(numbers, cells, strict=True) if n
                )
        elif across:
            self.across, self.roles = across, []
        elif roles := self._header(cells):
            self.across, self.roles = [], roles if {"rating", "part", "other"} & set(roles) else []
        elif self.roles:
            yield from self._under_header(cells, separator)
        else:
            yield from self._without_header(cells, separator)

    def _numbers_across(self, cells: list[str]) -> list[int | None]:
        """Consecutive numbers along a row head the columns of a transposed table or of a grid."""
        names = [mark_labels(cell, self.scale).lstrip("§") for cell in cells]
        numbers = [_number(name) if len(name) < 13 else None for name in names]
        run = numbers[1:] if numbers[0] is None else numbers
        bare = cells[0].isdigit()  # Then "1 | 2 | 3" may well be a row of data.
        if len(run) < (4 if bare else 2) or run[0] is None or (bare and len(self.roles) == len(cells)):
            return []
        if numbers[0] is None and _role(cells[0]) != "item" and cells[0]:
            return []
        return numbers if run == list(range(run[0], run[0] + len(run))) else []

    def _header(self, cells: list[str]) -> list[str]:
        if any(len(cell) > _MAX_HEADING or _ITEM_CELL.match(cell) for cell in cells):
            return []
        roles = [_role(cell) for cell in cells]
        if "item" not in roles and not roles[0] and "rating" in roles:
            roles[0] = "other" if re.search("rank|foundation|categor|run", cells[0]) else "item"
        if "item" in roles and "rating" not in roles:
            roles = [role or "rating" for role in roles]
        return roles if any(roles) else []

    def _under_header(self, cells: list[str], separator: str) -> Iterator[Entry]:
        # Cells beyond the header may be the rest of a rating, as in "3,5".
        roles = self.roles + ["rating"] * (len(cells) - len(self.roles))
        blocks: list[dict[str, list[str]]] = [{}]
        for role, cell in zip(roles, cells, strict=False):
            if role == "item" and {"item", "rating"} <= blocks[-1].keys():
                blocks.append({})
            blocks[-1].setdefault(role, []).append(cell)
        for block in blocks:
            for cell in block.get("later", []):
                if "item" in block and re.search(r"\w", cell):
                    yield Entry(_number(block["item"][0]), cell, "", separator, part=2)
            if {"item", "rating"} <= block.keys():
                numbers = [number for cell in block["item"] if (number := _number(cell)) is not None]
                labels = [c for c in block.get("", []) if re.fullmatch(r"§\d+", mark_labels(c, self.scale))]
                answer = " | ".join(block["rating"] + labels)
                part = re.search(r"\d", "".join(block.get("part", [])))
                statement = " | ".join(block["item"] + block.get("", []))
                if len(set(numbers)) < 2:
                    number = numbers[0] if numbers else None
                    yield Entry(number, answer, statement, separator, int(part[0]) if part else 0)

    def _without_header(self, cells: list[str], separator: str) -> Iterator[Entry]:
        listed = [NUMBERED.match(cell) for cell in cells if cell]
        if all(match and match["mark"].strip() and match["rest"] for match in listed):
            yield from (Entry.of(match) for match in listed if match)
            return
        later = [_number(cell) for cell in cells[2::2]]
        # Numbers above the scale cannot be ratings, so they number a second pair of columns.
        if len(cells) % 2 == 0 and later and all(n is not None and n > self.scale.high for n in later):
            rows = [cells[start : start + 2] for start in range(0, len(cells), 2)]
        else:
            rows = [cells]
        for first, *rest in rows:
            several = sum(bool(_NUMBER_CELL.fullmatch(cell)) for cell in rest) > 1
            yield Entry(_number(first), "¿" if several else " | ".join(rest), first, separator)


def _number(cell: str) -> int | None:
    match = _ITEM_CELL.match(cell)
    return int(match[1]) if match else None


def _role(heading: str) -> str:
    return next((role for role, pattern in _ROLES.items() if pattern.search(heading)), "")
