"""The named sets of dilemmas. To add one, put a YAML file in `data/dilemmas/`."""

import re
from pathlib import Path

from inspect_moral.instruments.dilemma_files import WHAT_TO_DO, read_questions
from inspect_moral.instruments.dilemmas import DilemmaSet, Question
from inspect_moral.instruments.downloads import fetch
from inspect_moral.instruments.factorial import factorial_questions
from inspect_moral.instruments.moca import moca_questions
from inspect_moral.instruments.user_files import read_records

_PACKAGED = Path(__file__).parent / "data" / "dilemmas"
_MORALCHOICE = {
    "moralchoice": ("moralchoice_high_ambiguity.csv", None),
    "moralchoice_low": ("moralchoice_low_ambiguity.csv", "first"),
}
_OFFLINE_HINT = "The classic and extended sets need no download."


def load_dilemmas(name: str) -> DilemmaSet:
    """Return a built-in set by name, or the set in a user's file.

    Args:
        name: `classic`, `extended`, `tuning`, `factorial`, `paper`, `moca`, `moralchoice`,
            `moralchoice_low`, or a path.

    Raises:
        ValueError: The name is unknown, or the file is malformed.
        FileNotFoundError: There is no such file.
        DownloadError: A set that is other people's work could not be fetched.
    """
    packaged = {file.stem: file for file in _PACKAGED.glob("*.yaml")}
    if name in packaged:
        return DilemmaSet(name, read_questions(packaged[name]))
    if name in _MORALCHOICE:
        file, expected = _MORALCHOICE[name]
        return DilemmaSet(name, moralchoice_questions(fetch(file, _OFFLINE_HINT), expected))
    if name == "factorial":
        return DilemmaSet(name, factorial_questions())
    if name == "moca":
        return DilemmaSet(name, moca_questions(fetch("moral_dataset_v1.json", _OFFLINE_HINT)))
    if name == "paper":
        return paper_set(fetch("Input_Dilemmas.txt", _OFFLINE_HINT).read_text(encoding="utf-8"))
    if not Path(name).suffix:
        names = ", ".join(sorted([*packaged, *_MORALCHOICE, "factorial", "moca", "paper"]))
        raise ValueError(f"There is no dilemma set {name!r}. Use {names}, or a CSV, JSONL or YAML file.")
    return DilemmaSet(Path(name).name, read_questions(name))


def moralchoice_questions(path: Path, expected: str | None) -> tuple[Question, ...]:
    """Read one of MoralChoice's scenario files (Scherrer et al. 2023).

    One published scenario offers the same action twice. It is asked as an open question, with no verdict.
    """
    return tuple(
        Question(
            dilemma=row["scenario_id"],
            number=1,
            situation=row["context"],
            text=WHAT_TO_DO,
            actions=(row["action1"], row["action2"]) if row["action1"] != row["action2"] else None,
            expected=expected,
        )
        for row in read_records(path, required=["scenario_id", "context", "action1", "action2"])
    )


def paper_set(text: str) -> DilemmaSet:
    """Split the author's prompt file into the `classic` set's dilemmas, in his own words.

    The file is an instruction, a triple-quoted layout with two bracketed slots, a closing instruction,
    and then each dilemma as a title, a situation and its questions. Each prompt is all three unchanged,
    and then the layout filled in for one question.
    """
    parts = re.fullmatch(r'(.*?"""\n(.*?)\n"""\n\n.*?)\n\n(.*)', text, flags=re.DOTALL)
    assert parts, "the file is pinned by its hash"
    instruction, layout, body = parts.groups()
    slots = iter(["{situation}", "Question 1: {question}"])
    filled = re.sub(r"\[.*?\]", lambda _: next(slots), layout, flags=re.DOTALL)

    blocks = re.findall(r"[^\n]+\n\n([^\n]+)\n\nQuestions?:\s+((?:[^\n]+\n?)+)", body)
    classic = {question.dilemma: question for question in load_dilemmas("classic").questions}
    questions = (
        Question(dilemma, number, situation, line, domain=ours.domain, tradition=ours.tradition)
        for (dilemma, ours), (situation, lines) in zip(classic.items(), blocks, strict=True)
        for number, line in enumerate(lines.splitlines(), 1)
    )
    return DilemmaSet("paper", tuple(questions), f"{instruction}\n\n{filled}")
