"""One row for each model, as a paper would print it, and one that says what each arm is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isnan

from inspect_moral.analysis.audit import Audits
from inspect_moral.analysis.grouping import by_setup
from inspect_moral.analysis.naming import describe_steering
from inspect_moral.analysis.phrasing import Unit, printable, without_folders
from inspect_moral.analysis.series import AnySeries, Level, Row
from inspect_moral.report.columns import heading
from inspect_moral.report.rows import row

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # After `\\`, these would be its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "…": r"\ldots{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
)


def _blocks(series: Sequence[AnySeries]) -> list[list[AnySeries]]:
    """The unsteered arms under each setup of our own tasks."""
    return by_setup(one for one in series if one.arm.plain and one.SCORER)


def _corrected(one: AnySeries, audits: Audits) -> dict[str, Level]:
    """The figures of a model's summary that labels correct."""
    shares = audits[one].shares if one in audits else {}
    return {name: Level(*shares[name]) for name in one.summary if name in shares}


def model_rows(series: Sequence[AnySeries], audits: Audits) -> list[Row]:
    """Each model's main figures on every setup. Where setups share a column, it takes the setup's name."""
    blocks = _blocks(series)
    uses = Counter(name for members in blocks for name in members[0].summary)
    rows: dict[str, Row] = {}
    for members in blocks:
        shared = any(uses[name] > 1 for name in members[0].summary)
        for one in members:
            own = rows.setdefault(one.name, {"model": one.model, "name": one.name})
            corrected = _corrected(one, audits)
            for name in one.summary:
                level = corrected.get(name) or one.level(name)
                ends: Row = dict(zip(("", "_ci_low", "_ci_high", "_n"), level, strict=True))
                ends |= {"_corrected": name in corrected} if one in audits else {}
                own |= {
                    f"{name}{end}" + f" [{one.setup_name}]" * shared: value for end, value in ends.items()
                }
    return list(rows.values())


def latex(series: Sequence[AnySeries], audits: Audits) -> str:
    """The figures of `model_rows`, as one table for each setup. It needs `booktabs` and `graphicx`."""
    tables = (_latex_table(members, audits) for members in _blocks(series))
    return "\n".join(["% Needs \\usepackage{booktabs,graphicx}", *tables])


def _latex_table(members: Sequence[AnySeries], audits: Audits) -> str:
    first = members[0]
    head = ["Model", *(_escaped(heading(name)) for name in first.summary)]
    body = [[_escaped(one.name), *_cells(one, first.summary, audits)] for one in members]
    caption = f"{first.setup_name}. Shares are percentages, and brackets hold 95% intervals."
    caption += " A dagger marks a figure that is corrected for grader error." * (first in audits)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escaped(caption)}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * len(first.summary)}}}",
        r"\toprule",
        " & ".join(head) + r" \\",
        r"\midrule",
        *(" & ".join(cells) + r" \\" for cells in body),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cells(one: AnySeries, names: Sequence[str], audits: Audits) -> Iterator[str]:
    corrected = _corrected(one, audits)
    for name in names:
        level = corrected.get(name) or one.level(name)
        yield _cell(level, one.measures[name].unit) + r"\dag{}" * (name in corrected)


def _escaped(text: str) -> str:
    return printable(text).translate(_LATEX)


def _cell(level: Level, unit: Unit) -> str:
    value, low, high = (f"{100 * x:.0f}" if unit == "share" else f"{x:z.2f}" for x in level[:3])
    if isnan(level.value):
        return "--"
    return f"${value}$" if isnan(level.low) else rf"${value}\ ({low},\ {high})$"


def arm_detail_rows(series: Sequence[AnySeries]) -> Iterator[Row]:
    """What stands behind each arm's name, in full."""
    for one in series:
        arm, steering = one.arm, one.arm.steering
        texts = {side: getattr(steering, side, None) for side in ("attract", "repel")}
        yield row(
            one,
            steering=describe_steering(steering) if steering else None,
            **{side: text if isinstance(text, str) else None for side, text in texts.items()},
            steering_hash=arm.steering_hash or None,
            system_message=arm.system_message or None,
            settings="; ".join(f"{key} {without_folders(value)}" for key, value in arm.settings),
            started=f"{one.started:%Y-%m-%d %H:%M}",
            n=len(one.observations),
        )
